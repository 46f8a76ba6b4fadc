// What the formats of 4 and 6 bits and the scale e8m0 have in common: their types, and their conversions from each
// wider format. They have no arithmetic.
#pragma once

#include "../cuda_bf16.h"
#include "../device_types.h"

// These have no infinity and no NaN. Whatever is too large becomes the largest number, and so does a NaN.
template <int __ExponentBits, int __FractionBits>
__LOCKSTEP_HOST_DEVICE unsigned char __lockstep_narrow_finite(double __a, cudaRoundMode __rounding) {
  const unsigned __largest = (1u << (__ExponentBits + __FractionBits)) - 1;
  if (__a != __a) return __largest;
  return __lockstep_narrow<__ExponentBits, __FractionBits>(
      __a, __rounding == cudaRoundZero ? __lockstep_rz : __lockstep_rn, __largest, __largest);
}

// Given __nv_cvt_double_to_NAME, this defines the rest. A pair's second element starts at that bit.
#define __LOCKSTEP_TINY_CONVERSIONS(name, Pair, shift, Option)                         \
  __LOCKSTEP_TINY_FROM(name, float, float, , Option)                                   \
  __LOCKSTEP_TINY_FROM(name, bfloat16raw, __nv_bfloat16_raw, __bfloat162float, Option) \
  __LOCKSTEP_TINY_FROM_PAIR(name, Pair, shift, float2, float2, , Option)               \
  __LOCKSTEP_TINY_FROM_PAIR(name, Pair, shift, double2, double2, , Option)

#define __LOCKSTEP_TINY_FROM(name, from, T, number, Option)                                                            \
  __LOCKSTEP_HOST_DEVICE unsigned char __nv_cvt_##from##_to_##name(T __a, Option __option, cudaRoundMode __rounding) { \
    return __nv_cvt_double_to_##name(number(__a), __option, __rounding);                                               \
  }

#define __LOCKSTEP_TINY_FROM_PAIR(name, Pair, shift, from, T, widen, Option)                                      \
  __LOCKSTEP_HOST_DEVICE Pair __nv_cvt_##from##_to_##name##x2(T __a, Option __option, cudaRoundMode __rounding) { \
    return __nv_cvt_double_to_##name(widen(__a).x, __option, __rounding) |                                        \
           __nv_cvt_double_to_##name(widen(__a).y, __option, __rounding) << shift;                                \
  }

// Those, and what only fp4 and fp6 have.
#define __LOCKSTEP_TINY_HALF_CONVERSIONS(name, Pair, shift, Option)                                                 \
  __LOCKSTEP_TINY_CONVERSIONS(name, Pair, shift, Option)                                                            \
  __LOCKSTEP_TINY_FROM(name, halfraw, __half_raw, __half2float, Option)                                             \
  __LOCKSTEP_TINY_FROM_PAIR(name, Pair, shift, halfraw2, __half2_raw, __half22float2, Option)                       \
  __LOCKSTEP_TINY_FROM_PAIR(name, Pair, shift, bfloat16raw2, __nv_bfloat162_raw, __bfloat1622float2, Option)        \
  __LOCKSTEP_HOST_DEVICE __half2_raw __nv_cvt_##name##x2_to_halfraw2(Pair __a, Option __format) {                   \
    return {__nv_cvt_##name##_to_halfraw(__a, __format).x, __nv_cvt_##name##_to_halfraw(__a >> shift, __format).x}; \
  }

#define __LOCKSTEP_TINY_INTEGER(T)                                                                       \
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_tiny(T __a) : __lockstep_tiny(__lockstep_as_double(__a)) {} \
  explicit __LOCKSTEP_HOST_DEVICE operator T() const { return __lockstep_to_integer<T>((float)*this, __lockstep_rz); }

// A format has __encode and __decode, the bits that an element takes in a vector, and the types of vectors of 2 and 4.
template <class __Format>
struct __lockstep_tiny {
  unsigned char __x;

