#pragma once

#include <cstdint>

#include "abi/block.h"

namespace lockstep::launch {

/// Fills in the results of a warp operation for the lanes that have met at it.
void complete_collective(abi::Warp& warp, abi::Stop operation, uint32_t lanes);

}  // namespace lockstep::launch
