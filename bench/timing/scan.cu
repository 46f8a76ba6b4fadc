// Prefix sums within each block of 4M integers.
#include "timer.h"

constexpr int kCount = 1 << 22, kBlock = 512;

__global__ void doubling(const int* in, int* out) {
  __shared__ int sums[kBlock];
  const int t = threadIdx.x, i = blockIdx.x * kBlock + t;
  sums[t] = in[i];
  for (int distance = 1; distance < blockDim.x; distance *= 2) {
    __syncthreads();
    const int before = t >= distance ? sums[t - distance] : 0;
    __syncthreads();
    sums[t] += before;
  }
  out[i] = sums[t];
}

template <bool padded>
__global__ void tree(const int* in, int* out, int n) {
  __shared__ int sums[2 * kBlock + 2 * kBlock / 32];
  const auto at = [&](int i) -> int& { return sums[padded ? i + i / 32 : i]; };
  const int t = threadIdx.x, first = blockIdx.x * n;
  at(t) = in[first + t];
  at(t + n / 2) = in[first + t + n / 2];
  for (int step = 1; step < n; step *= 2) {
    __syncthreads();
    if (const int i = 2 * step * (t + 1) - 1; i < n) at(i) += at(i - step);
  }
  for (int step = n / 4; step > 0; step /= 2) {
    __syncthreads();
    if (const int i = 2 * step * (t + 1) - 1; i + step < n) at(i + step) += at(i);
  }
  __syncthreads();
  out[first + t] = at(t);
  out[first + t + n / 2] = at(t + n / 2);
}

__device__ int warp_scan(int value) {
  for (int distance = 1; distance < 32; distance *= 2) {
    const int before = __shfl_up_sync(~0u, value, distance);
    if (threadIdx.x % 32 >= distance) value += before;
  }
  return value;
}

__global__ void shuffles(const int* in, int* out) {
  __shared__ int totals[32];
  const int t = threadIdx.x, i = blockIdx.x * kBlock + t, sum = warp_scan(in[i]);
  if (t % 32 == 31) totals[t / 32] = sum;
  __syncthreads();
  if (t < 32) totals[t] = warp_scan(t < kBlock / 32 ? totals[t] : 0);
  __syncthreads();
  out[i] = sum + (t < 32 ? 0 : totals[t / 32 - 1]);
}

__global__ void serial(const int* in, int* out, int n) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * n;
  int sum = 0;
  for (int i = first; i < first + n; i++) out[i] = sum += in[i];
}

int main() {
  const auto digit = [](unsigned i) { return int(mix(i) % 10); };
  int *in = device_array<int>(kCount, digit), *out = device_array<int>(kCount, digit);
  time_it("doubling", [&] { doubling<<<kCount / kBlock, kBlock>>>(in, out); });
  time_it("tree", [&] { tree<false><<<kCount / kBlock / 2, kBlock>>>(in, out, 2 * kBlock); });
  time_it("padded_tree", [&] { tree<true><<<kCount / kBlock / 2, kBlock>>>(in, out, 2 * kBlock); });
  time_it("shuffles", [&] { shuffles<<<kCount / kBlock, kBlock>>>(in, out); });
  time_it("thread_for_each_piece", [&] { serial<<<kCount / kBlock / 128, 128>>>(in, out, kBlock); });
}
