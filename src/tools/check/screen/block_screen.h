#pragma once

#include "abi/screen.h"
#include "tools/check/screen/attempt.h"

namespace lockstep::check {

/// Takes the events of one core's blocks, and screens all but their memory accesses itself.
std::unique_ptr<abi::BlockScreen> make_block_screen(Attempt& attempt, const abi::BlockContext& context);

}  // namespace lockstep::check
