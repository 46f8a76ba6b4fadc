// A matrix times a vector, and a softmax, with each way to share out the rows.
#include "timer.h"

constexpr int kSide = 2048;

__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(~0u, value, distance);
  return value;
}

__global__ void by_thread(const float* a, const float* x, float* y, int n, int row_pitch, int column_pitch) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int column = 0; column < n; column++) sum += a[row * row_pitch + column * column_pitch] * x[column];
  y[row] = sum;
}

__global__ void by_warp(const float* a, const float* x, float* y, int n) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  float sum = 0;
  for (int column = threadIdx.x % 32; column < n; column += 32) sum += a[row * n + column] * x[column];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) y[row] = sum;
}

__global__ void by_atomics(const float* a, const float* x, float* y, int n) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&y[blockIdx.y], a[blockIdx.y * n + column] * x[column]);
}

__global__ void softmax_by_thread(const float* in, float* out, int n) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * n;
  float most = -1e30f, sum = 0;
  for (int i = 0; i < n; i++) most = fmaxf(most, in[first + i]);
  for (int i = 0; i < n; i++) sum += expf(in[first + i] - most);
  for (int i = 0; i < n; i++) out[first + i] = expf(in[first + i] - most) / sum;
}

__global__ void softmax_by_warp(const float* in, float* out, int n) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * n, lane = threadIdx.x % 32;
  float most = -1e30f, sum = 0;
  for (int i = lane; i < n; i += 32) most = fmaxf(most, in[first + i]);
  for (int distance = 16; distance > 0; distance /= 2) most = fmaxf(most, __shfl_xor_sync(~0u, most, distance));
  for (int i = lane; i < n; i += 32) sum += expf(in[first + i] - most);
  sum = warp_sum(sum);
  for (int i = lane; i < n; i += 32) out[first + i] = expf(in[first + i] - most) / sum;
}

int main() {
  float *a = random_floats(kSide * kSide), *b = random_floats(kSide * kSide);
  float *x = random_floats(kSide), *y = random_floats(kSide);
  time_it("thread_for_each_row", [&] { by_thread<<<kSide / 128, 128>>>(a, x, y, kSide, kSide, 1); });
  time_it("thread_for_each_column", [&] { by_thread<<<kSide / 128, 128>>>(a, x, y, kSide, 1, kSide); });
  time_it("warp_for_each_row", [&] { by_warp<<<kSide / 8, 256>>>(a, x, y, kSide); });
  time_it("atomics", [&] { by_atomics<<<dim3(kSide / 256, kSide), 256>>>(a, x, y, kSide); });
  time_it("softmax_by_thread", [&] { softmax_by_thread<<<kSide / 64, 64>>>(a, b, kSide); });
  time_it("softmax_by_warp", [&] { softmax_by_warp<<<kSide / 4, 128>>>(a, b, kSide); });
}
