// cuRAND's XORWOW and Philox generators, which give 32 bits at a time.
#pragma once

#include "../vector_types.h"

// The second value of each kind of normal pair, until it is asked for.
#define __LOCKSTEP_SPARE_NORMALS             \
  int boxmuller_flag, boxmuller_flag_double; \
  float boxmuller_extra;                     \
  double boxmuller_extra_double;

// Marsaglia's xorshift on five words, plus a counter.
typedef struct curandStateXORWOW {
  unsigned d, v[5];
  __LOCKSTEP_SPARE_NORMALS
} curandStateXORWOW_t, curandState, curandState_t;

// Salmon, Moraes, Dror and Shaw's: a keyed hash of a counter.
typedef struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned STATE;
  __LOCKSTEP_SPARE_NORMALS
} curandStatePhilox4_32_10_t;

// 160 bits: an xorshift's state, or a polynomial over GF(2) in its step, modulo the step's minimal polynomial.
struct __lockstep_160_bits {
  unsigned __words[5];

  __LOCKSTEP_HOST_DEVICE void __add_if(unsigned __bit, const __lockstep_160_bits& __other) {
    for (int __at = 0; __at < 5; ++__at) __words[__at] ^= __other.__words[__at] & -__bit;
  }

  __LOCKSTEP_HOST_DEVICE void __step() {
    const unsigned __mixed = __words[0] ^ __words[0] >> 2;
    for (int __at = 0; __at < 4; ++__at) __words[__at] = __words[__at + 1];
    __words[4] ^= __words[4] << 4 ^ __mixed ^ __mixed << 1;
  }

  __LOCKSTEP_HOST_DEVICE void __times_x() {
    const unsigned __carry = __words[4] >> 31;
    for (int __at = 4; __at > 0; --__at) __words[__at] = __words[__at] << 1 | __words[__at - 1] >> 31;
    __words[0] <<= 1;
    __add_if(__carry, {{0x00060001, 0x08610030, 0x00062121, 0x0f3c0035, 0x00000f0e}});
  }

  // This polynomial's value by Horner's rule: applied to a state, or multiplied by another polynomial.
  template <bool __IsState>
  __LOCKSTEP_HOST_DEVICE __lockstep_160_bits __applied_to(const __lockstep_160_bits& __operand) const {
    __lockstep_160_bits __sum = {}, __rest = *this;
    for (int __word = 0; __word < 5; ++__word) {
      for (int __bit = 31; __bit >= 0; --__bit) {
        __IsState ? __sum.__step() : __sum.__times_x();
        __sum.__add_if(__rest.__words[4] >> __bit & 1, __operand);
      }
      for (int __at = 4; __at > 0; --__at) __rest.__words[__at] = __rest.__words[__at - 1];
    }
    return __sum;
  }
};

// Takes `count` times the steps that the polynomial stands for.
__host__ __device__ inline void __lockstep_jump(curandStateXORWOW* __state, __lockstep_160_bits __steps,
                                                unsigned long long __count) {
  __lockstep_160_bits __bits;
  __builtin_memcpy(&__bits, __state->v, sizeof __bits);
  for (; __count != 0; __count >>= 1) {
    if (__count & 1) __bits = __steps.__applied_to<true>(__bits);
    if (__count > 1) __steps = __steps.__applied_to<false>(__steps);
  }
  __builtin_memcpy(__state->v, &__bits, sizeof __bits);
}

__LOCKSTEP_HOST_DEVICE void skipahead(unsigned long long __count, curandStateXORWOW* __state) {
  __lockstep_jump(__state, {{2}}, __count);
  __state->d += 362437 * (unsigned)__count;
}

// A sequence is 2^67 steps long.
__LOCKSTEP_HOST_DEVICE void skipahead_sequence(unsigned long long __count, curandStateXORWOW* __state) {
  __lockstep_jump(__state, {{0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2}}, __count);
}

