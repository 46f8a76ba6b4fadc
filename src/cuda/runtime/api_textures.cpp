// Texture and surface objects, and the references that older programs use in their place.
#include <algorithm>
#include <cstring>

#include "abi/zones.h"
#include "cuda/runtime/arrays.h"
#include "cuda/runtime/entry.h"
#include "cuda/runtime/registry.h"

using namespace lockstep;
using namespace lockstep::runtime;

namespace {

constexpr size_t kAlignment = 512;

/// Sets the format and the channels of a driver's description of memory.
template <class Memory>
void set_format(Memory& memory, const void* start, const cudaChannelFormatDesc& channels) {
  const CUDA_ARRAY3D_DESCRIPTOR element = describe_array(channels, {}, 0);
  memory.devPtr = address_of(start);
  memory.format = element.Format;
  memory.numChannels = element.NumChannels;
}

CUDA_RESOURCE_DESC describe(const cudaResourceDesc& resource) {
  CUDA_RESOURCE_DESC described = {.resType = static_cast<CUresourcetype>(resource.resType)};
  if (resource.resType == cudaResourceTypeLinear) {
    const auto& [start, channels, bytes] = resource.res.linear;
    described.res.linear.sizeInBytes = bytes;
    set_format(described.res.linear, start, channels);
  } else if (resource.resType == cudaResourceTypePitch2D) {
    const auto& [start, channels, width, height, pitch] = resource.res.pitch2D;
    described.res.pitch2D.width = width;
    described.res.pitch2D.height = height;
    described.res.pitch2D.pitchInBytes = pitch;
    set_format(described.res.pitch2D, start, channels);
  } else {
    described.res.array.hArray = driver_array(resource.res.array.array);
  }
  return described;
}

cudaResourceDesc describe(const CUDA_RESOURCE_DESC& resource) {
  cudaResourceDesc described = {.resType = static_cast<cudaResourceType>(resource.resType)};
  const auto start = [](const auto& memory) { return reinterpret_cast<void*>(memory.devPtr); };
  const auto channels = [](const auto& memory) {
    return channels_of({.Format = memory.format, .NumChannels = memory.numChannels});
  };
  if (resource.resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto& memory = resource.res.linear;
    described.res.linear = {start(memory), channels(memory), memory.sizeInBytes};
  } else if (resource.resType == CU_RESOURCE_TYPE_PITCH2D) {
    const auto& memory = resource.res.pitch2D;
    described.res.pitch2D = {start(memory), channels(memory), memory.width, memory.height, memory.pitchInBytes};
  } else {
    described.res.array.array = reinterpret_cast<cudaArray_t>(resource.res.array.hArray);
  }
  return described;
}

cudaChannelFormatDesc channels_in(const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeLinear) return resource.res.linear.desc;
  if (resource.resType == cudaResourceTypePitch2D) return resource.res.pitch2D.desc;
  if (resource.resType == cudaResourceTypeMipmappedArray)
    return channels_of(descriptor_of(level_of(resource.res.mipmap.mipmap, 0)));
  require(resource.resType == cudaResourceTypeArray);
  return channels_of(descriptor_of(resource.res.array.array));
}

