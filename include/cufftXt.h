/* cuFFT's extensions: plans that name their types, and plans over several devices. Lockstep has no callbacks. */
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

typedef struct cufftXt1dFactors_t {
  long long size, stringCount, stringLength, substringLength, factor1, factor2;
  long long stringMask, substringMask, factor1Mask, factor2Mask;
  long long stringShift, substringShift, factor1Shift, factor2Shift;
} cufftXt1dFactors;

LOCKSTEP_API cufftResult cufftXtSetGPUs(cufftHandle, int, int*);
LOCKSTEP_API cufftResult cufftXtMalloc(cufftHandle, cudaLibXtDesc**, cufftXtSubFormat);
LOCKSTEP_API cufftResult cufftXtFree(cudaLibXtDesc*);
LOCKSTEP_API cufftResult cufftXtMemcpy(cufftHandle, void*, void*, cufftXtCopyType);
LOCKSTEP_API cufftResult cufftXtSetWorkArea(cufftHandle, void**);
LOCKSTEP_API cufftResult cufftXtQueryPlan(cufftHandle, void*, cufftXtQueryType);
LOCKSTEP_API cufftResult cufftXtExecDescriptor(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*, int);
LOCKSTEP_API cufftResult cufftXtExecDescriptorC2C(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*, int);
LOCKSTEP_API cufftResult cufftXtExecDescriptorR2C(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*);
LOCKSTEP_API cufftResult cufftXtExecDescriptorC2R(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*);
LOCKSTEP_API cufftResult cufftXtExecDescriptorZ2Z(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*, int);
LOCKSTEP_API cufftResult cufftXtExecDescriptorD2Z(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*);
LOCKSTEP_API cufftResult cufftXtExecDescriptorZ2D(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*);

#define LOCKSTEP_CUFFT_CALLBACKS(P, T)                                                        \
  typedef T (*cufftCallbackLoad##P)(void* in, size_t offset, void* callerInfo, void* shared); \
  typedef void (*cufftCallbackStore##P)(void* out, size_t offset, T element, void* callerInfo, void* shared);
LOCKSTEP_CUFFT_CALLBACKS(C, cufftComplex)
LOCKSTEP_CUFFT_CALLBACKS(Z, cufftDoubleComplex)
LOCKSTEP_CUFFT_CALLBACKS(R, cufftReal)
LOCKSTEP_CUFFT_CALLBACKS(D, cufftDoubleReal)

/* Each of these is exported, and refuses by name. */
#define __LOCKSTEP_CUFFT_XT_UNSUPPORTED(X)                                                             \
  X(cufftXtSetWorkAreaPolicy, cufftHandle, cufftXtWorkAreaPolicy, size_t*)                             \
  X(cufftXtSetCallback, cufftHandle, void**, cufftXtCallbackType, void**)                              \
  X(cufftXtSetJITCallback, cufftHandle, const char*, const void*, size_t, cufftXtCallbackType, void**) \
  X(cufftXtClearCallback, cufftHandle, cufftXtCallbackType)                                            \
  X(cufftXtSetCallbackSharedSize, cufftHandle, cufftXtCallbackType, size_t)
__LOCKSTEP_CUFFT_XT_UNSUPPORTED(LOCKSTEP_CUFFT_DECLARE)
