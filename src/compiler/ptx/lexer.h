#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "compiler/ptx/diagnostics.h"

namespace lockstep::ptx {

enum class TokenKind : uint8_t {
  End,
  Name,
  Directive,  ///< A word with its leading dot.
  Number,
  String,  ///< With its quotes.
  Punctuation,
};

struct Token {
  TokenKind kind = TokenKind::End;
  uint32_t line = 1;
  std::string_view text;
};

/// Splits the text into tokens on demand. A copy looks further ahead.
class Lexer {
 public:
  explicit Lexer(std::string_view text);

  const Token& peek() const { return token_; }
  Token peek_second() const;
  bool at(TokenKind kind) const { return token_.kind == kind; }
  bool at(std::string_view text) const { return token_.text == text; }

  Token take();
  bool accept(std::string_view text) {
    if (!at(text)) return false;
    take();
    return true;
  }
  void expect(std::string_view text) {
    if (!accept(text)) fail_expecting(fmt::format("'{}'", text));
  }
  Token expect(TokenKind kind, std::string_view description);

  /// The text that lies between the last token taken and the end of its line, if that holds no token.
  std::string_view trailing_comment() const;

  /// Takes a `{`, and all up to the next `}`.
  void skip_braces();

  [[noreturn]] void fail_expecting(std::string_view description) const;

  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    fail_at(Blame::User, token_.line, format, std::forward<Args>(args)...);
  }

 private:
  char character(size_t ahead = 0) const { return position_ + ahead < text_.size() ? text_[position_ + ahead] : '\0'; }
  void skip_blanks();
  void skip_word();
  void skip_number();
  void skip_string();
  TokenKind scan();

  std::string_view text_;
  size_t position_ = 0;
  size_t previous_end_ = 0;
  uint32_t line_ = 1;
  Token token_;
};

/// The characters that a String token stands for.
std::string unquote(std::string_view token);

}  // namespace lockstep::ptx
