// What every CUDA source sees without asking. `lockstep nvcc` includes it first, in both passes.
//
// Some functions in these headers are templates with nothing to deduce. That lets a program define its own function of
// the same name and type, as programs for older GPUs do, and have it preferred.
#pragma once
#pragma clang system_header

// clang-format off
// Before the C++ library, whose constexpr math functions would otherwise claim the device side too.
#define pow __clang_pow
#include <__clang_cuda_math_forward_declares.h>
#undef pow
// Not clang's, whose pow(float, int) is a float. Since C++11 it is a double.
static inline __attribute__((device, always_inline)) float pow(float, float);
static inline __attribute__((device, always_inline)) double pow(double, double);

#include "../cuda_runtime.h"
#include "c_library.h"
#include "indices.h"
#include "math.h"
#include "atomics.h"
#include "ordered_atomics.h"
#include "integers.h"
#include "memory.h"
#include "clusters.h"
#include "warp.h"
#include "surfaces.h"
// clang-format on

// CUTLASS takes clang for a compiler that lacks the attribute, and its tensor maps would then be copied to local
// memory.
#ifndef CUTLASS_GRID_CONSTANT
#define CUTLASS_GRID_CONSTANT __grid_constant__
#endif

// The driver provides it.
extern "C" __device__ void cudaGraphSetConditional(cudaGraphConditionalHandle, unsigned int) __attribute__((nothrow));
