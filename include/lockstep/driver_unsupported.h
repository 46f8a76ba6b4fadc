// The table of the driver API's documented functions that Lockstep lacks. Big projects name far more than they call, so
// each is declared and exported. It returns CUDA_ERROR_NOT_SUPPORTED and names itself. Plain C; cuda.h includes it.
#pragma once

#include "driver_unsupported_types.h"

#ifndef LOCKSTEP_DRIVER_UNSUPPORTED
#define LOCKSTEP_DRIVER_UNSUPPORTED(name, ...) LOCKSTEP_API CUresult name(__VA_ARGS__);
#endif

// Devices and contexts

LOCKSTEP_DRIVER_UNSUPPORTED(cuDeviceGetByPCIBusId, CUdevice*, const char*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDeviceGetLuid, char*, unsigned int*, CUdevice)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDeviceGetExecAffinitySupport, int*, CUexecAffinityType, CUdevice)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDeviceGetHostAtomicCapabilities, unsigned int*, const CUatomicOperation*, unsigned int,
                            CUdevice)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDeviceGetP2PAtomicCapabilities, unsigned int*, const CUatomicOperation*, unsigned int,
                            CUdevice, CUdevice)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDeviceGetNvSciSyncAttributes, void*, CUdevice, int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDeviceGetTexture1DLinearMaxWidth, size_t*, CUarray_format, unsigned int, CUdevice)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDeviceRegisterAsyncNotification, CUdevice, CUasyncCallback, void*, CUasyncCallbackHandle*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDeviceUnregisterAsyncNotification, CUdevice, CUasyncCallbackHandle)
LOCKSTEP_DRIVER_UNSUPPORTED(cuFlushGPUDirectRDMAWrites, CUflushGPUDirectRDMAWritesTarget,
                            CUflushGPUDirectRDMAWritesScope)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCtxAttach, CUcontext*, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCtxDetach, CUcontext)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCtxGetExecAffinity, CUexecAffinityParam*, CUexecAffinityType)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCtxGetSharedMemConfig, CUsharedconfig*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCtxSetSharedMemConfig, CUsharedconfig)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCtxSetFlags, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCtxResetPersistingL2Cache, void)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCtxRecordEvent, CUcontext, CUevent)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCtxWaitEvent, CUcontext, CUevent)

// Green contexts

LOCKSTEP_DRIVER_UNSUPPORTED(cuGreenCtxCreate, CUgreenCtx*, CUdevResourceDesc, CUdevice, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGreenCtxDestroy, CUgreenCtx)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGreenCtxGetId, CUgreenCtx, unsigned long long*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGreenCtxGetDevResource, CUgreenCtx, CUdevResource*, CUdevResourceType)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGreenCtxRecordEvent, CUgreenCtx, CUevent)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGreenCtxWaitEvent, CUgreenCtx, CUevent)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGreenCtxStreamCreate, CUstream*, CUgreenCtx, unsigned int, int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCtxFromGreenCtx, CUcontext*, CUgreenCtx)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCtxGetDevResource, CUcontext, CUdevResource*, CUdevResourceType)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDeviceGetDevResource, CUdevice, CUdevResource*, CUdevResourceType)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDevResourceGenerateDesc, CUdevResourceDesc*, CUdevResource*, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDevSmResourceSplitByCount, CUdevResource*, unsigned int*, const CUdevResource*,
                            CUdevResource*, unsigned int, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuStreamGetGreenCtx, CUstream, CUgreenCtx*)

// Core dumps, checkpoints and logs

