// 128-bit integers: arithmetic, shifts, and conversions to and from floats at ties and out of range.
#include <cmath>
#include <cstdio>
#include <initializer_list>
typedef __int128 s128;
typedef unsigned __int128 u128;
typedef unsigned long long ull;
__device__ volatile ull high, low;
__device__ volatile double real;
__device__ u128 v(ull h, ull l) { high = h; low = l; return (u128)high << 64 | low; }
__device__ __noinline__ void show(u128 x) { printf(" %llx:%llx", (ull)(x >> 64), (ull)x); }
__global__ void probe() {
  const ull pairs[][2] = {{0, 0}, {0, 1}, {~0ull, ~0ull}, {1ull << 63, 0}, {~0ull >> 1, ~0ull}, {1, 0x800}, {1, 0x801}, {1, 0x1800}, {1, 1ull << 40}, {1, (1ull << 40) + 1}, {0xffffff8000000000, 0}, {0x123456789, 0xfedcba9876543210}};
  for (auto& p : pairs) { const u128 x = v(p[0], p[1]); printf("%llx:%llx to reals: %a %a %a %a\n", p[0], p[1], (double)x, (double)(s128)x, (float)x, (float)(s128)x); }
  for (double x : {0.9, -0.9, -1.5, 1e19, -1e19, 1.5e30, 0x1p127, -0x1p127, 3e38, -3e38, 1e300, (double)INFINITY, -(double)INFINITY, (double)NAN}) {
    real = x; printf("from %g:", x); show((s128)real); show((u128)real); show((s128)(float)real); show((u128)(float)real); printf("\n");
  }
  const u128 a = v(0xfedcba9876543210, 0x0123456789abcdef);
  for (auto& p : pairs) { const u128 d = v(p[0], p[1]); printf("divided by %llx:%llx:", p[0], p[1]); show(a / d); show(a % d); show((s128)a / (s128)d); show((s128)a % (s128)d); printf("\n"); }
  printf("by constants:"); show(a / 10); show(a % 1000000007); show((s128)a / -3); show((s128)a % 16); printf("\n");
  printf("least / -1:"); show((s128)v(1ull << 63, 0) / (s128)v(~0ull, ~0ull)); printf("\n");
  printf("products:"); show(a * a); show((u128)(ull)a * (ull)(a >> 64)); show((s128)(long long)a * (long long)(a >> 64)); printf("\n");
  for (int n : {0, 1, 63, 64, 65, 127, 128, 200}) { const int k = v(0, n); printf("shift by %d:", n); show(a << k); show(a >> k); show((s128)a >> k); printf("\n"); }
}
int main() { probe<<<1, 1>>>(); printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize())); }
