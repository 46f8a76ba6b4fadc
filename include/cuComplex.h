/* Complex numbers as pairs of floats or doubles, for host and device. */
#pragma once

#include <math.h>

#include "vector_types.h"

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

/* Defines one precision's functions; `f` is the suffix of their names. */
#define __LOCKSTEP_COMPLEX(Complex, T, f)                                                                             \
  static __LOCKSTEP_HOST_DEVICE Complex make_##Complex(T real, T imaginary) {                                         \
    Complex made = {real, imaginary};                                                                                 \
    return made;                                                                                                      \
  }                                                                                                                   \
  static __LOCKSTEP_HOST_DEVICE T cuCreal##f(Complex a) { return a.x; }                                               \
  static __LOCKSTEP_HOST_DEVICE T cuCimag##f(Complex a) { return a.y; }                                               \
  static __LOCKSTEP_HOST_DEVICE T cuCabs##f(Complex a) {                                                              \
    const T x = fabs##f(a.x), y = fabs##f(a.y), larger = x > y ? x : y, smaller = x > y ? y : x;                      \
    const T ratio = smaller / larger;                                                                                 \
    return larger == 0 || larger == (T)INFINITY ? x + y : larger * sqrt##f(1 + ratio * ratio);                        \
  }                                                                                                                   \
  static __LOCKSTEP_HOST_DEVICE Complex cuConj##f(Complex a) { return make_##Complex(a.x, -a.y); }                    \
  static __LOCKSTEP_HOST_DEVICE Complex cuCadd##f(Complex a, Complex b) {                                             \
    return make_##Complex(a.x + b.x, a.y + b.y);                                                                      \
  }                                                                                                                   \
  static __LOCKSTEP_HOST_DEVICE Complex cuCsub##f(Complex a, Complex b) {                                             \
    return make_##Complex(a.x - b.x, a.y - b.y);                                                                      \
  }                                                                                                                   \
  static __LOCKSTEP_HOST_DEVICE Complex cuCmul##f(Complex a, Complex b) {                                             \
    return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                                              \
  }                                                                                                                   \
  static __LOCKSTEP_HOST_DEVICE Complex cuCfma##f(Complex a, Complex b, Complex c) {                                  \
    return make_##Complex(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);                                  \
  }                                                                                                                   \
  /* Both sides are scaled first, so that the divisor's square cannot overflow. */                                    \
  static __LOCKSTEP_HOST_DEVICE Complex cuCdiv##f(Complex a, Complex b) {                                             \
    const T scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                                                \
    const Complex top = make_##Complex(a.x * scale, a.y * scale), divisor = make_##Complex(b.x * scale, b.y * scale); \
    const T inverse = 1 / (divisor.x * divisor.x + divisor.y * divisor.y);                                            \
    return make_##Complex((top.x * divisor.x + top.y * divisor.y) * inverse,                                          \
                          (top.y * divisor.x - top.x * divisor.y) * inverse);                                         \
  }

__LOCKSTEP_COMPLEX(cuFloatComplex, float, f)
__LOCKSTEP_COMPLEX(cuDoubleComplex, double, )

static __LOCKSTEP_HOST_DEVICE cuComplex make_cuComplex(float real, float imaginary) {
  return make_cuFloatComplex(real, imaginary);
}

static __LOCKSTEP_HOST_DEVICE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) {
  return make_cuDoubleComplex(a.x, a.y);
}

static __LOCKSTEP_HOST_DEVICE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) {
  return make_cuFloatComplex((float)a.x, (float)a.y);
}
