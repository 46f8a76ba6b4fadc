// flags: --use_fast_math
// What --use_fast_math may and may not rearrange, shown by results that overflow, cancel or are exact.
#include <cmath>
#include <cstdio>
__device__ volatile float in[] = {0.f, -0.f, NAN, INFINITY, 1e-40f, -4.f, 3e38f, 1e-30f};
__device__ __noinline__ void show(double x) { if (x != x) printf(" nan"); else printf(" %.4g", x); }
#define ONE(...) printf("%s:", #__VA_ARGS__); _Pragma("unroll 1") for (int i = 0; i < 8; ++i) { const float x = in[i]; show(__VA_ARGS__); } printf("\n");
__global__ void probe() {
  ONE(x + 1e10f - 1e10f) ONE(x * 4 / 4) ONE(x / 3) ONE(x / 1e38f) ONE(x / x) ONE(1 / x) ONE(2 / x) ONE(-1 / x) ONE(x * 0) ONE(x - x) ONE(x / 0.f) ONE(1 / sqrtf(x)) ONE(x / sqrtf(x)) ONE(sqrtf(x) * sqrtf(x)) ONE(sqrtf(x * x)) ONE(rsqrtf(x))
  ONE(isnan(x)) ONE(isinf(x)) ONE(x == 0) ONE(signbit(x)) ONE(expf(x)) ONE(exp2f(x)) ONE(exp10f(x)) ONE(logf(x)) ONE(log2f(x)) ONE(log10f(x)) ONE(expf(logf(x))) ONE(powf(x, 0.5f)) ONE(powf(x, -1.f)) ONE(powf(x, 1.f)) ONE(powf(x, 0.f)) ONE(powf(2, x)) ONE(powf(1, x))
  ONE(1 / (1 + expf(-x))) ONE(tanhf(x)) ONE(cbrtf(x)) ONE(hypotf(x, x)) ONE(atan2f(x, x)) ONE(fmodf(x, 3)) ONE(log1pf(x)) ONE(expm1f(x)) ONE(erff(x)) ONE(floorf(-x)) ONE(roundf(x)) ONE(ldexpf(x, 30)) ONE(ilogbf(x)) ONE(nextafterf(x, 1)) ONE(1 / (double)x) ONE(sqrt((double)x))
}
int main() { probe<<<1, 1>>>(); printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize())); }
