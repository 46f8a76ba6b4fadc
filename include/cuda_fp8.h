// The two 8-bit floating-point formats and the scale e8m0, alone and in vectors. They convert, and have no arithmetic.
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__
#ifdef __cplusplus

#include "cuda_bf16.h"
#include "lockstep/tiny_floats.h"

#define __CUDA_FP8_TYPES_EXIST__

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;

enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

// E4M3 has no infinity, so it overflows to its NaN.
__LOCKSTEP_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_double_to_fp8(double __a, __nv_saturation_t __saturation,
                                                                 __nv_fp8_interpretation_t __format) {
  if (__a != __a) return __format == __NV_E4M3 ? 0x7f : 0x7e | (__lockstep_bits_as<unsigned long long>(__a) >> 50 & 1);
  const unsigned __beyond = __saturation == __NV_NOSAT;
  return __format == __NV_E4M3 ? __lockstep_narrow<4, 3>(__a, __lockstep_rn, 0x7e, 0x7e + __beyond)
                               : __lockstep_narrow<5, 2>(__a, __lockstep_rn, 0x7b, 0x7b + __beyond);
}

__LOCKSTEP_HOST_DEVICE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t __a, __nv_fp8_interpretation_t __format) {
  if ((__a & 0x7f) > (__format == __NV_E4M3 ? 0x7e : 0x7c)) return {0x7fff};
  return __format == __NV_E4M3 ? __float2half(__lockstep_widen<4, 3>(__a)) : __ushort_as_half(__a << 8);
}

__LOCKSTEP_HOST_DEVICE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t __a,
                                                              __nv_fp8_interpretation_t __format) {
  return {__nv_cvt_fp8_to_halfraw(__a & 255, __format).x, __nv_cvt_fp8_to_halfraw(__a >> 8, __format).x};
}

#define __LOCKSTEP_TO_FP8(name, T, number)                                                                  \
  __LOCKSTEP_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(T __a, __nv_saturation_t __saturation, \
                                                                     __nv_fp8_interpretation_t __format) {  \
    return number(__a) != number(__a) ? 0x7f : __nv_cvt_double_to_fp8(number(__a), __saturation, __format); \
  }
__LOCKSTEP_TO_FP8(float, float, )
__LOCKSTEP_TO_FP8(halfraw, __half_raw, __half2float)
__LOCKSTEP_TO_FP8(bfloat16raw, __nv_bfloat16_raw, __bfloat162float)

#define __LOCKSTEP_TO_FP8X2(name, Pair)                                                                             \
  __LOCKSTEP_HOST_DEVICE __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(Pair __a, __nv_saturation_t __saturation, \
                                                                          __nv_fp8_interpretation_t __format) {     \
    return __nv_cvt_##name##_to_fp8({__a.x}, __saturation, __format) |                                              \
           __nv_cvt_##name##_to_fp8({__a.y}, __saturation, __format) << 8;                                          \
  }
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wbraced-scalar-init"
__LOCKSTEP_TO_FP8X2(float, float2)
__LOCKSTEP_TO_FP8X2(double, double2)
__LOCKSTEP_TO_FP8X2(halfraw, __half2_raw)
__LOCKSTEP_TO_FP8X2(bfloat16raw, __nv_bfloat162_raw)
#pragma GCC diagnostic pop

#define __LOCKSTEP_FP8_INTEGER(T)                                                        \
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_fp8(T __a) : __lockstep_fp8((double)__a) {} \
  explicit __LOCKSTEP_HOST_DEVICE operator T() const { return __lockstep_to_integer<T>((float)*this, __lockstep_rz); }

template <__nv_fp8_interpretation_t __Format>
struct __lockstep_fp8 {
  __nv_fp8_storage_t __x;

  __lockstep_fp8() = default;
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_fp8(double __a)
      : __x(__nv_cvt_double_to_fp8(__a, __NV_SATFINITE, __Format)) {}
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_fp8(float __a)
      : __x(__nv_cvt_float_to_fp8(__a, __NV_SATFINITE, __Format)) {}
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_fp8(__half __a) : __lockstep_fp8(__half2float(__a)) {}
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_fp8(__nv_bfloat16 __a) : __lockstep_fp8(__bfloat162float(__a)) {}
  explicit __LOCKSTEP_HOST_DEVICE operator __half() const { return __nv_cvt_fp8_to_halfraw(__x, __Format); }
  explicit __LOCKSTEP_HOST_DEVICE operator float() const { return __half2float(operator __half()); }
  explicit __LOCKSTEP_HOST_DEVICE operator double() const { return operator float(); }
  explicit __LOCKSTEP_HOST_DEVICE operator __nv_bfloat16() const { return __float2bfloat16(operator float()); }
  explicit __LOCKSTEP_HOST_DEVICE operator bool() const { return (__x & 0x7f) != 0; }
  __LOCKSTEP_INTEGER_TYPES(__LOCKSTEP_FP8_INTEGER)
  __LOCKSTEP_FP8_INTEGER(char) __LOCKSTEP_FP8_INTEGER(signed char) __LOCKSTEP_FP8_INTEGER(unsigned char)
};

