#include "ptx/linker.h"

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ptx/constants.h"
#include "ptx/lexer.h"

namespace lockstep::ptx {
namespace {

enum class Binding { Internal, Visible, Weak, External };

/// The names that a module declares outside its functions.
std::unordered_map<std::string_view, Binding> declarations_of(std::string_view text) {
  std::unordered_map<std::string_view, Binding> names;
  Binding binding = Binding::Internal;
  bool expects_name = false;
  int64_t depth = 0;
  for (Lexer lexer(text); !lexer.at(TokenKind::End);) {
    const Token token = lexer.take();
    const auto is = [&](auto... words) { return ((token.text == words) || ...); };
    depth += is("(", "{") - is(")", "}");
    if (depth != 0) continue;
    if (is(".visible")) binding = Binding::Visible;
    if (is(".weak", ".common")) binding = Binding::Weak;
    if (is(".extern")) binding = Binding::External;
    expects_name |= is(".entry", ".func", ".global", ".const", ".shared");
    if (expects_name && token.kind == TokenKind::Name) {
      Binding& known = names.try_emplace(token.text, binding).first->second;
      if (known == Binding::External) known = binding;
      binding = Binding::Internal;
      expects_name = false;
    }
  }
  return names;
}

/// Appends the module with those names replaced, and with its files numbered from `files`, which it raises.
void append_module(std::string& output, std::string_view text, size_t index,
                   const std::unordered_set<std::string_view>& renamed, uint64_t& files) {
  const uint64_t first_file = files;
  const char* copied = text.data();
  const auto replace = [&](std::string_view old, const std::string& replacement) {
    output.append(copied, old.data() - copied).append(replacement);
    copied = old.data() + old.size();
  };
  for (Lexer lexer(text); !lexer.at(TokenKind::End);) {
    const Token token = lexer.take();
    if (token.text == ".section") {
      lexer.take();
      lexer.skip_braces();
    } else if (token.text == ".file" || token.text == ".loc" || token.text == "inlined_at") {
      const std::string_view number = lexer.peek().text;
      const uint64_t file = first_file + parse_count(lexer);
      files = std::max(files, file + 1);
      replace(number, std::to_string(file));
    } else if (renamed.contains(token.text)) {
      replace(token.text, linked_name(token.text, index));
    }
  }
  output.append(copied, text.data() + text.size()).push_back('\n');
}

}  // namespace

std::string link(std::span<const std::string> modules) {
  std::vector<std::unordered_map<std::string_view, Binding>> declarations;
  std::unordered_map<std::string_view, Binding> claims;
  for (const std::string& text : modules) {
    for (const auto& [name, binding] : declarations.emplace_back(declarations_of(text))) {
      if (binding != Binding::Internal) claims.emplace(name, Binding::External);
    }
  }
  std::string output;
  uint64_t files = 0;
  for (size_t index = 0; index < modules.size(); ++index) {
    std::unordered_set<std::string_view> renamed;
    for (const auto& [name, binding] : declarations[index]) {
      const auto [claim, is_first] = claims.try_emplace(name, binding);
      if (is_first || binding == Binding::External) continue;
      // The parser keeps the first of several weak definitions.
      if (binding == Binding::Internal || (binding == Binding::Visible && claim->second != Binding::External)) {
        renamed.insert(name);
      } else {
        claim->second = binding;
      }
    }
    append_module(output, modules[index], index, renamed, files);
  }
  return output;
}

}  // namespace lockstep::ptx
