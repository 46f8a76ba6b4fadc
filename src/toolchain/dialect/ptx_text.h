// Reads and adjusts the PTX that clang writes, which has one statement to a line.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/nvcc/options.h"

namespace lockstep::toolchain {

/// Adds what clang cannot be asked for: `.rn` on each operation that NVIDIA's assembler could otherwise fuse, the
/// attribute of managed variables, and the marks of abi/marks.h.
std::string finish_ptx(std::string_view ptx, const Options& options);

/// One that other files may name, or that this one needs from another.
struct SharedSymbol {
  std::string name;
  enum Kind { Function, Kernel, Variable } kind;
  enum Linkage { Visible, Weak, External } linkage;
};

/// Each once, by name.
std::vector<SharedSymbol> shared_symbols(std::string_view ptx);

/// A function or variable that the PTX uses, and that neither it nor the device provides.
std::optional<std::string> find_undefined_symbol(std::string_view ptx);

}  // namespace lockstep::toolchain
