// Three ways to transpose a matrix, for docs/tutorial.md: build with -DSTEP=1, 2 or 3. An argument times that many
// launches.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "check.h"

#ifndef STEP
#define STEP 1
#endif

#ifndef SIZE
#define SIZE 4096
#endif

constexpr int kSize = SIZE, kTile = 32;

#if STEP == 1
__global__ void transpose(const float* in, float* out) {
  const int x = blockIdx.x * kTile + threadIdx.x;
  const int y = blockIdx.y * kTile + threadIdx.y;
  out[x * kSize + y] = in[y * kSize + x];
}
#else
__global__ void transpose(const float* in, float* out) {
  __shared__ float tile[kTile][STEP == 2 ? kTile : kTile + 1];
  const int left = blockIdx.x * kTile, top = blockIdx.y * kTile;
  tile[threadIdx.y][threadIdx.x] = in[(top + threadIdx.y) * kSize + left + threadIdx.x];
  __syncthreads();
  out[(left + threadIdx.y) * kSize + top + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
#endif

void launch(const float* in, float* out) {
  transpose<<<dim3(kSize / kTile, kSize / kTile), dim3(kTile, kTile)>>>(in, out);
}

void time_launches(int launches, const float* in, float* out) {
  cudaEvent_t start, stop;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  CHECK(cudaEventRecord(start));
  for (int count = 0; count < launches; ++count) launch(in, out);
  CHECK(cudaEventRecord(stop));
  CHECK(cudaEventSynchronize(stop));
  float milliseconds;
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  std::printf("%.1f us for each launch\n", 1000 * milliseconds / launches);
}

int main(int argc, char** argv) {
  std::vector<float> matrix(kSize * kSize);
  for (size_t index = 0; index < matrix.size(); ++index) matrix[index] = index;
  const size_t bytes = matrix.size() * sizeof(float);
  float *in, *out;
  CHECK(cudaMalloc(&in, bytes));
  CHECK(cudaMalloc(&out, bytes));
  CHECK(cudaMemcpy(in, matrix.data(), bytes, cudaMemcpyHostToDevice));
  launch(in, out);
  if (argc > 1 && std::atoi(argv[1]) > 0) time_launches(std::atoi(argv[1]), in, out);
  CHECK(cudaMemcpy(matrix.data(), out, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(in));
  CHECK(cudaFree(out));

  int wrong = 0;
  for (int index = 0; index < kSize * kSize; ++index) wrong += matrix[index] != index % kSize * kSize + index / kSize;
  std::printf("%d wrong\n", wrong);
  return wrong != 0;
}
