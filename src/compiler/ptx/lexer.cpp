#include "compiler/ptx/lexer.h"

#include <algorithm>
#include <array>

namespace lockstep::ptx {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::string_view kPunctuation = ",;:()[]{}<>+-*/%&|^~!?=@";
constexpr size_t kLongestQuotation = 60;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

constexpr auto kInWord = [] {
  std::array<bool, 256> table{};
  for (char c = 0; c < 127; ++c) {
    table[c] = is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
  }
  return table;
}();

bool in_word(char c) { return kInWord[static_cast<unsigned char>(c)]; }

bool is_double_operator(char first, char second) {
  switch (first) {
    case '<':
    case '>': return second == first || second == '=';
    case '&':
    case '|': return second == first;
    case '=':
    case '!': return second == '=';
    default: return false;
  }
}

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text) {
  if (text_.starts_with(kByteOrderMark)) text_.remove_prefix(kByteOrderMark.size());
  while (text_.ends_with('\0')) text_.remove_suffix(1);
  take();
}

Token Lexer::peek_second() const {
  Lexer ahead = *this;
  ahead.take();
  return ahead.peek();
}

Token Lexer::take() {
  const Token taken = token_;
  previous_end_ = position_;
  skip_blanks();
  const size_t start = position_;
  token_.line = line_;
  token_.kind = scan();
  token_.text = text_.substr(start, position_ - start);
  return taken;
}

Token Lexer::expect(TokenKind kind, std::string_view description) {
  if (!at(kind)) fail_expecting(description);
  return take();
}

std::string_view Lexer::trailing_comment() const {
  const std::string_view gap(text_.begin() + previous_end_, token_.text.begin());
  return gap.substr(0, gap.find('\n'));
}

void Lexer::skip_braces() {
  if (!at("{")) fail_expecting("'{'");
  for (skip_blanks(); character() != '}'; skip_blanks()) {
    if (position_ == text_.size()) fail("this '{{' is never closed");
    ++position_;
  }
  ++position_;
  take();
}

void Lexer::fail_expecting(std::string_view description) const {
  if (at(TokenKind::End)) fail("expected {}, but the text ends", description);
  fail("expected {}, but found '{}'", description, token_.text.substr(0, kLongestQuotation));
}

void Lexer::skip_blanks() {
  while (true) {
    const char c = character();
    if (c == ' ' || (c >= '\t' && c <= '\r')) {
      line_ += c == '\n';
      ++position_;
    } else if (c == '/' && character(1) == '/') {
      position_ = std::min(text_.find('\n', position_), text_.size());
    } else if (c == '/' && character(1) == '*') {
      const size_t end = text_.find("*/", position_ + 2);
      if (end == std::string_view::npos) fail_at(Blame::User, line_, "this comment is never closed");
      line_ += std::count(text_.begin() + position_, text_.begin() + end, '\n');
      position_ = end + 2;
    } else {
      return;
    }
  }
}

void Lexer::skip_word() {
  while (in_word(character())) ++position_;
}

void Lexer::skip_number() {
  const auto skip_digits = [&] {
    while (is_digit(character())) ++position_;
  };
  skip_digits();
  if (character() == '.') {
    ++position_;
    skip_digits();
  }
  if ((character() == 'e' || character() == 'E') && (character(1) == '+' || character(1) == '-')) position_ += 2;
  skip_word();
}

void Lexer::skip_string() {
  for (++position_; character() != '"'; ++position_) {
    if (character() == '\\') ++position_;
    if (character() == '\n' || character() == '\0') fail("this string is never closed");
  }
  ++position_;
}

TokenKind Lexer::scan() {
  if (position_ == text_.size()) return TokenKind::End;
  const char first = character();
  if (is_digit(first)) {
    skip_number();
    return TokenKind::Number;
  }
  if (in_word(first) || (first == '%' && in_word(character(1)))) {
    ++position_;
    skip_word();
    return TokenKind::Name;
  }
  if (first == '.' && in_word(character(1))) {
    ++position_;
    for (skip_word(); character() == ':' && character(1) == ':'; skip_word()) position_ += 2;
    return TokenKind::Directive;
  }
  if (first == '"') {
    skip_string();
    return TokenKind::String;
  }
  if (kPunctuation.find(first) == std::string_view::npos) {
    if (first > ' ' && first <= '~') fail("unexpected character '{}'", first);
    fail("unexpected byte {:#04x}; PTX is ASCII text", static_cast<unsigned char>(first));
  }
  position_ += is_double_operator(first, character(1)) ? 2 : 1;
  return TokenKind::Punctuation;
}

std::string unquote(std::string_view token) {
  std::string result;
  const auto is_octal = [&](size_t index) { return token[index] >= '0' && token[index] <= '7'; };
  for (size_t index = 1; index + 1 < token.size();) {
    const bool escaped = token[index] == '\\';
    index += escaped;
    if (escaped && is_octal(index)) {
      unsigned code = 0;
      for (const size_t end = index + 3; index < end && is_octal(index); ++index) code = code * 8 + token[index] - '0';
      result += static_cast<char>(code);
    } else {
      result += token[index++];
    }
  }
  return result;
}

}  // namespace lockstep::ptx
