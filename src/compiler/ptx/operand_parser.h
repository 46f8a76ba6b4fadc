#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "compiler/ptx/declarations.h"

namespace lockstep::ptx {

/// Parses operands into a function, and notes there what they refer to.
class OperandParser {
 public:
  OperandParser(ParserState& state, Function& function) : state_(state), lexer_(state.lexer), function_(function) {}

  /// The comma-separated operands up to a semicolon, which is left. In a call, naming a function does not take its
  /// address.
  OperandRange parse_operands(bool in_call);

  /// Comma-separated labels, which no variable of the same name hides.
  OperandRange parse_labels() { return parse_list(&OperandParser::parse_label); }

  /// A register or other name, perhaps negated. Returns its index in Function::operands.
  uint32_t parse_guard();

  /// The operand that names a register, variable or function.
  Operand refer_to(const Symbol& symbol, std::string_view text);

  OperandRange store(std::span<const Operand> operands);

  /// The operands stored since the last call whose names are not declared, and so must be labels.
  std::vector<uint32_t> take_label_uses() { return std::exchange(label_uses_, {}); }

 private:
  using ParseOne = Operand (OperandParser::*)();

  OperandRange parse_list(ParseOne parse_one);
  Operand parse_group(OperandKind kind, std::string_view closer, ParseOne parse_one);
  Operand parse_operand();
  Operand parse_address();
  Operand parse_vector_or_scalar();
  Operand parse_scalar();
  Operand parse_name();
  Operand parse_label();
  uint64_t parse_offset();
  void note_address_use(const Operand& operand);

  ParserState& state_;
  Lexer& lexer_;
  Function& function_;
  bool in_call_ = false;
  /// The operands of the lists that are still open.
  std::vector<Operand> pending_;
  std::vector<uint32_t> label_uses_;
};

}  // namespace lockstep::ptx
