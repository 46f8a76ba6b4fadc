/* The functions of cuSOLVER's sparse API, as X(name, parameters...). P is the letter of the type T, and R is its real
   type. W is `Host` for the forms that take the host's memory. Each in an UNSUPPORTED table refuses by name. */
#pragma once

/* clang-format off */
#define __LOCKSTEP_SP cusolverSpHandle_t handle
#define __LOCKSTEP_SP_PATTERN int nnz, const cusparseMatDescr_t descrA, const int* offsets, const int* columns
#define __LOCKSTEP_SP_MATRIX(T)                                                                                        \
  int nnz, const cusparseMatDescr_t descrA, const T* values, const int* offsets, const int* columns
#define __LOCKSTEP_SP_SIZES size_t* internalBytes, size_t* workBytes
#define __LOCKSTEP_SP_TYPES(Y, X)                                                                                      \
  Y(X, S, float, float) Y(X, D, double, double) Y(X, C, cuComplex, float) Y(X, Z, cuDoubleComplex, double)

#define __LOCKSTEP_SP_SOLVER(X, name, T, R)                                                                            \
  X(name, __LOCKSTEP_SP, int n, __LOCKSTEP_SP_MATRIX(T), const T* b, R tol, int reorder, T* x, int* singularity)
#define __LOCKSTEP_SP_TYPED(X, P, T, R)                                                                                \
  __LOCKSTEP_SP_SOLVER(X, cusolverSp##P##csrlsvluHost, T, R)                                                           \
  __LOCKSTEP_SP_SOLVER(X, cusolverSp##P##csrlsvqr, T, R)                                                               \
  __LOCKSTEP_SP_SOLVER(X, cusolverSp##P##csrlsvqrHost, T, R)                                                           \
  __LOCKSTEP_SP_SOLVER(X, cusolverSp##P##csrlsvchol, T, R)                                                             \
  __LOCKSTEP_SP_SOLVER(X, cusolverSp##P##csrlsvcholHost, T, R)                                                         \
  X(cusolverSp##P##csrqrBufferInfoBatched, __LOCKSTEP_SP, int m, int n, __LOCKSTEP_SP_MATRIX(T), int batchSize,        \
    csrqrInfo_t info, __LOCKSTEP_SP_SIZES)                                                                             \
  X(cusolverSp##P##csrqrsvBatched, __LOCKSTEP_SP, int m, int n, __LOCKSTEP_SP_MATRIX(T), const T* b, T* x,             \
    int batchSize, csrqrInfo_t info, void* work)

#define __LOCKSTEP_SP_FUNCTIONS(X)                                                                                     \
  X(cusolverSpCreate, cusolverSpHandle_t* handle)                                                                      \
  X(cusolverSpDestroy, __LOCKSTEP_SP)                                                                                  \
  X(cusolverSpSetStream, __LOCKSTEP_SP, cudaStream_t stream)                                                           \
  X(cusolverSpGetStream, __LOCKSTEP_SP, cudaStream_t* stream)                                                          \
  X(cusolverSpXcsrissymHost, __LOCKSTEP_SP, int m, int nnz, const cusparseMatDescr_t descrA, const int* starts,        \
    const int* ends, const int* columns, int* issym)                                                                   \
  X(cusolverSpXcsrsymrcmHost, __LOCKSTEP_SP, int n, __LOCKSTEP_SP_PATTERN, int* p)                                     \
  X(cusolverSpXcsrsymmdqHost, __LOCKSTEP_SP, int n, __LOCKSTEP_SP_PATTERN, int* p)                                     \
  X(cusolverSpXcsrsymamdHost, __LOCKSTEP_SP, int n, __LOCKSTEP_SP_PATTERN, int* p)                                     \
  X(cusolverSpXcsrmetisndHost, __LOCKSTEP_SP, int n, __LOCKSTEP_SP_PATTERN, const int64_t* options, int* p)            \
  X(cusolverSpXcsrperm_bufferSizeHost, __LOCKSTEP_SP, int m, int n, __LOCKSTEP_SP_PATTERN, const int* p,               \
    const int* q, size_t* workBytes)                                                                                   \
  X(cusolverSpXcsrpermHost, __LOCKSTEP_SP, int m, int n, int nnz, const cusparseMatDescr_t descrA, int* offsets,       \
    int* columns, const int* p, const int* q, int* map, void* work)                                                    \
  X(cusolverSpCreateCsrqrInfo, csrqrInfo_t* info)                                                                      \
  X(cusolverSpDestroyCsrqrInfo, csrqrInfo_t info)                                                                      \
  X(cusolverSpXcsrqrAnalysisBatched, __LOCKSTEP_SP, int m, int n, __LOCKSTEP_SP_PATTERN, csrqrInfo_t info)             \
  __LOCKSTEP_SP_TYPES(__LOCKSTEP_SP_TYPED, X)

#define __LOCKSTEP_SP_UNSUPPORTED_TYPED(X, P, T, R)                                                                    \
  X(cusolverSp##P##csrlsqvqrHost, __LOCKSTEP_SP, int, int, __LOCKSTEP_SP_MATRIX(T), const T*, R, int*, T*, int*, R*)   \
  X(cusolverSp##P##csreigvsi, __LOCKSTEP_SP, int, __LOCKSTEP_SP_MATRIX(T), T, const T*, int, R, T*, T*)                \
  X(cusolverSp##P##csreigvsiHost, __LOCKSTEP_SP, int, __LOCKSTEP_SP_MATRIX(T), T, const T*, int, R, T*, T*)            \
  X(cusolverSp##P##csreigsHost, __LOCKSTEP_SP, int, __LOCKSTEP_SP_MATRIX(T), __LOCKSTEP_SP_CORNER_##R,                 \
    __LOCKSTEP_SP_CORNER_##R, int*)                                                                                    \
  X(cusolverSp##P##csrzfdHost, __LOCKSTEP_SP, int, __LOCKSTEP_SP_MATRIX(T), int*, int*)
#define __LOCKSTEP_SP_CORNER_float cuComplex
#define __LOCKSTEP_SP_CORNER_double cuDoubleComplex
#define __LOCKSTEP_SP_UNSUPPORTED(X) __LOCKSTEP_SP_TYPES(__LOCKSTEP_SP_UNSUPPORTED_TYPED, X)

/* Factorisations step by step. */
#define __LOCKSTEP_SP_STEPS_AT(X, P, T, R, W)                                                                          \
  X(cusolverSp##P##csrqrBufferInfo##W, __LOCKSTEP_SP, int m, int n, __LOCKSTEP_SP_MATRIX(T), csrqrInfo##W##_t info,    \
    __LOCKSTEP_SP_SIZES)                                                                                               \
  X(cusolverSp##P##csrqrSetup##W, __LOCKSTEP_SP, int m, int n, __LOCKSTEP_SP_MATRIX(T), T mu, csrqrInfo##W##_t info)   \
  X(cusolverSp##P##csrqrFactor##W, __LOCKSTEP_SP, int m, int n, int nnz, T* b, T* x, csrqrInfo##W##_t info,            \
    void* work)                                                                                                        \
  X(cusolverSp##P##csrqrZeroPivot##W, __LOCKSTEP_SP, csrqrInfo##W##_t info, R tol, int* position)                      \
  X(cusolverSp##P##csrqrSolve##W, __LOCKSTEP_SP, int m, int n, T* b, T* x, csrqrInfo##W##_t info, void* work)          \
  X(cusolverSp##P##csrcholBufferInfo##W, __LOCKSTEP_SP, int n, __LOCKSTEP_SP_MATRIX(T), csrcholInfo##W##_t info,       \
    __LOCKSTEP_SP_SIZES)                                                                                               \
  X(cusolverSp##P##csrcholFactor##W, __LOCKSTEP_SP, int n, __LOCKSTEP_SP_MATRIX(T), csrcholInfo##W##_t info,           \
    void* work)                                                                                                        \
  X(cusolverSp##P##csrcholZeroPivot##W, __LOCKSTEP_SP, csrcholInfo##W##_t info, R tol, int* position)                  \
  X(cusolverSp##P##csrcholSolve##W, __LOCKSTEP_SP, int n, const T* b, T* x, csrcholInfo##W##_t info, void* work)
#define __LOCKSTEP_SP_STEPS_TYPED(X, P, T, R)                                                                          \
  __LOCKSTEP_SP_STEPS_AT(X, P, T, R, )                                                                                 \
  __LOCKSTEP_SP_STEPS_AT(X, P, T, R, Host)                                                                             \
  X(cusolverSp##P##csrluBufferInfoHost, __LOCKSTEP_SP, int n, __LOCKSTEP_SP_MATRIX(T), csrluInfoHost_t info,           \
    __LOCKSTEP_SP_SIZES)                                                                                               \
  X(cusolverSp##P##csrluFactorHost, __LOCKSTEP_SP, int n, __LOCKSTEP_SP_MATRIX(T), csrluInfoHost_t info,               \
    R pivotThreshold, void* work)                                                                                      \
  X(cusolverSp##P##csrluZeroPivotHost, __LOCKSTEP_SP, csrluInfoHost_t info, R tol, int* position)                      \
  X(cusolverSp##P##csrluSolveHost, __LOCKSTEP_SP, int n, const T* b, T* x, csrluInfoHost_t info, void* work)           \
  X(cusolverSp##P##csrluExtractHost, __LOCKSTEP_SP, int* p, int* q, const cusparseMatDescr_t descrL, T* valuesL,       \
    int* offsetsL, int* columnsL, const cusparseMatDescr_t descrU, T* valuesU, int* offsetsU, int* columnsU,           \
    csrluInfoHost_t info, void* work)
#define __LOCKSTEP_SP_INFO(X, Name, name)                                                                              \
  X(cusolverSpCreate##Name, name* info)                                                                                \
  X(cusolverSpDestroy##Name, name info)
#define __LOCKSTEP_SP_STEPS(X)                                                                                         \
  __LOCKSTEP_SP_INFO(X, CsrluInfoHost, csrluInfoHost_t)                                                                \
  __LOCKSTEP_SP_INFO(X, CsrqrInfoHost, csrqrInfoHost_t)                                                                \
  __LOCKSTEP_SP_INFO(X, CsrcholInfoHost, csrcholInfoHost_t)                                                            \
  __LOCKSTEP_SP_INFO(X, CsrcholInfo, csrcholInfo_t)                                                                    \
  X(cusolverSpXcsrluAnalysisHost, __LOCKSTEP_SP, int n, __LOCKSTEP_SP_PATTERN, csrluInfoHost_t info)                   \
  X(cusolverSpXcsrluNnzHost, __LOCKSTEP_SP, int* nnzL, int* nnzU, csrluInfoHost_t info)                                \
  X(cusolverSpXcsrqrAnalysis, __LOCKSTEP_SP, int m, int n, __LOCKSTEP_SP_PATTERN, csrqrInfo_t info)                    \
  X(cusolverSpXcsrqrAnalysisHost, __LOCKSTEP_SP, int m, int n, __LOCKSTEP_SP_PATTERN, csrqrInfoHost_t info)            \
  X(cusolverSpXcsrcholAnalysis, __LOCKSTEP_SP, int n, __LOCKSTEP_SP_PATTERN, csrcholInfo_t info)                       \
  X(cusolverSpXcsrcholAnalysisHost, __LOCKSTEP_SP, int n, __LOCKSTEP_SP_PATTERN, csrcholInfoHost_t info)               \
  __LOCKSTEP_SP_TYPES(__LOCKSTEP_SP_STEPS_TYPED, X)

#define __LOCKSTEP_SP_STEPS_UNSUPPORTED_TYPED(X, P, T, R)                                                              \
  X(cusolverSp##P##csrcholDiag, __LOCKSTEP_SP, csrcholInfo_t, R*)
#define __LOCKSTEP_SP_STEPS_UNSUPPORTED(X) __LOCKSTEP_SP_TYPES(__LOCKSTEP_SP_STEPS_UNSUPPORTED_TYPED, X)

/* Refactorisation. */
#define __LOCKSTEP_RF cusolverRfHandle_t handle
#define __LOCKSTEP_RF_MATRIX(M) int nnz##M, int* offsets##M, int* columns##M, double* values##M
#define __LOCKSTEP_RF_FACTORS __LOCKSTEP_RF_MATRIX(L), __LOCKSTEP_RF_MATRIX(U), int* p, int* q, __LOCKSTEP_RF
#define __LOCKSTEP_RF_FUNCTIONS(X)                                                                                     \
  X(cusolverRfCreate, cusolverRfHandle_t* handle)                                                                      \
  X(cusolverRfDestroy, __LOCKSTEP_RF)                                                                                  \
  X(cusolverRfSetMatrixFormat, __LOCKSTEP_RF, cusolverRfMatrixFormat_t format, cusolverRfUnitDiagonal_t diagonal)      \
  X(cusolverRfGetMatrixFormat, __LOCKSTEP_RF, cusolverRfMatrixFormat_t* format, cusolverRfUnitDiagonal_t* diagonal)    \
  X(cusolverRfSetNumericProperties, __LOCKSTEP_RF, double zero, double boost)                                          \
  X(cusolverRfGetNumericProperties, __LOCKSTEP_RF, double* zero, double* boost)                                        \
  X(cusolverRfGetNumericBoostReport, __LOCKSTEP_RF, cusolverRfNumericBoostReport_t* report)                            \
  X(cusolverRfSetAlgs, __LOCKSTEP_RF, cusolverRfFactorization_t factoring, cusolverRfTriangularSolve_t solving)        \
  X(cusolverRfGetAlgs, __LOCKSTEP_RF, cusolverRfFactorization_t* factoring, cusolverRfTriangularSolve_t* solving)      \
  X(cusolverRfSetResetValuesFastMode, __LOCKSTEP_RF, cusolverRfResetValuesFastMode_t mode)                             \
  X(cusolverRfGetResetValuesFastMode, __LOCKSTEP_RF, cusolverRfResetValuesFastMode_t* mode)                            \
  X(cusolverRfSetupHost, int n, __LOCKSTEP_RF_MATRIX(A), __LOCKSTEP_RF_FACTORS)                                        \
  X(cusolverRfSetupDevice, int n, __LOCKSTEP_RF_MATRIX(A), __LOCKSTEP_RF_FACTORS)                                      \
  X(cusolverRfResetValues, int n, __LOCKSTEP_RF_MATRIX(A), int* p, int* q, __LOCKSTEP_RF)                              \
  X(cusolverRfAnalyze, __LOCKSTEP_RF)                                                                                  \
  X(cusolverRfRefactor, __LOCKSTEP_RF)                                                                                 \
  X(cusolverRfSolve, __LOCKSTEP_RF, int* p, int* q, int nrhs, double* temporary, int ldt, double* XF, int ldxf)

#define __LOCKSTEP_RF_RESULT int*, int**, int**, double**
#define __LOCKSTEP_RF_UNSUPPORTED(X)                                                                                   \
  X(cusolverRfAccessBundledFactorsDevice, __LOCKSTEP_RF, __LOCKSTEP_RF_RESULT)                                         \
  X(cusolverRfExtractBundledFactorsHost, __LOCKSTEP_RF, __LOCKSTEP_RF_RESULT)                                          \
  X(cusolverRfExtractSplitFactorsHost, __LOCKSTEP_RF, __LOCKSTEP_RF_RESULT, __LOCKSTEP_RF_RESULT)                      \
  X(cusolverRfBatchSetupHost, int, int, int, int*, int*, double*[], __LOCKSTEP_RF_FACTORS)                             \
  X(cusolverRfBatchResetValues, int, int, int, int*, int*, double*[], int*, int*, __LOCKSTEP_RF)                       \
  X(cusolverRfBatchAnalyze, __LOCKSTEP_RF)                                                                             \
  X(cusolverRfBatchRefactor, __LOCKSTEP_RF)                                                                            \
  X(cusolverRfBatchSolve, __LOCKSTEP_RF, int*, int*, int, double*, int, double*[], int)                                \
  X(cusolverRfBatchZeroPivot, __LOCKSTEP_RF, int*)
/* clang-format on */

#define LOCKSTEP_CUSOLVER_DECLARE(name, ...) LOCKSTEP_API cusolverStatus_t name(__VA_ARGS__);