LOCKSTEP_DRIVER_UNSUPPORTED(cuCoredumpGetAttribute, CUcoredumpSettings, void*, size_t*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCoredumpGetAttributeGlobal, CUcoredumpSettings, void*, size_t*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCoredumpSetAttribute, CUcoredumpSettings, void*, size_t*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCoredumpSetAttributeGlobal, CUcoredumpSettings, void*, size_t*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCheckpointProcessGetRestoreThreadId, int, int*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCheckpointProcessGetState, int, CUprocessState*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCheckpointProcessLock, int, CUcheckpointLockArgs*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCheckpointProcessCheckpoint, int, CUcheckpointCheckpointArgs*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCheckpointProcessRestore, int, CUcheckpointRestoreArgs*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCheckpointProcessUnlock, int, CUcheckpointUnlockArgs*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuLogsRegisterCallback, CUlogsCallback, void*, CUlogsCallbackHandle*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuLogsUnregisterCallback, CUlogsCallbackHandle)
LOCKSTEP_DRIVER_UNSUPPORTED(cuLogsCurrent, CUlogIterator*, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuLogsDumpToFile, CUlogIterator*, const char*, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuLogsDumpToMemory, CUlogIterator*, char*, size_t*, unsigned int)

// Modules and kernels

LOCKSTEP_DRIVER_UNSUPPORTED(cuModuleEnumerateFunctions, CUfunction*, unsigned int, CUmodule)
LOCKSTEP_DRIVER_UNSUPPORTED(cuModuleGetLoadingMode, CUmoduleLoadingMode*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuLibraryGetUnifiedFunction, void**, CUlibrary, const char*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuFuncIsLoaded, CUfunctionLoadingState*, CUfunction)
LOCKSTEP_DRIVER_UNSUPPORTED(cuFuncSetSharedMemConfig, CUfunction, CUsharedconfig)
LOCKSTEP_DRIVER_UNSUPPORTED(cuLaunchCooperativeKernelMultiDevice, CUDA_LAUNCH_PARAMS*, unsigned int, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuOccupancyAvailableDynamicSMemPerBlock, size_t*, CUfunction, int, int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuOccupancyMaxActiveClusters, int*, CUfunction, const CUlaunchConfig*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuOccupancyMaxPotentialClusterSize, int*, CUfunction, const CUlaunchConfig*)

// Sharing between processes

LOCKSTEP_DRIVER_UNSUPPORTED(cuIpcGetEventHandle, CUipcEventHandle*, CUevent)
LOCKSTEP_DRIVER_UNSUPPORTED(cuIpcOpenEventHandle, CUevent*, CUipcEventHandle)
LOCKSTEP_DRIVER_UNSUPPORTED(cuIpcGetMemHandle, CUipcMemHandle*, CUdeviceptr)
#define cuIpcOpenMemHandle cuIpcOpenMemHandle_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuIpcOpenMemHandle_v2, CUdeviceptr*, CUipcMemHandle, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuIpcCloseMemHandle, CUdeviceptr)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemExportToShareableHandle, void*, CUmemGenericAllocationHandle,
                            CUmemAllocationHandleType, unsigned long long)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemImportFromShareableHandle, CUmemGenericAllocationHandle*, void*,
                            CUmemAllocationHandleType)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemGetHandleForAddressRange, void*, CUdeviceptr, size_t, CUmemRangeHandleType,
                            unsigned long long)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemPoolExportToShareableHandle, void*, CUmemoryPool, CUmemAllocationHandleType,
                            unsigned long long)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemPoolImportFromShareableHandle, CUmemoryPool*, void*, CUmemAllocationHandleType,
                            unsigned long long)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemPoolExportPointer, CUmemPoolPtrExportData*, CUdeviceptr)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemPoolImportPointer, CUdeviceptr*, CUmemoryPool, CUmemPoolPtrExportData*)

// Memory

