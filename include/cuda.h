// The functions of the CUDA driver API. Plain C.
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#include <stdlib.h>

#include "lockstep/driver_api_types.h"
#include "lockstep/driver_graph_types.h"
#include "lockstep/driver_tensor_maps.h"
#include "lockstep/driver_textures.h"
#include "lockstep/driver_virtual_memory.h"
// Lockstep's own code calls none of these.
#ifndef LOCKSTEP_API_BUILD
#include "lockstep/driver_unsupported.h"
#endif

#define CUDA_VERSION LOCKSTEP_CUDA_VERSION

// The symbols of functions that have been revised, as every CUDA driver exports them.
#define cuDeviceTotalMem cuDeviceTotalMem_v2
#define cuDeviceGetUuid cuDeviceGetUuid_v2
#define cuDevicePrimaryCtxRelease cuDevicePrimaryCtxRelease_v2
#define cuDevicePrimaryCtxReset cuDevicePrimaryCtxReset_v2
#define cuDevicePrimaryCtxSetFlags cuDevicePrimaryCtxSetFlags_v2
#define cuCtxDestroy cuCtxDestroy_v2
#define cuCtxPushCurrent cuCtxPushCurrent_v2
#define cuCtxPopCurrent cuCtxPopCurrent_v2
#define cuModuleGetGlobal cuModuleGetGlobal_v2
#define cuLinkCreate cuLinkCreate_v2
#define cuLinkAddData cuLinkAddData_v2
#define cuLinkAddFile cuLinkAddFile_v2
#define cuMemGetInfo cuMemGetInfo_v2
#define cuMemAlloc cuMemAlloc_v2
#define cuMemAllocPitch cuMemAllocPitch_v2
#define cuMemFree cuMemFree_v2
#define cuMemGetAddressRange cuMemGetAddressRange_v2
#define cuMemAllocHost cuMemAllocHost_v2
#define cuMemHostRegister cuMemHostRegister_v2
#define cuMemHostGetDevicePointer cuMemHostGetDevicePointer_v2
#define cuMemPrefetchAsync cuMemPrefetchAsync_v2
#define cuMemAdvise cuMemAdvise_v2
#define cuArrayCreate cuArrayCreate_v2
#define cuArray3DCreate cuArray3DCreate_v2
#define cuArray3DGetDescriptor cuArray3DGetDescriptor_v2
#define cuMemcpyHtoD cuMemcpyHtoD_v2
#define cuMemcpyDtoH cuMemcpyDtoH_v2
#define cuMemcpyDtoD cuMemcpyDtoD_v2
#define cuMemcpyHtoDAsync cuMemcpyHtoDAsync_v2
#define cuMemcpyDtoHAsync cuMemcpyDtoHAsync_v2
#define cuMemcpyDtoDAsync cuMemcpyDtoDAsync_v2
#define cuMemcpy2D cuMemcpy2D_v2
#define cuMemcpy2DUnaligned cuMemcpy2DUnaligned_v2
#define cuMemcpy2DAsync cuMemcpy2DAsync_v2
#define cuMemcpy3D cuMemcpy3D_v2
#define cuMemcpy3DAsync cuMemcpy3DAsync_v2
#define cuMemsetD8 cuMemsetD8_v2
#define cuMemsetD16 cuMemsetD16_v2
#define cuMemsetD32 cuMemsetD32_v2
#define cuMemsetD2D8 cuMemsetD2D8_v2
#define cuMemsetD2D16 cuMemsetD2D16_v2
#define cuMemsetD2D32 cuMemsetD2D32_v2
#define cuStreamDestroy cuStreamDestroy_v2
#define cuStreamBeginCapture cuStreamBeginCapture_v2
#define cuEventDestroy cuEventDestroy_v2
#define cuGraphAddKernelNode cuGraphAddKernelNode_v2
#define cuGraphAddDependencies cuGraphAddDependencies_v2
#define cuGraphGetEdges cuGraphGetEdges_v2
#define cuGraphKernelNodeSetParams cuGraphKernelNodeSetParams_v2
#define cuGraphExecKernelNodeSetParams cuGraphExecKernelNodeSetParams_v2
#define cuGraphExecUpdate cuGraphExecUpdate_v2
#define cuArrayGetDescriptor cuArrayGetDescriptor_v2
#define cuMemcpyBatchAsync cuMemcpyBatchAsync_v2
#define cuMemcpy3DBatchAsync cuMemcpy3DBatchAsync_v2
#define cuStreamGetCaptureInfo cuStreamGetCaptureInfo_v3
#define cuStreamUpdateCaptureDependencies cuStreamUpdateCaptureDependencies_v2
#define cuGraphAddNode cuGraphAddNode_v2
#define cuGraphKernelNodeGetParams cuGraphKernelNodeGetParams_v2
#define cuGraphRemoveDependencies cuGraphRemoveDependencies_v2
#define cuGraphNodeGetDependencies cuGraphNodeGetDependencies_v2
#define cuGraphNodeGetDependentNodes cuGraphNodeGetDependentNodes_v2
#define cuIpcOpenMemHandle cuIpcOpenMemHandle_v2
#define cuStreamBatchMemOp cuStreamBatchMemOp_v2
#define cuStreamWaitValue32 cuStreamWaitValue32_v2
#define cuStreamWaitValue64 cuStreamWaitValue64_v2
#define cuStreamWriteValue32 cuStreamWriteValue32_v2
#define cuStreamWriteValue64 cuStreamWriteValue64_v2
#define cuMemcpyAtoA cuMemcpyAtoA_v2
#define cuMemcpyAtoD cuMemcpyAtoD_v2
#define cuMemcpyDtoA cuMemcpyDtoA_v2
#define cuMemcpyAtoH cuMemcpyAtoH_v2
#define cuMemcpyAtoHAsync cuMemcpyAtoHAsync_v2
#define cuMemcpyHtoA cuMemcpyHtoA_v2
#define cuMemcpyHtoAAsync cuMemcpyHtoAAsync_v2
#define cuGetProcAddress cuGetProcAddress_v2
#define cuGraphInstantiate cuGraphInstantiateWithFlags

