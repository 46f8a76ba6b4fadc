// The widest vectors of the CPU that the including file is being built for: see platform/vector_versions.h. Whatever
// uses them must have internal linkage, or the linker might hand one version's code to another.
#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <immintrin.h>
#else
#include <arm_neon.h>
#endif

#ifndef LOCKSTEP_VECTOR_VERSION
#define LOCKSTEP_VECTOR_VERSION 0
#endif

#if defined(__AVX512F__)
#define LOCKSTEP_OF_WIDTH(operation) _mm512_##operation
#elif defined(__AVX2__)
#define LOCKSTEP_OF_WIDTH(operation) _mm256_##operation
#else
#define LOCKSTEP_OF_WIDTH(operation) _mm_##operation
#endif

namespace lockstep::vectors {

constexpr unsigned kVersion = LOCKSTEP_VECTOR_VERSION;

/// Of 32 bits each.
#if defined(__AVX512F__)
constexpr unsigned kLanes = 16;
#elif defined(__AVX2__)
constexpr unsigned kLanes = 8;
#else
constexpr unsigned kLanes = 4;
#endif

template <class T, unsigned kCount>
using Vector [[gnu::vector_size(kCount * sizeof(T))]] = T;
using Floats = Vector<float, kLanes>;
using Ints = Vector<int32_t, kLanes>;
using Words = Vector<uint32_t, kLanes>;
using Shorts = Vector<int16_t, 2 * kLanes>;

/// Toward zero. Out of range it gives some value, where a cast would be undefined.
static inline Ints truncate(Floats values) {
#if defined(__x86_64__)
  return __builtin_bit_cast(Ints, LOCKSTEP_OF_WIDTH(cvttps_epi32)(values));
#else
  return vcvtq_s32_f32(values);
#endif
}

/// Has the compiler finish the value here. It would regroup a long sum of integers, and run out of registers.
static inline void settle(Words& words) {
#if defined(__x86_64__)
  asm("" : "+v"(words));
#else
  asm("" : "+w"(words));
#endif
}

/// The integers, negated where `signs` is negative. They must be zero where that is.
static inline Ints with_signs(Ints values, Ints signs) {
#if defined(__AVX2__) && !defined(__AVX512F__)
  return __builtin_bit_cast(Ints, _mm256_sign_epi32(values, signs));
#else
  return signs < 0 ? -values : values;
#endif
}

/// Two numbers in each lane.
struct Reals {
  Floats low, high;
};

/// The half-precision numbers in the low and the high halves of the words.
static inline Reals widen_halves(Words words) {
#if defined(__AVX512F__) || defined(__aarch64__)
  const auto widen = [](Words each) {
    const auto halves = __builtin_convertvector(each, Vector<uint16_t, kLanes>);
    return __builtin_convertvector(__builtin_bit_cast(Vector<_Float16, kLanes>, halves), Floats);
  };
#elif defined(__F16C__)
  const auto halves = __builtin_bit_cast(Shorts, words);
  auto sorted = __builtin_bit_cast(
      Words, __builtin_shufflevector(halves, halves, 0, 2, 4, 6, 1, 3, 5, 7, 8, 10, 12, 14, 9, 11, 13, 15));
  settle(sorted);
  // The conversion is faster from memory.
  __m128i parts[2];
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(parts), _mm256_permute4x64_epi64(sorted, 0xd8));
  asm("" : "+m"(parts));
  return {_mm256_cvtph_ps(parts[0]), _mm256_cvtph_ps(parts[1])};
#else
  const auto widen = [](Words half) {
    const Words magnitude = (half & 0x7fff) << 13;
    const auto scaled = __builtin_bit_cast(Words, __builtin_bit_cast(Floats, magnitude) * 0x1p112F);
    return __builtin_bit_cast(Floats, (magnitude >= 0x1f << 23 ? scaled | 0xff << 23 : scaled) | (half & 0x8000) << 16);
  };
#endif
#if !defined(__F16C__) || defined(__AVX512F__)
  return {widen(words), widen(words >> 16)};
#endif
}

/// Adds to each sum the products of two pairs of 16-bit integers.
static inline Ints add_short_products(Ints sums, Words a, Words b) {
#if defined(__x86_64__)
  // With VNNI the compiler makes one instruction of these.
  return sums + __builtin_bit_cast(Ints, LOCKSTEP_OF_WIDTH(madd_epi16)(a, b));
#else
  const auto x = __builtin_bit_cast(int16x8_t, a), y = __builtin_bit_cast(int16x8_t, b);
  return sums + vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
#endif
}

/// Likewise for bfloat16 numbers. The CPU's own instruction takes subnormal ones for zero.
#if defined(__AVX512BF16__)
constexpr bool kHasBfloat16Products = true;
static inline Floats add_bfloat16_products(Floats sums, Words a, Words b) {
  return _mm512_dpbf16_ps(sums, __builtin_bit_cast(__m512bh, a), __builtin_bit_cast(__m512bh, b));
}
#else
constexpr bool kHasBfloat16Products = false;
Floats add_bfloat16_products(Floats sums, Words a, Words b);
#endif

}  // namespace lockstep::vectors

#undef LOCKSTEP_OF_WIDTH
