#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/commands.h"
#include "support/error.h"
#include "toolchain/build.h"
#include "toolchain/options.h"
#include "toolchain/program_cache.h"
#include "toolchain/toolkit.h"

namespace lockstep::cli {
namespace {

using toolchain::Goal;

constexpr const char* kNvccHelp = R"(Usage: lockstep nvcc [FLAGS] FILE...

Compiles and links as nvcc does. The executable runs its kernels on the CPU, and needs no launcher.
A FILE is a source (.cu, .cpp, .cc, .cxx, .c), an object or a library.

)";

constexpr const char* kRunHelp = R"(Usage: lockstep run [FLAGS] FILE... [-- ARGUMENTS]

Compiles a program and runs it with the ARGUMENTS. Its input, output, signals and exit status are its own.
It is compiled again only when a flag or a file that it reads has changed.
The FLAGS are nvcc's; `lockstep nvcc --help` lists them.

Example: lockstep run -O2 -DSIZE=1024 main.cu kernels.cu -- input.txt

)";

/// Build tools find the release by matching nvcc's own wording.
void print_nvcc_version() {
  fmt::print(
      "Lockstep {0}, in place of nvcc: NVIDIA (R) Cuda compiler driver\n"
      "Cuda compilation tools, release {1}.{2}, V{1}.{2}.0\n",
      LOCKSTEP_VERSION, toolchain::kCudaMajor, toolchain::kCudaMinor);
}

void print_architectures(const char* prefix) {
  for (const int number : {75, 80, 86, 87, 89, 90}) fmt::print("{}_{}\n", prefix, number);
}

}  // namespace

void nvcc(const Arguments& arguments) {
  const toolchain::Options options = toolchain::parse_options(arguments);
  switch (options.goal) {
    case Goal::Help: return fmt::print("{}{}", kNvccHelp, toolchain::describe_flags());
    case Goal::Version: return print_nvcc_version();
    case Goal::ListArchitectures: return print_architectures("compute");
    case Goal::ListCodes: return print_architectures("sm");
    default: return toolchain::build(options);
  }
}

void run(const Arguments& arguments) {
  const auto separator = std::ranges::find(arguments, "--");
  const toolchain::Options options = toolchain::parse_options({arguments.begin(), separator});
  if (options.goal == Goal::Help) return fmt::print("{}{}", kRunHelp, kVariablesHelp);
  if (options.goal != Goal::Link || !options.output.empty() || !options.dependency_mode.empty() || options.dry_run) {
    fail(Blame::User, "`lockstep run` only runs a program; `lockstep nvcc` takes flags such as -o, -c and -ptx");
  }
  const auto source =
      std::ranges::find_if(options.inputs, [](const auto& input) { return input.language.has_value(); });
  if (source == options.inputs.end()) fail(Blame::User, "no source to run; try `lockstep run FILE.cu`");

  toolchain::Command command = {std::filesystem::path(source->text).replace_extension()};
  if (separator != arguments.end()) command.insert(command.end(), separator + 1, arguments.end());
  toolchain::execute_image(toolchain::cached_executable(options), command);
}

}  // namespace lockstep::cli
