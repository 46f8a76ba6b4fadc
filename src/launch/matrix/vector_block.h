// add_block for a whole group of sums at once. Where floats and 32-bit integers cannot do that, it calls add_block.
//
// Exponents are 16-bit numbers that lie as a float's do in its upper half. Only B's have the bias.
#pragma once

#include "launch/matrix/block_sum.h"
#include "launch/matrix/planes.h"

namespace lockstep::launch {
namespace {

constexpr int16_t exponent_field(int exponent, bool is_biased = true) {
  return (exponent + (is_biased ? 127 : 0)) * 128;
}

inline constexpr int16_t kExponentBits = 0x7f80, kExponentOfZero = INT16_MIN;

/// Those of a step, whose register is `words`. It raises `largest` to kExponentBits or more for what is not finite.
template <Element kElement>
[[gnu::always_inline]] inline Words exponents_of(Words words, Reals reals, int least, bool is_b, Shorts& largest) {
  if constexpr (kElement != Element::F16 && kElement != Element::BF16) {
    auto low = as<Words>(reals.low);
    // A subnormal tf32 may have nothing in its upper half.
    if (kElement == Element::TF32) low |= ((low & 0xffff) + 0xffff) & 0x10000;
    words = low >> 16 | (as<Words>(reals.high) & 0xffff0000);
  }
  constexpr bool kIsHalf = kElement == Element::F16;
  const Shorts sizes = as<Shorts>(words) & 0x7fff, fields = (kIsHalf ? sizes >> 3 : sizes) & kExponentBits;
  largest = __builtin_elementwise_max(largest, sizes);
  const Shorts exponents = __builtin_elementwise_max(fields + exponent_field(kIsHalf ? -15 : -127, is_b),
                                                     Shorts{} + exponent_field(least, is_b));
  return as<Words>(sizes == 0 ? kExponentOfZero : exponents);
}

template <Element kElement>
bool are_finite(Shorts largest) {
  return !__builtin_reduce_or(largest >= static_cast<int16_t>(kElement == Element::F16 ? 0x7c00 : kExponentBits));
}

/// Some steps of both operands, which a tensor core adds up at once.
class Block {
 public:
  struct Planes {
    const Plane *a, *b;
    unsigned count;
  };

  Block(const BlockRule& rule, Planes values, Planes exponents, bool are_finite)
      : rule_(rule), values_(values), exponents_(exponents), are_finite_(are_finite) {}

  [[gnu::always_inline]] void add_to(Target target) const {
    for (unsigned first = 0; first < kVectors; first += kMostRows)
      target.is_half ? add_to<true>(target.fragments, first) : add_to<false>(target.fragments, first);
  }

 private:
  /// Between these exponents, floats hold each product that counts exactly, and the total is a normal number.
  static constexpr int kLeast = -101, kMost = 121;
  /// Products below this leave no trace.
  static constexpr int kVanishing = -160;
  /// Sixteen products of 25 fraction bits fit in an integer, but only just, so the old sum may overflow it.
  static constexpr uint32_t kRiskyTotal = (1U << 31) - (1U << 26);

  template <class T>
  using Each = Sums<T, kMostRows>;

  struct Work {
    Each<Floats> old, totals;
    /// The largest of the products' exponents, and of all, in the upper halves.
    Each<Shorts> of_products;
    Each<Words> exponents, units;
  };

  static Words upper(int16_t field) { return Words{} + (static_cast<uint32_t>(field) << 16); }

  template <bool kIntoHalf>
  [[gnu::noinline]] void add_to(Fragment* fragments, unsigned first) const {
    const Target target{fragments, kIntoHalf};
    Work work;
    unrolled<kMostRows>([&](auto row) {
      const Reals old = target.read(first + row);
      work.old.at[row][0] = old.low, work.old.at[row][1] = old.high;
    });
    find_exponents<kIntoHalf>(work, first);
    add_products(work, first);
    if (!convert<kIntoHalf>(work) || !are_finite_) [[unlikely]]
      mend(work, first);
    unrolled<kMostRows>([&](auto row) { target.write(first + row, work.totals.at[row][0], work.totals.at[row][1]); });
  }

  template <bool kIntoHalf>
  [[gnu::always_inline]] void find_exponents(Work& work, unsigned first) const {
    Each<Shorts> largest;
    largest.for_each([](Shorts& each, unsigned, unsigned) { each = Shorts{} + kExponentOfZero; });
    sweep(largest, first, exponents_.a, exponents_.b, exponents_.count, [](Shorts& each, Words x, Words y) {
      auto words =
          as<Words>(__builtin_elementwise_max(each, __builtin_elementwise_add_sat(as<Shorts>(x), as<Shorts>(y))));
      settle(words);
      each = as<Shorts>(words);
    });
    const auto least = as<Shorts>(upper(exponent_field(kIntoHalf ? rule_.least_exponent() : kLeast)));
    const auto least_old = as<Shorts>(upper(exponent_field(rule_.least_sum_exponent())));
    largest.for_each([&](Shorts pair, unsigned row, unsigned parity) {
      const Shorts of_products = __builtin_elementwise_max(pair, as<Shorts>(as<Words>(pair) << 16));
      auto of_old = as<Shorts>(as<Words>(work.old.at[row][parity]) & upper(kExponentBits));
      if (kIntoHalf) of_old = of_old == 0 ? of_old : __builtin_elementwise_max(of_old, least_old);
      const Shorts exponent = __builtin_elementwise_max(__builtin_elementwise_max(of_products, of_old), least);
      work.of_products.at[row][parity] = of_products;
      work.exponents.at[row][parity] = as<Words>(exponent) & upper(kExponentBits);
    });
  }

