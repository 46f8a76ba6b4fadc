// Operands as a product's inner loop reads them, for tile_product.cpp and its parts alone.
//
// A plane has one word for each lane of a fragment: an element as a float, or a pair of them as 16-bit numbers. The
// sums stay as their fragments have them, so a vector of them holds a quad of columns for each of a few rows. To go
// with it, one lane of each of A's quads is repeated through its quad, and one quad of B through the vector.
#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "abi/matrix.h"
#include "platform/vectors.h"

namespace lockstep::launch {
namespace {

using namespace vectors;
using abi::Element;
using abi::Fragment;

inline constexpr unsigned kQuad = 4, kVectors = abi::kWarpSize / kLanes;

struct Plane {
  Words at[kVectors];
};

template <class To, class From>
[[gnu::always_inline]] inline To as(From from) {
  return __builtin_bit_cast(To, from);
}

/// Calls the body with each number below the count, as a constant.
template <unsigned kCount, class Body>
[[gnu::always_inline]] inline void unrolled(const Body& body) {
  const auto each = [&]<unsigned... kIndices>(std::integer_sequence<unsigned, kIndices...>) {
    [[clang::always_inline]] (body(std::integral_constant<unsigned, kIndices>()), ...);
  };
  [[clang::always_inline]] each(std::make_integer_sequence<unsigned, kCount>());
}

/// Lane N of the result is the one that the function gives for N.
template <auto kSource, class From>
[[gnu::always_inline]] inline Words shuffled(From from) {
  return [&]<unsigned... kIndices>(std::integer_sequence<unsigned, kIndices...>) {
    return __builtin_shufflevector(from, from, kSource(kIndices)...);
  }(std::make_integer_sequence<unsigned, kLanes>());
}

inline Words load(const Fragment& fragment, unsigned vector) {
  Words words;
  std::memcpy(&words, &fragment[vector * kLanes], sizeof words);
  return words;
}

inline void store(Fragment& fragment, unsigned vector, Words words) {
  std::memcpy(&fragment[vector * kLanes], &words, sizeof words);
}

inline Plane rows_of(const Fragment& a) { return as<Plane>(a); }

/// Transposes it, so that for each lane of a quad come the even columns, and then the odd ones.
inline Plane columns_of(const Fragment& b) {
  using Pair = Vector<uint32_t, 2 * kQuad>;
  struct Pairs {
    Pair at[kQuad];
  };
  auto pairs = as<Pairs>(b);
  unrolled<2>([&](auto) {
    const Pairs from = pairs;
    unrolled<2>([&](auto at) {
      pairs.at[2 * at] = __builtin_shufflevector(from.at[at], from.at[at + 2], 0, 8, 1, 9, 4, 12, 5, 13);
      pairs.at[2 * at + 1] = __builtin_shufflevector(from.at[at], from.at[at + 2], 2, 10, 3, 11, 6, 14, 7, 15);
    });
  });
  return as<Plane>(pairs);
}

/// A lane's word of a plane of A's, or of B's.
inline uint32_t word_in_row(const Plane& a, unsigned row, unsigned member) {
  return a.at[row * kQuad / kLanes][row * kQuad % kLanes + member];
}
inline uint32_t word_in_column(const Plane& b, unsigned column, unsigned member) {
  const unsigned lane = (2 * member + column % 2) * kQuad + column / 2;
  return b.at[lane / kLanes][lane % kLanes];
}

/// Something for each of the sums of a few vectors of rows: in the even columns, and in the odd ones.
template <class T, unsigned kRows>
struct Sums {
  T at[kRows][2];

