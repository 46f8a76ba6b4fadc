// flags: -lcublas
// cuBLAS with null for operands that a zero scalar or an empty shape leaves unused.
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
#define SAY(...) do { int s_ = (__VA_ARGS__); int e_ = cudaDeviceSynchronize(); printf("%s: %d, then %d\n", #__VA_ARGS__, s_, e_); if (e_) return 0; } while (0)
int main() {
  setvbuf(stdout, nullptr, _IONBF, 0); cublasHandle_t h; cublasCreate(&h); const float one = 1, zero = 0, two = 2; float *a = up(F(256, 1)), *c = up(F(256, 1)), r, *none = nullptr, **as = up(std::vector<float*>{a}), **cs = up(std::vector<float*>{c}), **nones = nullptr; int *p = up(std::vector<int>{1, 2}), at;
  const auto no = CUBLAS_OP_N; const auto low = CUBLAS_FILL_MODE_LOWER; const auto left = CUBLAS_SIDE_LEFT; const auto plain = CUBLAS_DIAG_NON_UNIT;
  SAY(cublasSaxpy(h, 0, none, none, 1, none, 1)); SAY(cublasSscal(h, 0, none, none, 1)); SAY(cublasSrot(h, 0, none, 1, none, 1, none, none)); SAY(cublasSdot(h, 0, none, 1, none, 1, &r)); SAY(cublasIsamax(h, 0, none, 1, &at));
  SAY(cublasSgemv(h, no, 0, 2, none, none, 1, none, 1, none, none, 1)); SAY(cublasSger(h, 0, 2, none, none, 1, none, 1, none, 1)); SAY(cublasSsymv(h, low, 0, none, none, 1, none, 1, none, none, 1));
  SAY(cublasSsymm(h, left, low, 0, 2, none, none, 1, none, 1, none, none, 1)); SAY(cublasSsyrk(h, low, no, 0, 2, none, none, 1, none, none, 1)); SAY(cublasStrsm(h, left, low, no, plain, 2, 0, none, none, 2, none, 2));
  SAY(cublasSgeam(h, no, no, 0, 2, none, none, 1, none, a, 1, c, 1)); SAY(cublasSgemmBatched(h, no, no, 2, 2, 2, none, nones, 2, nones, 2, none, nones, 2, 0));
  SAY(cublasSgemm(h, no, no, 2, 2, 2, none, a, 2, a, 2, &one, c, 2)); SAY(cublasSgemm(h, no, no, 2, 2, 2, &one, a, 2, a, 2, none, c, 2));
  SAY(cublasSgemm(h, no, no, 2, 2, 2, &zero, none, 2, none, 2, &one, none, 2)); SAY(cublasSgemv(h, no, 2, 2, &zero, none, 2, none, 1, &one, none, 1));
  SAY(cublasSgemm(h, no, no, 2, 2, 2, &zero, none, 2, none, 2, &two, c, 2)); SAY(cublasSgemv(h, no, 2, 2, &zero, none, 2, none, 1, &two, c, 1));
  SAY(cublasSaxpy(h, 2, &zero, none, 1, c, 1)); SAY(cublasSger(h, 2, 2, &zero, none, 1, none, 1, c, 2));
}
