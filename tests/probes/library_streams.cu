// flags: -lcublas -lcufft -lcurand
// Library handles and plans with odd streams, other threads, bad arguments, and after a kernel's fault.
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
#include <cublasXt.h>
#include <cufft.h>
#include <curand.h>
#include <thread>
#define SAY(...) printf("%s: %d\n", #__VA_ARGS__, (int)(__VA_ARGS__))
__global__ void fail() { __trap(); }
int main() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  cublasHandle_t h; cublasCreate(&h); const auto no = CUBLAS_OP_N; const float two = 2, zero = 0; float *x = up(F{1, 2, 3, 4}), *y = up(F(64, 1)), r; cudaStream_t s, got; int version; int64_t at; size_t size;
  cublasSetStream(h, cudaStreamPerThread); RUN("per-thread stream", x, 4, cublasSscal(h, 4, &two, x, 1)); cublasGetStream(h, &got); SAY(got == cudaStreamPerThread);
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking); cublasSetStream(h, s); std::thread([&] { cublasSasum(h, 4, x, 1, &r); }).join(); printf("from a new thread: %g\n", r);
  SAY(cublasIsamax_64(h, 4, x, 1, &at)); SAY(at); SAY(cublasGetVersion(nullptr, &version)); SAY(cublasSscal(nullptr, 4, &two, x, 1)); SAY(cublasSetStream(nullptr, s));
  float* pinned; cudaMallocHost(&pinned, 16); pinned[0] = 3, pinned[1] = -1; cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE); cublasSscal(h, 4, pinned, x, 1); cublasSasum(h, 4, x, 1, pinned + 1); cudaStreamSynchronize(s); printf("pinned scalars: %g\n", pinned[1]); cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);
  SAY(cublasGetMatrix(2, 2, 4, x, 1, pinned, 2)); SAY(cudaGetLastError()); cudaSetDevice(99); SAY(cublasSdot(h, 4, x, 1, x, 1, &r)); SAY(cudaGetLastError());
  cublasXtHandle_t xt; cublasXtCreate(&xt); int device = 0; F a{1, 2, 3, 4}, c{NAN, 0, 0, 0};
  SAY(cublasXtDeviceSelect(xt, 1, &device)); SAY(cublasXtSgemm(xt, no, no, 2, 2, 2, &two, a.data(), 2, a.data(), 2, &zero, c.data(), 2)); printf("on the host: %g %g\n", c[0], c[3]);
  a[0] = NAN; SAY(cublasXtSgemm(xt, no, no, 2, 2, 2, &zero, a.data(), 2, a.data(), 2, &two, c.data(), 2)); printf("alpha 0: %g %g\n", std::fabs(c[0]), c[3]);
  cufftHandle p, q; cufftCreate(&q); cufftSetStream(q, s); cufftSetAutoAllocation(q, 0); cufftMakePlan1d(q, 1 << 16, CUFFT_C2C, 1, &size); auto* big = (cufftComplex*)up(F(1 << 17, 1)); void* area; cudaMalloc(&area, size);
  SAY(cufftExecC2C(q, big, big, CUFFT_FORWARD)); SAY(cufftSetWorkArea(q, area)); SAY(cufftExecC2C(q, big, big, CUFFT_FORWARD)); SAY(cufftDestroy(q)); list("a plan destroyed while it runs", 0, (float*)big, 2);
  cufftPlan1d(&p, 2, CUFFT_C2C, 1); curandGenerator_t g, fresh; curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT); curandCreateGenerator(&fresh, CURAND_RNG_PSEUDO_DEFAULT);
  SAY(curandGenerateUniform(g, nullptr, 0)); curandSetStream(g, s); SAY(curandGenerateUniform(g, y, 2)); SAY(curandDestroyGenerator(g)); list("a generator destroyed while it runs", 0, y, 2);
  curandCreateGenerator(&g, CURAND_RNG_PSEUDO_PHILOX4_32_10); RUN("normals at an odd address", y, 4, curandGenerateNormal(g, y + 1, 2, 0, 0)); SAY(curandSetGeneratorOrdering(g, CURAND_ORDERING_PSEUDO_SEEDED)); SAY(curandDestroyGenerator(nullptr));
  for (int which = 0; which < 3; ++which) { cudaGraph_t graph; cublasHandle_t other; cublasCreate(&other); curandSetStream(fresh, s); cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
    const int status = which == 0 ? cufftPlan1d(&q, 64, CUFFT_C2C, 1) : which == 1 ? curandGenerateUniform(fresh, y, 2) : (int)cublasDestroy(other);
    printf("%s in a capture: %d, %s\n", which == 0 ? "a new plan" : which == 1 ? "a generator's first use" : "cublasDestroy", status, cudaGetErrorName(cudaStreamEndCapture(s, &graph))); cudaGetLastError(); }
  curandCreateGenerator(&fresh, CURAND_RNG_PSEUDO_DEFAULT); fail<<<1, 1>>>(); SAY(cudaDeviceSynchronize());
  SAY(cublasSscal(h, 4, &two, x, 1)); SAY(cublasSgemm(h, no, no, 2, 2, 2, &two, x, 2, x, 2, &zero, y, 2)); SAY(cublasGetVector(1, 4, x, 1, &r, 1)); SAY(cublasDestroy(h)); SAY(cublasCreate(&h));
  SAY(cufftExecC2C(p, big, big, CUFFT_FORWARD)); SAY(cufftPlan1d(&q, 8, CUFFT_C2C, 1)); SAY(cufftDestroy(p)); SAY(curandGenerateUniform(g, y, 2)); SAY(curandGenerateUniform(fresh, y, 2)); SAY(curandDestroyGenerator(g));
}
