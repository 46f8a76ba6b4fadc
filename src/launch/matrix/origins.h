#pragma once

#include "abi/matrix.h"

namespace lockstep::launch {

/// See abi::TileJob::TraceOrigins. What is in shared memory counts as defined.
void trace_origins(abi::Product product, abi::Tile& tile);

}  // namespace lockstep::launch
