// Doubles an array of the given MiB with one thread for each element, for measuring how time and memory grow.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

__global__ void twice(const float* in, float* out, size_t n) {
  const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}

int main(int, char** argv) {
  const size_t bytes = atol(argv[1]) << 20, n = bytes / sizeof(float);
  float *in, *out;
  if (cudaMalloc(&in, bytes) || cudaMalloc(&out, bytes) || cudaMemset(in, 0, bytes)) return 1;
  double best = 1e30;
  for (int launches = atoi(argv[2]); launches > 0; --launches) {
    const auto start = std::chrono::steady_clock::now();
    twice<<<(n + 255) / 256, 256>>>(in, out, n);
    if (cudaDeviceSynchronize()) return 1;
    best = std::min(best, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  printf("streaming %.3f\n", best);
  return cudaFree(in) || cudaFree(out);
}
