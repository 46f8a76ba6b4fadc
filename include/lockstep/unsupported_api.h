// The table of the runtime API's documented functions that Lockstep lacks. Big projects name far more than they call,
// so each is declared and exported. It returns cudaErrorNotSupported and names itself. Plain C.
#pragma once

#include "unsupported_types.h"

#ifndef LOCKSTEP_UNSUPPORTED
#define LOCKSTEP_UNSUPPORTED(name, ...) LOCKSTEP_API cudaError_t name(__VA_ARGS__);
#endif

// Devices

LOCKSTEP_UNSUPPORTED(cudaDeviceFlushGPUDirectRDMAWrites, cudaFlushGPUDirectRDMAWritesTarget,
                     cudaFlushGPUDirectRDMAWritesScope)
LOCKSTEP_UNSUPPORTED(cudaDeviceGetHostAtomicCapabilities, unsigned int*, const cudaAtomicOperation*, unsigned int, int)
LOCKSTEP_UNSUPPORTED(cudaDeviceGetP2PAtomicCapabilities, unsigned int*, const cudaAtomicOperation*, unsigned int, int,
                     int)
LOCKSTEP_UNSUPPORTED(cudaDeviceGetNvSciSyncAttributes, void*, int, int)
LOCKSTEP_UNSUPPORTED(cudaDeviceRegisterAsyncNotification, int, cudaAsyncCallback, void*, cudaAsyncCallbackHandle_t*)
LOCKSTEP_UNSUPPORTED(cudaDeviceUnregisterAsyncNotification, int, cudaAsyncCallbackHandle_t)
LOCKSTEP_UNSUPPORTED(cudaGetExportTable, const void**, const cudaUUID_t*)
LOCKSTEP_UNSUPPORTED(cudaLogsRegisterCallback, cudaLogsCallback_t, void*, cudaLogsCallbackHandle*)
LOCKSTEP_UNSUPPORTED(cudaLogsUnregisterCallback, cudaLogsCallbackHandle)
LOCKSTEP_UNSUPPORTED(cudaLogsCurrent, cudaLogIterator*, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaLogsDumpToFile, cudaLogIterator*, const char*, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaLogsDumpToMemory, cudaLogIterator*, char*, size_t*, unsigned int)

// Kernels

LOCKSTEP_UNSUPPORTED(cudaLibraryGetUnifiedFunction, void**, cudaLibrary_t, const char*)

// Memory

LOCKSTEP_UNSUPPORTED(cudaMemDiscardAndPrefetchBatchAsync, void**, size_t*, size_t, cudaMemLocation*, size_t*, size_t,
                     unsigned long long, cudaStream_t)
LOCKSTEP_UNSUPPORTED(cudaMemDiscardBatchAsync, void**, size_t*, size_t, unsigned long long, cudaStream_t)

// Arrays and textures

LOCKSTEP_UNSUPPORTED(cudaArrayGetPlane, cudaArray_t*, cudaArray_t, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaArrayGetMemoryRequirements, cudaArrayMemoryRequirements*, cudaArray_t, int)
LOCKSTEP_UNSUPPORTED(cudaArrayGetSparseProperties, cudaArraySparseProperties*, cudaArray_t)
LOCKSTEP_UNSUPPORTED(cudaMipmappedArrayGetMemoryRequirements, cudaArrayMemoryRequirements*, cudaMipmappedArray_t, int)
LOCKSTEP_UNSUPPORTED(cudaMipmappedArrayGetSparseProperties, cudaArraySparseProperties*, cudaMipmappedArray_t)

// Other APIs' memory and semaphores

LOCKSTEP_UNSUPPORTED(cudaGraphicsGLRegisterBuffer, cudaGraphicsResource_t*, unsigned int, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaGraphicsGLRegisterImage, cudaGraphicsResource_t*, unsigned int, unsigned int, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaGraphicsUnregisterResource, cudaGraphicsResource_t)
LOCKSTEP_UNSUPPORTED(cudaGraphicsResourceSetMapFlags, cudaGraphicsResource_t, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaGraphicsMapResources, int, cudaGraphicsResource_t*, cudaStream_t LOCKSTEP_DEFAULT(0))
LOCKSTEP_UNSUPPORTED(cudaGraphicsUnmapResources, int, cudaGraphicsResource_t*, cudaStream_t LOCKSTEP_DEFAULT(0))
LOCKSTEP_UNSUPPORTED(cudaGraphicsResourceGetMappedPointer, void**, size_t*, cudaGraphicsResource_t)
LOCKSTEP_UNSUPPORTED(cudaGraphicsResourceGetMappedMipmappedArray, cudaMipmappedArray_t*, cudaGraphicsResource_t)
LOCKSTEP_UNSUPPORTED(cudaGraphicsSubResourceGetMappedArray, cudaArray_t*, cudaGraphicsResource_t, unsigned int,
                     unsigned int)
