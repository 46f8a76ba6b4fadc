// The functions of the CUDA runtime API. Plain C; cuda_runtime.h adds the C++ templates.
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

#include "driver_functions.h"
#include "driver_types.h"
#include "texture_types.h"

#define CUDART_VERSION LOCKSTEP_CUDA_VERSION
#define __CUDART_API_VERSION CUDART_VERSION

// Each file chooses what stream 0 means, so a function that uses it has a second entry point.
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define LOCKSTEP_PER_THREAD(name) __asm__(#name "_ptsz")
#else
#define LOCKSTEP_PER_THREAD(name)
#endif

// Lockstep's own code calls none of these.
#ifndef LOCKSTEP_API_BUILD
#include "lockstep/unsupported_api.h"
#endif

// Errors and versions

LOCKSTEP_API cudaError_t cudaGetLastError(void);
LOCKSTEP_API cudaError_t cudaPeekAtLastError(void);
LOCKSTEP_API const char* cudaGetErrorName(cudaError_t error);
LOCKSTEP_API const char* cudaGetErrorString(cudaError_t error);
LOCKSTEP_API cudaError_t cudaDriverGetVersion(int* version);
LOCKSTEP_API cudaError_t cudaRuntimeGetVersion(int* version);

// The driver's functions

enum cudaGetDriverEntryPointFlags {
  cudaEnableDefault = 0,
  cudaEnableLegacyStream = 1,
  cudaEnablePerThreadDefaultStream = 2
};

typedef enum cudaDriverEntryPointQueryResult {
  cudaDriverEntryPointSuccess = 0,
  cudaDriverEntryPointSymbolNotFound = 1,
  cudaDriverEntryPointVersionNotSufficent = 2
} cudaDriverEntryPointQueryResult;

LOCKSTEP_API cudaError_t cudaGetDriverEntryPoint(const char* symbol, void** function, unsigned long long flags,
                                                 cudaDriverEntryPointQueryResult* status LOCKSTEP_DEFAULT(NULL))
    LOCKSTEP_PER_THREAD(cudaGetDriverEntryPoint);
LOCKSTEP_API cudaError_t cudaGetDriverEntryPointByVersion(
    const char* symbol, void** function, unsigned int cudaVersion, unsigned long long flags,
    cudaDriverEntryPointQueryResult* status LOCKSTEP_DEFAULT(NULL))
    LOCKSTEP_PER_THREAD(cudaGetDriverEntryPointByVersion);

// Devices

LOCKSTEP_API cudaError_t cudaGetDeviceCount(int* count);
LOCKSTEP_API cudaError_t cudaGetDevice(int* device);
LOCKSTEP_API cudaError_t cudaSetDevice(int device);
LOCKSTEP_API cudaError_t cudaInitDevice(int device, unsigned int deviceFlags, unsigned int flags);
LOCKSTEP_API cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* prop);
LOCKSTEP_API cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device);
LOCKSTEP_API cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device);
LOCKSTEP_API cudaError_t cudaDeviceGetPCIBusId(char* pciBusId, int length, int device);
LOCKSTEP_API cudaError_t cudaSetDeviceFlags(unsigned int flags);
LOCKSTEP_API cudaError_t cudaGetDeviceFlags(unsigned int* flags);
LOCKSTEP_API cudaError_t cudaDeviceSynchronize(void);
LOCKSTEP_API cudaError_t cudaDeviceReset(void);
LOCKSTEP_API cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
LOCKSTEP_API cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit);
LOCKSTEP_API cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config);
LOCKSTEP_API cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config);
LOCKSTEP_API cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config);
LOCKSTEP_API cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config);
LOCKSTEP_API cudaError_t cudaDeviceGetStreamPriorityRange(int* leastPriority, int* greatestPriority);
LOCKSTEP_API cudaError_t cudaDeviceCanAccessPeer(int* canAccessPeer, int device, int peerDevice);
LOCKSTEP_API cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned int flags);
LOCKSTEP_API cudaError_t cudaDeviceDisablePeerAccess(int peerDevice);
LOCKSTEP_API cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attr, int srcDevice, int dstDevice);
LOCKSTEP_API cudaError_t cudaCtxResetPersistingL2Cache(void);
LOCKSTEP_API cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* id);
LOCKSTEP_API cudaError_t cudaSetValidDevices(int* devices, int count);

// The older names of device functions, which CUDA 13 removed

LOCKSTEP_API cudaError_t cudaThreadSynchronize(void);
LOCKSTEP_API cudaError_t cudaThreadExit(void);
LOCKSTEP_API cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value);
LOCKSTEP_API cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit);
LOCKSTEP_API cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config);
LOCKSTEP_API cudaError_t cudaThreadGetCacheConfig(cudaFuncCache* config);

// Allocation