// cuCtxCreate takes three arguments before CUDA 13, and four since.
#define LOCKSTEP_FIFTH(a, b, c, d, fifth, ...) fifth
#define cuCtxCreate(...) LOCKSTEP_FIFTH(__VA_ARGS__, cuCtxCreate_v4, cuCtxCreate_v2, 0)(__VA_ARGS__)

// Initialisation and errors

LOCKSTEP_API CUresult cuInit(unsigned int flags);
LOCKSTEP_API CUresult cuDriverGetVersion(int* version);
LOCKSTEP_API CUresult cuGetErrorName(CUresult error, const char** name);
LOCKSTEP_API CUresult cuGetErrorString(CUresult error, const char** text);
LOCKSTEP_API CUresult cuGetProcAddress(const char* symbol, void** function, int cudaVersion, cuuint64_t flags,
                                       CUdriverProcAddressQueryResult* status);
LOCKSTEP_API CUresult cuGetExportTable(const void** table, const CUuuid* id);

// Devices

LOCKSTEP_API CUresult cuDeviceGet(CUdevice* device, int ordinal);
LOCKSTEP_API CUresult cuDeviceGetCount(int* count);
LOCKSTEP_API CUresult cuDeviceGetName(char* name, int length, CUdevice device);
LOCKSTEP_API CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device);
LOCKSTEP_API CUresult cuDeviceGetPCIBusId(char* pciBusId, int length, CUdevice device);
LOCKSTEP_API CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device);
LOCKSTEP_API CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device);
LOCKSTEP_API CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device);
LOCKSTEP_API CUresult cuDeviceGetProperties(CUdevprop* properties, CUdevice device);
typedef enum CUdevice_P2PAttribute_enum {
  CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK = 1,
  CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED,
  CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED,
  CU_DEVICE_P2P_ATTRIBUTE_CUDA_ARRAY_ACCESS_SUPPORTED
} CUdevice_P2PAttribute;
LOCKSTEP_API CUresult cuDeviceGetP2PAttribute(int* value, CUdevice_P2PAttribute attribute, CUdevice source,
                                              CUdevice destination);
LOCKSTEP_API CUresult cuDeviceCanAccessPeer(int* canAccessPeer, CUdevice device, CUdevice peer);
LOCKSTEP_API CUresult cuDeviceGetByPCIBusId(CUdevice* ordinal, const char* id);

// Contexts

LOCKSTEP_API CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device);
LOCKSTEP_API CUresult cuDevicePrimaryCtxRelease(CUdevice device);
LOCKSTEP_API CUresult cuDevicePrimaryCtxReset(CUdevice device);
LOCKSTEP_API CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned int flags);
LOCKSTEP_API CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned int* flags, int* active);
LOCKSTEP_API CUresult cuCtxCreate_v2(CUcontext* context, unsigned int flags, CUdevice device);
LOCKSTEP_API CUresult cuCtxCreate_v3(CUcontext* context, struct CUexecAffinityParam_st* affinities, int count,
                                     unsigned int flags, CUdevice device);
LOCKSTEP_API CUresult cuCtxCreate_v4(CUcontext* context, CUctxCreateParams* params, unsigned int flags,
                                     CUdevice device);
LOCKSTEP_API CUresult cuCtxDestroy(CUcontext context);
LOCKSTEP_API CUresult cuCtxPushCurrent(CUcontext context);
LOCKSTEP_API CUresult cuCtxPopCurrent(CUcontext* context);
LOCKSTEP_API CUresult cuCtxSetCurrent(CUcontext context);
LOCKSTEP_API CUresult cuCtxGetCurrent(CUcontext* context);
LOCKSTEP_API CUresult cuCtxEnablePeerAccess(CUcontext peerContext, unsigned int flags);
LOCKSTEP_API CUresult cuCtxDisablePeerAccess(CUcontext peerContext);
LOCKSTEP_API CUresult cuCtxGetDevice(CUdevice* device);
LOCKSTEP_API CUresult cuCtxGetDevice_v2(CUdevice* device, CUcontext context);
LOCKSTEP_API CUresult cuCtxGetFlags(unsigned int* flags);
LOCKSTEP_API CUresult cuCtxGetApiVersion(CUcontext context, unsigned int* version);
LOCKSTEP_API CUresult cuCtxGetId(CUcontext context, unsigned long long* id);
LOCKSTEP_API CUresult cuCtxSynchronize(void);
LOCKSTEP_API CUresult cuCtxSynchronize_v2(CUcontext context);
LOCKSTEP_API CUresult cuCtxSetLimit(CUlimit limit, size_t value);
LOCKSTEP_API CUresult cuCtxGetLimit(size_t* value, CUlimit limit);
LOCKSTEP_API CUresult cuCtxSetCacheConfig(CUfunc_cache config);
LOCKSTEP_API CUresult cuCtxGetCacheConfig(CUfunc_cache* config);
LOCKSTEP_API CUresult cuCtxGetStreamPriorityRange(int* leastPriority, int* greatestPriority);
LOCKSTEP_API CUresult cuCtxSetFlags(unsigned int flags);
LOCKSTEP_API CUresult cuCtxSetSharedMemConfig(CUsharedconfig config);
LOCKSTEP_API CUresult cuCtxGetSharedMemConfig(CUsharedconfig* config);
LOCKSTEP_API CUresult cuCtxResetPersistingL2Cache(void);

