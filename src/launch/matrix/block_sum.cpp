#include "launch/matrix/block_sum.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace lockstep::launch {
namespace {

int exponent_of(float value, int least) {
  return std::max(static_cast<int>(std::bit_cast<uint32_t>(value) >> 23 & 0xff) - 127, least);
}

double power_of_two(int exponent) { return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52); }

}  // namespace

float add_block(const BlockRule& rule, std::span<const float> a, std::span<const float> b, float sum) {
  constexpr uint32_t kNan = 0x7fffffff, kAbsent = 0x80000000;
  int largest = sum == 0 ? rule.least_exponent() : exponent_of(sum, rule.least_sum_exponent());
  double plain = sum;
  for (size_t k = 0; k < a.size(); ++k) {
    if (rule.is_sparse && std::bit_cast<uint32_t>(a[k]) == kAbsent) continue;
    plain += double{a[k]} * b[k];
    if (a[k] != 0 && b[k] != 0)
      largest = std::max(largest, exponent_of(a[k], rule.least_a_exponent) + exponent_of(b[k], rule.least_b_exponent));
  }
  if (!std::isfinite(plain)) return std::isnan(plain) ? std::bit_cast<float>(kNan) : static_cast<float>(plain);

  const double scale = power_of_two(rule.fraction_bits - largest);
  auto units = static_cast<int64_t>(sum * scale);
  for (size_t k = 0; k < a.size(); ++k) units += a[k] == 0 ? 0 : static_cast<int64_t>(scale * a[k] * b[k]);
  const double total = static_cast<double>(units) * power_of_two(largest - rule.fraction_bits);
  if (std::abs(total) >= 0x1p128) return static_cast<float>(total);

  const auto nearest = static_cast<float>(total);
  uint32_t bits = std::bit_cast<uint32_t>(nearest) - (std::abs(nearest) > std::abs(total));
  if (rule.into_half) return std::bit_cast<float>(bits | (nearest != total));
  bits &= UINT32_MAX << std::max(23 - rule.fraction_bits, 0);
  return std::bit_cast<float>(bits << 1 == 0 ? 0 : bits);
}

}  // namespace lockstep::launch
