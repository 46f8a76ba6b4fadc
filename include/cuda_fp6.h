// The two 6-bit floating-point formats, alone and in vectors. Each element takes a byte.
#ifndef __CUDA_FP6_H__
#define __CUDA_FP6_H__
#ifdef __cplusplus

#include "cuda_fp8.h"

#define __CUDA_FP6_TYPES_EXIST__

typedef unsigned char __nv_fp6_storage_t;
typedef unsigned short __nv_fp6x2_storage_t;
typedef unsigned __nv_fp6x4_storage_t;

enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 };

typedef __lockstep_finite_format<2, 3, 8, __nv_fp6x2_storage_t, __nv_fp6x4_storage_t> __lockstep_e2m3;
typedef __lockstep_finite_format<3, 2, 8, __nv_fp6x2_storage_t, __nv_fp6x4_storage_t> __lockstep_e3m2;

__LOCKSTEP_HOST_DEVICE __nv_fp6_storage_t __nv_cvt_double_to_fp6(double __a, __nv_fp6_interpretation_t __format,
                                                                 cudaRoundMode __rounding) {
  return __format == __NV_E2M3 ? __lockstep_narrow_finite<2, 3>(__a, __rounding)
                               : __lockstep_narrow_finite<3, 2>(__a, __rounding);
}

__LOCKSTEP_HOST_DEVICE __half_raw __nv_cvt_fp6_to_halfraw(__nv_fp6_storage_t __a, __nv_fp6_interpretation_t __format) {
  return __float2half(__format == __NV_E2M3 ? __lockstep_e2m3::__decode(__a) : __lockstep_e3m2::__decode(__a));
}

__LOCKSTEP_TINY_HALF_CONVERSIONS(fp6, __nv_fp6x2_storage_t, 8, __nv_fp6_interpretation_t)

typedef __lockstep_tiny<__lockstep_e2m3> __nv_fp6_e2m3;
typedef __lockstep_tiny<__lockstep_e3m2> __nv_fp6_e3m2;
typedef __lockstep_tiny2<__lockstep_e2m3> __nv_fp6x2_e2m3;
typedef __lockstep_tiny2<__lockstep_e3m2> __nv_fp6x2_e3m2;
typedef __lockstep_tiny4<__lockstep_e2m3> __nv_fp6x4_e2m3;
typedef __lockstep_tiny4<__lockstep_e3m2> __nv_fp6x4_e3m2;

#endif
#endif
