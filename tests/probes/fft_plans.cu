// flags: -lcufft
// cuFFT's plans and their errors, odd sizes, padding in place, and values that are not finite.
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
#include <cufftXt.h>
#define C(p) ((cufftComplex*)(p))
#define SAY(...) printf("%s: %d\n", #__VA_ARGS__, (int)(__VA_ARGS__))
void rounded(const char* name, int status, const float* p, int n) { printf("%s: status %d:", name, status); for (float x : down(p, n)) x != x ? printf(" nan") : printf(" %g", std::round(x * 100) / 100 + 0.); printf("\n"); }
F ramp(int n) { F v(n); for (int i = 0; i < n; ++i) v[i] = i * i % 7 + 1; return v; }
int main() {
  cufftHandle p, q; size_t size; int n[] = {4, 4, 4, 4}, small[] = {4, 3}; float *x = up(ramp(64)), *y = up(F(64, 9));
  SAY(cufftPlan1d(&p, 0, CUFFT_C2C, 1)); SAY(cufftPlan1d(&p, -4, CUFFT_C2C, 1)); SAY(cufftPlan1d(&p, 4, CUFFT_C2C, 0)); SAY(cufftPlan1d(&p, 4, CUFFT_C2C, -1));
  SAY(cufftPlan1d(&p, 4, (cufftType)7, 1)); SAY(cufftPlan2d(&p, 4, 0, CUFFT_R2C)); SAY(cufftPlan3d(&p, 4, 4, -1, CUFFT_Z2Z));
  SAY(cufftPlanMany(&p, 0, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1)); SAY(cufftPlanMany(&p, 4, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
  SAY(cufftPlanMany(&p, 2, n, small, 1, 16, n, 1, 16, CUFFT_C2C, 1)); SAY(cufftPlanMany(&p, 1, n, n, 0, 4, n, 1, 4, CUFFT_C2C, 1)); SAY(cufftPlanMany(&p, 1, n, n, 1, 0, n, 1, 4, CUFFT_C2C, 2));
  SAY(cufftPlanMany(&p, 1, n, n, -1, 4, n, 1, 4, CUFFT_C2C, 1)); SAY(cufftPlanMany(&p, 1, n, nullptr, 0, 0, nullptr, 0, 0, CUFFT_C2C, 2));
  cufftCreate(&q); SAY(cufftExecC2C(q, C(x), C(y), CUFFT_FORWARD)); SAY(cufftGetSize(q, &size)); SAY(cufftSetStream(q, nullptr));
  SAY(cufftMakePlan1d(q, 4, CUFFT_C2C, 1, &size)); SAY(cufftMakePlan1d(q, 8, CUFFT_C2C, 1, &size)); SAY(cufftDestroy(q)); SAY(cufftDestroy(q)); SAY(cufftExecC2C(q, C(x), C(y), CUFFT_FORWARD)); SAY(cufftSetStream(12345, nullptr));
  cufftPlan1d(&p, 4, CUFFT_C2C, 1); SAY(cufftExecC2C(p, C(x), nullptr, CUFFT_FORWARD)); SAY(cufftExecC2C(p, C(x), C(y), 0)); SAY(cufftExecC2C(p, C(x), C(y), 2));
  SAY(cufftExecR2C(p, x, C(y))); SAY(cufftExecZ2Z(p, (cufftDoubleComplex*)x, (cufftDoubleComplex*)y, CUFFT_FORWARD));
  cufftPlan1d(&q, 4, CUFFT_R2C, 1); SAY(cufftExecR2C(q, x + 1, C(y))); SAY(cufftExecC2R(q, C(x), y));
  for (int length : {1, 2, 3, 5, 7}) { x = up(ramp(16)); cufftPlan1d(&q, length, CUFFT_R2C, 2); printf("%d ", length); rounded("reals in place, twice", cufftExecR2C(q, x, C(x)), x, length / 2 * 4 + 4);
    cufftPlan1d(&q, length, CUFFT_C2R, 2); y = up(F(16, 9)); rounded(" and back", cufftExecC2R(q, C(x), y), y, 2 * length + 1); }
  for (int rows : {1, 2, 3}) for (int columns : {1, 3}) { x = up(ramp(16)); y = up(F(16, 9)); cufftPlan2d(&q, rows, columns, CUFFT_R2C); printf("%d by %d ", rows, columns); rounded("reals", cufftExecR2C(q, x, C(y)), y, rows * (columns / 2 + 1) * 2 + 1); }
  x = up(ramp(16)); cufftPlan3d(&q, 2, 2, 2, CUFFT_R2C); rounded("a cube in place", cufftExecR2C(q, x, C(x)), x, 16);
  for (int length : {127, 131, 1009}) { x = up(ramp(2 * length)); cufftPlan1d(&q, length, CUFFT_C2C, 1); printf("prime %d", length); rounded("", cufftExecC2C(q, C(x), C(x), CUFFT_INVERSE), x, 4); }
  x = up(F{1, 0, NAN, 0, 3, 0, 4, 0}); rounded("nan", cufftExecC2C(p, C(x), C(x), CUFFT_FORWARD), x, 8);
  x = up(F{INFINITY, 0, 2, 0, 3, 0, 4, 0}); rounded("infinity first", cufftExecC2C(p, C(x), C(x), CUFFT_FORWARD), x, 8);
  x = up(F{1, 0, INFINITY, 0, 3, 0, 4, 0}); rounded("infinity second", cufftExecC2C(p, C(x), C(x), CUFFT_FORWARD), x, 8);
  x = up(F{3e38f, 0, 3e38f, 0, 3e38f, 0, 3e38f, 0}); rounded("overflow", cufftExecC2C(p, C(x), C(x), CUFFT_FORWARD), x, 8);
  x = up(F{1e-40f, 0, 0, 0, 0, 0, 0, 0}); RUN("subnormal", x, 1, cufftExecC2C(p, C(x), C(x), CUFFT_FORWARD));
  cufftPlan1d(&q, 4, CUFFT_C2C, 2); x = up(F{NAN, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 3, 0, 4, 0}); rounded("beside a batch of nan", cufftExecC2C(q, C(x), C(x), CUFFT_FORWARD), x + 8, 8);
  printf("at the end: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
