// A 16-bit floating-point type, its pair and their functions. cuda_fp16.h and cuda_bf16.h each include this, with:
//   __H, __H2, __H_RAW, __H2_RAW   the names of the types
//   __NAMED(before, after)         a function's name, around "half" or "bfloat16"
//   __TWICE                        the name of the function that makes a pair of one value
//   __PTX, __EXPONENT_BITS         the format
//   __CONVERTS, __HAS_OPERATORS and __PAIR_HAS_OPERATORS, unless the program has switched those off

struct __align__(2) __H_RAW {
  unsigned short x;
};

struct __align__(4) __H2_RAW {
  unsigned short x, y;
};

#define __FRACTION_BITS (15 - __EXPONENT_BITS)
#define __INFINITY_BITS (0x7fff >> __FRACTION_BITS << __FRACTION_BITS)

struct __align__(2) __H {
  __H() = default;
  constexpr __LOCKSTEP_HOST_DEVICE __H(const __H_RAW& __raw) : __x(__raw.x) {}
  __LOCKSTEP_HOST_DEVICE operator __H_RAW() const volatile { return {__x}; }
  __LOCKSTEP_HOST_DEVICE operator __H_RAW() const { return {__x}; }
  // A template, so that the type stays trivially copyable.
  template <int = 0>
  __LOCKSTEP_HOST_DEVICE void operator=(const __H& __other) volatile {
    __x = __other.__x;
  }
  // From the other 16-bit type.
  template <class __T, class = decltype(__T::__widen)>
  explicit __LOCKSTEP_HOST_DEVICE __H(const __T& __other) : __H(__round(__T::__widen(__other))) {}
  template <int = 0>
  __LOCKSTEP_HOST_DEVICE __H(const volatile __H& __other) : __x(__other.__x) {}

#ifdef __CONVERTS
  __LOCKSTEP_HOST_DEVICE __H(float __value) : __H(__round(__value)) {}
  __LOCKSTEP_HOST_DEVICE __H(double __value) : __H(__round(__value)) {}
  __LOCKSTEP_HOST_DEVICE operator float() const { return __widen(*this); }
  __LOCKSTEP_HOST_DEVICE operator bool() const { return (__x & 0x7fff) != 0; }
#define __FROM(T) \
  __LOCKSTEP_HOST_DEVICE __H(T __value) : __H(__round(__lockstep_as_double(__value))) {}
#define __TO(T) \
  __LOCKSTEP_HOST_DEVICE operator T() const { return __lockstep_to_integer<T>(__widen(*this), __lockstep_rz); }
  __LOCKSTEP_INTEGER_TYPES(__FROM)
  __LOCKSTEP_INTEGER_TYPES(__TO)
  __TO(char)
  __TO(signed char)
  __TO(unsigned char)
#undef __FROM
#undef __TO
#endif

  static __LOCKSTEP_HOST_DEVICE __H __with_bits(unsigned short __bits) { return __H_RAW{__bits}; }