// Modules

LOCKSTEP_API CUresult cuModuleLoad(CUmodule* module, const char* path);
LOCKSTEP_API CUresult cuModuleLoadData(CUmodule* module, const void* image);
LOCKSTEP_API CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned int numOptions,
                                         CUjit_option* options, void** optionValues);
LOCKSTEP_API CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image);
LOCKSTEP_API CUresult cuModuleGetFunctionCount(unsigned int* count, CUmodule module);
LOCKSTEP_API CUresult cuModuleUnload(CUmodule module);
LOCKSTEP_API CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name);
LOCKSTEP_API CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* bytes, CUmodule module, const char* name);
LOCKSTEP_API CUresult cuLinkCreate(unsigned int numOptions, CUjit_option* options, void** optionValues,
                                   CUlinkState* state);
LOCKSTEP_API CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void* data, size_t size, const char* name,
                                    unsigned int numOptions, CUjit_option* options, void** optionValues);
LOCKSTEP_API CUresult cuLinkAddFile(CUlinkState state, CUjitInputType type, const char* path, unsigned int numOptions,
                                    CUjit_option* options, void** optionValues);
LOCKSTEP_API CUresult cuLinkComplete(CUlinkState state, void** image, size_t* size);
LOCKSTEP_API CUresult cuLinkDestroy(CUlinkState state);
LOCKSTEP_API CUresult cuModuleEnumerateFunctions(CUfunction* functions, unsigned int count, CUmodule module);
LOCKSTEP_API CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode);

// Libraries

LOCKSTEP_API CUresult cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option* jitOptions,
                                        void** jitOptionValues, unsigned int numJitOptions, CUlibraryOption* options,
                                        void** optionValues, unsigned int numOptions);
LOCKSTEP_API CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* path, CUjit_option* jitOptions,
                                            void** jitOptionValues, unsigned int numJitOptions,
                                            CUlibraryOption* options, void** optionValues, unsigned int numOptions);
LOCKSTEP_API CUresult cuLibraryUnload(CUlibrary library);
LOCKSTEP_API CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name);
LOCKSTEP_API CUresult cuLibraryGetKernelCount(unsigned int* count, CUlibrary library);
LOCKSTEP_API CUresult cuLibraryEnumerateKernels(CUkernel* kernels, unsigned int count, CUlibrary library);
LOCKSTEP_API CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library);
LOCKSTEP_API CUresult cuLibraryGetGlobal(CUdeviceptr* address, size_t* bytes, CUlibrary library, const char* name);
LOCKSTEP_API CUresult cuLibraryGetManaged(CUdeviceptr* address, size_t* bytes, CUlibrary library, const char* name);
LOCKSTEP_API CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel);
LOCKSTEP_API CUresult cuKernelGetLibrary(CUlibrary* library, CUkernel kernel);
LOCKSTEP_API CUresult cuKernelGetName(const char** name, CUkernel kernel);
LOCKSTEP_API CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t* offset, size_t* size);
LOCKSTEP_API CUresult cuKernelGetAttribute(int* value, CUfunction_attribute attribute, CUkernel kernel,
                                           CUdevice device);
LOCKSTEP_API CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice device);
LOCKSTEP_API CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache config, CUdevice device);

// Allocation

LOCKSTEP_API CUresult cuMemGetInfo(size_t* freeBytes, size_t* totalBytes);
LOCKSTEP_API CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes);
LOCKSTEP_API CUresult cuMemAllocPitch(CUdeviceptr* address, size_t* pitch, size_t widthInBytes, size_t height,
                                      unsigned int elementBytes);
LOCKSTEP_API CUresult cuMemAllocManaged(CUdeviceptr* address, size_t bytes, unsigned int flags);
LOCKSTEP_API CUresult cuMemFree(CUdeviceptr address);
LOCKSTEP_API CUresult cuMemGetAddressRange(CUdeviceptr* base, size_t* bytes, CUdeviceptr address);
LOCKSTEP_API CUresult cuMemAllocHost(void** pointer, size_t bytes);
LOCKSTEP_API CUresult cuMemHostAlloc(void** pointer, size_t bytes, unsigned int flags);
LOCKSTEP_API CUresult cuMemFreeHost(void* pointer);
LOCKSTEP_API CUresult cuMemHostRegister(void* pointer, size_t bytes, unsigned int flags);
LOCKSTEP_API CUresult cuMemHostUnregister(void* pointer);
LOCKSTEP_API CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* pointer, unsigned int flags);
LOCKSTEP_API CUresult cuMemHostGetFlags(unsigned int* flags, void* pointer);
LOCKSTEP_API CUresult cuPointerGetAttribute(void* data, CUpointer_attribute attribute, CUdeviceptr address);
LOCKSTEP_API CUresult cuPointerGetAttributes(unsigned int count, CUpointer_attribute* attributes, void** data,
                                             CUdeviceptr address);
LOCKSTEP_API CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t bytes, CUmemLocation location, unsigned int flags,
                                         CUstream stream);
LOCKSTEP_API CUresult cuMemAdvise(CUdeviceptr address, size_t bytes, CUmem_advise advice, CUmemLocation location);
LOCKSTEP_API CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr address, size_t bytes, unsigned int flags);
LOCKSTEP_API CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* descriptor);
LOCKSTEP_API CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* descriptor);
LOCKSTEP_API CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR* descriptor, CUarray array);
LOCKSTEP_API CUresult cuArrayDestroy(CUarray array);
LOCKSTEP_API CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR* descriptor, CUarray array);
LOCKSTEP_API CUresult cuMemPrefetchBatchAsync(CUdeviceptr* addresses, size_t* sizes, size_t count,
                                              CUmemLocation* locations, size_t* firsts, size_t locationCount,
                                              unsigned long long flags, CUstream stream);
