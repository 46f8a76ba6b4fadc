/* cuBLAS. Plain C; link with -lcublas. docs/libraries.md lists what there is. */
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_

#include "cuComplex.h"
#include "cuda_bf16.h"
#include "cuda_runtime_api.h"
#include "library_types.h"
#include "lockstep/blas_structured.h"
#include "lockstep/blas_unsupported.h"

#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VER_BUILD 0
#define CUBLAS_VERSION 130000
#define CUBLASWINAPI

#define LOCKSTEP_CUBLAS_STATUSES(X)                                                            \
  X(SUCCESS, 0, "success")                                                                     \
  X(NOT_INITIALIZED, 1, "the library was not initialized")                                     \
  X(ALLOC_FAILED, 3, "the resource allocation failed")                                         \
  X(INVALID_VALUE, 7, "an unsupported value or parameter was passed to the function")          \
  X(ARCH_MISMATCH, 8, "the function requires an architectural feature absent from the device") \
  X(MAPPING_ERROR, 11, "an access to GPU memory space failed")                                 \
  X(EXECUTION_FAILED, 13, "the function failed to launch on the GPU")                          \
  X(INTERNAL_ERROR, 14, "an internal operation failed")                                        \
  X(NOT_SUPPORTED, 15, "the requested functionality is not supported")                         \
  X(LICENSE_ERROR, 16, "the license check failed")

#define LOCKSTEP_CUBLAS_ENUMERATOR(name, number, text) CUBLAS_STATUS_##name = number,
typedef enum { LOCKSTEP_CUBLAS_STATUSES(LOCKSTEP_CUBLAS_ENUMERATOR) } cublasStatus_t;

typedef enum {
  CUBLAS_OP_N,
  CUBLAS_OP_T,
  CUBLAS_OP_C,
  CUBLAS_OP_HERMITAN = CUBLAS_OP_C,
  CUBLAS_OP_CONJG
} cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;

typedef enum {
  CUBLAS_DEFAULT_MATH,
  CUBLAS_TENSOR_OP_MATH,
  CUBLAS_PEDANTIC_MATH,
  CUBLAS_TF32_TENSOR_OP_MATH,
  CUBLAS_FP32_EMULATED_BF16X9_MATH,
  CUBLAS_FP64_EMULATED_FIXEDPOINT_MATH = 8,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC,
  CUBLAS_COMPUTE_64F,
  CUBLAS_COMPUTE_64F_PEDANTIC,
  CUBLAS_COMPUTE_32I,
  CUBLAS_COMPUTE_32I_PEDANTIC,
  CUBLAS_COMPUTE_32F_FAST_16F,
  CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
  CUBLAS_COMPUTE_32F_EMULATED_16BFX9,
  CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT
} cublasComputeType_t;

#define LOCKSTEP_CUBLAS_ALGORITHM(n) CUBLAS_GEMM_ALGO##n = n, CUBLAS_GEMM_ALGO##n##_TENSOR_OP = 100 + n,
typedef enum {
  /* clang-format off */
  LOCKSTEP_CUBLAS_ALGORITHM(0) LOCKSTEP_CUBLAS_ALGORITHM(1) LOCKSTEP_CUBLAS_ALGORITHM(2) LOCKSTEP_CUBLAS_ALGORITHM(3)
  LOCKSTEP_CUBLAS_ALGORITHM(4) LOCKSTEP_CUBLAS_ALGORITHM(5) LOCKSTEP_CUBLAS_ALGORITHM(6) LOCKSTEP_CUBLAS_ALGORITHM(7)
  LOCKSTEP_CUBLAS_ALGORITHM(8) LOCKSTEP_CUBLAS_ALGORITHM(9) LOCKSTEP_CUBLAS_ALGORITHM(10) LOCKSTEP_CUBLAS_ALGORITHM(11)
  LOCKSTEP_CUBLAS_ALGORITHM(12) LOCKSTEP_CUBLAS_ALGORITHM(13) LOCKSTEP_CUBLAS_ALGORITHM(14) LOCKSTEP_CUBLAS_ALGORITHM(15)
  /* clang-format on */
  CUBLAS_GEMM_ALGO16 = 16,
  CUBLAS_GEMM_ALGO17,
  CUBLAS_GEMM_ALGO18,
  CUBLAS_GEMM_ALGO19,
  CUBLAS_GEMM_ALGO20,
  CUBLAS_GEMM_ALGO21,
  CUBLAS_GEMM_ALGO22,
  CUBLAS_GEMM_ALGO23,
  CUBLAS_GEMM_AUTOTUNE = 999,
  CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99
} cublasGemmAlgo_t;

