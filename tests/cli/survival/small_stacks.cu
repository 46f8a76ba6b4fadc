// Every call, from the first, is made on a small stack. The fault's signal arrives on a small alternate one.
#include <cublas_v2.h>
#include <cufft.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include <algorithm>
#include <csignal>

__global__ void store(float* at) { at[threadIdx.x] = 2; }

void* work(void*) {
  constexpr int n = 32;
  float* a;
  cudaMallocManaged(&a, 2 * n * n * sizeof(float));
  store<<<1, n * n>>>(a);
  cublasHandle_t blas;
  const float one = 1, zero = 0;
  cublasCreate(&blas);
  cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_T, n, n, n, &one, a, n, a, n, &zero, a + n * n, n);
  cufftHandle plan;
  cufftPlan1d(&plan, 509, CUFFT_C2C, 1);
  cufftExecC2C(plan, (cufftComplex*)a, (cufftComplex*)a, CUFFT_FORWARD);
  cudaDeviceSynchronize();
  printf("%g %.0f\n", a[n * n], a[0]);

  // What the system's own frame needs, and a little.
  const size_t size = std::max<size_t>(getauxval(AT_MINSIGSTKSZ), 2048) + 1024, guard = 64 << 10;
  char* const pages = (char*)mmap(nullptr, guard + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages, guard, PROT_NONE);
  const stack_t alternate = {pages + guard, 0, size};
  struct sigaction action = {};
  action.sa_handler = _Exit;
  action.sa_flags = SA_ONSTACK;
  if (sigaltstack(&alternate, nullptr) != 0 || sigaction(SIGSEGV, &action, nullptr) != 0) return nullptr;
  store<<<1, 1>>>(nullptr);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
  return nullptr;
}

int main() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 48 << 10);
  pthread_t thread;
  return pthread_create(&thread, &attributes, work, nullptr) || pthread_join(thread, nullptr);
}