LOCKSTEP_API cudaError_t cudaMalloc(void** devPtr, size_t size);
LOCKSTEP_API cudaError_t cudaMallocPitch(void** devPtr, size_t* pitch, size_t width, size_t height);
LOCKSTEP_API cudaError_t cudaMalloc3D(cudaPitchedPtr* pitchedDevPtr, cudaExtent extent);
LOCKSTEP_API cudaError_t cudaMallocManaged(void** devPtr, size_t size,
                                           unsigned int flags LOCKSTEP_DEFAULT(cudaMemAttachGlobal));
LOCKSTEP_API cudaError_t cudaFree(void* devPtr);
LOCKSTEP_API cudaError_t cudaMallocHost(void** ptr, size_t size);
LOCKSTEP_API cudaError_t cudaHostAlloc(void** ptr, size_t size, unsigned int flags);
LOCKSTEP_API cudaError_t cudaFreeHost(void* ptr);
LOCKSTEP_API cudaError_t cudaHostRegister(void* ptr, size_t size, unsigned int flags);
LOCKSTEP_API cudaError_t cudaHostUnregister(void* ptr);
LOCKSTEP_API cudaError_t cudaHostGetDevicePointer(void** devPtr, void* hostPtr, unsigned int flags);
LOCKSTEP_API cudaError_t cudaHostGetFlags(unsigned int* flags, void* hostPtr);
LOCKSTEP_API cudaError_t cudaMemGetInfo(size_t* freeBytes, size_t* totalBytes);
LOCKSTEP_API cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* ptr);
LOCKSTEP_API cudaError_t cudaGetSymbolAddress(void** devPtr, const void* symbol);
LOCKSTEP_API cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol);

// Managed memory. In C the first two take a device number; C++ also has CUDA 13's forms, below.

LOCKSTEP_API cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, int dstDevice,
                                              cudaStream_t stream LOCKSTEP_DEFAULT(0))
    LOCKSTEP_PER_THREAD(cudaMemPrefetchAsync);
LOCKSTEP_API cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise advice, int device);
LOCKSTEP_API cudaError_t cudaMemPrefetchAsync_v2(const void* devPtr, size_t count, cudaMemLocation location,
                                                 unsigned int flags, cudaStream_t stream LOCKSTEP_DEFAULT(0))
    LOCKSTEP_PER_THREAD(cudaMemPrefetchAsync_v2);
LOCKSTEP_API cudaError_t cudaMemAdvise_v2(const void* devPtr, size_t count, cudaMemoryAdvise advice,
                                          cudaMemLocation location);
LOCKSTEP_API cudaError_t cudaMemRangeGetAttribute(void* data, size_t dataSize, cudaMemRangeAttribute attribute,
                                                  const void* devPtr, size_t count);
LOCKSTEP_API cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* devPtr, size_t length LOCKSTEP_DEFAULT(0),
                                                  unsigned int flags LOCKSTEP_DEFAULT(cudaMemAttachSingle))
    LOCKSTEP_PER_THREAD(cudaStreamAttachMemAsync);
LOCKSTEP_API cudaError_t cudaMemPrefetchBatchAsync(void** pointers, size_t* sizes, size_t count,
                                                   cudaMemLocation* locations, size_t* firsts, size_t locationCount,
                                                   unsigned long long flags, cudaStream_t stream)
    LOCKSTEP_PER_THREAD(cudaMemPrefetchBatchAsync);
LOCKSTEP_API cudaError_t cudaMemRangeGetAttributes(void** data, size_t* dataBytes, cudaMemRangeAttribute* attributes,
                                                   size_t count, const void* pointer, size_t size);

// Stream-ordered allocation

LOCKSTEP_API cudaError_t cudaMallocAsync(void** devPtr, size_t size, cudaStream_t stream)
    LOCKSTEP_PER_THREAD(cudaMallocAsync);
LOCKSTEP_API cudaError_t cudaMallocFromPoolAsync(void** devPtr, size_t size, cudaMemPool_t pool, cudaStream_t stream)
    LOCKSTEP_PER_THREAD(cudaMallocFromPoolAsync);
LOCKSTEP_API cudaError_t cudaFreeAsync(void* devPtr, cudaStream_t stream) LOCKSTEP_PER_THREAD(cudaFreeAsync);
LOCKSTEP_API cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* props);
LOCKSTEP_API cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool);
LOCKSTEP_API cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t minBytesToKeep);
LOCKSTEP_API cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attr, void* value);
LOCKSTEP_API cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attr, void* value);
LOCKSTEP_API cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* descList, size_t count);
LOCKSTEP_API cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device);
LOCKSTEP_API cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device);
LOCKSTEP_API cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool);
LOCKSTEP_API cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool, cudaMemLocation* location);
LOCKSTEP_API cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t* pool, cudaMemLocation* location,
                                                  cudaMemAllocationType type);
LOCKSTEP_API cudaError_t cudaMemGetMemPool(cudaMemPool_t* pool, cudaMemLocation* location, cudaMemAllocationType type);
LOCKSTEP_API cudaError_t cudaMemSetMemPool(cudaMemLocation* location, cudaMemAllocationType type, cudaMemPool_t pool);

