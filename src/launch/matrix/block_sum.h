// How a tensor core adds a block of products to a sum. This is the definition, for any numbers.
//
// The products are exact, and not normalised: each has the sum of its factors' exponents. They and the old sum are cut
// toward zero a fixed number of bits below the largest of those exponents, and then added exactly. The total is cut
// toward zero to a float, or rounded to the nearest half.
#pragma once

#include <span>

namespace lockstep::launch {

struct BlockRule {
  /// How many are kept below the largest exponent.
  int fraction_bits;
  /// What a subnormal element of A or of B counts as.
  int least_a_exponent, least_b_exponent;
  bool into_half;
  /// An element of A that is -0 is not there.
  bool is_sparse;

  int least_sum_exponent() const { return into_half ? -14 : -126; }
  /// The terms are never aligned to a smaller one.
  int least_exponent() const { return into_half ? -21 : -133; }
};

/// For a sum of halves, the result is a float that rounds as the exact total does.
float add_block(const BlockRule& rule, std::span<const float> a, std::span<const float> b, float sum);

}  // namespace lockstep::launch