LOCKSTEP_API CUresult cuPointerSetAttribute(const void* value, CUpointer_attribute attribute, CUdeviceptr address);
LOCKSTEP_API CUresult cuMemRangeGetAttribute(void* data, size_t dataBytes, CUmem_range_attribute attribute,
                                             CUdeviceptr address, size_t bytes);
LOCKSTEP_API CUresult cuMemRangeGetAttributes(void** data, size_t* dataBytes, CUmem_range_attribute* attributes,
                                              size_t count, CUdeviceptr address, size_t bytes);

// Mipmapped arrays and textures

LOCKSTEP_API CUresult cuMipmappedArrayCreate(CUmipmappedArray* array, const CUDA_ARRAY3D_DESCRIPTOR* descriptor,
                                             unsigned int levels);
LOCKSTEP_API CUresult cuMipmappedArrayGetLevel(CUarray* array, CUmipmappedArray whole, unsigned int level);
LOCKSTEP_API CUresult cuMipmappedArrayDestroy(CUmipmappedArray array);
LOCKSTEP_API CUresult cuTexObjectGetResourceViewDesc(CUDA_RESOURCE_VIEW_DESC* view, CUtexObject object);
LOCKSTEP_API CUresult cuDeviceGetTexture1DLinearMaxWidth(size_t* elements, CUarray_format format, unsigned int channels,
                                                         CUdevice ordinal);

// Stream-ordered allocation

LOCKSTEP_API CUresult cuMemAllocAsync(CUdeviceptr* address, size_t bytes, CUstream stream);
LOCKSTEP_API CUresult cuMemAllocFromPoolAsync(CUdeviceptr* address, size_t bytes, CUmemoryPool pool, CUstream stream);
LOCKSTEP_API CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream);
LOCKSTEP_API CUresult cuMemPoolCreate(CUmemoryPool* pool, const CUmemPoolProps* props);
LOCKSTEP_API CUresult cuMemPoolDestroy(CUmemoryPool pool);
LOCKSTEP_API CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t minBytesToKeep);
LOCKSTEP_API CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value);
LOCKSTEP_API CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value);
LOCKSTEP_API CUresult cuDeviceGetDefaultMemPool(CUmemoryPool* pool, CUdevice device);
LOCKSTEP_API CUresult cuDeviceGetMemPool(CUmemoryPool* pool, CUdevice device);
LOCKSTEP_API CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool);
LOCKSTEP_API CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc* rights, size_t count);
LOCKSTEP_API CUresult cuMemPoolGetAccess(CUmemAccess_flags* flags, CUmemoryPool pool, CUmemLocation* location);
LOCKSTEP_API CUresult cuMemGetDefaultMemPool(CUmemoryPool* pool, CUmemLocation* location, CUmemAllocationType type);
LOCKSTEP_API CUresult cuMemGetMemPool(CUmemoryPool* pool, CUmemLocation* location, CUmemAllocationType type);
LOCKSTEP_API CUresult cuMemSetMemPool(CUmemLocation* location, CUmemAllocationType type, CUmemoryPool pool);

// Sharing between processes

LOCKSTEP_API CUresult cuIpcGetMemHandle(CUipcMemHandle* handle, CUdeviceptr address);
LOCKSTEP_API CUresult cuIpcOpenMemHandle(CUdeviceptr* address, CUipcMemHandle handle, unsigned int flags);
LOCKSTEP_API CUresult cuIpcCloseMemHandle(CUdeviceptr address);
LOCKSTEP_API CUresult cuIpcGetEventHandle(CUipcEventHandle* handle, CUevent event);
LOCKSTEP_API CUresult cuIpcOpenEventHandle(CUevent* event, CUipcEventHandle handle);
LOCKSTEP_API CUresult cuMemExportToShareableHandle(void* descriptor, CUmemGenericAllocationHandle handle,
                                                   CUmemAllocationHandleType type, unsigned long long flags);
LOCKSTEP_API CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle* handle, void* descriptor,
                                                     CUmemAllocationHandleType type);
LOCKSTEP_API CUresult cuMemPoolExportToShareableHandle(void* descriptor, CUmemoryPool pool,
                                                       CUmemAllocationHandleType type, unsigned long long flags);
LOCKSTEP_API CUresult cuMemPoolImportFromShareableHandle(CUmemoryPool* pool, void* descriptor,
                                                         CUmemAllocationHandleType type, unsigned long long flags);
LOCKSTEP_API CUresult cuMemPoolExportPointer(CUmemPoolPtrExportData* data, CUdeviceptr address);
LOCKSTEP_API CUresult cuMemPoolImportPointer(CUdeviceptr* address, CUmemoryPool pool, CUmemPoolPtrExportData* data);

// Copies and fills

