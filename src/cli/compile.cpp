#include "cli/compile.h"

#include <fmt/core.h>

#include "base/error.h"
#include "cli/coverage.h"
#include "cli/program.h"
#include "cli/python.h"
#include "compiler/ptx/register_estimate.h"
#include "compiler/ptx/stack_use.h"
#include "cuda/backend/backend.h"
#include "toolchain/nvcc/build.h"
#include "toolchain/nvcc/nvvm.h"
#include "toolchain/nvcc/options.h"
#include "toolchain/nvcc/program_cache.h"
#include "toolchain/nvcc/toolkit.h"

namespace lockstep::cli {
namespace {

using toolchain::Goal;

constexpr const char* kNvccHelp = R"(Usage: lockstep nvcc [FLAGS] FILE...

Compiles and links as nvcc does. The executable runs its kernels on the CPU, and needs no launcher.
A FILE is a source (.cu, .cpp, .cc, .cxx, .c), an object or a library.

)";

constexpr const char* kRunHelp = R"(Usage: lockstep run [FLAGS] FILE... [-- ARGUMENTS]
       lockstep run SCRIPT.py [-- ARGUMENTS]
       lockstep run --coverage FILE EXECUTABLE [-- ARGUMENTS]

Compiles a program and runs it with the ARGUMENTS. Its input, output, signals and exit status are its own.
It is compiled again only when a flag or a file that it reads has changed.
The FLAGS are nvcc's; `lockstep nvcc --help` lists them.

Example: lockstep run -O2 -DSIZE=1024 main.cu kernels.cu -- input.txt

)";

void print_architectures(const char* prefix) {
  for (const int number : {75, 80, 86, 87, 89, 90}) fmt::print("{}_{}\n", prefix, number);
}

}  // namespace

void print_tool_version(std::string_view tool) {
  fmt::print("Lockstep {0}, in place of {1}\nCuda compilation tools, release {2}.{3}, V{2}.{3}.0\n", LOCKSTEP_VERSION,
             tool, toolchain::kCudaMajor, toolchain::kCudaMinor);
}

void print_resources(const ptx::Program& program) {
  for (const ptx::KernelInterface& kernel : program.kernels()) {
    const uint32_t shared = kernel.static_shared_bytes;
    fmt::print(stderr,
               "ptxas info    : Compiling entry function '{0}' for 'sm_{1}'\n"
               "ptxas info    : Function properties for {0}\n    {2} bytes stack frame\n"
               "ptxas info    : Used {3} registers{4} (Lockstep's estimate, which cannot tell spills)\n",
               kernel.name, program.architecture(), ptx::static_stack(program, kernel).bytes,
               ptx::estimate_registers(program, kernel), shared ? fmt::format(", {} bytes smem", shared) : "");
  }
}

void nvcc(const Arguments& arguments) {
  if (!arguments.empty() && arguments.front() == toolchain::kNvvmFlag) return toolchain::compile_nvvm(arguments);
  const toolchain::Options options = toolchain::parse_options(toolchain::with_environment_flags(arguments));
  switch (options.goal) {
    case Goal::Help: return fmt::print("{}{}", kNvccHelp, toolchain::describe_flags());
    case Goal::Version: return print_tool_version("nvcc: NVIDIA (R) Cuda compiler driver");
    case Goal::ListArchitectures: return print_architectures("compute");
    case Goal::ListCodes: return print_architectures("sm");
    default: break;
  }
  if (options.goal != Goal::Run) {
    toolchain::build(options, [&](const std::string& ptx) {
      if (options.shows_resources) print_resources(ptx::Program(ptx));
    });
  }
  if (!options.runs || options.dry_run || (options.goal != Goal::Link && options.goal != Goal::Run)) return;
  toolchain::Command command = {std::filesystem::absolute(options.output_or("a.out"))};
  command.insert(command.end(), options.run_arguments.begin(), options.run_arguments.end());
  throw Exit{toolchain::run_to_end(command, {})};
}

void run(const Arguments& arguments) {
  std::string gpu, backend, clock;
  Coverage coverage;
  const std::array flags = {
      gpu_flag(gpu),
      Flag{"--backend", "NAME", "cpu (the default), gpu, or auto for a GPU if there is one",
           [&](const std::string& name) { backend = name; }},
      coverage.flag(),
      Flag{"--clock", "NAME", "real (the default), or gpu for timers that estimate that GPU's time",
           [&](const std::string& name) {
             if (name != "real" && name != "gpu") fail(Blame::User, "'--clock' takes real or gpu, not '{}'", name);
             clock = name;
           }},
  };
  if (asks_for_help(arguments))
    return fmt::print("{}Options:\n{}\n{}", kRunHelp, describe_flags(flags), config::describe_for_help());
  const Arguments rest = take_flags(arguments, flags);
  Program program("run", rest, /*may_be_built=*/coverage.is_wanted(), gpu);
  check_backend(backend);
  if (!clock.empty()) program.environment.set("LOCKSTEP_CLOCK", clock);
  if (program.runs_python && (clock.empty() ? config::text("LOCKSTEP_CLOCK") : clock) == "gpu")
    give_python_the_clock(program.environment);
  if (coverage.is_wanted()) {
    if (backend == "gpu") fail(Blame::User, "'--coverage' counts on the CPU, so it cannot have `--backend gpu`");
    coverage.prepare(program);
    const int status = program.run();
    coverage.report(status);
    throw Exit{status};
  }
  if (!backend.empty()) program.environment.set("LOCKSTEP_BACKEND", backend);
  if (program.runs_python) toolchain::execute(program.command, program.environment);
  toolchain::execute_image(toolchain::cached_executable(*program.options), program.command, program.environment);
}

}  // namespace lockstep::cli
