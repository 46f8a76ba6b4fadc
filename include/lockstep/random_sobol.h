// Sobol's sequences, in the order of a Gray code: from one point to the next, one direction number is added.
#pragma once

#include "../vector_types.h"

#define __LOCKSTEP_SOBOL_STATE(State, Word, bits)                                                        \
  typedef struct State {                                                                                 \
    Word i, x, c, direction_vectors[bits];                                                               \
  } State##_t;                                                                                           \
  __LOCKSTEP_HOST_DEVICE void skipahead(Word __count, State* __state) {                                  \
    __state->i += __count;                                                                               \
    __state->x = __state->c;                                                                             \
    for (int __bit = 0; __bit < bits; ++__bit)                                                           \
      if ((__state->i ^ __state->i >> 1) >> __bit & 1) __state->x ^= __state->direction_vectors[__bit];  \
  }                                                                                                      \
  __LOCKSTEP_HOST_DEVICE void __lockstep_start(const Word* __directions, Word __scramble, Word __offset, \
                                               State* __state) {                                         \
    for (int __bit = 0; __bit < bits; ++__bit) __state->direction_vectors[__bit] = __directions[__bit];  \
    __state->i = 0, __state->c = __scramble;                                                             \
    skipahead(__offset, __state);                                                                        \
  }                                                                                                      \
  __LOCKSTEP_HOST_DEVICE Word curand(State* __state) {                                                   \
    const Word __point = __state->x;                                                                     \
    __state->x ^= __state->direction_vectors[__builtin_ctzll(++__state->i | (Word)1 << (bits - 1))];     \
    return __point;                                                                                      \
  }

#define __LOCKSTEP_SOBOL(Word, bits)                                                                                  \
  __LOCKSTEP_SOBOL_STATE(curandStateSobol##bits, Word, bits)                                                          \
  __LOCKSTEP_SOBOL_STATE(curandStateScrambledSobol##bits, Word, bits)                                                 \
  __LOCKSTEP_HOST_DEVICE void curand_init(const Word* __directions, Word __offset, curandStateSobol##bits* __state) { \
    __lockstep_start(__directions, 0, __offset, __state);                                                             \
  }                                                                                                                   \
  __LOCKSTEP_HOST_DEVICE void curand_init(const Word* __directions, Word __scramble, Word __offset,                   \
                                          curandStateScrambledSobol##bits* __state) {                                 \
    __lockstep_start(__directions, __scramble, __offset, __state);                                                    \
  }

__LOCKSTEP_SOBOL(unsigned, 32)
__LOCKSTEP_SOBOL(unsigned long long, 64)
