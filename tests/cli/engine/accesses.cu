#include "../programs/expect.h"

struct Pair {
  float first, second;
};

__global__ void regular(const float* in, const Pair* pairs, float* out, int pitch) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < pitch) out[y * pitch + x] = in[y * pitch + (pitch - 1 - x)] * pairs[x].second + in[y];
}

__global__ void by_rows(const float* in, float* out, int pitch) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < pitch && column < pitch) out[row * pitch + column] = in[row * pitch + column] + blockDim.x;
}

// More sums than a CPU has registers.
__global__ void many_sums(const float* in, float* out) {
  float sums[8][8] = {};
#pragma unroll 1
  for (int k = 0; k < 6; ++k) {
#pragma unroll
    for (int i = 0; i < 64; ++i) sums[i / 8][i % 8] += in[k + i / 8] * in[threadIdx.x + k * (i % 8)];
  }
#pragma unroll
  for (int i = 0; i < 64; ++i) out[i * 16 + threadIdx.x] = sums[i / 8][i % 8];
}

__global__ void indirect(const float* in, const int* order, float* out) {
  out[threadIdx.x] = in[order[threadIdx.x]];  // The only gather.
}

int main() {
  constexpr int kSide = 40;
  float *in, *out;
  int* order;
  cudaMallocManaged(&in, kSide * kSide * sizeof(float));
  cudaMallocManaged(&out, kSide * kSide * sizeof(float));
  cudaMallocManaged(&order, kSide * sizeof(int));
  for (int i = 0; i < kSide * kSide; ++i) in[i] = i;
  for (int i = 0; i < kSide; ++i) order[i] = i * 7 % kSide;

  regular<<<dim3(3, 5), dim3(16, 8)>>>(in, (Pair*)in, out, kSide);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  for (int i = 0; i < kSide * kSide; ++i) {
    const int x = i % kSide, y = i / kSide;
    EXPECT(out[i] == (y * kSide + kSide - 1 - x) * (2 * x + 1) + y);
  }

  by_rows<<<dim3(8, 3), dim3(6, 16)>>>(in, out, kSide);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  for (int i = 0; i < kSide * kSide; ++i) EXPECT(out[i] == i + 6);

  many_sums<<<1, 16>>>(in, out);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  for (int i = 0; i < 64 * 16; ++i) {
    float sum = 0;
    for (int k = 0; k < 6; ++k) sum += (k + i / 128) * (i % 16 + k * (i / 16 % 8));
    EXPECT(out[i] == sum);
  }

  // More block shapes than are worth compiling for.
  for (int threads = kSide; threads > 20; --threads) {
    out[threads - 1] = -1;
    indirect<<<1, threads>>>(in, order, out);
    EXPECT(cudaDeviceSynchronize() == cudaSuccess && out[threads - 1] == order[threads - 1]);
  }
}
