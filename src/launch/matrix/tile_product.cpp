#include "launch/matrix/tile_product.h"

#include "launch/matrix/block_sum.h"
#include "launch/matrix/planes.h"

namespace lockstep::launch {
namespace {

using abi::Product;
using abi::TensorSums;

/// The vectors of rows whose sums are made together. Plain sums need the more, to hide their latency.
constexpr unsigned kPlainRows = kVectors < 4 ? kVectors : 4, kExactRows = 2;

/// One group of rows or of columns. A step is a pair of elements in each lane, or one tf32.
struct Group {
  static constexpr unsigned kMostSteps = 4 * kMostDepth;
  Plane values[kMostSteps];
  Plane exponents[kMostSteps / 2];
};

/// Where the sums of one group of rows and columns are.
struct Target {
  Fragment* fragments;
  bool is_half;

  Reals read(unsigned vector) const {
    const Words first = load(fragments[0], vector);
    return is_half ? reals_in<Element::F16, 0>(first)
                   : Reals{as<Floats>(first), as<Floats>(load(fragments[1], vector))};
  }

  void write(unsigned vector, Floats even, Floats odd) const {
    if (is_half) return store(fragments[0], vector, to_halves(even) | to_halves(odd) << 16);
    store(fragments[0], vector, as<Words>(even));
    store(fragments[1], vector, as<Words>(odd));
  }
};

/// Calls `prepare(group, is_b, index, plane)` for each register of A and B, and `add(a, b, target)` for each pair of
/// groups.
template <class Prepare, class Add>
[[gnu::always_inline]] inline void for_each_group(Product product, const Fragment* a, const Fragment* b, Fragment* sums,
                                                  const Prepare& prepare, const Add& add) {
  const unsigned row_groups = product.row_groups, depth = product.depth;
  Group rows[2], columns;
  for (unsigned index = 0; index < depth; ++index) {
    for (unsigned group = 0; group < row_groups; ++group) prepare(rows[group], std::false_type(), index, rows_of(*a++));
  }
  const bool is_half = product.sum == Element::F16;
  for (unsigned left = product.column_groups; left > 0; --left) {
    for (unsigned index = 0; index < depth; ++index) prepare(columns, std::true_type(), index, columns_of(*b++));
    for (unsigned group = 0; group < row_groups; ++group, sums += is_half ? 1 : 2)
      add(rows[group], columns, Target{sums, is_half});
  }
}

/// Calls `use(pair, vector, reals)` for all of a register. fp8 may be of either kind.
template <Element kElement, class Use>
[[gnu::always_inline]] inline void for_each_pair(Element element, Plane plane, const Use& use) {
  if constexpr (kElement == Element::E4M3) {
    if (element == Element::E5M2) return for_each_pair<Element::E5M2>(element, plane, use);
  }
  unrolled<kPairs<kElement> * kVectors>([&](auto index) {
    [[clang::always_inline]] use(index / kVectors, index % kVectors,
                                 reals_in<kElement, index / kVectors>(plane.at[index % kVectors]));
  });
}

template <Element kElement>
constexpr unsigned kPlanesPerStep = kElement == Element::TF32 ? 1 : 2;

template <Element kElement>
[[gnu::always_inline]] inline void put_values(Group& group, unsigned step, unsigned vector, Reals reals, bool negates) {
  const uint32_t sign = negates ? 1U << 31 : 0;
  group.values[step * kPlanesPerStep<kElement>].at[vector] = as<Words>(reals.low) ^ sign;
  if (kPlanesPerStep<kElement> == 2) group.values[2 * step + 1].at[vector] = as<Words>(reals.high) ^ sign;
}

template <class Step>
[[gnu::always_inline]] inline void add_plainly(const Group& a, const Group& b, unsigned planes, Target target,
                                               const Step& step) {
  for (unsigned first = 0; first < kVectors; first += kPlainRows) {
    Sums<Floats, kPlainRows> sums;
    unrolled<kPlainRows>([&](auto row) {
      const Reals old = target.read(first + row);
      sums.at[row][0] = old.low, sums.at[row][1] = old.high;
    });
    sweep(sums, first, a.values, b.values, planes, step);
    unrolled<kPlainRows>([&](auto row) { target.write(first + row, sums.at[row][0], sums.at[row][1]); });
  }
}

template <Element kElement>
[[gnu::noinline]] void multiply_plainly(Product product, const Fragment* a, const Fragment* b, Fragment* sums) {
  constexpr bool kIsPacked = kElement == Element::BF16 && kHasBfloat16Products;
  const auto prepare = [&](Group& group, auto is_b, unsigned index, Plane plane) {
    const bool negates = is_b && product.negates;
    if constexpr (kIsPacked) {
      unrolled<kVectors>([&](auto at) { group.values[index].at[at] = plane.at[at] ^ (negates ? 0x80008000 : 0); });
    } else {
      for_each_pair<kElement>(is_b ? product.b : product.a, plane, [&](unsigned pair, unsigned vector, Reals reals) {
        put_values<kElement>(group, index * kPairs<kElement> + pair, vector, reals, negates);
      });
    }
  };
  const unsigned planes = product.depth * (kIsPacked ? 1 : kPairs<kElement> * kPlanesPerStep<kElement>);
  for_each_group(product, a, b, sums, prepare, [&](const Group& rows, const Group& columns, Target target) {
    add_plainly(rows, columns, planes, target, [](Floats& sum, auto x, auto y) {
      if constexpr (kIsPacked) {
        sum = add_bfloat16_products(sum, x, y);
      } else {
        sum += as<Floats>(x) * as<Floats>(y);
      }
    });
  });
}

// The exponents that stand for zero, and for an infinity or a NaN. No sum of two overflows.
constexpr int16_t kZero = -1000, kNotFinite = 4000;

/// Each lane's two, as 16-bit numbers. The second of a tf32 is that of zero.
template <Element kElement>
[[gnu::always_inline]] inline Words exponents_of(Reals reals, int16_t least) {
  auto low = as<Words>(reals.low);
  // A subnormal tf32 may have nothing in its upper half.
  if (kElement == Element::TF32) low |= ((low & 0xffff) + 0xffff) & 0x10000;
  const auto tops = as<Shorts>((low >> 16 | (as<Words>(reals.high) & 0xffff0000)) & 0x7fff7fff);
  const Shorts exponents = __builtin_elementwise_max((tops >> 7) - 127, Shorts{} + least);
  return as<Words>(exponents + ((tops == 0) & kZero) + ((tops >= 0x7f80) & kNotFinite));
}

/// Some steps of both operands, which a tensor core adds up at once.
struct Block {
  const BlockRule& rule;
  const Plane *a, *b;
  unsigned planes;
  const Plane *a_exponents, *b_exponents;
  unsigned steps;

