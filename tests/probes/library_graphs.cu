// flags: -lcublas -lcufft -lcurand
// Libraries under stream capture: what a graph keeps of a call, and which calls a capture forbids.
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
cudaStream_t s; cudaGraphExec_t exec;
template <class Body> bool capture(const char* name, Body body) {
  cudaDeviceSynchronize(); cudaGraph_t graph = nullptr; cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal); int status = body(); cudaError_t ended = cudaStreamEndCapture(s, &graph); cudaGetLastError();
  printf("%s: status %d, %s\n", name, status, cudaGetErrorName(ended));
  return ended == cudaSuccess && cudaGraphInstantiate(&exec, graph, 0) == cudaSuccess;
}
int replay() { cudaDeviceSynchronize(); cudaGraphLaunch(exec, s); return cudaStreamSynchronize(s); }
int main() {
  cudaStreamCreate(&s); cublasHandle_t h; cublasCreate(&h); cublasSetStream(h, s); const auto no = CUBLAS_OP_N;
  float *x = up(F{1, 2, 3, 4}), *y = up(F{1, 1, 1, 1}), alpha = 2, beta = 1, result = -1, *scalar = up(F{3}); int at = -1;
  if (capture("axpy", [&] { return cublasSaxpy(h, 4, &alpha, x, 1, y, 1); })) { list(" before", 0, y, 4); alpha = 100; RUN(" alpha changed", y, 4, replay()); RUN(" again", y, 4, replay()); }
  alpha = 1; y = up(F{1, 1, 1, 1});
  if (capture("gemm", [&] { return cublasSgemm(h, no, no, 2, 2, 2, &alpha, x, 2, x, 2, &beta, y, 2); })) { alpha = beta = 0; RUN(" scalars changed", y, 4, replay()); cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE); RUN(" mode changed", y, 4, replay()); }
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE); y = up(F{1, 2, 3, 4});
  if (capture("scal by a device scalar", [&] { return cublasSscal(h, 4, scalar, y, 1); })) { RUN(" first", y, 4, replay()); cudaMemcpy(scalar, x + 1, 4, cudaMemcpyDeviceToDevice); RUN(" scalar changed", y, 4, replay()); }
  y = up(F{1, 2, 3, 4});
  if (capture("dot to the device, then scal", [&] { return cublasSdot(h, 2, y, 1, x, 1, scalar) + cublasSscal(h, 4, scalar, y, 1); })) { RUN(" first", y, 4, replay()); RUN(" again", y, 4, replay()); }
  if (capture("nrm2 of none to the device", [&] { return cublasSnrm2(h, 0, y, 1, scalar); })) { list(" before", 0, scalar, 1); RUN(" after", scalar, 1, replay()); }
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);
  capture("dot to the host", [&] { return cublasSdot(h, 4, x, 1, x, 1, &result); });
  capture("nrm2 to the host", [&] { return cublasSnrm2(h, 4, x, 1, &result); });
  capture("amax to the host", [&] { return cublasIsamax(h, 4, x, 1, &at); });
  capture("dot of none to the host", [&] { return cublasSdot(h, 0, x, 1, x, 1, &result); });
  RUN("dot afterwards", x, 1, cublasSdot(h, 4, x, 1, x, 1, &result)); printf(" %g\n", result);
  float* pinned; cudaMallocHost(&pinned, 16); for (int i = 0; i < 4; ++i) pinned[i] = 5;
  if (capture("SetVectorAsync", [&] { return cublasSetVectorAsync(2, 4, pinned, 1, y, 2, s); })) { pinned[1] = 6; RUN(" source changed", y, 3, replay()); }
  capture("SetVector", [&] { return cublasSetVector(2, 4, pinned, 1, y, 1); });
  alpha = 2; cublasSetStream(h, nullptr); capture("scal on the legacy stream", [&] { return cublasSscal(h, 4, &alpha, y, 1); }); cublasSetStream(h, s);
  { y = up(F{1, 2, 3, 4}); float* other = up(F{5, 6, 7, 8}); float** list_ = up(std::vector<float*>{y}); float** xs = up(std::vector<float*>{x}); beta = 0;
    if (capture("batched", [&] { return cublasSgemmBatched(h, no, no, 2, 2, 2, &alpha, xs, 2, xs, 2, &beta, list_, 2, 1); })) { cudaMemcpy(list_, &other, 8, cudaMemcpyHostToDevice); RUN(" pointer changed", other, 4, replay()); list(" the first", 0, y, 4); } }
  cufftHandle p; cufftPlan1d(&p, 2, CUFFT_C2C, 1); cufftSetStream(p, s); y = up(F{1, 2, 3, 4});
  if (capture("fft", [&] { return cufftExecC2C(p, (cufftComplex*)y, (cufftComplex*)y, CUFFT_FORWARD); })) { list(" before", 0, y, 4); RUN(" first", y, 4, replay()); RUN(" again", y, 4, replay()); }
  for (curandRngType_t type : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
    curandGenerator_t g; curandCreateGenerator(&g, type); curandSetStream(g, s); curandSetPseudoRandomGeneratorSeed(g, 5); float* r = up(F(4096));
    RUN("uniform", r, 2, curandGenerateUniform(g, r, 4096));
    if (capture("uniform", [&] { return curandGenerateUniform(g, r, 4096); })) { list(" before", 0, r, 2); RUN(" first", r, 2, replay()); RUN(" again", r, 2, replay()); RUN(" directly", r, 2, curandGenerateUniform(g, r, 4096)); }
  }
  printf("at the end: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