CUtexObject create_texture(const cudaResourceDesc& resource, const cudaTextureDesc& sampling) {
  const cudaChannelFormatDesc channels = channels_in(resource);
  const bool as_stored = sampling.readMode == cudaReadModeElementType;
  require(as_stored || (channels.x < 32 && channels.f != cudaChannelFormatKindFloat), cudaErrorInvalidNormSetting);
  require(channels.f == cudaChannelFormatKindFloat || !as_stored || sampling.filterMode != cudaFilterModeLinear,
          cudaErrorInvalidFilterSetting);
  CUDA_TEXTURE_DESC described = {.filterMode = static_cast<CUfilter_mode>(sampling.filterMode),
                                 .maxAnisotropy = sampling.maxAnisotropy,
                                 .mipmapFilterMode = static_cast<CUfilter_mode>(sampling.mipmapFilterMode),
                                 .mipmapLevelBias = sampling.mipmapLevelBias,
                                 .minMipmapLevelClamp = sampling.minMipmapLevelClamp,
                                 .maxMipmapLevelClamp = sampling.maxMipmapLevelClamp};
  if (as_stored) described.flags |= CU_TRSF_READ_AS_INTEGER;
  if (sampling.normalizedCoords) described.flags |= CU_TRSF_NORMALIZED_COORDINATES;
  if (sampling.sRGB) described.flags |= CU_TRSF_SRGB;
  if (sampling.disableTrilinearOptimization) described.flags |= CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION;
  if (sampling.seamlessCubemap) described.flags |= CU_TRSF_SEAMLESS_CUBEMAP;
  std::memcpy(described.addressMode, sampling.addressMode, sizeof described.addressMode);
  std::ranges::copy(sampling.borderColor, described.borderColor);
  const CUDA_RESOURCE_DESC memory = describe(resource);
  CUtexObject object;
  require_success(DRIVER(cuTexObjectCreate)(&object, &memory, &described, nullptr));
  return object;
}

cudaTextureDesc describe(const CUDA_TEXTURE_DESC& sampling, const cudaChannelFormatDesc& channels) {
  const auto has = [&](unsigned flag) { return (sampling.flags & flag) != 0; };
  const bool normalizes = !has(CU_TRSF_READ_AS_INTEGER) && channels.x < 32 && channels.f != cudaChannelFormatKindFloat;
  cudaTextureDesc described = {.filterMode = static_cast<cudaTextureFilterMode>(sampling.filterMode),
                               .readMode = normalizes ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
                               .sRGB = has(CU_TRSF_SRGB),
                               .normalizedCoords = has(CU_TRSF_NORMALIZED_COORDINATES),
                               .maxAnisotropy = sampling.maxAnisotropy,
                               .mipmapFilterMode = static_cast<cudaTextureFilterMode>(sampling.mipmapFilterMode),
                               .mipmapLevelBias = sampling.mipmapLevelBias,
                               .minMipmapLevelClamp = sampling.minMipmapLevelClamp,
                               .maxMipmapLevelClamp = sampling.maxMipmapLevelClamp,
                               .disableTrilinearOptimization = has(CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION),
                               .seamlessCubemap = has(CU_TRSF_SEAMLESS_CUBEMAP)};
  std::memcpy(described.addressMode, sampling.addressMode, sizeof described.addressMode);
  std::ranges::copy(sampling.borderColor, described.borderColor);
  return described;
}

/// A reference is a variable that holds what an object points to.
void bind(const Variable& variable, CUtexObject object) {
  require_success(DRIVER(cuCtxSynchronize)());
  if (variable.size)
    std::memcpy(reinterpret_cast<void*>(abi::backing(variable.address)), reinterpret_cast<void*>(abi::backing(object)),
                variable.size);
  require_success(DRIVER(cuTexObjectDestroy)(object));
}

void bind(const textureReference* texture, const cudaResourceDesc& resource) {
  const auto [variable, reads_normalized] = registry().reference(texture);
  cudaTextureDesc sampling = {.filterMode = texture->filterMode,
                              .readMode = reads_normalized ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
                              .sRGB = texture->sRGB,
                              .normalizedCoords = texture->normalized};
  std::ranges::copy(texture->addressMode, sampling.addressMode);
  bind(variable, create_texture(resource, sampling));
}

/// A kernel must add the offset itself, so a caller that does not ask for it must not need one.
char* aligned_start(const void* pointer, size_t* offset) {
  const size_t excess = address_of(pointer) % kAlignment;
  require(offset != nullptr || excess == 0);
  if (offset) *offset = excess;
  return const_cast<char*>(static_cast<const char*>(pointer)) - excess;
}