LOCKSTEP_DRIVER_UNSUPPORTED(cuMemPoolSetAccess, CUmemoryPool, const CUmemAccessDesc*, size_t)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemPoolGetAccess, CUmemAccess_flags*, CUmemoryPool, CUmemLocation*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemGetDefaultMemPool, CUmemoryPool*, CUmemLocation*, CUmemAllocationType)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemGetMemPool, CUmemoryPool*, CUmemLocation*, CUmemAllocationType)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemSetMemPool, CUmemLocation*, CUmemAllocationType, CUmemoryPool)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemRangeGetAttribute, void*, size_t, CUmem_range_attribute, CUdeviceptr, size_t)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemRangeGetAttributes, void**, size_t*, CUmem_range_attribute*, size_t, CUdeviceptr,
                            size_t)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemPrefetchBatchAsync, CUdeviceptr*, size_t*, size_t, CUmemLocation*, size_t*, size_t,
                            unsigned long long, CUstream)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemDiscardAndPrefetchBatchAsync, CUdeviceptr*, size_t*, size_t, CUmemLocation*, size_t*,
                            size_t, unsigned long long, CUstream)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemDiscardBatchAsync, CUdeviceptr*, size_t*, size_t, unsigned long long, CUstream)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemBatchDecompressAsync, CUmemDecompressParams*, size_t, unsigned int, size_t*, CUstream)
LOCKSTEP_DRIVER_UNSUPPORTED(cuPointerSetAttribute, const void*, CUpointer_attribute, CUdeviceptr)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMulticastCreate, CUmemGenericAllocationHandle*, const CUmulticastObjectProp*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMulticastAddDevice, CUmemGenericAllocationHandle, CUdevice)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMulticastBindMem, CUmemGenericAllocationHandle, size_t, CUmemGenericAllocationHandle,
                            size_t, size_t, unsigned long long)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMulticastBindAddr, CUmemGenericAllocationHandle, size_t, CUdeviceptr, size_t,
                            unsigned long long)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMulticastUnbind, CUmemGenericAllocationHandle, CUdevice, size_t, size_t)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMulticastGetGranularity, size_t*, const CUmulticastObjectProp*,
                            CUmulticastGranularity_flags)

// Arrays

#define cuArrayGetDescriptor cuArrayGetDescriptor_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuArrayGetDescriptor_v2, CUDA_ARRAY_DESCRIPTOR*, CUarray)
LOCKSTEP_DRIVER_UNSUPPORTED(cuArrayGetPlane, CUarray*, CUarray, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuArrayGetMemoryRequirements, CUDA_ARRAY_MEMORY_REQUIREMENTS*, CUarray, CUdevice)
LOCKSTEP_DRIVER_UNSUPPORTED(cuArrayGetSparseProperties, CUDA_ARRAY_SPARSE_PROPERTIES*, CUarray)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemMapArrayAsync, CUarrayMapInfo*, unsigned int, CUstream)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMipmappedArrayCreate, CUmipmappedArray*, const CUDA_ARRAY3D_DESCRIPTOR*, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMipmappedArrayDestroy, CUmipmappedArray)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMipmappedArrayGetLevel, CUarray*, CUmipmappedArray, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMipmappedArrayGetMemoryRequirements, CUDA_ARRAY_MEMORY_REQUIREMENTS*, CUmipmappedArray,
                            CUdevice)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMipmappedArrayGetSparseProperties, CUDA_ARRAY_SPARSE_PROPERTIES*, CUmipmappedArray)

// Copies

#define cuMemcpyAtoA cuMemcpyAtoA_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemcpyAtoA_v2, CUarray, size_t, CUarray, size_t, size_t)
#define cuMemcpyAtoD cuMemcpyAtoD_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemcpyAtoD_v2, CUdeviceptr, CUarray, size_t, size_t)
#define cuMemcpyDtoA cuMemcpyDtoA_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemcpyDtoA_v2, CUarray, size_t, CUdeviceptr, size_t)
#define cuMemcpyAtoH cuMemcpyAtoH_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemcpyAtoH_v2, void*, CUarray, size_t, size_t)
#define cuMemcpyAtoHAsync cuMemcpyAtoHAsync_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemcpyAtoHAsync_v2, void*, CUarray, size_t, size_t, CUstream)
#define cuMemcpyHtoA cuMemcpyHtoA_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemcpyHtoA_v2, CUarray, size_t, const void*, size_t)
#define cuMemcpyHtoAAsync cuMemcpyHtoAAsync_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemcpyHtoAAsync_v2, CUarray, size_t, const void*, size_t, CUstream)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemcpy3DPeer, const CUDA_MEMCPY3D_PEER*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemcpy3DPeerAsync, const CUDA_MEMCPY3D_PEER*, CUstream)
#define cuMemcpyBatchAsync cuMemcpyBatchAsync_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemcpyBatchAsync_v2, CUdeviceptr*, CUdeviceptr*, size_t*, size_t, CUmemcpyAttributes*,
                            size_t*, size_t, CUstream)
