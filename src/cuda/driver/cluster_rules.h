#pragma once

#include <cuda.h>

#include <array>
#include <atomic>
#include <optional>

#include "compiler/ptx/cluster_bounds.h"

namespace lockstep::driver {

/// Which clusters a function may be launched with, by its directives and its attributes.
class ClusterRules {
 public:
  explicit ClusterRules(const ptx::ClusterBounds& bounds);

  /// For those from CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET on.
  int attribute(CUfunction_attribute which) const;
  void set_attribute(CUfunction_attribute which, int value);

  /// The clusters of a launch whose attribute asks for those, or is all zeros. Refuses what a GPU does.
  std::optional<abi::Dim3> choose(const abi::Dim3& asked, const abi::Dim3& grid) const;
  /// Likewise, but they may be too large for any part of the GPU.
  std::optional<abi::Dim3> choose_any(const abi::Dim3& asked, const abi::Dim3& grid) const;

  /// It cannot be launched without that attribute.
  bool needs_launch_attribute() const { return bounds_.is_explicit && required() == abi::Dim3{0, 0, 0}; }

  /// Whatever its directives say.
  uint32_t most_blocks() const;

 private:
  abi::Dim3 required() const;

  const ptx::ClusterBounds bounds_;
  /// Zeros where they are not set.
  std::array<std::atomic<uint32_t>, 3> required_{};
  std::atomic<int> allows_large_ = 0, policy_ = 0;
};

}  // namespace lockstep::driver