__LOCKSTEP_HOST_DEVICE void curand_init(unsigned long long __seed, unsigned long long __sequence,
                                        unsigned long long __offset, curandStateXORWOW* __state) {
  const unsigned __low = 1099087573u * ((unsigned)__seed ^ 0xaad26b49);
  const unsigned __high = 2591861531u * ((unsigned)(__seed >> 32) ^ 0xf7dcefdd);
  // With its padding, which would keep each kernel that copies a state from the checker's screen.
  __builtin_memset(__state, 0, sizeof *__state);
  __state->d = 6615241 + __low + __high;
  __state->v[0] = 123456789 + __low;
  __state->v[1] = 362436069 ^ __low;
  __state->v[2] = 521288629 + __high;
  __state->v[3] = 88675123 ^ __high;
  __state->v[4] = 5783321 + __low;
  skipahead_sequence(__sequence, __state);
  skipahead(__offset, __state);
}

__LOCKSTEP_HOST_DEVICE unsigned curand(curandStateXORWOW* __state) {
  __lockstep_160_bits __bits = {{__state->v[0], __state->v[1], __state->v[2], __state->v[3], __state->v[4]}};
  __bits.__step();
  for (int __at = 0; __at < 5; ++__at) __state->v[__at] = __bits.__words[__at];
  return __state->v[4] + (__state->d += 362437);
}

__LOCKSTEP_HOST_DEVICE uint4 curand_Philox4x32_10(uint4 __counter, uint2 __key) {
  for (int __round = 0; __round < 10; ++__round, __key.x += 0x9e3779b9, __key.y += 0xbb67ae85) {
    const unsigned long long __first = 0xd2511f53ull * __counter.x, __second = 0xcd9e8d57ull * __counter.z;
    __counter = {(unsigned)(__second >> 32) ^ __counter.y ^ __key.x, (unsigned)__second,
                 (unsigned)(__first >> 32) ^ __counter.w ^ __key.y, (unsigned)__first};
  }
  return __counter;
}

__LOCKSTEP_HOST_DEVICE void __lockstep_advance(curandStatePhilox4_32_10* __state, unsigned long long __blocks,
                                               unsigned long long __sequences) {
  uint4& __counter = __state->ctr;
  const unsigned long long __low = ((unsigned long long)__counter.y << 32 | __counter.x) + __blocks;
  const unsigned long long __high =
      ((unsigned long long)__counter.w << 32 | __counter.z) + __sequences + (__low < __blocks);
  __counter = {(unsigned)__low, (unsigned)(__low >> 32), (unsigned)__high, (unsigned)(__high >> 32)};
  __state->output = curand_Philox4x32_10(__counter, __state->key);
}

__LOCKSTEP_HOST_DEVICE void skipahead(unsigned long long __count, curandStatePhilox4_32_10* __state) {
  const unsigned __place = __state->STATE + __count % 4;
  __state->STATE = __place % 4;
  __lockstep_advance(__state, __count / 4 + __place / 4, 0);
}

__LOCKSTEP_HOST_DEVICE void skipahead_sequence(unsigned long long __count, curandStatePhilox4_32_10* __state) {
  __lockstep_advance(__state, 0, __count);
}

__LOCKSTEP_HOST_DEVICE void curand_init(unsigned long long __seed, unsigned long long __sequence,
                                        unsigned long long __offset, curandStatePhilox4_32_10* __state) {
  __builtin_memset(__state, 0, sizeof *__state);
  __state->key = {(unsigned)__seed, (unsigned)(__seed >> 32)};
  __state->STATE = (unsigned)(__offset % 4);
  __lockstep_advance(__state, __offset / 4, __sequence);
}

__LOCKSTEP_HOST_DEVICE unsigned curand(curandStatePhilox4_32_10* __state) {
  const uint4 __block = __state->output;
  const unsigned __place = __state->STATE;
  __state->STATE = (__place + 1) % 4;
  if (__place == 3) __lockstep_advance(__state, 1, 0);
  return __place == 0 ? __block.x : __place == 1 ? __block.y : __place == 2 ? __block.z : __block.w;
}

__LOCKSTEP_HOST_DEVICE uint4 curand4(curandStatePhilox4_32_10* __state) {
  const uint4 __old = __state->output;
  __lockstep_advance(__state, 1, 0);
  const uint4 __new = __state->output;
  switch (__state->STATE) {
    case 0: return __old;
    case 1: return {__old.y, __old.z, __old.w, __new.x};
    case 2: return {__old.z, __old.w, __new.x, __new.y};
    default: return {__old.w, __new.x, __new.y, __new.z};
  }
}