cudaResourceDesc resource_of(cudaArray_const_t array) {
  return {cudaResourceTypeArray, {.array = {const_cast<cudaArray_t>(array)}}};
}

}  // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
  return in_context([&] {
    if (view) refuse_unsupported("resource views");
    require(object != nullptr);
    *object = create_texture(pointee(resource), pointee(sampling));
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
  return in_context([&] { return DRIVER(cuTexObjectDestroy)(object); });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t object) {
  return in_context([&] {
    CUDA_RESOURCE_DESC described;
    require_success(DRIVER(cuTexObjectGetResourceDesc)(&described, object));
    pointee(resource) = describe(described);
  });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t object) {
  return in_context([&] {
    require(sampling != nullptr, cudaErrorInvalidResourceHandle);
    CUDA_RESOURCE_DESC resource;
    CUDA_TEXTURE_DESC described;
    require_success(DRIVER(cuTexObjectGetResourceDesc)(&resource, object));
    require_success(DRIVER(cuTexObjectGetTextureDesc)(&described, object));
    *sampling = describe(described, channels_in(describe(resource)));
  });
}

cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc* view, cudaTextureObject_t object) {
  return in_context(
      [&] { return DRIVER(cuTexObjectGetResourceViewDesc)(same_layout<CUDA_RESOURCE_VIEW_DESC>(view), object); });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* elements, const cudaChannelFormatDesc* channels, int device) {
  return call([&] {
    const CUDA_ARRAY3D_DESCRIPTOR element = describe_array(pointee(channels), {}, 0);
    return DRIVER(cuDeviceGetTexture1DLinearMaxWidth)(elements, element.Format, element.NumChannels, device);
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object, const cudaResourceDesc* resource) {
  return in_context([&] {
    const CUDA_RESOURCE_DESC described = describe(pointee(resource));
    return DRIVER(cuSurfObjectCreate)(object, &described);
  });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) {
  return in_context([&] { return DRIVER(cuSurfObjectDestroy)(object); });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t object) {
  return cudaGetTextureObjectResourceDesc(resource, object);
}

cudaError_t cudaBindTexture(size_t* offset, const textureReference* texture, const void* pointer,
                            const cudaChannelFormatDesc* channels, size_t bytes) {
  return in_context([&] {
    // The default size stands for all the rest of the allocation.
    CUdeviceptr base;
    size_t allocated;
    require_success(DRIVER(cuMemGetAddressRange)(&base, &allocated, address_of(pointer)));
    const CUdeviceptr end = address_of(pointer) + std::min<size_t>(bytes, base + allocated - address_of(pointer));
    char* const start = aligned_start(pointer, offset);
    bind(texture, {cudaResourceTypeLinear, {.linear = {start, pointee(channels), end - address_of(start)}}});
  });
}

cudaError_t cudaBindTexture2D(size_t* offset, const textureReference* texture, const void* pointer,
                              const cudaChannelFormatDesc* channels, size_t width, size_t height, size_t pitch) {
  return in_context([&] {
    bind(texture, {cudaResourceTypePitch2D,
                   {.pitch2D = {aligned_start(pointer, offset), pointee(channels), width, height, pitch}}});
  });
}

cudaError_t cudaBindTextureToArray(const textureReference* texture, cudaArray_const_t array,
                                   const cudaChannelFormatDesc*) {
  return in_context([&] { bind(texture, resource_of(array)); });
}

cudaError_t cudaUnbindTexture(const textureReference* texture) {
  return in_context([&] { registry().reference(texture); });
}

cudaError_t cudaBindSurfaceToArray(const surfaceReference* surface, cudaArray_const_t array,
                                   const cudaChannelFormatDesc*) {
  return in_context([&] {
    const Variable variable = registry().reference(surface).variable;
    const CUDA_RESOURCE_DESC described = describe(resource_of(array));
    CUsurfObject object;
    require_success(DRIVER(cuSurfObjectCreate)(&object, &described));
    bind(variable, object);
  });
}
