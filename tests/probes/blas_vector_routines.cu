// flags: -lcublas
// cuBLAS's level 1: ties and NaN among extremes, complex forms, extreme magnitudes, and sums of millions.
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
#define C(p) ((cuComplex*)(p))
void show(const char* name, double r) { r != r ? printf("%s: nan\n", name) : printf("%s: %.5g\n", name, r); }
int main() {
  cublasHandle_t h; cublasCreate(&h); const float N = NAN, I = INFINITY, zero = 0, one = 1; float *y, r; int at, least; cuComplex c; double d;
  for (int n : {5, 1000, 100000}) { F v(n, 2); v[n / 2] = -7, v[n - 1] = 7, v[1] = v[n - 2] = -1; y = up(v); cublasIsamax(h, n, y, 1, &at); cublasIsamin(h, n, y, 1, &least); printf("ties in %d: %d %d\n", n, at, least);
    v[0] = v[n / 2] = N; y = up(v); cublasIsamax(h, n, y, 1, &at); cublasIsamin(h, n, y, 1, &least); printf("nan in %d: %d %d\n", n, at, least); }
  for (F v : {F{3, 3, 5, 0, 0, -6}, F{1, N, 2, 2, 0, 1}, F{N, I, 1, 1, I, 0}, F{3e38f, 3e38f, 3.1e38f, 3e38f, 1, 1}, F{0, -0.f, 0, 0, 0, 0}, F{N, N, 0, 0, 0, 0}, F{N, N, I, 0, I, 0}}) {
    y = up(v); cublasIcamax(h, 3, C(y), 1, &at); cublasIcamin(h, 3, C(y), 1, &least); printf("complex: amax %d amin %d ", at, least); cublasScasum(h, 3, C(y), 1, &r); show("asum", r); }
  y = up(F{1e-45f, 3e-45f, 0}); cublasIsamax(h, 3, y, 1, &at); cublasIsamin(h, 3, y, 1, &least); printf("subnormal: %d %d\n", at, least);
  cublasSasum(h, 3, y, 1, &r); show("asum, subnormal", r);
  cublasSdot(h, 2, up(F{1e-20f, 2e-20f}), 1, up(F{1e-20f, 1e-20f}), 1, &r); show("dot, subnormal", r);
  cublasSdot(h, 2, up(F{1e30f, 1e30f}), 1, up(F{1e30f, -1e30f}), 1, &r); show("dot, products overflow", r);
  cublasSdot(h, 2, up(F{I, 1}), 1, up(F{0, 1}), 1, &r); show("dot, infinity times 0", r);
  cublasSdot(h, 1, up(F{-1}), 1, up(F{0}), 1, &r); show("dot, negative zero", r);
  for (F v : {F{3e38f, 3e38f}, F{2e38f, 1e38f}, F{3e-38f, 4e-38f}, F{3e-39f, 4e-39f}, F{3e-23f, 4e-23f}, F{1e20f, 1e-20f}, F{I, -I}, F{N, I}, F{N, 1e30f}, F{N, 1e-30f}}) { cublasSnrm2(h, 2, up(v), 1, &r); printf("nrm2 of %g %g", v[0], v[1]); show("", r); }
  cublasDnrm2(h, 2, up(std::vector<double>{3e-310, 4e-310}), 1, &d); show("Dnrm2, subnormal", d);
  cublasDnrm2(h, 2, up(std::vector<double>{NAN, INFINITY}), 1, &d); show("Dnrm2, nan and infinity", d);
  cublasScnrm2(h, 2, C(up(F{3e30f, 4e30f, 9, 9, 0, 12e30f})), 2, &r); show("Scnrm2", r);
  float* z = up(F{1, 2, 3, 4, 5, 6}); cublasCdotc(h, 2, C(z), -1, C(z), 2, &c); printf("dotc %g %g\n", c.x, c.y); cublasCdotu(h, 2, C(z), 0, C(z), -2, &c); printf("dotu %g %g\n", c.x, c.y);
  y = up(F{N, 1, 2, I}); RUN("rot, identity", y, 4, cublasSrot(h, 2, y, 1, y + 2, 1, &one, &zero));
  y = up(F{N, 1, 2, I}); RUN("rot, quarter", y, 4, cublasSrot(h, 2, y, 1, y + 2, 1, &zero, &one));
  y = up(F{1, 2, 3, 4, 5, 6}); RUN("swap, backwards", y, 6, cublasSswap(h, 2, y, -2, y + 3, 1));
  y = up(F{1, 2, 3, 4}); RUN("axpy onto itself", y, 4, cublasSaxpy(h, 4, &one, y, 1, y, 1));
  c = {1, 0}; y = up(F{I, 1, 1, 2}); RUN("Cscal by 1", y, 4, cublasCscal(h, 2, &c, C(y), 1));
  y = up(F{I, 1, 1, 2}); RUN("Csscal by 1", y, 4, cublasCsscal(h, 2, &one, C(y), 1));
  y = up(F{I, 1, -1, 2}); RUN("Csscal by 0", y, 4, cublasCsscal(h, 2, &zero, C(y), 1));
  y = up(F{1, 1, 1, 2}); RUN("Caxpy of infinity", y, 4, cublasCaxpy(h, 2, &c, C(up(F{I, 0, 1, 1})), 1, C(y), 1));
  { float a = 1 + 1.f / 4096; y = up(F{-1 - 1.f / 2048}); RUN("axpy is fused", y, 1, cublasSaxpy(h, 1, &a, up(F{a}), 1, y, 1)); }
  const int n = 1 << 22; float *tenths = up(F(2 * n, 0.1f)), *ones = up(F(2 * n, 1));
  cublasSasum(h, n, tenths, 2, &r); show("long asum, strided", r); cublasScasum(h, n, C(tenths), 1, &r); show("long complex asum", r);
  cublasSdot(h, n, tenths, 2, ones, -1, &r); show("long dot, strided", r); cublasSnrm2(h, 2 * n, tenths, 1, &r); show("long nrm2", r);
  cublasCdotc(h, n, C(tenths), 1, C(ones), 1, &c); show("long dotc", c.x);
  cublasDotEx(h, n, tenths, CUDA_R_32F, 1, ones, CUDA_R_32F, 1, &r, CUDA_R_32F, CUDA_R_32F); show("long DotEx", r);
  { __half *x = up(std::vector<__half>(1 << 20, __half(0.1f))), s; cublasDotEx(h, 1 << 20, x, CUDA_R_16F, 1, x, CUDA_R_16F, 1, &s, CUDA_R_16F, CUDA_R_32F); show("long DotEx in half", (float)s); }
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
  y = up(F{9}); RUN("dot of none, on the device", y, 1, cublasSdot(h, 0, z, 1, z, 1, y));
  y = up(F{9}); RUN("nrm2 backwards, on the device", y, 1, cublasSnrm2(h, 2, z, -1, y));
  y = up(F{3, 4}); RUN("nrm2 onto its input", y, 2, cublasSnrm2(h, 2, y, 1, y));
  int* where = up(std::vector<int>{9, 9}); RUN("amax, on the device", where, 2, cublasIsamax(h, 3, z, 2, where));
  y = up(F{N, I, -3}); RUN("scal by 0, on the device", y, 3, cublasSscal(h, 3, up(F{0}), y, 1));
}
