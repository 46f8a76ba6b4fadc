// Host forms of the functions that CUDA adds to C's.
#pragma once

#include <math.h>

// sin(pi * x) for x in [-1, 1], folded so that the product is exact at each zero.
inline double __lockstep_sine_of_turn(double __x) {
  return sin(M_PI * (fabs(__x) > 0.5 ? copysign(1.0, __x) - __x : __x));
}

#define __LOCKSTEP_HOST_MATH(name, value) \
  template <int = 0>                      \
  inline double name(double __x) {        \
    return value;                         \
  }                                       \
  template <int = 0>                      \
  inline float name##f(float __x) {       \
    return name((double)__x);             \
  }

__LOCKSTEP_HOST_MATH(rsqrt, 1 / sqrt(__x))
__LOCKSTEP_HOST_MATH(rcbrt, 1 / cbrt(__x))
__LOCKSTEP_HOST_MATH(normcdf, erfc(-__x* M_SQRT1_2) / 2)
__LOCKSTEP_HOST_MATH(sinpi, __lockstep_sine_of_turn(remainder(__x, 2.0)))
__LOCKSTEP_HOST_MATH(cospi, __lockstep_sine_of_turn(0.5 - fabs(remainder(__x, 2.0))))

#define __LOCKSTEP_HOST_SINCOSPI(name, T)           \
  template <int = 0>                                \
  inline void name(T __x, T* __sine, T* __cosine) { \
    *__sine = sinpi((double)__x);                   \
    *__cosine = cospi((double)__x);                 \
  }

__LOCKSTEP_HOST_SINCOSPI(sincospi, double)
__LOCKSTEP_HOST_SINCOSPI(sincospif, float)
