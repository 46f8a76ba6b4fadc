// Literals and the C-like constant expressions built from them.
#pragma once

#include <cstdint>
#include <optional>

#include "compiler/ptx/lexer.h"
#include "compiler/ptx/types.h"

namespace lockstep::ptx {

struct Constant {
  /// S64, U64, F32 or F64.
  Type type = Type::S64;
  uint64_t bits = 0;
};

inline constexpr std::string_view kWarpSizeName = "WARP_SZ";

Constant parse_constant(Lexer& lexer);

/// A constant expression that must be an integer.
uint64_t parse_integer(Lexer& lexer);

/// One integer literal of at most 32 bits, whatever follows it.
uint32_t parse_count(Lexer& lexer);

/// The constant as an operand or initial value of that type. Empty if PTX does not allow the pairing.
std::optional<uint64_t> bits_as(Constant constant, Type type);

}  // namespace lockstep::ptx