  /// Mends the totals that are marked.
  [[gnu::noinline, gnu::cold]] Floats add_slowly(unsigned vector, unsigned parity, Floats old, Floats totals,
                                                 Ints marks) const {
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      if (!marks[lane]) continue;
      float x[Group::kMostSteps * kQuad], y[Group::kMostSteps * kQuad];
      for (unsigned k = 0; k < planes * kQuad; ++k) {
        x[k] = as<float>(word_in_row(a[k / kQuad], (vector * kLanes + lane) / kQuad, k % kQuad));
        y[k] = as<float>(word_in_column(b[k / kQuad], lane % kQuad * 2 + parity, k % kQuad));
      }
      totals[lane] = add_block(rule, {x, planes * kQuad}, {y, planes * kQuad}, old[lane]);
    }
    return totals;
  }

  /// As add_block does. Between these exponents, floats hold each product that counts exactly, and the total is normal.
  /// Sixteen products of 25 fraction bits fit in an integer, but only just, so the old sum may overflow it.
  template <bool kIntoHalf>
  [[gnu::always_inline]] void add_to(Target target, unsigned first) const {
    constexpr int kLeast = -100, kMost = 120;
    constexpr uint32_t kRiskyTotal = (1U << 31) - (1U << 26);
    Sums<Shorts, kExactRows> largest;
    largest.for_each([](Shorts& each, unsigned, unsigned) { each = Shorts{} + kZero; });
    sweep(largest, first, a_exponents, b_exponents, steps, [](Shorts& each, Words x, Words y) {
      each = __builtin_elementwise_max(each, as<Shorts>(x) + as<Shorts>(y));
    });

    struct Aligned {
      Floats scale;
      Words units;
    };
    Sums<Aligned, kExactRows> sums;
    Sums<Ints, kExactRows> exponents;
    const auto old_sum = [&](unsigned row, unsigned parity) {
      const Reals old = Target{target.fragments, kIntoHalf}.read(first + row);
      return parity ? old.high : old.low;
    };
    sums.for_each([&](Aligned& sum, unsigned row, unsigned parity) {
      const Floats old = old_sum(row, parity);
      const auto size = as<Ints>(as<Words>(old) & 0x7fffffff);
      const Shorts pair = largest.at[row][parity];
      const Ints of_products = as<Ints>(__builtin_elementwise_max(pair, as<Shorts>(as<Words>(pair) << 16))) >> 16;
      Ints of_old = (size >> 23) - 127;
      if (kIntoHalf) of_old = __builtin_elementwise_max(of_old, Ints{} + rule.least_sum_exponent());
      Ints exponent = __builtin_elementwise_max(of_products, of_old + ((size == 0) & kZero));
      // Where all is zero, any will do.
      exponent = kIntoHalf ? __builtin_elementwise_max(exponent, Ints{} + rule.least_exponent())
                           : exponent & (exponent > kZero / 2);
      exponents.at[row][parity] = exponent;
      sum.scale = as<Floats>(as<Words>(127 + rule.fraction_bits - exponent) << 23);
      sum.units = as<Words>(truncate(old * sum.scale));
    });
    sweep(sums, first, a, b, planes, [](Aligned& sum, Words x, Words y) {
      sum.units += as<Words>(truncate(as<Floats>(x) * as<Floats>(y) * sum.scale));
    });

    Sums<Floats, kExactRows> totals;
    Sums<Ints, kExactRows> marks;
    Ints any_marks{};
    const uint32_t kept = UINT32_MAX << (rule.fraction_bits < 23 ? 23 - rule.fraction_bits : 0);
    totals.for_each([&](Floats& total, unsigned row, unsigned parity) {
      const Words units = sums.at[row][parity].units;
      const Ints exponent = exponents.at[row][parity];
      const auto size = as<Words>(__builtin_elementwise_abs(as<Ints>(units)));
      // Without the bit below a float's last, the conversion rounds down. A half needs a trace of what is lost.
      const Words cut = !kIntoHalf        ? size & ~(size >> 24)
                        : size >> 24 == 0 ? size
                                          : (size | ((size & 127) + 127)) & ~127;
      const auto unit = as<Floats>(as<Words>(127 - rule.fraction_bits + exponent) << 23);
      const auto magnitude = as<Words>(__builtin_convertvector(as<Ints>(cut), Floats) * unit);
      total = as<Floats>((kIntoHalf ? magnitude : magnitude & kept) | (units & 1U << 31));
      any_marks |= marks.at[row][parity] = (exponent < kLeast) | (exponent > kMost) | (size >= kRiskyTotal);
    });
    if (__builtin_reduce_or(any_marks < 0)) [[unlikely]] {
      totals.for_each([&](Floats& total, unsigned row, unsigned parity) {
        total = add_slowly(first + row, parity, old_sum(row, parity), total, marks.at[row][parity]);
      });
    }
    unrolled<kExactRows>([&](auto row) {
      Target{target.fragments, kIntoHalf}.write(first + row, totals.at[row][0], totals.at[row][1]);
    });
  }

