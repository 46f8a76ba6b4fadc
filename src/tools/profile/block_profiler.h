#pragma once

#include <memory>

#include "tools/profile/launch_profiler.h"

namespace lockstep::profile {

/// Counts the events of its blocks by instruction, and adds them to the launch's lines when it goes.
std::unique_ptr<abi::BlockObserver> make_block_profiler(LaunchProfiler& launch, const abi::BlockContext& context,
                                                        const abi::KernelTraits& traits);

}  // namespace lockstep::profile
