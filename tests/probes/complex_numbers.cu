// Complex arithmetic of cuComplex.h, on both sides, as hashes of many results and at the ends of the range.
#include <cmath>
#include <cstdio>
#include <cuComplex.h>
__device__ volatile unsigned seed = 1;
__host__ __device__ float draw(unsigned& s) { s = s * 1664525u + 1013904223u; return (int)s * 0x1p-29f; }
__host__ __device__ unsigned bits(float x) { unsigned b; memcpy(&b, &x, 4); return b; }
__host__ __device__ unsigned bits(double x) { unsigned long long b; memcpy(&b, &x, 8); return b; }
template <class C> __host__ __device__ unsigned bits(C z) { return bits(z.x) * 7 + bits(z.y); }
template <class C> __host__ __device__ __noinline__ C make(unsigned& s) { C z; z.x = draw(s); z.y = draw(s); z.x /= 3; z.y /= 7; return z; }
#define HASH(C, ...) { unsigned s = start, h = 0; _Pragma("unroll 1") for (int i = 0; i < 512; ++i) { const C a = make<C>(s), b = make<C>(s), c = make<C>(s); h = h * 31 + bits(__VA_ARGS__); } printf("%s %08x %s\n", side, h, #__VA_ARGS__); }
__host__ __device__ void show(double x) { if (x != x) printf(" nan"); else printf(" %.5g", x); }
__host__ __device__ void all(const char* side, unsigned start) {
  HASH(cuComplex, cuCmulf(a, b)) HASH(cuComplex, cuCdivf(a, b)) HASH(cuComplex, cuCfmaf(a, b, c)) HASH(cuComplex, cuCabsf(a)) HASH(cuComplex, cuCaddf(cuCmulf(a, cuConjf(b)), c))
  HASH(cuDoubleComplex, cuCmul(a, b)) HASH(cuDoubleComplex, cuCdiv(a, b)) HASH(cuDoubleComplex, cuCfma(a, b, c)) HASH(cuDoubleComplex, cuCabs(a))
  const float edges[] = {0, 1e-42f, 1, 3e38f, INFINITY, NAN};
  for (float x : edges) {
    printf("%s with %g:", side, x);
    for (float y : edges) { const cuComplex z = make_cuComplex(x * start, y * start), q = cuCdivf(make_cuComplex(1, 2), z); show(cuCabsf(z)); show(q.x); show(q.y); }
    printf("\n");
  }
}
__global__ void probe() { all("device", seed); }
int main(int count, char**) { all("host", count); probe<<<1, 1>>>(); printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize())); }
