#include "toolchain/dialect/fixups.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <sstream>

#include "base/files.h"

namespace lockstep::toolchain {
namespace {

namespace fs = std::filesystem;

constexpr size_t kNone = std::string::npos;
constexpr std::string_view kConstructedShared = "initialization is not supported for __shared__ variables";
constexpr std::string_view kNestedLaunch = "requires relocatable device code";

/// Where the statement that holds the position begins.
size_t start_of_statement(const std::string& text, size_t position) { return text.find_last_of(";{}", position) + 1; }

/// Puts spaces over the last such word of the statement before the position.
bool blank_word(std::string& text, size_t position, std::string_view word) {
  const size_t found = text.rfind(word, position);
  if (found == kNone || found < start_of_statement(text, position)) return false;
  text.replace(found, word.size(), word.size(), ' ');
  return true;
}

bool drop_device(std::string& text, size_t position) {
  const size_t end = text.find(';', position);
  return end != kNone && text.find("__shared__", start_of_statement(text, position)) < end &&
         blank_word(text, end - 1, "__device__");
}

bool drop_pragma(std::string& text, size_t position) {
  const size_t word = text.rfind("unroll", position);
  const size_t start = word == kNone ? kNone : text.rfind('#', word);
  if (start == kNone || text.find('\n', start) < word) return false;
  const size_t length = text.find('\n', word) - start;
  text.replace(start, length, length, ' ');
  return true;
}

/// Turns `__shared__ T name[4];` into a typedef, raw shared memory of that type, and a reference to it.
bool unconstruct(std::string& text, size_t position) {
  const auto in_name = [](unsigned char c) { return std::isalnum(c) || c == '_'; };
  const std::string name(text.begin() + position, std::find_if_not(text.begin() + position, text.end(), in_name));
  const size_t end = text.find_first_of(";=({", position);
  // Only in a function may a reference be bound to shared memory.
  const std::string_view before = std::string_view(text).substr(0, position);
  if (name.empty() || end == kNone || text[end] != ';' ||
      std::ranges::count(before, '{') == std::ranges::count(before, '}'))
    return false;
  // Another name of the same declaration may have been fixed already.
  const size_t start = start_of_statement(text, position);
  if (const size_t shared = text.rfind("__shared__", position); shared != kNone && shared >= start) {
    text.replace(shared, std::string_view("__shared__").size(), "typedef   ");
    blank_word(text, position, "static ");
  } else if (text.find("typedef   ", start) > position) {
    return false;
  }
  text.insert(
      end + 1,
      fmt::format(" __shared__ __lockstep_unconstructed<__type_{0}> __raw_{0}; auto& {0} = __raw_{0}.__get();", name));
  text.insert(position, "__type_");
  return true;
}

struct Fixup {
  std::string_view message;
  bool (*apply)(std::string& text, size_t position);
};

constexpr auto kFixups = std::to_array<Fixup>({
    {kConstructedShared, unconstruct},
    {"not allowed on non-static local variables", drop_device},
    {"loop to follow '#pragma unroll'", drop_pragma},
});

constexpr auto kHints = std::to_array<std::pair<std::string_view, std::string_view>>({
    {kConstructedShared, "declare this __shared__ object inside the kernel, or give its type an empty constructor"},
    {kNestedLaunch, "a kernel that launches another needs -rdc=true"},
    {"cannot overload __", "write the same __host__ and __device__ on a function's declaration and its definition"},
    {"reference to __host__ function",
     "device code cannot call a host function; add __device__ to it, or put the call under #ifndef __CUDA_ARCH__"},
    {"variable-sized object may not be initialized", "declare the array with no initialiser, and fill it afterwards"},
});

size_t position_of(const std::string& text, size_t line, size_t column) {
  size_t start = 0;
  while (--line > 0 && start < text.size()) start = std::min(text.find('\n', start), text.size()) + 1;
  return start + column - 1;
}

}  // namespace

bool apply_fixups(std::string_view messages, Rewritten& files) {
  // From the end of each file, so that one change does not move the places of the others.
  std::set<std::tuple<fs::path, size_t, size_t, const Fixup*>, std::greater<>> places;
  std::istringstream lines{std::string(messages)};
  for (std::string line; std::getline(lines, line);) {
    const size_t error = line.find(": error: ");
    const auto* fixup =
        std::ranges::find_if(kFixups, [&](const Fixup& each) { return line.find(each.message) != kNone; });
    if (error == kNone || fixup == kFixups.end()) continue;
    const size_t column = line.rfind(':', error - 1), row = line.rfind(':', column - 1);
    if (column == kNone || row == kNone) continue;
    const auto number = [&](size_t colon) { return std::max(std::strtoul(&line[colon + 1], nullptr, 10), 1UL); };
    places.emplace(line.substr(0, row), number(row), number(column), fixup);
  }
  bool fixed = false;
  for (const auto& [file, line, column, fixup] : places) {
    std::error_code unreadable;
    const auto known =
        std::ranges::find_if(files, [&](const auto& each) { return fs::equivalent(each.first, file, unreadable); });
    std::string text = known == files.end() ? try_read_file(file).value_or("") : known->second;
    const size_t position = position_of(text, line, column);
    if (position >= text.size() || !fixup->apply(text, position)) continue;
    files[known == files.end() ? file : known->first] = std::move(text);
    fixed = true;
  }
  return fixed;
}

bool needs_device_runtime(std::string_view messages) {
  return std::ranges::any_of(
      std::to_array<std::string_view>({kNestedLaunch, "__host__ function 'cuda", "for call to 'cuda"}),
      [&](std::string_view sign) { return messages.find(sign) != kNone; });
}

std::string hints_for(std::string_view messages) {
  std::string hints;
  for (const auto& [message, hint] : kHints) {
    if (messages.find(message) != kNone) hints += fmt::format("lockstep: hint: {}\n", hint);
  }
  return hints;
}

}  // namespace lockstep::toolchain
