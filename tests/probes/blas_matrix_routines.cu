// flags: -lcublas
// cuBLAS's levels 2 and 3: odd increments, triangles that must not be read, operands that may be null, and scalars on the device.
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
int main() {
  cublasHandle_t h; cublasCreate(&h); const float N = NAN, I = INFINITY; float* y;
  const auto no = CUBLAS_OP_N, tr = CUBLAS_OP_T, ct = CUBLAS_OP_C; const auto low = CUBLAS_FILL_MODE_LOWER, upp = CUBLAS_FILL_MODE_UPPER;
  const auto left = CUBLAS_SIDE_LEFT, right = CUBLAS_SIDE_RIGHT; const auto unit = CUBLAS_DIAG_UNIT, plain = CUBLAS_DIAG_NON_UNIT;
  float *bad = up(F{N, 1, I, 2, N, N, N, N}), *good = up(F{1, 2, 3, 4, 5, 6, 7, 8}), *zeros = up(F(8, 0)), *lower = up(F{2, 1, N, 4}), *strict = up(F{N, 3, N, N});
  const float scalars[] = {0, 0, 1, 0, 2, 0, N, 0};
  for (int device = 0; device < 2; ++device) {
    cublasSetPointerMode(h, (cublasPointerMode_t)device); printf("pointer mode %d\n", device);
    const float *zero = device ? up(F(scalars, scalars + 8)) : scalars, *one = zero + 2, *two = zero + 4, *nan = zero + 6;
    y = up(F{1, 2, 3, 4}); RUN("axpy, alpha 0", y, 4, cublasSaxpy(h, 4, zero, bad, 1, y, 1));
    y = up(F{1, 2, 3, 4}); RUN("gemm, alpha 0", y, 4, cublasSgemm(h, no, no, 2, 2, 2, zero, bad, 2, good, 2, two, y, 2));
    y = up(F{N, N, I, N}); RUN("gemm, beta 0", y, 4, cublasSgemm(h, no, no, 2, 2, 2, one, good, 2, good, 2, zero, y, 2));
    y = up(F{1, 2, 3, 4}); RUN("gemm, k 0, alpha nan", y, 4, cublasSgemm(h, no, no, 2, 2, 0, nan, good, 2, good, 2, two, y, 2));
    y = up(F{1, 2}); RUN("gemv, alpha 0", y, 2, cublasSgemv(h, tr, 2, 2, zero, bad, 2, good, 1, two, y, 1));
    y = up(F{N, N}); RUN("gemv, both 0", y, 2, cublasSgemv(h, no, 2, 2, zero, bad, 2, good, 1, zero, y, 1));
    y = up(F{1, 2}); RUN("gemv, nan times zeros", y, 2, cublasSgemv(h, no, 2, 2, one, bad, 2, zeros, 1, one, y, 1));
    y = up(F{1, 2}); RUN("symv, alpha 0", y, 2, cublasSsymv(h, low, 2, zero, bad, 2, good, 1, two, y, 1));
    y = up(F{N, 9, N}); RUN("symv, beta 0, backwards", y, 3, cublasSsymv(h, low, 2, one, lower, 2, good, -3, zero, y, -2));
    y = up(F{1, 2}); RUN("symv, beta nan", y, 2, cublasSsymv(h, upp, 2, one, good, 2, good, 1, nan, y, 1));
    y = up(F{1, 2, 3, 4}); RUN("ger, alpha 0", y, 4, cublasSger(h, 2, 2, zero, bad, 1, good, 1, y, 2));
    y = up(F{1, 2, 3, 4}); RUN("ger, zeros times nan", y, 4, cublasSger(h, 2, 2, one, zeros, 1, bad, -1, y, 2));
    y = up(F{1, 2, 3, 4}); RUN("gerc, backwards", y, 4, cublasCgerc(h, 2, 1, C(two), C(good), -2, C(good + 2), -1, C(y), 2));
    y = up(F{1, 2, 3, 4}); RUN("symm, alpha 0", y, 4, cublasSsymm(h, left, low, 2, 2, zero, bad, 2, good, 2, two, y, 2));
    y = up(F{N, N, N, N}); RUN("symm, beta 0", y, 4, cublasSsymm(h, right, low, 2, 2, two, lower, 2, good, 2, zero, y, 2));
    y = up(F{1, 2, 3, 4}); RUN("symm, beta nan", y, 4, cublasSsymm(h, left, low, 2, 2, two, lower, 2, good, 2, nan, y, 2));
    y = up(F{1, 2, 3, 4}); RUN("syrk, alpha 0", y, 4, cublasSsyrk(h, upp, tr, 2, 2, zero, bad, 2, two, y, 2));
    y = up(F{1, 2, 3, 4}); RUN("syrk, beta nan", y, 4, cublasSsyrk(h, upp, ct, 2, 2, one, good, 2, nan, y, 2));
    y = up(F{1, 2, 3, 4}); RUN("syrk, k 0", y, 4, cublasSsyrk(h, low, no, 2, 0, nan, good, 2, two, y, 2));
    y = up(F{1, 2, 3, 4}); RUN("trsm, alpha 0, nan in A", y, 4, cublasStrsm(h, left, low, no, plain, 2, 2, zero, bad, 2, y, 2));
    y = up(F{N, 2, 3, -4}); RUN("trsm, alpha 0, nan in B", y, 4, cublasStrsm(h, left, low, no, plain, 2, 2, zero, lower, 2, y, 2));
    y = up(F{1, 2, 3, 4}); RUN("trsm, unit, right", y, 4, cublasStrsm(h, right, low, tr, unit, 2, 2, two, strict, 2, y, 2));
    y = up(F{1, 2, 3, 4}); RUN("trsm, alpha nan", y, 4, cublasStrsm(h, right, low, no, plain, 2, 2, nan, lower, 2, y, 2));
    y = up(F{9, 9, 9, 9}); RUN("geam, beta 0", y, 4, cublasSgeam(h, tr, no, 2, 2, two, good, 2, zero, bad, 2, y, 2));
    y = up(F{N, 1, 2, 3}); RUN("geam, both 0, in place", y, 4, cublasSgeam(h, no, no, 2, 2, zero, y, 2, zero, y, 2, y, 2));
    y = up(F{9, 9, 9, 9}); RUN("Cgeam, conjugated infinity", y, 4, cublasCgeam(h, ct, no, 2, 1, C(one), C(bad), 1, C(zero), C(good), 2, C(y), 2));
  }
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST); const float *zero = scalars, *one = zero + 2, *two = zero + 4;
  y = up(F{1, 9, 2}); RUN("trmv, backwards", y, 3, cublasStrmv(h, low, tr, plain, 2, lower, 2, y, -2));
  y = up(F{0, 0}); RUN("trmv, nan times zeros", y, 2, cublasStrmv(h, upp, no, plain, 2, bad, 2, y, 1));
  y = up(F{1, 9, 2}); RUN("trsv, unit, backwards", y, 3, cublasStrsv(h, low, no, unit, 2, strict, 2, y, -2));
  y = up(F{1, 2}); RUN("trsv, singular", y, 2, cublasStrsv(h, low, no, plain, 2, up(F{1, 1, 0, 0}), 2, y, 1));
  y = up(F{1, 2, 0, 0}); RUN("trsm, singular", y, 4, cublasStrsm(h, left, low, no, plain, 2, 2, one, up(F{1, 1, 0, 0}), 2, y, 2));
  y = up(F{2, 4}); RUN("Ctrsv, conjugated", y, 2, cublasCtrsv(h, upp, ct, plain, 1, C(up(F{1, 1})), 1, C(y), 1));
  y = up(F{1, 2, 3, 4}); RUN("dgmm, zeros times nan", y, 4, cublasSdgmm(h, right, 2, 2, bad, 2, zeros, 1, y, 2));
  y = up(F{1, 2, 3, 4}); RUN("dgmm, in place", y, 4, cublasSdgmm(h, right, 2, 2, y, 2, good, -3, y, 2));
  y = up(F{1, 2, 3, 4}); RUN("geam, in place", y, 4, cublasSgeam(h, no, tr, 2, 2, two, y, 2, one, good, 2, y, 2));
  y = up(F{1, 2, 3, 4}); RUN("geam, null B", y, 4, cublasSgeam(h, tr, no, 2, 2, one, good, 2, zero, nullptr, 2, y, 2));
  y = up(F{1, 2, 3, 4}); RUN("geam, null A", y, 4, cublasSgeam(h, no, no, 2, 2, zero, nullptr, 2, two, good, 2, y, 2));
  y = up(F{1, 2, 3, 4}); RUN("gemm, null A and B", y, 4, cublasSgemm(h, no, no, 2, 2, 2, zero, nullptr, 2, nullptr, 2, two, y, 2));
  y = up(F{1, 2, 3, 4}); RUN("gemm, k 0, null A and B", y, 4, cublasSgemm(h, no, no, 2, 2, 0, one, nullptr, 2, nullptr, 1, zero, y, 2));
  printf("at the end: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
