// Parts of the driver API that Lockstep lacks, but that libraries and programs name. Each function returns
// CUDA_ERROR_NOT_SUPPORTED and names itself. Plain C; cuda.h includes it.
#pragma once

#include "driver_api_types.h"

typedef struct CUlib_st* CUlibrary;
typedef struct CUdevResourceDesc_st* CUdevResourceDesc;

typedef enum CUlibraryOption_enum { CU_LIBRARY_BINARY_IS_PRESERVED = 1 } CUlibraryOption;
typedef enum CUgreenCtxCreate_flags_enum { CU_GREEN_CTX_DEFAULT_STREAM = 1 } CUgreenCtxCreate_flags;

typedef enum CUmemAccess_flags_enum {
  CU_MEM_ACCESS_FLAGS_PROT_NONE = 0,
  CU_MEM_ACCESS_FLAGS_PROT_READ = 1,
  CU_MEM_ACCESS_FLAGS_PROT_READWRITE = 3
} CUmemAccess_flags;

typedef struct CUmemAccessDesc_st {
  CUmemLocation location;
  CUmemAccess_flags flags;
} CUmemAccessDesc;

typedef enum CUmemcpySrcAccessOrder_enum {
  CU_MEMCPY_SRC_ACCESS_ORDER_STREAM = 1,
  CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL = 2,
  CU_MEMCPY_SRC_ACCESS_ORDER_ANY = 3
} CUmemcpySrcAccessOrder;

typedef struct CUmemcpyAttributes_st {
  CUmemcpySrcAccessOrder srcAccessOrder;
  CUmemLocation srcLocHint, dstLocHint;
  unsigned int flags;
} CUmemcpyAttributes;

typedef struct __attribute__((aligned(64))) CUtensorMap_st {
  cuuint64_t opaque[16];
} CUtensorMap;

typedef enum {
  CU_TENSOR_MAP_DATA_TYPE_UINT8,
  CU_TENSOR_MAP_DATA_TYPE_UINT16,
  CU_TENSOR_MAP_DATA_TYPE_UINT32,
  CU_TENSOR_MAP_DATA_TYPE_INT32,
  CU_TENSOR_MAP_DATA_TYPE_UINT64,
  CU_TENSOR_MAP_DATA_TYPE_INT64,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
  CU_TENSOR_MAP_DATA_TYPE_BFLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ,
  CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN8B,
  CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN16B,
  CU_TENSOR_MAP_DATA_TYPE_16U6_ALIGN16B
} CUtensorMapDataType;

typedef enum { CU_TENSOR_MAP_INTERLEAVE_NONE } CUtensorMapInterleave;
typedef enum { CU_TENSOR_MAP_SWIZZLE_NONE } CUtensorMapSwizzle;
typedef enum { CU_TENSOR_MAP_L2_PROMOTION_NONE } CUtensorMapL2promotion;
typedef enum { CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE } CUtensorMapFloatOOBfill;

#ifndef LOCKSTEP_DRIVER_UNSUPPORTED
#define LOCKSTEP_DRIVER_UNSUPPORTED(name, ...) LOCKSTEP_API CUresult name(__VA_ARGS__);
#endif

LOCKSTEP_DRIVER_UNSUPPORTED(cuLibraryLoadData, CUlibrary*, const void*, CUjit_option*, void**, unsigned int,
                            CUlibraryOption*, void**, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuLibraryUnload, CUlibrary)
LOCKSTEP_DRIVER_UNSUPPORTED(cuLibraryGetKernel, CUkernel*, CUlibrary, const char*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuLibraryGetGlobal, CUdeviceptr*, size_t*, CUlibrary, const char*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuLibraryGetManaged, CUdeviceptr*, size_t*, CUlibrary, const char*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuKernelGetFunction, CUfunction*, CUkernel)
LOCKSTEP_DRIVER_UNSUPPORTED(cuKernelGetAttribute, int*, CUfunction_attribute, CUkernel, CUdevice)
LOCKSTEP_DRIVER_UNSUPPORTED(cuKernelGetName, const char**, CUkernel)
LOCKSTEP_DRIVER_UNSUPPORTED(cuKernelGetLibrary, CUlibrary*, CUkernel)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGreenCtxCreate, CUgreenCtx*, CUdevResourceDesc, CUdevice, unsigned int)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGreenCtxDestroy, CUgreenCtx)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGreenCtxGetId, CUgreenCtx, unsigned long long*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuCtxFromGreenCtx, CUcontext*, CUgreenCtx)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemPoolSetAccess, CUmemoryPool, const CUmemAccessDesc*, size_t)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemPoolGetAccess, CUmemAccess_flags*, CUmemoryPool, CUmemLocation*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemGetDefaultMemPool, CUmemoryPool*, CUmemLocation*, CUmemAllocationType)
#define cuMemcpyBatchAsync cuMemcpyBatchAsync_v2
LOCKSTEP_DRIVER_UNSUPPORTED(cuMemcpyBatchAsync_v2, CUdeviceptr*, CUdeviceptr*, size_t*, size_t, CUmemcpyAttributes*,
                            size_t*, size_t, CUstream)
LOCKSTEP_DRIVER_UNSUPPORTED(cuGraphKernelNodeSetAttribute, CUgraphNode, CUkernelNodeAttrID,
                            const CUkernelNodeAttrValue*)
LOCKSTEP_DRIVER_UNSUPPORTED(cuTensorMapEncodeTiled, CUtensorMap*, CUtensorMapDataType, cuuint32_t, void*,
                            const cuuint64_t*, const cuuint64_t*, const cuuint32_t*, const cuuint32_t*,
                            CUtensorMapInterleave, CUtensorMapSwizzle, CUtensorMapL2promotion, CUtensorMapFloatOOBfill)
