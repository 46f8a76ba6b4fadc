// The integer intrinsics that clang's headers lack: funnel shifts, dot products, and the three-way minima and maxima.
#pragma once

#include "../vector_types.h"
#include "math.h"

#define __LOCKSTEP_TERNARY(name, T, instruction)                                         \
  __LOCKSTEP_DEVICE T name(T __a, T __b, T __c) {                                        \
    T __result;                                                                          \
    asm(instruction " %0, %1, %2, %3;" : "=r"(__result) : "r"(__a), "r"(__b), "r"(__c)); \
    return __result;                                                                     \
  }

__LOCKSTEP_TERNARY(__funnelshift_l, unsigned, "shf.l.wrap.b32")
__LOCKSTEP_TERNARY(__funnelshift_lc, unsigned, "shf.l.clamp.b32")
__LOCKSTEP_TERNARY(__funnelshift_r, unsigned, "shf.r.wrap.b32")
__LOCKSTEP_TERNARY(__funnelshift_rc, unsigned, "shf.r.clamp.b32")

#define __LOCKSTEP_DOT_PRODUCT(name, instruction, Signed, Unsigned)                         \
  __LOCKSTEP_TERNARY(name, int, instruction ".s32.s32")                                     \
  __LOCKSTEP_TERNARY(name, unsigned, instruction ".u32.u32")                                \
  __LOCKSTEP_DEVICE int name(Signed __a, char4 __b, int __c) {                              \
    return name(__builtin_bit_cast(int, __a), __builtin_bit_cast(int, __b), __c);           \
  }                                                                                         \
  __LOCKSTEP_DEVICE unsigned name(Unsigned __a, uchar4 __b, unsigned __c) {                 \
    return name(__builtin_bit_cast(unsigned, __a), __builtin_bit_cast(unsigned, __b), __c); \
  }

__LOCKSTEP_DOT_PRODUCT(__dp4a, "dp4a", char4, uchar4)
__LOCKSTEP_DOT_PRODUCT(__dp2a_lo, "dp2a.lo", short2, ushort2)
__LOCKSTEP_DOT_PRODUCT(__dp2a_hi, "dp2a.hi", short2, ushort2)

__LOCKSTEP_DEVICE unsigned __fns(unsigned __mask, unsigned __base, int __offset) {
  return __nvvm_fns(__mask, __base, __offset);
}

__LOCKSTEP_HOST_DEVICE unsigned short __nv_bswap16(unsigned short __x) { return __builtin_bswap16(__x); }
__LOCKSTEP_HOST_DEVICE unsigned __nv_bswap32(unsigned __x) { return __builtin_bswap32(__x); }
__LOCKSTEP_HOST_DEVICE unsigned long long __nv_bswap64(unsigned long long __x) { return __builtin_bswap64(__x); }

// The arithmetic of a word that is one number, and of a word that is two.
template <class __T>
struct __lockstep_whole_word {
  static __LOCKSTEP_HOST_DEVICE __T __add(__T __a, __T __b) { return (unsigned)__a + (unsigned)__b; }
  static __LOCKSTEP_HOST_DEVICE __T __min(__T __a, __T __b) { return __a < __b ? __a : __b; }
  static __LOCKSTEP_HOST_DEVICE __T __max(__T __a, __T __b) { return __a > __b ? __a : __b; }
};

template <class __Half>
struct __lockstep_half_words {
#define __LOCKSTEP_EACH_HALF(name)                                                           \
  static __LOCKSTEP_HOST_DEVICE unsigned name(unsigned __a, unsigned __b) {                  \
    const unsigned short __high = __lockstep_whole_word<__Half>::name(__a >> 16, __b >> 16); \
    const unsigned short __low = __lockstep_whole_word<__Half>::name(__a, __b);              \
    return (unsigned)__high << 16 | __low;                                                   \
  }
  __LOCKSTEP_EACH_HALF(__add)
  __LOCKSTEP_EACH_HALF(__min)
  __LOCKSTEP_EACH_HALF(__max)
};

#define __LOCKSTEP_OF_THREE(name, T, value)            \
  template <int = 0>                                   \
  __LOCKSTEP_HOST_DEVICE T name(T __a, T __b, T __c) { \
    return value;                                      \
  }

#define __LOCKSTEP_THREE_WAY(pick, type, T, Word)                                             \
  __LOCKSTEP_OF_THREE(__vi##pick##3_##type, T, Word::__##pick(Word::__##pick(__a, __b), __c)) \
  __LOCKSTEP_OF_THREE(__viadd##pick##_##type, T, Word::__##pick(Word::__add(__a, __b), __c))

#define __LOCKSTEP_RELU(pick, type, T, Word)                                                               \
  __LOCKSTEP_OF_TWO(__vi##pick##_##type##_relu, T, T, T, Word::__max(Word::__##pick(__a, __b), 0))         \
  __LOCKSTEP_OF_THREE(__vi##pick##3_##type##_relu, T, Word::__max(__vi##pick##3_##type(__a, __b, __c), 0)) \
  __LOCKSTEP_OF_THREE(__viadd##pick##_##type##_relu, T, Word::__max(__viadd##pick##_##type(__a, __b, __c), 0))

// These also say, of each number, whether the first argument's was picked.
#define __LOCKSTEP_PICK_AND_TELL(pick, sign, T, Half)                                                        \
  template <int = 0>                                                                                         \
  __LOCKSTEP_HOST_DEVICE T __vib##pick##_##sign##32(T __a, T __b, bool* __first) {                           \
    const T __picked = __lockstep_whole_word<T>::__##pick(__a, __b);                                         \
    *__first = __picked == __a;                                                                              \
    return __picked;                                                                                         \
  }                                                                                                          \
  template <int = 0>                                                                                         \
  __LOCKSTEP_HOST_DEVICE unsigned __vib##pick##_##sign##16x2(unsigned __a, unsigned __b, bool* __first_high, \
                                                             bool* __first_low) {                            \
    const unsigned __picked = __lockstep_half_words<Half>::__##pick(__a, __b);                               \
    *__first_high = __picked >> 16 == __a >> 16;                                                             \
    *__first_low = (Half)__picked == (Half)__a;                                                              \
    return __picked;                                                                                         \
  }

#define __LOCKSTEP_EXTREMES(pick)                                                    \
  __LOCKSTEP_THREE_WAY(pick, s32, int, __lockstep_whole_word<int>)                   \
  __LOCKSTEP_THREE_WAY(pick, u32, unsigned, __lockstep_whole_word<unsigned>)         \
  __LOCKSTEP_THREE_WAY(pick, s16x2, unsigned, __lockstep_half_words<short>)          \
  __LOCKSTEP_THREE_WAY(pick, u16x2, unsigned, __lockstep_half_words<unsigned short>) \
  __LOCKSTEP_RELU(pick, s32, int, __lockstep_whole_word<int>)                        \
  __LOCKSTEP_RELU(pick, s16x2, unsigned, __lockstep_half_words<short>)               \
  __LOCKSTEP_PICK_AND_TELL(pick, s, int, short)                                      \
  __LOCKSTEP_PICK_AND_TELL(pick, u, unsigned, unsigned short)

__LOCKSTEP_EXTREMES(min)
__LOCKSTEP_EXTREMES(max)
