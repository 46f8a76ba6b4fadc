#pragma once

#include <functional>
#include <set>
#include <string>

#include "toolchain/nvcc/options.h"

namespace lockstep::toolchain {

/// Is shown each source's PTX.
using PtxReader = std::function<void(const std::string&)>;

/// Makes what the options ask for. Throws an Error, ToolFailed or Interrupted.
void build(const Options& options, const PtxReader& read_ptx = nullptr);

struct Executable {
  std::string image;
  std::set<std::string> files_read;  ///< Sources, headers, objects and libraries.
  std::string objections;            ///< What nvcc would say of it, as that was printed.
};

/// Compiles and links, leaving no file behind. Throws as build() does.
Executable build_in_memory(const Options& options);

}  // namespace lockstep::toolchain
