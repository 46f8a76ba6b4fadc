// flags: --extended-lambda
// CUB's transform, which stages its inputs in shared memory by bulk copies, at odd sizes and offsets.
#include <cstdio>
#include <cub/device/device_transform.cuh>
#include <vector>

struct Triple {
  float x, y, z;
};

int main() {
  constexpr int kMost = 100003;
  std::vector<float> values(3 * (kMost + 8));
  for (size_t i = 0; i < values.size(); ++i) values[i] = i * 37 % 1001;
  float *in, *out;
  cudaMalloc(&in, values.size() * sizeof(float));
  cudaMalloc(&out, kMost * sizeof(float));
  cudaMemcpy(in, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
  for (int count : {0, 1, 255, 4097, kMost}) {
    for (int offset : {0, 3}) {
      cudaMemset(out, 0, kMost * sizeof(float));
      cub::DeviceTransform::Transform(cuda::std::make_tuple(in + offset, (Triple*)in + offset), out, count,
                                      [] __device__(float a, Triple b) { return 2 * a + b.x - b.z; });
      const cudaError_t status = cudaMemcpy(values.data(), out, kMost * sizeof(float), cudaMemcpyDeviceToHost);
      double sum = 0;
      for (int i = 0; i < kMost; ++i) sum += double(values[i]) * (i % 13 + 1);
      printf("%d from %d: %s %.0f\n", count, offset, cudaGetErrorName(status), sum);
    }
  }
}
