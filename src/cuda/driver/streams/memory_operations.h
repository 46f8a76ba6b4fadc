// Streams that write a word of memory, or wait until it holds a value.
#pragma once

#include <cuda.h>

#include "cuda/driver/streams/work.h"

namespace lockstep::driver {

/// Checks them as a GPU's driver does.
MemoryOperations check_memory_operations(const CUstreamBatchMemOpParams* operations, unsigned count);

/// Of that type, on one word.
CUstreamBatchMemOpParams memory_operation(CUstreamBatchMemOpType type, CUdeviceptr address, uint64_t value,
                                          unsigned flags = 0);

bool has_wait(const MemoryOperations& operations);

/// A fault ends a wait, since the work that would have ended it is skipped.
void operate(const MemoryOperations& operations, const StickyError& error, const observe::Submission* submission);

}  // namespace lockstep::driver