  static __LOCKSTEP_HOST_DEVICE float __widen(__H __a) {
#ifdef __CUDA_ARCH__
    float __result;
    asm("cvt.f32." __PTX " %0, %1;" : "=f"(__result) : "h"(__a.__x));
    return __result;
#else
    if (__EXPONENT_BITS == 8) return __lockstep_bits_as<float>((unsigned)__a.__x << 16);
    if ((__a.__x & 0x7fff) > __INFINITY_BITS) return __lockstep_bits_as<float>(0x7fffffffu);
    if ((__a.__x & 0x7fff) == __INFINITY_BITS) return __a.__x >> 15 ? -HUGE_VALF : HUGE_VALF;
    return __lockstep_widen<__EXPONENT_BITS, __FRACTION_BITS>(__a.__x);
#endif
  }

#ifdef __CUDA_ARCH__
#define __ROUND_AS(mode, modifier, source, constraint) \
  if (__mode == __lockstep_##mode)                     \
    asm("cvt." #modifier "." __PTX source " %0, %1;" : "=h"(__result.__x) : constraint(__value));
#define __ROUND(T, source, constraint)                                                               \
  static __LOCKSTEP_HOST_DEVICE __H __round(T __value, __lockstep_rounding __mode = __lockstep_rn) { \
    __H __result;                                                                                    \
    __ROUND_AS(rn, rn, source, constraint)                                                           \
    __ROUND_AS(rz, rz, source, constraint)                                                           \
    __ROUND_AS(rd, rm, source, constraint)                                                           \
    __ROUND_AS(ru, rp, source, constraint)                                                           \
    return __result;                                                                                 \
  }
  __ROUND(float, ".f32", "f")
  __ROUND(double, ".f64", "d")
#undef __ROUND
#undef __ROUND_AS
#else
  static __LOCKSTEP_HOST_DEVICE __H __round(double __value, __lockstep_rounding __mode = __lockstep_rn) {
    if (__value != __value) return __with_bits(0x7fff);
    return __with_bits(
        __lockstep_narrow<__EXPONENT_BITS, __FRACTION_BITS>(__value, __mode, __INFINITY_BITS - 1, __INFINITY_BITS));
  }
#endif

  unsigned short __x;
};

struct __align__(4) __H2 {
  __H x, y;

  __H2() = default;
  constexpr __LOCKSTEP_HOST_DEVICE __H2(const __H& __low, const __H& __high) : x(__low), y(__high) {}
  __LOCKSTEP_HOST_DEVICE __H2(const __H2_RAW& __raw) : x(__H_RAW{__raw.x}), y(__H_RAW{__raw.y}) {}
  __LOCKSTEP_HOST_DEVICE operator __H2_RAW() const { return {x.__x, y.__x}; }
};

// Conversions.

#define __INTEGER(name, T, mode)                                           \
  __LOCKSTEP_HOST_DEVICE T __NAMED(__, 2##name##_##mode)(__H __a) {        \
    return __lockstep_to_integer<T>(__H::__widen(__a), __lockstep_##mode); \
  }                                                                        \
  __LOCKSTEP_HOST_DEVICE __H __NAMED(__##name##2, _##mode)(T __a) {        \
    return __H::__round(__lockstep_as_double(__a), __lockstep_##mode);     \
  }
#define __ROUNDED(mode)                                                                                             \
  __LOCKSTEP_HOST_DEVICE __H __NAMED(__float2, _##mode)(float __a) { return __H::__round(__a, __lockstep_##mode); } \
  __INTEGER(short, short, mode)                                                                                     \
  __INTEGER(ushort, unsigned short, mode)                                                                           \
  __INTEGER(int, int, mode)                                                                                         \
  __INTEGER(uint, unsigned, mode)                                                                                   \
  __INTEGER(ll, long long, mode)                                                                                    \
  __INTEGER(ull, unsigned long long, mode)
__ROUNDED(rn)
__ROUNDED(rz)
__ROUNDED(rd)
__ROUNDED(ru)
#undef __ROUNDED
#undef __INTEGER

__LOCKSTEP_HOST_DEVICE signed char __NAMED(__, 2char_rz)(__H __a) {
  return __lockstep_to_integer<signed char>(__H::__widen(__a), __lockstep_rz);
}
__LOCKSTEP_HOST_DEVICE unsigned char __NAMED(__, 2uchar_rz)(__H __a) {
  return __lockstep_to_integer<unsigned char>(__H::__widen(__a), __lockstep_rz);
}
__LOCKSTEP_HOST_DEVICE __H __NAMED(__float2, )(float __a) { return __H::__round(__a); }
__LOCKSTEP_HOST_DEVICE __H __NAMED(__double2, )(double __a) { return __H::__round(__a); }
__LOCKSTEP_HOST_DEVICE float __NAMED(__, 2float)(__H __a) { return __H::__widen(__a); }
__LOCKSTEP_HOST_DEVICE short __NAMED(__, _as_short)(__H __a) { return (short)__a.__x; }
__LOCKSTEP_HOST_DEVICE unsigned short __NAMED(__, _as_ushort)(__H __a) { return __a.__x; }
__LOCKSTEP_HOST_DEVICE __H __NAMED(__short_as_, )(short __a) { return __H::__with_bits(__a); }
__LOCKSTEP_HOST_DEVICE __H __NAMED(__ushort_as_, )(unsigned short __a) { return __H::__with_bits(__a); }

__LOCKSTEP_HOST_DEVICE __H2 __NAMED(make_, 2)(__H __low, __H __high) { return {__low, __high}; }
__LOCKSTEP_HOST_DEVICE __H2 __NAMED(__halves2, 2)(__H __low, __H __high) { return {__low, __high}; }
__LOCKSTEP_HOST_DEVICE __H2 __TWICE(__H __a) { return {__a, __a}; }
__LOCKSTEP_HOST_DEVICE __H2 __NAMED(__floats2, 2_rn)(float __low, float __high) {
  return {__H::__round(__low), __H::__round(__high)};
}
__LOCKSTEP_HOST_DEVICE __H2 __NAMED(__float2, 2_rn)(float __a) { return __TWICE(__H::__round(__a)); }
__LOCKSTEP_HOST_DEVICE __H2 __NAMED(__float22, 2_rn)(float2 __a) { return __NAMED(__floats2, 2_rn)(__a.x, __a.y); }
__LOCKSTEP_HOST_DEVICE float __low2float(__H2 __a) { return __H::__widen(__a.x); }
__LOCKSTEP_HOST_DEVICE float __high2float(__H2 __a) { return __H::__widen(__a.y); }
__LOCKSTEP_HOST_DEVICE float2 __NAMED(__, 22float2)(__H2 __a) { return {__low2float(__a), __high2float(__a)}; }
__LOCKSTEP_HOST_DEVICE __H __NAMED(__low2, )(__H2 __a) { return __a.x; }
__LOCKSTEP_HOST_DEVICE __H __NAMED(__high2, )(__H2 __a) { return __a.y; }
__LOCKSTEP_HOST_DEVICE __H2 __NAMED(__low2, 2)(__H2 __a) { return {__a.x, __a.x}; }
__LOCKSTEP_HOST_DEVICE __H2 __NAMED(__high2, 2)(__H2 __a) { return {__a.y, __a.y}; }
__LOCKSTEP_HOST_DEVICE __H2 __NAMED(__lows2, 2)(__H2 __a, __H2 __b) { return {__a.x, __b.x}; }
__LOCKSTEP_HOST_DEVICE __H2 __NAMED(__highs2, 2)(__H2 __a, __H2 __b) { return {__a.y, __b.y}; }
__LOCKSTEP_HOST_DEVICE __H2 __lowhigh2highlow(__H2 __a) { return {__a.y, __a.x}; }

// Comparisons.

#define __COMPARE(name, expression)                                                    \
  __LOCKSTEP_HOST_DEVICE bool __h##name(__H __first, __H __second) {                   \
    const float __a = __H::__widen(__first), __b = __H::__widen(__second);             \
    return expression;                                                                 \
  }                                                                                    \
  __LOCKSTEP_HOST_DEVICE bool __hb##name##2(__H2 __a, __H2 __b) {                      \
    return __h##name(__a.x, __b.x) && __h##name(__a.y, __b.y);                         \
  }                                                                                    \
  __LOCKSTEP_HOST_DEVICE __H2 __h##name##2(__H2 __a, __H2 __b) {                       \
    return __NAMED(__floats2, 2_rn)(__h##name(__a.x, __b.x), __h##name(__a.y, __b.y)); \
  }                                                                                    \
  __LOCKSTEP_HOST_DEVICE unsigned __h##name##2_mask(__H2 __a, __H2 __b) {              \
    return 0xffffu * __h##name(__a.x, __b.x) | 0xffff0000u * __h##name(__a.y, __b.y);  \
  }
__COMPARE(eq, __a == __b)
__COMPARE(ne, __a < __b || __b < __a)
__COMPARE(lt, __a < __b)
__COMPARE(le, __a <= __b)
__COMPARE(gt, __a > __b)
__COMPARE(ge, __a >= __b)
__COMPARE(equ, !(__a < __b || __b < __a))
__COMPARE(neu, __a != __b)
__COMPARE(ltu, !(__a >= __b))
__COMPARE(leu, !(__a > __b))
__COMPARE(gtu, !(__a <= __b))
__COMPARE(geu, !(__a < __b))
#undef __COMPARE

__LOCKSTEP_HOST_DEVICE bool __hisnan(__H __a) { return (__a.__x & 0x7fff) > __INFINITY_BITS; }
__LOCKSTEP_HOST_DEVICE __H2 __hisnan2(__H2 __a) { return __NAMED(__floats2, 2_rn)(__hisnan(__a.x), __hisnan(__a.y)); }
__LOCKSTEP_HOST_DEVICE int __hisinf(__H __a) {
  return (__a.__x & 0x7fff) != __INFINITY_BITS ? 0 : __a.__x >> 15 ? -1 : 1;
}

// Arithmetic. A float has over twice the digits, so rounding through one gives what rounding once does.

#define __UNARY(qualifiers, name, pair_name, ...)      \
  qualifiers __H name(__H __a) { return __VA_ARGS__; } \
  qualifiers __H2 pair_name(__H2 __a) { return {name(__a.x), name(__a.y)}; }
#define __BINARY(name, suffix, ...)                                          \
  __LOCKSTEP_HOST_DEVICE __H name##suffix(__H __a, __H __b) { __VA_ARGS__; } \
  __LOCKSTEP_HOST_DEVICE __H2 name##2##suffix(__H2 __a, __H2 __b) {          \
    return {name##suffix(__a.x, __b.x), name##suffix(__a.y, __b.y)};         \
  }
#ifdef __CUDA_ARCH__
#define __EITHER(instruction, ...)                                                             \
  __H __result;                                                                                \
  asm(instruction "." __PTX " %0, %1, %2;" : "=h"(__result.__x) : "h"(__a.__x), "h"(__b.__x)); \
  return __result
#else
#define __EITHER(instruction, ...) return __VA_ARGS__
#endif

__LOCKSTEP_HOST_DEVICE __H __lockstep_saturate(__H __a) {
  const __H __one = __H::__round(1.f);
  return __hisnan(__a) || __a.__x >> 15 ? __H::__with_bits(0) : __a.__x > __one.__x ? __one : __a;
}

__LOCKSTEP_HOST_DEVICE __H __lockstep_negate(__H __a) {
#ifdef __CUDA_ARCH__
  __H __result;
  asm("neg." __PTX " %0, %1;" : "=h"(__result.__x) : "h"(__a.__x));
  return __result;
#else
  return __H::__with_bits(__hisnan(__a) ? 0x7fff : __a.__x ^ 0x8000);
#endif
}

// -0 is less than +0.
__LOCKSTEP_HOST_DEVICE __H __lockstep_extreme(__H __a, __H __b, bool __greatest, bool __nan_wins) {
  if (__nan_wins ? __hisnan(__a) || __hisnan(__b) : __hisnan(__a) && __hisnan(__b)) return __H::__with_bits(0x7fff);
  if (__hisnan(__a) || __hisnan(__b)) return __hisnan(__a) ? __b : __a;
  return (__heq(__a, __b) ? __a.__x < __b.__x : __hgt(__a, __b)) == __greatest ? __a : __b;
}

// With no rounding in its PTX, an operation may be fused with another.
#define __ARITHMETIC(name, operator)                                                                          \
  __BINARY(__h##name, _rn, __EITHER(#name ".rn", __H::__round(__H::__widen(__a) operator __H::__widen(__b)))) \
  __BINARY(__h##name, , __EITHER(#name, __h##name##_rn(__a, __b)))                                            \
  __BINARY(__h##name, _sat, return __lockstep_saturate(__h##name(__a, __b)))
__ARITHMETIC(add, +)
__ARITHMETIC(sub, -)
__ARITHMETIC(mul, *)
__BINARY(__hmax, , __EITHER("max", __lockstep_extreme(__a, __b, true, false)))
__BINARY(__hmin, , __EITHER("min", __lockstep_extreme(__a, __b, false, false)))
__BINARY(__hmax, _nan, __EITHER("max.NaN", __lockstep_extreme(__a, __b, true, true)))
__BINARY(__hmin, _nan, __EITHER("min.NaN", __lockstep_extreme(__a, __b, false, true)))
__UNARY(__LOCKSTEP_HOST_DEVICE, __hneg, __hneg2, __lockstep_negate(__a))
__UNARY(__LOCKSTEP_HOST_DEVICE, __habs, __habs2, __H::__with_bits(__hisnan(__a) ? 0x7fff : __a.__x & 0x7fff))

__LOCKSTEP_HOST_DEVICE __H __hdiv(__H __a, __H __b) { return __H::__round(__H::__widen(__a) / __H::__widen(__b)); }
__LOCKSTEP_HOST_DEVICE __H2 __h2div(__H2 __a, __H2 __b) { return {__hdiv(__a.x, __b.x), __hdiv(__a.y, __b.y)}; }

#define __OPERATOR(T, symbol, function)                                                               \
  __LOCKSTEP_HOST_DEVICE T operator symbol(const T& __a, const T& __b) { return function(__a, __b); } \
  __LOCKSTEP_HOST_DEVICE T& operator symbol## = (T & __a, const T& __b) { return __a = function(__a, __b); }
#define __RELATION(T, symbol, function) \
  __LOCKSTEP_HOST_DEVICE bool operator symbol(const T& __a, const T& __b) { return function(__a, __b); }
#define __STEP(T, symbol, change)                                          \
  __LOCKSTEP_HOST_DEVICE T& operator symbol(T& __a) { return __a change; } \
  __LOCKSTEP_HOST_DEVICE T operator symbol(T& __a, int) {                  \
    const T __before = __a;                                                \
    return symbol __a, __before;                                           \
  }
#define __OPERATORS(T, both, two, divide, one)                     \
  __OPERATOR(T, +, __hadd##two)                                    \
  __OPERATOR(T, -, __hsub##two)                                    \
  __OPERATOR(T, *, __hmul##two)                                    \
  __OPERATOR(T, /, divide)                                         \
  __RELATION(T, ==, both##eq##two)                                 \
  __RELATION(T, !=, both##neu##two)                                \
  __RELATION(T, <, both##lt##two)                                  \
  __RELATION(T, <=, both##le##two)                                 \
  __RELATION(T, >, both##gt##two)                                  \
  __RELATION(T, >=, both##ge##two)                                 \
  __STEP(T, ++, += one)                                            \
  __STEP(T, --, -= one)                                            \
  __LOCKSTEP_HOST_DEVICE T operator+(const T& __a) { return __a; } \
  __LOCKSTEP_HOST_DEVICE T operator-(const T& __a) { return __hneg##two(__a); }
#ifdef __HAS_OPERATORS
__OPERATORS(__H, __h, , __hdiv, __H::__round(1.f))
#endif
#ifdef __PAIR_HAS_OPERATORS
__OPERATORS(__H2, __hb, 2, __h2div, __TWICE(__H::__round(1.f)))
#endif

#ifdef __CUDA__

#define __FUSED(suffix, modifier, finish)                                                                             \
  __LOCKSTEP_DEVICE __H __hfma##suffix(__H __a, __H __b, __H __c) {                                                   \
    __H __result;                                                                                                     \
    asm("fma.rn." modifier __PTX " %0, %1, %2, %3;" : "=h"(__result.__x) : "h"(__a.__x), "h"(__b.__x), "h"(__c.__x)); \
    return finish(__result);                                                                                          \
  }                                                                                                                   \
  __LOCKSTEP_DEVICE __H2 __hfma2##suffix(__H2 __a, __H2 __b, __H2 __c) {                                              \
    return {__hfma##suffix(__a.x, __b.x, __c.x), __hfma##suffix(__a.y, __b.y, __c.y)};                                \
  }
__FUSED(, "", )
__FUSED(_sat, "", __lockstep_saturate)
__FUSED(_relu, "relu.", )

__LOCKSTEP_DEVICE __H2 __hcmadd(__H2 __a, __H2 __b, __H2 __c) {
  return {__hfma(__hneg(__a.y), __b.y, __hfma(__a.x, __b.x, __c.x)), __hfma(__a.y, __b.x, __hfma(__a.x, __b.y, __c.y))};
}

#define __MATH(name, function) __UNARY(__LOCKSTEP_DEVICE, h##name, h2##name, __H::__round(function(__H::__widen(__a))))
__MATH(ceil, ceilf)
__MATH(floor, floorf)
__MATH(rcp, __frcp_rn)
__MATH(rint, rintf)
__MATH(rsqrt, rsqrtf)
__MATH(sqrt, sqrtf)
__MATH(tanh_approx, tanhf)
__MATH(trunc, truncf)

// A GPU rounds these correctly for every argument. A float would now and then be rounded twice.
#define __EXACT_MATH(name) \
  __UNARY(__LOCKSTEP_DEVICE, h##name, h2##name, __lockstep_round_result(name((double)__H::__widen(__a)), __a))
__LOCKSTEP_DEVICE __H __lockstep_round_result(double __value, __H) {
  return __value != __value ? __H::__with_bits(0x7fff) : __H::__round(__value);
}
__EXACT_MATH(cos)
__EXACT_MATH(exp)
__EXACT_MATH(exp10)
__EXACT_MATH(exp2)
__EXACT_MATH(log)
__EXACT_MATH(log10)
__EXACT_MATH(log2)
__EXACT_MATH(sin)
__EXACT_MATH(tanh)

#define __SHUFFLE(name, Lane)                                                                              \
  __LOCKSTEP_DEVICE __H2 name(unsigned __mask, __H2 __value, Lane __lane, int __width = warpSize) {        \
    return __builtin_bit_cast(__H2, name(__mask, __builtin_bit_cast(unsigned, __value), __lane, __width)); \
  }                                                                                                        \
  __LOCKSTEP_DEVICE __H name(unsigned __mask, __H __value, Lane __lane, int __width = warpSize) {          \
    return __H::__with_bits(name(__mask, (unsigned)__value.__x, __lane, __width));                         \
  }
__SHUFFLE(__shfl_sync, int)
__SHUFFLE(__shfl_up_sync, unsigned)
__SHUFFLE(__shfl_down_sync, unsigned)
__SHUFFLE(__shfl_xor_sync, int)

#define __ATOMIC(T, Bits, count, constraint)                                     \
  template <int = 0>                                                             \
  __LOCKSTEP_DEVICE T atomicAdd(T* __address, T __value) {                       \
    Bits __old;                                                                  \
    asm volatile("atom.add.noftz." __PTX count " %0, [%1], %2;"                  \
                 : "=" constraint(__old)                                         \
                 : "l"(__address), constraint(__builtin_bit_cast(Bits, __value)) \
                 : "memory");                                                    \
    return __builtin_bit_cast(T, __old);                                         \
  }
__ATOMIC(__H, unsigned short, "", "h")
__ATOMIC(__H2, unsigned, "x2", "r")

#undef __ATOMIC
#undef __SHUFFLE
#undef __EXACT_MATH
#undef __MATH
#undef __FUSED
#endif

#undef __OPERATORS
#undef __STEP
#undef __RELATION
#undef __OPERATOR
#undef __ARITHMETIC
#undef __EITHER
#undef __BINARY
#undef __UNARY
#undef __INFINITY_BITS
#undef __FRACTION_BITS
#undef __PAIR_HAS_OPERATORS
#undef __HAS_OPERATORS
#undef __CONVERTS
#undef __EXPONENT_BITS
#undef __PTX
#undef __TWICE
#undef __NAMED
#undef __H2_RAW
#undef __H_RAW
#undef __H2
#undef __H
