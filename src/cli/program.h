// What the commands that run a program have in common.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "cli/commands.h"
#include "toolchain/nvcc/options.h"

namespace lockstep::cli {

/// A flag of a command's own, as opposed to one of nvcc's.
struct Flag {
  std::string_view name;
  /// What its value is called in --help. Empty if it takes none.
  std::string_view value;
  std::string_view help;
  std::function<void(const std::string&)> action;
};

/// Chooses the GPU that the program is shown.
Flag gpu_flag(std::string& key);

/// Both throw an Error that names the flag.
uint64_t parse_number(std::string_view flag, std::string_view text, uint64_t least, uint64_t most);
double parse_ratio(std::string_view flag, std::string_view text);

/// Acts on those flags, which must come before any `--`, and returns the other words.
Arguments take_flags(const Arguments& arguments, std::span<const Flag> flags);
std::string describe_flags(std::span<const Flag> flags);
bool asks_for_help(const Arguments& arguments);

/// `[FLAGS] FILE... [-- ARGUMENTS]`, `SCRIPT.py [-- ARGUMENTS]`, or `EXECUTABLE [-- ARGUMENTS]` where that is allowed.
struct Program {
  /// The GPU is the one that --gpu named, if any.
  Program(std::string_view command_name, const Arguments& arguments, bool may_be_built, const std::string& gpu = {});

  /// None for an executable.
  std::optional<toolchain::Options> options;
  bool runs_python = false;
  toolchain::Command command;
  config::Overrides environment;

  /// Compiles it if need be, runs it as a child, and returns its exit status.
  int run() const;
  /// Has the observer of that name watch it, and leave its records in the folder.
  void observe(const char* tool, const std::filesystem::path& spool);
};

/// Under mpirun, "report.json" becomes "report.rank3.json".
std::string for_this_rank(const std::filesystem::path& file);

/// Names the file for this rank. Fails now if it could not be written after the run, or is one of the program's
/// sources.
void prepare_output(std::string& file, const Program& program);

}  // namespace lockstep::cli
