// Which products are fused when they have several uses, cross branches or loops, or are doubles or halves.
#include <cstdio>
#include <cuda_bf16.h>
__device__ volatile unsigned seed = 1;
__device__ volatile float sink;
__device__ float draw(unsigned& s) { s = s * 1664525u + 1013904223u; return __uint_as_float(0x3f000000u + (s >> 8)); }
__device__ unsigned bits(float x) { return __float_as_uint(x); }
__device__ unsigned bits(double x) { return __double2loint(x); }
__device__ unsigned bits(__half x) { return __half_as_ushort(x); }
__device__ unsigned bits(__nv_bfloat16 x) { return __bfloat16_as_ushort(x); }
__device__ unsigned bits(__half2 x) { return bits(x.x); }
template <class T> __device__ T make(unsigned& s) { return T(draw(s)); }
template <> __device__ double make(unsigned& s) { return __dmul_rn(draw(s), 1.1) + 0; }
template <> __device__ __half2 make(unsigned& s) { return __float2half2_rn(draw(s)); }
template <> __device__ __forceinline__ float make(unsigned& s) { return draw(s); }
__device__ __noinline__ double opaque(double x) { return x; }
template <class T> __device__ T opaque(T x) { return x; }
#define HASH(T, ...) { unsigned s = seed, h = 0; _Pragma("unroll 1") for (int i = 0; i < 512; ++i) { T a = opaque(make<T>(s)), b = opaque(make<T>(s)), c = opaque(make<T>(s)), d = opaque(make<T>(s)), e = opaque(make<T>(s)), f = opaque(make<T>(s)), t, u; h = h * 31 + bits((__VA_ARGS__)); } printf("%08x %s %s\n", h, #T, #__VA_ARGS__); }
#define F(...) HASH(float, __VA_ARGS__)
#define D(...) HASH(double, __VA_ARGS__)
#define H(...) HASH(__half, __VA_ARGS__)
__global__ void floats() {
  F(t = a * b, sink = t, t + c) F(t = a * b, sink = t, c - t) F(t = a * b, sink = t, t - c) F(t = a * b, (t + c) * (t + d)) F(t = a * b, (t - c) * (d - t)) F(t = a * b, t + t) F(t = a * b, t + c + t)
  F(t = a * b, u = c * d, sink = t, t + u) F(t = a * b, u = c * d, sink = u, t + u) F(t = a * b, u = c * d, sink = t, t - u) F(t = a * b, u = c * d, sink = u, t - u) F(t = a * b, u = c * d, (t + u) * (t - u)) F(t = a * b, u = c * d, (t + u) * (t + e))
  F(t = a * b, (t + c) * (t + d) * (t + e) * (t + f) * (t + 1) * (t + 2)) F(t = a * b, t > 2 ? t + c : d) F(t = a * b, c > 1 ? t + d : t - e) F(t = a * b, fmaf(t, c, t + d)) F(t = a * b, t * c + t)
  F(c * d + a * b) F(t = c * d, a * b + t) F(t = c * d, a * b - t) F(-a * b - c * d) F(-(a * b) + c * d) F(a * b - c) F(-c - a * b) F(e - (a * b + c * d)) F(a * b + (c * d + e)) F(e + (a * b - c * d)) F(a * b - c * d - e * f) F(a * b + c * d * e) F((a + b) * c + (d - e) * f)
  F(fabsf(a * b) + c) F(a * b + 1) F(a * 3 + b * b) F(a * a + b * 3) F(a * b + c * 2) F(a * b + c / 4) F(a / 4 + b * c) F(a * b + c * -1) F(a + b * (c - a)) F(__fmul_rn(a, b) + c * d) F(__fadd_rn(a * b, c)) F(fmaf(a, b, c * d) + e) F(a * a - a * a) F(powf(a, 2) + b) F((double)(a * b) + c)
  F(({ t = a * b; if (c > 1) { sink = 0; sink = 1; t += d; } else t = e; t; })) F(({ t = a * b; u = c; for (int k = 0; k < seed + 2; ++k) u += t; u; })) F(({ t = 0; t += a * b; t += c * d; t += e * f; t; })) F(({ t = a * b; __syncthreads(); t + c; }))
}
__global__ void others() {
  D(a * b + c * d) D(a * b - c * d) D(c - a * b) D(a * b - b * a) D(t = a * b, (t + c) * t) D(t = a * b, (t - c) * t) D(t = a * b, (t + c) * (t - d)) D(a * b + c * d + e * f)
  H(a * b + c * d) H(a * b - c * d) H(c - a * b) H(a * b - c) H(t = a * b, (t + c) * t) H(t = a * b, (t + c) * (t - d)) H(-(a * b) + c) H(a * b + c * d + e * f) H(__hadd_sat(a * b, -c)) H(a / b + c) H(a * b - b * a)
  HASH(__half2, a * b - c * d) HASH(__nv_bfloat16, a * b + c * d) HASH(__nv_bfloat16, a * b - c * d) HASH(__nv_bfloat16, c - a * b) HASH(__nv_bfloat16, t = a * b, (t + c) * t)
}
int main() { floats<<<1, 1>>>(); cudaDeviceSynchronize(); others<<<1, 1>>>(); printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize())); }
