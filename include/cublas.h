/* The commonest functions of cuBLAS's legacy API, which has no handle, on top of the present one. Plain C. */
#ifndef CUBLAS_H_
#define CUBLAS_H_

#ifdef CUBLAS_V2_H_
#error "It is an error to include both cublas.h and cublas_v2.h"
#endif

#include "cublas_api.h"
#include "cuda_runtime.h"

#define cublasStatus cublasStatus_t

/* One of each for the whole program. */
__attribute__((weak)) cublasHandle_t __lockstep_legacy_handle;
__attribute__((weak)) cublasStatus_t __lockstep_legacy_error;

static inline cublasStatus_t cublasInit(void) {
  return __lockstep_legacy_handle ? CUBLAS_STATUS_SUCCESS : cublasCreate_v2(&__lockstep_legacy_handle);
}

static inline cublasStatus_t cublasShutdown(void) {
  if (__lockstep_legacy_handle) cublasDestroy_v2(__lockstep_legacy_handle);
  __lockstep_legacy_handle = 0;
  return CUBLAS_STATUS_SUCCESS;
}

static inline cublasStatus_t cublasGetError(void) {
  const cublasStatus_t status = __lockstep_legacy_error;
  __lockstep_legacy_error = CUBLAS_STATUS_SUCCESS;
  return status;
}

static inline cublasStatus_t cublasAlloc(int n, int elemSize, void** pointer) {
  if (n <= 0 || elemSize <= 0) return CUBLAS_STATUS_INVALID_VALUE;
  return cudaMalloc(pointer, (size_t)n * (size_t)elemSize) ? CUBLAS_STATUS_ALLOC_FAILED : CUBLAS_STATUS_SUCCESS;
}

static inline cublasStatus_t cublasFree(void* pointer) {
  return cudaFree(pointer) ? CUBLAS_STATUS_INTERNAL_ERROR : CUBLAS_STATUS_SUCCESS;
}

static inline cublasStatus_t cublasSetKernelStream(cudaStream_t stream) {
  cublasInit();
  return cublasSetStream_v2(__lockstep_legacy_handle, stream);
}

static inline cublasStatus_t __lockstep_legacy_GetVersion(int* version) { return cublasGetVersion_v2(0, version); }

/* The letter's place among the capitals, in either case. Any other gives a value that each routine refuses. */
static inline int __lockstep_legacy_choice(char letter, const char* capitals) {
  int at = 0;
  while (capitals[at] && capitals[at] != (letter & ~32)) ++at;
  return capitals[at] ? at : -1;
}

/* clang-format off */
#define __LOCKSTEP_OP(letter) (cublasOperation_t)__lockstep_legacy_choice(letter, "NTC")
#define __LOCKSTEP_UPLO (cublasFillMode_t)__lockstep_legacy_choice(uplo, "LU")
#define __LOCKSTEP_SIDE (cublasSideMode_t)__lockstep_legacy_choice(side, "LR")
#define __LOCKSTEP_SHAPE __LOCKSTEP_UPLO, __LOCKSTEP_OP(trans), (cublasDiagType_t)__lockstep_legacy_choice(diag, "NU")

#define __LOCKSTEP_LEGACY(name, parameters, ...)                                                                       \
  static inline void __lockstep_legacy_##name parameters {                                                             \
    cublasInit();                                                                                                      \
    __lockstep_legacy_error = cublas##name(__lockstep_legacy_handle, __VA_ARGS__);                                     \
  }
#define __LOCKSTEP_LEGACY_VALUE(T, name, parameters, ...)                                                              \
  static inline T __lockstep_legacy_##name parameters {                                                                \
    T result = {0};                                                                                                    \
    cublasInit();                                                                                                      \
    __lockstep_legacy_error = cublas##name(__lockstep_legacy_handle, __VA_ARGS__, &result);                            \
    return result;                                                                                                     \
  }