// Arrays

LOCKSTEP_API cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind f);
LOCKSTEP_API cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* desc, size_t width,
                                         size_t height LOCKSTEP_DEFAULT(0), unsigned int flags LOCKSTEP_DEFAULT(0));
LOCKSTEP_API cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* desc, cudaExtent extent,
                                           unsigned int flags LOCKSTEP_DEFAULT(0));
LOCKSTEP_API cudaError_t cudaFreeArray(cudaArray_t array);
LOCKSTEP_API cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* desc, cudaExtent* extent, unsigned int* flags,
                                          cudaArray_t array);
LOCKSTEP_API cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* desc, cudaArray_const_t array);
LOCKSTEP_API cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* array, const cudaChannelFormatDesc* channels,
                                                  cudaExtent extent, unsigned int levels,
                                                  unsigned int flags LOCKSTEP_DEFAULT(0));
LOCKSTEP_API cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t whole,
                                                    unsigned int level);
LOCKSTEP_API cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t array);

// Textures and surfaces

LOCKSTEP_API cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                                 const cudaTextureDesc* sampling, const cudaResourceViewDesc* view);
LOCKSTEP_API cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object);
LOCKSTEP_API cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t object);
LOCKSTEP_API cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object, const cudaResourceDesc* resource);
LOCKSTEP_API cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object);
LOCKSTEP_API cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t object);
LOCKSTEP_API cudaError_t cudaBindTexture(size_t* offset, const textureReference* texture, const void* devPtr,
                                         const cudaChannelFormatDesc* desc, size_t size LOCKSTEP_DEFAULT(UINT32_MAX));
LOCKSTEP_API cudaError_t cudaBindTexture2D(size_t* offset, const textureReference* texture, const void* devPtr,
                                           const cudaChannelFormatDesc* desc, size_t width, size_t height,
                                           size_t pitch);
LOCKSTEP_API cudaError_t cudaBindTextureToArray(const textureReference* texture, cudaArray_const_t array,
                                                const cudaChannelFormatDesc* desc);
LOCKSTEP_API cudaError_t cudaUnbindTexture(const textureReference* texture);
LOCKSTEP_API cudaError_t cudaBindSurfaceToArray(const surfaceReference* surface, cudaArray_const_t array,
                                                const cudaChannelFormatDesc* desc);
LOCKSTEP_API cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t object);
LOCKSTEP_API cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc* view, cudaTextureObject_t object);
LOCKSTEP_API cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* elements, const cudaChannelFormatDesc* channels,
                                                              int device);

// Copies and fills

LOCKSTEP_API cudaError_t cudaMemcpy(void* dst, const void* src, size_t count, cudaMemcpyKind kind)
    LOCKSTEP_PER_THREAD(cudaMemcpy);
LOCKSTEP_API cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind kind,
                                         cudaStream_t stream LOCKSTEP_DEFAULT(0)) LOCKSTEP_PER_THREAD(cudaMemcpyAsync);
LOCKSTEP_API cudaError_t cudaMemcpyPeer(void* dst, int dstDevice, const void* src, int srcDevice, size_t count)
    LOCKSTEP_PER_THREAD(cudaMemcpyPeer);
LOCKSTEP_API cudaError_t cudaMemcpyPeerAsync(void* dst, int dstDevice, const void* src, int srcDevice, size_t count,
                                             cudaStream_t stream LOCKSTEP_DEFAULT(0))
    LOCKSTEP_PER_THREAD(cudaMemcpyPeerAsync);
LOCKSTEP_API cudaError_t cudaMemcpy2D(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                                      size_t height, cudaMemcpyKind kind) LOCKSTEP_PER_THREAD(cudaMemcpy2D);
LOCKSTEP_API cudaError_t cudaMemcpy2DAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                                           size_t height, cudaMemcpyKind kind, cudaStream_t stream LOCKSTEP_DEFAULT(0))
    LOCKSTEP_PER_THREAD(cudaMemcpy2DAsync);
LOCKSTEP_API cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                                           size_t count, cudaMemcpyKind kind) LOCKSTEP_PER_THREAD(cudaMemcpyToArray);
LOCKSTEP_API cudaError_t cudaMemcpyToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                                                size_t count, cudaMemcpyKind kind,
                                                cudaStream_t stream LOCKSTEP_DEFAULT(0))
    LOCKSTEP_PER_THREAD(cudaMemcpyToArrayAsync);
LOCKSTEP_API cudaError_t cudaMemcpyFromArray(void* dst, cudaArray_const_t src, size_t wOffset, size_t hOffset,
                                             size_t count, cudaMemcpyKind kind)
    LOCKSTEP_PER_THREAD(cudaMemcpyFromArray);
LOCKSTEP_API cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t dst, size_t wOffsetDst, size_t hOffsetDst,
                                                  cudaArray_const_t src, size_t wOffsetSrc, size_t hOffsetSrc,
                                                  size_t width, size_t height,
                                                  cudaMemcpyKind kind LOCKSTEP_DEFAULT(cudaMemcpyDeviceToDevice))
    LOCKSTEP_PER_THREAD(cudaMemcpy2DArrayToArray);
