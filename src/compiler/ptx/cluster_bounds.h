#pragma once

#include <cstdint>
#include <optional>

#include "abi/dim3.h"

namespace lockstep::ptx {

/// What a kernel's directives ask of its launch's clusters.
struct ClusterBounds {
  /// `.reqnctapercluster`
  std::optional<abi::Dim3> required;
  /// `.maxclusterrank`, or 0.
  uint32_t max_blocks = 0;
  /// `.explicitcluster`
  bool is_explicit = false;
};

}  // namespace lockstep::ptx
