/* The functions of cuBLAS, cuBLASXt and cuBLASLt that Lockstep lacks, as X(name, parameters...). Each is exported, and
   refuses by name. */
#pragma once

/* clang-format off */
#define __LOCKSTEP_EX_IN(I) const void*, cudaDataType, I
#define __LOCKSTEP_EX_OUT(I) void*, cudaDataType, I
#define __LOCKSTEP_EX_RANK_K(I, T) cublasHandle_t, cublasFillMode_t, cublasOperation_t, I, I, const T*,                \
    __LOCKSTEP_EX_IN(I), const T*, __LOCKSTEP_EX_OUT(I)
#define __LOCKSTEP_EX_GEMM(I) cublasHandle_t, cublasOperation_t, cublasOperation_t, I, I, I, const cuComplex*,         \
    __LOCKSTEP_EX_IN(I), __LOCKSTEP_EX_IN(I), const cuComplex*, __LOCKSTEP_EX_OUT(I)

#define __LOCKSTEP_MIXED_GEMV(X, I, W, P, A, Y)                                                                        \
  X(cublas##P##gemvBatched##W, cublasHandle_t, cublasOperation_t, I, I, const float*, const A* const*, I,              \
    const A* const*, I, const float*, Y* const*, I, I)                                                                 \
  X(cublas##P##gemvStridedBatched##W, cublasHandle_t, cublasOperation_t, I, I, const float*, const A*, I, long long,   \
    const A*, I, long long, const float*, Y*, I, long long, I)

#ifdef __cplusplus
#define __LOCKSTEP_BLAS_UNSUPPORTED_HALVES(X, I, W)                                                                    \
  __LOCKSTEP_MIXED_GEMV(X, I, W, HSH, __half, __half)                                                                  \
  __LOCKSTEP_MIXED_GEMV(X, I, W, HSS, __half, float)                                                                   \
  __LOCKSTEP_MIXED_GEMV(X, I, W, TST, __nv_bfloat16, __nv_bfloat16)                                                    \
  __LOCKSTEP_MIXED_GEMV(X, I, W, TSS, __nv_bfloat16, float)
#else
#define __LOCKSTEP_BLAS_UNSUPPORTED_HALVES(X, I, W)
#endif

