// What the threads of a warp do together: shuffles, votes, matches and reductions.
#pragma once

#include "indices.h"

__LOCKSTEP_DEVICE unsigned __activemask() { return __nvvm_activemask(); }
__LOCKSTEP_DEVICE void __syncwarp(unsigned __mask = 0xffffffff) { __nvvm_bar_warp_sync(__mask); }
__LOCKSTEP_DEVICE void __barrier_sync(unsigned __id) { __nvvm_barrier_sync(__id); }
__LOCKSTEP_DEVICE void __barrier_sync_count(unsigned __id, unsigned __count) { __nvvm_barrier_sync_cnt(__id, __count); }
__LOCKSTEP_DEVICE void __nanosleep(unsigned __nanoseconds) { asm volatile("nanosleep.u32 %0;" ::"r"(__nanoseconds)); }

// Each form without _sync, from before CUDA 9, acts on the lanes that are running.
#define __LOCKSTEP_VOTE(Result, name)                                          \
  __LOCKSTEP_DEVICE Result __##name##_sync(unsigned __mask, int __predicate) { \
    return __nvvm_vote_##name##_sync(__mask, __predicate);                     \
  }                                                                            \
  __LOCKSTEP_DEVICE Result __##name(int __predicate) { return __##name##_sync(__activemask(), __predicate); }

__LOCKSTEP_VOTE(int, all)
__LOCKSTEP_VOTE(int, any)
__LOCKSTEP_VOTE(int, uni)
__LOCKSTEP_VOTE(unsigned, ballot)

// Overloads, and no template, so that a char or a short is promoted as it is under nvcc.
#define __LOCKSTEP_WARP_TYPES(NARROW, WIDE, ...) \
  NARROW(int, __VA_ARGS__)                       \
  NARROW(unsigned, __VA_ARGS__)                  \
  NARROW(float, __VA_ARGS__)                     \
  WIDE(long, __VA_ARGS__)                        \
  WIDE(unsigned long, __VA_ARGS__)               \
  WIDE(long long, __VA_ARGS__)                   \
  WIDE(unsigned long long, __VA_ARGS__)          \
  WIDE(double, __VA_ARGS__)

#define __LOCKSTEP_SHUFFLE_32(T, name, Lane, mode, last_lane)                                            \
  __LOCKSTEP_DEVICE T name(unsigned __mask, T __value, Lane __lane, int __width = warpSize) {            \
    const int __segments = (warpSize - __width) << 8 | last_lane;                                        \
    return __builtin_bit_cast(                                                                           \
        T, __nvvm_shfl_sync_##mode##_i32(__mask, __builtin_bit_cast(int, __value), __lane, __segments)); \
  }

#define __LOCKSTEP_SHUFFLE_64(T, name, Lane, mode, last_lane)                                  \
  __LOCKSTEP_DEVICE T name(unsigned __mask, T __value, Lane __lane, int __width = warpSize) {  \
    const unsigned long long __bits = __builtin_bit_cast(unsigned long long, __value);         \
    const unsigned long long __low = name(__mask, (unsigned)__bits, __lane, __width);          \
    const unsigned long long __high = name(__mask, (unsigned)(__bits >> 32), __lane, __width); \
    return __builtin_bit_cast(T, __high << 32 | __low);                                        \
  }

#define __LOCKSTEP_SHUFFLE(name, Lane, mode, last_lane)                                                   \
  __LOCKSTEP_WARP_TYPES(__LOCKSTEP_SHUFFLE_32, __LOCKSTEP_SHUFFLE_64, name##_sync, Lane, mode, last_lane) \
  template <class __T>                                                                                    \
  __LOCKSTEP_DEVICE auto name(__T __value, Lane __lane, int __width = warpSize)                           \
      -> decltype(name##_sync(0, __value, 0)) {                                                           \
    return name##_sync(__activemask(), __value, __lane, __width);                                         \
  }

__LOCKSTEP_SHUFFLE(__shfl, int, idx, 31)
__LOCKSTEP_SHUFFLE(__shfl_up, unsigned, up, 0)
__LOCKSTEP_SHUFFLE(__shfl_down, unsigned, down, 31)
__LOCKSTEP_SHUFFLE(__shfl_xor, int, bfly, 31)

#define __LOCKSTEP_MATCH(T, Bits, width)                                                             \
  __LOCKSTEP_DEVICE unsigned __match_any_sync(unsigned __mask, T __value) {                          \
    return __nvvm_match_any_sync_##width(__mask, __builtin_bit_cast(Bits, __value));                 \
  }                                                                                                  \
  __LOCKSTEP_DEVICE unsigned __match_all_sync(unsigned __mask, T __value, int* __all_equal) {        \
    return __nvvm_match_all_sync_##width##p(__mask, __builtin_bit_cast(Bits, __value), __all_equal); \
  }
#define __LOCKSTEP_MATCH_32(T, ...) __LOCKSTEP_MATCH(T, unsigned, i32)
#define __LOCKSTEP_MATCH_64(T, ...) __LOCKSTEP_MATCH(T, long long, i64)

__LOCKSTEP_WARP_TYPES(__LOCKSTEP_MATCH_32, __LOCKSTEP_MATCH_64, )

#define __LOCKSTEP_REDUCE(name, T, operation)                              \
  __LOCKSTEP_DEVICE T __reduce_##name##_sync(unsigned __mask, T __value) { \
    return __nvvm_redux_sync_##operation(__value, __mask);                 \
  }

__LOCKSTEP_REDUCE(add, int, add)
__LOCKSTEP_REDUCE(min, int, min)
__LOCKSTEP_REDUCE(max, int, max)
__LOCKSTEP_REDUCE(add, unsigned, add)
__LOCKSTEP_REDUCE(min, unsigned, umin)
__LOCKSTEP_REDUCE(max, unsigned, umax)
__LOCKSTEP_REDUCE(and, unsigned, and)
__LOCKSTEP_REDUCE(or, unsigned, or)
__LOCKSTEP_REDUCE(xor, unsigned, xor)
