// Rounding to the floating-point formats of 16 bits and fewer, in plain C++ for the host and the device.
#pragma once

#include <math.h>

#include "../vector_types.h"

// To nearest, towards zero, down and up.
enum __lockstep_rounding { __lockstep_rn, __lockstep_rz, __lockstep_rd, __lockstep_ru };

template <class __To, class __From>
__LOCKSTEP_HOST_DEVICE __To __lockstep_bits_as(__From __value) {
  __To __result;
  __builtin_memcpy(&__result, &__value, sizeof __result);
  return __result;
}

// The bits of a number that is no NaN. A magnitude whose bits would be above __largest gets __overflow instead.
template <int __ExponentBits, int __FractionBits>
__LOCKSTEP_HOST_DEVICE unsigned __lockstep_narrow(double __value, __lockstep_rounding __mode, unsigned __largest,
                                                  unsigned __overflow) {
  const unsigned long long __bits = __lockstep_bits_as<unsigned long long>(__value);
  const bool __negative = __bits >> 63;
  const int __field = __bits >> 52 & 0x7ff, __least = 2 - (1 << (__ExponentBits - 1));
  const unsigned long long __digits = (__bits & ((1ull << 52) - 1)) | (unsigned long long)(__field != 0) << 52;
  const int __exponent = __field - 1023 < __least ? __least : __field - 1023;
  const int __excess = 52 - __FractionBits + __exponent - (__field - 1023), __shift = __excess < 60 ? __excess : 60;
  const unsigned long long __unit = 1ull << __shift;
  const bool __outwards = __mode == (__negative ? __lockstep_rd : __lockstep_ru);
  const unsigned long long __bias = __mode == __lockstep_rn ? __unit / 2 - 1 + (__digits >> __shift & 1)
                                    : __outwards            ? __unit - 1
                                                            : 0;
  unsigned __magnitude = ((__exponent - __least) << __FractionBits) + (unsigned)((__digits + __bias) >> __shift);
  if (__magnitude > __largest)
    __magnitude = __mode == __lockstep_rn || __outwards || __field == 0x7ff ? __overflow : __largest;
  return (unsigned)__negative << (__ExponentBits + __FractionBits) | __magnitude;
}

// The number with these bits, taking the highest exponent for an ordinary one.
template <int __ExponentBits, int __FractionBits>
__LOCKSTEP_HOST_DEVICE float __lockstep_widen(unsigned __bits) {
  const unsigned __sign = __bits >> (__ExponentBits + __FractionBits);
  const unsigned __magnitude = __bits & ((1u << (__ExponentBits + __FractionBits)) - 1);
  // Through a double, so that no step is subnormal.
  const unsigned long long __scale = (unsigned long long)(1023 + 1 - (1 << (__ExponentBits - 1)) - __FractionBits)
                                     << 52;
  const unsigned __field = __magnitude >> __FractionBits;
  const unsigned __digits = (__magnitude & ((1u << __FractionBits) - 1)) | (unsigned)(__field != 0) << __FractionBits;
  const double __value =
      __digits * __lockstep_bits_as<double>(__scale + ((unsigned long long)(__field != 0 ? __field : 1) << 52));
  return (float)(__sign ? -__value : __value);
}

// A double that rounds to any short format as the integer does.
template <class __T>
__LOCKSTEP_HOST_DEVICE double __lockstep_as_double(__T __value) {
  if (sizeof(__T) < 8) return (double)__value;
  const bool __negative = !(__value > 0);
  unsigned long long __magnitude = __negative ? -(unsigned long long)__value : (unsigned long long)__value;
  if (__magnitude >> 53) __magnitude = (__magnitude | ((__magnitude & 2047) + 2047)) & ~2047ull;
  return __negative && __magnitude != 0 ? -(double)__magnitude : (double)__magnitude;
}

// As a GPU converts: to the nearest integer that the type has, and a NaN to 0, or to 2^63 if the type has 64 bits.
template <class __T>
__LOCKSTEP_HOST_DEVICE __T __lockstep_to_integer(float __value, __lockstep_rounding __mode) {
  const bool __is_signed = (__T)-1 < (__T)1;
  const __T __most = (__T)(~0ull >> (64 - 8 * sizeof(__T) + __is_signed)), __least = (__T)~__most;
  if (__value != __value) return (__T)(sizeof(__T) == 8 ? 1ull << 63 : 0);
  const float __whole = __mode == __lockstep_rn   ? __builtin_rintf(__value)
                        : __mode == __lockstep_rz ? __builtin_truncf(__value)
                        : __mode == __lockstep_rd ? __builtin_floorf(__value)
                                                  : __builtin_ceilf(__value);
  return __whole >= (float)__most ? __most : __whole <= (float)__least ? __least : (__T)__whole;
}

#define __LOCKSTEP_INTEGER_TYPES(X) \
  X(short) X(unsigned short) X(int) X(unsigned) X(long) X(unsigned long) X(long long) X(unsigned long long)
