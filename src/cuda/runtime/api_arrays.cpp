// CUDA arrays.
#include "cuda/runtime/arrays.h"
#include "cuda/runtime/entry.h"

using namespace lockstep;
using namespace lockstep::runtime;

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* channels, size_t width, size_t height,
                            unsigned int flags) {
  return cudaMalloc3DArray(array, channels, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* channels, cudaExtent extent,
                              unsigned int flags) {
  return in_context([&] {
    const CUDA_ARRAY3D_DESCRIPTOR descriptor = describe_array(pointee(channels), extent, flags);
    return DRIVER(cuArray3DCreate)(reinterpret_cast<CUarray*>(array), &descriptor);
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return in_context([&] { return array ? DRIVER(cuArrayDestroy)(driver_array(array)) : CUDA_SUCCESS; });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* channels, cudaExtent* extent, unsigned int* flags,
                             cudaArray_t array) {
  return in_context([&] {
    const CUDA_ARRAY3D_DESCRIPTOR descriptor = descriptor_of(array);
    if (channels) *channels = channels_of(descriptor);
    if (extent) *extent = {descriptor.Width, descriptor.Height, descriptor.Depth};
    if (flags) *flags = descriptor.Flags;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* channels, cudaArray_const_t array) {
  return in_context([&] { pointee(channels) = channels_of(descriptor_of(array)); });
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* array, const cudaChannelFormatDesc* channels,
                                     cudaExtent extent, unsigned int levels, unsigned int flags) {
  return in_context([&] {
    const CUDA_ARRAY3D_DESCRIPTOR descriptor = describe_array(pointee(channels), extent, flags);
    return DRIVER(cuMipmappedArrayCreate)(reinterpret_cast<CUmipmappedArray*>(array), &descriptor, levels);
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t whole, unsigned int level) {
  return in_context([&] {
    require(array != nullptr);
    *array = level_of(whole, level);
  });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t array) {
  return in_context([&] {
    return array ? DRIVER(cuMipmappedArrayDestroy)(reinterpret_cast<CUmipmappedArray>(array)) : CUDA_SUCCESS;
  });
}
