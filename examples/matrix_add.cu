// Adds two 11x5 matrices, with a thread for each element.
#include <cstdio>

#include "check.h"

constexpr int kColumns = 11;
constexpr int kRows = 5;
constexpr int kElements = kColumns * kRows;

__global__ void matrix_add(const float* a, const float* b, float* sum) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  // The blocks overhang the matrix, so some threads have no element.
  if (column < kColumns && row < kRows) {
    const int i = row * kColumns + column;
    sum[i] = a[i] + b[i];
  }
}

int main() {
  float a[kElements], b[kElements], sum[kElements];
  for (int i = 0; i < kElements; ++i) {
    a[i] = 100 * (i / kColumns);
    b[i] = i % kColumns;
  }

  // The device has its own memory: the inputs are copied there, and the result back.
  float *device_a, *device_b, *device_sum;
  CHECK(cudaMalloc(&device_a, sizeof a));
  CHECK(cudaMalloc(&device_b, sizeof b));
  CHECK(cudaMalloc(&device_sum, sizeof sum));
  CHECK(cudaMemcpy(device_a, a, sizeof a, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(device_b, b, sizeof b, cudaMemcpyHostToDevice));

  const dim3 block(4, 3);
  const dim3 grid((kColumns + block.x - 1) / block.x, (kRows + block.y - 1) / block.y);
  matrix_add<<<grid, block>>>(device_a, device_b, device_sum);
  CHECK(cudaGetLastError());

  // The launch returned at once. This copy waits for the kernel.
  CHECK(cudaMemcpy(sum, device_sum, sizeof sum, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device_a));
  CHECK(cudaFree(device_b));
  CHECK(cudaFree(device_sum));

  int wrong = 0;
  for (int i = 0; i < kElements; ++i) {
    std::printf("%4.0f%s", sum[i], (i + 1) % kColumns == 0 ? "\n" : "");
    wrong += sum[i] != a[i] + b[i];
  }
  std::printf("%ux%u blocks of %ux%u threads: %d of %d sums are correct\n", grid.x, grid.y, block.x, block.y,
              kElements - wrong, kElements);
  return wrong != 0;
}
