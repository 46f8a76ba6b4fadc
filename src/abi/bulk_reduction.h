// The arithmetic of `cp.reduce.async.bulk`, as measured on an H200.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>

#include "abi/bulk_copy.h"

namespace lockstep::abi {
namespace reductions {

template <class Integer>
Integer of_integers(BulkReduction reduction, Integer old, Integer operand) {
  switch (reduction) {
    case BulkReduction::None: return operand;
    case BulkReduction::Add: return static_cast<uint64_t>(old) + static_cast<uint64_t>(operand);
    case BulkReduction::Min: return std::min(old, operand);
    case BulkReduction::Max: return std::max(old, operand);
    case BulkReduction::Increment: return old >= operand ? 0 : old + 1;
    case BulkReduction::Decrement: return old == 0 || old > operand ? operand : old - 1;
    case BulkReduction::And: return old & operand;
    case BulkReduction::Or: return old | operand;
    case BulkReduction::Xor: break;
  }
  return old ^ operand;
}

inline uint16_t of_halves(BulkReduction reduction, bool is_brain, uint16_t old, uint16_t operand) {
  const auto widen = [&](uint16_t bits) {
    return is_brain ? std::bit_cast<float>(uint32_t{bits} << 16) : static_cast<float>(std::bit_cast<_Float16>(bits));
  };
  const float a = widen(old), b = widen(operand), sum = a + b;
  if (reduction == BulkReduction::Add ? std::isnan(sum) : std::isnan(a) && std::isnan(b)) return INT16_MAX;
  if (reduction == BulkReduction::Add) {
    const auto bits = std::bit_cast<uint32_t>(sum);
    return is_brain ? (bits + 0x7fff + (bits >> 16 & 1)) >> 16 : std::bit_cast<uint16_t>(static_cast<_Float16>(sum));
  }
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) ? operand : old;
  return (a == b ? std::signbit(a) : a < b) == (reduction == BulkReduction::Min) ? old : operand;
}

inline uint32_t add_floats(bool flushes, float old, float operand) {
  const auto flush = [&](float x) {
    return flushes && std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0F, x) : x;
  };
  const float sum = flush(flush(old) + flush(operand));
  return std::isnan(sum) ? INT32_MAX : std::bit_cast<uint32_t>(sum);
}

/// A NaN keeps its bits.
inline double add_doubles(double old, double operand) {
  if (std::isnan(old) || std::isnan(operand)) return std::isnan(operand) ? operand : old;
  return std::isnan(old + operand) ? -NAN : old + operand;
}

/// Applies `combine` to each element of two words.
template <class Element, class Combine>
uint64_t map(uint64_t old, uint64_t operand, const Combine& combine) {
  constexpr size_t kBytes = sizeof old;
  using Elements = std::array<Element, kBytes / sizeof(Element)>;
  const auto a = std::bit_cast<Elements>(old), b = std::bit_cast<Elements>(operand);
  std::array<decltype(combine(a[0], b[0])), a.size()> results;
  std::ranges::transform(a, b, results.begin(), combine);
  return std::bit_cast<uint64_t>(results);
}

inline uint64_t of_words(BulkReduction reduction, TensorElement element, uint64_t old, uint64_t operand) {
  using enum TensorElement;
  const auto integers = [&](auto a, auto b) { return of_integers(reduction, a, b); };
  switch (element) {
    case S32: return map<int32_t>(old, operand, integers);
    case U64: return map<uint64_t>(old, operand, integers);
    case S64: return map<int64_t>(old, operand, integers);
    case F16:
    case BF16:
      return map<uint16_t>(old, operand, [&](auto a, auto b) { return of_halves(reduction, element == BF16, a, b); });
    case F32:
    case F32Flushed:
      return map<float>(old, operand, [&](float a, float b) { return add_floats(element != F32, a, b); });
    case F64: return map<double>(old, operand, add_doubles);
    default: return map<uint32_t>(old, operand, integers);
  }
}

}  // namespace reductions

/// Stores or reduces one unit. A reduction is atomic in each element.
inline void put_unit(BulkReduction reduction, TensorElement element, std::byte* to, const std::byte* from) {
  if (reduction == BulkReduction::None) return (void)std::memmove(to, from, kBulkUnit);
  for (unsigned done = 0; done < kBulkUnit; done += sizeof(uint64_t)) {
    const std::atomic_ref word(*reinterpret_cast<uint64_t*>(to + done));
    uint64_t operand, old = word.load(std::memory_order_relaxed);
    std::memcpy(&operand, from + done, sizeof operand);
    while (!word.compare_exchange_weak(old, reductions::of_words(reduction, element, old, operand))) {
    }
  }
}

}  // namespace lockstep::abi
