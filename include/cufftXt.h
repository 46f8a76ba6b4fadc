/* cuFFT's extensions. Lockstep has the plans that name their types, but no callbacks, and no plans for several devices.
 */
#pragma once

#include "cufft.h"

LOCKSTEP_API cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* n, long long* inembed,
                                             long long istride, long long idist, cudaDataType inputType,
                                             long long* onembed, long long ostride, long long odist,
                                             cudaDataType outputType, long long batch, size_t* workSize,
                                             cudaDataType executionType);
LOCKSTEP_API cufftResult cufftXtExec(cufftHandle plan, void* in, void* out, int direction);
LOCKSTEP_API cufftResult cufftXtGetSizeMany(cufftHandle plan, int rank, long long* n, long long* inembed,
                                            long long istride, long long idist, cudaDataType inputType,
                                            long long* onembed, long long ostride, long long odist,
                                            cudaDataType outputType, long long batch, size_t* workSize,
                                            cudaDataType executionType);

typedef enum cufftXtSubFormat_t {
  CUFFT_XT_FORMAT_INPUT,
  CUFFT_XT_FORMAT_OUTPUT,
  CUFFT_XT_FORMAT_INPLACE,
  CUFFT_XT_FORMAT_INPLACE_SHUFFLED,
  CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED,
  CUFFT_XT_FORMAT_DISTRIBUTED_INPUT,
  CUFFT_XT_FORMAT_DISTRIBUTED_OUTPUT,
  CUFFT_FORMAT_UNDEFINED
} cufftXtSubFormat;
typedef enum cufftXtCopyType_t {
  CUFFT_COPY_HOST_TO_DEVICE,
  CUFFT_COPY_DEVICE_TO_HOST,
  CUFFT_COPY_DEVICE_TO_DEVICE,
  CUFFT_COPY_UNDEFINED
} cufftXtCopyType;
typedef enum cufftXtQueryType_t { CUFFT_QUERY_1D_FACTORS, CUFFT_QUERY_UNDEFINED } cufftXtQueryType;
typedef enum cufftXtWorkAreaPolicy_t {
  CUFFT_WORKAREA_MINIMAL,
  CUFFT_WORKAREA_USER,
  CUFFT_WORKAREA_PERFORMANCE
} cufftXtWorkAreaPolicy;
typedef enum cufftXtCallbackType_t {
  CUFFT_CB_LD_COMPLEX,
  CUFFT_CB_LD_COMPLEX_DOUBLE,
  CUFFT_CB_LD_REAL,
  CUFFT_CB_LD_REAL_DOUBLE,
  CUFFT_CB_ST_COMPLEX,
  CUFFT_CB_ST_COMPLEX_DOUBLE,
  CUFFT_CB_ST_REAL,
  CUFFT_CB_ST_REAL_DOUBLE,
  CUFFT_CB_UNDEFINED
} cufftXtCallbackType;
typedef enum libFormat_t { LIB_FORMAT_CUFFT, LIB_FORMAT_UNDEFINED } libFormat;

#define MAX_CUDA_DESCRIPTOR_GPUS 64

typedef struct cudaXtDesc_t {
  int version, nGPUs, GPUs[MAX_CUDA_DESCRIPTOR_GPUS];
  void* data[MAX_CUDA_DESCRIPTOR_GPUS];
  size_t size[MAX_CUDA_DESCRIPTOR_GPUS];
  void* cudaXtState;
} cudaXtDesc;

typedef struct cudaLibXtDesc_t {
  int version;
  cudaXtDesc* descriptor;
  libFormat library;
  int subFormat;
  void* libDescriptor;
} cudaLibXtDesc;

#define LOCKSTEP_CUFFT_CALLBACKS(P, T)                                                        \
  typedef T (*cufftCallbackLoad##P)(void* in, size_t offset, void* callerInfo, void* shared); \
  typedef void (*cufftCallbackStore##P)(void* out, size_t offset, T element, void* callerInfo, void* shared);
LOCKSTEP_CUFFT_CALLBACKS(C, cufftComplex)
LOCKSTEP_CUFFT_CALLBACKS(Z, cufftDoubleComplex)
LOCKSTEP_CUFFT_CALLBACKS(R, cufftReal)
LOCKSTEP_CUFFT_CALLBACKS(D, cufftDoubleReal)

/* Each of these is exported, and refuses by name. */
#define __LOCKSTEP_CUFFT_XT_UNSUPPORTED(X)                                                             \
  X(cufftXtSetGPUs, cufftHandle, int, int*)                                                            \
  X(cufftXtMalloc, cufftHandle, cudaLibXtDesc**, cufftXtSubFormat)                                     \
  X(cufftXtFree, cudaLibXtDesc*)                                                                       \
  X(cufftXtMemcpy, cufftHandle, void*, void*, cufftXtCopyType)                                         \
  X(cufftXtSetWorkArea, cufftHandle, void**)                                                           \
  X(cufftXtSetWorkAreaPolicy, cufftHandle, cufftXtWorkAreaPolicy, size_t*)                             \
  X(cufftXtQueryPlan, cufftHandle, void*, cufftXtQueryType)                                            \
  X(cufftXtExecDescriptor, cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*, int)                           \
  X(cufftXtExecDescriptorC2C, cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*, int)                        \
  X(cufftXtExecDescriptorR2C, cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*)                             \
  X(cufftXtExecDescriptorC2R, cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*)                             \
  X(cufftXtExecDescriptorZ2Z, cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*, int)                        \
  X(cufftXtExecDescriptorD2Z, cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*)                             \
  X(cufftXtExecDescriptorZ2D, cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*)                             \
  X(cufftXtSetCallback, cufftHandle, void**, cufftXtCallbackType, void**)                              \
  X(cufftXtSetJITCallback, cufftHandle, const char*, const void*, size_t, cufftXtCallbackType, void**) \
  X(cufftXtClearCallback, cufftHandle, cufftXtCallbackType)                                            \
  X(cufftXtSetCallbackSharedSize, cufftHandle, cufftXtCallbackType, size_t)
__LOCKSTEP_CUFFT_XT_UNSUPPORTED(LOCKSTEP_CUFFT_DECLARE)
