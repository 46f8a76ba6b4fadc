#include "compiler/ptx/declarations.h"

#include <algorithm>
#include <bit>

#include "abi/texture.h"
#include "compiler/ptx/constants.h"
#include "compiler/ptx/module_limits.h"

namespace lockstep::ptx {
namespace {

uint64_t parse_alignment(Lexer& lexer) {
  const uint32_t line = lexer.peek().line;
  const uint32_t alignment = parse_count(lexer);
  if (!std::has_single_bit(alignment)) fail_at(Blame::User, line, "an alignment must be a power of two");
  check_limit(alignment, kMaxAlignment, line, "this alignment");
  return alignment;
}

/// Returns whether `.managed` is among them.
bool parse_attributes(Lexer& lexer) {
  bool managed = false;
  lexer.expect("(");
  for (uint64_t depth = 1; depth > 0; lexer.take()) {
    if (lexer.at(TokenKind::End)) lexer.fail_expecting("')'");
    depth += lexer.at("(") - lexer.at(")");
    managed |= lexer.at(".managed");
  }
  return managed;
}

/// The sizes in bytes of an array, of its rows, and so on down to one element. An outer size of 0 is left open.
std::vector<uint64_t> parse_extents(Lexer& lexer, const Specifiers& specifiers) {
  const uint32_t line = lexer.peek().line;
  std::vector<uint64_t> extents;
  while (lexer.accept("[")) {
    extents.push_back(lexer.at("]") ? 0 : parse_integer(lexer));
    if (extents.size() > 1 && extents.back() == 0) lexer.fail("only an array's first dimension may be left open");
    check_limit(extents.size(), kMaxNesting, line, "the number of dimensions");
    lexer.expect("]");
  }
  if (specifiers.is_reference) extents.push_back(sizeof(abi::Texture));
  if (specifiers.elements > 1) extents.push_back(specifiers.elements);
  extents.push_back(bytes_of(specifiers.type));
  for (size_t level = extents.size() - 1; level-- > 0;) {
    if (__builtin_mul_overflow(extents[level], extents[level + 1], &extents[level])) extents[level] = UINT64_MAX;
    check_limit(extents[level], kMaxDataBytes, line, "this variable's size in bytes");
  }
  return extents;
}

class InitializerParser {
 public:
  InitializerParser(ParserState& state, Variable& variable, std::span<const uint64_t> extents)
      : state_(state), lexer_(state.lexer), variable_(variable), extents_(extents) {}

  /// Returns the number of bytes that the value spans.
  uint64_t parse(size_t level, uint64_t offset) {
    if (level + 1 == extents_.size()) {
      parse_element(offset);
      return extents_[level];
    }
    uint64_t used = 0;
    lexer_.expect("{");
    if (lexer_.accept("}")) return used;
    do {
      if (extents_[level] != 0 && used == extents_[level]) lexer_.fail("too many values for '{}'", variable_.name);
      parse(level + 1, offset + used);
      used += extents_[level + 1];
      check_limit(used, kMaxDataBytes, lexer_.peek().line, "this variable's size in bytes");
    } while (lexer_.accept(","));
    lexer_.expect("}");
    return used;
  }

 private:
  bool at_address() const { return lexer_.at(TokenKind::Name) && !lexer_.at(kWarpSizeName); }

  void parse_element(uint64_t offset) {
    const unsigned size = bytes_of(variable_.type);
    if (at_address()) {
      if (size != sizeof(uint64_t)) lexer_.fail("an address needs a 64-bit type");
      variable_.initial_addresses.push_back({offset, parse_address(), 0, size});
      return;
    }
    Constant constant = parse_constant(lexer_);
    if (lexer_.accept("(")) {
      // The constant is a mask that picks one byte of what follows.
      const unsigned shift = std::countr_zero(constant.bits) % 64;
      if (shift % 8 != 0 || constant.bits >> shift != 0xff) lexer_.fail("a mask must select one whole byte");
      constant = {};
      if (at_address()) {
        variable_.initial_addresses.push_back({offset, parse_address(), shift / 8, 1});
      } else {
        constant.bits = parse_integer(lexer_) >> shift & 0xff;
      }
      lexer_.expect(")");
    }
    const auto bits = bits_as(constant, variable_.type);
    if (!bits) lexer_.fail("this value does not suit the type .{}", name_of(variable_.type));
    append(offset, *bits, std::min<unsigned>(size, sizeof(uint64_t)));
  }

