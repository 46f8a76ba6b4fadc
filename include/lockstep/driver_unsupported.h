// The table of the driver API's documented functions that Lockstep lacks. Big projects name far more than they call, so
// each is declared and exported. It returns CUDA_ERROR_NOT_SUPPORTED and names itself. Plain C; cuda.h includes it.
#pragma once

#include "driver_unsupported_types.h"

#ifndef LOCKSTEP_DRIVER_UNSUPPORTED
#define LOCKSTEP_DRIVER_UNSUPPORTED(name, ...) LOCKSTEP_API CUresult name(__VA_ARGS__);
#endif

// Devices and contexts

LOCKSTEP_DRIVER_UNSUPPORTED(cuDeviceGetLuid, char*, unsigned int*, CUdevice)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDeviceGetExecAffinitySupport, int*, CUexecAffinityType, CUdevice)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDeviceGetHostAtomicCapabilities, unsigned int*, const CUatomicOperation*, unsigned int,
                            CUdevice)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDeviceGetP2PAtomicCapabilities, unsigned int*, const CUatomicOperation*, unsigned int,
                            CUdevice, CUdevice)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDeviceGetNvSciSyncAttributes, void*, CUdevice, int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDeviceRegisterAsyncNotification, CUdevice, CUasyncCallback, void*, CUasyncCallbackHandle*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuDeviceUnregisterAsyncNotification, CUdevice, CUasyncCallbackHandle)
LOCKSTEP_DRIVER_UNSUPPORTED(cuFlushGPUDirectRDMAWrites, CUflushGPUDirectRDMAWritesTarget,
                            CUflushGPUDirectRDMAWritesScope)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCtxAttach, CUcontext*, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCtxDetach, CUcontext)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCtxGetExecAffinity, CUexecAffinityParam*, CUexecAffinityType)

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

LOCKSTEP_DRIVER_UNSUPPORTED(cuLibraryGetUnifiedFunction, void**, CUlibrary, const char*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuLaunchCooperativeKernelMultiDevice, CUDA_LAUNCH_PARAMS*, unsigned int, unsigned int)

// Sharing between processes

LOCKSTEP_DRIVER_UNSUPPORTED(cuMemGetHandleForAddressRange, void*, CUdeviceptr, size_t, CUmemRangeHandleType,
                            unsigned long long)

// Memory

LOCKSTEP_DRIVER_UNSUPPORTED(cuMemDiscardAndPrefetchBatchAsync, CUdeviceptr*, size_t*, size_t, CUmemLocation*, size_t*,
                            size_t, unsigned long long, CUstream)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemDiscardBatchAsync, CUdeviceptr*, size_t*, size_t, unsigned long long, CUstream)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemBatchDecompressAsync, CUmemDecompressParams*, size_t, unsigned int, size_t*, CUstream)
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

LOCKSTEP_DRIVER_UNSUPPORTED(cuArrayGetPlane, CUarray*, CUarray, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuArrayGetMemoryRequirements, CUDA_ARRAY_MEMORY_REQUIREMENTS*, CUarray, CUdevice)
LOCKSTEP_DRIVER_UNSUPPORTED(cuArrayGetSparseProperties, CUDA_ARRAY_SPARSE_PROPERTIES*, CUarray)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemMapArrayAsync, CUarrayMapInfo*, unsigned int, CUstream)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMipmappedArrayGetMemoryRequirements, CUDA_ARRAY_MEMORY_REQUIREMENTS*, CUmipmappedArray,
                            CUdevice)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMipmappedArrayGetSparseProperties, CUDA_ARRAY_SPARSE_PROPERTIES*, CUmipmappedArray)

// Tensor maps

LOCKSTEP_DRIVER_UNSUPPORTED(cuTensorMapEncodeIm2colWide, CUtensorMap*, CUtensorMapDataType, cuuint32_t, void*,
                            const cuuint64_t*, const cuuint64_t*, int, int, cuuint32_t, cuuint32_t, const cuuint32_t*,
                            CUtensorMapInterleave, CUtensorMapIm2ColWideMode, CUtensorMapSwizzle,
                            CUtensorMapL2promotion, CUtensorMapFloatOOBfill)

// Texture and surface references

LOCKSTEP_DRIVER_UNSUPPORTED(cuModuleGetTexRef, CUtexref*, CUmodule, const char*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuModuleGetSurfRef, CUsurfref*, CUmodule, const char*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuParamSetTexRef, CUfunction, int, CUtexref)
LOCKSTEP_DRIVER_UNSUPPORTED(cuSurfRefGetArray, CUarray*, CUsurfref)
LOCKSTEP_DRIVER_UNSUPPORTED(cuSurfRefSetArray, CUsurfref, CUarray, unsigned int)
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