#define __LOCKSTEP_LEGACY_ANY(P, I, Q, T, R)                                                                           \
  __LOCKSTEP_LEGACY_VALUE(int, I##amax, (int n, const T* x, int incx), n, x, incx)                                     \
  __LOCKSTEP_LEGACY_VALUE(int, I##amin, (int n, const T* x, int incx), n, x, incx)                                     \
  __LOCKSTEP_LEGACY_VALUE(R, Q##asum, (int n, const T* x, int incx), n, x, incx)                                       \
  __LOCKSTEP_LEGACY_VALUE(R, Q##nrm2, (int n, const T* x, int incx), n, x, incx)                                       \
  __LOCKSTEP_LEGACY(P##axpy, (int n, T alpha, const T* x, int incx, T* y, int incy), n, &alpha, x, incx, y, incy)      \
  __LOCKSTEP_LEGACY(P##copy, (int n, const T* x, int incx, T* y, int incy), n, x, incx, y, incy)                       \
  __LOCKSTEP_LEGACY(P##scal, (int n, T alpha, T* x, int incx), n, &alpha, x, incx)                                     \
  __LOCKSTEP_LEGACY(P##swap, (int n, T* x, int incx, T* y, int incy), n, x, incx, y, incy)                             \
  __LOCKSTEP_LEGACY(P##gemv, (char trans, int m, int n, T alpha, const T* A, int lda, const T* x, int incx, T beta,    \
    T* y, int incy), __LOCKSTEP_OP(trans), m, n, &alpha, A, lda, x, incx, &beta, y, incy)                              \
  __LOCKSTEP_LEGACY(P##trmv, (char uplo, char trans, char diag, int n, const T* A, int lda, T* x, int incx),           \
    __LOCKSTEP_SHAPE, n, A, lda, x, incx)                                                                              \
  __LOCKSTEP_LEGACY(P##trsv, (char uplo, char trans, char diag, int n, const T* A, int lda, T* x, int incx),           \
    __LOCKSTEP_SHAPE, n, A, lda, x, incx)                                                                              \
  __LOCKSTEP_LEGACY(P##gemm, (char transa, char transb, int m, int n, int k, T alpha, const T* A, int lda, const T* B, \
    int ldb, T beta, T* C, int ldc),                                                                                   \
    __LOCKSTEP_OP(transa), __LOCKSTEP_OP(transb), m, n, k, &alpha, A, lda, B, ldb, &beta, C, ldc)                      \
  __LOCKSTEP_LEGACY(P##symm, (char side, char uplo, int m, int n, T alpha, const T* A, int lda, const T* B, int ldb,   \
    T beta, T* C, int ldc), __LOCKSTEP_SIDE, __LOCKSTEP_UPLO, m, n, &alpha, A, lda, B, ldb, &beta, C, ldc)             \
  __LOCKSTEP_LEGACY(P##syrk, (char uplo, char trans, int n, int k, T alpha, const T* A, int lda, T beta, T* C,         \
    int ldc), __LOCKSTEP_UPLO, __LOCKSTEP_OP(trans), n, k, &alpha, A, lda, &beta, C, ldc)                              \
  __LOCKSTEP_LEGACY(P##trmm, (char side, char uplo, char trans, char diag, int m, int n, T alpha, const T* A, int lda, \
    T* B, int ldb), __LOCKSTEP_SIDE, __LOCKSTEP_SHAPE, m, n, &alpha, A, lda, B, ldb, B, ldb)                           \
  __LOCKSTEP_LEGACY(P##trsm, (char side, char uplo, char trans, char diag, int m, int n, T alpha, const T* A, int lda, \
    T* B, int ldb), __LOCKSTEP_SIDE, __LOCKSTEP_SHAPE, m, n, &alpha, A, lda, B, ldb)

#define __LOCKSTEP_LEGACY_PAIRS(P, suffix, T)                                                                          \
  __LOCKSTEP_LEGACY_VALUE(T, P##dot##suffix, (int n, const T* x, int incx, const T* y, int incy), n, x, incx, y, incy) \
  __LOCKSTEP_LEGACY(P##ger##suffix, (int m, int n, T alpha, const T* x, int incx, const T* y, int incy, T* A,          \
    int lda), m, n, &alpha, x, incx, y, incy, A, lda)

#define __LOCKSTEP_LEGACY_REAL(P, I, T)                                                                                \
  __LOCKSTEP_LEGACY_ANY(P, I, P, T, T)                                                                                 \
  __LOCKSTEP_LEGACY_PAIRS(P, , T)                                                                                      \
  __LOCKSTEP_LEGACY(P##rot, (int n, T* x, int incx, T* y, int incy, T c, T s), n, x, incx, y, incy, &c, &s)            \
  __LOCKSTEP_LEGACY(P##symv, (char uplo, int n, T alpha, const T* A, int lda, const T* x, int incx, T beta, T* y,      \
    int incy), __LOCKSTEP_UPLO, n, &alpha, A, lda, x, incx, &beta, y, incy)

#define __LOCKSTEP_LEGACY_COMPLEX(P, I, Q, T, R)                                                                       \
  __LOCKSTEP_LEGACY_ANY(P, I, Q, T, R)                                                                                 \
  __LOCKSTEP_LEGACY_PAIRS(P, u, T)                                                                                     \
  __LOCKSTEP_LEGACY_PAIRS(P, c, T)

__LOCKSTEP_LEGACY_REAL(S, Is, float)
__LOCKSTEP_LEGACY_REAL(D, Id, double)
__LOCKSTEP_LEGACY_COMPLEX(C, Ic, Sc, cuComplex, float)
__LOCKSTEP_LEGACY_COMPLEX(Z, Iz, Dz, cuDoubleComplex, double)
/* clang-format on */

/* The present API has the same names. */
#define cublasIsamax __lockstep_legacy_Isamax
#define cublasIsamin __lockstep_legacy_Isamin
#define cublasSasum __lockstep_legacy_Sasum
#define cublasSnrm2 __lockstep_legacy_Snrm2
#define cublasSaxpy __lockstep_legacy_Saxpy
#define cublasScopy __lockstep_legacy_Scopy
#define cublasSscal __lockstep_legacy_Sscal
#define cublasSswap __lockstep_legacy_Sswap
#define cublasSgemv __lockstep_legacy_Sgemv
#define cublasStrmv __lockstep_legacy_Strmv
#define cublasStrsv __lockstep_legacy_Strsv
#define cublasSgemm __lockstep_legacy_Sgemm
#define cublasSsymm __lockstep_legacy_Ssymm
#define cublasSsyrk __lockstep_legacy_Ssyrk
#define cublasStrmm __lockstep_legacy_Strmm
#define cublasStrsm __lockstep_legacy_Strsm
#define cublasSdot __lockstep_legacy_Sdot
#define cublasSger __lockstep_legacy_Sger
#define cublasSrot __lockstep_legacy_Srot
#define cublasSsymv __lockstep_legacy_Ssymv
#define cublasIdamax __lockstep_legacy_Idamax
#define cublasIdamin __lockstep_legacy_Idamin
#define cublasDasum __lockstep_legacy_Dasum
#define cublasDnrm2 __lockstep_legacy_Dnrm2
#define cublasDaxpy __lockstep_legacy_Daxpy
#define cublasDcopy __lockstep_legacy_Dcopy
#define cublasDscal __lockstep_legacy_Dscal
#define cublasDswap __lockstep_legacy_Dswap
#define cublasDgemv __lockstep_legacy_Dgemv
#define cublasDtrmv __lockstep_legacy_Dtrmv
#define cublasDtrsv __lockstep_legacy_Dtrsv
#define cublasDgemm __lockstep_legacy_Dgemm
#define cublasDsymm __lockstep_legacy_Dsymm
#define cublasDsyrk __lockstep_legacy_Dsyrk
#define cublasDtrmm __lockstep_legacy_Dtrmm
#define cublasDtrsm __lockstep_legacy_Dtrsm
#define cublasDdot __lockstep_legacy_Ddot
#define cublasDger __lockstep_legacy_Dger
#define cublasDrot __lockstep_legacy_Drot
#define cublasDsymv __lockstep_legacy_Dsymv
#define cublasIcamax __lockstep_legacy_Icamax
#define cublasIcamin __lockstep_legacy_Icamin
#define cublasScasum __lockstep_legacy_Scasum
#define cublasScnrm2 __lockstep_legacy_Scnrm2
#define cublasCaxpy __lockstep_legacy_Caxpy
#define cublasCcopy __lockstep_legacy_Ccopy
#define cublasCscal __lockstep_legacy_Cscal
#define cublasCswap __lockstep_legacy_Cswap
#define cublasCgemv __lockstep_legacy_Cgemv
#define cublasCtrmv __lockstep_legacy_Ctrmv
#define cublasCtrsv __lockstep_legacy_Ctrsv
#define cublasCgemm __lockstep_legacy_Cgemm
#define cublasCsymm __lockstep_legacy_Csymm
#define cublasCsyrk __lockstep_legacy_Csyrk
#define cublasCtrmm __lockstep_legacy_Ctrmm
#define cublasCtrsm __lockstep_legacy_Ctrsm
#define cublasCdotu __lockstep_legacy_Cdotu
#define cublasCdotc __lockstep_legacy_Cdotc
#define cublasCgeru __lockstep_legacy_Cgeru
#define cublasCgerc __lockstep_legacy_Cgerc
#define cublasIzamax __lockstep_legacy_Izamax
#define cublasIzamin __lockstep_legacy_Izamin
#define cublasDzasum __lockstep_legacy_Dzasum
#define cublasDznrm2 __lockstep_legacy_Dznrm2
#define cublasZaxpy __lockstep_legacy_Zaxpy
#define cublasZcopy __lockstep_legacy_Zcopy
#define cublasZscal __lockstep_legacy_Zscal
#define cublasZswap __lockstep_legacy_Zswap
#define cublasZgemv __lockstep_legacy_Zgemv
#define cublasZtrmv __lockstep_legacy_Ztrmv
#define cublasZtrsv __lockstep_legacy_Ztrsv
#define cublasZgemm __lockstep_legacy_Zgemm
#define cublasZsymm __lockstep_legacy_Zsymm
#define cublasZsyrk __lockstep_legacy_Zsyrk
#define cublasZtrmm __lockstep_legacy_Ztrmm
#define cublasZtrsm __lockstep_legacy_Ztrsm
#define cublasZdotu __lockstep_legacy_Zdotu
#define cublasZdotc __lockstep_legacy_Zdotc
#define cublasZgeru __lockstep_legacy_Zgeru
#define cublasZgerc __lockstep_legacy_Zgerc
#define cublasGetVersion __lockstep_legacy_GetVersion

#endif
