// The single schedule: a fiber for each thread.
#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <vector>

#include "launch/lanes/lane_scheduler.h"

namespace lockstep::launch {

class FiberScheduler : public LaneScheduler {
 public:
  /// The size of the block's frames, which hold the stacks.
  static size_t stack_bytes(const abi::KernelTraits& traits, uint32_t threads);

  FiberScheduler(abi::KernelEntry entry, const abi::KernelTraits& traits, const abi::BlockContext& block,
                 const std::byte* arguments);

  struct Fiber {
    abi::Thread thread;
    abi::KernelEntry entry;
    std::byte* stack;
    /// The other side's: the fiber's own while it is suspended, and the scheduler's while it runs.
    boost::context::detail::fcontext_t context;
    abi::Warp* warp;
    abi::Stop stop;
    uint32_t position;
  };

 private:
  void step(Warp& warp) override;

  std::vector<Fiber> fibers_;
  size_t stack_bytes_;
};

// What kernels call as abi::kThreadSymbol and abi::kStopSymbol.
const abi::Thread* current_thread();
uint32_t stop_current_thread(abi::Stop stop, uint32_t position, uint32_t key, uint64_t value, uint32_t detail);

}  // namespace lockstep::launch