typedef enum {
  CUBLAS_EMULATION_STRATEGY_DEFAULT,
  CUBLAS_EMULATION_STRATEGY_PERFORMANT,
  CUBLAS_EMULATION_STRATEGY_EAGER
} cublasEmulationStrategy_t;

typedef enum cudaEmulationMantissaControl_t {
  CUDA_EMULATION_MANTISSA_CONTROL_DYNAMIC,
  CUDA_EMULATION_MANTISSA_CONTROL_FIXED
} cudaEmulationMantissaControl,
    cudaEmulationMantissaControl_t;

typedef enum cudaEmulationSpecialValuesSupport_t {
  CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_NONE,
  CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_INFINITY,
  CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_NAN,
  CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_DEFAULT = 0xffff
} cudaEmulationSpecialValuesSupport,
    cudaEmulationSpecialValuesSupport_t;

typedef void (*cublasLogCallback)(const char* message);
typedef cudaDataType cublasDataType_t;
typedef struct cublasContext* cublasHandle_t;

LOCKSTEP_API const char* cublasGetStatusName(cublasStatus_t status);
LOCKSTEP_API const char* cublasGetStatusString(cublasStatus_t status);

LOCKSTEP_API size_t cublasGetCudartVersion(void);

LOCKSTEP_API cublasStatus_t cublasCreate_v2(cublasHandle_t* handle);
LOCKSTEP_API cublasStatus_t cublasDestroy_v2(cublasHandle_t handle);
LOCKSTEP_API cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int* version);
LOCKSTEP_API cublasStatus_t cublasGetProperty(libraryPropertyType type, int* value);
LOCKSTEP_API cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream);
LOCKSTEP_API cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream);
LOCKSTEP_API cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode);
LOCKSTEP_API cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode);
LOCKSTEP_API cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* workspace, size_t bytes);
LOCKSTEP_API cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
LOCKSTEP_API cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode);
LOCKSTEP_API cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
LOCKSTEP_API cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode);
LOCKSTEP_API cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int count);
LOCKSTEP_API cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int* count);

#define LOCKSTEP_CUBLAS_COPY(name, W, ...)          \
  LOCKSTEP_API cublasStatus_t name##W(__VA_ARGS__); \
  LOCKSTEP_API cublasStatus_t name##Async##W(__VA_ARGS__, cudaStream_t stream);
#define LOCKSTEP_CUBLAS_COPIES(I, W)                                                                         \
  LOCKSTEP_CUBLAS_COPY(cublasSetVector, W, I n, I elemSize, const void* x, I incx, void* y, I incy)          \
  LOCKSTEP_CUBLAS_COPY(cublasGetVector, W, I n, I elemSize, const void* x, I incx, void* y, I incy)          \
  LOCKSTEP_CUBLAS_COPY(cublasSetMatrix, W, I rows, I cols, I elemSize, const void* A, I lda, void* B, I ldb) \
  LOCKSTEP_CUBLAS_COPY(cublasGetMatrix, W, I rows, I cols, I elemSize, const void* A, I lda, void* B, I ldb)
LOCKSTEP_CUBLAS_COPIES(int, )
LOCKSTEP_CUBLAS_COPIES(int64_t, _64)