  Operand parse_address() {
    // Global and constant addresses are generic already.
    const bool generic = lexer_.at("generic") && lexer_.peek_second().text == "(";
    if (generic) {
      lexer_.take();
      lexer_.take();
    }
    const Token name = lexer_.expect(TokenKind::Name, "a name");
    const auto symbol = state_.scopes.find(name.text);
    if (!symbol) fail_at(Blame::User, name.line, "'{}' is not declared", name.text);
    if (symbol->kind == OperandKind::Function) {
      state_.module.functions[symbol->index].address_taken = true;
    } else if (symbol->kind != OperandKind::Variable ||
               state_.module.variables[symbol->index].space > StateSpace::Const) {
      fail_at(Blame::User, name.line, "'{}' has no fixed address", name.text);
    }
    if (generic) lexer_.expect(")");
    const uint64_t addend = lexer_.at("+") || lexer_.at("-") ? parse_integer(lexer_) : 0;
    return {.kind = symbol->kind, .index = symbol->index, .value = addend, .text = name.text};
  }

  void append(uint64_t offset, uint64_t bits, unsigned size) {
    std::vector<InitialBytes>& runs = variable_.initial_bytes;
    if (runs.empty() || runs.back().offset + runs.back().bytes.size() != offset) runs.push_back({.offset = offset});
    for (unsigned byte = 0; byte < size; ++byte) runs.back().bytes += static_cast<char>(bits >> 8 * byte);
  }

