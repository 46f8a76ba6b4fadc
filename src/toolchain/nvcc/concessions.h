#pragma once

#include "toolchain/nvcc/process.h"
#include "toolchain/plugin/report.h"

namespace lockstep::toolchain {

/// Flags that make clang take more of what nvcc does. Each costs the precompiled headers, or some warnings, so a source
/// gets one only once it has failed for want of it.
class Concessions {
 public:
  /// It may write that file.
  explicit Concessions(std::string header) : header_(std::move(header)) {}

  /// After a pass has failed, says whether there is a new one to try.
  bool add_for(const plugin::Report& failure);
  /// Likewise, where only the host's pass has failed.
  bool add_for_host(const plugin::Report& failure);

  void apply(Command& pass) const;
  bool raises_standard() const { return raises_standard_; }

 private:
  const std::string header_;
  std::set<std::string> freed_names_;
  bool raises_standard_ = false;
  bool parses_templates_late_ = false;
  bool overlooks_device_bodies_ = false;
};

}  // namespace lockstep::toolchain
