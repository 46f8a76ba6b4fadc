/* cuFFT. Plain C; link with -lcufft. */
#ifndef _CUFFT_H_
#define _CUFFT_H_

#include "cuComplex.h"
#include "cuda_runtime_api.h"
#include "library_types.h"

#define CUFFT_VER_MAJOR 12
#define CUFFT_VER_MINOR 0
#define CUFFT_VER_PATCH 0
#define CUFFT_VERSION 12000
#define CUFFTAPI
#define CUFFT_FORWARD -1
#define CUFFT_INVERSE 1

typedef enum cufftResult_t {
  CUFFT_SUCCESS,
  CUFFT_INVALID_PLAN,
  CUFFT_ALLOC_FAILED,
  CUFFT_INVALID_TYPE,
  CUFFT_INVALID_VALUE,
  CUFFT_INTERNAL_ERROR,
  CUFFT_EXEC_FAILED,
  CUFFT_SETUP_FAILED,
  CUFFT_INVALID_SIZE,
  CUFFT_UNALIGNED_DATA,
  CUFFT_INCOMPLETE_PARAMETER_LIST,
  CUFFT_INVALID_DEVICE,
  CUFFT_PARSE_ERROR,
  CUFFT_NO_WORKSPACE,
  CUFFT_NOT_IMPLEMENTED,
  CUFFT_LICENSE_ERROR,
  CUFFT_NOT_SUPPORTED,
  CUFFT_MISSING_DEPENDENCY,
  CUFFT_NVRTC_FAILURE,
  CUFFT_NVJITLINK_FAILURE,
  CUFFT_NVSHMEM_FAILURE
} cufftResult,
    cufftResult_t;

typedef enum cufftType_t {
  CUFFT_C2C = 0x29,
  CUFFT_R2C = 0x2a,
  CUFFT_C2R = 0x2c,
  CUFFT_Z2Z = 0x69,
  CUFFT_D2Z = 0x6a,
  CUFFT_Z2D = 0x6c
} cufftType,
    cufftType_t;

typedef enum cufftProperty_t {
  NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT = 1,
  NVFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS
} cufftProperty;

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

LOCKSTEP_API cufftResult cufftCreate(cufftHandle* plan);
LOCKSTEP_API cufftResult cufftDestroy(cufftHandle plan);
LOCKSTEP_API cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream);
LOCKSTEP_API cufftResult cufftGetVersion(int* version);
LOCKSTEP_API cufftResult cufftGetProperty(libraryPropertyType type, int* value);
LOCKSTEP_API cufftResult cufftGetSize(cufftHandle plan, size_t* workSize);
LOCKSTEP_API cufftResult cufftSetAutoAllocation(cufftHandle plan, int autoAllocate);
LOCKSTEP_API cufftResult cufftSetWorkArea(cufftHandle plan, void* workArea);

#define LOCKSTEP_CUFFT_PLANS(name, ...)                                                          \
  LOCKSTEP_API cufftResult cufftPlan##name(cufftHandle* plan, __VA_ARGS__);                      \
  LOCKSTEP_API cufftResult cufftMakePlan##name(cufftHandle plan, __VA_ARGS__, size_t* workSize); \
  LOCKSTEP_API cufftResult cufftEstimate##name(__VA_ARGS__, size_t* workSize);                   \
  LOCKSTEP_API cufftResult cufftGetSize##name(cufftHandle plan, __VA_ARGS__, size_t* workSize);
#define LOCKSTEP_CUFFT_MANY(I) \
  int rank, I *n, I *inembed, I istride, I idist, I *onembed, I ostride, I odist, cufftType type, I batch
LOCKSTEP_CUFFT_PLANS(1d, int nx, cufftType type, int batch)
LOCKSTEP_CUFFT_PLANS(2d, int nx, int ny, cufftType type)
LOCKSTEP_CUFFT_PLANS(3d, int nx, int ny, int nz, cufftType type)
LOCKSTEP_CUFFT_PLANS(Many, LOCKSTEP_CUFFT_MANY(int))
LOCKSTEP_API cufftResult cufftMakePlanMany64(cufftHandle plan, LOCKSTEP_CUFFT_MANY(long long), size_t* workSize);
LOCKSTEP_API cufftResult cufftGetSizeMany64(cufftHandle plan, LOCKSTEP_CUFFT_MANY(long long), size_t* workSize);

LOCKSTEP_API cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* in, cufftComplex* out, int direction);
LOCKSTEP_API cufftResult cufftExecR2C(cufftHandle plan, cufftReal* in, cufftComplex* out);
LOCKSTEP_API cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* in, cufftReal* out);
LOCKSTEP_API cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleComplex* out, int direction);
LOCKSTEP_API cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* in, cufftDoubleComplex* out);
LOCKSTEP_API cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleReal* out);

/* Each of these is exported, and refuses by name. */
#define __LOCKSTEP_CUFFT_UNSUPPORTED(X)                                \
  X(cufftSetPlanPropertyInt64, cufftHandle, cufftProperty, long long)  \
  X(cufftGetPlanPropertyInt64, cufftHandle, cufftProperty, long long*) \
  X(cufftResetPlanProperty, cufftHandle, cufftProperty)
#define LOCKSTEP_CUFFT_DECLARE(name, ...) LOCKSTEP_API cufftResult name(__VA_ARGS__);
__LOCKSTEP_CUFFT_UNSUPPORTED(LOCKSTEP_CUFFT_DECLARE)

#endif