LOCKSTEP_API CUresult cuMemcpy(CUdeviceptr dst, CUdeviceptr src, size_t bytes);
LOCKSTEP_API CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t bytes, CUstream stream);
LOCKSTEP_API CUresult cuMemcpyHtoD(CUdeviceptr dst, const void* src, size_t bytes);
LOCKSTEP_API CUresult cuMemcpyHtoDAsync(CUdeviceptr dst, const void* src, size_t bytes, CUstream stream);
LOCKSTEP_API CUresult cuMemcpyDtoH(void* dst, CUdeviceptr src, size_t bytes);
LOCKSTEP_API CUresult cuMemcpyDtoHAsync(void* dst, CUdeviceptr src, size_t bytes, CUstream stream);
LOCKSTEP_API CUresult cuMemcpyDtoD(CUdeviceptr dst, CUdeviceptr src, size_t bytes);
LOCKSTEP_API CUresult cuMemcpyDtoDAsync(CUdeviceptr dst, CUdeviceptr src, size_t bytes, CUstream stream);
LOCKSTEP_API CUresult cuMemcpyPeer(CUdeviceptr dst, CUcontext dstContext, CUdeviceptr src, CUcontext srcContext,
                                   size_t bytes);
LOCKSTEP_API CUresult cuMemcpyPeerAsync(CUdeviceptr dst, CUcontext dstContext, CUdeviceptr src, CUcontext srcContext,
                                        size_t bytes, CUstream stream);
LOCKSTEP_API CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy);
LOCKSTEP_API CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* copy);
LOCKSTEP_API CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream);
LOCKSTEP_API CUresult cuMemcpy3D(const CUDA_MEMCPY3D* copy);
LOCKSTEP_API CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream stream);
LOCKSTEP_API CUresult cuMemsetD8(CUdeviceptr dst, unsigned char value, size_t count);
LOCKSTEP_API CUresult cuMemsetD8Async(CUdeviceptr dst, unsigned char value, size_t count, CUstream stream);
LOCKSTEP_API CUresult cuMemsetD2D8(CUdeviceptr dst, size_t pitch, unsigned char value, size_t width, size_t height);
LOCKSTEP_API CUresult cuMemsetD2D8Async(CUdeviceptr dst, size_t pitch, unsigned char value, size_t width, size_t height,
                                        CUstream stream);
LOCKSTEP_API CUresult cuMemsetD16(CUdeviceptr dst, unsigned short value, size_t count);
LOCKSTEP_API CUresult cuMemsetD16Async(CUdeviceptr dst, unsigned short value, size_t count, CUstream stream);
LOCKSTEP_API CUresult cuMemsetD2D16(CUdeviceptr dst, size_t pitch, unsigned short value, size_t width, size_t height);
LOCKSTEP_API CUresult cuMemsetD2D16Async(CUdeviceptr dst, size_t pitch, unsigned short value, size_t width,
                                         size_t height, CUstream stream);
LOCKSTEP_API CUresult cuMemsetD32(CUdeviceptr dst, unsigned int value, size_t count);
LOCKSTEP_API CUresult cuMemsetD32Async(CUdeviceptr dst, unsigned int value, size_t count, CUstream stream);
LOCKSTEP_API CUresult cuMemsetD2D32(CUdeviceptr dst, size_t pitch, unsigned int value, size_t width, size_t height);
LOCKSTEP_API CUresult cuMemsetD2D32Async(CUdeviceptr dst, size_t pitch, unsigned int value, size_t width, size_t height,
                                         CUstream stream);
LOCKSTEP_API CUresult cuMemcpyBatchAsync(CUdeviceptr* to, CUdeviceptr* from, size_t* sizes, size_t count,
                                         CUmemcpyAttributes* attributes, size_t* firsts, size_t attributeCount,
                                         CUstream stream);
LOCKSTEP_API CUresult cuMemcpy3DBatchAsync(size_t count, CUDA_MEMCPY3D_BATCH_OP* copies, unsigned long long flags,
                                           CUstream stream);
LOCKSTEP_API CUresult cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER* description);
LOCKSTEP_API CUresult cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER* description, CUstream stream);
LOCKSTEP_API CUresult cuMemcpyAtoA(CUarray to, size_t toOffset, CUarray from, size_t fromOffset, size_t bytes);
LOCKSTEP_API CUresult cuMemcpyAtoD(CUdeviceptr to, CUarray from, size_t offset, size_t bytes);
LOCKSTEP_API CUresult cuMemcpyDtoA(CUarray to, size_t offset, CUdeviceptr from, size_t bytes);
LOCKSTEP_API CUresult cuMemcpyAtoH(void* to, CUarray from, size_t offset, size_t bytes);
LOCKSTEP_API CUresult cuMemcpyAtoHAsync(void* to, CUarray from, size_t offset, size_t bytes, CUstream stream);
LOCKSTEP_API CUresult cuMemcpyHtoA(CUarray to, size_t offset, const void* from, size_t bytes);
LOCKSTEP_API CUresult cuMemcpyHtoAAsync(CUarray to, size_t offset, const void* from, size_t bytes, CUstream stream);

// Streams and events

LOCKSTEP_API CUresult cuStreamCreate(CUstream* stream, unsigned int flags);
LOCKSTEP_API CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned int flags, int priority);
LOCKSTEP_API CUresult cuStreamDestroy(CUstream stream);
LOCKSTEP_API CUresult cuStreamGetFlags(CUstream stream, unsigned int* flags);
LOCKSTEP_API CUresult cuStreamGetPriority(CUstream stream, int* priority);
LOCKSTEP_API CUresult cuStreamGetId(CUstream stream, unsigned long long* id);
LOCKSTEP_API CUresult cuStreamGetCtx(CUstream stream, CUcontext* context);
LOCKSTEP_API CUresult cuStreamGetCtx_v2(CUstream stream, CUcontext* context, CUgreenCtx* greenContext);
LOCKSTEP_API CUresult cuStreamGetDevice(CUstream stream, CUdevice* device);
LOCKSTEP_API CUresult cuStreamSetAttribute(CUstream stream, CUstreamAttrID attribute, const CUstreamAttrValue* value);
LOCKSTEP_API CUresult cuStreamSynchronize(CUstream stream);
LOCKSTEP_API CUresult cuStreamQuery(CUstream stream);
LOCKSTEP_API CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned int flags);
LOCKSTEP_API CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void* userData,
                                          unsigned int flags);
