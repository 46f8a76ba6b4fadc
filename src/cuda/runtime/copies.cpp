#include "cuda/runtime/copies.h"

#include "cuda/runtime/arrays.h"
#include "cuda/runtime/driver.h"

namespace lockstep::runtime {
namespace {

constexpr CUDA_MEMCPY3D kEmptyCopy = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED, .dstMemoryType = CU_MEMORYTYPE_UNIFIED};

/// `from_or_to_host` is the direction that has this end on the host and the other on the device.
CUmemorytype memory_type(const CopyEnd& end, cudaMemcpyKind kind, cudaMemcpyKind from_or_to_host) {
  const bool on_host = kind == cudaMemcpyHostToHost || kind == from_or_to_host;
  require(kind <= cudaMemcpyDefault && !(end.array && on_host), cudaErrorInvalidMemcpyDirection);
  if (end.array) return CU_MEMORYTYPE_ARRAY;
  if (kind == cudaMemcpyDefault) return CU_MEMORYTYPE_UNIFIED;
  return on_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
}

CopyEnd end_of(const cudaPitchedPtr& pitched, cudaArray_const_t array, cudaPos position) {
  require((array == nullptr) != (pitched.ptr == nullptr));
  if (array) position.x *= element_bytes(array);
  return {pitched.ptr, pitched.pitch, pitched.ysize, array, position};
}

}  // namespace

bool is_empty(const cudaExtent& extent) { return extent.width == 0 || extent.height == 0 || extent.depth == 0; }

CUDA_MEMCPY3D describe_copy(const CopyEnd& to, const CopyEnd& from, const cudaExtent& extent, cudaMemcpyKind kind) {
  if (is_empty(extent)) return kEmptyCopy;
  const bool is_one_row = extent.height == 1 && extent.depth == 1;
  for (const CopyEnd* end : {&to, &from}) {
    require(end->array || extent.width <= end->pitch || (is_one_row && end->pitch == 0),
            is_one_row ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue);
    require(end->array || extent.depth == 1 || extent.height <= end->rows_per_slice, cudaErrorInvalidPitchValue);
  }
  return {
      .srcXInBytes = from.position.x,
      .srcY = from.position.y,
      .srcZ = from.position.z,
      .srcMemoryType = memory_type(from, kind, cudaMemcpyHostToDevice),
      .srcHost = from.pointer,
      .srcDevice = address_of(from.pointer),
      .srcArray = driver_array(from.array),
      .srcPitch = from.pitch,
      .srcHeight = from.rows_per_slice,
      .dstXInBytes = to.position.x,
      .dstY = to.position.y,
      .dstZ = to.position.z,
      .dstMemoryType = memory_type(to, kind, cudaMemcpyDeviceToHost),
      .dstHost = const_cast<void*>(to.pointer),
      .dstDevice = address_of(to.pointer),
      .dstArray = driver_array(to.array),
      .dstPitch = to.pitch,
      .dstHeight = to.rows_per_slice,
      .WidthInBytes = extent.width,
      .Height = extent.height,
      .Depth = extent.depth,
  };
}

CUDA_MEMCPY3D describe_copy(const cudaMemcpy3DParms& parameters) {
  const auto& [from_array, from_position, from, to_array, to_position, to, extent, kind] = parameters;
  if (is_empty(extent)) return kEmptyCopy;
  // Where an array takes part, the width is in its elements.
  const cudaArray_const_t array = to_array ? to_array : from_array;
  const size_t width = extent.width * (array ? element_bytes(array) : 1);
  return describe_copy(end_of(to, to_array, to_position), end_of(from, from_array, from_position),
                       {width, extent.height, extent.depth}, kind);
}

}  // namespace lockstep::runtime
