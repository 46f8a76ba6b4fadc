// flags: -lcublas
// cuBLAS's batches: products, triangular solves, and LU factors of singular and odd matrices.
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
template <class T> T** each(T* first, int stride, int count) { std::vector<T*> v; for (int i = 0; i < count; ++i) v.push_back(first + i * stride); return up(v); }
int main() {
  cublasHandle_t h; cublasCreate(&h); const float N = NAN, I = INFINITY, zero = 0, one = 1, two = 2; const auto no = CUBLAS_OP_N, tr = CUBLAS_OP_T; float* y;
  float *good = up(F{1, 2, 3, 4, 5, 6, 7, 8}), *bad = up(F(8, N)); int *pivots = up(std::vector<int>(64, -7)), *info = up(std::vector<int>(4, -7)), host_info = 9;
  y = up(F(8, N)); RUN("batched, beta 0", y, 8, cublasSgemmBatched(h, no, tr, 2, 2, 2, &one, each(good, 4, 2), 2, each(good, 0, 2), 2, &zero, each(y, 4, 2), 2, 2));
  y = up(F(8, 1)); RUN("batched, alpha 0", y, 8, cublasSgemmBatched(h, no, no, 2, 2, 2, &zero, each(bad, 4, 2), 2, each(good, 0, 2), 2, &two, each(y, 4, 2), 2, 2));
  y = up(F(8, 1)); RUN("batched, k 0", y, 8, cublasSgemmBatched(h, no, no, 2, 2, 0, &one, each(bad, 4, 2), 2, each(good, 0, 2), 2, &two, each(y, 4, 2), 2, 2));
  y = up(F(4, 1)); RUN("batched, none", y, 4, cublasSgemmBatched(h, no, no, 2, 2, 2, &one, nullptr, 2, nullptr, 2, &two, nullptr, 2, 0));
  y = up(F(8, 1)); RUN("strided, alpha 0", y, 8, cublasSgemmStridedBatched(h, no, no, 2, 2, 2, &zero, bad, 2, 4, good, 2, 0, &two, y, 2, 4, 2));
  y = up(F(8, 1)); RUN("strided, interleaved", y, 8, cublasSgemmStridedBatched(h, no, no, 2, 2, 2, &one, good, 4, 2, good, 2, 0, &one, y, 4, 2, 2));
  y = up(F(4, 1)); RUN("strided, backwards", y, 4, cublasSgemmStridedBatched(h, tr, no, 1, 1, 2, &one, good, 2, 2, good, 2, 0, &N, y + 3, 1, -1, 3));
  for (const float* alpha : {&two, &zero}) { y = up(F{2, 5, 4, N}); RUN("trsm", y, 4, cublasStrsmBatched(h, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, no, CUBLAS_DIAG_NON_UNIT, 2, 1, alpha, each(up(F{2, 1, N, 4}), 0, 2), 2, each(y, 2, 2), 2, 2)); }
  for (F m : {F{1, 2, 2, 8}, F{1, 2, 2, 4}, F{0, 0, 0, 0}, F{0, 0, 1, 2}, F{-2, 2, 1, 3}, F{N, 1, 2, 3}, F{1, N, 2, 3}, F{1, I, 2, 3}, F{1e-40f, 0, 0, 1}}) {
    y = up(m); float* inverse = up(F(4, 9)); printf("of %g %g %g %g: ", m[0], m[1], m[2], m[3]);
    int s = cublasSgetrfBatched(h, 2, each(y, 0, 1), 2, pivots, info, 1); printf("pivots %d %d, info %d, ", down(pivots, 2)[0], down(pivots, 2)[1], down(info, 1)[0]); list("getrf", s, y, 4);
    s = cublasSgetriBatched(h, 2, each(y, 0, 1), 2, pivots, each(inverse, 0, 1), 2, info, 1); printf(" info %d, ", down(info, 1)[0]); list("getri", s, inverse, 4);
    float* b = up(F{1, 2}); RUN(" getrs", b, 2, cublasSgetrsBatched(h, no, 2, 1, each(y, 0, 1), 2, pivots, each(b, 0, 1), 2, &host_info, 1));
  }
  y = up(F{2, 4, 1, 6}); RUN("getrf without pivots", y, 4, cublasSgetrfBatched(h, 2, each(y, 0, 1), 2, nullptr, info, 1));
  { float* inverse = up(F(4, 9)); RUN("getri without pivots", inverse, 4, cublasSgetriBatched(h, 2, each(y, 0, 1), 2, nullptr, each(inverse, 0, 1), 2, info, 1)); }
  { float* b = up(F{1, 2}); RUN("getrs without pivots, transposed", b, 2, cublasSgetrsBatched(h, tr, 2, 1, each(y, 0, 1), 2, nullptr, each(b, 0, 1), 2, &host_info, 1)); }
  y = up(F{3, 3, 5, 0, 1, 0, 0, 1}); RUN("complex pivot", pivots, 2, cublasCgetrfBatched(h, 2, each(C(y), 0, 1), 2, pivots, info, 1));
  y = up(F{0, 2, 4, 0, 1, 0, 0, 2}); RUN("Cgetrf", y, 8, cublasCgetrfBatched(h, 2, each(C(y), 0, 1), 2, pivots, info, 1));
  { float* b = up(F{1, 2, 3, 4}); RUN("Cgetrs, conjugated", b, 4, cublasCgetrsBatched(h, CUBLAS_OP_C, 2, 1, each(C(y), 0, 1), 2, pivots, each(C(b), 0, 1), 2, &host_info, 1)); }
  info = up(std::vector<int>(4, -7)); RUN("getrf of size 0", info, 2, cublasSgetrfBatched(h, 0, each(y, 0, 2), 1, pivots, info, 2));
  info = up(std::vector<int>(4, -7)); RUN("getri of size 0", info, 2, cublasSgetriBatched(h, 0, each(y, 0, 2), 1, pivots, each(good, 0, 2), 1, info, 2));
  for (int n : {9, 20, 40}) { F m(2 * n * n, 0); for (int i = 0; i < n; ++i) m[i * n + (i + 3) % n] = m[n * n + i * n + (i + 3) % n] = 2; m[n * n + 4 * n + 7] = 0; y = up(m);
    RUN("a permutation, and one with an empty column", info, 2, cublasSgetrfBatched(h, n, each(y, n * n, 2), n, pivots = up(std::vector<int>(2 * n)), info, 2)); list(" first pivots", 0, pivots, 8); list(" second pivots", 0, pivots + n, 8); }
  printf("at the end: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
