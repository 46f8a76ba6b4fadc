// Parts of the runtime API that Lockstep lacks, but that many programs call only on some paths. Each function returns
// cudaErrorNotSupported and names itself. Plain C.
#pragma once

#include "../texture_types.h"

typedef struct cudaGraphicsResource* cudaGraphicsResource_t;

enum cudaGraphicsRegisterFlags {
  cudaGraphicsRegisterFlagsNone = 0,
  cudaGraphicsRegisterFlagsReadOnly = 1,
  cudaGraphicsRegisterFlagsWriteDiscard = 2,
  cudaGraphicsRegisterFlagsSurfaceLoadStore = 4,
  cudaGraphicsRegisterFlagsTextureGather = 8
};

enum cudaGraphicsMapFlags {
  cudaGraphicsMapFlagsNone = 0,
  cudaGraphicsMapFlagsReadOnly = 1,
  cudaGraphicsMapFlagsWriteDiscard = 2
};

#ifndef LOCKSTEP_UNSUPPORTED
#define LOCKSTEP_UNSUPPORTED(name, ...) LOCKSTEP_API cudaError_t name(__VA_ARGS__);
#endif

LOCKSTEP_UNSUPPORTED(cudaGraphicsGLRegisterBuffer, cudaGraphicsResource_t*, unsigned int, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaGraphicsGLRegisterImage, cudaGraphicsResource_t*, unsigned int, unsigned int, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaGraphicsUnregisterResource, cudaGraphicsResource_t)
LOCKSTEP_UNSUPPORTED(cudaGraphicsResourceSetMapFlags, cudaGraphicsResource_t, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaGraphicsMapResources, int, cudaGraphicsResource_t*, cudaStream_t LOCKSTEP_DEFAULT(0))
LOCKSTEP_UNSUPPORTED(cudaGraphicsUnmapResources, int, cudaGraphicsResource_t*, cudaStream_t LOCKSTEP_DEFAULT(0))
LOCKSTEP_UNSUPPORTED(cudaGraphicsResourceGetMappedPointer, void**, size_t*, cudaGraphicsResource_t)
LOCKSTEP_UNSUPPORTED(cudaGraphicsSubResourceGetMappedArray, cudaArray_t*, cudaGraphicsResource_t, unsigned int,
                     unsigned int)
LOCKSTEP_UNSUPPORTED(cudaGLSetGLDevice, int)
LOCKSTEP_UNSUPPORTED(cudaGLRegisterBufferObject, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaGLUnregisterBufferObject, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaGLMapBufferObject, void**, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaGLUnmapBufferObject, unsigned int)

LOCKSTEP_UNSUPPORTED(cudaMallocMipmappedArray, cudaMipmappedArray_t*, const cudaChannelFormatDesc*, cudaExtent,
                     unsigned int, unsigned int LOCKSTEP_DEFAULT(0))
LOCKSTEP_UNSUPPORTED(cudaGetMipmappedArrayLevel, cudaArray_t*, cudaMipmappedArray_const_t, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaFreeMipmappedArray, cudaMipmappedArray_t)
