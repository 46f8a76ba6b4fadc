// Sums, maxima and filters of 2M values, by atomics.
#include "timer.h"

constexpr int kCount = 1 << 21;

template <class T>
__global__ void sum_by_thread(const float* in, T* total) {
  atomicAdd(total, T(10 * in[blockIdx.x * blockDim.x + threadIdx.x]));
}

__global__ void sum_by_warp(const float* in, float* total) {
  float sum = in[blockIdx.x * blockDim.x + threadIdx.x];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

template <class T>
__global__ void sum_in_shared(const float* in, T* total) {
  __shared__ T sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  atomicAdd(&sum, T(10 * in[blockIdx.x * blockDim.x + threadIdx.x]));
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

__global__ void filter(const float* in, float* out, unsigned* count) {
  const float value = in[blockIdx.x * blockDim.x + threadIdx.x];
  if (value > 0.5f) out[atomicAdd(count, 1) % kCount] = value;
}

__global__ void add_to_bins(const float* in, float* bins, int count) {
  const float value = in[blockIdx.x * blockDim.x + threadIdx.x];
  atomicAdd(&bins[int(value * count)], value);
}

int main() {
  float *in = random_floats(kCount), *out = random_floats(kCount);
  unsigned* count = device_array<unsigned>(1, [](unsigned) { return 0; });
  const int blocks = kCount / 256;
  time_it("float_by_thread", [&] { sum_by_thread<<<blocks, 256>>>(in, out); });
  time_it("double_by_thread", [&] { sum_by_thread<<<blocks, 256>>>(in, (double*)out); });
  time_it("integer_by_thread", [&] { sum_by_thread<<<blocks, 256>>>(in, count); });
  time_it("float_by_warp", [&] { sum_by_warp<<<blocks, 256>>>(in, out); });
  time_it("float_in_shared", [&] { sum_in_shared<<<blocks, 256>>>(in, out); });
  time_it("integer_in_shared", [&] { sum_in_shared<<<blocks, 256>>>(in, count); });
  time_it("filter", [&] { filter<<<blocks, 256>>>(in, out, count); });
  time_it("64_bins", [&] { add_to_bins<<<blocks, 256>>>(in, out, 64); });
  time_it("4096_bins", [&] { add_to_bins<<<blocks, 256>>>(in, out, 4096); });
  time_it("1M_bins", [&] { add_to_bins<<<blocks, 256>>>(in, out, 1 << 20); });
}