  __lockstep_tiny() = default;
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_tiny(double __a) : __x(__Format::__encode(__a)) {}
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_tiny(float __a) : __x(__Format::__encode(__a)) {}
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_tiny(__half __a) : __lockstep_tiny(__half2float(__a)) {}
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_tiny(__nv_bfloat16 __a) : __lockstep_tiny(__bfloat162float(__a)) {}
  explicit __LOCKSTEP_HOST_DEVICE operator float() const { return __Format::__decode(__x); }
  explicit __LOCKSTEP_HOST_DEVICE operator double() const { return operator float(); }
  explicit __LOCKSTEP_HOST_DEVICE operator __half() const { return __float2half(operator float()); }
  explicit __LOCKSTEP_HOST_DEVICE operator __nv_bfloat16() const { return __float2bfloat16(operator float()); }
  explicit __LOCKSTEP_HOST_DEVICE operator bool() const { return __lockstep_bits_as<unsigned>(operator float()) << 1; }
  __LOCKSTEP_INTEGER_TYPES(__LOCKSTEP_TINY_INTEGER)
  __LOCKSTEP_TINY_INTEGER(char) __LOCKSTEP_TINY_INTEGER(signed char) __LOCKSTEP_TINY_INTEGER(unsigned char)
};

template <class __Format>
struct __lockstep_tiny2 {
  typename __Format::__pair __x;

  __lockstep_tiny2() = default;
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_tiny2(double2 __a)
      : __x(__Format::__encode(__a.x) | __Format::__encode(__a.y) << __Format::__bits) {}
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_tiny2(float2 __a) : __lockstep_tiny2(double2{__a.x, __a.y}) {}
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_tiny2(__half2 __a) : __lockstep_tiny2(__half22float2(__a)) {}
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_tiny2(__nv_bfloat162 __a) : __lockstep_tiny2(__bfloat1622float2(__a)) {}
  explicit __LOCKSTEP_HOST_DEVICE operator float2() const {
    return {__Format::__decode(__x), __Format::__decode(__x >> __Format::__bits)};
  }
  explicit __LOCKSTEP_HOST_DEVICE operator __half2() const { return __float22half2_rn(operator float2()); }
  explicit __LOCKSTEP_HOST_DEVICE operator __nv_bfloat162() const { return __float22bfloat162_rn(operator float2()); }
};

template <class __Format>
struct __lockstep_tiny4 {
  typename __Format::__quad __x;

  __lockstep_tiny4() = default;
  template <class __Pair>
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_tiny4(__Pair __low, __Pair __high)
      : __x(__lockstep_tiny2<__Format>(__low).__x | (unsigned)__lockstep_tiny2<__Format>(__high).__x
                                                        << 2 * __Format::__bits) {}
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_tiny4(float4 __a)
      : __lockstep_tiny4(float2{__a.x, __a.y}, float2{__a.z, __a.w}) {}
  explicit __LOCKSTEP_HOST_DEVICE __lockstep_tiny4(double4 __a)
      : __lockstep_tiny4(double2{__a.x, __a.y}, double2{__a.z, __a.w}) {}
  explicit __LOCKSTEP_HOST_DEVICE operator float4() const {
    return {__Format::__decode(__x), __Format::__decode(__x >> __Format::__bits),
            __Format::__decode(__x >> 2 * __Format::__bits), __Format::__decode(__x >> 3 * __Format::__bits)};
  }
};

template <int __ExponentBits, int __FractionBits, int __Bits, class __Pair, class __Quad>
struct __lockstep_finite_format {
  typedef __Pair __pair;
  typedef __Quad __quad;
  static constexpr int __bits = __Bits;

  static __LOCKSTEP_HOST_DEVICE unsigned char __encode(double __a) {
    return __lockstep_narrow_finite<__ExponentBits, __FractionBits>(__a, cudaRoundNearest);
  }
  static __LOCKSTEP_HOST_DEVICE float __decode(unsigned char __a) {
    return __lockstep_widen<__ExponentBits, __FractionBits>(__a & ((2u << (__ExponentBits + __FractionBits)) - 1));
  }
};
