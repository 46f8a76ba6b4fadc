/* The functions of cuSOLVER that Lockstep has, as X(name, parameters...). */
#pragma once

/* clang-format off */
#define __LOCKSTEP_SOLVER_JACOBI(X, Name, name)                                                                        \
  X(cusolverDnCreate##Name##Info, name##Info_t* info)                                                                  \
  X(cusolverDnDestroy##Name##Info, name##Info_t info)                                                                  \
  X(cusolverDnX##name##SetTolerance, name##Info_t info, double tolerance)                                              \
  X(cusolverDnX##name##SetMaxSweeps, name##Info_t info, int sweeps)                                                    \
  X(cusolverDnX##name##SetSortEig, name##Info_t info, int sorts)                                                       \
  X(cusolverDnX##name##GetResidual, cusolverDnHandle_t handle, name##Info_t info, double* residual)                    \
  X(cusolverDnX##name##GetSweeps, cusolverDnHandle_t handle, name##Info_t info, int* sweeps)

#define __LOCKSTEP_SOLVER_HANDLES(X)                                                                                   \
  X(cusolverDnCreate, cusolverDnHandle_t* handle)                                                                      \
  X(cusolverDnDestroy, cusolverDnHandle_t handle)                                                                      \
  X(cusolverDnSetStream, cusolverDnHandle_t handle, cudaStream_t stream)                                               \
  X(cusolverDnGetStream, cusolverDnHandle_t handle, cudaStream_t* stream)                                              \
  X(cusolverDnSetDeterministicMode, cusolverDnHandle_t handle, cusolverDeterministicMode_t mode)                       \
  X(cusolverDnGetDeterministicMode, cusolverDnHandle_t handle, cusolverDeterministicMode_t* mode)                      \
  X(cusolverDnCreateParams, cusolverDnParams_t* params)                                                                \
  X(cusolverDnDestroyParams, cusolverDnParams_t params)                                                                \
  X(cusolverDnSetAdvOptions, cusolverDnParams_t params, cusolverDnFunction_t function, cusolverAlgMode_t algo)         \
  __LOCKSTEP_SOLVER_JACOBI(X, Syevj, syevj)                                                                            \
  __LOCKSTEP_SOLVER_JACOBI(X, Gesvdj, gesvdj)

#define __LOCKSTEP_DN cusolverDnHandle_t handle
#define __LOCKSTEP_DN_WORK(T) T* work, int lwork, int* info

/* P is the letter of the type T, and R is its real type. Q and H start the names for orthogonal and symmetric
   matrices. The argument K is const in a query for the size of the workspace. */
#define __LOCKSTEP_ORMQR(K, T) __LOCKSTEP_DN, cublasSideMode_t side, cublasOperation_t trans, int m, int n, int k,     \
    const T* A, int lda, const T* tau, K T* C, int ldc
#define __LOCKSTEP_SOLVER_FACTORS(X, P, Q, T)                                                                          \
  X(cusolverDn##P##getrf_bufferSize, __LOCKSTEP_DN, int m, int n, T* A, int lda, int* lwork)                           \
  X(cusolverDn##P##getrf, __LOCKSTEP_DN, int m, int n, T* A, int lda, T* work, int* ipiv, int* info)                   \
  X(cusolverDn##P##getrs, __LOCKSTEP_DN, cublasOperation_t trans, int n, int nrhs, const T* A, int lda,                \
    const int* ipiv, T* B, int ldb, int* info)                                                                         \
  X(cusolverDn##P##potrf_bufferSize, __LOCKSTEP_DN, cublasFillMode_t uplo, int n, T* A, int lda, int* lwork)           \
  X(cusolverDn##P##potrf, __LOCKSTEP_DN, cublasFillMode_t uplo, int n, T* A, int lda, __LOCKSTEP_DN_WORK(T))           \
  X(cusolverDn##P##potri_bufferSize, __LOCKSTEP_DN, cublasFillMode_t uplo, int n, T* A, int lda, int* lwork)           \
  X(cusolverDn##P##potri, __LOCKSTEP_DN, cublasFillMode_t uplo, int n, T* A, int lda, __LOCKSTEP_DN_WORK(T))           \
  X(cusolverDn##P##potrs, __LOCKSTEP_DN, cublasFillMode_t uplo, int n, int nrhs, const T* A, int lda, T* B, int ldb,   \
    int* info)                                                                                                         \
  X(cusolverDn##P##potrfBatched, __LOCKSTEP_DN, cublasFillMode_t uplo, int n, T* A[], int lda, int* infos,             \
    int batchSize)                                                                                                     \
  X(cusolverDn##P##potrsBatched, __LOCKSTEP_DN, cublasFillMode_t uplo, int n, int nrhs, T* A[], int lda, T* B[],       \
    int ldb, int* info, int batchSize)                                                                                 \
  X(cusolverDn##P##geqrf_bufferSize, __LOCKSTEP_DN, int m, int n, T* A, int lda, int* lwork)                           \
  X(cusolverDn##P##geqrf, __LOCKSTEP_DN, int m, int n, T* A, int lda, T* tau, __LOCKSTEP_DN_WORK(T))                   \
  X(cusolverDn##P##Q##mqr_bufferSize, __LOCKSTEP_ORMQR(const, T), int* lwork)                                          \
  X(cusolverDn##P##Q##mqr, __LOCKSTEP_ORMQR(, T), __LOCKSTEP_DN_WORK(T))                                               \
  X(cusolverDn##P##Q##gqr_bufferSize, __LOCKSTEP_DN, int m, int n, int k, const T* A, int lda, const T* tau,           \
    int* lwork)                                                                                                        \
  X(cusolverDn##P##Q##gqr, __LOCKSTEP_DN, int m, int n, int k, T* A, int lda, const T* tau, __LOCKSTEP_DN_WORK(T))

#define __LOCKSTEP_SYEV(K, T, R) __LOCKSTEP_DN, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, K T* A, int lda, \
    K R* W
#define __LOCKSTEP_SYEVX(K, T, R) __LOCKSTEP_DN, cusolverEigMode_t jobz, cusolverEigRange_t range,                     \
    cublasFillMode_t uplo, int n, K T* A, int lda, R vl, R vu, int il, int iu, int* meig, K R* W
#define __LOCKSTEP_SYGV(K, T, R) __LOCKSTEP_DN, cusolverEigType_t itype, cusolverEigMode_t jobz,                       \
    cublasFillMode_t uplo, int n, K T* A, int lda, K T* B, int ldb, K R* W
#define __LOCKSTEP_SOLVER_EIGENVALUES(X, P, H, T, R)                                                                   \
  X(cusolverDn##P##H##evd_bufferSize, __LOCKSTEP_SYEV(const, T, R), int* lwork)                                        \
  X(cusolverDn##P##H##evd, __LOCKSTEP_SYEV(, T, R), __LOCKSTEP_DN_WORK(T))                                             \
  X(cusolverDn##P##H##evdx_bufferSize, __LOCKSTEP_SYEVX(const, T, R), int* lwork)                                      \
  X(cusolverDn##P##H##evdx, __LOCKSTEP_SYEVX(, T, R), __LOCKSTEP_DN_WORK(T))                                           \
  X(cusolverDn##P##H##gvd_bufferSize, __LOCKSTEP_SYGV(const, T, R), int* lwork)                                        \
  X(cusolverDn##P##H##gvd, __LOCKSTEP_SYGV(, T, R), __LOCKSTEP_DN_WORK(T))                                             \
  X(cusolverDn##P##H##evj_bufferSize, __LOCKSTEP_SYEV(const, T, R), int* lwork, syevjInfo_t params)                    \
  X(cusolverDn##P##H##evj, __LOCKSTEP_SYEV(, T, R), __LOCKSTEP_DN_WORK(T), syevjInfo_t params)                         \
  X(cusolverDn##P##H##gvj_bufferSize, __LOCKSTEP_SYGV(const, T, R), int* lwork, syevjInfo_t params)                    \
  X(cusolverDn##P##H##gvj, __LOCKSTEP_SYGV(, T, R), __LOCKSTEP_DN_WORK(T), syevjInfo_t params)                         \
  X(cusolverDn##P##H##evjBatched_bufferSize, __LOCKSTEP_SYEV(const, T, R), int* lwork, syevjInfo_t params,             \
    int batchSize)                                                                                                     \
  X(cusolverDn##P##H##evjBatched, __LOCKSTEP_SYEV(, T, R), __LOCKSTEP_DN_WORK(T), syevjInfo_t params, int batchSize)

#define __LOCKSTEP_GESVD(K, T, R) int m, int n, K T* A, int lda, K R* S, K T* U, int ldu, K T* V, int ldv
#define __LOCKSTEP_GESVDA(K, T, R) __LOCKSTEP_DN, cusolverEigMode_t jobz, int rank, int m, int n, const T* A, int lda, \
    long long strideA, K R* S, long long strideS, K T* U, int ldu, long long strideU, K T* V, int ldv,                 \
    long long strideV
#define __LOCKSTEP_SOLVER_SINGULAR_VALUES(X, P, T, R)                                                                  \
  X(cusolverDn##P##gesvd_bufferSize, __LOCKSTEP_DN, int m, int n, int* lwork)                                          \
  X(cusolverDn##P##gesvd, __LOCKSTEP_DN, signed char jobu, signed char jobvt, __LOCKSTEP_GESVD(, T, R), T* work,       \
    int lwork, R* rwork, int* info)                                                                                    \
  X(cusolverDn##P##gesvdj_bufferSize, __LOCKSTEP_DN, cusolverEigMode_t jobz, int econ, __LOCKSTEP_GESVD(const, T, R),  \
    int* lwork, gesvdjInfo_t params)                                                                                   \
  X(cusolverDn##P##gesvdj, __LOCKSTEP_DN, cusolverEigMode_t jobz, int econ, __LOCKSTEP_GESVD(, T, R),                  \
    __LOCKSTEP_DN_WORK(T), gesvdjInfo_t params)                                                                        \
  X(cusolverDn##P##gesvdjBatched_bufferSize, __LOCKSTEP_DN, cusolverEigMode_t jobz, __LOCKSTEP_GESVD(const, T, R),     \
    int* lwork, gesvdjInfo_t params, int batchSize)                                                                    \
  X(cusolverDn##P##gesvdjBatched, __LOCKSTEP_DN, cusolverEigMode_t jobz, __LOCKSTEP_GESVD(, T, R),                     \
    __LOCKSTEP_DN_WORK(T), gesvdjInfo_t params, int batchSize)                                                         \
  X(cusolverDn##P##gesvdaStridedBatched_bufferSize, __LOCKSTEP_GESVDA(const, T, R), int* lwork, int batchSize)         \
  X(cusolverDn##P##gesvdaStridedBatched, __LOCKSTEP_GESVDA(, T, R), __LOCKSTEP_DN_WORK(T), double* residuals,          \
    int batchSize)

/* The forms with sizes of 64 bits, which name each operand's type. */
#define __LOCKSTEP_DNX __LOCKSTEP_DN, cusolverDnParams_t params
#define __LOCKSTEP_DNX_MATRIX(K, A) cudaDataType type##A, K void* A, int64_t ld##A
#define __LOCKSTEP_DNX_SIZES size_t* deviceBytes, size_t* hostBytes
#define __LOCKSTEP_DNX_WORK void* deviceBuffer, size_t deviceBytes, void* hostBuffer, size_t hostBytes, int* info
#define __LOCKSTEP_XPOTRF(K) __LOCKSTEP_DNX, cublasFillMode_t uplo, int64_t n, __LOCKSTEP_DNX_MATRIX(K, A),            \
    cudaDataType computeType
#define __LOCKSTEP_XGEQRF(K) __LOCKSTEP_DNX, int64_t m, int64_t n, __LOCKSTEP_DNX_MATRIX(K, A), cudaDataType typeTau,  \
    K void* tau, cudaDataType computeType
#define __LOCKSTEP_XTRTRI __LOCKSTEP_DN, cublasFillMode_t uplo, cublasDiagType_t diag, int64_t n,                      \
    __LOCKSTEP_DNX_MATRIX(, A)
#define __LOCKSTEP_XSYEV(K) __LOCKSTEP_DNX, cusolverEigMode_t jobz, cublasFillMode_t uplo, int64_t n,                  \
    __LOCKSTEP_DNX_MATRIX(K, A), cudaDataType typeW, K void* W, cudaDataType computeType
#define __LOCKSTEP_XSYEVX(K) __LOCKSTEP_DNX, cusolverEigMode_t jobz, cusolverEigRange_t range, cublasFillMode_t uplo,  \
    int64_t n, __LOCKSTEP_DNX_MATRIX(K, A), void* vl, void* vu, int64_t il, int64_t iu, int64_t* meig,                 \
    cudaDataType typeW, K void* W, cudaDataType computeType
#define __LOCKSTEP_XGESVD(K) int64_t m, int64_t n, __LOCKSTEP_DNX_MATRIX(K, A), cudaDataType typeS, K void* S,         \
    __LOCKSTEP_DNX_MATRIX(K, U), __LOCKSTEP_DNX_MATRIX(K, V), cudaDataType computeType
#define __LOCKSTEP_SOLVER_WIDE(X)                                                                                      \
  X(cusolverDnXgetrf_bufferSize, __LOCKSTEP_DNX, int64_t m, int64_t n, __LOCKSTEP_DNX_MATRIX(const, A),                \
    cudaDataType computeType, __LOCKSTEP_DNX_SIZES)                                                                    \
  X(cusolverDnXgetrf, __LOCKSTEP_DNX, int64_t m, int64_t n, __LOCKSTEP_DNX_MATRIX(, A), int64_t* ipiv,                 \
    cudaDataType computeType, __LOCKSTEP_DNX_WORK)                                                                     \
  X(cusolverDnXgetrs, __LOCKSTEP_DNX, cublasOperation_t trans, int64_t n, int64_t nrhs, __LOCKSTEP_DNX_MATRIX(const,   \
    A), const int64_t* ipiv, __LOCKSTEP_DNX_MATRIX(, B), int* info)                                                    \
  X(cusolverDnXpotrf_bufferSize, __LOCKSTEP_XPOTRF(const), __LOCKSTEP_DNX_SIZES)                                       \
  X(cusolverDnXpotrf, __LOCKSTEP_XPOTRF(), __LOCKSTEP_DNX_WORK)                                                        \
  X(cusolverDnXpotrs, __LOCKSTEP_DNX, cublasFillMode_t uplo, int64_t n, int64_t nrhs, __LOCKSTEP_DNX_MATRIX(const, A), \
    __LOCKSTEP_DNX_MATRIX(, B), int* info)                                                                             \
  X(cusolverDnXgeqrf_bufferSize, __LOCKSTEP_XGEQRF(const), __LOCKSTEP_DNX_SIZES)                                       \
  X(cusolverDnXgeqrf, __LOCKSTEP_XGEQRF(), __LOCKSTEP_DNX_WORK)                                                        \
  X(cusolverDnXtrtri_bufferSize, __LOCKSTEP_XTRTRI, __LOCKSTEP_DNX_SIZES)                                              \
  X(cusolverDnXtrtri, __LOCKSTEP_XTRTRI, __LOCKSTEP_DNX_WORK)                                                          \
  X(cusolverDnXsyevd_bufferSize, __LOCKSTEP_XSYEV(const), __LOCKSTEP_DNX_SIZES)                                        \
  X(cusolverDnXsyevd, __LOCKSTEP_XSYEV(), __LOCKSTEP_DNX_WORK)                                                         \
  X(cusolverDnXsyevBatched_bufferSize, __LOCKSTEP_XSYEV(const), __LOCKSTEP_DNX_SIZES, int64_t batchSize)               \
  X(cusolverDnXsyevBatched, __LOCKSTEP_XSYEV(), __LOCKSTEP_DNX_WORK, int64_t batchSize)                                \
  X(cusolverDnXsyevdx_bufferSize, __LOCKSTEP_XSYEVX(const), __LOCKSTEP_DNX_SIZES)                                      \
  X(cusolverDnXsyevdx, __LOCKSTEP_XSYEVX(), __LOCKSTEP_DNX_WORK)                                                       \
  X(cusolverDnXgesvd_bufferSize, __LOCKSTEP_DNX, signed char jobu, signed char jobvt, __LOCKSTEP_XGESVD(const),        \
    __LOCKSTEP_DNX_SIZES)                                                                                              \
  X(cusolverDnXgesvd, __LOCKSTEP_DNX, signed char jobu, signed char jobvt, __LOCKSTEP_XGESVD(), __LOCKSTEP_DNX_WORK)   \
  X(cusolverDnXgesvdp_bufferSize, __LOCKSTEP_DNX, cusolverEigMode_t jobz, int econ, __LOCKSTEP_XGESVD(const),          \
    __LOCKSTEP_DNX_SIZES)                                                                                              \
  X(cusolverDnXgesvdp, __LOCKSTEP_DNX, cusolverEigMode_t jobz, int econ, __LOCKSTEP_XGESVD(), __LOCKSTEP_DNX_WORK,     \
    double* error)

#define __LOCKSTEP_SOLVER_FUNCTIONS(X)                                                                                 \
  __LOCKSTEP_SOLVER_HANDLES(X)                                                                                         \
  __LOCKSTEP_SOLVER_FACTORS(X, S, or, float)                                                                           \
  __LOCKSTEP_SOLVER_EIGENVALUES(X, S, sy, float, float)                                                                \
  __LOCKSTEP_SOLVER_SINGULAR_VALUES(X, S, float, float)                                                                \
  __LOCKSTEP_SOLVER_FACTORS(X, D, or, double)                                                                          \
  __LOCKSTEP_SOLVER_EIGENVALUES(X, D, sy, double, double)                                                              \
  __LOCKSTEP_SOLVER_SINGULAR_VALUES(X, D, double, double)                                                              \
  __LOCKSTEP_SOLVER_FACTORS(X, C, un, cuComplex)                                                                       \
  __LOCKSTEP_SOLVER_EIGENVALUES(X, C, he, cuComplex, float)                                                            \
  __LOCKSTEP_SOLVER_SINGULAR_VALUES(X, C, cuComplex, float)                                                            \
  __LOCKSTEP_SOLVER_FACTORS(X, Z, un, cuDoubleComplex)                                                                 \
  __LOCKSTEP_SOLVER_EIGENVALUES(X, Z, he, cuDoubleComplex, double)                                                     \
  __LOCKSTEP_SOLVER_SINGULAR_VALUES(X, Z, cuDoubleComplex, double)                                                     \
  __LOCKSTEP_SOLVER_WIDE(X)
/* clang-format on */
