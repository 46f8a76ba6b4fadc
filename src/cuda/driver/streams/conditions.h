// What decides which bodies of a graph's conditional node run.
#pragma once

#include <cuda.h>

#include <functional>
#include <optional>

#include "cuda/driver/memory/address_space.h"
#include "cuda/driver/streams/work.h"

namespace lockstep::driver {

/// Its handle is the address of an abi::Condition, which cudaGraphSetConditional writes.
class Condition {
 public:
  /// With a default, each launch of its graph starts by setting it to that.
  explicit Condition(std::optional<uint32_t> initial);
  Condition(const Condition&) = delete;
  Condition& operator=(const Condition&) = delete;
  ~Condition();

  CUgraphConditionalHandle handle() const { return reinterpret_cast<uintptr_t>(block_.get()); }
  uint32_t value() const;
  void assign_default() const;

  /// Only one node may use it.
  bool has_node = false;

 private:
  const std::optional<uint32_t> initial_;
  const Block block_;
};

/// Runs the bodies that its condition chooses. A loop ends at a fault.
void take_branch(const Branch& branch, const StickyError& error, const std::function<void(const Work&)>& run_body);

/// Runs a kernel that calls cudaGraphSetConditional. As on a GPU, it faults if it makes that call outside a graph.
CUresult run_condition_setter(const KernelRun& kernel, const std::function<CUresult()>& run);

}  // namespace lockstep::driver
