#include "compiler/ptx/constants.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <limits>

#include "abi/dim3.h"
#include "compiler/ptx/module_limits.h"

namespace lockstep::ptx {
namespace {

struct BinaryOperator {
  std::string_view text;
  int precedence;
};

constexpr auto kBinaryOperators = std::to_array<BinaryOperator>({
    {"||", 1},
    {"&&", 2},
    {"|", 3},
    {"^", 4},
    {"&", 5},
    {"==", 6},
    {"!=", 6},
    {"<", 7},
    {">", 7},
    {"<=", 7},
    {">=", 7},
    {"<<", 8},
    {">>", 8},
    {"+", 9},
    {"-", 9},
    {"*", 10},
    {"/", 10},
    {"%", 10},
});

Constant truth(bool value) { return {Type::S64, value}; }
Constant real(double value) { return {Type::F64, std::bit_cast<uint64_t>(value)}; }

double real_value(Constant constant) {
  if (constant.type == Type::F32) return std::bit_cast<float>(static_cast<uint32_t>(constant.bits));
  return std::bit_cast<double>(constant.bits);
}

template <class T, class... Base>
std::optional<T> read_whole(std::string_view digits, Base... base) {
  T value{};
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base...);
  return error == std::errc() && end == digits.end() ? std::optional(value) : std::nullopt;
}

std::optional<Constant> read_number(std::string_view text) {
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | 0x20) : '\0';
  if (prefix == 'f' || prefix == 'd') {
    const Type type = prefix == 'f' ? Type::F32 : Type::F64;
    const auto bits = read_whole<uint64_t>(text.substr(2), 16);
    if (!bits || text.size() != 2 + bits_of(type) / 4) return std::nullopt;
    return Constant{type, *bits};
  }
  if (prefix != 'x' && std::ranges::any_of(text, [](char c) { return c == '.' || c == 'e' || c == 'E'; })) {
    const auto value = read_whole<double>(text);
    return value ? std::optional(real(*value)) : std::nullopt;
  }
  const bool marked_unsigned = text.ends_with('U');
  if (marked_unsigned) text.remove_suffix(1);
  const auto bits = prefix == 'x'   ? read_whole<uint64_t>(text.substr(2), 16)
                    : prefix == 'b' ? read_whole<uint64_t>(text.substr(2), 2)
                                    : read_whole<uint64_t>(text, text[0] == '0' ? 8 : 10);
  if (!bits) return std::nullopt;
  return Constant{marked_unsigned || *bits >> 63 ? Type::U64 : Type::S64, *bits};
}

Constant parse_number(Lexer& lexer) {
  if (!lexer.at(TokenKind::Number)) lexer.fail_expecting("a number");
  const auto number = read_number(lexer.peek().text);
  if (!number) lexer.fail_expecting("a well-formed number of at most 64 bits");
  lexer.take();
  return *number;
}

template <class T>
std::optional<Constant> compare(std::string_view operation, T left, T right) {
  if (operation == "==") return truth(left == right);
  if (operation == "!=") return truth(left != right);
  if (operation == "<") return truth(left < right);
  if (operation == ">") return truth(left > right);
  if (operation == "<=") return truth(left <= right);
  if (operation == ">=") return truth(left >= right);
  return std::nullopt;
}

std::optional<Constant> apply_to_reals(std::string_view operation, double left, double right) {
  if (operation == "+") return real(left + right);
  if (operation == "-") return real(left - right);
  if (operation == "*") return real(left * right);
  if (operation == "/") return real(left / right);
  return compare(operation, left, right);
}

std::optional<Constant> apply_to_integers(std::string_view operation, Constant left, Constant right) {
  const Type type = is_signed(left.type) && is_signed(right.type) ? Type::S64 : Type::U64;
  const uint64_t a = left.bits, b = right.bits;
  const auto signed_a = static_cast<int64_t>(a), signed_b = static_cast<int64_t>(b);
  if (operation == "+") return Constant{type, a + b};
  if (operation == "-") return Constant{type, a - b};
  if (operation == "*") return Constant{type, a * b};
  if (operation == "&") return Constant{Type::U64, a & b};
  if (operation == "|") return Constant{Type::U64, a | b};
  if (operation == "^") return Constant{Type::U64, a ^ b};
  if (operation == "&&") return truth(a && b);
  if (operation == "||") return truth(a || b);
  if (operation == "<<") return Constant{left.type, a << b % 64};
  if (operation == ">>") return Constant{left.type, is_signed(left.type) ? signed_a >> b % 64 : a >> b % 64};
  if (operation == "/" || operation == "%") {
    if (b == 0) return std::nullopt;
    if (operation == "%") return Constant{Type::S64, a % b};
    return Constant{type, type == Type::U64 ? a / b : signed_b == -1 ? 0 - a : signed_a / signed_b};
  }
  return type == Type::S64 ? compare(operation, signed_a, signed_b) : compare(operation, a, b);
}

