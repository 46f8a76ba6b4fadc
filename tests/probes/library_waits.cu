// flags: -lcublas -lcublasLt -lcufft -lcurand
// Which library calls wait for a kernel in a stream that they have nothing to do with, and which for one in the legacy stream.
#include <cstdio>
#include <cublasLt.h>
#include <cublasXt.h>
#include <cufft.h>
#include <curand.h>
// Ends when the host lets it, or after 60 ms.
__global__ void hold(volatile int* flags) {
  unsigned long long start, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)); while (!flags[1] && now - start < 60000000);
  flags[0] = 1;
}
volatile int* flags; cudaStream_t apart;
template <class Before, class Call> void waits(const char* name, Before before, Call call) {
  before(); call(); printf("%s:", name);
  for (cudaStream_t s : {apart, cudaStream_t()}) { before(); cudaDeviceSynchronize(); flags[0] = flags[1] = 0; hold<<<1, 1, 0, s>>>(flags); call(); printf(" %d", flags[0]); flags[1] = 1; cudaDeviceSynchronize(); }
  printf("\n");
}
#define WAITS(before, ...) waits(#before " | " #__VA_ARGS__, [&] { before; }, [&] { __VA_ARGS__; })
int main() {
  cudaMallocHost((void**)&flags, 8); cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking); flags[1] = 1; hold<<<1, 1>>>(flags);
  float *d, host[4] = {}, r, one = 1; int at; size_t size; cudaMalloc(&d, 1 << 20); cudaMemset(d, 0, 1 << 20); auto* c = (cufftComplex*)d;
  cublasHandle_t h; cublasLtHandle_t lt; cublasXtHandle_t xt; cufftHandle p; curandGenerator_t g; const auto xorwow = CURAND_RNG_PSEUDO_XORWOW, philox = CURAND_RNG_PSEUDO_PHILOX4_32_10;
  WAITS(cublasCreate(&h), cublasDestroy(h)); WAITS(, cublasCreate(&h)); WAITS(, cublasSetStream(h, nullptr)); WAITS(, cublasSetWorkspace(h, d, 1 << 16)); cublasCreate(&h);
  WAITS(, cublasSnrm2(h, 4, d, 1, &r)); WAITS(, cublasSnrm2(h, 0, d, 1, &r)); WAITS(, cublasSasum(h, 4, d, -1, &r)); WAITS(, cublasIsamax(h, 0, d, 1, &at)); WAITS(, cublasIsamax(h, 4, d, 1, &at));
  WAITS(, cublasGetVector(4, 4, d, 1, host, 1)); WAITS(, cublasSetVector(2, 4, host, 2, d, 2)); WAITS(, cublasSetVector(0, 4, host, 1, d, 1)); WAITS(, cublasSgemm(h, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, d, 2, d, 2, &one, d + 4, 2));
  WAITS(cublasLtCreate(&lt), cublasLtDestroy(lt)); WAITS(, cublasLtCreate(&lt)); WAITS(cublasXtCreate(&xt), cublasXtDestroy(xt));
  WAITS(cufftCreate(&p), cufftDestroy(p)); WAITS(cufftPlan1d(&p, 64, CUFFT_C2C, 1), cufftDestroy(p)); WAITS(cufftPlan1d(&p, 1, CUFFT_C2C, 1), cufftDestroy(p)); WAITS(cufftPlan2d(&p, 8, 8, CUFFT_R2C), cufftDestroy(p));
  WAITS(, cufftPlan1d(&p, 64, CUFFT_C2C, 1)); WAITS(, cufftExecC2C(p, c, c, CUFFT_FORWARD)); WAITS(, cufftSetStream(p, nullptr)); WAITS(cufftCreate(&p), cufftMakePlan1d(p, 1009, CUFFT_C2C, 1, &size));
  for (auto type : {xorwow, philox}) {
    WAITS(, curandCreateGenerator(&g, type)); WAITS(curandCreateGenerator(&g, type), curandDestroyGenerator(g)); WAITS(curandCreateGeneratorHost(&g, type), curandDestroyGenerator(g));
    WAITS((curandCreateGenerator(&g, type), curandGenerateUniform(g, d, 4)), curandDestroyGenerator(g)); WAITS(curandCreateGenerator(&g, type), curandGenerateUniform(g, d, 4)); WAITS(curandCreateGenerator(&g, type), curandGenerateSeeds(g));
    WAITS(, curandSetPseudoRandomGeneratorSeed(g, 1)); WAITS(curandSetPseudoRandomGeneratorSeed(g, 1), curandGenerateUniform(g, d, 4));
  }
}
