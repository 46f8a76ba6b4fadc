#include "compiler/lift/integer_math.h"

namespace lockstep::lift {

Value shift_left(Value a, Value amount) { return select(amount < a.bits(), a << (amount & (a.bits() - 1)), 0); }

Value shift_right(Value a, Value amount) {
  if (is_signed(a.type())) return a >> min(amount, a.bits() - 1);
  return select(amount < a.bits(), a >> (amount & (a.bits() - 1)), 0);
}

Value low_bits(Type type, Value count) { return ~shift_left(constant(count.builder(), type, ~uint64_t{0}), count); }

Value extend_low_bits(Value a, Value count) {
  if (!is_signed(a.type())) return a & low_bits(a.type(), count);
  const Value unwanted = subtract_from(a.bits(), min(count, a.bits()));
  return shift_right(shift_left(a, unwanted), unwanted);
}

Value clamp_to_width(Value a, unsigned bits, bool is_signed) {
  const bool source_is_signed = ptx::is_signed(a.type());
  const unsigned magnitude_bits = bits - is_signed;
  if (magnitude_bits < a.bits() - source_is_signed) a = min(a, ones(magnitude_bits));
  if (source_is_signed && !is_signed) return max(a, 0);
  return source_is_signed && bits < a.bits() ? max(a, ~ones(magnitude_bits)) : a;
}

}  // namespace lockstep::lift
