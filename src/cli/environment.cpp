#include <fmt/core.h>

#include <filesystem>

#include "cli/commands.h"
#include "toolchain/nvcc/toolkit.h"
#include "toolchain/nvcc/words.h"

namespace lockstep::cli {
namespace {

void print_value(const char* name, const std::filesystem::path& value) {
  fmt::print("export {}={}\n", name, toolchain::shell_quote(value.native()));
}

void print_search_path(const char* name, const std::filesystem::path& first) {
  fmt::print("export {0}={1}\"${{{0}:+:${0}}}\"\n", name, toolchain::shell_quote(first.native()));
}

}  // namespace

void env() {
  const std::filesystem::path& root = toolchain::toolkit_root();
  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT"}) print_value(name, root);
  print_value("CUDACXX", root / "bin" / "nvcc");
  print_search_path("PATH", root / "bin");
  print_search_path("CPATH", toolchain::toolkit_headers());
  print_search_path("CPLUS_INCLUDE_PATH", toolchain::cccl_headers());
  print_search_path("LIBRARY_PATH", toolchain::toolkit_libraries());
  print_search_path("LD_LIBRARY_PATH", toolchain::toolkit_libraries());
}

}  // namespace lockstep::cli
