// Device functions' parameters, results and call arguments. They travel as words, and unless their address is taken
// those words live like registers.
#pragma once

#include <cstdint>
#include <span>

#include "compiler/lift/value.h"
#include "compiler/ptx/syntax.h"

namespace lockstep::lift {

class FunctionLifter;

struct Shape {
  /// U32 or U64.
  Type word;
  uint32_t count;

  uint32_t bytes() const { return count * bytes_of(word); }
};

/// The operand must be a register or a `.param` variable of a device function or a call.
Shape shape_of(const ptx::Module& syntax, const ptx::Operand& operand);

/// The same bytes as words of another size.
Values regroup(std::span<const Value> words, Type word);

/// The whole operand, which may also be a literal, in a shape of its own size.
Values read_words(FunctionLifter& function, const ptx::Operand& operand, Shape shape);
void write_words(FunctionLifter& function, const ptx::Operand& operand, std::span<const Value> words);

/// Part of a `.param` variable that is not in the frame.
Value read_parameter(FunctionLifter& function, uint32_t variable, uint32_t offset, Type type);
void write_parameter(FunctionLifter& function, uint32_t variable, uint32_t offset, Value value);

}  // namespace lockstep::lift
