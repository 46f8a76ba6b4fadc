// Averages each three neighbouring samples. A block's threads cooperate: each loads one sample into shared memory.
#include <cstdio>
#include <vector>

#include "check.h"

constexpr int kOutputs = 1'000'000;
constexpr int kWindow = 3;
constexpr int kInputs = kOutputs + kWindow - 1;
constexpr int kBlockSize = 128;

__global__ void convolve(const float* input, float* output) {
  __shared__ float samples[kBlockSize + kWindow - 1];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;

  if (i < kInputs) samples[threadIdx.x] = input[i];
  // The block's last windows reach past its own samples.
  if (threadIdx.x < kWindow - 1 && i + kBlockSize < kInputs) samples[threadIdx.x + kBlockSize] = input[i + kBlockSize];

  // No thread may read a neighbour's sample until all have been written.
  __syncthreads();

  if (i < kOutputs) {
    float total = 0;
    for (int j = 0; j < kWindow; ++j) total += samples[threadIdx.x + j];
    output[i] = total / kWindow;
  }
}

int main() {
  std::vector<float> input(kInputs), output(kOutputs);
  for (int i = 0; i < kInputs; ++i) input[i] = i * 37 % 101;

  float *device_input, *device_output;
  CHECK(cudaMalloc(&device_input, kInputs * sizeof(float)));
  CHECK(cudaMalloc(&device_output, kOutputs * sizeof(float)));
  CHECK(cudaMemcpy(device_input, input.data(), kInputs * sizeof(float), cudaMemcpyHostToDevice));

  const int blocks = (kOutputs + kBlockSize - 1) / kBlockSize;
  convolve<<<blocks, kBlockSize>>>(device_input, device_output);
  CHECK(cudaGetLastError());

  CHECK(cudaMemcpy(output.data(), device_output, kOutputs * sizeof(float), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(device_input));
  CHECK(cudaFree(device_output));

  int wrong = 0;
  for (int i = 0; i < kOutputs; ++i) {
    float total = 0;
    for (int j = 0; j < kWindow; ++j) total += input[i + j];
    wrong += output[i] != total / kWindow;
  }
  std::printf("%d blocks of %d threads: %d of %d averages are correct\n", blocks, kBlockSize, kOutputs - wrong,
              kOutputs);
  return wrong != 0;
}