LOCKSTEP_API cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                                             size_t spitch, size_t width, size_t height, cudaMemcpyKind kind)
    LOCKSTEP_PER_THREAD(cudaMemcpy2DToArray);
LOCKSTEP_API cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                                                  size_t spitch, size_t width, size_t height, cudaMemcpyKind kind,
                                                  cudaStream_t stream LOCKSTEP_DEFAULT(0))
    LOCKSTEP_PER_THREAD(cudaMemcpy2DToArrayAsync);
LOCKSTEP_API cudaError_t cudaMemcpy2DFromArray(void* dst, size_t dpitch, cudaArray_const_t src, size_t wOffset,
                                               size_t hOffset, size_t width, size_t height, cudaMemcpyKind kind)
    LOCKSTEP_PER_THREAD(cudaMemcpy2DFromArray);
LOCKSTEP_API cudaError_t cudaMemcpy2DFromArrayAsync(void* dst, size_t dpitch, cudaArray_const_t src, size_t wOffset,
                                                    size_t hOffset, size_t width, size_t height, cudaMemcpyKind kind,
                                                    cudaStream_t stream LOCKSTEP_DEFAULT(0))
    LOCKSTEP_PER_THREAD(cudaMemcpy2DFromArrayAsync);
LOCKSTEP_API cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* p) LOCKSTEP_PER_THREAD(cudaMemcpy3D);
LOCKSTEP_API cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* p, cudaStream_t stream LOCKSTEP_DEFAULT(0))
    LOCKSTEP_PER_THREAD(cudaMemcpy3DAsync);
LOCKSTEP_API cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* src, size_t count,
                                            size_t offset LOCKSTEP_DEFAULT(0),
                                            cudaMemcpyKind kind LOCKSTEP_DEFAULT(cudaMemcpyHostToDevice))
    LOCKSTEP_PER_THREAD(cudaMemcpyToSymbol);
LOCKSTEP_API cudaError_t cudaMemcpyFromSymbol(void* dst, const void* symbol, size_t count,
                                              size_t offset LOCKSTEP_DEFAULT(0),
                                              cudaMemcpyKind kind LOCKSTEP_DEFAULT(cudaMemcpyDeviceToHost))
    LOCKSTEP_PER_THREAD(cudaMemcpyFromSymbol);
LOCKSTEP_API cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* src, size_t count, size_t offset,
                                                 cudaMemcpyKind kind, cudaStream_t stream LOCKSTEP_DEFAULT(0))
    LOCKSTEP_PER_THREAD(cudaMemcpyToSymbolAsync);
LOCKSTEP_API cudaError_t cudaMemcpyFromSymbolAsync(void* dst, const void* symbol, size_t count, size_t offset,
                                                   cudaMemcpyKind kind, cudaStream_t stream LOCKSTEP_DEFAULT(0))
    LOCKSTEP_PER_THREAD(cudaMemcpyFromSymbolAsync);
LOCKSTEP_API cudaError_t cudaMemset(void* devPtr, int value, size_t count) LOCKSTEP_PER_THREAD(cudaMemset);
LOCKSTEP_API cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count, cudaStream_t stream LOCKSTEP_DEFAULT(0))
    LOCKSTEP_PER_THREAD(cudaMemsetAsync);
LOCKSTEP_API cudaError_t cudaMemset2D(void* devPtr, size_t pitch, int value, size_t width, size_t height)
    LOCKSTEP_PER_THREAD(cudaMemset2D);
LOCKSTEP_API cudaError_t cudaMemset2DAsync(void* devPtr, size_t pitch, int value, size_t width, size_t height,
                                           cudaStream_t stream LOCKSTEP_DEFAULT(0))
    LOCKSTEP_PER_THREAD(cudaMemset2DAsync);
LOCKSTEP_API cudaError_t cudaMemset3D(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent)
    LOCKSTEP_PER_THREAD(cudaMemset3D);
LOCKSTEP_API cudaError_t cudaMemset3DAsync(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent,
                                           cudaStream_t stream LOCKSTEP_DEFAULT(0))
    LOCKSTEP_PER_THREAD(cudaMemset3DAsync);
LOCKSTEP_API cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                                  cudaMemcpyKind kind, cudaStream_t stream LOCKSTEP_DEFAULT(0))
    LOCKSTEP_PER_THREAD(cudaMemcpyFromArrayAsync);
LOCKSTEP_API cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
                                                size_t fromX, size_t fromY, size_t bytes,
                                                cudaMemcpyKind kind LOCKSTEP_DEFAULT(cudaMemcpyDeviceToDevice))
    LOCKSTEP_PER_THREAD(cudaMemcpyArrayToArray);
LOCKSTEP_API cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* parameters)
    LOCKSTEP_PER_THREAD(cudaMemcpy3DPeer);
