// The host functions of abi/matrix.h.
#pragma once

#include "abi/matrix.h"

namespace lockstep::launch {

void multiply(abi::Tile* tile, uint64_t product);
abi::Tile* tile_of_core();

}  // namespace lockstep::launch