#define cuMemcpy3DBatchAsync cuMemcpy3DBatchAsync_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemcpy3DBatchAsync_v2, size_t, CUDA_MEMCPY3D_BATCH_OP*, unsigned long long, CUstream)

// Tensor maps

LOCKSTEP_DRIVER_UNSUPPORTED(cuTensorMapEncodeTiled, CUtensorMap*, CUtensorMapDataType, cuuint32_t, void*,
                            const cuuint64_t*, const cuuint64_t*, const cuuint32_t*, const cuuint32_t*,
                            CUtensorMapInterleave, CUtensorMapSwizzle, CUtensorMapL2promotion, CUtensorMapFloatOOBfill)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTensorMapEncodeIm2col, CUtensorMap*, CUtensorMapDataType, cuuint32_t, void*,
                            const cuuint64_t*, const cuuint64_t*, const int*, const int*, cuuint32_t, cuuint32_t,
                            const cuuint32_t*, CUtensorMapInterleave, CUtensorMapSwizzle, CUtensorMapL2promotion,
                            CUtensorMapFloatOOBfill)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTensorMapEncodeIm2colWide, CUtensorMap*, CUtensorMapDataType, cuuint32_t, void*,
                            const cuuint64_t*, const cuuint64_t*, int, int, cuuint32_t, cuuint32_t, const cuuint32_t*,
                            CUtensorMapInterleave, CUtensorMapIm2ColWideMode, CUtensorMapSwizzle,
                            CUtensorMapL2promotion, CUtensorMapFloatOOBfill)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTensorMapReplaceAddress, CUtensorMap*, void*)

// Streams

LOCKSTEP_DRIVER_UNSUPPORTED(cuStreamCopyAttributes, CUstream, CUstream)
LOCKSTEP_DRIVER_UNSUPPORTED(cuStreamGetAttribute, CUstream, CUstreamAttrID, CUstreamAttrValue*)
#define cuStreamWaitValue32 cuStreamWaitValue32_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuStreamWaitValue32_v2, CUstream, CUdeviceptr, cuuint32_t, unsigned int)
#define cuStreamWriteValue32 cuStreamWriteValue32_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuStreamWriteValue32_v2, CUstream, CUdeviceptr, cuuint32_t, unsigned int)
#define cuStreamWaitValue64 cuStreamWaitValue64_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuStreamWaitValue64_v2, CUstream, CUdeviceptr, cuuint64_t, unsigned int)
#define cuStreamWriteValue64 cuStreamWriteValue64_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuStreamWriteValue64_v2, CUstream, CUdeviceptr, cuuint64_t, unsigned int)
#define cuStreamBatchMemOp cuStreamBatchMemOp_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuStreamBatchMemOp_v2, CUstream, unsigned int, CUstreamBatchMemOpParams*, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuStreamBeginCaptureToGraph, CUstream, CUgraph, const CUgraphNode*, const CUgraphEdgeData*,
                            size_t, CUstreamCaptureMode)
#define cuStreamGetCaptureInfo cuStreamGetCaptureInfo_v3
LOCKSTEP_DRIVER_UNSUPPORTED(cuStreamGetCaptureInfo_v3, CUstream, CUstreamCaptureStatus*, cuuint64_t*, CUgraph*,
                            const CUgraphNode**, const CUgraphEdgeData**, size_t*)
