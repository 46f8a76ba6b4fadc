// Float expressions that a compiler might simplify, at zeros, NaN, infinities and subnormal numbers.
#include <cmath>
#include <cstdio>
__device__ volatile float in[] = {0.f, -0.f, NAN, INFINITY, 1e-40f, -3.f, 3e38f};
__device__ __noinline__ void show(float x) { if (x != x) printf(" nan"); else printf(" %x", __float_as_uint(x)); }
#define ONE(...) printf("%s:", #__VA_ARGS__); _Pragma("unroll 1") for (int i = 0; i < 7; ++i) { const float x = in[i]; show(__VA_ARGS__); } printf("\n");
#define TWO(...) printf("%s:", #__VA_ARGS__); _Pragma("unroll 1") for (int i = 0; i < 25; ++i) { const float x = in[i / 5], y = in[i % 5]; show(__VA_ARGS__); } printf("\n");
__global__ void probe() {
  ONE(x + 0) ONE(x - 0) ONE(0 - x) ONE(x * 1) ONE(x * -1) ONE(x * 0) ONE(x / 1) ONE(x - x) ONE(x / x) ONE(-x) ONE(x * 2 / 2) ONE(x / 4) ONE(x + 1 - 1) ONE(x == x) ONE(x != 0) ONE(!x) ONE(x > 0)
  ONE(x < 0 ? -x : x) ONE(x > 0 ? x : -x) ONE(x > 0 ? x : 0) ONE(x < 0 ? 0 : x) ONE(x >= 0 ? x : 0) ONE(fmaxf(x, 0)) ONE(fminf(x, 0)) ONE(fminf(fmaxf(x, 0), 1)) ONE(fmaxf(fminf(x, 1), 0)) ONE(x < 0 ? 0 : x > 1 ? 1 : x) ONE(fmaxf(x, -INFINITY)) ONE(fminf(x, NAN))
  ONE(fabsf(x)) ONE(copysignf(1, x == x ? x : 1)) ONE((float)(double)x) ONE((float)((double)x * x)) ONE((float)(int)x) ONE(x - floorf(x)) ONE(ceilf(x)) ONE(powf(x, 1)) ONE(powf(x, 0)) ONE(fmaf(x, 1, 0)) ONE(fmaf(x, 0, 1))
  TWO(x < y ? x : y) TWO(x > y ? x : y) TWO(x <= y ? x : y) TWO(fminf(x, y)) TWO(max(x, y)) TWO(-(x - y)) TWO(x * -y) TWO(x == y) TWO(x == y ? x : y)
}
int main() { probe<<<1, 1>>>(); printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize())); }