  ParserState& state_;
  Lexer& lexer_;
  Variable& variable_;
  std::span<const uint64_t> extents_;
};

/// Finds the index for the variable: a new one, or that of an earlier declaration of the same variable.
uint32_t declare(ParserState& state, const Variable& variable, Linkage linkage) {
  std::vector<Variable>& variables = state.module.variables;
  const uint32_t index = variables.size();
  if (variable.name == "_" || state.scopes.declare(variable.name, {OperandKind::Variable, index})) {
    variables.push_back(variable);
    return index;
  }
  const Symbol earlier = *state.scopes.find(variable.name);
  if (earlier.kind != OperandKind::Variable || variables[earlier.index].space != variable.space ||
      (linkage == Linkage::Own && !variables[earlier.index].external &&
       !state.weakly_defined.contains(variable.name))) {
    fail_at(Blame::User, variable.line, "'{}' is declared twice", variable.name);
  }
  return earlier.index;
}

}  // namespace

std::optional<StateSpace> accept_state_space(Lexer& lexer) {
  if (lexer.accept(".param")) return StateSpace::Param;
  if (lexer.accept(".global")) return StateSpace::Global;
  if (lexer.accept(".const")) return StateSpace::Const;
  if (lexer.accept(".shared")) return StateSpace::Shared;
  if (lexer.accept(".local")) return StateSpace::Local;
  return std::nullopt;
}

Specifiers parse_specifiers(Lexer& lexer) {
  Specifiers specifiers;
  std::optional<Type> type;
  while (lexer.at(TokenKind::Directive)) {
    if (lexer.accept(".align")) {
      specifiers.alignment = parse_alignment(lexer);
    } else if (lexer.accept(".v2")) {
      specifiers.elements = 2;
    } else if (lexer.accept(".v4")) {
      specifiers.elements = 4;
    } else if (lexer.accept(".attribute")) {
      specifiers.managed |= parse_attributes(lexer);
    } else if (lexer.accept(".ptr")) {
      // These describe what the pointer points to.
      accept_state_space(lexer);
      if (lexer.accept(".align")) parse_alignment(lexer);
    } else if (lexer.accept(".texref") || lexer.accept(".surfref")) {
      specifiers.is_reference = true;
      specifiers.alignment = alignof(abi::Texture);
      type = Type::B8;
    } else if (lexer.at(".samplerref")) {
      fail_at(Blame::Gap, lexer.peek().line, "variables of type {}", lexer.peek().text);
    } else {
      if (type) lexer.fail_expecting("a name");
      type = type_named(lexer.peek().text.substr(1));
      if (!type) break;
      lexer.take();
    }
  }
  if (!type) lexer.fail_expecting("a type");
  specifiers.type = *type;
  return specifiers;
}

uint32_t parse_variable(ParserState& state, StateSpace space, const Specifiers& specifiers, Linkage linkage) {
  Lexer& lexer = state.lexer;
  if (specifiers.type == Type::Pred) lexer.fail("only a register can have the type .pred");
  if (specifiers.is_reference && space != StateSpace::Global) {
    fail_at(Blame::Gap, lexer.peek().line, "a texture or surface reference that is not a global variable");
  }
  const Token name = lexer.expect(TokenKind::Name, "a name");
  const std::vector<uint64_t> extents = parse_extents(lexer, specifiers);
  Variable variable{
      .name = name.text,
      .line = name.line,
      .space = space,
      .type = specifiers.type,
      .external = linkage == Linkage::External,
      .managed = specifiers.managed && space == StateSpace::Global,
      .in_frame = space == StateSpace::Local,
      .size = extents.front(),
      .alignment = specifiers.alignment ? specifiers.alignment : bytes_of(specifiers.type) * specifiers.elements,
  };
  if (space == StateSpace::Param) check_limit(variable.size, kMaxParameterBytes, name.line, "this parameter's size");
  const size_t earlier_variables = state.module.variables.size();
  const uint32_t index = declare(state, variable, linkage);
  if (lexer.accept("=")) {
    if (space > StateSpace::Const || variable.external) lexer.fail("'{}' cannot have an initial value", name.text);
    variable.size = std::max(variable.size, InitializerParser(state, variable, extents).parse(0, 0));
  }
  Variable& entry = state.module.variables[index];
  const bool is_new = index == earlier_variables;
  const bool replaces = !is_new && linkage == Linkage::Own && state.weakly_defined.erase(name.text) != 0;
  if (!is_new && !replaces && (!entry.external || variable.external)) return index;
  if (linkage == Linkage::Weak) state.weakly_defined.insert(name.text);
  entry = std::move(variable);
  return index;
}

std::vector<uint32_t> parse_variables(ParserState& state, StateSpace space, Linkage linkage) {
  const Specifiers specifiers = parse_specifiers(state.lexer);
  std::vector<uint32_t> indices;
  do {
    indices.push_back(parse_variable(state, space, specifiers, linkage));
  } while (state.lexer.accept(","));
  state.lexer.expect(";");
  return indices;
}

void skip_pragma(Lexer& lexer) {
  do {
    lexer.expect(TokenKind::String, "a string");
  } while (lexer.accept(","));
  lexer.expect(";");
}

void parse_file(ParserState& state) {
  Lexer& lexer = state.lexer;
  const uint32_t line = lexer.peek().line;
  std::string& path = state.module.files[parse_count(lexer)];
  path = unquote(lexer.expect(TokenKind::String, "a file name").text);
  if (lexer.at(TokenKind::String)) {
    const std::string name = unquote(lexer.take().text);
    path = path.empty() || name.starts_with('/') ? name : path + '/' + name;
  }
  check_limit(path.size(), kMaxPathBytes, line, "the length of this file's name");
  while (lexer.accept(",")) parse_integer(lexer);
}

}  // namespace lockstep::ptx
