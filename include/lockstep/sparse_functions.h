/* The functions of cuSPARSE that Lockstep has, as X(name, parameters...). */
#pragma once

/* clang-format off */
#define __LOCKSTEP_SPARSE_HANDLES(X)                                                                                   \
  X(cusparseCreate, cusparseHandle_t* handle)                                                                          \
  X(cusparseDestroy, cusparseHandle_t handle)                                                                          \
  X(cusparseGetVersion, cusparseHandle_t handle, int* version)                                                         \
  X(cusparseGetProperty, libraryPropertyType type, int* value)                                                         \
  X(cusparseSetStream, cusparseHandle_t handle, cudaStream_t stream)                                                   \
  X(cusparseGetStream, cusparseHandle_t handle, cudaStream_t* stream)                                                  \
  X(cusparseSetPointerMode, cusparseHandle_t handle, cusparsePointerMode_t mode)                                       \
  X(cusparseGetPointerMode, cusparseHandle_t handle, cusparsePointerMode_t* mode)                                      \
  X(cusparseCreateMatDescr, cusparseMatDescr_t* description)                                                           \
  X(cusparseDestroyMatDescr, cusparseMatDescr_t description)                                                           \
  X(cusparseSetMatType, cusparseMatDescr_t description, cusparseMatrixType_t type)                                     \
  X(cusparseSetMatFillMode, cusparseMatDescr_t description, cusparseFillMode_t fillMode)                               \
  X(cusparseSetMatDiagType, cusparseMatDescr_t description, cusparseDiagType_t diagType)                               \
  X(cusparseSetMatIndexBase, cusparseMatDescr_t description, cusparseIndexBase_t base)

/* K is Const or nothing, and V is void with that qualifier. */
#define __LOCKSTEP_SPARSE_COMPRESSED(X, K, V, Format)                                                                  \
  X(cusparseCreate##K##Format, cusparse##K##SpMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t nnz, V* offsets, \
    V* indices, V* values, cusparseIndexType_t offsetsType, cusparseIndexType_t indicesType, cusparseIndexBase_t base, \
    cudaDataType type)                                                                                                 \
  X(cusparse##K##Format##Get, cusparse##K##SpMatDescr_t matrix, int64_t* rows, int64_t* cols, int64_t* nnz,            \
    V** offsets, V** indices, V** values, cusparseIndexType_t* offsetsType, cusparseIndexType_t* indicesType,          \
    cusparseIndexBase_t* base, cudaDataType* type)

