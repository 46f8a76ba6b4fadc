#include "cuda/runtime/copies.h"

#include <fmt/core.h>

#include "cuda/runtime/arrays.h"
#include "cuda/runtime/entry.h"
#include "cuda/runtime/registry.h"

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

cudaMemcpyKind kind_of(CUmemorytype to, CUmemorytype from) {
  if (to == CU_MEMORYTYPE_UNIFIED || from == CU_MEMORYTYPE_UNIFIED) return cudaMemcpyDefault;
  if (from == CU_MEMORYTYPE_HOST) return to == CU_MEMORYTYPE_HOST ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice;
  return to == CU_MEMORYTYPE_HOST ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice;
}

void* pointer_of(CUmemorytype type, const void* on_host, CUdeviceptr on_device) {
  return type == CU_MEMORYTYPE_HOST ? const_cast<void*>(on_host) : reinterpret_cast<void*>(on_device);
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

cudaMemcpy3DParms parameters_of(const CUDA_MEMCPY3D& copy) {
  cudaMemcpy3DParms parameters = {.srcPos = {copy.srcXInBytes, copy.srcY, copy.srcZ},
                                  .dstPos = {copy.dstXInBytes, copy.dstY, copy.dstZ},
                                  .extent = {copy.WidthInBytes, copy.Height, copy.Depth},
                                  .kind = kind_of(copy.dstMemoryType, copy.srcMemoryType)};
  size_t element = 1;
  if (copy.srcMemoryType == CU_MEMORYTYPE_ARRAY) {
    parameters.srcArray = reinterpret_cast<cudaArray_t>(copy.srcArray);
    parameters.srcPos.x /= element = element_bytes(parameters.srcArray);
  } else {
    parameters.srcPtr = {pointer_of(copy.srcMemoryType, copy.srcHost, copy.srcDevice), copy.srcPitch, 0,
                         copy.srcHeight};
  }
  if (copy.dstMemoryType == CU_MEMORYTYPE_ARRAY) {
    parameters.dstArray = reinterpret_cast<cudaArray_t>(copy.dstArray);
    parameters.dstPos.x /= element = element_bytes(parameters.dstArray);
  } else {
    parameters.dstPtr = {pointer_of(copy.dstMemoryType, copy.dstHost, copy.dstDevice), copy.dstPitch, 0,
                         copy.dstHeight};
  }
  parameters.extent.width /= element;
  return parameters;
}

void* part_of_symbol(const void* symbol, size_t offset, size_t bytes, cudaMemcpyKind kind, cudaMemcpyKind natural) {
  if (bytes == 0) return nullptr;
  if (!registry().is_variable(symbol))
    explain_failure(
        "it needs a __device__ or __constant__ variable itself, not its address, its name or an allocation");
  const Variable variable = registry().variable(symbol);
  if (offset > variable.size || bytes > variable.size - offset) {
    explain_failure(
        fmt::format("it covers {} bytes from byte {} of a variable that has only {}", bytes, offset, variable.size)
            .c_str());
    refuse(cudaErrorInvalidValue);
  }
  require(kind == natural || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
  return reinterpret_cast<void*>(variable.address + offset);
}

}  // namespace lockstep::runtime
