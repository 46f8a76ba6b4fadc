// flags: -lcublas -lcufft -lcurand
// Libraries' handles that static destructors destroy after the runtime has shut down.
#include <cstdio>
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
struct Handles {
  cublasHandle_t blas; cufftHandle fft; curandGenerator_t random; void* memory;
  ~Handles() { printf("cublasDestroy %d\n", cublasDestroy(blas)); printf("cufftDestroy %d\n", cufftDestroy(fft)); printf("curandDestroyGenerator %d\n", curandDestroyGenerator(random)); printf("cudaFree %d\n", cudaFree(memory)); }
} handles;
int main() { setvbuf(stdout, nullptr, _IONBF, 0); cudaMalloc(&handles.memory, 4); cublasCreate(&handles.blas); cufftPlan1d(&handles.fft, 8, CUFFT_C2C, 1); curandCreateGenerator(&handles.random, CURAND_RNG_PSEUDO_DEFAULT); }
