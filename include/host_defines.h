/* CUDA's function and variable qualifiers. They vanish outside CUDA sources, so plain C and C++ may include this. */
#pragma once

#if defined(__CUDA__)
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#if __has_attribute(lockstep_shared)
#define __shared__ __attribute__((shared, lockstep_shared))
#else
#define __shared__ __attribute__((shared))
#endif
#define __constant__ __attribute__((constant))
#define __grid_constant__ __attribute__((grid_constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
/* clang's own attribute never reaches the PTX. `lockstep nvcc` turns the annotation into its directives. */
#define __cluster_dims__(...) __attribute__((annotate("cluster_dims", ##__VA_ARGS__)))
/* clang has no such variables. The tag marks the name for `lockstep nvcc` and the runtime. */
#define __managed__ __attribute__((device, abi_tag("managed")))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __grid_constant__
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#define __managed__
#endif

/* clang has no such attribute. `lockstep nvcc` turns the annotation into PTX's directive. */
#if defined(__CUDA__) && defined(__CUDA_ARCH__)
#define __maxnreg__(count) __attribute__((annotate("maxnreg", static_cast<int>(count))))
#else
#define __maxnreg__(count)
#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __device_builtin__

#define CUDARTAPI
#define CUDART_CB

/* For the functions in these headers. They have no source lines of their own, so a fault in one names the caller's. */
#ifdef __clang__
#define __LOCKSTEP_INLINE __forceinline__ __attribute__((nodebug))
#else
#define __LOCKSTEP_INLINE __forceinline__
#endif
#define __LOCKSTEP_DEVICE __device__ __LOCKSTEP_INLINE
#define __LOCKSTEP_HOST_DEVICE __host__ __device__ __LOCKSTEP_INLINE
