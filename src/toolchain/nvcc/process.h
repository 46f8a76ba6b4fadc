#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "base/config.h"

namespace lockstep::toolchain {

/// A program's path and its arguments. No shell ever sees them.
using Command = std::vector<std::string>;

inline void append(Command& command, const Command& words) {
  command.insert(command.end(), words.begin(), words.end());
}

/// Thrown when a tool failed, and has itself said why.
struct ToolFailed {};

/// Thrown when a signal asked this process to stop while it was waiting for a tool.
struct Interrupted {
  int signal;
};

/// For a command, as it starts: the system discards its children's statuses if its parent left SIGCHLD ignored.
void keep_exit_statuses();

/// While one exists, the signals that end a process become Interrupted, so that tools and temporary files are cleared
/// away. Afterwards they are as they were.
class InterruptScope {
 public:
  InterruptScope();
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope();

 private:
  std::vector<int> caught_;
};

/// A running tool. It is ended if this object goes first.
class Process {
 public:
  /// Its messages and its output go to the given files, if any, and else where ours do.
  explicit Process(const Command& command, const std::filesystem::path& messages = {},
                   const std::filesystem::path& output = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Gives the tool its standard input, waits for it, and says whether it succeeded.
  bool finish(std::string_view input = {});

  /// Likewise, but gives waitpid's status. None if the system or another part of this process has taken that.
  std::optional<int> wait(std::string_view input = {});

 private:
  std::string program_;
  pid_t id_ = 0;
  int input_ = -1;
};

/// What the tool prints.
std::string output_of(const Command& command);

/// Runs a program with this process's input and output, and passes on the signals that would end it. With
/// an image, that is the executable. Returns the status as a shell gives it.
int run_to_end(const Command& command, const config::Overrides& environment, std::string_view image = {});

/// Replaces this process with a program.
[[noreturn]] void execute(const Command& command, const config::Overrides& environment);

/// Replaces this process with the executable whose bytes are given.
[[noreturn]] void execute_image(std::string_view image, const Command& command, const config::Overrides& environment);

}  // namespace lockstep::toolchain
