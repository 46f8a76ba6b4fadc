#include "toolchain/dialect/dialect.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>
#include <set>
#include <sstream>
#include <system_error>

#include "base/files.h"

namespace lockstep::toolchain {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSpace = " \t\r\n";
constexpr size_t kNone = std::string_view::npos;

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

size_t end_of(std::string_view text, std::string_view terminator, size_t from) {
  const size_t found = text.find(terminator, from);
  return found == kNone ? text.size() : found + terminator.size();
}

size_t end_of_literal(std::string_view text, size_t quote) {
  size_t i = quote + 1;
  while (i < text.size() && text[i] != text[quote] && text[i] != '\n') i += text[i] == '\\' ? 2 : 1;
  return std::min(i + 1, text.size());
}

/// Steps over a comment, a literal, a name or number, or else one character.
size_t end_of_token(std::string_view text, size_t start) {
  const std::string_view rest = text.substr(start);
  if (rest.starts_with("//")) return end_of(text, "\n", start);
  if (rest.starts_with("/*")) return end_of(text, "*/", start + 2);
  if (rest[0] == '"' && start > 0 && text[start - 1] == 'R') {
    return end_of(text, ')' + std::string(rest.substr(1, rest.find('(') - 1)) + '"', start);
  }
  if (rest[0] == '"' || rest[0] == '\'') return end_of_literal(text, start);
  if (!is_word_character(rest[0])) return start + 1;
  const bool is_number = std::isdigit(static_cast<unsigned char>(rest[0])) != 0;
  return start +
         (std::ranges::find_if_not(rest, [&](char c) { return is_word_character(c) || (is_number && c == '\''); }) -
          rest.begin());
}

/// If three of the bracket start here with only space between them, where they end.
std::optional<size_t> end_of_triple(std::string_view text, size_t start, char bracket) {
  if (text[start] != bracket) return std::nullopt;
  size_t last = start;
  for (int count = 1; count < 3; ++count) {
    last = text.find_first_not_of(kSpace, last + 1);
    if (last == kNone || text[last] != bracket) return std::nullopt;
  }
  return last + 1;
}

bool is_followed_by(std::string_view text, size_t position, char c) {
  const size_t next = text.find_first_not_of(" \t\r\n\\", position);
  return next != kNone && text[next] == c;
}

/// An operand is a number, with one letter at most before it. Two letters start a register's name.
std::string escape_registers(std::string_view literal) {
  const auto is_letter = [&](size_t i) {
    return i < literal.size() && std::isalpha(static_cast<unsigned char>(literal[i])) != 0;
  };
  std::string escaped;
  for (size_t i = 0; i < literal.size(); ++i) {
    escaped += literal[i];
    if (literal.substr(i, 2) == "%%") {
      escaped += literal[++i];
    } else if (literal[i] == '%' && is_letter(i + 1) && is_letter(i + 2)) {
      escaped += '%';
    }
  }
  return escaped;
}

bool is_blank(std::string_view token) {
  return kSpace.find(token[0]) != kNone || token == "\\" || token.starts_with("//") || token.starts_with("/*");
}

bool is_asm(std::string_view token) { return token == "asm" || token == "__asm" || token == "__asm__"; }

/// The directive that starts at this `#`, up to the end of its last line or a `//`.
std::string_view directive_at(std::string_view text, size_t start) {
  size_t end = start;
  while (end < text.size() && text[end] != '\n' && !text.substr(end).starts_with("//"))
    end = text[end] == '\\' ? end_of(text, "\n", end) : end_of_token(text, end);
  return text.substr(start, end - start);
}

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (size_t start = 0, end = 0; start < text.size(); start = end) {
    end = end_of_token(text, start);
    if (!is_blank(text.substr(start, end - start))) tokens.push_back(text.substr(start, end - start));
  }
  return tokens;
}

/// The same pragma as an operator, on as many lines.
std::string pragma_operator(std::string_view words) {
  std::string text = "_Pragma(\"";
  for (const char c : words) {
    if (c == '"') text += '\\';
    text += c;
  }
  return text + "\")";
}

struct Include {
  std::string name;
  bool is_quoted;
};

std::vector<Include> includes_of(const std::string& source) {
  std::vector<Include> includes;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    const size_t open = line.find_first_of("\"<");
    if (open == kNone || line.find('#') > open || line.find("include") > open) continue;
    includes.push_back({line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1), line[open] == '"'});
  }
  return includes;
}

std::optional<fs::path> find_header(const Include& include, const fs::path& includer,
                                    const std::vector<std::string>& include_folders) {
  std::error_code unreadable;
  if (fs::path beside = includer.parent_path() / include.name;
      include.is_quoted && fs::is_regular_file(beside, unreadable))
    return beside;
  for (const fs::path folder : include_folders) {
    if (fs::is_regular_file(folder / include.name, unreadable)) return folder / include.name;
  }
  return std::nullopt;
}

/// Each step reads every token, which a large library's headers should be spared.
std::string rewrite(std::string text) {
  const auto has = [&](std::string_view word) { return text.find(word) != kNone; };
  if (has("<<") || has("< < <")) text = name_launch_braces(close_launch_brackets(text));
  if (has("asm")) text = separate_asm_operands(escape_asm_registers(text));
  return has("define") ? quote_pragmas_in_macros(text) : text;
}

}  // namespace

