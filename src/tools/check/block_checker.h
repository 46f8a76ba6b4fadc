#pragma once

#include <memory>

#include "tools/check/launch_checker.h"

namespace lockstep::check {

/// Takes a block's events, and checks all but its memory accesses itself.
std::unique_ptr<abi::BlockObserver> make_block_checker(LaunchChecker& launch, const abi::BlockContext& context,
                                                       const abi::KernelTraits& traits);

}  // namespace lockstep::check
