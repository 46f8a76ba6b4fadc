#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "toolchain/nvcc/process.h"

namespace lockstep::toolchain {

/// What a command line asks for.
enum class Goal {
  Link,
  Archive,
  DeviceLink,
  Object,
  HostSource,
  Ptx,
  Cubin,
  Fatbin,
  Preprocess,
  Dependencies,
  Help,
  Version,
  ListArchitectures,
  ListCodes,
  AskHostCompiler,
  Run,  ///< What is built already.
};

enum class Language { Cuda, Cxx, C };

/// A file to compile, or a word for the linker. They keep their order, which matters to the linker.
struct Input {
  std::string text;
  std::optional<Language> language = std::nullopt;  ///< None for the linker's words.
};

/// Both tools need code that is close to its source, and so slow.
enum class Purpose { Run, Check, Debug, DebugAndCheck };

constexpr bool is_checked(Purpose purpose) { return purpose == Purpose::Check || purpose == Purpose::DebugAndCheck; }
constexpr bool is_debugged(Purpose purpose) { return purpose == Purpose::Debug || purpose == Purpose::DebugAndCheck; }

struct Options {
  Goal goal = Goal::Link;
  std::vector<Input> inputs;
  std::string output;
  std::string output_folder;
  bool verbose = false;
  bool dry_run = false;
  bool runs = false;
  Command run_arguments;

  std::vector<std::string> include_folders;
  std::vector<std::string> library_folders;
  std::string standard = "gnu++17";
  Command preprocessor_flags;  ///< For all code.
  Command host_flags;          ///< For compiling host code, and for linking.

  std::string dependency_mode;  ///< -M, -MM, -MD, -MMD or nothing.
  std::string dependency_file;
  std::string dependency_target;
  bool phony_dependency_targets = false;

  std::optional<int> architecture;        ///< The newest one named, as in 86.
  bool is_architecture_specific = false;  ///< As sm_90a is.
  /// One that was named, and that CUDA 13 has dropped.
  std::string dropped_architecture;
  bool relaxed_constexpr = false;
  bool extended_lambda = false;
  bool shows_warnings = true;
  bool warnings_are_errors = false;
  /// The executable also holds device code for `lockstep debug`.
  bool device_debug = false;
  std::optional<unsigned> max_registers;
  bool shows_resources = false;
  bool fast_math = false;
  bool fuse_multiply_add = true;
  std::optional<bool> flush_subnormals;
  std::optional<bool> precise_division;
  std::optional<bool> precise_square_root;
  bool per_thread_stream = false;
  bool relocatable = false;
  bool link_runtime = true;
  Purpose purpose = Purpose::Run;
  bool counts_coverage = false;

  /// Set for NVRTC: the folder whose files stand for those of the same paths from `/`.
  std::string rtc_root;
  bool default_device = false;
  /// An -I names a CUDA toolkit's headers, be they ours or not.
  bool names_toolkit = false;

  int architecture_or_default() const { return architecture.value_or(75); }
  std::string output_or(const std::filesystem::path& name) const {
    return output.empty() ? (output_folder / name).native() : output;
  }
};

/// Whether the environment asks for Purpose::Check, so that no build file need change.
bool builds_for_check();

/// Comes first on the command line that NVRTC writes, before Options::rtc_root.
inline constexpr const char* kRtcFlag = "-nvrtc";

/// Between the words of NVCC_PREPEND_FLAGS and those of NVCC_APPEND_FLAGS.
Command with_environment_flags(const Command& arguments);

/// Whether the name is like libm.so or libm.so.6.
bool is_shared_library(std::filesystem::path file);

/// Reads nvcc's command line, without the program's name. Throws an Error that names a bad flag or file.
Options parse_options(const Command& arguments);

/// The flags that parse_options() takes, for --help.
std::string describe_flags();

}  // namespace lockstep::toolchain
