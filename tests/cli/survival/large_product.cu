// A product that is large enough for many cores to share. With an argument, the host first takes every address left.
#include <cublas_v2.h>
#include <sys/mman.h>

__global__ void fill(float* a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

int main(int count, char**) {
  constexpr int n = 2048;
  const float one = 1, zero = 0;
  float* a;
  cudaMallocManaged(&a, 2 * n * n * sizeof(float));
  fill<<<n * n / 256, 256>>>(a);
  cublasHandle_t blas;
  cublasCreate(&blas);
  cudaDeviceSynchronize();
  while (count > 1 && mmap(nullptr, 100 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED) {
  }
  cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, a, n, &zero, a + n * n, n);
  const cudaError_t result = cudaDeviceSynchronize();
  printf("%s %g\n", cudaGetErrorName(result), a[2 * n * n - 1]);
}