LOCKSTEP_API cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* parameters,
                                               cudaStream_t stream LOCKSTEP_DEFAULT(0))
    LOCKSTEP_PER_THREAD(cudaMemcpy3DPeerAsync);
LOCKSTEP_API cudaError_t cudaMemcpyBatchAsync(void* const* to, const void* const* from, const size_t* sizes,
                                              size_t count, cudaMemcpyAttributes* attributes, size_t* firsts,
                                              size_t attributeCount, cudaStream_t stream)
    LOCKSTEP_PER_THREAD(cudaMemcpyBatchAsync);
LOCKSTEP_API cudaError_t cudaMemcpy3DBatchAsync(size_t count, cudaMemcpy3DBatchOp* copies, unsigned long long flags,
                                                cudaStream_t stream) LOCKSTEP_PER_THREAD(cudaMemcpy3DBatchAsync);

// Streams

LOCKSTEP_API cudaError_t cudaStreamCreate(cudaStream_t* stream);
LOCKSTEP_API cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned int flags);
LOCKSTEP_API cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned int flags, int priority);
LOCKSTEP_API cudaError_t cudaStreamDestroy(cudaStream_t stream);
LOCKSTEP_API cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned int* flags)
    LOCKSTEP_PER_THREAD(cudaStreamGetFlags);
LOCKSTEP_API cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority)
    LOCKSTEP_PER_THREAD(cudaStreamGetPriority);
LOCKSTEP_API cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id)
    LOCKSTEP_PER_THREAD(cudaStreamGetId);
LOCKSTEP_API cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) LOCKSTEP_PER_THREAD(cudaStreamGetDevice);
LOCKSTEP_API cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attr,
                                                const cudaLaunchAttributeValue* value)
    LOCKSTEP_PER_THREAD(cudaStreamSetAttribute);
LOCKSTEP_API cudaError_t cudaStreamSynchronize(cudaStream_t stream) LOCKSTEP_PER_THREAD(cudaStreamSynchronize);
LOCKSTEP_API cudaError_t cudaStreamQuery(cudaStream_t stream) LOCKSTEP_PER_THREAD(cudaStreamQuery);
LOCKSTEP_API cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                                             unsigned int flags LOCKSTEP_DEFAULT(0))
    LOCKSTEP_PER_THREAD(cudaStreamWaitEvent);
LOCKSTEP_API cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* userData,
                                               unsigned int flags) LOCKSTEP_PER_THREAD(cudaStreamAddCallback);
LOCKSTEP_API cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void* userData)
    LOCKSTEP_PER_THREAD(cudaLaunchHostFunc);
LOCKSTEP_API cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                                cudaLaunchAttributeValue* value)
    LOCKSTEP_PER_THREAD(cudaStreamGetAttribute);
LOCKSTEP_API cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from)
    LOCKSTEP_PER_THREAD(cudaStreamCopyAttributes);

// Events

LOCKSTEP_API cudaError_t cudaEventCreate(cudaEvent_t* event);
LOCKSTEP_API cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned int flags);
LOCKSTEP_API cudaError_t cudaEventDestroy(cudaEvent_t event);
LOCKSTEP_API cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream LOCKSTEP_DEFAULT(0))
    LOCKSTEP_PER_THREAD(cudaEventRecord);
LOCKSTEP_API cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream LOCKSTEP_DEFAULT(0),
                                                  unsigned int flags LOCKSTEP_DEFAULT(0))
    LOCKSTEP_PER_THREAD(cudaEventRecordWithFlags);
LOCKSTEP_API cudaError_t cudaEventQuery(cudaEvent_t event);
LOCKSTEP_API cudaError_t cudaEventSynchronize(cudaEvent_t event);
LOCKSTEP_API cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end);

// Kernels

LOCKSTEP_API cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args, size_t sharedMem,
                                          cudaStream_t stream) LOCKSTEP_PER_THREAD(cudaLaunchKernel);
LOCKSTEP_API cudaError_t cudaLaunchCooperativeKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                                                     size_t sharedMem, cudaStream_t stream)
    LOCKSTEP_PER_THREAD(cudaLaunchCooperativeKernel);
LOCKSTEP_API cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args)
    LOCKSTEP_PER_THREAD(cudaLaunchKernelExC);
LOCKSTEP_API cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func);
LOCKSTEP_API cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value);
LOCKSTEP_API cudaError_t cudaFuncSetCacheConfig(const void* func, cudaFuncCache config);
LOCKSTEP_API cudaError_t cudaFuncSetSharedMemConfig(const void* func, cudaSharedMemConfig config);
LOCKSTEP_API cudaError_t cudaGetFuncBySymbol(cudaFunction_t* function, const void* symbol);
LOCKSTEP_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func, int blockSize,
                                                                       size_t dynamicSMemSize);
LOCKSTEP_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void* func,
                                                                                int blockSize, size_t dynamicSMemSize,
                                                                                unsigned int flags);