  [[gnu::always_inline]] void add_products(Work& work, unsigned first) const {
    // Each sum takes two registers.
    constexpr unsigned kRows = 2;
    struct Aligned {
      Floats scale;
      Words units;
    };
    const Words scale_of_least = Words{} + ((2U * 127 + rule_.fraction_bits) << 23);
#pragma nounroll
    for (unsigned part = 0; part < kMostRows; part += kRows) {
      Sums<Aligned, kRows> sums;
      sums.for_each([&](Aligned& sum, unsigned row, unsigned parity) {
        sum.scale = as<Floats>(scale_of_least - work.exponents.at[part + row][parity]);
        sum.units = as<Words>(truncate(work.old.at[part + row][parity] * sum.scale));
      });
      sweep(sums, first + part, values_.a, values_.b, values_.count, [](Aligned& sum, Words x, Words y) {
        sum.units += as<Words>(truncate(as<Floats>(x) * as<Floats>(y) * sum.scale));
        settle(sum.units);
      });
      sums.for_each(
          [&](Aligned& sum, unsigned row, unsigned parity) { work.units.at[part + row][parity] = sum.units; });
    }
  }

  /// Returns whether all the totals are sure to be right.
  template <bool kIntoHalf>
  [[gnu::always_inline]] bool convert(Work& work) const {
    const Words fraction = Words{} + (static_cast<uint32_t>(rule_.fraction_bits) << 23);
    const Words kept = Words{} + (UINT32_MAX << (rule_.fraction_bits < 23 ? 23 - rule_.fraction_bits : 0));
    Words largest{}, lowest = ~Words{}, highest{};
    work.totals.for_each([&](Floats& total, unsigned row, unsigned parity) {
      const auto units = as<Ints>(work.units.at[row][parity]);
      const Words exponent = work.exponents.at[row][parity], size = as<Words>(__builtin_elementwise_abs(units));
      // Without the bit below a float's last, the conversion rounds down. A half needs a trace of what is lost.
      const Words cut = !kIntoHalf        ? size & ~(size >> 24)
                        : size >> 24 == 0 ? size
                                          : (size | ((size & 127) + 127)) & ~127;
      total = __builtin_convertvector(with_signs(as<Ints>(cut), units), Floats) * as<Floats>(exponent - fraction);
      if (!kIntoHalf) total = as<Floats>(as<Words>(total) & kept);
      largest = __builtin_elementwise_max(largest, size);
      lowest = __builtin_elementwise_min(lowest, exponent), highest = __builtin_elementwise_max(highest, exponent);
    });
    return !__builtin_reduce_or(is_doubtful(largest, highest) | (lowest == upper(exponent_field(kLeast))));
  }

  static Ints is_doubtful(Words size, Words exponent) {
    return (size >= kRiskyTotal) | (exponent >= upper(exponent_field(kMost)));
  }

  /// Sums of nothing but zeros come here too, so it looks before it goes slowly.
  [[gnu::noinline]] void mend(Work& work, unsigned first) const {
    for (unsigned index = 0; index < 2 * kMostRows; ++index) {
      const unsigned row = index / 2, parity = index % 2;
      const Floats old = work.old.at[row][parity];
      const Words exponent = work.exponents.at[row][parity];
      const Ints has_terms =
          (old != 0) | (as<Ints>(work.of_products.at[row][parity]) >> 16 >= exponent_field(kVanishing));
      const Ints marks =
          is_doubtful(as<Words>(__builtin_elementwise_abs(as<Ints>(work.units.at[row][parity]))), exponent) |
          ((exponent == upper(exponent_field(kLeast))) & has_terms) | meets_specials(first + row, parity);
      if (!__builtin_reduce_or(marks)) continue;
      for (unsigned lane = 0; lane < kLanes; ++lane) {
        if (marks[lane])
          work.totals.at[row][parity][lane] = add_slowly((first + row) * kLanes + lane, parity, old[lane]);
      }
    }
  }

  /// Whether an infinity or a NaN is among the factors.
  Ints meets_specials(unsigned vector, unsigned parity) const {
    if (are_finite_) return Ints{};
    Sums<Floats, 1> zeros{};
    sweep(zeros, vector, values_.a, values_.b, values_.count,
          [](Floats& zero, Words x, Words y) { zero += as<Floats>(x) * 0 * as<Floats>(y); });
    return zeros.at[0][parity] != 0;
  }

  float add_slowly(unsigned lane, unsigned parity, float old) const {
    constexpr unsigned kMostProducts = 64;
    float x[kMostProducts], y[kMostProducts];
    const unsigned count = values_.count * kQuad;
    for (unsigned k = 0; k < count; ++k) {
      x[k] = as<float>(word_in_row(values_.a[k / kQuad], lane / kQuad, k % kQuad));
      y[k] = as<float>(word_in_column(values_.b[k / kQuad], lane % kQuad * 2 + parity, k % kQuad));
    }
    return add_block(rule_, {x, count}, {y, count}, old);
  }

  const BlockRule& rule_;
  Planes values_, exponents_;
  bool are_finite_;
};

}  // namespace
}  // namespace lockstep::launch
