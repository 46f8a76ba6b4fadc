// Integer operations that several families share. Every amount is a U32 of any size.
#pragma once

#include "compiler/lift/value.h"

namespace lockstep::lift {

/// An amount past the width shifts every bit out.
Value shift_left(Value a, Value amount);
Value shift_right(Value a, Value amount);

/// A value of the type with its lowest `count` bits set.
Value low_bits(Type type, Value count);

/// The lowest `count` bits, extended as the value's type says.
Value extend_low_bits(Value a, Value count);

/// The nearest value that a signed or unsigned integer of that width can hold, in the value's own type.
Value clamp_to_width(Value a, unsigned bits, bool is_signed);

}  // namespace lockstep::lift
