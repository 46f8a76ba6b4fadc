#include "toolchain/nvcc/toolkit.h"
#include "platform/self.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <system_error>

namespace lockstep::toolchain {

namespace fs = std::filesystem;

const fs::path& toolkit_root() {
  static const fs::path root = fs::read_symlink(kOwnExecutable).parent_path().parent_path() / "lib" / "lockstep";
  return root;
}

bool is_foreign_toolkit_folder(const fs::path& folder) {
  std::error_code unreadable;
  if (fs::equivalent(folder / "..", toolkit_root(), unreadable)) return false;
  if (folder.filename() == "cccl") return is_foreign_toolkit_folder(folder.parent_path());
  const auto has = [&](const char* name) { return fs::exists(folder / name, unreadable); };
  return has("crt/host_config.h") || has("libcudadevrt.a");
}

bool is_toolkit_include_folder(const fs::path& folder) {
  std::error_code unreadable;
  if (fs::exists(folder, unreadable))
    return fs::exists(folder / "cuda_runtime.h", unreadable) || fs::exists(folder / "cuda" / "std", unreadable);
  return std::ranges::any_of(folder, [](const fs::path& part) { return part.native().starts_with("cuda"); });
}

bool is_absent_toolkit_library(std::string_view name) {
  static constexpr std::array kFamilies = {"cublas",  "cudadevrt",  "cudart",    "cudnn",    "cufft",
                                           "culibos", "curand",     "cusolver",  "cusparse", "nccl",
                                           "npp",     "nvToolsExt", "nvidia-ml", "nvjpeg",   "nvrtc"};
  return std::ranges::any_of(kFamilies, [&](const char* family) { return name.starts_with(family); }) &&
         !fs::exists(toolkit_libraries() / fmt::format("lib{}.so", name)) &&
         !fs::exists(toolkit_libraries() / fmt::format("lib{}.a", name));
}

}  // namespace lockstep::toolchain
