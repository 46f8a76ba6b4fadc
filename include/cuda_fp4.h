// The 4-bit floating-point format, alone and in vectors.
#ifndef __CUDA_FP4_H__
#define __CUDA_FP4_H__
#ifdef __cplusplus

#include "cuda_fp6.h"

#define __CUDA_FP4_TYPES_EXIST__

typedef unsigned char __nv_fp4_storage_t;
typedef unsigned char __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;

enum __nv_fp4_interpretation_t { __NV_E2M1 };

typedef __lockstep_finite_format<2, 1, 4, __nv_fp4x2_storage_t, __nv_fp4x4_storage_t> __lockstep_e2m1;

__LOCKSTEP_HOST_DEVICE __nv_fp4_storage_t __nv_cvt_double_to_fp4(double __a, __nv_fp4_interpretation_t,
                                                                 cudaRoundMode __rounding) {
  return __lockstep_narrow_finite<2, 1>(__a, __rounding);
}

__LOCKSTEP_HOST_DEVICE __half_raw __nv_cvt_fp4_to_halfraw(__nv_fp4_storage_t __a, __nv_fp4_interpretation_t) {
  return __float2half(__lockstep_e2m1::__decode(__a));
}

__LOCKSTEP_TINY_HALF_CONVERSIONS(fp4, __nv_fp4x2_storage_t, 4, __nv_fp4_interpretation_t)

typedef __lockstep_tiny<__lockstep_e2m1> __nv_fp4_e2m1;
typedef __lockstep_tiny2<__lockstep_e2m1> __nv_fp4x2_e2m1;
typedef __lockstep_tiny4<__lockstep_e2m1> __nv_fp4x4_e2m1;

#endif
#endif