template <__nv_fp8_interpretation_t __Format>
struct __lockstep_fp8x2 {
  __nv_fp8x2_storage_t __x;

  __lockstep_fp8x2() = default;
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_fp8x2(double2 __a)
      : __x(__nv_cvt_double2_to_fp8x2(__a, __NV_SATFINITE, __Format)) {}
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_fp8x2(float2 __a)
      : __x(__nv_cvt_float2_to_fp8x2(__a, __NV_SATFINITE, __Format)) {}
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_fp8x2(__half2 __a) : __lockstep_fp8x2(__half22float2(__a)) {}
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_fp8x2(__nv_bfloat162 __a) : __lockstep_fp8x2(__bfloat1622float2(__a)) {}
  explicit __LOCKSTEP_HOST_DEVICE operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, __Format); }
  explicit __LOCKSTEP_HOST_DEVICE operator float2() const { return __half22float2(operator __half2()); }
};

template <__nv_fp8_interpretation_t __Format>
struct __lockstep_fp8x4 {
  __nv_fp8x4_storage_t __x;

  __lockstep_fp8x4() = default;
  template <class __Pair>
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_fp8x4(__Pair __low, __Pair __high)
      : __x(__lockstep_fp8x2<__Format>(__low).__x | (unsigned)__lockstep_fp8x2<__Format>(__high).__x << 16) {}
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_fp8x4(float4 __a)
      : __lockstep_fp8x4(float2{__a.x, __a.y}, float2{__a.z, __a.w}) {}
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_fp8x4(double4 __a)
      : __lockstep_fp8x4(double2{__a.x, __a.y}, double2{__a.z, __a.w}) {}
  explicit __LOCKSTEP_HOST_DEVICE operator float4() const {
    const __half2 __low = __nv_cvt_fp8x2_to_halfraw2(__x & 0xffff, __Format);
    const __half2 __high = __nv_cvt_fp8x2_to_halfraw2(__x >> 16, __Format);
    return {__low2float(__low), __high2float(__low), __low2float(__high), __high2float(__high)};
  }
};

typedef __lockstep_fp8<__NV_E4M3> __nv_fp8_e4m3;
typedef __lockstep_fp8<__NV_E5M2> __nv_fp8_e5m2;
typedef __lockstep_fp8x2<__NV_E4M3> __nv_fp8x2_e4m3;
typedef __lockstep_fp8x2<__NV_E5M2> __nv_fp8x2_e5m2;
typedef __lockstep_fp8x4<__NV_E4M3> __nv_fp8x4_e4m3;
typedef __lockstep_fp8x4<__NV_E5M2> __nv_fp8x4_e5m2;

// E8M0 is a power of two from 2^-127 to 2^127, or a NaN. The sign is dropped, and the rounding is up or else down.
__LOCKSTEP_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_double_to_e8m0(double __a, __nv_saturation_t __saturation,
                                                                  cudaRoundMode __rounding) {
  if (__a != __a) return 0xff;
  const unsigned long long __bits = __lockstep_bits_as<unsigned long long>(__a) << 1;
  const bool __rounds_up = __rounding == cudaRoundPosInf, __is_finite = __bits >> 53 != 0x7ff;
  const int __biased = (int)(__bits >> 53) - 1023 + 127 + (__rounds_up && __bits << 11 != 0);
  if (__biased > 0xfe) return __saturation == __NV_NOSAT && (__rounds_up || !__is_finite) ? 0xff : 0xfe;
  return __biased < 0 ? 0 : __biased;
}

__LOCKSTEP_HOST_DEVICE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t __a) {
  return {(unsigned short)(__a == 0xff ? 0x7fff : __a == 0 ? 0x40 : __a << 7)};
}

__LOCKSTEP_HOST_DEVICE __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t __a) {
  return {__nv_cvt_e8m0_to_bf16raw(__a & 255).x, __nv_cvt_e8m0_to_bf16raw(__a >> 8).x};
}

__LOCKSTEP_TINY_CONVERSIONS(e8m0, __nv_fp8x2_storage_t, 8, __nv_saturation_t)
__LOCKSTEP_TINY_FROM_PAIR(e8m0, __nv_fp8x2_storage_t, 8, bfloat162raw, __nv_bfloat162_raw, __bfloat1622float2,
                          __nv_saturation_t)

struct __lockstep_e8m0 {
  typedef __nv_fp8x2_storage_t __pair;
  typedef __nv_fp8x4_storage_t __quad;
  static constexpr int __bits = 8;

  static __LOCKSTEP_HOST_DEVICE unsigned char __encode(double __a) {
    return __nv_cvt_double_to_e8m0(__a, __NV_SATFINITE, cudaRoundPosInf);
  }
  static __LOCKSTEP_HOST_DEVICE float __decode(unsigned char __a) {
    return __bfloat162float(__nv_cvt_e8m0_to_bf16raw(__a));
  }
};

typedef __lockstep_tiny<__lockstep_e8m0> __nv_fp8_e8m0;
typedef __lockstep_tiny2<__lockstep_e8m0> __nv_fp8x2_e8m0;
typedef __lockstep_tiny4<__lockstep_e8m0> __nv_fp8x4_e8m0;

#endif
#endif
