// Texture and surface references, which left CUDA in release 12. A reference takes its settings when it is bound.
#pragma once

#include "channel_descriptor.h"
#include "host_defines.h"

#ifdef __cplusplus

#ifdef __CUDA__
#define __LOCKSTEP_REFERENCE(kind) __attribute__((device_builtin_##kind##_type))
#else
#define __LOCKSTEP_REFERENCE(kind)
#endif

template <class T, int Type = cudaTextureType1D, cudaTextureReadMode Mode = cudaReadModeElementType>
struct __LOCKSTEP_REFERENCE(texture) texture : textureReference {
  __host__ texture(int normalizedCoords = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
                   cudaTextureAddressMode address = cudaAddressModeClamp,
                   cudaChannelFormatDesc channels = cudaCreateChannelDesc<T>())
      : textureReference() {
    normalized = normalizedCoords;
    filterMode = filter;
    addressMode[0] = addressMode[1] = addressMode[2] = address;
    channelDesc = channels;
  }
};

template <class T, int Type = cudaSurfaceType1D>
struct __LOCKSTEP_REFERENCE(surface) surface : surfaceReference {};

static inline cudaError_t cudaBindTexture(size_t* offset, const textureReference& reference, const void* devPtr,
                                          const cudaChannelFormatDesc& desc, size_t size = UINT32_MAX) {
  return ::cudaBindTexture(offset, &reference, devPtr, &desc, size);
}

static inline cudaError_t cudaBindTexture(size_t* offset, const textureReference& reference, const void* devPtr,
                                          size_t size = UINT32_MAX) {
  return ::cudaBindTexture(offset, &reference, devPtr, &reference.channelDesc, size);
}

static inline cudaError_t cudaBindTexture2D(size_t* offset, const textureReference& reference, const void* devPtr,
                                            const cudaChannelFormatDesc& desc, size_t width, size_t height,
                                            size_t pitch) {
  return ::cudaBindTexture2D(offset, &reference, devPtr, &desc, width, height, pitch);
}

static inline cudaError_t cudaBindTexture2D(size_t* offset, const textureReference& reference, const void* devPtr,
                                            size_t width, size_t height, size_t pitch) {
  return ::cudaBindTexture2D(offset, &reference, devPtr, &reference.channelDesc, width, height, pitch);
}

static inline cudaError_t cudaBindTextureToArray(const textureReference& reference, cudaArray_const_t array,
                                                 const cudaChannelFormatDesc& desc = cudaChannelFormatDesc()) {
  return ::cudaBindTextureToArray(&reference, array, &desc);
}

static inline cudaError_t cudaUnbindTexture(const textureReference& reference) {
  return ::cudaUnbindTexture(&reference);
}

static inline cudaError_t cudaBindSurfaceToArray(const surfaceReference& reference, cudaArray_const_t array,
                                                 const cudaChannelFormatDesc& desc = cudaChannelFormatDesc()) {
  return ::cudaBindSurfaceToArray(&reference, array, &desc);
}

#endif
