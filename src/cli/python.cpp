#include "cli/python.h"

#include <fmt/core.h>

#include <filesystem>

#include "base/error.h"
#include "cli/program.h"
#include "toolchain/nvcc/toolkit.h"

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kHelp = R"(Usage: lockstep python [ARGUMENTS]

Runs Python with those arguments, and with Lockstep as the CUDA of PyTorch, Triton, Numba, CuPy and tinygrad.
The processes that it starts have it too. `lockstep run`, `check` and `profile` also take a script.

Example: lockstep python -m pytest tests
)";

std::string before(const fs::path& first, std::string_view rest) {
  return rest.empty() ? first.native() : fmt::format("{}:{}", first.native(), rest);
}

}  // namespace

std::string python_interpreter() {
  // The wheel's toolkit is in ENVIRONMENT/lib/python3.N/site-packages/lockstep/tree/lib/lockstep.
  const fs::path packages = (toolchain::toolkit_root() / "../../../..").lexically_normal().parent_path();
  const fs::path version = packages.parent_path();
  const fs::path beside = version.parent_path().parent_path() / "bin" / version.filename();
  std::error_code absent;
  return packages.filename() == "site-packages" && fs::exists(beside, absent) ? beside.native() : "python3";
}

bool is_python(std::string_view command) {
  const std::string name = fs::path(command).filename();
  return name.starts_with("python") || name == "pytest" || name == "torchrun";
}

void reach_python(config::Overrides& environment) {
  environment.set("PYTHONPATH",
                  before(toolchain::toolkit_root() / "python/lockstep/startup", config::text("PYTHONPATH")));
}

void give_python_the_clock(config::Overrides& environment) {
  // It loads CUDA when it has the C library's timers already. The folder is apart, as LD_PRELOAD cannot hold a space.
  environment.set("LD_LIBRARY_PATH", before(toolchain::toolkit_libraries(), config::text("LD_LIBRARY_PATH")));
  environment.set("LD_PRELOAD", before("libcuda-timers.so", config::text("LD_PRELOAD")));
}

void python(const Arguments& arguments) {
  if (arguments == Arguments{"--help"}) return fmt::print("{}", kHelp);
  config::Overrides environment;
  reach_python(environment);
  if (config::text("LOCKSTEP_CLOCK") == "gpu") give_python_the_clock(environment);
  toolchain::Command command = {python_interpreter()};
  toolchain::append(command, arguments);
  toolchain::execute(command, environment);
}

}  // namespace lockstep::cli