LOCKSTEP_API cudaError_t cudaOccupancyMaxActiveClusters(int* numClusters, const void* func,
                                                        const cudaLaunchConfig_t* config);
LOCKSTEP_API cudaError_t cudaOccupancyMaxPotentialClusterSize(int* clusterSize, const void* func,
                                                              const cudaLaunchConfig_t* config);
LOCKSTEP_API cudaError_t cudaGetKernel(cudaKernel_t* handle, const void* kernel);
LOCKSTEP_API cudaError_t cudaFuncGetName(const char** name, const void* kernel);
LOCKSTEP_API cudaError_t cudaFuncGetParamInfo(const void* kernel, size_t index, size_t* offset, size_t* size);
LOCKSTEP_API cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, const void* kernel, int blocks,
                                                                   int threads);

// What clang turns `kernel<<<...>>>(...)` into, with cudaLaunchKernel.
#ifdef __cplusplus
LOCKSTEP_API unsigned __cudaPushCallConfiguration(dim3 gridDim, dim3 blockDim, size_t sharedMem = 0,
                                                  cudaStream_t stream = 0)
    LOCKSTEP_PER_THREAD(__cudaPushCallConfiguration);
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
LOCKSTEP_API cudaError_t cudaLaunchKernel_ptsz(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                                               size_t sharedMem, cudaStream_t stream);
#endif

// Libraries

LOCKSTEP_API cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* image, cudaJitOption* jitOptions,
                                             void** jitOptionValues, unsigned int numJitOptions,
                                             cudaLibraryOption* options, void** optionValues, unsigned int numOptions);
LOCKSTEP_API cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* path, cudaJitOption* jitOptions,
                                                 void** jitOptionValues, unsigned int numJitOptions,
                                                 cudaLibraryOption* options, void** optionValues,
                                                 unsigned int numOptions);
LOCKSTEP_API cudaError_t cudaLibraryUnload(cudaLibrary_t library);
LOCKSTEP_API cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name);
LOCKSTEP_API cudaError_t cudaLibraryGetKernelCount(unsigned int* count, cudaLibrary_t library);
LOCKSTEP_API cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t* kernels, unsigned int count, cudaLibrary_t library);
LOCKSTEP_API cudaError_t cudaLibraryGetGlobal(void** devPtr, size_t* bytes, cudaLibrary_t library, const char* name);
LOCKSTEP_API cudaError_t cudaLibraryGetManaged(void** devPtr, size_t* bytes, cudaLibrary_t library, const char* name);
LOCKSTEP_API cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attr, int value,
                                                         int device);

// Stream capture

LOCKSTEP_API cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode)
    LOCKSTEP_PER_THREAD(cudaStreamBeginCapture);
LOCKSTEP_API cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph)
    LOCKSTEP_PER_THREAD(cudaStreamEndCapture);
LOCKSTEP_API cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status)
    LOCKSTEP_PER_THREAD(cudaStreamIsCapturing);
LOCKSTEP_API cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode);
LOCKSTEP_API cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                                       const cudaGraphNode_t* after, const cudaGraphEdgeData* edgeData,
                                                       size_t count, cudaStreamCaptureMode mode)
    LOCKSTEP_PER_THREAD(cudaStreamBeginCaptureToGraph);
LOCKSTEP_API cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                                  unsigned long long* id LOCKSTEP_DEFAULT(0),
                                                  cudaGraph_t* graph LOCKSTEP_DEFAULT(0),
                                                  const cudaGraphNode_t** dependencies LOCKSTEP_DEFAULT(0),
                                                  const cudaGraphEdgeData** edgeData LOCKSTEP_DEFAULT(0),
                                                  size_t* count LOCKSTEP_DEFAULT(0))
    LOCKSTEP_PER_THREAD(cudaStreamGetCaptureInfo);
LOCKSTEP_API cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* nodes,
                                                             const cudaGraphEdgeData* edgeData, size_t count,
                                                             unsigned int flags LOCKSTEP_DEFAULT(0))
    LOCKSTEP_PER_THREAD(cudaStreamUpdateCaptureDependencies);

// Graphs

LOCKSTEP_API cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned int flags);
LOCKSTEP_API cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t original);
LOCKSTEP_API cudaError_t cudaGraphDestroy(cudaGraph_t graph);
LOCKSTEP_API cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                               const cudaGraphNode_t* dependencies, size_t count);
LOCKSTEP_API cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                const cudaGraphNode_t* dependencies, size_t count,
                                                const cudaKernelNodeParams* params);
LOCKSTEP_API cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                const cudaGraphNode_t* dependencies, size_t count,
                                                const cudaMemcpy3DParms* params);
LOCKSTEP_API cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                                  const cudaGraphNode_t* dependencies, size_t count, void* dst,
                                                  const void* src, size_t bytes, cudaMemcpyKind kind);
LOCKSTEP_API cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                const cudaGraphNode_t* dependencies, size_t count,
                                                const cudaMemsetParams* params);
