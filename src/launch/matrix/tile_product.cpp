#include "launch/matrix/tile_product.h"

#include "launch/matrix/planes.h"
#include "launch/matrix/vector_block.h"

namespace lockstep::launch {
namespace {

using abi::Product;
using abi::TensorSums;

/// One group of rows or of columns. A step is a pair of elements in each lane, or one tf32.
struct Group {
  static constexpr unsigned kMostSteps = 2 * kMostDepth;
  Plane values[2 * kMostSteps];
  Plane exponents[kMostSteps];
  bool is_finite;
};

/// Calls `prepare(group, is_b, plane_of)` for each group of A and B, where `plane_of(index)` gives its registers. Calls
/// `add(a, b, target)` for each pair of them.
template <class Prepare, class Add>
[[gnu::always_inline]] inline void for_each_group(Product product, const Fragment* a, const Fragment* b, Fragment* sums,
                                                  const Prepare& prepare, const Add& add) {
  const unsigned row_groups = product.row_groups;
  Group rows[2], columns;
  for (unsigned group = 0; group < row_groups; ++group)
    prepare(rows[group], std::false_type(), [&](unsigned index) { return rows_of(a[index * row_groups + group]); });
  const bool is_half = product.sum == Element::F16;
  for (unsigned left = product.column_groups; left > 0; --left, b += product.depth) {
    prepare(columns, std::true_type(), [&](unsigned index) { return columns_of(b[index]); });
    for (unsigned group = 0; group < row_groups; ++group, sums += is_half ? 1 : 2)
      add(rows[group], columns, Target{sums, is_half});
  }
}

template <Element kElement>
constexpr unsigned kPlanesPerStep = kElement == Element::TF32 ? 1 : 2;

/// Fills in a step's values, and calls `use(vector, reals)` for each part of them. fp8 may be of either kind.
template <Element kElement, unsigned kPair, class Use>
[[gnu::always_inline]] inline void put_reals(Group& group, unsigned step, Element element, Plane plane,
                                             const Use& use) {
  if constexpr (kElement == Element::E4M3) {
    if (element == Element::E5M2) return put_reals<Element::E5M2, kPair>(group, step, element, plane, use);
  }
  unrolled<kVectors>([&](auto vector) {
    const Reals reals = reals_in<kElement, kPair>(plane.at[vector]);
    group.values[step * kPlanesPerStep<kElement>].at[vector] = as<Words>(reals.low);
    if (kPlanesPerStep<kElement> == 2) group.values[2 * step + 1].at[vector] = as<Words>(reals.high);
    [[clang::always_inline]] use(vector, reals);
  });
}

template <Element kElement>
[[gnu::noinline]] void multiply_plainly(Product product, const Fragment* a, const Fragment* b, Fragment* sums) {
  constexpr bool kIsPacked = kElement == Element::BF16 && kHasBfloat16Products;
  const auto prepare = [=](Group& group, auto is_b, auto plane_of) {
    for (unsigned index = 0; index < product.depth; ++index) {
      const Plane plane = plane_of(index);
      unrolled<kPairs<kElement>>([&](auto pair) {
        if (kIsPacked) return void(group.values[index] = plane);
        put_reals<kElement, pair>(group, index * kPairs<kElement> + pair, is_b ? product.b : product.a, plane,
                                  [](unsigned, Reals) {});
      });
    }
  };
  const unsigned planes = product.depth * (kIsPacked ? 1 : kPairs<kElement> * kPlanesPerStep<kElement>);
  for_each_group(product, a, b, sums, prepare, [&](const Group& rows, const Group& columns, Target target) {
    for (unsigned first = 0; first < kVectors; first += kMostRows) {
      Sums<Floats, kMostRows> totals;
      unrolled<kMostRows>([&](auto row) {
        const Reals old = target.read(first + row);
        totals.at[row][0] = old.low, totals.at[row][1] = old.high;
      });
      sweep(totals, first, rows.values, columns.values, planes, [](Floats& sum, auto x, auto y) {
        if constexpr (kIsPacked) {
          sum = add_bfloat16_products(sum, x, y);
        } else {
          sum += as<Floats>(x) * as<Floats>(y);
        }
      });
      unrolled<kMostRows>([&](auto row) { target.write(first + row, totals.at[row][0], totals.at[row][1]); });
    }
  });
}

constexpr int least_exponent(Element element) {
  return element == Element::E4M3 ? -6 : element == Element::BF16 || element == Element::TF32 ? -126 : -14;
}

/// By ordinary addition.
void add_sums(Target more, Target target) {
  const auto add = [](Floats x, Floats y) {
    const Floats sum = x + y;
    return sum == sum ? sum : as<Floats>(Words{} + 0x7fffffff);  // NOLINT(misc-redundant-expression)
  };
  for (unsigned vector = 0; vector < kVectors; ++vector) {
    const Reals x = target.read(vector), y = more.read(vector);
    target.write(vector, add(x.low, y.low), add(x.high, y.high));
  }
}

template <Element kElement>
[[gnu::noinline]] void multiply_exactly(Product product, const Fragment* a, const Fragment* b, Fragment* sums) {
  constexpr bool kIsFp8 = kPairs<kElement> == 2;
  const bool is_old = !product.of_warpgroup && (product.sums == TensorSums::Ampere || product.sums == TensorSums::Ada);
  // Hopper has no `mma` of fp8. It widens the first two of each four to halves, and then the others, sums those from
  // zero, and adds C last.
  const bool is_widened = kIsFp8 && !product.of_warpgroup && !is_old;
  const auto least = [&](Element element) {
    return least_exponent(is_widened ? Element::F16 : kIsFp8 ? element : kElement);
  };
  const BlockRule rule = {.fraction_bits = kIsFp8 && !is_widened ? 13
                                           : is_old              ? 24
                                                                 : 25,
                          .least_a_exponent = least(product.a),
                          .least_b_exponent = least(product.b),
                          .into_half = product.sum == Element::F16,
                          .is_sparse = product.is_sparse != 0};
  const unsigned depth = product.depth, steps = depth * kPairs<kElement>;
  const unsigned most_registers = (is_old ? 1 : 2) << product.is_sparse;
  const unsigned block_steps =
      is_widened ? depth : (depth < most_registers ? depth : most_registers) * kPairs<kElement>;

  const auto prepare = [=](Group& group, auto is_b, auto plane_of) {
    const Element element = is_b ? product.b : product.a;
    Shorts largest{};
    for (unsigned index = 0; index < depth; ++index) {
      const Plane plane = plane_of(index);
      unrolled<kPairs<kElement>>([&](auto pair) {
        const unsigned step = is_widened ? pair * depth + index : index * kPairs<kElement> + pair;
        put_reals<kElement, pair>(group, step, element, plane, [&](unsigned vector, Reals reals) {
          group.exponents[step].at[vector] =
              exponents_of<kElement>(plane.at[vector], reals, least(element), is_b, largest);
        });
      });
    }
    group.is_finite = are_finite<kElement>(largest);
  };
  for_each_group(product, a, b, sums, prepare, [&](const Group& rows, const Group& columns, Target target) {
    Fragment apart[2];
    const Target running = is_widened ? Target{apart, target.is_half} : target;
    if (is_widened) std::memset(apart, 0, sizeof apart);
    for (unsigned step = 0; step < steps; step += block_steps) {
      const unsigned plane = step * kPlanesPerStep<kElement>;
      Block(rule, {&rows.values[plane], &columns.values[plane], block_steps * kPlanesPerStep<kElement>},
            {&rows.exponents[step], &columns.exponents[step], block_steps}, rows.is_finite && columns.is_finite)
          .add_to(running);
    }
    if (is_widened) add_sums(running, target);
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
  const auto prepare = [=](Group& group, auto is_b, auto plane_of) {
    const bool is_signed = (is_b ? product.b : product.a) == kSigned;
    for (unsigned index = 0; index < product.depth; ++index) {
      const Plane plane = plane_of(index);
      unrolled<kPairs<kSigned> * kVectors>([&](auto at) {
        const Words words = plane.at[at % kVectors];
        group.values[index * kPairs<kSigned> + at / kVectors].at[at % kVectors] =
            kIsBits     ? words
            : is_signed ? shorts_in<kSigned, at / kVectors>(words)
                        : shorts_in<kUnsigned, at / kVectors>(words);
      });
    }
  };
  for_each_group(product, a, b, sums, prepare, [&](const Group& rows, const Group& columns, Target target) {
    for (unsigned first = 0; first < kVectors; first += kMostRows) {
      Sums<Ints, kMostRows> totals{};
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

/// Which NaN a GPU's fused multiply-add gives. CPUs differ in that.
double choose_nan(double a, double b, double c) {
  constexpr uint64_t kQuiet = uint64_t{1} << 51, kDefault = uint64_t{0xfff8} << 48;
  for (const double operand : {b, c, a}) {
    if (__builtin_isnan(operand)) return as<double>(as<uint64_t>(operand) | kQuiet);
  }
  return as<double>(kDefault);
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
        auto next = __builtin_elementwise_fma(factors, __builtin_bit_cast(decltype(row), columns[k]), row);
        if (__builtin_reduce_or(next != next)) [[unlikely]] {  // NOLINT(misc-redundant-expression)
          for (unsigned column = 0; column < kLines; ++column) {
            if (__builtin_isnan(next[column])) next[column] = choose_nan(factor, columns[k][column], row[column]);
          }
        }
        row = next;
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
