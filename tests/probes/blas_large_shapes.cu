// flags: -lcublas
// cuBLAS on shapes that cross the edges of blocks and on long sums. Small integers keep every result exact.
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
float* integers(size_t n, unsigned seed) { F v(n); for (float& x : v) x = (int)((seed = seed * 1664525 + 1013904223) >> 16) % 5 - 2; return up(v); }
void digest(int status, const float* p, size_t n) { unsigned hash = status; for (float x : down(p, n)) hash = hash * 31 + (int)x; printf(" %08x", hash); }
#define TRY(count, ...) do { float* y = integers(count, 3); digest(__VA_ARGS__, y, count); cudaFree(y); } while (0)
int main() {
  cublasHandle_t h; cublasCreate(&h); alignas(8) const float alpha[] = {2, -1}, beta[] = {-3, 1}, one[] = {1, 0}, zero[] = {0, 0}; float *a = integers(1 << 21, 1), *x = integers(1 << 21, 2);
  const cublasOperation_t ops[] = {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C}; const cublasFillMode_t parts[] = {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER}; const auto no = CUBLAS_OP_N;
  for (int m : {3, 131, 4100}) for (int n : {1, 200}) for (bool swapped : {false, true}) { const int r = swapped ? n : m, c = swapped ? m : n; printf("gemv %d by %d:", r, c);
    for (auto op : ops) { TRY(20000, cublasSgemv(h, op, r, c, alpha, a, r + 1, x, -2, beta, y, 2)); TRY(20000, cublasCgemv(h, op, r, c, C(alpha), C(a), r + 1, C(x), 1, C(beta), C(y), -2)); } printf("\n"); }
  for (int n : {128, 300}) for (auto part : parts) { printf("symv and trmv %d, part %d:", n, (int)part); TRY(2 * n, cublasSsymv(h, part, n, alpha, a, n + 2, x, 3, beta, y, -2));
    for (auto op : ops) { TRY(2 * n, cublasStrmv(h, part, op, CUBLAS_DIAG_UNIT, n, a, n + 2, y, -2)); TRY(2 * n, cublasCtrmv(h, part, op, CUBLAS_DIAG_NON_UNIT, n, C(a), n + 2, C(y), 1)); } printf("\n"); }
  printf("ger and axpy:"); TRY(40000, cublasSger(h, 150, 70, alpha, a, -2, x, 3, y, 151)); TRY(40000, cublasCgerc(h, 150, 70, C(alpha), C(a), 1, C(x), -3, C(y), 151)); TRY(400, cublasCaxpy(h, 150, C(alpha), C(a), 1, C(y), 1)); printf("\n");
  for (int k : {70, 1500, 9000}) for (int n : {5, 70}) { printf("gemm %d deep, %d wide:", k, n);
    for (auto op : ops) { const int ld = op == no ? n + 1 : k + 1, other = op == no ? k + 1 : n + 1; TRY(n * n, cublasSgemm(h, op, op, n, n, k, alpha, a, ld, x, other, op == no ? zero : beta, y, n)); TRY(2 * n * n, cublasCgemm(h, op, op, n, n, k, C(alpha), C(a), ld, C(x), other, C(beta), C(y), n)); }
    printf("\nsyrk:"); for (auto part : parts) for (auto op : {no, CUBLAS_OP_T}) TRY(2 * n * n + 2 * n, cublasCsyrk(h, part, op, n, k, C(alpha), C(a), op == no ? n : k, C(beta), C(y), n + 1)); printf("\n"); }
  printf("wide products:"); TRY(2 * 9 * 1100, cublasCgemm(h, no, ops[2], 9, 1100, 7, C(alpha), C(a), 9, C(x), 1100, C(beta), C(y), 9));
  for (auto side : {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT}) TRY(40000, cublasCsymm(h, side, parts[side], 90, 140, C(alpha), C(a), 141, C(x), 92, C(beta), C(y), 91)); printf("\n");
  for (int n : {31, 33, 100}) { F m = down(a, n * n); for (int i = 0; i < n; ++i) m[i * n + (i * 7 + 3) % n] += 50; float *lu = up(m), *inverse = up(m), *product = up(m); int *pivots = up(std::vector<int>(n)), *info = up(std::vector<int>(1));
    cublasSgetrfBatched(h, n, up(std::vector<float*>{lu}), n, pivots, info, 1); cublasSgetriBatched(h, n, up(std::vector<float*>{lu}), n, pivots, up(std::vector<float*>{inverse}), n, info, 1); cublasSgemm(h, no, no, n, n, n, one, up(m), n, inverse, n, zero, product, n);
    F p = down(product, n * n); int wrong = 0; unsigned hash = 0; for (int i = 0; i < n * n; ++i) wrong += !(std::fabs(p[i] - (i % (n + 1) == 0)) < 1e-4f); for (int row : down(pivots, n)) hash = hash * 31 + row; printf("inverse of %d: pivots %08x, %d wrong\n", n, hash, wrong); }
  const int k = 1 << 20; float *tenths = up(F(2 * k, 0.1f)), *ones = up(F(2 * k, 1)), *y = up(F(8192));
  auto mean = [&](const char* name, int status, int terms) { printf("%s of tenths: status %d, %.5f\n", name, status, down(y, 1)[0] / terms); };
  mean("gemv", cublasSgemv(h, no, 2, k, one, tenths, 2, ones, 1, zero, y, 1), k); mean("transposed gemv", cublasSgemv(h, ops[1], k, 2, one, tenths, k, ones, 1, zero, y, 1), k);
  mean("gemm", cublasSgemm(h, no, no, 2, 2, k, one, tenths, 2, ones, k, zero, y, 2), k); mean("complex gemv", cublasCgemv(h, ops[2], k, 1, C(one), C(tenths), k, C(ones), 1, C(zero), C(y), 1), 2 * k);
  mean("symv", cublasSsymv(h, parts[0], 1400, one, tenths, 1400, ones, 1, zero, y, 1), 1400);
}
