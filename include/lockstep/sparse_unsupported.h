/* The functions of cuSPARSE that Lockstep lacks, as X(name, parameters...). Each is exported, and refuses by name. */
#pragma once

/* clang-format off */
#define __LOCKSTEP_SPARSE_BLOCKED(X, K, V)                                                                             \
  X(cusparseCreate##K##Bsr, cusparse##K##SpMatDescr_t*, int64_t, int64_t, int64_t, int64_t, int64_t, V*, V*, V*,       \
    cusparseIndexType_t, cusparseIndexType_t, cusparseIndexBase_t, cudaDataType, cusparseOrder_t)                      \
  X(cusparseCreate##K##BlockedEll, cusparse##K##SpMatDescr_t*, int64_t, int64_t, int64_t, int64_t, V*, V*,             \
    cusparseIndexType_t, cusparseIndexBase_t, cudaDataType)                                                            \
  X(cusparse##K##BlockedEllGet, cusparse##K##SpMatDescr_t, int64_t*, int64_t*, int64_t*, int64_t*, V**, V**,           \
    cusparseIndexType_t*, cusparseIndexBase_t*, cudaDataType*)                                                         \
  X(cusparseCreate##K##SlicedEll, cusparse##K##SpMatDescr_t*, int64_t, int64_t, int64_t, int64_t, int64_t, V*, V*, V*, \
    cusparseIndexType_t, cusparseIndexType_t, cusparseIndexBase_t, cudaDataType)

#define __LOCKSTEP_SPARSE_INFO(X, Name, Type) X(cusparseCreate##Name##Info, Type*) X(cusparseDestroy##Name##Info, Type)

/* A matrix's description, values, offsets and indices: to be read, and to be written. */
#define __LOCKSTEP_CSR_IN(T) cusparseMatDescr_t, T*, const int*, const int*
#define __LOCKSTEP_CSR_OUT(T) cusparseMatDescr_t, T*, int*, int*
#define __LOCKSTEP_BSR cusparseHandle_t, cusparseDirection_t

