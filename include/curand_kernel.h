// cuRAND's device API: distributions over the XORWOW, Philox, MRG32k3a and Sobol generators. It also works on the host.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include <math.h>

#include "curand.h"
#include "lockstep/random_engines.h"
#include "lockstep/random_mrg.h"
#include "lockstep/random_sobol.h"

// In (0, 1].
__LOCKSTEP_HOST_DEVICE float __lockstep_uniform(unsigned __bits) {
  return (float)__bits * (1 / 4294967296.f) + 1 / 8589934592.f;
}
__LOCKSTEP_HOST_DEVICE double __lockstep_uniform(unsigned __low, unsigned __high) {
  return ((double)(__low ^ (unsigned long long)__high << 21) + 0.5) / 9007199254740992.;
}

// Box and Muller's transform.
__LOCKSTEP_HOST_DEVICE float2 __lockstep_box_muller(float __uniform, float __angle) {
  const float __radius = sqrtf(-2 * logf(__uniform));
#ifdef __CUDA_ARCH__
  return {__radius * __sinf(__angle), __radius * __cosf(__angle)};
#else
  return {__radius * sinf(__angle), __radius * cosf(__angle)};
#endif
}
__LOCKSTEP_HOST_DEVICE double2 __lockstep_box_muller(double __uniform, double __half_turns) {
  const double __radius = sqrt(-2 * log(__uniform));
#ifdef __CUDA_ARCH__
  return {__radius * sinpi(__half_turns), __radius * cospi(__half_turns)};
#else
  return {__radius * sin(3.141592653589793 * __half_turns), __radius * cos(3.141592653589793 * __half_turns)};
#endif
}

__LOCKSTEP_HOST_DEVICE float2 __lockstep_normal(unsigned __first, unsigned __second) {
  const float __unit = 6.2831855f / 4294967296.f;
  return __lockstep_box_muller(__lockstep_uniform(__first), fmaf((float)__second, __unit, __unit / 2));
}
__LOCKSTEP_HOST_DEVICE double2 __lockstep_normal(uint4 __bits) {
  return __lockstep_box_muller(__lockstep_uniform(__bits.x, __bits.y), 2 * __lockstep_uniform(__bits.z, __bits.w));
}

#define __LOCKSTEP_FOR_ANY_STATE \
  template <class __State>       \
  __LOCKSTEP_HOST_DEVICE

__LOCKSTEP_FOR_ANY_STATE float curand_uniform(__State* __state) { return __lockstep_uniform(curand(__state)); }

__LOCKSTEP_HOST_DEVICE double curand_uniform_double(curandStateXORWOW* __state) {
  const unsigned __low = curand(__state);
  return __lockstep_uniform(__low, curand(__state));
}
__LOCKSTEP_HOST_DEVICE double curand_uniform_double(curandStatePhilox4_32_10* __state) {
  return (curand(__state) + 1.) / 4294967296.;
}

__LOCKSTEP_FOR_ANY_STATE float2 curand_normal2(__State* __state) {
  const unsigned __first = curand(__state);
  return __lockstep_normal(__first, curand(__state));
}
__LOCKSTEP_FOR_ANY_STATE double2 curand_normal2_double(__State* __state) {
  return __lockstep_normal(uint4{curand(__state), curand(__state), curand(__state), curand(__state)});
}

// MRG32k3a's values are not whole words, and one is enough for a double.
__LOCKSTEP_HOST_DEVICE double curand_uniform_double(curandStateMRG32k3a* __state) {
  return curand_MRG32k3a(__state) * 2.3283065498378288e-10;
}
__LOCKSTEP_HOST_DEVICE float curand_uniform(curandStateMRG32k3a* __state) {
  return (float)curand_uniform_double(__state);
}
__LOCKSTEP_HOST_DEVICE float2 curand_normal2(curandStateMRG32k3a* __state) {
  const float __first = curand_uniform(__state);
  return __lockstep_box_muller(__first, curand_uniform(__state) * 6.2831855f);
}
__LOCKSTEP_HOST_DEVICE double2 curand_normal2_double(curandStateMRG32k3a* __state) {
  const double __first = curand_uniform_double(__state);
  return __lockstep_box_muller(__first, 2 * curand_uniform_double(__state));
}