class ExpressionParser {
 public:
  explicit ExpressionParser(Lexer& lexer) : lexer_(lexer) {}

  Constant parse_conditional(unsigned depth) {
    const Constant condition = parse_binary(1, depth);
    if (!lexer_.accept("?")) return condition;
    const Constant if_true = parse_conditional(depth + 1);
    lexer_.expect(":");
    const Constant if_false = parse_conditional(depth + 1);
    return integer(condition) ? if_true : if_false;
  }

  uint64_t integer(Constant constant) const {
    if (is_float(constant.type)) lexer_.fail("expected an integer, but found a floating-point number");
    return constant.bits;
  }

 private:
  int next_precedence() const {
    // Most constants are one number in a list.
    if (!lexer_.at(TokenKind::Punctuation) || lexer_.at(",") || lexer_.at(";")) return 0;
    const auto* found = std::ranges::find(kBinaryOperators, lexer_.peek().text, &BinaryOperator::text);
    return found == kBinaryOperators.end() ? 0 : found->precedence;
  }

  Constant parse_binary(int lowest_precedence, unsigned depth) {
    Constant left = parse_unary(depth);
    for (int precedence = next_precedence(); precedence >= lowest_precedence; precedence = next_precedence()) {
      const std::string_view operation = lexer_.take().text;
      const Constant right = parse_binary(precedence + 1, depth);
      std::optional<Constant> result;
      if (is_float(left.type) && is_float(right.type)) {
        result = apply_to_reals(operation, real_value(left), real_value(right));
      } else if (!is_float(left.type) && !is_float(right.type)) {
        result = apply_to_integers(operation, left, right);
      }
      if (!result) lexer_.fail("'{}' is not defined for these constants", operation);
      left = *result;
    }
    return left;
  }

  Constant parse_unary(unsigned depth) {
    check_limit(depth, kMaxNesting, lexer_.peek().line, "the nesting of this expression");
    if (lexer_.at(TokenKind::Number)) return parse_number(lexer_);
    if (lexer_.accept(kWarpSizeName)) return {Type::S64, abi::kWarpSize};
    if (lexer_.accept("+")) return parse_unary(depth + 1);
    if (lexer_.accept("!")) return truth(!integer(parse_unary(depth + 1)));
    if (lexer_.accept("~")) return {Type::U64, ~integer(parse_unary(depth + 1))};
    if (lexer_.accept("-")) {
      const auto [type, bits] = parse_unary(depth + 1);
      return {type, is_float(type) ? bits ^ uint64_t{1} << (bits_of(type) - 1) : 0 - bits};
    }
    if (!lexer_.accept("(")) lexer_.fail_expecting("an operand");
    if (lexer_.at(".s64") || lexer_.at(".u64")) {
      const Type type = lexer_.take().text == ".s64" ? Type::S64 : Type::U64;
      lexer_.expect(")");
      return {type, integer(parse_unary(depth + 1))};
    }
    const Constant inner = parse_conditional(depth + 1);
    lexer_.expect(")");
    return inner;
  }

  Lexer& lexer_;
};

}  // namespace

Constant parse_constant(Lexer& lexer) { return ExpressionParser(lexer).parse_conditional(0); }

uint64_t parse_integer(Lexer& lexer) { return ExpressionParser(lexer).integer(parse_constant(lexer)); }

uint32_t parse_count(Lexer& lexer) {
  const uint32_t line = lexer.peek().line;
  const Constant number = parse_number(lexer);
  if (is_float(number.type) || number.bits > std::numeric_limits<uint32_t>::max()) {
    fail_at(Blame::User, line, "expected an integer of at most 32 bits");
  }
  return number.bits;
}

std::optional<uint64_t> bits_as(Constant constant, Type type) {
  if (!is_float(constant.type)) {
    if (type == Type::F32 || type == Type::F64) return std::nullopt;
    return type == Type::Pred ? constant.bits != 0 : constant.bits;
  }
  if (type != Type::F32 && type != Type::F64 && type != Type::B32 && type != Type::B64) return std::nullopt;
  if (bits_of(type) == bits_of(constant.type)) return constant.bits;
  const double value = real_value(constant);
  return bits_of(type) == 64 ? std::bit_cast<uint64_t>(value) : std::bit_cast<uint32_t>(static_cast<float>(value));
}

}  // namespace lockstep::ptx
