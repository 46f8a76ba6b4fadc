/* The functions of cuSOLVER's dense API that Lockstep lacks, as X(name, parameters...). Each is exported, and refuses
   by name. */
#pragma once

#include "solver_functions.h"

/* clang-format off */
#define __LOCKSTEP_SOLVER_PAIR(X, name, T, ...)                                                                        \
  X(name##_bufferSize, __LOCKSTEP_DN, __VA_ARGS__, int*)                                                               \
  X(name, __LOCKSTEP_DN, __VA_ARGS__, __LOCKSTEP_DN_WORK(T))

#define __LOCKSTEP_SYGVX(K, T, R) __LOCKSTEP_DN, cusolverEigType_t, cusolverEigMode_t, cusolverEigRange_t,             \
    cublasFillMode_t, int, K T*, int, K T*, int, R, R, int, int, int*, K R*
#define __LOCKSTEP_ORMTR(K, T) __LOCKSTEP_DN, cublasSideMode_t, cublasFillMode_t, cublasOperation_t, int, int, K T*,   \
    int, K T*, K T*, int
#define __LOCKSTEP_SOLVER_UNSUPPORTED_TYPED(X, P, Q, H, T, R)                                                          \
  __LOCKSTEP_SOLVER_PAIR(X, cusolverDn##P##lauum, T, cublasFillMode_t, int, T*, int)                                   \
  __LOCKSTEP_SOLVER_PAIR(X, cusolverDn##P##sytri, T, cublasFillMode_t, int, T*, int, const int*)                       \
  X(cusolverDn##P##laswp, __LOCKSTEP_DN, int, T*, int, int, int, const int*, int)                                      \
  X(cusolverDn##P##sytrf_bufferSize, __LOCKSTEP_DN, int, T*, int, int*)                                                \
  X(cusolverDn##P##sytrf, __LOCKSTEP_DN, cublasFillMode_t, int, T*, int, int*, __LOCKSTEP_DN_WORK(T))                  \
  X(cusolverDn##P##gebrd_bufferSize, __LOCKSTEP_DN, int, int, int*)                                                    \
  X(cusolverDn##P##gebrd, __LOCKSTEP_DN, int, int, T*, int, R*, R*, T*, T*, __LOCKSTEP_DN_WORK(T))                     \
  X(cusolverDn##P##Q##gbr_bufferSize, __LOCKSTEP_DN, cublasSideMode_t, int, int, int, const T*, int, const T*, int*)   \
  X(cusolverDn##P##Q##gbr, __LOCKSTEP_DN, cublasSideMode_t, int, int, int, T*, int, const T*, __LOCKSTEP_DN_WORK(T))   \
  X(cusolverDn##P##H##trd_bufferSize, __LOCKSTEP_DN, cublasFillMode_t, int, const T*, int, const R*, const R*,         \
    const T*, int*)                                                                                                    \
  X(cusolverDn##P##H##trd, __LOCKSTEP_DN, cublasFillMode_t, int, T*, int, R*, R*, T*, __LOCKSTEP_DN_WORK(T))           \
  X(cusolverDn##P##Q##gtr_bufferSize, __LOCKSTEP_DN, cublasFillMode_t, int, const T*, int, const T*, int*)             \
  X(cusolverDn##P##Q##gtr, __LOCKSTEP_DN, cublasFillMode_t, int, T*, int, const T*, __LOCKSTEP_DN_WORK(T))             \
  X(cusolverDn##P##Q##mtr_bufferSize, __LOCKSTEP_ORMTR(const, T), int*)                                                \
  X(cusolverDn##P##Q##mtr, __LOCKSTEP_ORMTR(, T), __LOCKSTEP_DN_WORK(T))                                               \
  X(cusolverDn##P##H##gvdx_bufferSize, __LOCKSTEP_SYGVX(const, T, R), int*)                                            \
  X(cusolverDn##P##H##gvdx, __LOCKSTEP_SYGVX(, T, R), __LOCKSTEP_DN_WORK(T))

/* Iterative refinement. The second letter of P is the lowest precision. */
#define __LOCKSTEP_SOLVER_REFINED(X, P, T)                                                                             \
  X(cusolverDn##P##gesv_bufferSize, __LOCKSTEP_DN, int, int, T*, int, int*, T*, int, T*, int, void*, size_t*)          \
  X(cusolverDn##P##gesv, __LOCKSTEP_DN, int, int, T*, int, int*, T*, int, T*, int, void*, size_t, int*, int*)          \
  X(cusolverDn##P##gels_bufferSize, __LOCKSTEP_DN, int, int, int, T*, int, T*, int, T*, int, void*, size_t*)           \
  X(cusolverDn##P##gels, __LOCKSTEP_DN, int, int, int, T*, int, T*, int, T*, int, void*, size_t, int*, int*)

#define __LOCKSTEP_XGEEV(K) __LOCKSTEP_DNX, cusolverEigMode_t, cusolverEigMode_t, int64_t, cudaDataType, K void*,      \
    int64_t, cudaDataType, K void*, cudaDataType, K void*, int64_t, cudaDataType, K void*, int64_t, cudaDataType
#define __LOCKSTEP_XGESVDR(K) __LOCKSTEP_DNX, signed char, signed char, int64_t, int64_t, int64_t,                     \
    __LOCKSTEP_XGESVD(K)
#define __LOCKSTEP_XSYTRS __LOCKSTEP_DN, cublasFillMode_t, int64_t, int64_t, __LOCKSTEP_DNX_MATRIX(const, A),          \
    const int64_t*, __LOCKSTEP_DNX_MATRIX(, B)
#define __LOCKSTEP_XLARFT __LOCKSTEP_DNX, cusolverDirectMode_t, cusolverStorevMode_t, int64_t, int64_t,                \
    __LOCKSTEP_DNX_MATRIX(const, V), cudaDataType, const void*, __LOCKSTEP_DNX_MATRIX(, T), cudaDataType
#define __LOCKSTEP_IRS __LOCKSTEP_DN, cusolverDnIRSParams_t

#define __LOCKSTEP_SOLVER_UNSUPPORTED(X)                                                                               \
  X(cusolverDnSetMathMode, __LOCKSTEP_DN, cusolverMathMode_t)                                                          \
  X(cusolverDnGetMathMode, __LOCKSTEP_DN, cusolverMathMode_t*)                                                         \
  X(cusolverDnSetEmulationStrategy, __LOCKSTEP_DN, cudaEmulationStrategy_t)                                            \
  X(cusolverDnGetEmulationStrategy, __LOCKSTEP_DN, cudaEmulationStrategy_t*)                                           \
  X(cusolverDnLoggerSetCallback, cusolverDnLoggerCallback_t)                                                           \
  X(cusolverDnLoggerSetFile, FILE*)                                                                                    \
  X(cusolverDnLoggerOpenFile, const char*)                                                                             \
  X(cusolverDnLoggerSetLevel, int)                                                                                     \
  X(cusolverDnLoggerSetMask, int)                                                                                      \
  X(cusolverDnLoggerForceDisable, void)                                                                                \
  X(cusolverDnXgeev_bufferSize, __LOCKSTEP_XGEEV(const), __LOCKSTEP_DNX_SIZES)                                         \
  X(cusolverDnXgeev, __LOCKSTEP_XGEEV(), __LOCKSTEP_DNX_WORK)                                                          \
  X(cusolverDnXgesvdr_bufferSize, __LOCKSTEP_XGESVDR(const), __LOCKSTEP_DNX_SIZES)                                     \
  X(cusolverDnXgesvdr, __LOCKSTEP_XGESVDR(), __LOCKSTEP_DNX_WORK)                                                      \
  X(cusolverDnXsytrs_bufferSize, __LOCKSTEP_XSYTRS, __LOCKSTEP_DNX_SIZES)                                              \
  X(cusolverDnXsytrs, __LOCKSTEP_XSYTRS, __LOCKSTEP_DNX_WORK)                                                          \
  X(cusolverDnXlarft_bufferSize, __LOCKSTEP_XLARFT, __LOCKSTEP_DNX_SIZES)                                              \
  X(cusolverDnXlarft, __LOCKSTEP_XLARFT, void*, size_t, void*, size_t)                                                 \
  X(cusolverDnIRSParamsCreate, cusolverDnIRSParams_t*)                                                                 \
  X(cusolverDnIRSParamsDestroy, cusolverDnIRSParams_t)                                                                 \
  X(cusolverDnIRSParamsSetRefinementSolver, cusolverDnIRSParams_t, cusolverIRSRefinement_t)                            \
  X(cusolverDnIRSParamsSetSolverMainPrecision, cusolverDnIRSParams_t, cusolverPrecType_t)                              \
  X(cusolverDnIRSParamsSetSolverLowestPrecision, cusolverDnIRSParams_t, cusolverPrecType_t)                            \
  X(cusolverDnIRSParamsSetSolverPrecisions, cusolverDnIRSParams_t, cusolverPrecType_t, cusolverPrecType_t)             \
  X(cusolverDnIRSParamsSetTol, cusolverDnIRSParams_t, double)                                                          \
  X(cusolverDnIRSParamsSetTolInner, cusolverDnIRSParams_t, double)                                                     \
  X(cusolverDnIRSParamsSetMaxIters, cusolverDnIRSParams_t, int)                                                        \
  X(cusolverDnIRSParamsSetMaxItersInner, cusolverDnIRSParams_t, int)                                                   \
  X(cusolverDnIRSParamsGetMaxIters, cusolverDnIRSParams_t, int*)                                                       \
  X(cusolverDnIRSParamsEnableFallback, cusolverDnIRSParams_t)                                                          \
  X(cusolverDnIRSParamsDisableFallback, cusolverDnIRSParams_t)                                                         \
  X(cusolverDnIRSInfosCreate, cusolverDnIRSInfos_t*)                                                                   \
  X(cusolverDnIRSInfosDestroy, cusolverDnIRSInfos_t)                                                                   \
  X(cusolverDnIRSInfosGetNiters, cusolverDnIRSInfos_t, int*)                                                           \
  X(cusolverDnIRSInfosGetOuterNiters, cusolverDnIRSInfos_t, int*)                                                      \
  X(cusolverDnIRSInfosGetMaxIters, cusolverDnIRSInfos_t, int*)                                                         \
  X(cusolverDnIRSInfosRequestResidual, cusolverDnIRSInfos_t)                                                           \
  X(cusolverDnIRSInfosGetResidualHistory, cusolverDnIRSInfos_t, void**)                                                \
  X(cusolverDnIRSXgesv_bufferSize, __LOCKSTEP_IRS, int, int, size_t*)                                                  \
  X(cusolverDnIRSXgesv, __LOCKSTEP_IRS, cusolverDnIRSInfos_t, int, int, void*, int, void*, int, void*, int, void*,     \
    size_t, int*, int*)                                                                                                \
  X(cusolverDnIRSXgels_bufferSize, __LOCKSTEP_IRS, int, int, int, size_t*)                                             \
  X(cusolverDnIRSXgels, __LOCKSTEP_IRS, cusolverDnIRSInfos_t, int, int, int, void*, int, void*, int, void*, int,       \
    void*, size_t, int*, int*)                                                                                         \
  __LOCKSTEP_SOLVER_REFINED(X, SS, float)                                                                              \
  __LOCKSTEP_SOLVER_REFINED(X, SH, float)                                                                              \
  __LOCKSTEP_SOLVER_REFINED(X, SB, float)                                                                              \
  __LOCKSTEP_SOLVER_REFINED(X, SX, float)                                                                              \
  __LOCKSTEP_SOLVER_REFINED(X, DD, double)                                                                             \
  __LOCKSTEP_SOLVER_REFINED(X, DS, double)                                                                             \
  __LOCKSTEP_SOLVER_REFINED(X, DH, double)                                                                             \
  __LOCKSTEP_SOLVER_REFINED(X, DB, double)                                                                             \
  __LOCKSTEP_SOLVER_REFINED(X, DX, double)                                                                             \
  __LOCKSTEP_SOLVER_REFINED(X, CC, cuComplex)                                                                          \
  __LOCKSTEP_SOLVER_REFINED(X, CK, cuComplex)                                                                          \
  __LOCKSTEP_SOLVER_REFINED(X, CE, cuComplex)                                                                          \
  __LOCKSTEP_SOLVER_REFINED(X, CY, cuComplex)                                                                          \
  __LOCKSTEP_SOLVER_REFINED(X, ZZ, cuDoubleComplex)                                                                    \
  __LOCKSTEP_SOLVER_REFINED(X, ZC, cuDoubleComplex)                                                                    \
  __LOCKSTEP_SOLVER_REFINED(X, ZK, cuDoubleComplex)                                                                    \
  __LOCKSTEP_SOLVER_REFINED(X, ZE, cuDoubleComplex)                                                                    \
  __LOCKSTEP_SOLVER_REFINED(X, ZY, cuDoubleComplex)                                                                    \
  __LOCKSTEP_SOLVER_UNSUPPORTED_TYPED(X, S, or, sy, float, float)                                                      \
  __LOCKSTEP_SOLVER_UNSUPPORTED_TYPED(X, D, or, sy, double, double)                                                    \
  __LOCKSTEP_SOLVER_UNSUPPORTED_TYPED(X, C, un, he, cuComplex, float)                                                  \
  __LOCKSTEP_SOLVER_UNSUPPORTED_TYPED(X, Z, un, he, cuDoubleComplex, double)
/* clang-format on */
