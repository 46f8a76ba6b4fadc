// IEEE half precision, for the host and the device.
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#ifdef __cplusplus

#include "lockstep/small_floats.h"

#define __CUDA_FP16_TYPES_EXIST__

#define __H __half
#define __H2 __half2
#define __H_RAW __half_raw
#define __H2_RAW __half2_raw
#define __NAMED(before, after) before##half##after
#define __TWICE __half2half2
#define __PTX "f16"
#define __EXPONENT_BITS 5
#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define __CONVERTS
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define __HAS_OPERATORS
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define __PAIR_HAS_OPERATORS
#endif
#include "lockstep/sixteen_bits.h"

typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#endif
#endif
