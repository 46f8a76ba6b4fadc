// threadIdx, blockIdx, blockDim, gridDim and warpSize.
#pragma once

#include "../vector_types.h"

// Holds nothing: naming a member reads a special register.
template <int __Register>
struct __lockstep_index {
#define __LOCKSTEP_AXIS(axis)                                        \
  __declspec(property(get = __read_##axis)) unsigned int axis;       \
  static __LOCKSTEP_DEVICE unsigned int __read_##axis() {            \
    return __Register == 0   ? __nvvm_read_ptx_sreg_tid_##axis()     \
           : __Register == 1 ? __nvvm_read_ptx_sreg_ctaid_##axis()   \
           : __Register == 2 ? __nvvm_read_ptx_sreg_ntid_##axis()    \
                             : __nvvm_read_ptx_sreg_nctaid_##axis(); \
  }
  __LOCKSTEP_AXIS(x)
  __LOCKSTEP_AXIS(y)
  __LOCKSTEP_AXIS(z)

  __LOCKSTEP_DEVICE operator uint3() const { return {__read_x(), __read_y(), __read_z()}; }

  // `auto index = threadIdx` works, but such a copy cannot be given another value.
  __lockstep_index() = default;
  __lockstep_index(const __lockstep_index&) = default;
  void operator=(const __lockstep_index&) = delete;

  unsigned int __size_of_uint3[3];
};

__device__ constexpr __lockstep_index<0> threadIdx{};
__device__ constexpr __lockstep_index<1> blockIdx{};
__device__ constexpr __lockstep_index<2> blockDim{};
__device__ constexpr __lockstep_index<3> gridDim{};

#ifdef __CUDA_ARCH__
// As under nvcc it is no constant expression, which lets `1 << warpSize` be 0. The plugin gives it its value.
extern __device__ const int warpSize;
#else
__device__ constexpr int warpSize = 32;
#endif
