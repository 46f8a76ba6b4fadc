#include "compiler/ptx/operand_parser.h"

#include <array>

#include "compiler/ptx/constants.h"

namespace lockstep::ptx {
namespace {

/// Which element of a vector register a selector such as `.y` or `.g` picks.
size_t element_selected(std::string_view selector) {
  if (selector.size() != 2) return std::string_view::npos;
  return std::min(std::string_view("xyzw").find(selector[1]), std::string_view("rgba").find(selector[1]));
}

bool is_name(const Token& token) { return token.kind == TokenKind::Name && token.text != kWarpSizeName; }

}  // namespace

OperandRange OperandParser::parse_operands(bool in_call) {
  in_call_ = in_call;
  return lexer_.at(";") ? OperandRange{} : parse_list(&OperandParser::parse_operand);
}

uint32_t OperandParser::parse_guard() {
  const bool negated = lexer_.accept("!");
  Operand guard = parse_name();
  guard.negated = negated;
  return store({&guard, 1}).first;
}

Operand OperandParser::refer_to(const Symbol& symbol, std::string_view text) {
  Operand operand{.kind = symbol.kind, .type = symbol.type, .index = symbol.index, .text = text};
  if (symbol.elements == 1) return operand;
  std::vector<Operand> elements(symbol.elements, operand);
  for (uint32_t element = 0; element < symbol.elements; ++element) {
    elements[element].index += element * symbol.indices_per_element();
  }
  return {.kind = OperandKind::Vector, .parts = store(elements), .text = text};
}

OperandRange OperandParser::store(std::span<const Operand> operands) {
  const OperandRange range{static_cast<uint32_t>(function_.operands.size()), static_cast<uint32_t>(operands.size())};
  for (const Operand& operand : operands) {
    if (operand.kind == OperandKind::Label) label_uses_.push_back(function_.operands.size());
    function_.operands.push_back(operand);
  }
  return range;
}

OperandRange OperandParser::parse_list(ParseOne parse_one) {
  const size_t start = pending_.size();
  do {
    const Operand operand = (this->*parse_one)();
    pending_.push_back(operand);
  } while (lexer_.accept(","));
  const OperandRange range = store(std::span(pending_).subspan(start));
  pending_.resize(start);
  return range;
}

Operand OperandParser::parse_group(OperandKind kind, std::string_view closer, ParseOne parse_one) {
  const Operand group{.kind = kind, .parts = lexer_.at(closer) ? OperandRange{} : parse_list(parse_one)};
  lexer_.expect(closer);
  return group;
}

Operand OperandParser::parse_operand() {
  if (lexer_.accept("[")) return parse_address();
  if (in_call_ && lexer_.accept("(")) return parse_group(OperandKind::List, ")", &OperandParser::parse_scalar);
  const Operand operand = parse_vector_or_scalar();
  if (!lexer_.accept("|")) return operand;
  const std::array pair = {operand, parse_name()};
  return {.kind = OperandKind::Pair, .parts = store(pair)};
}

Operand OperandParser::parse_address() {
  std::vector<Operand> parts = {is_name(lexer_.peek()) ? parse_name() : parse_scalar()};
  const uint64_t offset = parse_offset();
  // Textures, surfaces and tensors have coordinates too.
  while (lexer_.accept(",")) parts.push_back(parse_vector_or_scalar());
  lexer_.expect("]");
  lexer_.accept(".unified");
  return {.kind = OperandKind::Address, .parts = store(parts), .value = offset};
}

Operand OperandParser::parse_vector_or_scalar() {
  return lexer_.accept("{") ? parse_group(OperandKind::Vector, "}", &OperandParser::parse_scalar) : parse_scalar();
}

Operand OperandParser::parse_scalar() {
  const bool negated = (lexer_.at("!") || lexer_.at("-")) && is_name(lexer_.peek_second());
  if (negated) lexer_.take();
  if (!is_name(lexer_.peek())) {
    const auto [type, bits] = parse_constant(lexer_);
    return {.kind = OperandKind::Literal, .type = is_float(type) ? type : Type::S64, .value = bits};
  }
  Operand operand = parse_name();
  operand.negated = negated;
  if (operand.kind == OperandKind::Variable) {
    if (lexer_.accept("[")) {
      if (is_name(lexer_.peek())) fail_at(Blame::Gap, lexer_.peek().line, "indexing an array by a register");
      operand.value = parse_integer(lexer_) * bytes_of(state_.module.variables[operand.index].type);
      lexer_.expect("]");
    }
    operand.value += parse_offset();
  }
  if (!in_call_) note_address_use(operand);
  return operand;
}

Operand OperandParser::parse_name() {
  const Token name = lexer_.expect(TokenKind::Name, "a name");
  if (name.text == "_") return {.kind = OperandKind::Sink, .text = name.text};
  const std::string_view selector = lexer_.at(TokenKind::Directive) ? lexer_.take().text : "";
  const std::string_view text = selector.empty() ? name.text : std::string_view(name.text.begin(), selector.end());

  std::optional<Symbol> symbol = state_.scopes.find(name.text);
  if (!symbol) {
    return {.kind = name.text[0] == '%' ? OperandKind::Special : OperandKind::Label, .value = name.line, .text = text};
  }
  if (symbol->kind == OperandKind::Function) function_.callees.push_back(symbol->index);
  if (symbol->kind == OperandKind::Variable && state_.module.variables[symbol->index].space == StateSpace::Shared) {
    function_.shared_variables.push_back(symbol->index);
  }
  if (selector.empty() || (symbol->kind == OperandKind::Register && symbol->elements == 1)) {
    return refer_to(*symbol, text);
  }
  const size_t element = element_selected(selector);
  if (symbol->kind != OperandKind::Register || element >= symbol->elements) {
    fail_at(Blame::User, name.line, "'{}' has no element {}", name.text, selector);
  }
  symbol->index += element * symbol->indices_per_element();
  symbol->elements = 1;
  return refer_to(*symbol, name.text);
}

Operand OperandParser::parse_label() {
  const Token name = lexer_.expect(TokenKind::Name, "a label");
  return {.kind = OperandKind::Label, .value = name.line, .text = name.text};
}

uint64_t OperandParser::parse_offset() { return lexer_.at("+") || lexer_.at("-") ? parse_integer(lexer_) : 0; }

void OperandParser::note_address_use(const Operand& operand) {
  if (operand.kind == OperandKind::Function) state_.module.functions[operand.index].address_taken = true;
  if (operand.kind != OperandKind::Variable) return;
  Variable& variable = state_.module.variables[operand.index];
  if (variable.space == StateSpace::Param && !variable.kernel_parameter) variable.in_frame = true;
}

}  // namespace lockstep::ptx
