// cuRAND's device API: distributions over the XORWOW, Philox and MRG32k3a generators. It also works on the host.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include <math.h>

#include "curand.h"
#include "lockstep/random_engines.h"
#include "lockstep/random_mrg.h"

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

#endif
