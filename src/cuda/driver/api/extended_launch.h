#pragma once

#include <cuda.h>

#include <span>

#include "cuda/driver/module.h"

namespace lockstep::driver {

/// A launch with attributes. Those that only affect speed are passed over.
class ExtendedLaunch {
 public:
  /// Refuses the attributes that a GPU does.
  explicit ExtendedLaunch(const CUlaunchConfig& config);

  /// Once the kernel has been submitted. An event that may come while it runs comes when it has ended.
  void finish() const;

  /// With no arguments.
  LaunchCall call;
  CUclusterSchedulingPolicy policy = CU_CLUSTER_SCHEDULING_POLICY_DEFAULT;

 private:
  CUstream stream_;
  std::span<const CUlaunchAttribute> attributes_;
};

}  // namespace lockstep::driver
