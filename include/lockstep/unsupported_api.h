// The table of the runtime API's documented functions that Lockstep lacks. Big projects name far more than they call,
// so each is declared and exported. It returns cudaErrorNotSupported and names itself. Plain C.
#pragma once

#include "unsupported_types.h"

#ifndef LOCKSTEP_UNSUPPORTED
#define LOCKSTEP_UNSUPPORTED(name, ...) LOCKSTEP_API cudaError_t name(__VA_ARGS__);
#endif

// Devices

LOCKSTEP_UNSUPPORTED(cudaDeviceGetByPCIBusId, int*, const char*)
LOCKSTEP_UNSUPPORTED(cudaSetValidDevices, int*, int)
LOCKSTEP_UNSUPPORTED(cudaDeviceFlushGPUDirectRDMAWrites, cudaFlushGPUDirectRDMAWritesTarget,
                     cudaFlushGPUDirectRDMAWritesScope)
LOCKSTEP_UNSUPPORTED(cudaDeviceGetHostAtomicCapabilities, unsigned int*, const cudaAtomicOperation*, unsigned int, int)
LOCKSTEP_UNSUPPORTED(cudaDeviceGetP2PAtomicCapabilities, unsigned int*, const cudaAtomicOperation*, unsigned int, int,
                     int)
LOCKSTEP_UNSUPPORTED(cudaDeviceGetNvSciSyncAttributes, void*, int, int)
LOCKSTEP_UNSUPPORTED(cudaDeviceGetTexture1DLinearMaxWidth, size_t*, const cudaChannelFormatDesc*, int)
LOCKSTEP_UNSUPPORTED(cudaDeviceRegisterAsyncNotification, int, cudaAsyncCallback, void*, cudaAsyncCallbackHandle_t*)
LOCKSTEP_UNSUPPORTED(cudaDeviceUnregisterAsyncNotification, int, cudaAsyncCallbackHandle_t)
LOCKSTEP_UNSUPPORTED(cudaGetExportTable, const void**, const cudaUUID_t*)
LOCKSTEP_UNSUPPORTED(cudaLogsRegisterCallback, cudaLogsCallback_t, void*, cudaLogsCallbackHandle*)
LOCKSTEP_UNSUPPORTED(cudaLogsUnregisterCallback, cudaLogsCallbackHandle)
LOCKSTEP_UNSUPPORTED(cudaLogsCurrent, cudaLogIterator*, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaLogsDumpToFile, cudaLogIterator*, const char*, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaLogsDumpToMemory, cudaLogIterator*, char*, size_t*, unsigned int)

// Kernels

LOCKSTEP_UNSUPPORTED(cudaFuncGetName, const char**, const void*)
LOCKSTEP_UNSUPPORTED(cudaFuncGetParamInfo, const void*, size_t, size_t*, size_t*)
LOCKSTEP_UNSUPPORTED(cudaGetKernel, cudaKernel_t*, const void*)
LOCKSTEP_UNSUPPORTED(cudaLibraryGetUnifiedFunction, void**, cudaLibrary_t, const char*)
LOCKSTEP_UNSUPPORTED(cudaOccupancyAvailableDynamicSMemPerBlock, size_t*, const void*, int, int)
LOCKSTEP_UNSUPPORTED(cudaOccupancyMaxActiveClusters, int*, const void*, const cudaLaunchConfig_t*)
LOCKSTEP_UNSUPPORTED(cudaOccupancyMaxPotentialClusterSize, int*, const void*, const cudaLaunchConfig_t*)

// Memory

