#include "compiler/ptx/source_positions.h"

#include <charconv>
#include <optional>

#include "compiler/ptx/module_limits.h"

namespace lockstep::ptx {
namespace {

/// Removes a trailing ":123" from the text.
std::optional<uint32_t> take_number(std::string_view& text) {
  const size_t colon = text.rfind(':');
  uint32_t number = 0;
  if (colon == std::string_view::npos ||
      std::from_chars(text.begin() + colon + 1, text.end(), number).ptr != text.end()) {
    return std::nullopt;
  }
  text = text.substr(0, colon);
  return number;
}

/// A comment leaves out the folder in which clang ran, and a `.file` directive does not.
std::string_view as_declared(const Module& module, std::string_view file) {
  std::string_view found;
  for (const auto& [number, declared] : module.files) {
    const std::string_view path = declared;
    if (path == file) return file;
    const bool is_same = !file.starts_with('/') && path.ends_with(file) && path[path.size() - file.size() - 1] == '/';
    if (is_same && (found.empty() || path.size() < found.size())) found = path;
  }
  return found.empty() ? file : found;
}

/// Reads clang's "// a.h:1:2 @[ b.h:3 @[ c.cu:5:6 ] ]", in which a column of 0 is left out.
void add_commented_callers(const Module& module, std::string_view comment, std::vector<SourcePosition>& positions) {
  constexpr std::string_view kOpener = " @[ ";
  while (comment.ends_with(']') || comment.ends_with(' ') || comment.ends_with('\r')) comment.remove_suffix(1);
  for (size_t start = comment.find(kOpener); start != std::string_view::npos && positions.size() < kMaxNesting;) {
    comment.remove_prefix(start + kOpener.size());
    start = comment.find(kOpener);
    std::string_view file = comment.substr(0, start);
    const auto last = take_number(file);
    if (!last) return;
    const auto line = take_number(file);
    positions.push_back({as_declared(module, file), line.value_or(*last), line ? *last : 0});
  }
}

}  // namespace

std::vector<SourcePosition> source_positions(const Module& module, const Function& function, uint32_t location) {
  std::vector<SourcePosition> positions;
  for (uint32_t next = location; next != kNone && positions.size() < kMaxNesting;) {
    const Location& entry = function.locations[next];
    const auto file = module.files.find(entry.file);
    if (file == module.files.end()) break;
    positions.push_back({file->second, entry.line, entry.column});
    next = entry.caller;
  }
  if (positions.size() == 1) add_commented_callers(module, function.locations[location].comment, positions);
  return positions;
}

}  // namespace lockstep::ptx
