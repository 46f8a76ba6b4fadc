#pragma once

#include <cstddef>

namespace lockstep {

/// Zeros that end where a gap of that size begins, in which any access faults. They are never freed.
void* allocate_before_gap(size_t bytes, size_t gap);

}  // namespace lockstep
