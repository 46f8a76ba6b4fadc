// Conversions and arithmetic in each rounding mode, at ties, limits, subnormal numbers and NaN; fp8 and bfloat16 too.
#include <cmath>
#include <cstdio>
#include <cuda_fp8.h>
typedef unsigned long long ull;
__device__ volatile double reals[] = {0.5, -0.5, 2.5, -1.5, 1e-42, -1e-320, 2147483647.5, -2147483648.5, 4294967295.5, 9.3e18, 1e39, -INFINITY, NAN, 1 + 0x1p-24, 65520};
__device__ volatile long long wholes[] = {0, -1, 16777217, -16777219, 2147483647, 0x20000000000001, 0x7fffffffffffffff, -0x7fffffffffffffff - 1, 0x1000001000000001, 2049, 65520};
__device__ volatile float small[] = {0.f, -0.f, 448, 464, 465, 57344, 61440, -1e9f, INFINITY, NAN, 0x1p-9f, 0x1p-10f, 0x1.8p-10f, 0x1p-17f, 1.0625f, 1.1875f};
__device__ ull bits(float x) { return __float_as_uint(x); }
__device__ ull bits(double x) { return __double_as_longlong(x); }
__device__ ull bits(__half x) { return __half_as_ushort(x); }
__device__ ull bits(__nv_bfloat16 x) { return __bfloat16_as_ushort(x); }
__device__ ull bits(int x) { return (unsigned)x; }
template <class T> __device__ ull bits(T x) { return x; }
__device__ __noinline__ void four(ull a, ull b, ull c, ull d) { if (a == b && b == c && c == d) printf(" %llx", a); else printf(" %llx/%llx/%llx/%llx", a, b, c, d); }
#define MODES(f, list, ...) printf(#f ":"); _Pragma("unroll 1") for (auto x : list) four(bits(f##_rn(__VA_ARGS__)), bits(f##_rz(__VA_ARGS__)), bits(f##_rd(__VA_ARGS__)), bits(f##_ru(__VA_ARGS__))); printf("\n");
#define EACH(name, list, e) printf(name ":"); _Pragma("unroll 1") for (auto x : list) printf(" %llx", bits(e)); printf("\n");
__global__ void conversions() {
  MODES(__float2int, reals, x) MODES(__float2uint, reals, x) MODES(__float2ll, reals, x) MODES(__float2ull, reals, x)
  MODES(__double2int, reals, x) MODES(__double2uint, reals, x) MODES(__double2ll, reals, x) MODES(__double2ull, reals, x) MODES(__double2float, reals, x)
  MODES(__int2float, wholes, x) MODES(__uint2float, wholes, x) MODES(__ll2float, wholes, x) MODES(__ull2float, wholes, x) MODES(__ll2double, wholes, x) MODES(__ull2double, wholes, x)
  MODES(__float2bfloat16, reals, x) MODES(__int2bfloat16, wholes, x) MODES(__ll2bfloat16, wholes, x) MODES(__ull2bfloat16, wholes, x) MODES(__short2bfloat16, wholes, x)
  MODES(__bfloat162int, reals, __double2bfloat16(x)) MODES(__bfloat162ushort, reals, __double2bfloat16(x)) MODES(__bfloat162ll, reals, __double2bfloat16(x)) MODES(__bfloat162ull, reals, __double2bfloat16(x))
}
__global__ void arithmetic() {
  MODES(__fadd, reals, x, -0.5f) MODES(__fsub, reals, x, 0x1p-30f) MODES(__fmul, reals, x, 0.1f) MODES(__fdiv, reals, 1e-30f, x) MODES(__frcp, reals, x) MODES(__fsqrt, reals, x) MODES(__fmaf, reals, x, x, -0.25f)
  MODES(__dadd, reals, x, -0.5) MODES(__dmul, reals, x, 1e300) MODES(__ddiv, reals, x, 3.) MODES(__drcp, reals, x) MODES(__dsqrt, reals, x) MODES(__fma, reals, x, x, -0.25)
  EACH("__frsqrt_rn", reals, __frsqrt_rn(x)) EACH("halves of a double", reals, __hiloint2double(__double2loint(x), __double2hiint(x)))
}
__global__ void eight_bits() {
  EACH("e4m3 saturating", small, __nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E4M3)) EACH("e4m3", small, __nv_cvt_float_to_fp8(x, __NV_NOSAT, __NV_E4M3))
  EACH("e5m2 saturating", small, __nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E5M2)) EACH("e5m2", small, __nv_cvt_float_to_fp8(x, __NV_NOSAT, __NV_E5M2))
  EACH("e4m3 of negatives", small, __nv_cvt_double_to_fp8(-(double)x, __NV_NOSAT, __NV_E4M3)) EACH("e5m2 of negatives", small, __nv_cvt_double_to_fp8(-(double)x, __NV_NOSAT, __NV_E5M2))
  EACH("e4m3 of a half", small, __nv_fp8_e4m3(__half(x)).__x) EACH("e5m2 of a bfloat16", small, __nv_fp8_e5m2(__nv_bfloat16(x)).__x)
  EACH("e4m3 of an integer", wholes, __nv_fp8_e4m3(x).__x) EACH("e4m3 pair", small, __nv_fp8x2_e4m3(make_float2(x, 1)).__x) EACH("e5m2 four", small, __nv_fp8x4_e5m2(make_float4(x, 1, -x, 2)).__x)
  const unsigned char codes[] = {0, 1, 0x80, 0x7b, 0x7c, 0x7d, 0x7e, 0x7f, 0xfc, 0xfe, 0xff, 0x3c, 0xc4};
  const auto e4 = [](unsigned char c) { __nv_fp8_e4m3 r; r.__x = c; return r; };
  const auto e5 = [](unsigned char c) { __nv_fp8_e5m2 r; r.__x = c; return r; };
  EACH("e4m3 to half", codes, (__half)e4(x)) EACH("e5m2 to half", codes, (__half)e5(x)) EACH("e4m3 to float", codes, (float)e4(x)) EACH("e5m2 to bfloat16", codes, (__nv_bfloat16)e5(x))
  EACH("e4m3 to int", codes, (int)e4(x)) EACH("e5m2 to unsigned char", codes, (unsigned char)e5(x)) EACH("e5m2 to short", codes, (int)(short)e5(x)) EACH("e5m2 to long long", codes, (long long)e5(x)) EACH("e4m3 to bool", codes, (bool)e4(x))
}
int main() { conversions<<<1, 1>>>(); cudaDeviceSynchronize(); arithmetic<<<1, 1>>>(); cudaDeviceSynchronize(); eight_bits<<<1, 1>>>(); printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize())); }