LOCKSTEP_UNSUPPORTED(cudaGLGetDevices, unsigned int*, int*, unsigned int, cudaGLDeviceList)
LOCKSTEP_UNSUPPORTED(cudaGLSetGLDevice, int)
LOCKSTEP_UNSUPPORTED(cudaGLRegisterBufferObject, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaGLUnregisterBufferObject, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaGLUnmapBufferObject, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaGLMapBufferObject, void**, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaGLMapBufferObjectAsync, void**, unsigned int, cudaStream_t)
LOCKSTEP_UNSUPPORTED(cudaGLUnmapBufferObjectAsync, unsigned int, cudaStream_t)
LOCKSTEP_UNSUPPORTED(cudaGLSetBufferObjectMapFlags, unsigned int, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaImportExternalMemory, cudaExternalMemory_t*, const cudaExternalMemoryHandleDesc*)
LOCKSTEP_UNSUPPORTED(cudaExternalMemoryGetMappedBuffer, void**, cudaExternalMemory_t,
                     const cudaExternalMemoryBufferDesc*)
LOCKSTEP_UNSUPPORTED(cudaExternalMemoryGetMappedMipmappedArray, cudaMipmappedArray_t*, cudaExternalMemory_t,
                     const cudaExternalMemoryMipmappedArrayDesc*)
LOCKSTEP_UNSUPPORTED(cudaDestroyExternalMemory, cudaExternalMemory_t)
LOCKSTEP_UNSUPPORTED(cudaImportExternalSemaphore, cudaExternalSemaphore_t*, const cudaExternalSemaphoreHandleDesc*)
LOCKSTEP_UNSUPPORTED(cudaSignalExternalSemaphoresAsync, const cudaExternalSemaphore_t*,
                     const cudaExternalSemaphoreSignalParams*, unsigned int, cudaStream_t LOCKSTEP_DEFAULT(0))
LOCKSTEP_UNSUPPORTED(cudaWaitExternalSemaphoresAsync, const cudaExternalSemaphore_t*,
                     const cudaExternalSemaphoreWaitParams*, unsigned int, cudaStream_t LOCKSTEP_DEFAULT(0))
LOCKSTEP_UNSUPPORTED(cudaDestroyExternalSemaphore, cudaExternalSemaphore_t)

// Graphs

LOCKSTEP_UNSUPPORTED(cudaGraphAddExternalSemaphoresSignalNode, cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*,
                     size_t, const cudaExternalSemaphoreSignalNodeParams*)
LOCKSTEP_UNSUPPORTED(cudaGraphExternalSemaphoresSignalNodeGetParams, cudaGraphNode_t,
                     cudaExternalSemaphoreSignalNodeParams*)
LOCKSTEP_UNSUPPORTED(cudaGraphExternalSemaphoresSignalNodeSetParams, cudaGraphNode_t,
                     const cudaExternalSemaphoreSignalNodeParams*)
LOCKSTEP_UNSUPPORTED(cudaGraphExecExternalSemaphoresSignalNodeSetParams, cudaGraphExec_t, cudaGraphNode_t,
                     const cudaExternalSemaphoreSignalNodeParams*)
LOCKSTEP_UNSUPPORTED(cudaGraphAddExternalSemaphoresWaitNode, cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*,
                     size_t, const cudaExternalSemaphoreWaitNodeParams*)
LOCKSTEP_UNSUPPORTED(cudaGraphExternalSemaphoresWaitNodeGetParams, cudaGraphNode_t,
                     cudaExternalSemaphoreWaitNodeParams*)
LOCKSTEP_UNSUPPORTED(cudaGraphExternalSemaphoresWaitNodeSetParams, cudaGraphNode_t,
                     const cudaExternalSemaphoreWaitNodeParams*)
LOCKSTEP_UNSUPPORTED(cudaGraphExecExternalSemaphoresWaitNodeSetParams, cudaGraphExec_t, cudaGraphNode_t,
                     const cudaExternalSemaphoreWaitNodeParams*)
