// The heap behind `malloc` and `free` in kernels.
#pragma once

#include <cstddef>

namespace lockstep::launch {

/// Null when the heap is full.
void* device_malloc(size_t bytes);

/// False if the pointer is neither null nor a live allocation.
bool device_free(void* pointer);

}  // namespace lockstep::launch