LOCKSTEP_UNSUPPORTED(cudaMemGetDefaultMemPool, cudaMemPool_t*, cudaMemLocation*, cudaMemAllocationType)
LOCKSTEP_UNSUPPORTED(cudaMemGetMemPool, cudaMemPool_t*, cudaMemLocation*, cudaMemAllocationType)
LOCKSTEP_UNSUPPORTED(cudaMemSetMemPool, cudaMemLocation*, cudaMemAllocationType, cudaMemPool_t)
LOCKSTEP_UNSUPPORTED(cudaMemPoolGetAccess, cudaMemAccessFlags*, cudaMemPool_t, cudaMemLocation*)
LOCKSTEP_UNSUPPORTED(cudaMemPoolExportToShareableHandle, void*, cudaMemPool_t, cudaMemAllocationHandleType,
                     unsigned int)
LOCKSTEP_UNSUPPORTED(cudaMemPoolImportFromShareableHandle, cudaMemPool_t*, void*, cudaMemAllocationHandleType,
                     unsigned int)
LOCKSTEP_UNSUPPORTED(cudaMemPoolExportPointer, cudaMemPoolPtrExportData*, void*)
LOCKSTEP_UNSUPPORTED(cudaMemPoolImportPointer, void**, cudaMemPool_t, cudaMemPoolPtrExportData*)
LOCKSTEP_UNSUPPORTED(cudaMemRangeGetAttributes, void**, size_t*, cudaMemRangeAttribute*, size_t, const void*, size_t)
LOCKSTEP_UNSUPPORTED(cudaMemPrefetchBatchAsync, void**, size_t*, size_t, cudaMemLocation*, size_t*, size_t,
                     unsigned long long, cudaStream_t)
LOCKSTEP_UNSUPPORTED(cudaMemDiscardAndPrefetchBatchAsync, void**, size_t*, size_t, cudaMemLocation*, size_t*, size_t,
                     unsigned long long, cudaStream_t)
LOCKSTEP_UNSUPPORTED(cudaMemDiscardBatchAsync, void**, size_t*, size_t, unsigned long long, cudaStream_t)

// Arrays and textures

LOCKSTEP_UNSUPPORTED(cudaArrayGetPlane, cudaArray_t*, cudaArray_t, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaArrayGetMemoryRequirements, cudaArrayMemoryRequirements*, cudaArray_t, int)
LOCKSTEP_UNSUPPORTED(cudaArrayGetSparseProperties, cudaArraySparseProperties*, cudaArray_t)
LOCKSTEP_UNSUPPORTED(cudaMallocMipmappedArray, cudaMipmappedArray_t*, const cudaChannelFormatDesc*, cudaExtent,
                     unsigned int, unsigned int LOCKSTEP_DEFAULT(0))
LOCKSTEP_UNSUPPORTED(cudaGetMipmappedArrayLevel, cudaArray_t*, cudaMipmappedArray_const_t, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaFreeMipmappedArray, cudaMipmappedArray_t)
LOCKSTEP_UNSUPPORTED(cudaMipmappedArrayGetMemoryRequirements, cudaArrayMemoryRequirements*, cudaMipmappedArray_t, int)
LOCKSTEP_UNSUPPORTED(cudaMipmappedArrayGetSparseProperties, cudaArraySparseProperties*, cudaMipmappedArray_t)
LOCKSTEP_UNSUPPORTED(cudaGetTextureObjectTextureDesc, cudaTextureDesc*, cudaTextureObject_t)
LOCKSTEP_UNSUPPORTED(cudaGetTextureObjectResourceViewDesc, cudaResourceViewDesc*, cudaTextureObject_t)

// Copies

LOCKSTEP_UNSUPPORTED(cudaMemcpyArrayToArray, cudaArray_t, size_t, size_t, cudaArray_const_t, size_t, size_t, size_t,
                     cudaMemcpyKind LOCKSTEP_DEFAULT(cudaMemcpyDeviceToDevice))
LOCKSTEP_UNSUPPORTED(cudaMemcpyFromArrayAsync, void*, cudaArray_const_t, size_t, size_t, size_t, cudaMemcpyKind,
                     cudaStream_t LOCKSTEP_DEFAULT(0))