#define LOCKSTEP_CUBLAS_DECLARE_UNSUPPORTED(name, ...) LOCKSTEP_API cublasStatus_t name(__VA_ARGS__);
__LOCKSTEP_BLAS_UNSUPPORTED(LOCKSTEP_CUBLAS_DECLARE_UNSUPPORTED)

#define LOCKSTEP_CUBLAS_DECLARE(name, routine, ...)                             \
  LOCKSTEP_API cublasStatus_t cublas##name(cublasHandle_t handle, __VA_ARGS__); \
  LOCKSTEP_API cublasStatus_t cublas##name##_v2(cublasHandle_t handle, __VA_ARGS__) __asm__("cublas" #name);
#define LOCKSTEP_CUBLAS_DECLARE_64(name, routine, ...)                               \
  LOCKSTEP_API cublasStatus_t cublas##name##_64(cublasHandle_t handle, __VA_ARGS__); \
  LOCKSTEP_API cublasStatus_t cublas##name##_v2_64(cublasHandle_t handle, __VA_ARGS__) __asm__("cublas" #name "_64");
__LOCKSTEP_BLAS_FUNCTIONS(LOCKSTEP_CUBLAS_DECLARE, int)
__LOCKSTEP_BLAS_FUNCTIONS(LOCKSTEP_CUBLAS_DECLARE_64, int64_t)
__LOCKSTEP_BLAS_STRUCTURED(LOCKSTEP_CUBLAS_DECLARE, int)
__LOCKSTEP_BLAS_STRUCTURED(LOCKSTEP_CUBLAS_DECLARE_64, int64_t)

#ifdef __cplusplus
__LOCKSTEP_BLAS_PRODUCTS(LOCKSTEP_CUBLAS_DECLARE, int, H, __half)
__LOCKSTEP_BLAS_PRODUCTS(LOCKSTEP_CUBLAS_DECLARE_64, int64_t, H, __half)

/* Before CUDA 11 the precision was given as a data type. */
static inline cublasComputeType_t __lockstep_compute_type(cudaDataType type) {
  return type == CUDA_R_16F                         ? CUBLAS_COMPUTE_16F
         : type == CUDA_R_32I                       ? CUBLAS_COMPUTE_32I
         : type == CUDA_R_64F || type == CUDA_C_64F ? CUBLAS_COMPUTE_64F
                                                    : CUBLAS_COMPUTE_32F;
}

#ifndef LOCKSTEP_NO_OVERLOADS
static inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, __LOCKSTEP_GEMM_SHAPE(int), const void* alpha,
                                          const void* A, cudaDataType Atype, int lda, const void* B, cudaDataType Btype,
                                          int ldb, const void* beta, void* C, cudaDataType Ctype, int ldc,
                                          cudaDataType computeType, cublasGemmAlgo_t algo) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C, Ctype, ldc,
                      __lockstep_compute_type(computeType), algo);
}

static inline cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, __LOCKSTEP_GEMM_SHAPE(int), const void* alpha,
                                                 const void* const A[], cudaDataType Atype, int lda,
                                                 const void* const B[], cudaDataType Btype, int ldb, const void* beta,
                                                 void* const C[], cudaDataType Ctype, int ldc, int batchCount,
                                                 cudaDataType computeType, cublasGemmAlgo_t algo) {
  return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C, Ctype, ldc,
                             batchCount, __lockstep_compute_type(computeType), algo);
}

static inline cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, __LOCKSTEP_GEMM_SHAPE(int),
                                                        const void* alpha, const void* A, cudaDataType Atype, int lda,
                                                        long long strideA, const void* B, cudaDataType Btype, int ldb,
                                                        long long strideB, const void* beta, void* C,
                                                        cudaDataType Ctype, int ldc, long long strideC, int batchCount,
                                                        cudaDataType computeType, cublasGemmAlgo_t algo) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda, strideA, B, Btype, ldb,
                                    strideB, beta, C, Ctype, ldc, strideC, batchCount,
                                    __lockstep_compute_type(computeType), algo);
}
#endif
#endif

#endif