LOCKSTEP_API cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                              const cudaGraphNode_t* dependencies, size_t count,
                                              const cudaHostNodeParams* params);
LOCKSTEP_API cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                    const cudaGraphNode_t* dependencies, size_t count,
                                                    cudaGraph_t child);
LOCKSTEP_API cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                  const cudaGraphNode_t* to, const cudaGraphEdgeData* edgeData,
                                                  size_t count);
LOCKSTEP_API cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
LOCKSTEP_API cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
LOCKSTEP_API cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                                           cudaGraphEdgeData* edgeData, size_t* count);
LOCKSTEP_API cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type);
LOCKSTEP_API cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* params);
LOCKSTEP_API cudaError_t cudaGraphInstantiate(cudaGraphExec_t* exec, cudaGraph_t graph,
                                              unsigned long long flags LOCKSTEP_DEFAULT(0));
LOCKSTEP_API cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* exec, cudaGraph_t graph,
                                                       unsigned long long flags LOCKSTEP_DEFAULT(0));
LOCKSTEP_API cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                          const cudaKernelNodeParams* params);
LOCKSTEP_API cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                             cudaGraphExecUpdateResultInfo* resultInfo);
LOCKSTEP_API cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream)
    LOCKSTEP_PER_THREAD(cudaGraphUpload);
LOCKSTEP_API cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream)
    LOCKSTEP_PER_THREAD(cudaGraphLaunch);
LOCKSTEP_API cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec);
LOCKSTEP_API cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned int flags);
LOCKSTEP_API cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                          const cudaGraphEdgeData* edgeData, size_t count, cudaGraphNodeParams* params);
LOCKSTEP_API cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* params);
LOCKSTEP_API cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                    cudaGraphNodeParams* params);
LOCKSTEP_API cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* params);
LOCKSTEP_API cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                                         cudaLaunchAttributeValue* value);
LOCKSTEP_API cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                                         const cudaLaunchAttributeValue* value);
LOCKSTEP_API cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from);
LOCKSTEP_API cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* params);
LOCKSTEP_API cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                          const cudaMemcpy3DParms* params);
LOCKSTEP_API cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from, size_t bytes,
                                                        cudaMemcpyKind kind);
LOCKSTEP_API cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node, void* to,
                                                            const void* from, size_t bytes, cudaMemcpyKind kind);
LOCKSTEP_API cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                                        const cudaGraphNode_t* after, size_t count, const void* symbol,
                                                        const void* from, size_t bytes, size_t offset,
                                                        cudaMemcpyKind kind);
LOCKSTEP_API cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol,
                                                              const void* from, size_t bytes, size_t offset,
                                                              cudaMemcpyKind kind);
LOCKSTEP_API cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                                  const void* symbol, const void* from, size_t bytes,
                                                                  size_t offset, cudaMemcpyKind kind);
LOCKSTEP_API cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                                          const cudaGraphNode_t* after, size_t count, void* to,
                                                          const void* symbol, size_t bytes, size_t offset,
                                                          cudaMemcpyKind kind);
LOCKSTEP_API cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to, const void* symbol,
                                                                size_t bytes, size_t offset, cudaMemcpyKind kind);
LOCKSTEP_API cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                                    void* to, const void* symbol, size_t bytes,
                                                                    size_t offset, cudaMemcpyKind kind);
LOCKSTEP_API cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* params);
LOCKSTEP_API cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* params);
LOCKSTEP_API cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                          const cudaMemsetParams* params);
LOCKSTEP_API cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* params);
LOCKSTEP_API cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* params);
LOCKSTEP_API cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                        const cudaHostNodeParams* params);
LOCKSTEP_API cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* params);
LOCKSTEP_API cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                     const cudaGraphNode_t* after, size_t count, cudaEvent_t event);
LOCKSTEP_API cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event);
LOCKSTEP_API cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                              cudaEvent_t event);
LOCKSTEP_API cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event);
LOCKSTEP_API cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                   const cudaGraphNode_t* after, size_t count, cudaEvent_t event);
LOCKSTEP_API cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event);
LOCKSTEP_API cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                            cudaEvent_t event);
LOCKSTEP_API cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event);
LOCKSTEP_API cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                              cudaGraph_t child);
LOCKSTEP_API cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child);
LOCKSTEP_API cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                                          unsigned int initial LOCKSTEP_DEFAULT(0),
                                                          unsigned int flags LOCKSTEP_DEFAULT(0));
LOCKSTEP_API cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                  const cudaGraphNode_t* after, size_t count,
                                                  cudaMemAllocNodeParams* params);
LOCKSTEP_API cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* params);
LOCKSTEP_API cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                                 size_t count, void* pointer);
LOCKSTEP_API cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer);
LOCKSTEP_API cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* edgeData,
                                                     size_t count);