LOCKSTEP_UNSUPPORTED(cudaMemcpy3DPeer, const cudaMemcpy3DPeerParms*)
LOCKSTEP_UNSUPPORTED(cudaMemcpy3DPeerAsync, const cudaMemcpy3DPeerParms*, cudaStream_t LOCKSTEP_DEFAULT(0))
LOCKSTEP_UNSUPPORTED(cudaMemcpyBatchAsync, void* const*, const void* const*, const size_t*, size_t,
                     cudaMemcpyAttributes*, size_t*, size_t, cudaStream_t)
LOCKSTEP_UNSUPPORTED(cudaMemcpy3DBatchAsync, size_t, cudaMemcpy3DBatchOp*, unsigned long long, cudaStream_t)

// Streams

LOCKSTEP_UNSUPPORTED(cudaStreamCopyAttributes, cudaStream_t, cudaStream_t)
LOCKSTEP_UNSUPPORTED(cudaStreamGetAttribute, cudaStream_t, cudaLaunchAttributeID, cudaLaunchAttributeValue*)
LOCKSTEP_UNSUPPORTED(cudaStreamBeginCaptureToGraph, cudaStream_t, cudaGraph_t, const cudaGraphNode_t*,
                     const cudaGraphEdgeData*, size_t, cudaStreamCaptureMode)
LOCKSTEP_UNSUPPORTED(cudaStreamGetCaptureInfo, cudaStream_t, cudaStreamCaptureStatus*,
                     unsigned long long* LOCKSTEP_DEFAULT(0), cudaGraph_t* LOCKSTEP_DEFAULT(0),
                     const cudaGraphNode_t** LOCKSTEP_DEFAULT(0), const cudaGraphEdgeData** LOCKSTEP_DEFAULT(0),
                     size_t* LOCKSTEP_DEFAULT(0))
LOCKSTEP_UNSUPPORTED(cudaStreamUpdateCaptureDependencies, cudaStream_t, cudaGraphNode_t*, const cudaGraphEdgeData*,
                     size_t, unsigned int LOCKSTEP_DEFAULT(0))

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

LOCKSTEP_UNSUPPORTED(cudaGraphAddNode, cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, const cudaGraphEdgeData*,
                     size_t, cudaGraphNodeParams*)
LOCKSTEP_UNSUPPORTED(cudaGraphNodeSetParams, cudaGraphNode_t, cudaGraphNodeParams*)
LOCKSTEP_UNSUPPORTED(cudaGraphExecNodeSetParams, cudaGraphExec_t, cudaGraphNode_t, cudaGraphNodeParams*)
LOCKSTEP_UNSUPPORTED(cudaGraphAddEventRecordNode, cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t,
                     cudaEvent_t)
LOCKSTEP_UNSUPPORTED(cudaGraphAddEventWaitNode, cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t,
                     cudaEvent_t)
LOCKSTEP_UNSUPPORTED(cudaGraphEventRecordNodeGetEvent, cudaGraphNode_t, cudaEvent_t*)
LOCKSTEP_UNSUPPORTED(cudaGraphEventWaitNodeGetEvent, cudaGraphNode_t, cudaEvent_t*)
LOCKSTEP_UNSUPPORTED(cudaGraphEventRecordNodeSetEvent, cudaGraphNode_t, cudaEvent_t)
LOCKSTEP_UNSUPPORTED(cudaGraphEventWaitNodeSetEvent, cudaGraphNode_t, cudaEvent_t)
LOCKSTEP_UNSUPPORTED(cudaGraphExecEventRecordNodeSetEvent, cudaGraphExec_t, cudaGraphNode_t, cudaEvent_t)
LOCKSTEP_UNSUPPORTED(cudaGraphExecEventWaitNodeSetEvent, cudaGraphExec_t, cudaGraphNode_t, cudaEvent_t)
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
LOCKSTEP_UNSUPPORTED(cudaGraphAddMemAllocNode, cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t,
                     cudaMemAllocNodeParams*)
