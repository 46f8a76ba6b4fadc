// CUDA's math API. clang's headers turn most of it into calls of __nv_* functions, which the device library defines.
#pragma once

#include <limits>

#include "c_library.h"

#pragma push_macro("CUDA_VERSION")
#undef CUDA_VERSION
#define CUDA_VERSION CUDART_VERSION
// clang's forms of these use instructions that newer GPUs lack, have the wrong type, or are for the device alone.
#define __all __clang_all
#define __any __clang_any
#define __ballot __clang_ballot
#define clock __clang_clock
#define min __clang_min
#define max __clang_max
#define umin __clang_umin
#define umax __clang_umax
#define llmin __clang_llmin
#define llmax __clang_llmax
#define ullmin __clang_ullmin
#define ullmax __clang_ullmax
// As __LOCKSTEP_INLINE does for ours, this leaves them the source line of their caller.
#define always_inline always_inline, nodebug

// clang-format off
#include <__clang_cuda_libdevice_declares.h>
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>
// clang-format on

#undef __all
#undef __any
#undef __ballot
#undef clock
#undef min
#undef max
#undef umin
#undef umax
#undef llmin
#undef llmax
#undef ullmin
#undef ullmax

// The float overloads of C's names that clang's headers only declare, or leave out.
#define __LOCKSTEP_FLOAT_1(Result, name) \
  static __device__ __forceinline__ Result name(float __x) { return name##f(__x); }
#define __LOCKSTEP_FLOAT_2(name, First, Second) \
  static __device__ __forceinline__ float name(First __x, Second __y) { return name##f(__x, __y); }

__LOCKSTEP_FLOAT_1(float, acosh)
__LOCKSTEP_FLOAT_1(float, asinh)
__LOCKSTEP_FLOAT_1(float, atanh)
__LOCKSTEP_FLOAT_1(float, cbrt)
__LOCKSTEP_FLOAT_1(float, erf)
__LOCKSTEP_FLOAT_1(float, erfc)
__LOCKSTEP_FLOAT_1(float, exp2)
__LOCKSTEP_FLOAT_1(float, expm1)
__LOCKSTEP_FLOAT_1(float, lgamma)
__LOCKSTEP_FLOAT_1(float, log1p)
__LOCKSTEP_FLOAT_1(float, log2)
__LOCKSTEP_FLOAT_1(float, logb)
__LOCKSTEP_FLOAT_1(float, nearbyint)
__LOCKSTEP_FLOAT_1(float, rint)
__LOCKSTEP_FLOAT_1(float, round)
__LOCKSTEP_FLOAT_1(float, tgamma)
__LOCKSTEP_FLOAT_1(float, trunc)
__LOCKSTEP_FLOAT_1(int, ilogb)
__LOCKSTEP_FLOAT_1(long, lrint)
__LOCKSTEP_FLOAT_1(long, lround)
__LOCKSTEP_FLOAT_1(long long, llrint)
__LOCKSTEP_FLOAT_1(long long, llround)
__LOCKSTEP_FLOAT_2(copysign, float, float)
__LOCKSTEP_FLOAT_2(fdim, float, float)
__LOCKSTEP_FLOAT_2(fmax, float, float)
__LOCKSTEP_FLOAT_2(fmin, float, float)
__LOCKSTEP_FLOAT_2(hypot, float, float)
__LOCKSTEP_FLOAT_2(nextafter, float, float)
__LOCKSTEP_FLOAT_2(pow, float, float)
__LOCKSTEP_FLOAT_2(remainder, float, float)
__LOCKSTEP_FLOAT_2(scalbln, float, long)
__LOCKSTEP_FLOAT_2(scalbn, float, int)
static __device__ __forceinline__ float fma(float __x, float __y, float __z) { return fmaf(__x, __y, __z); }
static __device__ __forceinline__ float remquo(float __x, float __y, int* __quotient) {
  return remquof(__x, __y, __quotient);
}
static __device__ __forceinline__ float nanf(const char* __tag) { return __nv_nanf((const signed char*)__tag); }
static __device__ __forceinline__ double nan(const char* __tag) { return __nv_nan((const signed char*)__tag); }

#define pow __clang_pow
#include <__clang_cuda_cmath.h>
#undef pow

template <class __T, class __U>
static __device__ __forceinline__
    typename __clang_cuda_enable_if<__is_arithmetic(__T) && __is_arithmetic(__U), double>::type pow(__T __x, __U __y) {
  return pow((double)__x, (double)__y);
}

#undef always_inline
#pragma pop_macro("CUDA_VERSION")

namespace std {
using ::memcpy;
using ::memset;
using ::pow;
}  // namespace std

static __LOCKSTEP_DEVICE float __tanhf(float __x) {
  float __result;
  asm("tanh.approx.f32 %0, %1;" : "=f"(__result) : "f"(__x));
  return __result;
}

// Float overloads of the functions that C lacks. They take a float alone, so that an integer goes to the double form.
template <class __T, class __Result>
using __lockstep_if_float = typename __clang_cuda_enable_if<__is_same(__T, float), __Result>::type;

#define __LOCKSTEP_FLOAT_ONLY(side, name)                                \
  template <class __T>                                                   \
  side __LOCKSTEP_INLINE __lockstep_if_float<__T, float> name(__T __x) { \
    return name##f(__x);                                                 \
  }

#include "host_math.h"

__LOCKSTEP_FLOAT_ONLY(__host__ __device__, cospi)
__LOCKSTEP_FLOAT_ONLY(__host__ __device__, exp10)
__LOCKSTEP_FLOAT_ONLY(__host__ __device__, normcdf)
__LOCKSTEP_FLOAT_ONLY(__host__ __device__, rcbrt)
__LOCKSTEP_FLOAT_ONLY(__host__ __device__, rsqrt)
__LOCKSTEP_FLOAT_ONLY(__host__ __device__, sinpi)
__LOCKSTEP_FLOAT_ONLY(__device__, cyl_bessel_i0)
__LOCKSTEP_FLOAT_ONLY(__device__, cyl_bessel_i1)
__LOCKSTEP_FLOAT_ONLY(__device__, erfcinv)
__LOCKSTEP_FLOAT_ONLY(__device__, erfcx)
__LOCKSTEP_FLOAT_ONLY(__device__, erfinv)
__LOCKSTEP_FLOAT_ONLY(__device__, j0)
__LOCKSTEP_FLOAT_ONLY(__device__, j1)
__LOCKSTEP_FLOAT_ONLY(__device__, normcdfinv)
__LOCKSTEP_FLOAT_ONLY(__device__, y0)
__LOCKSTEP_FLOAT_ONLY(__device__, y1)

template <class __T>
__LOCKSTEP_DEVICE __lockstep_if_float<__T, float> jn(int __order, __T __x) {
  return jnf(__order, __x);
}

template <class __T>
__LOCKSTEP_DEVICE __lockstep_if_float<__T, float> yn(int __order, __T __x) {
  return ynf(__order, __x);
}

template <int = 0>
__LOCKSTEP_HOST_DEVICE void sincos(float __x, float* __sine, float* __cosine) {
  sincosf(__x, __sine, __cosine);
}

template <int = 0>
__LOCKSTEP_HOST_DEVICE void sincospi(float __x, float* __sine, float* __cosine) {
  sincospif(__x, __sine, __cosine);
}

// min and max, on both sides. Mixed arguments convert as they would for `<`, and a NaN loses to a number.
#define __LOCKSTEP_OF_TWO(name, Result, First, Second, value) \
  template <int = 0>                                          \
  __LOCKSTEP_HOST_DEVICE Result name(First __a, Second __b) { \
    return value;                                             \
  }
#define __LOCKSTEP_INTEGER_MIN_MAX(prefix, Result, First, Second)                              \
  __LOCKSTEP_OF_TWO(prefix##min, Result, First, Second, (Result)__a < (Result)__b ? __a : __b) \
  __LOCKSTEP_OF_TWO(prefix##max, Result, First, Second, (Result)__a > (Result)__b ? __a : __b)
#define __LOCKSTEP_WIDTH_MIN_MAX(T)                       \
  __LOCKSTEP_INTEGER_MIN_MAX(, T, T, T)                   \
  __LOCKSTEP_INTEGER_MIN_MAX(, unsigned T, unsigned T, T) \
  __LOCKSTEP_INTEGER_MIN_MAX(, unsigned T, T, unsigned T) \
  __LOCKSTEP_INTEGER_MIN_MAX(, unsigned T, unsigned T, unsigned T)
#define __LOCKSTEP_REAL_MIN_MAX(Result, First, Second)                          \
  __LOCKSTEP_OF_TWO(min, Result, First, Second, fmin((Result)__a, (Result)__b)) \
  __LOCKSTEP_OF_TWO(max, Result, First, Second, fmax((Result)__a, (Result)__b))

__LOCKSTEP_WIDTH_MIN_MAX(int)
__LOCKSTEP_WIDTH_MIN_MAX(long)
__LOCKSTEP_WIDTH_MIN_MAX(long long)
__LOCKSTEP_INTEGER_MIN_MAX(u, unsigned, unsigned, unsigned)
__LOCKSTEP_INTEGER_MIN_MAX(ll, long long, long long, long long)
__LOCKSTEP_INTEGER_MIN_MAX(ull, unsigned long long, unsigned long long, unsigned long long)
__LOCKSTEP_REAL_MIN_MAX(float, float, float)
__LOCKSTEP_REAL_MIN_MAX(double, float, double)
__LOCKSTEP_REAL_MIN_MAX(double, double, float)
__LOCKSTEP_REAL_MIN_MAX(double, double, double)

// Last, as it may call max.
#include <__clang_cuda_complex_builtins.h>
