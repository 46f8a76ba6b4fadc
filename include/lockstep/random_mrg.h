// L'Ecuyer's MRG32k3a generator: the difference of two linear recurrences of order 3.
#pragma once

#include "random_engines.h"

typedef struct curandStateMRG32k3a {
  unsigned s1[3], s2[3];
  __LOCKSTEP_SPARE_NORMALS
} curandStateMRG32k3a_t;

// x[n + 3] = (A0 x[n] + A1 x[n + 1] + A2 x[n + 2]) mod Modulus. A value of this type is a number of steps, as the
// weights of x[n], x[n + 1] and x[n + 2] in the term that lies so far after x[n].
template <unsigned __Modulus, unsigned __A0, unsigned __A1, unsigned __A2>
struct __lockstep_recurrence {
  unsigned __weights[3];

  static __LOCKSTEP_HOST_DEVICE unsigned __add_product(unsigned __sum, unsigned __a, unsigned __b) {
    return ((unsigned long long)__a * __b + __sum) % __Modulus;
  }

  __LOCKSTEP_HOST_DEVICE unsigned __term(const unsigned* __x) const {
    unsigned __sum = 0;
    for (int __at = 0; __at < 3; ++__at) __sum = __add_product(__sum, __weights[__at], __x[__at]);
    return __sum;
  }

  __LOCKSTEP_HOST_DEVICE __lockstep_recurrence __one_more() const {
    return {{__add_product(0, __weights[2], __A0), __add_product(__weights[0], __weights[2], __A1),
             __add_product(__weights[1], __weights[2], __A2)}};
  }

  // Moves three neighbouring terms on by these steps.
  __LOCKSTEP_HOST_DEVICE void __move(unsigned* __x) const {
    const unsigned __first = __term(__x), __second = __one_more().__term(__x);
    __x[2] = __one_more().__one_more().__term(__x), __x[1] = __second, __x[0] = __first;
  }

  __LOCKSTEP_HOST_DEVICE __lockstep_recurrence __doubled() const {
    __lockstep_recurrence __sum = {};
    for (int __power = 2; __power >= 0; --__power) {
      __sum = __sum.__one_more();
      for (int __at = 0; __at < 3; ++__at)
        __sum.__weights[__at] = __add_product(__sum.__weights[__at], __weights[__power], __weights[__at]);
    }
    return __sum;
  }

  __host__ __device__ void __jump(unsigned* __x, unsigned long long __count) const {
    for (__lockstep_recurrence __steps = *this; __count != 0; __count >>= 1) {
      if (__count & 1) __steps.__move(__x);
      if (__count > 1) __steps = __steps.__doubled();
    }
  }

  static __LOCKSTEP_HOST_DEVICE unsigned __next(unsigned* __x) {
    const unsigned __value = __lockstep_recurrence{{__A0, __A1, __A2}}.__term(__x);
    __x[0] = __x[1], __x[1] = __x[2];
    return __x[2] = __value;
  }
};

#define __LOCKSTEP_MRG_MODULUS 4294967087u
typedef __lockstep_recurrence<__LOCKSTEP_MRG_MODULUS, __LOCKSTEP_MRG_MODULUS - 810728, 1403580, 0> __lockstep_mrg1;
typedef __lockstep_recurrence<4294944443u, 4294944443u - 1370589, 0, 527612> __lockstep_mrg2;

__LOCKSTEP_HOST_DEVICE void skipahead(unsigned long long __count, curandStateMRG32k3a* __state) {
  __lockstep_mrg1{{0, 1, 0}}.__jump(__state->s1, __count);
  __lockstep_mrg2{{0, 1, 0}}.__jump(__state->s2, __count);
}

// A subsequence is 2^76 steps long.
__LOCKSTEP_HOST_DEVICE void skipahead_subsequence(unsigned long long __count, curandStateMRG32k3a* __state) {
  __lockstep_mrg1{{82758667, 1871391091, 4127413238}}.__jump(__state->s1, __count);
  __lockstep_mrg2{{1511326704, 3759209742, 1610795712}}.__jump(__state->s2, __count);
}

// A sequence is 2^127 steps long.
__LOCKSTEP_HOST_DEVICE void skipahead_sequence(unsigned long long __count, curandStateMRG32k3a* __state) {
  __lockstep_mrg1{{2427906178, 3580155704, 949770784}}.__jump(__state->s1, __count);
  __lockstep_mrg2{{1464411153, 277697599, 1610723613}}.__jump(__state->s2, __count);
}

__LOCKSTEP_HOST_DEVICE void curand_init(unsigned long long __seed, unsigned long long __subsequence,
                                        unsigned long long __offset, curandStateMRG32k3a* __state) {
  const unsigned __low = __seed ? (unsigned)__seed ^ 0x55555555 : 1;
  const unsigned __high = __seed ? (unsigned)(__seed >> 32) ^ 0xaaaaaaaa : 1;
  __builtin_memset(__state, 0, sizeof *__state);
  for (int __at = 0; __at < 3; ++__at) {
    __state->s1[__at] = __lockstep_mrg1::__add_product(0, __at == 1 ? __high : __low, 12345);
    __state->s2[__at] = __lockstep_mrg2::__add_product(0, __at == 1 ? __low : __high, 12345);
  }
  skipahead_subsequence(__subsequence, __state);
  skipahead(__offset, __state);
}

// From 1 to the modulus.
__LOCKSTEP_HOST_DEVICE double curand_MRG32k3a(curandStateMRG32k3a* __state) {
  const unsigned __first = __lockstep_mrg1::__next(__state->s1), __second = __lockstep_mrg2::__next(__state->s2);
  return __first - __second + (__first > __second ? 0 : __LOCKSTEP_MRG_MODULUS);
}

// Stretched to fill 32 bits.
__LOCKSTEP_HOST_DEVICE unsigned curand(curandStateMRG32k3a* __state) {
  return (unsigned)(curand_MRG32k3a(__state) * 1.000000048662);
}
