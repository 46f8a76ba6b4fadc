/* cuBLAS's routines, as X(name, routine, parameters...). T is the element, R its real type and I the integer. */
#pragma once

/* clang-format off */
#define __LOCKSTEP_GEMM_SHAPE(I) cublasOperation_t transa, cublasOperation_t transb, I m, I n, I k
#define __LOCKSTEP_TRIANGLE cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag

#define __LOCKSTEP_BLAS_PRODUCTS(X, I, P, T)                                                                           \
  X(P##gemm, gemm, __LOCKSTEP_GEMM_SHAPE(I), const T* alpha, const T* A, I lda, const T* B, I ldb, const T* beta,      \
    T* C, I ldc)                                                                                                       \
  X(P##gemmBatched, gemm_batched, __LOCKSTEP_GEMM_SHAPE(I), const T* alpha, const T* const A[], I lda,                 \
    const T* const B[], I ldb, const T* beta, T* const C[], I ldc, I batchCount)                                       \
  X(P##gemmStridedBatched, gemm_strided, __LOCKSTEP_GEMM_SHAPE(I), const T* alpha, const T* A, I lda,                  \
    long long strideA, const T* B, I ldb, long long strideB, const T* beta, T* C, I ldc, long long strideC,            \
    I batchCount)

/* Names start with P, with Ip if the result is an index, and with Q if it is real. */
#define __LOCKSTEP_BLAS_ANY(X, I, P, Ip, Q, T, R)                                                                      \
  X(Ip##amax, amax, I n, const T* x, I incx, I* result)                                                                \
  X(Ip##amin, amin, I n, const T* x, I incx, I* result)                                                                \
  X(Q##asum, asum, I n, const T* x, I incx, R* result)                                                                 \
  X(Q##nrm2, nrm2, I n, const T* x, I incx, R* result)                                                                 \
  X(P##axpy, axpy, I n, const T* alpha, const T* x, I incx, T* y, I incy)                                              \
  X(P##copy, copy, I n, const T* x, I incx, T* y, I incy)                                                              \
  X(P##scal, scal, I n, const T* alpha, T* x, I incx)                                                                  \
  X(P##swap, swap, I n, T* x, I incx, T* y, I incy)                                                                    \
  X(P##gemv, gemv, cublasOperation_t trans, I m, I n, const T* alpha, const T* A, I lda, const T* x, I incx,           \
    const T* beta, T* y, I incy)                                                                                       \
  X(P##trsv, trsv, __LOCKSTEP_TRIANGLE, I n, const T* A, I lda, T* x, I incx)                                          \
  X(P##trmv, trmv, __LOCKSTEP_TRIANGLE, I n, const T* A, I lda, T* x, I incx)                                          \
  __LOCKSTEP_BLAS_PRODUCTS(X, I, P, T)                                                                                 \
  X(P##symm, symm, cublasSideMode_t side, cublasFillMode_t uplo, I m, I n, const T* alpha, const T* A, I lda,          \
    const T* B, I ldb, const T* beta, T* C, I ldc)                                                                     \
  X(P##syrk, syrk, cublasFillMode_t uplo, cublasOperation_t trans, I n, I k, const T* alpha, const T* A, I lda,        \
    const T* beta, T* C, I ldc)                                                                                        \
  X(P##trsm, trsm, cublasSideMode_t side, __LOCKSTEP_TRIANGLE, I m, I n, const T* alpha, const T* A, I lda, T* B,      \
    I ldb)                                                                                                             \
  X(P##trsmBatched, trsm_batched, cublasSideMode_t side, __LOCKSTEP_TRIANGLE, I m, I n, const T* alpha,                \
    const T* const A[], I lda, T* const B[], I ldb, I batchCount)                                                      \
  X(P##geam, geam, cublasOperation_t transa, cublasOperation_t transb, I m, I n, const T* alpha, const T* A, I lda,    \
    const T* beta, const T* B, I ldb, T* C, I ldc)                                                                     \
  X(P##dgmm, dgmm, cublasSideMode_t side, I m, I n, const T* A, I lda, const T* x, I incx, T* C, I ldc)                \
  X(P##getrfBatched, getrf_batched, int n, T* const A[], int lda, int* pivots, int* info, int batchCount)              \
  X(P##getrsBatched, getrs_batched, cublasOperation_t trans, int n, int nrhs, const T* const A[], int lda,             \
    const int* pivots, T* const B[], int ldb, int* info, int batchCount)                                               \
  X(P##getriBatched, getri_batched, int n, const T* const A[], int lda, const int* pivots, T* const C[], int ldc,      \
    int* info, int batchCount)

#define __LOCKSTEP_BLAS_PAIRS(X, I, P, suffix, T, dot_routine, ger_routine)                                            \
  X(P##dot##suffix, dot_routine, I n, const T* x, I incx, const T* y, I incy, T* result)                               \
  X(P##ger##suffix, ger_routine, I m, I n, const T* alpha, const T* x, I incx, const T* y, I incy, T* A, I lda)

#define __LOCKSTEP_BLAS_REAL(X, I, P, Ip, T)                                                                           \
  __LOCKSTEP_BLAS_ANY(X, I, P, Ip, P, T, T)                                                                            \
  __LOCKSTEP_BLAS_PAIRS(X, I, P, , T, dotu, geru)                                                                      \
  X(P##rot, rot, I n, T* x, I incx, T* y, I incy, const T* c, const T* s)                                              \
  X(P##gemmGroupedBatched, gemm_grouped, const cublasOperation_t transa[], const cublasOperation_t transb[],           \
    const I m[], const I n[], const I k[], const T alpha[], const T* const A[], const I lda[], const T* const B[],     \
    const I ldb[], const T beta[], T* const C[], const I ldc[], I groupCount, const I groupSize[])                     \
  X(P##symv, symv, cublasFillMode_t uplo, I n, const T* alpha, const T* A, I lda, const T* x, I incx, const T* beta,   \
    T* y, I incy)

#define __LOCKSTEP_BLAS_COMPLEX(X, I, P, Ip, Q, Pr, T, R)                                                              \
  __LOCKSTEP_BLAS_ANY(X, I, P, Ip, Q, T, R)                                                                            \
  __LOCKSTEP_BLAS_PAIRS(X, I, P, u, T, dotu, geru)                                                                     \
  __LOCKSTEP_BLAS_PAIRS(X, I, P, c, T, dotc, gerc)                                                                     \
  X(P##gemm3m, gemm, __LOCKSTEP_GEMM_SHAPE(I), const T* alpha, const T* A, I lda, const T* B, I ldb, const T* beta,    \
    T* C, I ldc)                                                                                                       \
  X(Pr##scal, scal, I n, const R* alpha, T* x, I incx)

#define __LOCKSTEP_BLAS_FUNCTIONS(X, I)                                                                                \
  __LOCKSTEP_BLAS_REAL(X, I, S, Is, float)                                                                             \
  __LOCKSTEP_BLAS_REAL(X, I, D, Id, double)                                                                            \
  __LOCKSTEP_BLAS_COMPLEX(X, I, C, Ic, Sc, Cs, cuComplex, float)                                                       \
  __LOCKSTEP_BLAS_COMPLEX(X, I, Z, Iz, Dz, Zd, cuDoubleComplex, double)                                                \
  X(AxpyEx, axpy_ex, I n, const void* alpha, cudaDataType alphaType, const void* x, cudaDataType xType, I incx,        \
    void* y, cudaDataType yType, I incy, cudaDataType executionType)                                                   \
  X(ScalEx, scal_ex, I n, const void* alpha, cudaDataType alphaType, void* x, cudaDataType xType, I incx,              \
    cudaDataType executionType)                                                                                        \
  X(Nrm2Ex, nrm2_ex, I n, const void* x, cudaDataType xType, I incx, void* result, cudaDataType resultType,            \
    cudaDataType executionType)                                                                                        \
  X(DotcEx, dot_ex<true>, I n, const void* x, cudaDataType xType, I incx, const void* y, cudaDataType yType, I incy,   \
    void* result, cudaDataType resultType, cudaDataType executionType)                                                 \
  X(Cgemm3mBatched, gemm_batched, __LOCKSTEP_GEMM_SHAPE(I), const cuComplex* alpha, const cuComplex* const A[], I lda, \
    const cuComplex* const B[], I ldb, const cuComplex* beta, cuComplex* const C[], I ldc, I batchCount)               \
  X(Cgemm3mStridedBatched, gemm_strided, __LOCKSTEP_GEMM_SHAPE(I), const cuComplex* alpha, const cuComplex* A, I lda,  \
    long long strideA, const cuComplex* B, I ldb, long long strideB, const cuComplex* beta, cuComplex* C, I ldc,       \
    long long strideC, I batchCount)                                                                                   \
  X(DotEx, dot_ex<false>, I n, const void* x, cudaDataType xType, I incx, const void* y, cudaDataType yType, I incy,   \
    void* result, cudaDataType resultType, cudaDataType executionType)                                                 \
  X(SgemmEx, sgemm_ex, __LOCKSTEP_GEMM_SHAPE(I), const float* alpha, const void* A, cudaDataType Atype, I lda,         \
    const void* B, cudaDataType Btype, I ldb, const float* beta, void* C, cudaDataType Ctype, I ldc)                   \
  X(GemmEx, gemm_ex, __LOCKSTEP_GEMM_SHAPE(I), const void* alpha, const void* A, cudaDataType Atype, I lda,            \
    const void* B, cudaDataType Btype, I ldb, const void* beta, void* C, cudaDataType Ctype, I ldc,                    \
    cublasComputeType_t computeType, cublasGemmAlgo_t algo)                                                            \
  X(GemmBatchedEx, gemm_batched_ex, __LOCKSTEP_GEMM_SHAPE(I), const void* alpha, const void* const A[],                \
    cudaDataType Atype, I lda, const void* const B[], cudaDataType Btype, I ldb, const void* beta, void* const C[],    \
    cudaDataType Ctype, I ldc, I batchCount, cublasComputeType_t computeType, cublasGemmAlgo_t algo)                   \
  X(GemmStridedBatchedEx, gemm_strided_ex, __LOCKSTEP_GEMM_SHAPE(I), const void* alpha, const void* A,                 \
    cudaDataType Atype, I lda, long long strideA, const void* B, cudaDataType Btype, I ldb, long long strideB,         \
    const void* beta, void* C, cudaDataType Ctype, I ldc, long long strideC, I batchCount,                             \
    cublasComputeType_t computeType, cublasGemmAlgo_t algo)
/* clang-format on */