// The flag says which kind the spare value is. The other kind drops it, and a log-normal one keeps the parameters that
// it was made with.
#define __LOCKSTEP_ONE_OF_PAIR(suffix, T, kind, pair)               \
  const bool __has_spare = __state->boxmuller_flag##suffix == kind; \
  __state->boxmuller_flag##suffix = __has_spare ? 0 : kind;         \
  if (__has_spare) return __state->boxmuller_extra##suffix;         \
  const T##2 __pair = pair;                                         \
  __state->boxmuller_extra##suffix = __pair.y;                      \
  return __pair.x;

#define __LOCKSTEP_NORMALS(suffix, T, exponential)                                                       \
  __LOCKSTEP_FOR_ANY_STATE T##2 curand_log_normal2##suffix(__State* __state, T __mean, T __deviation) {  \
    const T##2 __pair = curand_normal2##suffix(__state);                                                 \
    return {exponential(__mean + __deviation * __pair.x), exponential(__mean + __deviation * __pair.y)}; \
  }                                                                                                      \
  __LOCKSTEP_FOR_ANY_STATE T curand_normal##suffix(__State* __state){                                    \
      __LOCKSTEP_ONE_OF_PAIR(suffix, T, 1, curand_normal2##suffix(__state))} __LOCKSTEP_FOR_ANY_STATE T  \
      curand_log_normal##suffix(__State* __state, T __mean, T __deviation) {                             \
    __LOCKSTEP_ONE_OF_PAIR(suffix, T, 2, curand_log_normal2##suffix(__state, __mean, __deviation))       \
  }
__LOCKSTEP_NORMALS(, float, expf)
__LOCKSTEP_NORMALS(_double, double, exp)

__LOCKSTEP_HOST_DEVICE float4 curand_uniform4(curandStatePhilox4_32_10* __state) {
  const uint4 __bits = curand4(__state);
  return {__lockstep_uniform(__bits.x), __lockstep_uniform(__bits.y), __lockstep_uniform(__bits.z),
          __lockstep_uniform(__bits.w)};
}
__LOCKSTEP_HOST_DEVICE double2 curand_uniform2_double(curandStatePhilox4_32_10* __state) {
  const uint4 __bits = curand4(__state);
  return {__lockstep_uniform(__bits.x, __bits.y), __lockstep_uniform(__bits.z, __bits.w)};
}
__LOCKSTEP_HOST_DEVICE float4 curand_normal4(curandStatePhilox4_32_10* __state) {
  const uint4 __bits = curand4(__state);
  const float2 __first = __lockstep_normal(__bits.x, __bits.y), __second = __lockstep_normal(__bits.z, __bits.w);
  return {__first.x, __first.y, __second.x, __second.y};
}
__LOCKSTEP_HOST_DEVICE float4 curand_log_normal4(curandStatePhilox4_32_10* __state, float __mean, float __deviation) {
  const float4 __normal = curand_normal4(__state);
  return {expf(__mean + __deviation * __normal.x), expf(__mean + __deviation * __normal.y),
          expf(__mean + __deviation * __normal.z), expf(__mean + __deviation * __normal.w)};
}

// A Sobol sequence gives one value for each number, so that its points stay evenly spread.
__LOCKSTEP_HOST_DEVICE float __lockstep_quasi_float(unsigned __bits) { return __lockstep_uniform(__bits); }
__LOCKSTEP_HOST_DEVICE float __lockstep_quasi_float(unsigned long long __bits) {
  return __lockstep_uniform((unsigned)(__bits >> 32));
}
__LOCKSTEP_HOST_DEVICE double __lockstep_quasi_double(unsigned __bits, double __shift = 1) {
  return (__bits + __shift) / 4294967296.;
}
__LOCKSTEP_HOST_DEVICE double __lockstep_quasi_double(unsigned long long __bits, double = 0) {
  return ((double)(__bits >> 11) + 0.5) / 9007199254740992.;
}

// The normal number that is not exceeded with that probability, of at most a half.
__LOCKSTEP_HOST_DEVICE double __lockstep_normal_quantile(double __share) {
#ifdef __CUDA_ARCH__
  return normcdfinv(__share);
#else
  // Hastings's estimate, and then Halley's method.
  const double __t = sqrt(-2 * log(__share));
  double __x = (2.30753 + 0.27061 * __t) / (1 + __t * (0.99229 + 0.04481 * __t)) - __t;
  for (int __step = 0; __step < 2; ++__step) {
    const double __error = (erfc(-__x * 0.7071067811865476) / 2 - __share) * 2.5066282746310002 * exp(__x * __x / 2);
    __x -= __error / (1 + __x * __error / 2);
  }
  return __x;
#endif
}

// The upper half is mirrored, so that both tails are as fine.
template <class __Word>
__LOCKSTEP_HOST_DEVICE double __lockstep_quasi_normal(__Word __bits) {
  const bool __is_upper = __bits > (__Word)1 << (8 * sizeof __bits - 1);
  const double __lower =
      __lockstep_normal_quantile(fmin(0.5, __lockstep_quasi_double(__is_upper ? ~__bits : __bits, 0.5)));
  return __is_upper ? -__lower : __lower;
}

#define __LOCKSTEP_QUASI(State)                                                                                   \
  __LOCKSTEP_HOST_DEVICE float curand_uniform(State* __state) { return __lockstep_quasi_float(curand(__state)); } \
  __LOCKSTEP_HOST_DEVICE double curand_uniform_double(State* __state) {                                           \
    return __lockstep_quasi_double(curand(__state));                                                              \
  }                                                                                                               \
  __LOCKSTEP_HOST_DEVICE float curand_normal(State* __state) {                                                    \
    return (float)__lockstep_quasi_normal((unsigned)(curand(__state) >> (8 * sizeof __state->x - 32)));           \
  }                                                                                                               \
  __LOCKSTEP_HOST_DEVICE double curand_normal_double(State* __state) {                                            \
    return __lockstep_quasi_normal(curand(__state));                                                              \
  }                                                                                                               \
  __LOCKSTEP_HOST_DEVICE float curand_log_normal(State* __state, float __mean, float __deviation) {               \
    return expf(__mean + __deviation * curand_normal(__state));                                                   \
  }                                                                                                               \
  __LOCKSTEP_HOST_DEVICE double curand_log_normal_double(State* __state, double __mean, double __deviation) {     \
    return exp(__mean + __deviation * curand_normal_double(__state));                                             \
  }                                                                                                               \
  __LOCKSTEP_HOST_DEVICE unsigned curand_poisson(State* __state, double __mean) {                                 \
    return __lockstep_poisson_quantile(curand_uniform_double(__state), __mean);                                   \
  }

// The least count that is not exceeded with that probability. It starts where what lies below is too rare to matter.
__LOCKSTEP_HOST_DEVICE unsigned __lockstep_poisson_quantile(double __share, double __mean) {
  if (!(__mean > 0)) return 0;
  double __count = floor(fmax(0., __mean - 9 * sqrt(__mean)));
  double __term = exp(__count * log(__mean) - __mean - lgamma(__count + 1));
  for (double __sum = __term; __sum < __share && (__count < __mean || __term > 1e-17); __sum += __term)
    __term *= __mean / ++__count;
  return (unsigned)__count;
}

__LOCKSTEP_QUASI(curandStateSobol32)
__LOCKSTEP_QUASI(curandStateSobol64)
__LOCKSTEP_QUASI(curandStateScrambledSobol32)
__LOCKSTEP_QUASI(curandStateScrambledSobol64)

// Knuth's product for a small mean, and a rounded normal number for a large one.
__LOCKSTEP_FOR_ANY_STATE unsigned curand_poisson(__State* __state, double __mean) {
  if (__mean > 4000) return (unsigned)(__mean + sqrt(__mean) * curand_normal_double(__state) + 0.5);
  if (__mean >= 64) return __lockstep_poisson_quantile(curand_uniform(__state) - 1 / 17179869184., __mean);
  unsigned __count = 0;
  for (float __product = expf((float)__mean); (__product *= curand_uniform(__state)) > 1;) ++__count;
  return __count;
}

__LOCKSTEP_FOR_ANY_STATE unsigned curand_discrete(__State* __state, curandDiscreteDistribution_t __distribution) {
  return curand_poisson(__state, __distribution->mean);
}

#endif
