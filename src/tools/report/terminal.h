// What the reports on a terminal have in common.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::report {

enum class Tone { Bad, Good, Advice, Strong, Faint };

/// The text in colour if stderr is a terminal and NO_COLOR is not set, and otherwise as it is.
std::string paint(Tone tone, std::string_view text);

/// With control characters replaced, so that a name or a line of source cannot command the terminal.
std::string harmless(std::string_view text);

/// Relative to the working folder if it is inside that.
std::string short_path(const std::string& file);

/// The user's files, each read once.
class Sources {
 public:
  /// Lines end with LF, CRLF or CR, as for the compiler. Empty if the file cannot be read.
  const std::vector<std::string>& lines_of(const std::string& file);

  /// The line without its indentation, harmless and not too long. Empty if there is none.
  std::string text_of(const std::string& file, uint32_t line);

  /// "   12 | text" and a newline, or nothing.
  std::string quote(const std::string& file, uint32_t line);

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

/// "lockstep check", and under mpirun the rank.
std::string heading(std::string_view command);

}  // namespace lockstep::report
