// The heap behind `malloc` and `free` in kernels.
#pragma once

#include <cstddef>
#include <cstdint>

namespace lockstep::launch {

/// Null when the heap is full.
void* device_malloc(size_t bytes);

/// False if the pointer is neither null nor a live allocation.
bool device_free(void* pointer);

bool is_in_device_heap(uintptr_t address);

/// False, and nothing changes, once a kernel has allocated.
bool resize_device_heap(size_t bytes);

/// Frees everything, after which the heap can be resized. No kernel may be running.
void reset_device_heap();

}  // namespace lockstep::launch
