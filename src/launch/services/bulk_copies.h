// Carries out bulk copies for the thread's running kernel, and raises its faults.
#pragma once

#include "abi/bulk_copy.h"

namespace lockstep::launch {

void bulk_copy(uint64_t to, uint64_t from, uint32_t bytes, abi::BulkCopy how);

/// Returns how many bytes the tile has.
uint64_t tensor_copy(uint64_t map, uint64_t start, const abi::TensorCopy& copy);

}  // namespace lockstep::launch