#define __LOCKSTEP_SPARSE_BLOCK_STEPS(X, name, T, Info, ...)                                                           \
  X(name##_bufferSize, __LOCKSTEP_BSR, __VA_ARGS__, __LOCKSTEP_CSR_IN(T), int, Info, int*)                             \
  X(name##_analysis, __LOCKSTEP_BSR, __VA_ARGS__, __LOCKSTEP_CSR_IN(const T), int, Info, cusparseSolvePolicy_t, void*)

#define __LOCKSTEP_SPARSE_UNSUPPORTED_TYPED(X, P, T, R)                                                                \
  X(cusparse##P##gemvi_bufferSize, cusparseHandle_t, cusparseOperation_t, int, int, int, int*)                         \
  X(cusparse##P##gemvi, cusparseHandle_t, cusparseOperation_t, int, int, const T*, const T*, int, int, const T*,       \
    const int*, const T*, T*, cusparseIndexBase_t, void*)                                                              \
  X(cusparse##P##bsrmv, __LOCKSTEP_BSR, cusparseOperation_t, int, int, int, const T*, __LOCKSTEP_CSR_IN(const T), int, \
    const T*, const T*, T*)                                                                                            \
  X(cusparse##P##bsrxmv, __LOCKSTEP_BSR, cusparseOperation_t, int, int, int, int, const T*,                            \
    __LOCKSTEP_CSR_IN(const T), const int*, const int*, int, const T*, const T*, T*)                                   \
  X(cusparse##P##bsrmm, __LOCKSTEP_BSR, cusparseOperation_t, cusparseOperation_t, int, int, int, int, const T*,        \
    __LOCKSTEP_CSR_IN(const T), int, const T*, int, const T*, T*, int)                                                 \
  __LOCKSTEP_SPARSE_BLOCK_STEPS(X, cusparse##P##bsrsv2, T, bsrsv2Info_t, cusparseOperation_t, int, int)                \
  X(cusparse##P##bsrsv2_solve, __LOCKSTEP_BSR, cusparseOperation_t, int, int, const T*, __LOCKSTEP_CSR_IN(const T),    \
    int, bsrsv2Info_t, const T*, T*, cusparseSolvePolicy_t, void*)                                                     \
  __LOCKSTEP_SPARSE_BLOCK_STEPS(X, cusparse##P##bsrsm2, T, bsrsm2Info_t, cusparseOperation_t, cusparseOperation_t,     \
    int, int, int)                                                                                                     \
  X(cusparse##P##bsrsm2_solve, __LOCKSTEP_BSR, cusparseOperation_t, cusparseOperation_t, int, int, int, const T*,      \
    __LOCKSTEP_CSR_IN(const T), int, bsrsm2Info_t, const T*, int, T*, int, cusparseSolvePolicy_t, void*)               \
  __LOCKSTEP_SPARSE_BLOCK_STEPS(X, cusparse##P##bsric02, T, bsric02Info_t, int, int)                                   \
  X(cusparse##P##bsric02, __LOCKSTEP_BSR, int, int, __LOCKSTEP_CSR_IN(T), int, bsric02Info_t, cusparseSolvePolicy_t,   \
    void*)                                                                                                             \
  X(cusparse##P##bsrilu02_bufferSize, __LOCKSTEP_BSR, int, int, __LOCKSTEP_CSR_IN(T), int, bsrilu02Info_t, int*)       \
  X(cusparse##P##bsrilu02_analysis, __LOCKSTEP_BSR, int, int, __LOCKSTEP_CSR_IN(T), int, bsrilu02Info_t,               \
    cusparseSolvePolicy_t, void*)                                                                                      \
  X(cusparse##P##bsrilu02, __LOCKSTEP_BSR, int, int, __LOCKSTEP_CSR_IN(T), int, bsrilu02Info_t, cusparseSolvePolicy_t, \
    void*)                                                                                                             \
  X(cusparse##P##bsrilu02_numericBoost, cusparseHandle_t, bsrilu02Info_t, int, double*, T*)                            \
  X(cusparse##P##gpsvInterleavedBatch_bufferSizeExt, cusparseHandle_t, int, int, const T*, const T*, const T*,         \
    const T*, const T*, const T*, int, size_t*)                                                                        \
  X(cusparse##P##gpsvInterleavedBatch, cusparseHandle_t, int, int, T*, T*, T*, T*, T*, T*, int, void*)                 \
  X(cusparse##P##csrcolor, cusparseHandle_t, int, int, __LOCKSTEP_CSR_IN(const T), const R*, int*, int*, int*,         \
    cusparseColorInfo_t)                                                                                               \
  X(cusparse##P##csr2bsr, __LOCKSTEP_BSR, int, int, __LOCKSTEP_CSR_IN(const T), int, __LOCKSTEP_CSR_OUT(T))            \
  X(cusparse##P##bsr2csr, __LOCKSTEP_BSR, int, int, __LOCKSTEP_CSR_IN(const T), int, __LOCKSTEP_CSR_OUT(T))            \
  X(cusparse##P##gebsr2csr, __LOCKSTEP_BSR, int, int, __LOCKSTEP_CSR_IN(const T), int, int, __LOCKSTEP_CSR_OUT(T))     \
  X(cusparse##P##csr2gebsr_bufferSize, __LOCKSTEP_BSR, int, int, __LOCKSTEP_CSR_IN(const T), int, int, int*)           \
  X(cusparse##P##csr2gebsr, __LOCKSTEP_BSR, int, int, __LOCKSTEP_CSR_IN(const T), __LOCKSTEP_CSR_OUT(T), int, int,     \
    void*)                                                                                                             \
  X(cusparse##P##gebsr2gebsr_bufferSize, __LOCKSTEP_BSR, int, int, int, __LOCKSTEP_CSR_IN(const T), int, int, int,     \
    int, int*)                                                                                                         \
  X(cusparse##P##gebsr2gebsr, __LOCKSTEP_BSR, int, int, int, __LOCKSTEP_CSR_IN(const T), int, int,                     \
    __LOCKSTEP_CSR_OUT(T), int, int, void*)                                                                            \
  X(cusparse##P##gebsr2gebsc_bufferSize, cusparseHandle_t, int, int, int, const T*, const int*, const int*, int, int,  \
    int*)                                                                                                              \
  X(cusparse##P##gebsr2gebsc, cusparseHandle_t, int, int, int, const T*, const int*, const int*, int, int, T*, int*,   \
    int*, cusparseAction_t, cusparseIndexBase_t, void*)                                                                \
  X(cusparse##P##nnz_compress, cusparseHandle_t, int, cusparseMatDescr_t, const T*, const int*, int*, int*, T)         \
  X(cusparse##P##csr2csr_compress, cusparseHandle_t, int, int, __LOCKSTEP_CSR_IN(const T), int, const int*, T*, int*,  \
    int*, T)                                                                                                           \
  X(cusparse##P##csru2csr_bufferSizeExt, cusparseHandle_t, int, int, int, T*, const int*, int*, csru2csrInfo_t,        \
    size_t*)                                                                                                           \
  X(cusparse##P##csru2csr, cusparseHandle_t, int, int, int, cusparseMatDescr_t, T*, const int*, int*, csru2csrInfo_t,  \
    void*)                                                                                                             \
  X(cusparse##P##csr2csru, cusparseHandle_t, int, int, int, cusparseMatDescr_t, T*, const int*, int*, csru2csrInfo_t,  \
    void*)

#define __LOCKSTEP_SPARSE_PRUNE(X, name, T, ...)                                                                       \
  X(name##_bufferSizeExt, cusparseHandle_t, __VA_ARGS__, const T*, __LOCKSTEP_CSR_IN(const T), size_t*)                \
  X(name##Nnz, cusparseHandle_t, __VA_ARGS__, const T*, cusparseMatDescr_t, int*, int*, void*)                         \
  X(name, cusparseHandle_t, __VA_ARGS__, const T*, cusparseMatDescr_t, T*, const int*, int*, void*)                    \
  X(name##ByPercentage_bufferSizeExt, cusparseHandle_t, __VA_ARGS__, float, __LOCKSTEP_CSR_IN(const T), pruneInfo_t,   \
    size_t*)                                                                                                           \
  X(name##NnzByPercentage, cusparseHandle_t, __VA_ARGS__, float, cusparseMatDescr_t, int*, int*, pruneInfo_t, void*)   \
  X(name##ByPercentage, cusparseHandle_t, __VA_ARGS__, float, cusparseMatDescr_t, T*, const int*, int*, pruneInfo_t,   \
    void*)

#define __LOCKSTEP_SPARSE_PRUNES(X, P, T)                                                                              \
  __LOCKSTEP_SPARSE_PRUNE(X, cusparse##P##pruneDense2csr, T, int, int, const T*, int)                                  \
  __LOCKSTEP_SPARSE_PRUNE(X, cusparse##P##pruneCsr2csr, T, int, int, int, __LOCKSTEP_CSR_IN(const T))

#ifdef __cplusplus
#define __LOCKSTEP_SPARSE_HALVES(X) __LOCKSTEP_SPARSE_PRUNES(X, H, __half)
#else
#define __LOCKSTEP_SPARSE_HALVES(X)
#endif

#define __LOCKSTEP_SPARSE_UNSUPPORTED(X)                                                                               \
  X(cusparseLoggerSetCallback, cusparseLoggerCallback_t)                                                               \
  X(cusparseLoggerSetFile, FILE*)                                                                                      \
  X(cusparseLoggerOpenFile, const char*)                                                                               \
  X(cusparseLoggerSetLevel, int)                                                                                       \
  X(cusparseLoggerSetMask, int)                                                                                        \
  X(cusparseLoggerForceDisable, void)                                                                                  \
  __LOCKSTEP_SPARSE_BLOCKED(X, , void)                                                                                 \
  __LOCKSTEP_SPARSE_BLOCKED(X, Const, const void)                                                                      \
  X(cusparseBsrSetStridedBatch, cusparseSpMatDescr_t, int, int64_t, int64_t, int64_t)                                  \
  X(cusparseSpMMOp_createPlan, cusparseHandle_t, cusparseSpMMOpPlan_t*, cusparseOperation_t, cusparseOperation_t,      \
    cusparseConstSpMatDescr_t, cusparseConstDnMatDescr_t, cusparseDnMatDescr_t, cudaDataType, cusparseSpMMOpAlg_t,     \
    const void*, size_t, const void*, size_t, const void*, size_t, size_t*)                                            \
  X(cusparseSpMMOp, cusparseSpMMOpPlan_t, void*)                                                                       \
  X(cusparseSpMMOp_destroyPlan, cusparseSpMMOpPlan_t)                                                                  \
  __LOCKSTEP_SPARSE_INFO(X, Bsrsv2, bsrsv2Info_t)                                                                      \
  __LOCKSTEP_SPARSE_INFO(X, Bsrsm2, bsrsm2Info_t)                                                                      \
  __LOCKSTEP_SPARSE_INFO(X, Bsric02, bsric02Info_t)                                                                    \
  __LOCKSTEP_SPARSE_INFO(X, Bsrilu02, bsrilu02Info_t)                                                                  \
  __LOCKSTEP_SPARSE_INFO(X, Csru2csr, csru2csrInfo_t)                                                                  \
  __LOCKSTEP_SPARSE_INFO(X, Color, cusparseColorInfo_t)                                                                \
  __LOCKSTEP_SPARSE_INFO(X, Prune, pruneInfo_t)                                                                        \
  X(cusparseXbsrsv2_zeroPivot, cusparseHandle_t, bsrsv2Info_t, int*)                                                   \
  X(cusparseXbsrsm2_zeroPivot, cusparseHandle_t, bsrsm2Info_t, int*)                                                   \
  X(cusparseXbsric02_zeroPivot, cusparseHandle_t, bsric02Info_t, int*)                                                 \
  X(cusparseXbsrilu02_zeroPivot, cusparseHandle_t, bsrilu02Info_t, int*)                                               \
  X(cusparseXcsr2bsrNnz, __LOCKSTEP_BSR, int, int, cusparseMatDescr_t, const int*, const int*, int,                    \
    cusparseMatDescr_t, int*, int*)                                                                                    \
  X(cusparseXcsr2gebsrNnz, __LOCKSTEP_BSR, int, int, cusparseMatDescr_t, const int*, const int*, cusparseMatDescr_t,   \
    int*, int, int, int*, void*)                                                                                       \
  X(cusparseXgebsr2gebsrNnz, __LOCKSTEP_BSR, int, int, int, cusparseMatDescr_t, const int*, const int*, int, int,      \
    cusparseMatDescr_t, int*, int, int, int*, void*)                                                                   \
  __LOCKSTEP_SPARSE_UNSUPPORTED_TYPED(X, S, float, float)                                                              \
  __LOCKSTEP_SPARSE_UNSUPPORTED_TYPED(X, D, double, double)                                                            \
  __LOCKSTEP_SPARSE_UNSUPPORTED_TYPED(X, C, cuComplex, float)                                                          \
  __LOCKSTEP_SPARSE_UNSUPPORTED_TYPED(X, Z, cuDoubleComplex, double)                                                   \
  __LOCKSTEP_SPARSE_PRUNES(X, S, float)                                                                                \
  __LOCKSTEP_SPARSE_PRUNES(X, D, double)                                                                               \
  __LOCKSTEP_SPARSE_HALVES(X)
/* clang-format on */
