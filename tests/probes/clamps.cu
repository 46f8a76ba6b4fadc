// Clamps of a NaN, which a GPU's compiler may turn into one saturating instruction.
#include <cmath>
#include <cstdio>
__device__ volatile float in = NAN;
#define SHOW(...) { const float x = in; const double d = in; printf("%s: %g\n", #__VA_ARGS__, (double)(__VA_ARGS__)); }
__global__ void probe() {
  SHOW(fmaxf(fminf(x, 1), 0)) SHOW(fmaxf(0, fminf(1, x))) SHOW(max(0.f, min(x * 2, 1.f))) SHOW(fmaxf(fminf(x, 255), 0)) SHOW(fmaxf(fminf(x, 1), -1)) SHOW(fmax(fmin(d, 1.), 0.)) SHOW(fminf(fmaxf(x, 0), 1)) SHOW(fmaxf(fminf(x, 1), 0) + fminf(x, 1))
  SHOW(x > 1 ? 1 : x > 0 ? x : 0) SHOW(fmaxf(x < 1 ? x : 1, 0))
}
int main() { probe<<<1, 1>>>(); printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize())); }