LOCKSTEP_UNSUPPORTED(cudaGraphMemAllocNodeGetParams, cudaGraphNode_t, cudaMemAllocNodeParams*)
LOCKSTEP_UNSUPPORTED(cudaGraphAddMemFreeNode, cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t, void*)
LOCKSTEP_UNSUPPORTED(cudaGraphMemFreeNodeGetParams, cudaGraphNode_t, void*)
LOCKSTEP_UNSUPPORTED(cudaDeviceGetGraphMemAttribute, int, cudaGraphMemAttributeType, void*)
LOCKSTEP_UNSUPPORTED(cudaDeviceSetGraphMemAttribute, int, cudaGraphMemAttributeType, void*)
LOCKSTEP_UNSUPPORTED(cudaDeviceGraphMemTrim, int)
LOCKSTEP_UNSUPPORTED(cudaGraphChildGraphNodeGetGraph, cudaGraphNode_t, cudaGraph_t*)
LOCKSTEP_UNSUPPORTED(cudaGraphExecChildGraphNodeSetParams, cudaGraphExec_t, cudaGraphNode_t, cudaGraph_t)
LOCKSTEP_UNSUPPORTED(cudaGraphHostNodeGetParams, cudaGraphNode_t, cudaHostNodeParams*)
LOCKSTEP_UNSUPPORTED(cudaGraphHostNodeSetParams, cudaGraphNode_t, const cudaHostNodeParams*)
LOCKSTEP_UNSUPPORTED(cudaGraphExecHostNodeSetParams, cudaGraphExec_t, cudaGraphNode_t, const cudaHostNodeParams*)
LOCKSTEP_UNSUPPORTED(cudaGraphKernelNodeGetParams, cudaGraphNode_t, cudaKernelNodeParams*)
LOCKSTEP_UNSUPPORTED(cudaGraphKernelNodeCopyAttributes, cudaGraphNode_t, cudaGraphNode_t)
LOCKSTEP_UNSUPPORTED(cudaGraphKernelNodeGetAttribute, cudaGraphNode_t, cudaLaunchAttributeID, cudaLaunchAttributeValue*)
LOCKSTEP_UNSUPPORTED(cudaGraphKernelNodeSetAttribute, cudaGraphNode_t, cudaLaunchAttributeID,
                     const cudaLaunchAttributeValue*)
LOCKSTEP_UNSUPPORTED(cudaGraphAddMemcpyNodeToSymbol, cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t,
                     const void*, const void*, size_t, size_t, cudaMemcpyKind)
LOCKSTEP_UNSUPPORTED(cudaGraphAddMemcpyNodeFromSymbol, cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t,
                     void*, const void*, size_t, size_t, cudaMemcpyKind)
LOCKSTEP_UNSUPPORTED(cudaGraphMemcpyNodeGetParams, cudaGraphNode_t, cudaMemcpy3DParms*)
LOCKSTEP_UNSUPPORTED(cudaGraphMemcpyNodeSetParams, cudaGraphNode_t, const cudaMemcpy3DParms*)
LOCKSTEP_UNSUPPORTED(cudaGraphMemcpyNodeSetParams1D, cudaGraphNode_t, void*, const void*, size_t, cudaMemcpyKind)
LOCKSTEP_UNSUPPORTED(cudaGraphMemcpyNodeSetParamsToSymbol, cudaGraphNode_t, const void*, const void*, size_t, size_t,
                     cudaMemcpyKind)
LOCKSTEP_UNSUPPORTED(cudaGraphMemcpyNodeSetParamsFromSymbol, cudaGraphNode_t, void*, const void*, size_t, size_t,
                     cudaMemcpyKind)
LOCKSTEP_UNSUPPORTED(cudaGraphExecMemcpyNodeSetParams, cudaGraphExec_t, cudaGraphNode_t, const cudaMemcpy3DParms*)
LOCKSTEP_UNSUPPORTED(cudaGraphExecMemcpyNodeSetParams1D, cudaGraphExec_t, cudaGraphNode_t, void*, const void*, size_t,
                     cudaMemcpyKind)