#define cuStreamUpdateCaptureDependencies cuStreamUpdateCaptureDependencies_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuStreamUpdateCaptureDependencies_v2, CUstream, CUgraphNode*, const CUgraphEdgeData*,
                            size_t, unsigned int)

// Texture and surface references

LOCKSTEP_DRIVER_UNSUPPORTED(cuModuleGetTexRef, CUtexref*, CUmodule, const char*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuModuleGetSurfRef, CUsurfref*, CUmodule, const char*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuParamSetTexRef, CUfunction, int, CUtexref)
LOCKSTEP_DRIVER_UNSUPPORTED(cuSurfRefGetArray, CUarray*, CUsurfref)
LOCKSTEP_DRIVER_UNSUPPORTED(cuSurfRefSetArray, CUsurfref, CUarray, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexObjectGetResourceViewDesc, CUDA_RESOURCE_VIEW_DESC*, CUtexObject)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefCreate, CUtexref*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefDestroy, CUtexref)
#define cuTexRefGetAddress cuTexRefGetAddress_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefGetAddress_v2, CUdeviceptr*, CUtexref)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefGetAddressMode, CUaddress_mode*, CUtexref, int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefGetArray, CUarray*, CUtexref)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefGetBorderColor, float*, CUtexref)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefGetMipmapLevelBias, float*, CUtexref)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefGetFilterMode, CUfilter_mode*, CUtexref)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefGetMipmapFilterMode, CUfilter_mode*, CUtexref)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefGetFlags, unsigned int*, CUtexref)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefGetFormat, CUarray_format*, int*, CUtexref)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefGetMaxAnisotropy, int*, CUtexref)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefGetMipmapLevelClamp, float*, float*, CUtexref)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefGetMipmappedArray, CUmipmappedArray*, CUtexref)
#define cuTexRefSetAddress cuTexRefSetAddress_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefSetAddress_v2, size_t*, CUtexref, CUdeviceptr, size_t)
#define cuTexRefSetAddress2D cuTexRefSetAddress2D_v3
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefSetAddress2D_v3, CUtexref, const CUDA_ARRAY_DESCRIPTOR*, CUdeviceptr, size_t)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefSetAddressMode, CUtexref, int, CUaddress_mode)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefSetArray, CUtexref, CUarray, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefSetBorderColor, CUtexref, float*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefSetFilterMode, CUtexref, CUfilter_mode)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefSetMipmapFilterMode, CUtexref, CUfilter_mode)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefSetFlags, CUtexref, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefSetMaxAnisotropy, CUtexref, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefSetFormat, CUtexref, CUarray_format, int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefSetMipmapLevelBias, CUtexref, float)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefSetMipmapLevelClamp, CUtexref, float, float)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTexRefSetMipmappedArray, CUtexref, CUmipmappedArray, unsigned int)

// Other APIs' memory and semaphores

LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphicsMapResources, unsigned int, CUgraphicsResource*, CUstream)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphicsUnmapResources, unsigned int, CUgraphicsResource*, CUstream)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphicsUnregisterResource, CUgraphicsResource)
#define cuGraphicsResourceSetMapFlags cuGraphicsResourceSetMapFlags_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphicsResourceSetMapFlags_v2, CUgraphicsResource, unsigned int)
#define cuGraphicsResourceGetMappedPointer cuGraphicsResourceGetMappedPointer_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphicsResourceGetMappedPointer_v2, CUdeviceptr*, size_t*, CUgraphicsResource)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphicsResourceGetMappedMipmappedArray, CUmipmappedArray*, CUgraphicsResource)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphicsSubResourceGetMappedArray, CUarray*, CUgraphicsResource, unsigned int,
                            unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuImportExternalMemory, CUexternalMemory*, const CUDA_EXTERNAL_MEMORY_HANDLE_DESC*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuExternalMemoryGetMappedBuffer, CUdeviceptr*, CUexternalMemory,
                            const CUDA_EXTERNAL_MEMORY_BUFFER_DESC*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuExternalMemoryGetMappedMipmappedArray, CUmipmappedArray*, CUexternalMemory,
                            const CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDestroyExternalMemory, CUexternalMemory)
