#pragma once

#include <string_view>

namespace lockstep::abi {

/// A header of the system, of Lockstep, of CCCL or of PyTorch, or a part of Triton's or Numba's language.
inline bool is_library_file(std::string_view file) {
  for (const std::string_view part :
       {"lib/lockstep/", "/include/ATen/", "/include/c10/", "/include/torch/", "/triton/language/", "/numba/cuda/",
        "/include/c++/", "/lib/clang/", "/sysroot/usr/include/"}) {
    if (file.find(part) != std::string_view::npos) return true;
  }
  return file.starts_with("/usr/include/") || file.starts_with("/usr/lib/") || file.starts_with("/usr/bin/");
}

}  // namespace lockstep::abi
