// bfloat16, the upper half of a float, for the host and the device.
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__
#ifdef __cplusplus

#include "cuda_fp16.h"

#define __CUDA_BF16_TYPES_EXIST__

#define __H __nv_bfloat16
#define __H2 __nv_bfloat162
#define __H_RAW __nv_bfloat16_raw
#define __H2_RAW __nv_bfloat162_raw
#define __NAMED(before, after) before##bfloat16##after
#define __TWICE __bfloat162bfloat162
#define __PTX "bf16"
#define __EXPONENT_BITS 8
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __CONVERTS
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define __HAS_OPERATORS
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define __PAIR_HAS_OPERATORS
#endif
#include "lockstep/sixteen_bits.h"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#endif
#endif
