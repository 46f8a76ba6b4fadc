// flags: -lcublas
// cuBLAS in double and complex types, and at larger sizes, with infinities, NaN and signed zeros.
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
#define C(p) ((cuComplex*)(p))
#define Z(p) ((cuDoubleComplex*)(p))
typedef std::vector<double> D;
template <class T> void census(const char* name, int status, const T* p, size_t n) { int nans = 0, infinite = 0, zeros = 0, negative = 0; for (T x : down(p, n)) nans += x != x, infinite += std::isinf(x), zeros += x == 0, negative += x == 0 && std::signbit(x); printf("%s: status %d: %d nan, %d infinite, %d zero (%d negative)\n", name, status, nans, infinite, zeros, negative); }
#define COUNT(name, out, n, ...) do { int s_ = (__VA_ARGS__); census(name, s_, out, n); } while (0)
int main() {
  cublasHandle_t h; cublasCreate(&h); const float N = NAN, I = INFINITY; alignas(16) const float s[] = {0, 0, 1, 0, 2, 0, N, 0, -1, 0}, *zero = s, *one = s + 2, *two = s + 4, *nan = s + 6, *minus = s + 8; alignas(16) const double t[] = {0, 0, 1, 0, 2, 0, NAN, 0}; float* y; double* d;
  const auto no = CUBLAS_OP_N, tr = CUBLAS_OP_T; const auto low = CUBLAS_FILL_MODE_LOWER; const auto left = CUBLAS_SIDE_LEFT; const auto plain = CUBLAS_DIAG_NON_UNIT;
  float *unit = up(F{1, 0}), *big = up(F{I, 1});
  y = up(F{I, 1}); RUN("Cgemm, beta 1, infinite C", y, 2, cublasCgemm(h, no, no, 1, 1, 1, C(one), C(unit), 1, C(unit), 1, C(one), C(y), 1));
  y = up(F{I, 1}); RUN("Cgemm, alpha 0, beta 2, infinite C", y, 2, cublasCgemm(h, no, no, 1, 1, 1, C(zero), C(unit), 1, C(unit), 1, C(two), C(y), 1));
  y = up(F{I, 1}); RUN("Cgemv, beta 1, infinite y", y, 2, cublasCgemv(h, no, 1, 1, C(one), C(unit), 1, C(unit), 1, C(one), C(y), 1));
  y = up(F{1, 1}); RUN("Cgemm, infinite A", y, 2, cublasCgemm(h, no, no, 1, 1, 1, C(one), C(big), 1, C(up(F{1, 1})), 1, C(zero), C(y), 1));
  y = up(F{1, 1}); RUN("Cdgmm, infinite A", y, 2, cublasCdgmm(h, left, 1, 1, C(up(F{I, I})), 1, C(unit), 1, C(y), 1));
  y = up(F{1, 1}); RUN("Ctrsv, huge diagonal", y, 2, cublasCtrsv(h, low, no, plain, 1, C(up(F{1e30f, 1e30f})), 1, C(y), 1));
  y = up(F{1e-40f}); RUN("trsv, subnormal diagonal", y, 1, cublasStrsv(h, low, no, plain, 1, up(F{1e-40f}), 1, y, 1));
  y = up(F{1e-40f}); RUN("trsm, subnormal diagonal", y, 1, cublasStrsm(h, left, low, no, plain, 1, 1, one, up(F{1e-40f}), 1, y, 1));
  y = up(F{1, 1}); RUN("gemm, a sum that overflows before alpha", y, 1, cublasSgemm(h, no, no, 1, 1, 1, F{1e-30f}.data(), up(F{1e30f}), 1, up(F{1e30f}), 1, zero, y, 1));
  y = up(F{1, 1}); RUN("gemv, a sum that overflows before alpha", y, 1, cublasSgemv(h, no, 1, 1, F{1e-30f}.data(), up(F{1e30f}), 1, up(F{1e30f}), 1, zero, y, 1));
  y = up(F{1, 1}); RUN("gemv, alpha times x overflows", y, 1, cublasSgemv(h, no, 1, 1, F{1e30f}.data(), up(F{1e-30f}), 1, up(F{1e30f}), 1, zero, y, 1));
  for (int which = 0; which < 3; ++which) { y = up(F{0}); const float f[] = {1e-30f, 1e30f, 1e30f}; RUN("ger, order of the factors", y, 1, cublasSger(h, 1, 1, f + which, up(F{f[(which + 1) % 3]}), 1, up(F{f[(which + 2) % 3]}), 1, y, 1)); }
  d = up(D{INFINITY, 1, NAN, 2}); RUN("Zdscal by 2", d, 4, cublasZdscal(h, 2, t + 4, Z(d), 1)); d = up(D{INFINITY, 1, -1, 2}); RUN("Zscal by 0", d, 4, cublasZscal(h, 2, Z(t), Z(d), 1));
  d = up(D{INFINITY, 1}); RUN("Zscal by 1", d, 2, cublasZscal(h, 1, Z(t + 2), Z(d), 1));
  for (int n : {3, 40, 300}) { printf("size %d\n", n); const int all = n * n; float *nans = up(F(2 * all, N)), *ones = up(F(2 * all, 1)), *zeros = up(F(all, 0)); F e(all, 0); for (int i = 0; i < n; ++i) e[i * n + i] = 1; float* identity = up(e);
    y = up(F(all, -1)); COUNT(" trsm, alpha 0, nan in A", y, all, cublasStrsm(h, left, low, no, plain, n, n, zero, nans, n, y, n));
    y = up(F(all, N)); COUNT(" trsm, alpha 0, nan in B", y, all, cublasStrsm(h, left, low, no, plain, n, n, zero, identity, n, y, n));
    y = up(F(all, 0)); COUNT(" trsm, zeros by nan", y, all, cublasStrsm(h, left, low, no, plain, n, n, one, nans, n, y, n));
    y = up(F(all, 1)); COUNT(" gemm, alpha -1 times zeros", y, all, cublasSgemm(h, no, no, n, n, n, minus, zeros, n, ones, n, zero, y, n));
    y = up(F(all, 1)); COUNT(" gemm, alpha nan times zeros", y, all, cublasSgemm(h, no, tr, n, n, n, nan, zeros, n, zeros, n, one, y, n));
    y = up(F(all, -1)); COUNT(" gemm, both 0", y, all, cublasSgemm(h, no, no, n, n, n, zero, nans, n, ones, n, zero, y, n));
    y = up(F(all, 0)); COUNT(" gemm, alpha 0, beta -1", y, all, cublasSgemm(h, no, no, n, n, n, zero, nans, n, ones, n, minus, y, n));
    y = up(F(n, 1)); COUNT(" gemv, alpha -1 times zeros", y, n, cublasSgemv(h, no, n, n, minus, zeros, n, ones, 1, zero, y, 1));
    y = up(F(2 * all, 1)); COUNT(" Cgemm, alpha 0", y, 2 * all, cublasCgemm(h, no, no, n, n, n, C(zero), C(nans), n, C(ones), n, C(two), C(y), n));
    d = up(D(all, 1)); COUNT(" Dgemm, alpha 0", d, all, cublasDgemm(h, no, no, n, n, n, t, up(D(all, NAN)), n, up(D(all, 1)), n, t + 4, d, n));
    y = up(F(all, 1)); COUNT(" symm, alpha 0", y, all, cublasSsymm(h, left, low, n, n, zero, nans, n, ones, n, two, y, n));
    y = up(F(all, 1)); COUNT(" syrk, alpha 0", y, all, cublasSsyrk(h, low, no, n, n, zero, nans, n, two, y, n));
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
    y = up(F(all, 1)); COUNT(" gemm, alpha 0 on the device", y, all, cublasSgemm(h, no, no, n, n, n, zeros, nans, n, ones, n, ones, y, n));
    y = up(F(all, N)); COUNT(" gemm, beta 0 on the device", y, all, cublasSgemm(h, no, no, n, n, n, ones, ones, n, ones, n, zeros, y, n));
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);
  }
}