  [[gnu::noinline]] void add_to(Target target) const {
    for (unsigned first = 0; first < kVectors; first += kExactRows)
      target.is_half ? add_to<true>(target, first) : add_to<false>(target, first);
  }
};

int16_t least_exponent(Element element) {
  return element == Element::E4M3 ? -6 : element == Element::BF16 || element == Element::TF32 ? -126 : -14;
}

template <Element kElement>
[[gnu::noinline]] void multiply_exactly(Product product, const Fragment* a, const Fragment* b, Fragment* sums) {
  constexpr bool kIsFp8 = kPairs<kElement> == 2;
  const bool is_old = !product.of_warpgroup && (product.sums == TensorSums::Ampere || product.sums == TensorSums::Ada);
  // Hopper has no `mma` of fp8. It widens the first two of each four to halves, and then the others, sums those from
  // zero, and adds C last.
  const bool is_widened = kIsFp8 && !product.of_warpgroup && !is_old;
  const BlockRule rule = {.fraction_bits = kIsFp8 && !is_widened ? 13
                                           : is_old              ? 24
                                                                 : 25,
                          .least_a_exponent = least_exponent(is_widened ? Element::F16 : product.a),
                          .least_b_exponent = least_exponent(is_widened ? Element::F16 : product.b),
                          .into_half = product.sum == Element::F16,
                          .is_sparse = product.is_sparse != 0};
  const unsigned depth = product.depth, steps = depth * kPairs<kElement>;
  const unsigned most_registers = (is_old ? 1 : 2) << product.is_sparse;
  const unsigned block_steps =
      is_widened ? depth : (depth < most_registers ? depth : most_registers) * kPairs<kElement>;

  const auto prepare = [&](Group& group, auto is_b, unsigned index, Plane plane) {
    for_each_pair<kElement>(is_b ? product.b : product.a, plane, [&](unsigned pair, unsigned vector, Reals reals) {
      const unsigned step = is_widened ? pair * depth + index : index * kPairs<kElement> + pair;
      put_values<kElement>(group, step, vector, reals, is_b && product.negates);
      group.exponents[step].at[vector] =
          exponents_of<kElement>(reals, is_b ? rule.least_b_exponent : rule.least_a_exponent);
    });
  };
  for_each_group(product, a, b, sums, prepare, [&](const Group& rows, const Group& columns, Target target) {
    Fragment apart[2];
    const Target running = is_widened ? Target{apart, target.is_half} : target;
    if (is_widened) std::memset(apart, 0, sizeof apart);
    for (unsigned step = 0; step < steps; step += block_steps) {
      const unsigned plane = step * kPlanesPerStep<kElement>;
      Block{rule,
            &rows.values[plane],
            &columns.values[plane],
            block_steps * kPlanesPerStep<kElement>,
            &rows.exponents[step],
            &columns.exponents[step],
            block_steps}
          .add_to(running);
    }
    for (unsigned vector = 0; vector < kVectors && is_widened; ++vector) {
      const auto add = [](Floats x, Floats y) {
        const Floats sum = x + y;
        return sum == sum ? sum : as<Floats>(Words{} + 0x7fffffff);  // NOLINT(misc-redundant-expression)
      };
      const Reals old = target.read(vector), more = running.read(vector);
      target.write(vector, add(old.low, more.low), add(old.high, more.high));
    }
  });
}

template <Element kElement>
void multiply_reals(Product product, const Fragment* a, const Fragment* b, Fragment* sums) {
  // Plain sums could not tell a zero from an element that is left out.
  const bool is_plain = product.sums == TensorSums::Plain && !product.is_sparse;
  (is_plain ? multiply_plainly<kElement> : multiply_exactly<kElement>)(product, a, b, sums);
}

/// Either operand may be of the signed kind instead.
template <Element kUnsigned, Element kSigned>
[[gnu::noinline]] void multiply_integers(Product product, const Fragment* a, const Fragment* b, Fragment* sums) {
  constexpr bool kIsBits = kUnsigned == Element::B1;
  const auto prepare = [&](Group& group, auto is_b, unsigned index, Plane plane) {
    const bool is_signed = (is_b ? product.b : product.a) == kSigned;
    unrolled<kPairs<kSigned> * kVectors>([&](auto at) {
      const Words words = plane.at[at % kVectors];
      group.values[index * kPairs<kSigned> + at / kVectors].at[at % kVectors] =
          kIsBits     ? words
          : is_signed ? shorts_in<kSigned, at / kVectors>(words)
                      : shorts_in<kUnsigned, at / kVectors>(words);
    });
  };
  for_each_group(product, a, b, sums, prepare, [&](const Group& rows, const Group& columns, Target target) {
    for (unsigned first = 0; first < kVectors; first += kPlainRows) {
      Sums<Ints, kPlainRows> totals{};
      sweep(totals, first, rows.values, columns.values, product.depth * kPairs<kSigned>,
            [&](Ints& sum, Words x, Words y) {
              sum = kIsBits ? sum + as<Ints>(__builtin_elementwise_popcount(product.xors ? x ^ y : x & y))
                            : add_short_products(sum, x, y);
            });
      totals.for_each([&](Ints total, unsigned row, unsigned parity) {
        const Words old = load(target.fragments[parity], first + row);
        store(target.fragments[parity], first + row,
              product.saturates ? as<Words>(__builtin_elementwise_add_sat(as<Ints>(old), total))
                                : old + as<Words>(total));
      });
    }
  });
}

/// A chain of fused multiply-adds.
[[gnu::noinline]] void multiply_doubles(Product product, const Fragment* a, const Fragment* b, Fragment* sums) {
  constexpr unsigned kLines = abi::kWarpSize / kQuad;
  const auto value = [](const Fragment* pair, unsigned lane) {
    return as<double>(pair[0][lane] | uint64_t{pair[1][lane]} << 32);
  };
  const unsigned row_groups = product.row_groups, depth = product.depth * kQuad;
  double columns[kMostDepth * kQuad][kLines];
  for (unsigned k = 0; k < depth; ++k) {
    for (unsigned column = 0; column < kLines; ++column)
      columns[k][column] = value(b + k / kQuad * 2, column * kQuad + k % kQuad);
  }
  for (unsigned group = 0; group < row_groups; ++group, sums += 4) {
    for (unsigned quad = 0; quad < abi::kWarpSize; quad += kQuad) {
      Vector<double, kLines> row, factors;
      unrolled<kLines>([&](auto column) { row[+column] = value(sums + column % 2 * 2, quad + column / 2); });
      for (unsigned k = 0; k < depth; ++k) {
        const double factor = value(a + (k / kQuad * row_groups + group) * 2, quad + k % kQuad);
        unrolled<kLines>([&](auto column) { factors[+column] = factor; });
        row = __builtin_elementwise_fma(factors, __builtin_bit_cast(decltype(row), columns[k]), row);
      }
      unrolled<kLines>([&](auto column) {
        const auto bits = as<uint64_t, double>(row[+column]);
        sums[column % 2 * 2][quad + column / 2] = bits;
        sums[column % 2 * 2 + 1][quad + column / 2] = bits >> 32;
      });
    }
  }
}

}  // namespace

template <>
void multiply_tiles<kVersion>(Product product, const Fragment* a, const Fragment* b, Fragment* sums) {
  switch (product.a) {
    using enum Element;
    case F16: return multiply_reals<F16>(product, a, b, sums);
    case BF16: return multiply_reals<BF16>(product, a, b, sums);
    case TF32: return multiply_reals<TF32>(product, a, b, sums);
    case E4M3:
    case E5M2: return multiply_reals<E4M3>(product, a, b, sums);
    case U8:
    case S8: return multiply_integers<U8, S8>(product, a, b, sums);
    case U4:
    case S4: return multiply_integers<U4, S4>(product, a, b, sums);
    case B1: return multiply_integers<B1, B1>(product, a, b, sums);
    default: return multiply_doubles(product, a, b, sums);
  }
}

}  // namespace lockstep::launch
