#pragma once

#include "tools/report/json.h"

namespace lockstep::report {

/// What the kernels' lines waste, most first: {kernel, file, line, kind, waste, ratio, matters, problem, advice}. Waste
/// is in sectors, wavefronts, queued atomics or whole warps' instructions, so the order across kinds is only a guide.
Json find_waste(const Json& kernels);

}  // namespace lockstep::report
