// flags: -lcublas
// Which products round their inputs to TF32, how halves are summed, and what short and integer results do at their limits.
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
#include <cuda_bf16.h>
#include <cuda_fp16.h>
template <class T> T* filled(size_t n, float value) { return up(std::vector<T>(n, T(value))); }
int main() {
  cublasHandle_t h; cublasCreate(&h); const auto no = CUBLAS_OP_N, tr = CUBLAS_OP_T; alignas(8) const float one[] = {1, 0}, zero[] = {0, 0}; const auto R = CUDA_R_32F; const auto any = CUBLAS_GEMM_DEFAULT; float *ones = filled<float>(1 << 14, 1), *c = filled<float>(1 << 14, 0), *a;
  for (float v : {0x1.002p0f, 0x1.006p0f, -0x1.003p0f, 0x1.8p-130f, 0x1p-140f, 0x1.fffffep127f, INFINITY, NAN}) { a = up(F{v, 0, 0, 0}); cublasGemmEx(h, no, no, 2, 2, 2, one, a, R, 2, ones, R, 2, zero, c, R, 2, CUBLAS_COMPUTE_32F_FAST_TF32, any); printf("%a in TF32: %a\n", v, std::fabs(down(c, 1)[0])); }
  a = filled<float>(1 << 14, 1 + 1.f / 4096); auto rounds = [&](const char* name, int status, int k, int at = 0) { printf(" %s %d", name, status ? -status : down(c, 2)[at] == k); };
  for (int mode : {0, 1, 2, 3, 19}) { cublasSetMathMode(h, (cublasMath_t)mode); const int n = 32; printf("mode %d:", mode);
    rounds("gemm", cublasSgemm(h, tr, tr, n, n, n, one, ones, n + 1, a, n + 3, zero, c, n), n); rounds("column", cublasSgemm(h, no, no, n, 1, n, one, a, n, ones, n, zero, c, n), n); rounds("outer", cublasSgemm(h, no, no, n, n, 1, one, a, n, ones, 1, zero, c, n), 1);
    for (int k : {4, 32}) rounds("batch", cublasSgemmStridedBatched(h, no, no, k, k, k, one, a, k, 0, ones, k, 0, zero, c, k, k * k, 8), k);
    for (int t : {68, 69, 75}) rounds("Ex", cublasGemmEx(h, no, no, n, n, n, one, a, R, n, ones, R, n, zero, c, R, n, (cublasComputeType_t)t, any), n);
    rounds("gemv", cublasSgemv(h, no, n, n, one, a, n, ones, 1, zero, c, 1), n); rounds("syrk", cublasSsyrk(h, CUBLAS_FILL_MODE_LOWER, no, n, n, one, a, n, zero, c, n), n);
    rounds("complex", cublasCgemm(h, no, no, n, n, n, (cuComplex*)one, (cuComplex*)a, n, (cuComplex*)ones, n, (cuComplex*)zero, (cuComplex*)c, n), 2 * n, 1); printf("\n"); }
  cublasSetMathMode(h, CUBLAS_DEFAULT_MATH);
  { const int n = 64; std::vector<__half> u(n * n), w(n * n); unsigned s = 1; for (auto* v : {&u, &w}) for (auto& e : *v) e = (int)((s = s * 1664525 + 1013904223) >> 22) / 512.f - 1;
    for (auto op : {no, tr}) for (float b : {0.f, 0.7f}) { const __half alpha = b ? 0.3f : 1.f, beta = b; __half* z = up(u); cublasHgemm(h, op, op, n, n, n, &alpha, up(u), n, up(w), n, &beta, z, n); unsigned hash = 0; for (auto e : down((unsigned short*)z, n * n)) hash = hash * 31 + e; printf("Hgemm, op %d, beta %g: %08x\n", (int)op, b, hash); } }
  auto limits = [&](const char* name, auto element, cudaDataType type) { using T = decltype(element);
    for (float v : {100.f, 1e-3f, 1e19f, NAN}) { T *x = filled<T>(256, v), *z = filled<T>(256, 1); const float alpha = 0.5f, beta = 0;
      int s = cublasGemmEx(h, no, no, 16, 16, 16, &alpha, x, type, 16, x, type, 16, &beta, z, type, 16, CUBLAS_COMPUTE_32F, any); printf("%s of %g, summed as floats: status %d, %04x\n", name, v, s, down((unsigned short*)z, 1)[0]); }
    T *x = filled<T>(16, 3), r = 0.f; printf("%s DotEx:", name); for (auto execution : {R, type, CUDA_R_64F}) printf(" %d", cublasDotEx(h, 4, x, type, 1, x, type, 1, &r, type, execution)); float wide; printf(", to a float %d, %g\n", cublasDotEx(h, 4, x, type, 1, x, type, 1, &wide, R, R), (float)r); };
  limits("half", __half(), CUDA_R_16F); limits("bfloat16", __nv_bfloat16(), CUDA_R_16BF);
  { float r; double d; printf("DotEx of floats as doubles: %d, of doubles as floats: %d\n", cublasDotEx(h, 4, a, R, 1, a, R, 1, &r, R, CUDA_R_64F), cublasDotEx(h, 4, a, CUDA_R_64F, 1, a, CUDA_R_64F, 1, &d, CUDA_R_64F, R)); }
  signed char* bytes = up(std::vector<signed char>(1 << 20, -128)); int* sums = up(std::vector<int>(1024, 2000000000));
  for (int alpha : {1, 2147483647}) for (int k : {16, 1 << 17}) { const int beta = 3; int s = cublasGemmEx(h, tr, no, 4, 4, k, &alpha, bytes, CUDA_R_8I, k, bytes, CUDA_R_8I, k, &beta, sums, CUDA_R_32I, 4, CUBLAS_COMPUTE_32I, any); printf("bytes, alpha %d, %d deep: status %d, %d\n", alpha, k, s, down(sums, 1)[0]); }
  for (auto op : {no, tr}) { printf("bytes, op %d, one of m n k lda ldb ldc A B off by 2:", (int)op); for (int which = 0; which < 8; ++which) { int v[] = {16, 16, 16, 32, 32, 32, 0, 0}; const int i1 = 1, i0 = 0; v[which] += 2;
    printf(" %d", cublasGemmEx(h, op, op, v[0], v[1], v[2], &i1, bytes + v[6], CUDA_R_8I, v[3], bytes + v[7], CUDA_R_8I, v[4], &i0, sums, CUDA_R_32I, v[5], CUBLAS_COMPUTE_32I, any)); } printf("\n"); }
}
