// Translates between the two APIs' descriptions of an array.
#pragma once

#include <cuda.h>
#include <texture_types.h>

namespace lockstep::runtime {

inline CUarray driver_array(cudaArray_const_t array) {
  return reinterpret_cast<CUarray>(const_cast<cudaArray_t>(array));
}

CUDA_ARRAY3D_DESCRIPTOR describe_array(const cudaChannelFormatDesc& channels, const cudaExtent& extent, unsigned flags);
CUDA_ARRAY3D_DESCRIPTOR descriptor_of(cudaArray_const_t array);
cudaChannelFormatDesc channels_of(const CUDA_ARRAY3D_DESCRIPTOR& descriptor);
size_t element_bytes(cudaArray_const_t array);
cudaArray_t level_of(cudaMipmappedArray_const_t whole, unsigned level);

}  // namespace lockstep::runtime
