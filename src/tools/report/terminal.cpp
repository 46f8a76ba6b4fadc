#include "tools/report/terminal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/config.h"
#include "base/files.h"
#include "platform/ranks.h"

namespace lockstep::report {

std::string paint(Tone tone, std::string_view text) {
  static const bool has_colour = isatty(STDERR_FILENO) && config::text("NO_COLOR").empty();
  constexpr std::array kCodes = {"1;31", "1;32", "36", "1", "2"};
  return has_colour ? fmt::format("\033[{}m{}\033[0m", kCodes[static_cast<size_t>(tone)], text) : std::string(text);
}

std::string harmless(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char each) { return std::iscntrl(each) != 0; }, ' ');
  return result;
}

std::string short_path(const std::string& file) {
  const std::filesystem::path path = std::filesystem::path(file).lexically_normal();
  const std::filesystem::path relative = path.lexically_relative(std::filesystem::current_path());
  return relative.empty() || *relative.begin() == ".." ? path : relative;
}

const std::vector<std::string>& Sources::lines_of(const std::string& file) {
  const auto [entry, is_new] = files_.try_emplace(file);
  if (!is_new) return entry->second;
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const std::string text = try_read_file(file).value_or("");
  for (size_t start = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    const std::string line = text.substr(start, end - start);
    entry->second.push_back(line.substr(0, line.find_last_not_of(" \t") + 1));
    start = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
  }
  return entry->second;
}

std::string Sources::text_of(const std::string& file, uint32_t line) {
  constexpr size_t kLongest = 200;
  const std::vector<std::string>& lines = lines_of(file);
  if (line == 0 || line > lines.size()) return "";
  const std::string_view text = lines[line - 1];
  return harmless(text.substr(std::min(text.find_first_not_of(" \t"), text.size()), kLongest));
}

std::string Sources::quote(const std::string& file, uint32_t line) {
  if (line == 0 || line > lines_of(file).size()) return "";
  return fmt::format("{} {}\n", paint(Tone::Faint, fmt::format("{:>8} |", line)), text_of(file, line));
}

std::string heading(std::string_view command) {
  const std::optional<unsigned> rank = mpi_rank();
  return fmt::format("lockstep {}{}", command, rank ? fmt::format(", rank {}", *rank) : "");
}

}  // namespace lockstep::report
