// Describes the runtime's 2-D and 3-D copies in the driver's terms.
#pragma once

#include <cuda.h>
#include <driver_types.h>

namespace lockstep::runtime {

/// The source or the destination: pitched memory, or else an array. Every `x` and `width` here is in bytes.
struct CopyEnd {
  const void* pointer = nullptr;
  size_t pitch = 0, rows_per_slice = 0;
  cudaArray_const_t array = nullptr;
  cudaPos position{};
};

bool is_empty(const cudaExtent& extent);

/// Nothing else about an empty copy is checked.
CUDA_MEMCPY3D describe_copy(const CopyEnd& to, const CopyEnd& from, const cudaExtent& extent, cudaMemcpyKind kind);
CUDA_MEMCPY3D describe_copy(const cudaMemcpy3DParms& parameters);
/// The reverse.
cudaMemcpy3DParms parameters_of(const CUDA_MEMCPY3D& copy);

/// Checks a copy's use of a variable. `natural` is the direction between that and the host.
void* part_of_symbol(const void* symbol, size_t offset, size_t bytes, cudaMemcpyKind kind, cudaMemcpyKind natural);

}  // namespace lockstep::runtime
