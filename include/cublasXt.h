/* cuBLAS's products on memory of any kind. Each call waits for its result. */
#pragma once

#include "cublas_v2.h"

typedef struct cublasXtContext* cublasXtHandle_t;
typedef enum { CUBLASXT_PINNING_DISABLED, CUBLASXT_PINNING_ENABLED } cublasXtPinnedMemMode_t;
typedef enum { CUBLASXT_FLOAT, CUBLASXT_DOUBLE, CUBLASXT_COMPLEX, CUBLASXT_DOUBLECOMPLEX } cublasXtOpType_t;
typedef enum {
  CUBLASXT_GEMM,
  CUBLASXT_SYRK,
  CUBLASXT_HERK,
  CUBLASXT_SYMM,
  CUBLASXT_HEMM,
  CUBLASXT_TRSM,
  CUBLASXT_SYR2K,
  CUBLASXT_HER2K,
  CUBLASXT_SPMM,
  CUBLASXT_SYRKX,
  CUBLASXT_HERKX,
  CUBLASXT_TRMM,
  CUBLASXT_ROUTINE_MAX
} cublasXtBlasOp_t;

LOCKSTEP_API cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle);
LOCKSTEP_API cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle);
LOCKSTEP_API cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[]);
LOCKSTEP_API cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int blockDim);

#define LOCKSTEP_CUBLAS_XT(P, T)                                                                                \
  LOCKSTEP_API cublasStatus_t cublasXt##P##gemm(cublasXtHandle_t handle, __LOCKSTEP_GEMM_SHAPE(size_t),         \
                                                const T* alpha, const T* A, size_t lda, const T* B, size_t ldb, \
                                                const T* beta, T* C, size_t ldc);
LOCKSTEP_CUBLAS_XT(S, float)
LOCKSTEP_CUBLAS_XT(D, double)
LOCKSTEP_CUBLAS_XT(C, cuComplex)
LOCKSTEP_CUBLAS_XT(Z, cuDoubleComplex)

__LOCKSTEP_XT_UNSUPPORTED(LOCKSTEP_CUBLAS_DECLARE_UNSUPPORTED)
