// The functions that libclc computes within CUDA's bounds.
#include "devicelib/options.h"
#include "devicelib/real.h"

using lockstep::devicelib::flushed;

// OpenCL overloads its functions, so these declarations have the same mangled names as libclc's definitions.
// `flatten` pulls each into its caller, whose attributes then take on those of the user's program.
#define UNARY(T, name, suffix) \
  T name(T);                   \
  extern "C" [[gnu::flatten]] T __nv_##name##suffix(T x) { return flushed(name(flushed(x))); }

#define BINARY(T, name, suffix) \
  T name(T, T);                 \
  extern "C" [[gnu::flatten]] T __nv_##name##suffix(T x, T y) { return flushed(name(flushed(x), flushed(y))); }

#define BOTH(define, name) define(float, name, f) define(double, name, )

BOTH(UNARY, acos)
BOTH(UNARY, acosh)
BOTH(UNARY, asin)
BOTH(UNARY, asinh)
BOTH(UNARY, atanh)
BOTH(UNARY, cbrt)
BOTH(UNARY, cosh)
BOTH(UNARY, cospi)
BOTH(UNARY, expm1)
BOTH(UNARY, lgamma)
BOTH(UNARY, log1p)
BOTH(UNARY, logb)
BOTH(UNARY, sinh)
BOTH(UNARY, sinpi)
BOTH(BINARY, fdim)
BOTH(BINARY, fmod)
BOTH(BINARY, nextafter)
BOTH(BINARY, remainder)
UNARY(double, atan, )
UNARY(double, erf, )
UNARY(double, exp10, )
UNARY(double, exp2, )
UNARY(double, log10, )
UNARY(double, log2, )
UNARY(double, tan, )
UNARY(double, tanh, )
BINARY(double, atan2, )

#define OTHERS(T, suffix)                                                                         \
  T frexp(T, int*);                                                                               \
  T ldexp(T, int);                                                                                \
  T modf(T, T*);                                                                                  \
  T remquo(T, T, int*);                                                                           \
  int ilogb(T);                                                                                   \
  extern "C" [[gnu::flatten]] T __nv_frexp##suffix(T x, int* e) { return frexp(x, e); }           \
  extern "C" [[gnu::flatten]] T __nv_ldexp##suffix(T x, int e) { return ldexp(x, e); }            \
  extern "C" [[gnu::flatten]] T __nv_scalbn##suffix(T x, int e) { return ldexp(x, e); }           \
  extern "C" [[gnu::flatten]] T __nv_modf##suffix(T x, T* e) { return modf(x, e); }               \
  extern "C" [[gnu::flatten]] T __nv_remquo##suffix(T x, T y, int* e) { return remquo(x, y, e); } \
  extern "C" [[gnu::flatten]] int __nv_ilogb##suffix(T x) { return ilogb(x); }                    \
  extern "C" void __nv_sincospi##suffix(T x, T* s, T* c) {                                        \
    *s = __nv_sinpi##suffix(x);                                                                   \
    *c = __nv_cospi##suffix(x);                                                                   \
  }
OTHERS(float, f)
OTHERS(double, )