LOCKSTEP_API CUresult cuLaunchHostFunc(CUstream stream, CUhostFn fn, void* userData);
LOCKSTEP_API CUresult cuEventCreate(CUevent* event, unsigned int flags);
LOCKSTEP_API CUresult cuEventDestroy(CUevent event);
LOCKSTEP_API CUresult cuEventRecord(CUevent event, CUstream stream);
LOCKSTEP_API CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned int flags);
LOCKSTEP_API CUresult cuEventQuery(CUevent event);
LOCKSTEP_API CUresult cuEventSynchronize(CUevent event);
LOCKSTEP_API CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end);
LOCKSTEP_API CUresult cuEventElapsedTime_v2(float* milliseconds, CUevent start, CUevent end);
LOCKSTEP_API CUresult cuStreamBatchMemOp(CUstream stream, unsigned int count, CUstreamBatchMemOpParams* operations,
                                         unsigned int flags);
LOCKSTEP_API CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned int flags);
LOCKSTEP_API CUresult cuStreamWaitValue64(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned int flags);
LOCKSTEP_API CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned int flags);
LOCKSTEP_API CUresult cuStreamWriteValue64(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned int flags);
LOCKSTEP_API CUresult cuStreamGetAttribute(CUstream stream, CUstreamAttrID attribute, CUstreamAttrValue* value);
LOCKSTEP_API CUresult cuStreamCopyAttributes(CUstream to, CUstream from);
LOCKSTEP_API CUresult cuCtxRecordEvent(CUcontext context, CUevent event);
LOCKSTEP_API CUresult cuCtxWaitEvent(CUcontext context, CUevent event);

// Kernels

LOCKSTEP_API CUresult cuLaunchKernel(CUfunction f, unsigned int gridDimX, unsigned int gridDimY, unsigned int gridDimZ,
                                     unsigned int blockDimX, unsigned int blockDimY, unsigned int blockDimZ,
                                     unsigned int sharedMemBytes, CUstream stream, void** kernelParams, void** extra);
LOCKSTEP_API CUresult cuLaunchCooperativeKernel(CUfunction f, unsigned int gridDimX, unsigned int gridDimY,
                                                unsigned int gridDimZ, unsigned int blockDimX, unsigned int blockDimY,
                                                unsigned int blockDimZ, unsigned int sharedMemBytes, CUstream stream,
                                                void** kernelParams);
LOCKSTEP_API CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction f, void** kernelParams, void** extra);
LOCKSTEP_API CUresult cuFuncLoad(CUfunction f);
LOCKSTEP_API CUresult cuFuncGetName(const char** name, CUfunction f);
LOCKSTEP_API CUresult cuFuncGetModule(CUmodule* module, CUfunction f);
LOCKSTEP_API CUresult cuFuncGetParamInfo(CUfunction f, size_t index, size_t* offset, size_t* size);
LOCKSTEP_API CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction f);
LOCKSTEP_API CUresult cuFuncSetAttribute(CUfunction f, CUfunction_attribute attribute, int value);
LOCKSTEP_API CUresult cuFuncSetCacheConfig(CUfunction f, CUfunc_cache config);
LOCKSTEP_API CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, CUfunction f, int blockSize,
                                                                  size_t dynamicSMemSize);
LOCKSTEP_API CUresult cuOccupancyMaxPotentialBlockSize(int* minGridSize, int* blockSize, CUfunction f,
                                                       CUoccupancyB2DSize blockSizeToDynamicSMemSize,
                                                       size_t dynamicSMemSize, int blockSizeLimit);
LOCKSTEP_API CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, CUfunction f, int blockSize,
                                                                           size_t dynamicSMemSize, unsigned int flags);
LOCKSTEP_API CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int* minGridSize, int* blockSize, CUfunction f,
                                                                CUoccupancyB2DSize blockSizeToDynamicSMemSize,
                                                                size_t dynamicSMemSize, int blockSizeLimit,
                                                                unsigned int flags);
LOCKSTEP_API CUresult cuOccupancyMaxActiveClusters(int* numClusters, CUfunction f, const CUlaunchConfig* config);
LOCKSTEP_API CUresult cuOccupancyMaxPotentialClusterSize(int* clusterSize, CUfunction f, const CUlaunchConfig* config);
LOCKSTEP_API CUresult cuFuncIsLoaded(CUfunctionLoadingState* state, CUfunction function);
LOCKSTEP_API CUresult cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig config);
LOCKSTEP_API CUresult cuOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, CUfunction function, int blocks,
                                                              int threads);

// The launches of CUDA 2

LOCKSTEP_API CUresult cuFuncSetBlockShape(CUfunction f, int x, int y, int z);
LOCKSTEP_API CUresult cuFuncSetSharedSize(CUfunction f, unsigned int bytes);
LOCKSTEP_API CUresult cuParamSetSize(CUfunction f, unsigned int bytes);
LOCKSTEP_API CUresult cuParamSeti(CUfunction f, int offset, unsigned int value);
LOCKSTEP_API CUresult cuParamSetf(CUfunction f, int offset, float value);
LOCKSTEP_API CUresult cuParamSetv(CUfunction f, int offset, void* value, unsigned int bytes);
LOCKSTEP_API CUresult cuLaunch(CUfunction f);
LOCKSTEP_API CUresult cuLaunchGrid(CUfunction f, int gridWidth, int gridHeight);
LOCKSTEP_API CUresult cuLaunchGridAsync(CUfunction f, int gridWidth, int gridHeight, CUstream stream);