LOCKSTEP_UNSUPPORTED(cudaGraphExecMemcpyNodeSetParamsToSymbol, cudaGraphExec_t, cudaGraphNode_t, const void*,
                     const void*, size_t, size_t, cudaMemcpyKind)
LOCKSTEP_UNSUPPORTED(cudaGraphExecMemcpyNodeSetParamsFromSymbol, cudaGraphExec_t, cudaGraphNode_t, void*, const void*,
                     size_t, size_t, cudaMemcpyKind)
LOCKSTEP_UNSUPPORTED(cudaGraphMemsetNodeGetParams, cudaGraphNode_t, cudaMemsetParams*)
LOCKSTEP_UNSUPPORTED(cudaGraphMemsetNodeSetParams, cudaGraphNode_t, const cudaMemsetParams*)
LOCKSTEP_UNSUPPORTED(cudaGraphExecMemsetNodeSetParams, cudaGraphExec_t, cudaGraphNode_t, const cudaMemsetParams*)
LOCKSTEP_UNSUPPORTED(cudaGraphConditionalHandleCreate, cudaGraphConditionalHandle*, cudaGraph_t,
                     unsigned int LOCKSTEP_DEFAULT(0), unsigned int LOCKSTEP_DEFAULT(0))
LOCKSTEP_UNSUPPORTED(cudaGraphDestroyNode, cudaGraphNode_t)
LOCKSTEP_UNSUPPORTED(cudaGraphRemoveDependencies, cudaGraph_t, const cudaGraphNode_t*, const cudaGraphNode_t*,
                     const cudaGraphEdgeData*, size_t)
LOCKSTEP_UNSUPPORTED(cudaGraphNodeFindInClone, cudaGraphNode_t*, cudaGraphNode_t, cudaGraph_t)
LOCKSTEP_UNSUPPORTED(cudaGraphNodeGetDependencies, cudaGraphNode_t, cudaGraphNode_t*, cudaGraphEdgeData*, size_t*)
LOCKSTEP_UNSUPPORTED(cudaGraphNodeGetDependentNodes, cudaGraphNode_t, cudaGraphNode_t*, cudaGraphEdgeData*, size_t*)
LOCKSTEP_UNSUPPORTED(cudaGraphNodeGetEnabled, cudaGraphExec_t, cudaGraphNode_t, unsigned int*)
LOCKSTEP_UNSUPPORTED(cudaGraphNodeSetEnabled, cudaGraphExec_t, cudaGraphNode_t, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaGraphExecGetFlags, cudaGraphExec_t, unsigned long long*)
LOCKSTEP_UNSUPPORTED(cudaGraphInstantiateWithParams, cudaGraphExec_t*, cudaGraph_t, cudaGraphInstantiateParams*)
LOCKSTEP_UNSUPPORTED(cudaUserObjectCreate, cudaUserObject_t*, void*, cudaHostFn_t, unsigned int, unsigned int)
LOCKSTEP_UNSUPPORTED(cudaUserObjectRetain, cudaUserObject_t, unsigned int LOCKSTEP_DEFAULT(1))
LOCKSTEP_UNSUPPORTED(cudaUserObjectRelease, cudaUserObject_t, unsigned int LOCKSTEP_DEFAULT(1))
LOCKSTEP_UNSUPPORTED(cudaGraphRetainUserObject, cudaGraph_t, cudaUserObject_t, unsigned int LOCKSTEP_DEFAULT(1),
                     unsigned int LOCKSTEP_DEFAULT(0))
LOCKSTEP_UNSUPPORTED(cudaGraphReleaseUserObject, cudaGraph_t, cudaUserObject_t, unsigned int LOCKSTEP_DEFAULT(1))
