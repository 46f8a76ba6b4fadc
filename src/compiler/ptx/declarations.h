// Declarations of variables, at any scope.
#pragma once

#include <optional>
#include <unordered_set>
#include <vector>

#include "compiler/ptx/lexer.h"
#include "compiler/ptx/scopes.h"
#include "compiler/ptx/syntax.h"

namespace lockstep::ptx {

/// What the parts of the parser share.
struct ParserState {
  Lexer lexer;
  Module module;
  Scopes scopes;
  /// The names whose definition so far is weak, and gives way to one that is not.
  std::unordered_set<std::string_view> weakly_defined;
};

/// What stands between a state space and a name, as in `.align 8 .v2 .f32`.
struct Specifiers {
  bool managed = false;
  /// A texture or surface reference, which is an abi::Texture.
  bool is_reference = false;
  Type type = Type::B8;
  uint32_t elements = 1;
  uint64_t alignment = 0;
};

enum class Linkage { Own, External, Weak };

std::optional<StateSpace> accept_state_space(Lexer& lexer);

Specifiers parse_specifiers(Lexer& lexer);

/// Parses a name with any dimensions and initial value, and returns the variable's index in the module.
uint32_t parse_variable(ParserState& state, StateSpace space, const Specifiers& specifiers, Linkage linkage);

/// Parses from after the state space to the semicolon.
std::vector<uint32_t> parse_variables(ParserState& state, StateSpace space, Linkage linkage);

/// Parses from after `.pragma` to the semicolon. No pragma changes a result.
void skip_pragma(Lexer& lexer);

/// Parses from after `.file`.
void parse_file(ParserState& state);

}  // namespace lockstep::ptx
