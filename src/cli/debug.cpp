#include "cli/debug.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "abi/marks.h"
#include "base/error.h"
#include "base/files.h"
#include "cli/program.h"
#include "toolchain/nvcc/program_cache.h"

namespace lockstep::cli {
namespace {

constexpr const char* kHelp = R"(Usage: lockstep debug [OPTIONS] [FLAGS] FILE... [-- ARGUMENTS]
       lockstep debug [OPTIONS] EXECUTABLE [-- ARGUMENTS]

Starts a program in gdb, which stops at main. Sources are compiled for that; an executable must have been built by
`lockstep nvcc -g -G`. Kernels then work as host code does:

  break main.cu:12 if blockIdx.x == 2 && threadIdx.x == 5
  continue, next, step, backtrace, info locals, print tile

With --check it runs to the first finding of `lockstep check` instead, and stops in the thread that made it.
`continue` goes on to the next. That needs a gdb with Python.

Options:
)";

// clang-format off
constexpr char kFindingsScript[] = {
#embed "findings_in_gdb.py"
, 0};
// clang-format on

/// Its kernels may be in a library, so this is no error.
void warn_of_missing_flags(const std::string& executable) {
  const std::string image = try_read_file(executable).value_or("");
  if (image.empty() || image.find(abi::kDebugInfoName) != std::string::npos) return;
  fmt::print(stderr,
             "lockstep: '{}' has no debug information for its kernels, so gdb cannot show their variables. Build it "
             "with `lockstep nvcc -g -G`, or name its sources here\n",
             executable);
}

}  // namespace

int run_gdb(const Arguments& arguments, config::Overrides environment) {
  Arguments gdb = {
      "gdb", "-ex", "set breakpoint pending on", "-ex", "set print thread-events off", "-ex", "skip -rfunction ^std::"};
  toolchain::append(gdb, arguments);
  environment.set("LOCKSTEP_BACKEND", "cpu");
  environment.set("LOCKSTEP_DEBUGGER", "1");
  // With one thread, a breakpoint is met by one block at a time, in order.
  environment.set("LOCKSTEP_THREADS", "1");
  return toolchain::run_to_end(gdb, environment);
}

void debug(const Arguments& arguments) {
  Arguments commands;
  bool checks = false;
  std::string gpu;
  const auto flags = std::to_array<Flag>({
      {"--check", "", "stop at each finding of the checker", [&](const std::string&) { checks = true; }},
      {"--ex", "COMMAND", "have gdb run this once it has first stopped",
       [&](const std::string& command) { commands.insert(commands.end(), {"-ex", command}); }},
      {"--batch", "", "have gdb leave after those commands",
       [&](const std::string&) { commands.emplace_back("--batch"); }},
      gpu_flag(gpu),
  });
  if (asks_for_help(arguments)) return fmt::print("{}{}", kHelp, describe_flags(flags));
  Program program("debug", take_flags(arguments, flags), /*may_be_built=*/true, gpu);

  const TemporaryFolder folder;
  std::filesystem::path executable = program.command.front();
  if (program.options) {
    program.options->purpose = checks ? toolchain::Purpose::DebugAndCheck : toolchain::Purpose::Debug;
    executable = folder.path() / executable.filename();
    write_file(executable, toolchain::cached_executable(*program.options));
    std::filesystem::permissions(executable, std::filesystem::perms::owner_all);
  } else {
    if (executable.has_parent_path() && access(executable.c_str(), X_OK) != 0)
      fail(Blame::User, "cannot run '{}': {}", executable.native(), std::strerror(errno));
    warn_of_missing_flags(executable);
  }
  Arguments gdb = {"--quiet"};
  if (checks) {
    const std::filesystem::path script = folder.path() / "findings.py";
    write_file(script, kFindingsScript);
    program.observe("check", folder.path());
    gdb.insert(gdb.end(), {"-x", script});
  }
  gdb.insert(gdb.end(), {"-ex", checks ? "run" : "start"});
  gdb.insert(gdb.end(), commands.begin(), commands.end());
  gdb.insert(gdb.end(), {"--args", executable});
  gdb.insert(gdb.end(), program.command.begin() + 1, program.command.end());
  throw Exit{run_gdb(gdb, program.environment)};
}

}  // namespace lockstep::cli