std::string close_launch_brackets(std::string_view source) {
  std::string result(source);
  const auto close_up = [&](size_t start, size_t end) {
    std::string spaces(source.substr(start, end - start));
    std::erase(spaces, source[start]);
    result.replace(start, end - start, std::string(3, source[start]) + spaces);
  };
  bool in_launch = false;
  std::string_view previous;
  for (size_t start = 0, end = 0; start < source.size(); start = end) {
    end = end_of_token(source, start);
    // `operator<< <T>` names a template, and `>> >` may close three of them.
    if (const auto opening = end_of_triple(source, start, '<'); opening && previous != "operator") {
      close_up(start, end = *opening);
      in_launch = true;
    } else if (const auto closing = end_of_triple(source, start, '>');
               closing && in_launch && is_followed_by(source, *closing, '(')) {
      close_up(start, end = *closing);
      in_launch = false;
    } else if (source[start] == ';') {
      in_launch = false;
    }
    if (kSpace.find(source[start]) == kNone) previous = source.substr(start, end - start);
  }
  return result;
}

std::string name_launch_braces(std::string_view source) {
  constexpr std::array kTypes = {"dim3", "dim3", "size_t", "cudaStream_t"};
  std::string result;
  size_t argument = kTypes.size();
  int depth = 0;
  std::string_view previous;
  for (size_t start = 0, end = 0; start < source.size(); start = end) {
    const std::string_view rest = source.substr(start);
    end = rest.starts_with("<<<") || rest.starts_with(">>>") ? start + 3 : end_of_token(source, start);
    const std::string_view token = source.substr(start, end - start);
    const bool begins_argument = depth == 0 && argument < kTypes.size() && (previous == "<<<" || previous == ",");
    if (token == "{" && begins_argument) result += kTypes[argument];
    result += token;
    if (token == "<<<" && previous != "operator") argument = depth = 0;
    if (token == "{" || token == "(" || token == "[") ++depth;
    if (token == "}" || token == ")" || token == "]") --depth;
    if (depth == 0 && token == ",") ++argument;
    if (depth <= 0 && (token == ">>>" || token == ";")) argument = kTypes.size();
    if (!is_blank(token)) previous = token;
  }
  return result;
}

std::string quote_pragmas_in_macros(std::string_view source) {
  std::string result;
  size_t copied = 0;
  for (size_t start = 0, end = 0; start < source.size(); start = end) {
    end = end_of_token(source, start);
    if (source[start] != '#') continue;
    const std::string_view directive = directive_at(source, start);
    end = start + directive.size();
    const std::vector<std::string_view> tokens = tokens_of(directive);
    if (tokens.size() < 6 || tokens[1] != "define" || tokens[3] != "#" || tokens[4] != "pragma") continue;
    result.append(source.begin() + copied, tokens[3].begin());
    result += pragma_operator({tokens[5].begin(), tokens.back().end()});
    copied = tokens.back().end() - source.begin();
  }
  return result.append(source.substr(copied));
}

std::string escape_asm_registers(std::string_view source) {
  std::string result;
  bool in_template = false;
  std::string escaped;  // The template so far, to be used if operands follow it.
  size_t copied = 0;
  for (size_t start = 0, end = 0; start < source.size(); start = end) {
    end = end_of_token(source, start);
    const std::string_view token = source.substr(start, end - start);
    if (is_asm(token)) {
      result += source.substr(copied, end - copied);
      copied = end;
      escaped.clear();
      in_template = true;
    } else if (in_template && token == ":") {
      result += escaped;
      copied = start;
      in_template = false;
    } else if (token == ";") {
      in_template = false;
    } else if (in_template) {
      escaped += token.starts_with('"') ? escape_registers(token) : std::string(token);
    }
  }
  return result.append(source.substr(copied));
}

std::string separate_asm_operands(std::string_view source) {
  std::string result;
  size_t copied = 0;
  bool in_asm = false, in_operands = false;
  int depth = 0;
  std::string_view previous;
  for (const std::string_view token : tokens_of(source)) {
    if (in_operands && depth == 1 && previous == ")" && (token.starts_with('"') || token == "[")) {
      result.append(source.begin() + copied, previous.end()) += ',';
      copied = previous.end() - source.begin();
    }
    if (is_asm(token)) in_asm = true, depth = 0;
    depth += (token == "(") - (token == ")");
    in_operands |= in_asm && depth == 1 && token == ":";
    // A directive among the operands may choose between them.
    if (token == "#" || (depth <= 0 && (token == ")" || token == ";"))) in_asm = in_operands = false;
    previous = token;
  }
  return result.append(source.substr(copied));
}

Rewritten rewrite_for_clang(const fs::path& source, const std::vector<std::string>& include_folders) {
  Rewritten rewritten;
  std::set<fs::path> seen;
  std::vector<fs::path> pending = {source};
  while (!pending.empty()) {
    const fs::path file = std::move(pending.back());
    pending.pop_back();
    std::error_code unreadable;
    if (!fs::is_regular_file(file, unreadable) || !seen.insert(fs::canonical(file, unreadable)).second) continue;
    const std::string text = try_read_file(file).value_or("");
    std::string fixed = rewrite(text);
    if (fixed != text) rewritten.emplace(file, std::move(fixed));
    for (const Include& include : includes_of(text)) {
      if (auto header = find_header(include, file, include_folders)) pending.push_back(std::move(*header));
    }
  }
  return rewritten;
}

}  // namespace lockstep::toolchain
