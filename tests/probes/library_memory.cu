// flags: -lcublas -lcufft -lcurand
// Library calls on each kind of memory, among stream-ordered allocations and frees, in streams and in graphs.
#include <cmath>
#include <cstdio>
#include <vector>
template <class T> T* up(const std::vector<T>& v) { T* p; cudaMalloc(&p, v.size() * sizeof(T) + 16); cudaMemcpy(p, v.data(), v.size() * sizeof(T), cudaMemcpyHostToDevice); return p; }
template <class T> std::vector<T> down(const T* p, size_t n) { std::vector<T> v(n); cudaMemcpy(v.data(), p, n * sizeof(T), cudaMemcpyDeviceToHost); return v; }
template <class T> void list(const char* name, int status, const T* p, size_t n) {
  printf("%s: status %d:", name, status);
  for (T x : down(p, n)) (double)x != (double)x ? printf(" nan") : printf(" %.6g", (double)x);
  printf("\n");
}
typedef std::vector<float> F;
#define RUN(name, out, n, ...) do { int s_ = (__VA_ARGS__); list(name, s_, out, n); } while (0)
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
__device__ __align__(16) float variable[4] = {1, 2, 3, 4};
__constant__ float factor = 3;
__global__ void slow(int ms) { unsigned long long start, now; asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start)); do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)); while (now - start < ms * 1000000ull); }
int main() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  cudaStream_t s, t; cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking); cudaStreamCreateWithFlags(&t, cudaStreamNonBlocking); cudaEvent_t e; cudaEventCreate(&e); cublasHandle_t h; cublasCreate(&h); cublasSetStream(h, s);
  cufftHandle p; cufftPlan1d(&p, 2, CUFFT_C2C, 1); cufftSetStream(p, s); const float two = 2, zero = 0; const auto no = CUBLAS_OP_N; float *x = up(F{1, 2, 3, 4}), *y = up(F(4)), *m;
  curandGenerator_t g; curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT); curandSetStream(g, s); curandGenerateUniform(g, y, 4); cudaDeviceSynchronize();
  auto work = [&](float* scratch) { curandGenerateNormal(g, scratch, 4, 1, 0); cublasSaxpy(h, 4, &two, x, 1, scratch, 1); cufftExecC2C(p, (cufftComplex*)scratch, (cufftComplex*)scratch, CUFFT_FORWARD); cublasSgemm(h, no, no, 2, 2, 2, &two, scratch, 2, x, 2, &zero, y, 2); };
  auto finish = [&](const char* name) { RUN(name, y, 4, cudaDeviceSynchronize()); cudaMemset(y, 0, 16); cudaDeviceSynchronize(); };
  for (int ms : {0, 30}) { printf("behind %d ms\n", ms); auto busy = [&] { if (ms) slow<<<1, 1, 0, s>>>(ms); };
    cudaMallocAsync(&m, 16, s); busy(); work(m); cudaEventRecord(e, s); cudaStreamWaitEvent(t, e); cudaFreeAsync(m, t); finish("freed in another stream");
    cudaMalloc(&m, 16); busy(); work(m); cudaFreeAsync(m, s); finish("cudaMalloc, then cudaFreeAsync");
    cudaMalloc(&m, 16); busy(); work(m); cudaFree(m); finish("cudaFree");
    cudaMallocManaged(&m, 16); busy(); work(m); cudaFree(m); finish("managed");
    cudaMallocHost(&m, 16); busy(); work(m); cudaFreeHost(m); finish("pinned");
    cudaGetSymbolAddress((void**)&m, variable); busy(); work(m); finish("a variable");
    busy(); for (int i = 0; i < 20; ++i) cudaMallocAsync(&m, 16 << i % 3, s), work(m), cudaFreeAsync(m, s); finish("many in turn");
    cudaMallocAsync(&m, 16, s); busy(); cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE); cublasSasum(h, 4, x, 1, m); cublasSaxpy(h, 4, m, x, 1, y, 1); cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST); cudaFreeAsync(m, s); finish("a scalar that is freed");
    cudaGetSymbolAddress((void**)&m, factor); busy(); cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE); cublasSaxpy(h, 4, m, x, 1, y, 1); cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST); finish("a constant scalar");
    cudaGraph_t graph; cudaGraphExec_t exec; cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal); cudaMallocAsync(&m, 16, s); work(m); cudaFreeAsync(m, s); cudaStreamEndCapture(s, &graph); cudaGraphInstantiate(&exec, graph, 0);
    busy(); cudaGraphLaunch(exec, s); cudaGraphLaunch(exec, s); cudaGraphExecDestroy(exec); cudaGraphDestroy(graph); finish("a graph's own memory");
    { cudaStream_t brief; cudaStreamCreateWithFlags(&brief, cudaStreamNonBlocking); if (ms) slow<<<1, 1, 0, brief>>>(ms); cublasSetStream(h, brief); float once = 5; cublasSaxpy(h, 4, &once, x, 1, y, 1); once = 6; cublasSetStream(h, s); cudaStreamDestroy(brief); finish("a stream that is destroyed"); }
  }
}