LOCKSTEP_DRIVER_UNSUPPORTED(cuImportExternalSemaphore, CUexternalSemaphore*, const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuSignalExternalSemaphoresAsync, const CUexternalSemaphore*,
                            const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS*, unsigned int, CUstream)
LOCKSTEP_DRIVER_UNSUPPORTED(cuWaitExternalSemaphoresAsync, const CUexternalSemaphore*,
                            const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS*, unsigned int, CUstream)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDestroyExternalSemaphore, CUexternalSemaphore)

// Graphs

#define cuGraphAddNode cuGraphAddNode_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphAddNode_v2, CUgraphNode*, CUgraph, const CUgraphNode*, const CUgraphEdgeData*,
                            size_t, CUgraphNodeParams*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphNodeSetParams, CUgraphNode, CUgraphNodeParams*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphExecNodeSetParams, CUgraphExec, CUgraphNode, CUgraphNodeParams*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphAddBatchMemOpNode, CUgraphNode*, CUgraph, const CUgraphNode*, size_t,
                            const CUDA_BATCH_MEM_OP_NODE_PARAMS*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphBatchMemOpNodeGetParams, CUgraphNode, CUDA_BATCH_MEM_OP_NODE_PARAMS*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphBatchMemOpNodeSetParams, CUgraphNode, const CUDA_BATCH_MEM_OP_NODE_PARAMS*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphExecBatchMemOpNodeSetParams, CUgraphExec, CUgraphNode,
                            const CUDA_BATCH_MEM_OP_NODE_PARAMS*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphAddEventRecordNode, CUgraphNode*, CUgraph, const CUgraphNode*, size_t, CUevent)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphAddEventWaitNode, CUgraphNode*, CUgraph, const CUgraphNode*, size_t, CUevent)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphEventRecordNodeGetEvent, CUgraphNode, CUevent*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphEventWaitNodeGetEvent, CUgraphNode, CUevent*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphEventRecordNodeSetEvent, CUgraphNode, CUevent)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphEventWaitNodeSetEvent, CUgraphNode, CUevent)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphExecEventRecordNodeSetEvent, CUgraphExec, CUgraphNode, CUevent)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphExecEventWaitNodeSetEvent, CUgraphExec, CUgraphNode, CUevent)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphAddExternalSemaphoresSignalNode, CUgraphNode*, CUgraph, const CUgraphNode*, size_t,
                            const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphExternalSemaphoresSignalNodeGetParams, CUgraphNode, CUDA_EXT_SEM_SIGNAL_NODE_PARAMS*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphExternalSemaphoresSignalNodeSetParams, CUgraphNode,
                            const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphExecExternalSemaphoresSignalNodeSetParams, CUgraphExec, CUgraphNode,
                            const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphAddExternalSemaphoresWaitNode, CUgraphNode*, CUgraph, const CUgraphNode*, size_t,
                            const CUDA_EXT_SEM_WAIT_NODE_PARAMS*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphExternalSemaphoresWaitNodeGetParams, CUgraphNode, CUDA_EXT_SEM_WAIT_NODE_PARAMS*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphExternalSemaphoresWaitNodeSetParams, CUgraphNode,
                            const CUDA_EXT_SEM_WAIT_NODE_PARAMS*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphExecExternalSemaphoresWaitNodeSetParams, CUgraphExec, CUgraphNode,
                            const CUDA_EXT_SEM_WAIT_NODE_PARAMS*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphAddMemAllocNode, CUgraphNode*, CUgraph, const CUgraphNode*, size_t,
                            CUDA_MEM_ALLOC_NODE_PARAMS*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphMemAllocNodeGetParams, CUgraphNode, CUDA_MEM_ALLOC_NODE_PARAMS*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphAddMemFreeNode, CUgraphNode*, CUgraph, const CUgraphNode*, size_t, CUdeviceptr)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphMemFreeNodeGetParams, CUgraphNode, CUdeviceptr*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDeviceGetGraphMemAttribute, CUdevice, CUgraphMem_attribute, void*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDeviceSetGraphMemAttribute, CUdevice, CUgraphMem_attribute, void*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDeviceGraphMemTrim, CUdevice)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphChildGraphNodeGetGraph, CUgraphNode, CUgraph*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphExecChildGraphNodeSetParams, CUgraphExec, CUgraphNode, CUgraph)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphHostNodeGetParams, CUgraphNode, CUDA_HOST_NODE_PARAMS*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphHostNodeSetParams, CUgraphNode, const CUDA_HOST_NODE_PARAMS*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphExecHostNodeSetParams, CUgraphExec, CUgraphNode, const CUDA_HOST_NODE_PARAMS*)