// Graphs

LOCKSTEP_API CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode);
LOCKSTEP_API CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph);
LOCKSTEP_API CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status);
LOCKSTEP_API CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode);
LOCKSTEP_API CUresult cuGraphCreate(CUgraph* graph, unsigned int flags);
LOCKSTEP_API CUresult cuGraphClone(CUgraph* clone, CUgraph original);
LOCKSTEP_API CUresult cuGraphDestroy(CUgraph graph);
LOCKSTEP_API CUresult cuGraphAddEmptyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                          size_t count);
LOCKSTEP_API CUresult cuGraphAddKernelNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                           size_t count, const CUDA_KERNEL_NODE_PARAMS* params);
LOCKSTEP_API CUresult cuGraphAddMemcpyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                           size_t count, const CUDA_MEMCPY3D* params, CUcontext context);
LOCKSTEP_API CUresult cuGraphAddMemsetNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                           size_t count, const CUDA_MEMSET_NODE_PARAMS* params, CUcontext context);
LOCKSTEP_API CUresult cuGraphAddHostNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                         size_t count, const CUDA_HOST_NODE_PARAMS* params);
LOCKSTEP_API CUresult cuGraphAddChildGraphNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                               size_t count, CUgraph child);
LOCKSTEP_API CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                             const CUgraphEdgeData* edgeData, size_t count);
LOCKSTEP_API CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, size_t* count);
LOCKSTEP_API CUresult cuGraphGetRootNodes(CUgraph graph, CUgraphNode* nodes, size_t* count);
LOCKSTEP_API CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode* from, CUgraphNode* to, CUgraphEdgeData* edgeData,
                                      size_t* count);
LOCKSTEP_API CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* type);
LOCKSTEP_API CUresult cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* params);
LOCKSTEP_API CUresult cuGraphInstantiateWithFlags(CUgraphExec* exec, CUgraph graph, unsigned long long flags);
LOCKSTEP_API CUresult cuGraphExecKernelNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                                     const CUDA_KERNEL_NODE_PARAMS* params);
LOCKSTEP_API CUresult cuGraphExecUpdate(CUgraphExec exec, CUgraph graph, CUgraphExecUpdateResultInfo* resultInfo);
LOCKSTEP_API CUresult cuGraphUpload(CUgraphExec exec, CUstream stream);
LOCKSTEP_API CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream);
LOCKSTEP_API CUresult cuGraphExecDestroy(CUgraphExec exec);
LOCKSTEP_API CUresult cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph, const CUgraphNode* after,
                                                  const CUgraphEdgeData* edgeData, size_t count,
                                                  CUstreamCaptureMode mode);
LOCKSTEP_API CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id,
                                             CUgraph* graph, const CUgraphNode** dependencies,
                                             const CUgraphEdgeData** edgeData, size_t* count);
LOCKSTEP_API CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode* nodes,
                                                        const CUgraphEdgeData* edgeData, size_t count,
                                                        unsigned int flags);
LOCKSTEP_API CUresult cuGraphInstantiateWithParams(CUgraphExec* executable, CUgraph graph,
                                                   CUDA_GRAPH_INSTANTIATE_PARAMS* params);
LOCKSTEP_API CUresult cuGraphExecGetFlags(CUgraphExec executable, cuuint64_t* flags);
LOCKSTEP_API CUresult cuGraphNodeGetEnabled(CUgraphExec executable, CUgraphNode node, unsigned int* isEnabled);
LOCKSTEP_API CUresult cuGraphNodeSetEnabled(CUgraphExec executable, CUgraphNode node, unsigned int isEnabled);
LOCKSTEP_API CUresult cuDeviceGetGraphMemAttribute(CUdevice ordinal, CUgraphMem_attribute attribute, void* value);
LOCKSTEP_API CUresult cuDeviceSetGraphMemAttribute(CUdevice ordinal, CUgraphMem_attribute attribute, void* value);
LOCKSTEP_API CUresult cuDeviceGraphMemTrim(CUdevice ordinal);
LOCKSTEP_API CUresult cuGraphAddNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after,
                                     const CUgraphEdgeData* edgeData, size_t count, CUgraphNodeParams* params);
LOCKSTEP_API CUresult cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams* params);
LOCKSTEP_API CUresult cuGraphExecNodeSetParams(CUgraphExec executable, CUgraphNode node, CUgraphNodeParams* params);
LOCKSTEP_API CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* params);
LOCKSTEP_API CUresult cuGraphKernelNodeGetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                                    CUkernelNodeAttrValue* value);
LOCKSTEP_API CUresult cuGraphKernelNodeSetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                                    const CUkernelNodeAttrValue* value);
LOCKSTEP_API CUresult cuGraphKernelNodeCopyAttributes(CUgraphNode to, CUgraphNode from);
LOCKSTEP_API CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D* params);
LOCKSTEP_API CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                                     const CUDA_MEMCPY3D* params, CUcontext context);
LOCKSTEP_API CUresult cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D* params);
LOCKSTEP_API CUresult cuGraphMemsetNodeSetParams(CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS* params);
LOCKSTEP_API CUresult cuGraphExecMemsetNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                                     const CUDA_MEMSET_NODE_PARAMS* params, CUcontext context);
LOCKSTEP_API CUresult cuGraphMemsetNodeGetParams(CUgraphNode node, CUDA_MEMSET_NODE_PARAMS* params);
LOCKSTEP_API CUresult cuGraphAddBatchMemOpNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                                               const CUDA_BATCH_MEM_OP_NODE_PARAMS* params);
LOCKSTEP_API CUresult cuGraphBatchMemOpNodeSetParams(CUgraphNode node, const CUDA_BATCH_MEM_OP_NODE_PARAMS* params);
LOCKSTEP_API CUresult cuGraphExecBatchMemOpNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                                         const CUDA_BATCH_MEM_OP_NODE_PARAMS* params);
LOCKSTEP_API CUresult cuGraphBatchMemOpNodeGetParams(CUgraphNode node, CUDA_BATCH_MEM_OP_NODE_PARAMS* params);
LOCKSTEP_API CUresult cuGraphHostNodeSetParams(CUgraphNode node, const CUDA_HOST_NODE_PARAMS* params);
LOCKSTEP_API CUresult cuGraphExecHostNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                                   const CUDA_HOST_NODE_PARAMS* params);
LOCKSTEP_API CUresult cuGraphHostNodeGetParams(CUgraphNode node, CUDA_HOST_NODE_PARAMS* params);
LOCKSTEP_API CUresult cuGraphAddEventRecordNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after,
                                                size_t count, CUevent event);
