// flags: -lcublas
// Each cuBLAS routine with one bad argument at a time: its status, and the parameter that it names on stdout.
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
#include <cuda_fp16.h>
// Calls with the integers as given, then with each in turn replaced by its bad value.
template <class Call> void spoil(const char* name, std::vector<int> good, std::vector<int> bad, Call call) {
  for (size_t i = 0; i < good.size(); ++i) { std::vector<int> v = good; v[i] = bad[i]; int s = call(v.data()); printf("%s, integer %zu is %d: %d\n", name, i, bad[i], s); }
  int s = call(bad.data()); printf("%s, all: %d\n", name, s);
}
#define OP(i) (cublasOperation_t)v[i]
#define FILL(i) (cublasFillMode_t)v[i]
#define SIDE(i) (cublasSideMode_t)v[i]
#define DIAG(i) (cublasDiagType_t)v[i]
#define L(...) {__VA_ARGS__}
#define TRY(name, good, bad, ...) spoil(#name, good, bad, [&](int* v) { return cublas##name(h, __VA_ARGS__); })
int main() {
  setvbuf(stdout, nullptr, _IONBF, 0); cublasHandle_t h; cublasCreate(&h); const float one[4] = {1}; float *a = up(F(256)), *c = up(F(256)), **as = up(std::vector<float*>{a}), **cs = up(std::vector<float*>{c}); int *p = up(std::vector<int>{1, 2}), *info = up(std::vector<int>(1)), host = 0;
  const auto R = CUDA_R_32F; auto *z = (cuComplex*)a, *w = (cuComplex*)c; auto* z1 = (const cuComplex*)one;
  TRY(Sgemv, L(0, 2, 2, 2, 1, 1), L(7, -1, -1, 1, 0, 0), OP(0), v[1], v[2], one, a, v[3], a, v[4], one, c, v[5]);
  TRY(Ssymv, L(0, 2, 2, 1, 1), L(7, -1, 1, 0, 0), FILL(0), v[1], one, a, v[2], a, v[3], one, c, v[4]);
  TRY(Strmv, L(0, 0, 0, 2, 2, 1), L(7, 7, 7, -1, 1, 0), FILL(0), OP(1), DIAG(2), v[3], a, v[4], c, v[5]);
  TRY(Strsv, L(0, 0, 0, 2, 2, 1), L(7, 7, 7, -1, 1, 0), FILL(0), OP(1), DIAG(2), v[3], a, v[4], c, v[5]);
  TRY(Sger, L(2, 2, 1, 1, 2), L(-1, -1, 0, 0, 1), v[0], v[1], one, a, v[2], a, v[3], c, v[4]);
  TRY(Cgerc, L(2), L(-1), v[0], 2, z1, z, 1, z, 1, w, 2); TRY(Cgeru, L(2), L(-1), v[0], 2, z1, z, 1, z, 1, w, 2);
#define GOOD L(0, 0, 2, 2, 2, 2, 2, 2, 1)
#define BAD L(7, 7, -1, -1, -1, 1, 1, 1, -1)
#define SHAPE OP(0), OP(1), v[2], v[3], v[4], one
  TRY(Sgemm, GOOD, BAD, SHAPE, a, v[5], a, v[6], one, c, v[7]);
  TRY(SgemmBatched, GOOD, BAD, SHAPE, as, v[5], as, v[6], one, cs, v[7], v[8]);
  TRY(SgemmStridedBatched, GOOD, BAD, SHAPE, a, v[5], 0, a, v[6], 0, one, c, v[7], 4, v[8]);
  TRY(SgemmEx, GOOD, BAD, SHAPE, a, R, v[5], a, R, v[6], one, c, R, v[7]);
  TRY(GemmEx, GOOD, BAD, SHAPE, a, R, v[5], a, R, v[6], one, c, R, v[7], CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  TRY(GemmBatchedEx, GOOD, BAD, SHAPE, (void**)as, R, v[5], (void**)as, R, v[6], one, (void**)cs, R, v[7], v[8], CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  TRY(GemmStridedBatchedEx, GOOD, BAD, SHAPE, a, R, v[5], 0, a, R, v[6], 0, one, c, R, v[7], 4, v[8], CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  const auto no = CUBLAS_OP_N;
  TRY(Sgemm_64, L(2), L(1), no, no, 2, 2, 2, one, a, v[0], a, 2, one, c, 2);
  TRY(Dgemm, L(2), L(1), no, no, 2, 2, 2, (double*)one, (double*)a, v[0], (double*)a, 2, (double*)one, (double*)c, 2);
  TRY(Cgemm, L(2), L(1), no, no, 2, 2, 2, z1, z, v[0], z, 2, z1, w, 2);
  TRY(Hgemm, L(2), L(1), no, no, 2, 2, 2, (__half*)one, (__half*)a, v[0], (__half*)a, 2, (__half*)one, (__half*)c, 2);
  TRY(HgemmBatched, L(2), L(1), no, no, 2, 2, 2, (__half*)one, (__half**)as, v[0], (__half**)as, 2, (__half*)one, (__half**)cs, 2, 1);
  TRY(DgemmStridedBatched, L(2), L(1), no, no, 2, 2, 2, (double*)one, (double*)a, v[0], 0, (double*)a, 2, 0, (double*)one, (double*)c, 2, 4, 1);
  TRY(GemmEx, L(68, -1, 0), L(5, 50, 77), no, no, 2, 2, 2, one, a, (cudaDataType)v[2], 2, a, R, 2, one, c, R, 2, (cublasComputeType_t)v[0], (cublasGemmAlgo_t)v[1]);
  TRY(Ssymm, L(0, 0, 2, 2, 2, 2, 2), L(7, 7, -1, -1, 1, 1, 1), SIDE(0), FILL(1), v[2], v[3], one, a, v[4], a, v[5], one, c, v[6]);
  TRY(Ssyrk, L(0, 0, 2, 2, 2, 2), L(7, 7, -1, -1, 1, 1), FILL(0), OP(1), v[2], v[3], one, a, v[4], one, c, v[5]);
  TRY(Strsm, L(0, 0, 0, 0, 2, 2, 2, 2), L(7, 7, 7, 7, -1, -1, 1, 1), SIDE(0), FILL(1), OP(2), DIAG(3), v[4], v[5], one, a, v[6], c, v[7]);
  TRY(StrsmBatched, L(0, 0, 0, 0, 2, 2, 2, 2, 1), L(7, 7, 7, 7, -1, -1, 1, 1, -1), SIDE(0), FILL(1), OP(2), DIAG(3), v[4], v[5], one, as, v[6], cs, v[7], v[8]);
  TRY(Sgeam, L(0, 0, 2, 2, 2, 2, 2), L(7, 7, -1, -1, 1, 1, 1), OP(0), OP(1), v[2], v[3], one, a, v[4], one, a, v[5], c, v[6]);
  TRY(Sgeam, L(0, 2), L(1, 3), OP(0), no, 2, 2, one, c, v[1], one, a, 2, c, 2); TRY(Sgeam, L(0, 2), L(1, 3), no, OP(0), 2, 2, one, a, 2, one + 1, c, v[1], c, 2); TRY(Sgeam, L(2), L(0), no, no, 2, 2, one, a, 2, one + 1, nullptr, v[0], c, 2);
  TRY(Sdgmm, L(0, 2, 2, 2, 2), L(7, -1, -1, 1, 1), SIDE(0), v[1], v[2], a, v[3], a, 1, c, v[4]);
  TRY(SgetrfBatched, L(2, 2, 1), L(-1, 1, -1), v[0], cs, v[1], p, info, v[2]);
  spoil("SgetrsBatched", {0, 2, 1, 2, 2, 1}, {7, -1, -1, 1, 1, -1}, [&](int* v) { host = 9; int s = cublasSgetrsBatched(h, OP(0), v[1], v[2], as, v[3], p, cs, v[4], &host, v[5]); printf("info %d: ", host); return s; });
  TRY(SgetriBatched, L(2, 2, 2, 1), L(-1, 1, 1, -1), v[0], as, v[1], p, cs, v[2], info, v[3]);
  TRY(Sgemv, L(1), L(0), no, 0, 0, one, a, v[0], a, 1, one, c, 1); TRY(Sger, L(1), L(0), 0, 0, one, a, 1, a, 1, c, v[0]); TRY(Sgeam, L(1), L(0), no, no, 0, 0, one, a, v[0], one, a, v[0], c, v[0]); TRY(Sdgmm, L(1), L(0), CUBLAS_SIDE_LEFT, 0, 0, a, v[0], a, 1, c, v[0]);
  printf("at the end: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