/* W ends the names of the forms whose integer is I. */
#define __LOCKSTEP_BLAS_UNSUPPORTED_SIZED(X, I, W)                                                                     \
  X(cublasCopyEx##W, cublasHandle_t, I, __LOCKSTEP_EX_IN(I), __LOCKSTEP_EX_OUT(I))                                     \
  X(cublasSwapEx##W, cublasHandle_t, I, __LOCKSTEP_EX_OUT(I), __LOCKSTEP_EX_OUT(I))                                    \
  X(cublasIamaxEx##W, cublasHandle_t, I, __LOCKSTEP_EX_IN(I), I*)                                                      \
  X(cublasIaminEx##W, cublasHandle_t, I, __LOCKSTEP_EX_IN(I), I*)                                                      \
  X(cublasAsumEx##W, cublasHandle_t, I, __LOCKSTEP_EX_IN(I), void*, cudaDataType, cudaDataType)                        \
  X(cublasRotEx##W, cublasHandle_t, I, __LOCKSTEP_EX_OUT(I), __LOCKSTEP_EX_OUT(I), const void*, const void*,           \
    cudaDataType, cudaDataType)                                                                                        \
  X(cublasRotmEx##W, cublasHandle_t, I, __LOCKSTEP_EX_OUT(I), __LOCKSTEP_EX_OUT(I), const void*, cudaDataType,         \
    cudaDataType)                                                                                                      \
  X(cublasCgemmEx##W, __LOCKSTEP_EX_GEMM(I))                                                                           \
  X(cublasCgemm3mEx##W, __LOCKSTEP_EX_GEMM(I))                                                                         \
  X(cublasCsyrkEx##W, __LOCKSTEP_EX_RANK_K(I, cuComplex))                                                              \
  X(cublasCsyrk3mEx##W, __LOCKSTEP_EX_RANK_K(I, cuComplex))                                                            \
  X(cublasCherkEx##W, __LOCKSTEP_EX_RANK_K(I, float))                                                                  \
  X(cublasCherk3mEx##W, __LOCKSTEP_EX_RANK_K(I, float))                                                                \
  X(cublasGemmGroupedBatchedEx##W, cublasHandle_t, const cublasOperation_t*, const cublasOperation_t*, const I*,       \
    const I*, const I*, const void*, const void* const*, cudaDataType, const I*, const void* const*, cudaDataType,     \
    const I*, const void*, void* const*, cudaDataType, const I*, I, const I*, cublasComputeType_t)                     \
  __LOCKSTEP_BLAS_UNSUPPORTED_HALVES(X, I, W)

#define __LOCKSTEP_BLAS_SETTING(X, name, T) X(cublasSet##name, cublasHandle_t, T) X(cublasGet##name, cublasHandle_t,   \
    T*)

#define __LOCKSTEP_BLAS_UNSUPPORTED(X)                                                                                 \
  X(cublasLoggerConfigure, int, int, int, const char*)                                                                 \
  X(cublasSetLoggerCallback, cublasLogCallback)                                                                        \
  X(cublasGetLoggerCallback, cublasLogCallback*)                                                                       \
  __LOCKSTEP_BLAS_SETTING(X, EmulationStrategy, cublasEmulationStrategy_t)                                             \
  __LOCKSTEP_BLAS_SETTING(X, EmulationSpecialValuesSupport, cudaEmulationSpecialValuesSupport)                         \
  __LOCKSTEP_BLAS_SETTING(X, FixedPointEmulationMantissaControl, cudaEmulationMantissaControl)                         \
  __LOCKSTEP_BLAS_SETTING(X, FixedPointEmulationMaxMantissaBitCount, int)                                              \
  __LOCKSTEP_BLAS_SETTING(X, FixedPointEmulationMantissaBitOffset, int)                                                \
  __LOCKSTEP_BLAS_SETTING(X, FixedPointEmulationMantissaBitCountPointer, int*)                                         \
  X(cublasRotgEx, cublasHandle_t, void*, void*, cudaDataType, void*, void*, cudaDataType, cudaDataType)                \
  X(cublasRotmgEx, cublasHandle_t, void*, cudaDataType, void*, cudaDataType, void*, cudaDataType, const void*,         \
    cudaDataType, void*, cudaDataType, cudaDataType)                                                                   \
  X(cublasUint8gemmBias, cublasHandle_t, cublasOperation_t, cublasOperation_t, cublasOperation_t, int, int, int,       \
    const unsigned char*, int, int, const unsigned char*, int, int, unsigned char*, int, int, int, int)                \
  __LOCKSTEP_BLAS_UNSUPPORTED_SIZED(X, int, )                                                                          \
  __LOCKSTEP_BLAS_UNSUPPORTED_SIZED(X, int64_t, _64)

#define __LOCKSTEP_XT_RANK_K cublasXtHandle_t, cublasFillMode_t, cublasOperation_t, size_t, size_t
#define __LOCKSTEP_XT_SIDED cublasXtHandle_t, cublasSideMode_t, cublasFillMode_t

/* H starts the names for symmetric or for Hermitian matrices, and R is the type of their real scalars. */
#define __LOCKSTEP_XT_UNSUPPORTED_SYMMETRIC(X, H, T, R)                                                                \
  X(cublasXt##H##rk, __LOCKSTEP_XT_RANK_K, const R*, const T*, size_t, const R*, T*, size_t)                           \
  X(cublasXt##H##r2k, __LOCKSTEP_XT_RANK_K, const T*, const T*, size_t, const T*, size_t, const R*, T*, size_t)        \
  X(cublasXt##H##rkx, __LOCKSTEP_XT_RANK_K, const T*, const T*, size_t, const T*, size_t, const R*, T*, size_t)        \
  X(cublasXt##H##mm, __LOCKSTEP_XT_SIDED, size_t, size_t, const T*, const T*, size_t, const T*, size_t, const T*, T*,  \
    size_t)

#define __LOCKSTEP_XT_UNSUPPORTED_TYPED(X, P, T)                                                                       \
  __LOCKSTEP_XT_UNSUPPORTED_SYMMETRIC(X, P##sy, T, T)                                                                  \
  X(cublasXt##P##spmm, __LOCKSTEP_XT_SIDED, size_t, size_t, const T*, const T*, const T*, size_t, const T*, T*,        \
    size_t)                                                                                                            \
  X(cublasXt##P##trsm, __LOCKSTEP_XT_SIDED, cublasOperation_t, cublasDiagType_t, size_t, size_t, const T*, const T*,   \
    size_t, T*, size_t)                                                                                                \
  X(cublasXt##P##trmm, __LOCKSTEP_XT_SIDED, cublasOperation_t, cublasDiagType_t, size_t, size_t, const T*, const T*,   \
    size_t, const T*, size_t, T*, size_t)

#define __LOCKSTEP_XT_UNSUPPORTED(X)                                                                                   \
  X(cublasXtGetNumBoards, int, int*, int*)                                                                             \
  X(cublasXtMaxBoards, int*)                                                                                           \
  X(cublasXtGetBlockDim, cublasXtHandle_t, int*)                                                                       \
  X(cublasXtGetPinningMemMode, cublasXtHandle_t, cublasXtPinnedMemMode_t*)                                             \
  X(cublasXtSetPinningMemMode, cublasXtHandle_t, cublasXtPinnedMemMode_t)                                              \
  X(cublasXtSetCpuRoutine, cublasXtHandle_t, cublasXtBlasOp_t, cublasXtOpType_t, void*)                                \
  X(cublasXtSetCpuRatio, cublasXtHandle_t, cublasXtBlasOp_t, cublasXtOpType_t, float)                                  \
  __LOCKSTEP_XT_UNSUPPORTED_TYPED(X, S, float)                                                                         \
  __LOCKSTEP_XT_UNSUPPORTED_TYPED(X, D, double)                                                                        \
  __LOCKSTEP_XT_UNSUPPORTED_TYPED(X, C, cuComplex)                                                                     \
  __LOCKSTEP_XT_UNSUPPORTED_TYPED(X, Z, cuDoubleComplex)                                                               \
  __LOCKSTEP_XT_UNSUPPORTED_SYMMETRIC(X, Che, cuComplex, float)                                                        \
  __LOCKSTEP_XT_UNSUPPORTED_SYMMETRIC(X, Zhe, cuDoubleComplex, double)

#define __LOCKSTEP_LT_TYPES cublasLtHandle_t, cublasComputeType_t, cudaDataType, cudaDataType, cudaDataType,           \
    cudaDataType, cudaDataType
#define __LOCKSTEP_LT_UNSUPPORTED(X)                                                                                   \
  X(cublasLtHeuristicsCacheGetCapacity, size_t*)                                                                       \
  X(cublasLtHeuristicsCacheSetCapacity, size_t)                                                                        \
  X(cublasLtLoggerSetCallback, cublasLtLoggerCallback_t)                                                               \
  X(cublasLtLoggerSetFile, FILE*)                                                                                      \
  X(cublasLtLoggerOpenFile, const char*)                                                                               \
  X(cublasLtLoggerSetLevel, int)                                                                                       \
  X(cublasLtLoggerSetMask, int)                                                                                        \
  X(cublasLtLoggerForceDisable, void)                                                                                  \
  X(cublasLtMatmulAlgoGetIds, __LOCKSTEP_LT_TYPES, int, int*, int*)                                                    \
  X(cublasLtMatmulAlgoInit, __LOCKSTEP_LT_TYPES, int, cublasLtMatmulAlgo_t*)                                           \
  X(cublasLtMatmulAlgoCheck, cublasLtHandle_t, cublasLtMatmulDesc_t, cublasLtMatrixLayout_t, cublasLtMatrixLayout_t,   \
    cublasLtMatrixLayout_t, cublasLtMatrixLayout_t, const cublasLtMatmulAlgo_t*, cublasLtMatmulHeuristicResult_t*)     \
  X(cublasLtMatmulAlgoCapGetAttribute, const cublasLtMatmulAlgo_t*, cublasLtMatmulAlgoCapAttributes_t, void*, size_t,  \
    size_t*)                                                                                                           \
  X(cublasLtMatmulAlgoConfigGetAttribute, const cublasLtMatmulAlgo_t*, cublasLtMatmulAlgoConfigAttributes_t, void*,    \
    size_t, size_t*)                                                                                                   \
  X(cublasLtMatmulAlgoConfigSetAttribute, cublasLtMatmulAlgo_t*, cublasLtMatmulAlgoConfigAttributes_t, const void*,    \
    size_t)                                                                                                            \
  X(cublasLtMatrixTransformDescCreate, cublasLtMatrixTransformDesc_t*, cudaDataType)                                   \
  X(cublasLtMatrixTransformDescInit, cublasLtMatrixTransformDesc_t, cudaDataType)                                      \
  X(cublasLtMatrixTransformDescDestroy, cublasLtMatrixTransformDesc_t)                                                 \
  X(cublasLtMatrixTransformDescGetAttribute, cublasLtMatrixTransformDesc_t, cublasLtMatrixTransformDescAttributes_t,   \
    void*, size_t, size_t*)                                                                                            \
  X(cublasLtMatrixTransformDescSetAttribute, cublasLtMatrixTransformDesc_t, cublasLtMatrixTransformDescAttributes_t,   \
    const void*, size_t)                                                                                               \
  X(cublasLtMatrixTransform, cublasLtHandle_t, cublasLtMatrixTransformDesc_t, const void*, const void*,                \
    cublasLtMatrixLayout_t, const void*, const void*, cublasLtMatrixLayout_t, void*, cublasLtMatrixLayout_t,           \
    cudaStream_t)
/* clang-format on */