#define cuGraphKernelNodeGetParams cuGraphKernelNodeGetParams_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphKernelNodeGetParams_v2, CUgraphNode, CUDA_KERNEL_NODE_PARAMS*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphKernelNodeCopyAttributes, CUgraphNode, CUgraphNode)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphKernelNodeGetAttribute, CUgraphNode, CUkernelNodeAttrID, CUkernelNodeAttrValue*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphKernelNodeSetAttribute, CUgraphNode, CUkernelNodeAttrID,
                            const CUkernelNodeAttrValue*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphMemcpyNodeGetParams, CUgraphNode, CUDA_MEMCPY3D*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphMemcpyNodeSetParams, CUgraphNode, const CUDA_MEMCPY3D*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphExecMemcpyNodeSetParams, CUgraphExec, CUgraphNode, const CUDA_MEMCPY3D*, CUcontext)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphMemsetNodeGetParams, CUgraphNode, CUDA_MEMSET_NODE_PARAMS*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphMemsetNodeSetParams, CUgraphNode, const CUDA_MEMSET_NODE_PARAMS*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphExecMemsetNodeSetParams, CUgraphExec, CUgraphNode, const CUDA_MEMSET_NODE_PARAMS*,
                            CUcontext)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphConditionalHandleCreate, CUgraphConditionalHandle*, CUgraph, CUcontext, unsigned int,
                            unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphDebugDotPrint, CUgraph, const char*, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphDestroyNode, CUgraphNode)
#define cuGraphRemoveDependencies cuGraphRemoveDependencies_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphRemoveDependencies_v2, CUgraph, const CUgraphNode*, const CUgraphNode*,
                            const CUgraphEdgeData*, size_t)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphNodeFindInClone, CUgraphNode*, CUgraphNode, CUgraph)
#define cuGraphNodeGetDependencies cuGraphNodeGetDependencies_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphNodeGetDependencies_v2, CUgraphNode, CUgraphNode*, CUgraphEdgeData*, size_t*)
#define cuGraphNodeGetDependentNodes cuGraphNodeGetDependentNodes_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphNodeGetDependentNodes_v2, CUgraphNode, CUgraphNode*, CUgraphEdgeData*, size_t*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphNodeGetEnabled, CUgraphExec, CUgraphNode, unsigned int*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphNodeSetEnabled, CUgraphExec, CUgraphNode, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphExecGetFlags, CUgraphExec, cuuint64_t*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphInstantiateWithParams, CUgraphExec*, CUgraph, CUDA_GRAPH_INSTANTIATE_PARAMS*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuUserObjectCreate, CUuserObject*, void*, CUhostFn, unsigned int, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuUserObjectRetain, CUuserObject, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuUserObjectRelease, CUuserObject, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphRetainUserObject, CUgraph, CUuserObject, unsigned int, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphReleaseUserObject, CUgraph, CUuserObject, unsigned int)