LOCKSTEP_API cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                      cudaGraphEdgeData* edgeData, size_t* count);
LOCKSTEP_API cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                        cudaGraphEdgeData* edgeData, size_t* count);
LOCKSTEP_API cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* copy, cudaGraphNode_t original, cudaGraph_t clone);
LOCKSTEP_API cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node);
LOCKSTEP_API cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                                        cudaGraphInstantiateParams* params)
    LOCKSTEP_PER_THREAD(cudaGraphInstantiateWithParams);
LOCKSTEP_API cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags);
LOCKSTEP_API cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 unsigned int* isEnabled);
LOCKSTEP_API cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 unsigned int isEnabled);
LOCKSTEP_API cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value);
LOCKSTEP_API cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value);
LOCKSTEP_API cudaError_t cudaDeviceGraphMemTrim(int device);
LOCKSTEP_API cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, void* data, cudaHostFn_t destroy,
                                              unsigned int count, unsigned int flags);
LOCKSTEP_API cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned int count LOCKSTEP_DEFAULT(1));
LOCKSTEP_API cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned int count LOCKSTEP_DEFAULT(1));
LOCKSTEP_API cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                                   unsigned int count LOCKSTEP_DEFAULT(1),
                                                   unsigned int flags LOCKSTEP_DEFAULT(0));
LOCKSTEP_API cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                                    unsigned int count LOCKSTEP_DEFAULT(1));

// Sharing between processes

LOCKSTEP_API cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* devPtr);
LOCKSTEP_API cudaError_t cudaIpcOpenMemHandle(void** devPtr, cudaIpcMemHandle_t handle, unsigned int flags);
LOCKSTEP_API cudaError_t cudaIpcCloseMemHandle(void* devPtr);
LOCKSTEP_API cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t* handle, cudaEvent_t event);
LOCKSTEP_API cudaError_t cudaIpcOpenEventHandle(cudaEvent_t* event, cudaIpcEventHandle_t handle);
LOCKSTEP_API cudaError_t cudaMemPoolExportToShareableHandle(void* descriptor, cudaMemPool_t pool,
                                                            cudaMemAllocationHandleType type, unsigned int flags);
LOCKSTEP_API cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t* pool, void* descriptor,
                                                              cudaMemAllocationHandleType type, unsigned int flags);
LOCKSTEP_API cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData* data, void* pointer);
LOCKSTEP_API cudaError_t cudaMemPoolImportPointer(void** pointer, cudaMemPool_t pool, cudaMemPoolPtrExportData* data);

// Functions whose parameters changed between releases take both forms in C++.
#if defined(__cplusplus) && !defined(LOCKSTEP_NO_OVERLOADS)
extern "C++" {

static inline cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, cudaMemLocation location,
                                               unsigned int flags, cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync_v2(devPtr, count, location, flags, stream);
}

inline cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise advice, cudaMemLocation location) {
  return cudaMemAdvise_v2(devPtr, count, advice, location);
}

inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                            size_t count) {
  return cudaGraphAddDependencies(graph, from, to, NULL, count);
}

inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, size_t* count) {
  return cudaGraphGetEdges(graph, from, to, NULL, count);
}

inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                               const cudaGraphNode_t* to, size_t count) {
  return cudaGraphRemoveDependencies(graph, from, to, NULL, count);
}

inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  return cudaGraphNodeGetDependencies(node, nodes, NULL, count);
}

inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  return cudaGraphNodeGetDependentNodes(node, nodes, NULL, count);
}

inline cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                    size_t count, cudaGraphNodeParams* params) {
  return cudaGraphAddNode(node, graph, after, NULL, count, params);
}

// These two are templates so that the new form is chosen where a null would suit both.
template <class Count>
static inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                                   unsigned long long* id, cudaGraph_t* graph,
                                                   const cudaGraphNode_t** dependencies, Count* count) {
  return cudaStreamGetCaptureInfo(stream, status, id, graph, dependencies, NULL, count);
}

template <class Node>
static inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, Node* nodes, size_t count,
                                                              unsigned int flags = 0) {
  return cudaStreamUpdateCaptureDependencies(stream, nodes, (const cudaGraphEdgeData*)NULL, count, flags);
}

static inline cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                                      unsigned long long* id = NULL, cudaGraph_t* graph = NULL,
                                                      const cudaGraphNode_t** dependencies = NULL,
                                                      size_t* count = NULL) {
  return cudaStreamGetCaptureInfo(stream, status, id, graph, dependencies, NULL, count);
}

inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* exec, cudaGraph_t graph, cudaGraphNode_t* errorNode, char* log,
                                        size_t logSize) {
  if (errorNode) *errorNode = NULL;
  if (log && logSize) *log = 0;
  return cudaGraphInstantiateWithFlags(exec, graph, 0);
}

inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphNode_t* errorNode,
                                       cudaGraphExecUpdateResult* result) {
  cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, NULL, NULL};
  cudaError_t status = cudaGraphExecUpdate(exec, graph, &info);
  if (errorNode) *errorNode = info.errorNode;
  if (result) *result = info.result;
  return status;
}
}
#endif

#endif