  template <class Visit>
  [[gnu::always_inline]] void for_each(const Visit& visit) {
    unrolled<2 * kRows>(
        [&](auto index) { [[clang::always_inline]] visit(at[index / 2][index % 2], index / 2, index % 2); });
  }
};

/// The inner loop. It calls `step(sum, a, b)` for each pair of words of those planes that belong to the sums.
template <class T, unsigned kRows, class Step>
[[gnu::always_inline]] inline void sweep(Sums<T, kRows>& sums, unsigned first_vector, const Plane* a, const Plane* b,
                                         unsigned planes, const Step& step) {
#pragma nounroll
  for (unsigned plane = 0; plane < planes; ++plane) {
    const Words* const rows = &a[plane].at[first_vector];
    const auto* const columns = reinterpret_cast<const char*>(&b[plane]);
    unrolled<kQuad>([&](auto member) {
      sums.for_each([&](T& sum, unsigned row, unsigned parity) {
        Vector<uint32_t, kQuad> quad;
        std::memcpy(&quad, columns + (2 * member + parity) * sizeof quad, sizeof quad);
        step(sum, shuffled<[](unsigned lane) { return lane / kQuad * kQuad + decltype(member)::value; }>(rows[row]),
             shuffled<[](unsigned lane) { return lane % kQuad; }>(quad));
      });
    });
  }
}

/// The words of 16 bits, or of fewer, that make up a register.
template <Element kElement>
inline constexpr unsigned kPairs = kElement == Element::TF32 || kElement == Element::B1 ? 1 : 16 / bits_of(kElement);

/// Two neighbours along k. A tf32 has only the first.
template <Element kElement, unsigned kPair>
[[gnu::always_inline]] inline Reals reals_in(Words words) {
  if constexpr (kElement == Element::TF32) {
    return {as<Floats>(words & 0xffffe000), {}};
  } else if constexpr (kElement == Element::BF16) {
    return {as<Floats>(words << 16), as<Floats>(words & 0xffff0000)};
  } else if constexpr (kElement == Element::F16) {
    return widen_halves(words);
  } else {
    // An e5m2 is the top of a half.
    const Words pair = words >> (16 * kPair), halves = (pair << 8 & 0xff00) | (pair << 16 & 0xff000000);
    if constexpr (kElement == Element::E5M2) return reals_in<Element::F16, 0>(halves);
    const auto narrower = as<Shorts>(as<Words>(as<Shorts>(halves) >> 1) & 0xbfffbfff);
    const Reals small = reals_in<Element::F16, 0>(as<Words>(narrower | ((narrower & 0x7fff) == 0x3f80)));
    return {small.low * 256, small.high * 256};
  }
}

/// The integers whose place in each half of the words is that one.
template <Element kElement, unsigned kPair>
[[gnu::always_inline]] inline Words shorts_in(Words words) {
  constexpr int kBits = bits_of(kElement);
  if constexpr (kElement == Element::S8 || kElement == Element::S4) {
    return as<Words>(as<Shorts>(words << (16 - kBits * (kPair + 1))) >> (16 - kBits));
  } else {
    return words >> (kBits * kPair) & ((1U << kBits) - 1) * 0x10001;
  }
}

/// To nearest, in the low halves of the words. As in a tensor core, a NaN becomes 0x7fff, and no zero is negative.
inline Words to_halves(Floats values) {
  const Words bits = as<Words>(values), magnitude = bits & 0x7fffffff;
  const auto size = as<Ints>(magnitude);
  // The last place of 0.5 is that of a subnormal half.
  const Words subnormal = as<Words>(as<Floats>(magnitude) + 0.5F) - std::bit_cast<uint32_t>(0.5F);
  const Words normal = (magnitude - (112U << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
  const Words half = size < 113 << 23 ? subnormal : size < 143 << 23 ? normal : 0x7c00;
  return size > 0xff << 23 ? 0x7fff : half == 0 ? 0 : half | (bits >> 16 & 0x8000);
}

/// Where the sums of one group of rows and columns are.
struct Target {
  Fragment* fragments;
  bool is_half;

  [[gnu::always_inline]] Reals read(unsigned vector) const {
    const Words first = load(fragments[0], vector);
    return is_half ? widen_halves(first) : Reals{as<Floats>(first), as<Floats>(load(fragments[1], vector))};
  }

  [[gnu::always_inline]] void write(unsigned vector, Floats even, Floats odd) const {
    if (is_half) return store(fragments[0], vector, to_halves(even) | to_halves(odd) << 16);
    store(fragments[0], vector, as<Words>(even));
    store(fragments[1], vector, as<Words>(odd));
  }
};

/// The most vectors of rows whose sums fit in the registers together.
inline constexpr unsigned kMostRows = kVectors < 4 ? kVectors : 4;

}  // namespace
}  // namespace lockstep::launch