LOCKSTEP_API CUresult cuGraphEventRecordNodeSetEvent(CUgraphNode node, CUevent event);
LOCKSTEP_API CUresult cuGraphExecEventRecordNodeSetEvent(CUgraphExec executable, CUgraphNode node, CUevent event);
LOCKSTEP_API CUresult cuGraphEventRecordNodeGetEvent(CUgraphNode node, CUevent* event);
LOCKSTEP_API CUresult cuGraphAddEventWaitNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                                              CUevent event);
LOCKSTEP_API CUresult cuGraphEventWaitNodeSetEvent(CUgraphNode node, CUevent event);
LOCKSTEP_API CUresult cuGraphExecEventWaitNodeSetEvent(CUgraphExec executable, CUgraphNode node, CUevent event);
LOCKSTEP_API CUresult cuGraphEventWaitNodeGetEvent(CUgraphNode node, CUevent* event);
LOCKSTEP_API CUresult cuGraphExecChildGraphNodeSetParams(CUgraphExec executable, CUgraphNode node, CUgraph child);
LOCKSTEP_API CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph* child);
LOCKSTEP_API CUresult cuGraphConditionalHandleCreate(CUgraphConditionalHandle* handle, CUgraph graph, CUcontext context,
                                                     unsigned int initial, unsigned int flags);
LOCKSTEP_API CUresult cuGraphAddMemAllocNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                                             CUDA_MEM_ALLOC_NODE_PARAMS* params);
LOCKSTEP_API CUresult cuGraphMemAllocNodeGetParams(CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS* params);
LOCKSTEP_API CUresult cuGraphAddMemFreeNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                                            CUdeviceptr address);
LOCKSTEP_API CUresult cuGraphMemFreeNodeGetParams(CUgraphNode node, CUdeviceptr* address);
LOCKSTEP_API CUresult cuGraphDestroyNode(CUgraphNode node);
LOCKSTEP_API CUresult cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                                const CUgraphEdgeData* edgeData, size_t count);
LOCKSTEP_API CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* edgeData,
                                                 size_t* count);
LOCKSTEP_API CUresult cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode* nodes, CUgraphEdgeData* edgeData,
                                                   size_t* count);
LOCKSTEP_API CUresult cuGraphNodeFindInClone(CUgraphNode* copy, CUgraphNode original, CUgraph clone);
LOCKSTEP_API CUresult cuGraphDebugDotPrint(CUgraph graph, const char* path, unsigned int flags);
LOCKSTEP_API CUresult cuUserObjectCreate(CUuserObject* object, void* data, CUhostFn destroy, unsigned int count,
                                         unsigned int flags);
LOCKSTEP_API CUresult cuUserObjectRetain(CUuserObject object, unsigned int count);
LOCKSTEP_API CUresult cuUserObjectRelease(CUuserObject object, unsigned int count);
LOCKSTEP_API CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned int count,
                                              unsigned int flags);
LOCKSTEP_API CUresult cuGraphReleaseUserObject(CUgraph graph, CUuserObject object, unsigned int count);

// Tensor maps

LOCKSTEP_API CUresult cuTensorMapEncodeTiled(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank, void* address,
                                             const cuuint64_t* sizes, const cuuint64_t* strides, const cuuint32_t* box,
                                             const cuuint32_t* elementStrides, CUtensorMapInterleave interleave,
                                             CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
                                             CUtensorMapFloatOOBfill fill);
LOCKSTEP_API CUresult cuTensorMapEncodeIm2col(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank,
                                              void* address, const cuuint64_t* sizes, const cuuint64_t* strides,
                                              const int* lowerCorner, const int* upperCorner, cuuint32_t channels,
                                              cuuint32_t pixels, const cuuint32_t* elementStrides,
                                              CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                              CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill);
LOCKSTEP_API CUresult cuTensorMapReplaceAddress(CUtensorMap* map, void* address);

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define LOCKSTEP_QUOTED(text) #text
#define LOCKSTEP_PER_THREAD_ENTRY(name, suffix) \
  LOCKSTEP_API __typeof__(name) name __asm__(LOCKSTEP_QUOTED(name) #suffix);
#include "lockstep/driver_per_thread.h"

static __inline__ CUresult lockstep_get_per_thread_address(const char* symbol, void** function, int cudaVersion,
                                                           cuuint64_t flags, CUdriverProcAddressQueryResult* status) {
  return cuGetProcAddress(symbol, function, cudaVersion,
                          flags ? flags : (cuuint64_t)CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, status);
}
#undef cuGetProcAddress
#define cuGetProcAddress lockstep_get_per_thread_address
#endif

#endif
