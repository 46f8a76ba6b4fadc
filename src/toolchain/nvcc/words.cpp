#include "toolchain/nvcc/words.h"

#include <algorithm>
#include <cctype>
#include <utility>

namespace lockstep::toolchain {
namespace {

void end_word(std::vector<std::string>& words, std::string& word) {
  if (!word.empty()) words.push_back(std::exchange(word, {}));
}

}  // namespace

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  std::string word;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\' && quote != '\'' && i + 1 < text.size()) {
      word += text[++i];
    } else if (quote != 0 ? c == quote : c == '"' || c == '\'') {
      quote = quote != 0 ? '\0' : c;
    } else if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      end_word(words, word);
    } else {
      word += c;
    }
  }
  end_word(words, word);
  return words;
}

std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> items;
  std::string item;
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') quoted = !quoted;
    if (text.substr(i, 2) == "\\,") {
      item += text[++i];
    } else if (text[i] == ',' && !quoted) {
      end_word(items, item);
    } else {
      item += text[i];
    }
  }
  end_word(items, item);
  return items;
}

std::vector<std::string> split_prerequisites(std::string_view rule) {
  std::vector<std::string> files;
  std::string file;
  for (size_t i = std::min(rule.find(": "), rule.size()) + 1; i < rule.size() && rule[i] != '\n'; ++i) {
    const std::string_view pair = rule.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      file += rule[++i];
    } else if (pair == "\\\n") {
      ++i;
    } else if (rule[i] == ' ') {
      end_word(files, file);
    } else {
      file += rule[i];
    }
  }
  end_word(files, file);
  return files;
}

std::string shell_quote(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("+,-./:=_").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

}  // namespace lockstep::toolchain