#define __LOCKSTEP_SPARSE_DESCRIPTORS(X, K, V)                                                                         \
  __LOCKSTEP_SPARSE_COMPRESSED(X, K, V, Csr)                                                                           \
  __LOCKSTEP_SPARSE_COMPRESSED(X, K, V, Csc)                                                                           \
  X(cusparseCreate##K##Coo, cusparse##K##SpMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t nnz, V* rowIndices, \
    V* colIndices, V* values, cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type)              \
  X(cusparse##K##CooGet, cusparse##K##SpMatDescr_t matrix, int64_t* rows, int64_t* cols, int64_t* nnz, V** rowIndices, \
    V** colIndices, V** values, cusparseIndexType_t* indexType, cusparseIndexBase_t* base, cudaDataType* type)         \
  X(cusparseCreate##K##SpVec, cusparse##K##SpVecDescr_t* vector, int64_t size, int64_t nnz, V* indices, V* values,     \
    cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type)                                        \
  X(cusparse##K##SpVecGet, cusparse##K##SpVecDescr_t vector, int64_t* size, int64_t* nnz, V** indices, V** values,     \
    cusparseIndexType_t* indexType, cusparseIndexBase_t* base, cudaDataType* type)                                     \
  X(cusparseCreate##K##DnVec, cusparse##K##DnVecDescr_t* vector, int64_t size, V* values, cudaDataType type)           \
  X(cusparse##K##DnVecGet, cusparse##K##DnVecDescr_t vector, int64_t* size, V** values, cudaDataType* type)            \
  X(cusparseCreate##K##DnMat, cusparse##K##DnMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t ld, V* values,    \
    cudaDataType type, cusparseOrder_t order)                                                                          \
  X(cusparse##K##DnMatGet, cusparse##K##DnMatDescr_t matrix, int64_t* rows, int64_t* cols, int64_t* ld, V** values,    \
    cudaDataType* type, cusparseOrder_t* order)

#define __LOCKSTEP_SPARSE_VALUES(X, Kind)                                                                              \
  X(cusparseDestroy##Kind, cusparseConst##Kind##Descr_t descriptor)                                                    \
  X(cusparse##Kind##GetValues, cusparse##Kind##Descr_t descriptor, void** values)                                      \
  X(cusparseConst##Kind##GetValues, cusparseConst##Kind##Descr_t descriptor, const void** values)                      \
  X(cusparse##Kind##SetValues, cusparse##Kind##Descr_t descriptor, void* values)

#define __LOCKSTEP_SPARSE_PROPERTIES(X)                                                                                \
  X(cusparseSpVecGetIndexBase, cusparseConstSpVecDescr_t vector, cusparseIndexBase_t* base)                            \
  X(cusparseSpMatGetIndexBase, cusparseConstSpMatDescr_t matrix, cusparseIndexBase_t* base)                            \
  X(cusparseSpMatGetFormat, cusparseConstSpMatDescr_t matrix, cusparseFormat_t* format)                                \
  X(cusparseSpMatGetSize, cusparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* cols, int64_t* nnz)                \
  X(cusparseSpMatGetStridedBatch, cusparseConstSpMatDescr_t matrix, int* batchCount)                                   \
  X(cusparseSpMatGetAttribute, cusparseConstSpMatDescr_t matrix, cusparseSpMatAttribute_t attribute, void* data,       \
    size_t dataSize)                                                                                                   \
  X(cusparseSpMatSetAttribute, cusparseSpMatDescr_t matrix, cusparseSpMatAttribute_t attribute, void* data,            \
    size_t dataSize)                                                                                                   \
  X(cusparseCsrSetPointers, cusparseSpMatDescr_t matrix, void* offsets, void* indices, void* values)                   \
  X(cusparseCscSetPointers, cusparseSpMatDescr_t matrix, void* offsets, void* indices, void* values)                   \
  X(cusparseCooSetPointers, cusparseSpMatDescr_t matrix, void* rowIndices, void* colIndices, void* values)             \
  X(cusparseCsrSetStridedBatch, cusparseSpMatDescr_t matrix, int batchCount, int64_t offsetsBatchStride,               \
    int64_t columnsValuesBatchStride)                                                                                  \
  X(cusparseCooSetStridedBatch, cusparseSpMatDescr_t matrix, int batchCount, int64_t batchStride)                      \
  X(cusparseDnMatSetStridedBatch, cusparseDnMatDescr_t matrix, int batchCount, int64_t batchStride)                    \
  X(cusparseDnMatGetStridedBatch, cusparseConstDnMatDescr_t matrix, int* batchCount, int64_t* batchStride)

/* A step that asks for the size of a buffer, one that prepares, and the one that does the work. */
#define __LOCKSTEP_SPARSE_STEPS(X, name, prepare, run, ...)                                                            \
  X(name##_bufferSize, cusparseHandle_t handle, __VA_ARGS__, size_t* bufferSize)                                       \
  X(name##prepare, cusparseHandle_t handle, __VA_ARGS__, void* buffer)                                                 \
  X(name##run, cusparseHandle_t handle, __VA_ARGS__, void* buffer)

#define __LOCKSTEP_SPARSE_SOLVE(X, name, ...)                                                                          \
  X(name##_createDescr, name##Descr_t* descriptor)                                                                     \
  X(name##_destroyDescr, name##Descr_t descriptor)                                                                     \
  X(name##_bufferSize, cusparseHandle_t handle, __VA_ARGS__, name##Alg_t alg, name##Descr_t descriptor,                \
    size_t* bufferSize)                                                                                                \
  X(name##_analysis, cusparseHandle_t handle, __VA_ARGS__, name##Alg_t alg, name##Descr_t descriptor, void* buffer)    \
  X(name##_solve, cusparseHandle_t handle, __VA_ARGS__, name##Alg_t alg, name##Descr_t descriptor)                     \
  X(name##_updateMatrix, cusparseHandle_t handle, name##Descr_t descriptor, void* values, name##Update_t part)

#define __LOCKSTEP_SPGEMM cusparseHandle_t handle, cusparseOperation_t opA, cusparseOperation_t opB,                   \
    const void* alpha, cusparseConstSpMatDescr_t matA, cusparseConstSpMatDescr_t matB, const void* beta,               \
    cusparseSpMatDescr_t matC, cudaDataType computeType, cusparseSpGEMMAlg_t alg, cusparseSpGEMMDescr_t descriptor
#define __LOCKSTEP_SPGEMM_PATTERN cusparseHandle_t handle, cusparseOperation_t opA, cusparseOperation_t opB,           \
    cusparseConstSpMatDescr_t matA, cusparseConstSpMatDescr_t matB, cusparseSpMatDescr_t matC,                         \
    cusparseSpGEMMAlg_t alg, cusparseSpGEMMDescr_t descriptor

#define __LOCKSTEP_SPARSE_GENERIC(X)                                                                                   \
  X(cusparseAxpby, cusparseHandle_t handle, const void* alpha, cusparseConstSpVecDescr_t vecX, const void* beta,       \
    cusparseDnVecDescr_t vecY)                                                                                         \
  X(cusparseGather, cusparseHandle_t handle, cusparseConstDnVecDescr_t vecY, cusparseSpVecDescr_t vecX)                \
  X(cusparseScatter, cusparseHandle_t handle, cusparseConstSpVecDescr_t vecX, cusparseDnVecDescr_t vecY)               \
  X(cusparseRot, cusparseHandle_t handle, const void* c, const void* s, cusparseSpVecDescr_t vecX,                     \
    cusparseDnVecDescr_t vecY)                                                                                         \
  X(cusparseSpVV_bufferSize, cusparseHandle_t handle, cusparseOperation_t opX, cusparseConstSpVecDescr_t vecX,         \
    cusparseConstDnVecDescr_t vecY, const void* result, cudaDataType computeType, size_t* bufferSize)                  \
  X(cusparseSpVV, cusparseHandle_t handle, cusparseOperation_t opX, cusparseConstSpVecDescr_t vecX,                    \
    cusparseConstDnVecDescr_t vecY, void* result, cudaDataType computeType, void* buffer)                              \
  X(cusparseSparseToDense_bufferSize, cusparseHandle_t handle, cusparseConstSpMatDescr_t matA,                         \
    cusparseDnMatDescr_t matB, cusparseSparseToDenseAlg_t alg, size_t* bufferSize)                                     \
  X(cusparseSparseToDense, cusparseHandle_t handle, cusparseConstSpMatDescr_t matA, cusparseDnMatDescr_t matB,         \
    cusparseSparseToDenseAlg_t alg, void* buffer)                                                                      \
  __LOCKSTEP_SPARSE_STEPS(X, cusparseDenseToSparse, _analysis, _convert, cusparseConstDnMatDescr_t matA,               \
    cusparseSpMatDescr_t matB, cusparseDenseToSparseAlg_t alg)                                                         \
  __LOCKSTEP_SPARSE_STEPS(X, cusparseSpMV, _preprocess, , cusparseOperation_t opA, const void* alpha,                  \
    cusparseConstSpMatDescr_t matA, cusparseConstDnVecDescr_t vecX, const void* beta, cusparseDnVecDescr_t vecY,       \
    cudaDataType computeType, cusparseSpMVAlg_t alg)                                                                   \
  __LOCKSTEP_SPARSE_STEPS(X, cusparseSpMM, _preprocess, , cusparseOperation_t opA, cusparseOperation_t opB,            \
    const void* alpha, cusparseConstSpMatDescr_t matA, cusparseConstDnMatDescr_t matB, const void* beta,               \
    cusparseDnMatDescr_t matC, cudaDataType computeType, cusparseSpMMAlg_t alg)                                        \
  __LOCKSTEP_SPARSE_STEPS(X, cusparseSDDMM, _preprocess, , cusparseOperation_t opA, cusparseOperation_t opB,           \
    const void* alpha, cusparseConstDnMatDescr_t matA, cusparseConstDnMatDescr_t matB, const void* beta,               \
    cusparseSpMatDescr_t matC, cudaDataType computeType, cusparseSDDMMAlg_t alg)                                       \
  __LOCKSTEP_SPARSE_SOLVE(X, cusparseSpSV, cusparseOperation_t opA, const void* alpha, cusparseConstSpMatDescr_t matA, \
    cusparseConstDnVecDescr_t vecX, cusparseDnVecDescr_t vecY, cudaDataType computeType)                               \
  __LOCKSTEP_SPARSE_SOLVE(X, cusparseSpSM, cusparseOperation_t opA, cusparseOperation_t opB, const void* alpha,        \
    cusparseConstSpMatDescr_t matA, cusparseConstDnMatDescr_t matB, cusparseDnMatDescr_t matC,                         \
    cudaDataType computeType)                                                                                          \
  X(cusparseSpGEMM_createDescr, cusparseSpGEMMDescr_t* descriptor)                                                     \
  X(cusparseSpGEMM_destroyDescr, cusparseSpGEMMDescr_t descriptor)                                                     \
  X(cusparseSpGEMM_workEstimation, __LOCKSTEP_SPGEMM, size_t* bufferSize1, void* buffer1)                              \
  X(cusparseSpGEMM_getNumProducts, cusparseSpGEMMDescr_t descriptor, int64_t* products)                                \
  X(cusparseSpGEMM_estimateMemory, __LOCKSTEP_SPGEMM, float chunkFraction, size_t* bufferSize3, void* buffer3,         \
    size_t* bufferSize2)                                                                                               \
  X(cusparseSpGEMM_compute, __LOCKSTEP_SPGEMM, size_t* bufferSize2, void* buffer2)                                     \
  X(cusparseSpGEMM_copy, __LOCKSTEP_SPGEMM)                                                                            \
  X(cusparseSpGEMMreuse_workEstimation, __LOCKSTEP_SPGEMM_PATTERN, size_t* bufferSize1, void* buffer1)                 \
  X(cusparseSpGEMMreuse_nnz, __LOCKSTEP_SPGEMM_PATTERN, size_t* bufferSize2, void* buffer2, size_t* bufferSize3,       \
    void* buffer3, size_t* bufferSize4, void* buffer4)                                                                 \
  X(cusparseSpGEMMreuse_copy, __LOCKSTEP_SPGEMM_PATTERN, size_t* bufferSize5, void* buffer5)                           \
  X(cusparseSpGEMMreuse_compute, __LOCKSTEP_SPGEMM)

#define __LOCKSTEP_CSR2CSC cusparseHandle_t handle, int m, int n, int nnz, const void* csrVal, const int* csrRowPtr,   \
    const int* csrColInd, void* cscVal, int* cscColPtr, int* cscRowInd, cudaDataType type, cusparseAction_t action,    \
    cusparseIndexBase_t base, cusparseCsr2CscAlg_t alg

#define __LOCKSTEP_SPARSE_SORT(X, name)                                                                                \
  X(name##_bufferSizeExt, cusparseHandle_t handle, int m, int n, int nnz, const int* offsets, const int* indices,      \
    size_t* bufferSize)                                                                                                \
  X(name, cusparseHandle_t handle, int m, int n, int nnz, const cusparseMatDescr_t description, const int* offsets,    \
    int* indices, int* P, void* buffer)

#define __LOCKSTEP_SPARSE_INDICES(X)                                                                                   \
  X(cusparseXcoo2csr, cusparseHandle_t handle, const int* cooRowInd, int nnz, int m, int* csrRowPtr,                   \
    cusparseIndexBase_t base)                                                                                          \
  X(cusparseXcsr2coo, cusparseHandle_t handle, const int* csrRowPtr, int nnz, int m, int* cooRowInd,                   \
    cusparseIndexBase_t base)                                                                                          \
  X(cusparseCsr2cscEx2_bufferSize, __LOCKSTEP_CSR2CSC, size_t* bufferSize)                                             \
  X(cusparseCsr2cscEx2, __LOCKSTEP_CSR2CSC, void* buffer)                                                              \
  X(cusparseCreateIdentityPermutation, cusparseHandle_t handle, int n, int* P)                                         \
  __LOCKSTEP_SPARSE_SORT(X, cusparseXcsrsort)                                                                          \
  __LOCKSTEP_SPARSE_SORT(X, cusparseXcscsort)                                                                          \
  X(cusparseXcoosort_bufferSizeExt, cusparseHandle_t handle, int m, int n, int nnz, const int* rows, const int* cols,  \
    size_t* bufferSize)                                                                                                \
  X(cusparseXcoosortByRow, cusparseHandle_t handle, int m, int n, int nnz, int* rows, int* cols, int* P, void* buffer) \
  X(cusparseXcoosortByColumn, cusparseHandle_t handle, int m, int n, int nnz, int* rows, int* cols, int* P,            \
    void* buffer)                                                                                                      \
  X(cusparseXcsrgeam2Nnz, cusparseHandle_t handle, int m, int n, const cusparseMatDescr_t descrA, int nnzA,            \
    const int* rowPtrA, const int* colIndA, const cusparseMatDescr_t descrB, int nnzB, const int* rowPtrB,             \
    const int* colIndB, const cusparseMatDescr_t descrC, int* rowPtrC, int* nnzTotal, void* buffer)                    \
  X(cusparseCreateCsrilu02Info, csrilu02Info_t* info)                                                                  \
  X(cusparseDestroyCsrilu02Info, csrilu02Info_t info)                                                                  \
  X(cusparseXcsrilu02_zeroPivot, cusparseHandle_t handle, csrilu02Info_t info, int* position)                          \
  X(cusparseCreateCsric02Info, csric02Info_t* info)                                                                    \
  X(cusparseDestroyCsric02Info, csric02Info_t info)                                                                    \
  X(cusparseXcsric02_zeroPivot, cusparseHandle_t handle, csric02Info_t info, int* position)

#define __LOCKSTEP_CSR(T) cusparseHandle_t handle, int m, int nnz, const cusparseMatDescr_t description, T* values,    \
    const int* rowPtr, const int* colInd
#define __LOCKSTEP_SPARSE_INCOMPLETE(X, name, Info, T)                                                                 \
  X(name##_bufferSize, __LOCKSTEP_CSR(T), Info info, int* bufferSize)                                                  \
  X(name##_bufferSizeExt, __LOCKSTEP_CSR(T), Info info, size_t* bufferSize)                                            \
  X(name##_analysis, __LOCKSTEP_CSR(const T), Info info, cusparseSolvePolicy_t policy, void* buffer)                   \
  X(name, __LOCKSTEP_CSR(T), Info info, cusparseSolvePolicy_t policy, void* buffer)

#define __LOCKSTEP_CSRGEAM(T) cusparseHandle_t handle, int m, int n, const T* alpha, const cusparseMatDescr_t descrA,  \
    int nnzA, const T* valA, const int* rowPtrA, const int* colIndA, const T* beta, const cusparseMatDescr_t descrB,   \
    int nnzB, const T* valB, const int* rowPtrB, const int* colIndB, const cusparseMatDescr_t descrC
#define __LOCKSTEP_SPARSE_GTSV(X, name, T)                                                                             \
  X(name##_bufferSizeExt, cusparseHandle_t handle, int m, int n, const T* dl, const T* d, const T* du, const T* B,     \
    int ldb, size_t* bufferSize)                                                                                       \
  X(name, cusparseHandle_t handle, int m, int n, const T* dl, const T* d, const T* du, T* B, int ldb, void* buffer)

/* P is the letter of the type T. */
#define __LOCKSTEP_SPARSE_TYPED(X, P, T)                                                                               \
  X(cusparse##P##nnz, cusparseHandle_t handle, cusparseDirection_t direction, int m, int n,                            \
    const cusparseMatDescr_t description, const T* A, int lda, int* nnzPerLine, int* nnzTotal)                         \
  X(cusparse##P##csrgeam2_bufferSizeExt, __LOCKSTEP_CSRGEAM(T), const T* valC, const int* rowPtrC, const int* colIndC, \
    size_t* bufferSize)                                                                                                \
  X(cusparse##P##csrgeam2, __LOCKSTEP_CSRGEAM(T), T* valC, int* rowPtrC, int* colIndC, void* buffer)                   \
  __LOCKSTEP_SPARSE_INCOMPLETE(X, cusparse##P##csrilu02, csrilu02Info_t, T)                                            \
  __LOCKSTEP_SPARSE_INCOMPLETE(X, cusparse##P##csric02, csric02Info_t, T)                                              \
  X(cusparse##P##csrilu02_numericBoost, cusparseHandle_t handle, csrilu02Info_t info, int enable, double* tolerance,   \
    T* value)                                                                                                          \
  __LOCKSTEP_SPARSE_GTSV(X, cusparse##P##gtsv2, T)                                                                     \
  __LOCKSTEP_SPARSE_GTSV(X, cusparse##P##gtsv2_nopivot, T)                                                             \
  X(cusparse##P##gtsv2StridedBatch_bufferSizeExt, cusparseHandle_t handle, int m, const T* dl, const T* d,             \
    const T* du, const T* x, int batchCount, int batchStride, size_t* bufferSize)                                      \
  X(cusparse##P##gtsv2StridedBatch, cusparseHandle_t handle, int m, const T* dl, const T* d, const T* du, T* x,        \
    int batchCount, int batchStride, void* buffer)                                                                     \
  X(cusparse##P##gtsvInterleavedBatch_bufferSizeExt, cusparseHandle_t handle, int algo, int m, const T* dl,            \
    const T* d, const T* du, const T* x, int batchCount, size_t* bufferSize)                                           \
  X(cusparse##P##gtsvInterleavedBatch, cusparseHandle_t handle, int algo, int m, T* dl, T* d, T* du, T* x,             \
    int batchCount, void* buffer)

#define __LOCKSTEP_SPARSE_FUNCTIONS(X)                                                                                 \
  __LOCKSTEP_SPARSE_HANDLES(X)                                                                                         \
  __LOCKSTEP_SPARSE_DESCRIPTORS(X, , void)                                                                             \
  __LOCKSTEP_SPARSE_DESCRIPTORS(X, Const, const void)                                                                  \
  __LOCKSTEP_SPARSE_VALUES(X, SpVec)                                                                                   \
  __LOCKSTEP_SPARSE_VALUES(X, DnVec)                                                                                   \
  __LOCKSTEP_SPARSE_VALUES(X, SpMat)                                                                                   \
  __LOCKSTEP_SPARSE_VALUES(X, DnMat)                                                                                   \
  __LOCKSTEP_SPARSE_PROPERTIES(X)                                                                                      \
  __LOCKSTEP_SPARSE_GENERIC(X)                                                                                         \
  __LOCKSTEP_SPARSE_INDICES(X)                                                                                         \
  __LOCKSTEP_SPARSE_TYPED(X, S, float)                                                                                 \
  __LOCKSTEP_SPARSE_TYPED(X, D, double)                                                                                \
  __LOCKSTEP_SPARSE_TYPED(X, C, cuComplex)                                                                             \
  __LOCKSTEP_SPARSE_TYPED(X, Z, cuDoubleComplex)
/* clang-format on */
