/* cuBLAS's routines for banded, packed and Hermitian matrices, its rotations, and more for batches, as
   X(name, routine, parameters...). T is the element, R its real type and I the integer. */
#pragma once

#include "blas_functions.h"

/* clang-format off */
#define __LOCKSTEP_X_BETA_Y(I, T) const T* x, I incx, const T* beta, T* y, I incy
#define __LOCKSTEP_RANK_K(I) cublasFillMode_t uplo, cublasOperation_t trans, I n, I k

/* H is s for real symmetric matrices and h for Hermitian ones. */
#define __LOCKSTEP_BLAS_SELF_ADJOINT(X, I, P, H, T, R)                                                                 \
  X(P##H##bmv, hbmv, cublasFillMode_t uplo, I n, I k, const T* alpha, const T* A, I lda, __LOCKSTEP_X_BETA_Y(I, T))    \
  X(P##H##pmv, hpmv, cublasFillMode_t uplo, I n, const T* alpha, const T* AP, __LOCKSTEP_X_BETA_Y(I, T))               \
  X(P##H##pr, hpr, cublasFillMode_t uplo, I n, const R* alpha, const T* x, I incx, T* AP)                              \
  X(P##H##pr2, hpr2, cublasFillMode_t uplo, I n, const T* alpha, const T* x, I incx, const T* y, I incy, T* AP)

#define __LOCKSTEP_BLAS_STORED(X, I, P, T, R)                                                                          \
  X(P##rotg, rotg, T* a, T* b, R* c, T* s)                                                                             \
  X(P##gbmv, gbmv, cublasOperation_t trans, I m, I n, I kl, I ku, const T* alpha, const T* A, I lda,                   \
    __LOCKSTEP_X_BETA_Y(I, T))                                                                                         \
  X(P##tbmv, banded_triangle<false>, __LOCKSTEP_TRIANGLE, I n, I k, const T* A, I lda, T* x, I incx)                   \
  X(P##tbsv, banded_triangle<true>, __LOCKSTEP_TRIANGLE, I n, I k, const T* A, I lda, T* x, I incx)                    \
  X(P##tpmv, packed_triangle<false>, __LOCKSTEP_TRIANGLE, I n, const T* AP, T* x, I incx)                              \
  X(P##tpsv, packed_triangle<true>, __LOCKSTEP_TRIANGLE, I n, const T* AP, T* x, I incx)                               \
  X(P##syr, syr<false>, cublasFillMode_t uplo, I n, const T* alpha, const T* x, I incx, T* A, I lda)                   \
  X(P##syr2, syr2<false>, cublasFillMode_t uplo, I n, const T* alpha, const T* x, I incx, const T* y, I incy, T* A,    \
    I lda)                                                                                                             \
  X(P##tpttr, tpttr, cublasFillMode_t uplo, int n, const T* AP, T* A, int lda)                                         \
  X(P##trttp, trttp, cublasFillMode_t uplo, int n, const T* A, int lda, T* AP)                                         \
  X(P##gemvBatched, gemv_batched, cublasOperation_t trans, I m, I n, const T* alpha, const T* const A[], I lda,        \
    const T* const x[], I incx, const T* beta, T* const y[], I incy, I batchCount)                                     \
  X(P##gemvStridedBatched, gemv_strided, cublasOperation_t trans, I m, I n, const T* alpha, const T* A, I lda,         \
    long long strideA, const T* x, I incx, long long stridex, const T* beta, T* y, I incy, long long stridey,          \
    I batchCount)                                                                                                      \
  X(P##syr2k, syr2k, __LOCKSTEP_RANK_K(I), const T* alpha, const T* A, I lda, const T* B, I ldb, const T* beta, T* C,  \
    I ldc)                                                                                                             \
  X(P##syrkx, syrkx, __LOCKSTEP_RANK_K(I), const T* alpha, const T* A, I lda, const T* B, I ldb, const T* beta, T* C,  \
    I ldc)                                                                                                             \
  X(P##trmm, trmm, cublasSideMode_t side, __LOCKSTEP_TRIANGLE, I m, I n, const T* alpha, const T* A, I lda,            \
    const T* B, I ldb, T* C, I ldc)                                                                                    \
  X(P##matinvBatched, matinv_batched, int n, const T* const A[], int lda, T* const Ainv[], int lda_inv, int* info,     \
    int batchSize)                                                                                                     \
  X(P##geqrfBatched, geqrf_batched, int m, int n, T* const A[], int lda, T* const tau[], int* info, int batchSize)     \
  X(P##gelsBatched, gels_batched, cublasOperation_t trans, int m, int n, int nrhs, T* const A[], int lda,              \
    T* const C[], int ldc, int* info, int* devInfoArray, int batchSize)

#define __LOCKSTEP_BLAS_STORED_REAL(X, I, P, T)                                                                        \
  X(P##rotm, rotm, I n, T* x, I incx, T* y, I incy, const T* param)                                                    \
  X(P##rotmg, rotmg, T* d1, T* d2, T* x1, const T* y1, T* param)

#define __LOCKSTEP_BLAS_HERMITIAN(X, I, P, Pr, T, R)                                                                   \
  X(P##rot, rot<false>, I n, T* x, I incx, T* y, I incy, const R* c, const T* s)                                       \
  X(Pr##rot, rot<true>, I n, T* x, I incx, T* y, I incy, const R* c, const R* s)                                       \
  X(P##symv, symv<false>, cublasFillMode_t uplo, I n, const T* alpha, const T* A, I lda, __LOCKSTEP_X_BETA_Y(I, T))    \
  X(P##hemv, symv<true>, cublasFillMode_t uplo, I n, const T* alpha, const T* A, I lda, __LOCKSTEP_X_BETA_Y(I, T))     \
  X(P##her, syr<true>, cublasFillMode_t uplo, I n, const R* alpha, const T* x, I incx, T* A, I lda)                    \
  X(P##her2, syr2<true>, cublasFillMode_t uplo, I n, const T* alpha, const T* x, I incx, const T* y, I incy, T* A,     \
    I lda)                                                                                                             \
  X(P##hemm, hemm, cublasSideMode_t side, cublasFillMode_t uplo, I m, I n, const T* alpha, const T* A, I lda,          \
    const T* B, I ldb, const T* beta, T* C, I ldc)                                                                     \
  X(P##herk, herk, __LOCKSTEP_RANK_K(I), const R* alpha, const T* A, I lda, const R* beta, T* C, I ldc)                \
  X(P##her2k, her2k, __LOCKSTEP_RANK_K(I), const T* alpha, const T* A, I lda, const T* B, I ldb, const R* beta, T* C,  \
    I ldc)                                                                                                             \
  X(P##herkx, herkx, __LOCKSTEP_RANK_K(I), const T* alpha, const T* A, I lda, const T* B, I ldb, const R* beta, T* C,  \
    I ldc)

#define __LOCKSTEP_BLAS_STRUCTURED(X, I)                                                                               \
  __LOCKSTEP_BLAS_STORED(X, I, S, float, float)                                                                        \
  __LOCKSTEP_BLAS_STORED(X, I, D, double, double)                                                                      \
  __LOCKSTEP_BLAS_STORED(X, I, C, cuComplex, float)                                                                    \
  __LOCKSTEP_BLAS_STORED(X, I, Z, cuDoubleComplex, double)                                                             \
  __LOCKSTEP_BLAS_SELF_ADJOINT(X, I, S, s, float, float)                                                               \
  __LOCKSTEP_BLAS_SELF_ADJOINT(X, I, D, s, double, double)                                                             \
  __LOCKSTEP_BLAS_SELF_ADJOINT(X, I, C, h, cuComplex, float)                                                           \
  __LOCKSTEP_BLAS_SELF_ADJOINT(X, I, Z, h, cuDoubleComplex, double)                                                    \
  __LOCKSTEP_BLAS_STORED_REAL(X, I, S, float)                                                                          \
  __LOCKSTEP_BLAS_STORED_REAL(X, I, D, double)                                                                         \
  __LOCKSTEP_BLAS_HERMITIAN(X, I, C, Cs, cuComplex, float)                                                             \
  __LOCKSTEP_BLAS_HERMITIAN(X, I, Z, Zd, cuDoubleComplex, double)
/* clang-format on */
