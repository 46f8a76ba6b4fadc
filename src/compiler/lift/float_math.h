// Correctly rounded arithmetic in every mode, and the short floating-point formats. The processor's own mode stays
// "to nearest": a result is rounded that way first, and then moved one step if the sign of its error says so.
#pragma once

#include <limits>

#include "compiler/lift/value.h"

namespace lockstep::lift {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

/// A binary floating-point format.
struct Format {
  unsigned exponent_bits;
  unsigned fraction_bits;

  constexpr int bias() const { return static_cast<int>(ones(exponent_bits - 1)); }
  constexpr uint64_t sign_bit() const { return uint64_t{1} << (exponent_bits + fraction_bits); }
  constexpr uint64_t infinity() const { return ones(exponent_bits) << fraction_bits; }
  double smallest_normal() const;
  double largest() const;
};

/// Of F16, BF16, TF32, F32 or F64.
Format format_of(Type type);

// On F32 or F64.
Value add(Value a, Value b, Rounding rounding);
Value multiply(Value a, Value b, Rounding rounding);
Value multiply_add(Value a, Value b, Value c, Rounding rounding);
Value divide(Value a, Value b, Rounding rounding);
Value square_root(Value a, Rounding rounding);

/// F16 or BF16 as an F32. Any other value is returned as it is.
Value widen(Value a);

/// An F32 or F64 as F16, BF16, F32 or F64. A NaN becomes the GPU's 0x7fff in the 16-bit formats.
Value round_to(Type type, Value a, Rounding rounding);

/// Rounds an integer to a multiple of 2^count, with ties to even, and divides it by that.
Value round_off_bits(Value bits, unsigned count);

/// Turns a subnormal number of any format into a zero of its sign.
Value flush_subnormal(Value a);

/// The H100's `.ftz` on a result: it rounds as if exponents had no limit, and then flushes. That rounding shows in
/// the same computation at twice the size, `doubled`.
Value flush_underflow(Value result, Value doubled);

/// The real within [low, high]. A NaN stays.
Value clamp_keeping_nan(Value a, double low, double high);

/// `.sat` and `.relu`, on reals.
Value saturate(Value a);
Value rectify(Value a);

}  // namespace lockstep::lift
