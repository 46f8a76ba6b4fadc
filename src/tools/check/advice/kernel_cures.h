#pragma once

#include <span>
#include <string>

#include "tools/check/advice/race_cures.h"

namespace lockstep::check {

/// For a race between two threads of one launch. `orders` are the sites that have been seen to come first and second
/// within a warp.
std::string cure_in_kernel(const Party& earlier, const Party& later,
                           std::span<const std::pair<const Site*, const Site*>> orders);

}  // namespace lockstep::check
