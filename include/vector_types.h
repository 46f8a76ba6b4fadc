/* CUDA's built-in vector types and dim3, with the sizes and alignments that the programming guide gives. */
#pragma once

#include "host_defines.h"

/* Applies MACRO to each family's name and element type. */
#define __LOCKSTEP_VECTOR_FAMILIES(MACRO) \
  MACRO(char, signed char)                \
  MACRO(uchar, unsigned char)             \
  MACRO(short, short)                     \
  MACRO(ushort, unsigned short)           \
  MACRO(int, int)                         \
  MACRO(uint, unsigned int)               \
  MACRO(float, float)                     \
  __LOCKSTEP_WIDE_VECTOR_FAMILIES(MACRO)

#define __LOCKSTEP_WIDE_VECTOR_FAMILIES(MACRO) \
  MACRO(long, long)                            \
  MACRO(ulong, unsigned long)                  \
  MACRO(longlong, long long)                   \
  MACRO(ulonglong, unsigned long long)         \
  MACRO(double, double)

#define __LOCKSTEP_VECTOR(name, alignment, members) \
  typedef struct __align__(alignment) name {        \
    members;                                        \
  } name;

#define __LOCKSTEP_XY x, y
#define __LOCKSTEP_XYZ x, y, z
#define __LOCKSTEP_XYZW x, y, z, w

#define __LOCKSTEP_VECTORS(family, T)                          \
  __LOCKSTEP_VECTOR(family##1, sizeof(T), T x)                 \
  __LOCKSTEP_VECTOR(family##2, 2 * sizeof(T), T __LOCKSTEP_XY) \
  __LOCKSTEP_VECTOR(family##3, sizeof(T), T __LOCKSTEP_XYZ)    \
  __LOCKSTEP_VECTOR(family##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, T __LOCKSTEP_XYZW)

#define __LOCKSTEP_ALIGNED_VECTORS(family, T)             \
  __LOCKSTEP_VECTOR(family##4_16a, 16, T __LOCKSTEP_XYZW) \
  __LOCKSTEP_VECTOR(family##4_32a, 32, T __LOCKSTEP_XYZW)

__LOCKSTEP_VECTOR_FAMILIES(__LOCKSTEP_VECTORS)
__LOCKSTEP_WIDE_VECTOR_FAMILIES(__LOCKSTEP_ALIGNED_VECTORS)

#if defined(__cplusplus) && __cplusplus >= 201103L
#define __LOCKSTEP_CONSTEXPR constexpr
#else
#define __LOCKSTEP_CONSTEXPR
#endif

typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  __host__ __device__ __LOCKSTEP_CONSTEXPR dim3(unsigned int __x = 1, unsigned int __y = 1, unsigned int __z = 1)
      : x(__x), y(__y), z(__z) {}
  __host__ __device__ __LOCKSTEP_CONSTEXPR dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
#if __cplusplus >= 201103L
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#else
  __host__ __device__ operator uint3() const {
    uint3 __v = {x, y, z};
    return __v;
  }
#endif
#endif
} dim3;
