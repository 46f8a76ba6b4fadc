// What a program of NVRTC's sees without asking: the usual prelude, with no C or C++ library. The standard headers that
// the prelude names are empty while it is read, so what it needs of them is here, under names that are then withdrawn.
#pragma once
#pragma clang system_header

#include "../host_defines.h"

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef long clock_t;
typedef __builtin_va_list va_list;

#define NULL 0
#define va_start(list, last) __builtin_va_start(list, last)
#define va_arg(list, type) __builtin_va_arg(list, type)
#define va_end(list) __builtin_va_end(list)
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition) ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif

#define std __lockstep_std
#define uint8_t __UINT8_TYPE__
#define uint16_t __UINT16_TYPE__
#define uint32_t __UINT32_TYPE__
#define uint64_t __UINT64_TYPE__
#define int32_t __INT32_TYPE__
#define int64_t __INT64_TYPE__
#define uintptr_t __UINTPTR_TYPE__
#define INT_MAX __INT_MAX__
#define INT_MIN (-__INT_MAX__ - 1)
#define UINT32_MAX __UINT32_MAX__
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define M_PI 3.14159265358979323846
#define M_SQRT1_2 0.70710678118654752440
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4

namespace std {
template <class __T>
struct numeric_limits {
  static constexpr bool is_integer = __is_integral(__T), is_specialized = __is_arithmetic(__T);
};
}  // namespace std

// For the host forms in host_math.h, which are never compiled.
extern "C" double sin(double), sqrt(double), cbrt(double), erfc(double), fabs(double), copysign(double, double),
    remainder(double, double);

#include "prelude.h"

#undef std
#undef uint8_t
#undef uint16_t
#undef uint32_t
#undef uint64_t
#undef int32_t
#undef int64_t
#undef uintptr_t
#undef INT_MAX
#undef INT_MIN
#undef UINT32_MAX
#undef HUGE_VAL
#undef HUGE_VALF
#undef M_PI
#undef M_SQRT1_2
#undef FP_NAN
#undef FP_INFINITE
#undef FP_ZERO
#undef FP_SUBNORMAL
#undef FP_NORMAL

// There is no host compiler, and no operating system.
#undef __NVCC__
#undef __GNUC__
#undef __GNUG__
#undef __linux__
#undef __linux
#undef linux
#undef __unix__
#undef __unix
#undef unix
#undef __x86_64__
#undef __aarch64__

__LOCKSTEP_DEVICE void* operator new(size_t, void* __place) noexcept { return __place; }
__LOCKSTEP_DEVICE void* operator new[](size_t, void* __place) noexcept { return __place; }
__device__ inline void* operator new(size_t __bytes) { return malloc(__bytes); }
__device__ inline void* operator new[](size_t __bytes) { return malloc(__bytes); }
__device__ inline void operator delete(void* __memory) noexcept { free(__memory); }
__device__ inline void operator delete[](void* __memory) noexcept { free(__memory); }
__device__ inline void operator delete(void* __memory, size_t) noexcept { free(__memory); }
__device__ inline void operator delete[](void* __memory, size_t) noexcept { free(__memory); }

namespace std {

#ifndef __LOCKSTEP_NO_MOVE_FORWARD
template <class __T>
__LOCKSTEP_DEVICE constexpr __remove_reference_t(__T)&& move(__T&& __value) noexcept {
  return static_cast<__remove_reference_t(__T)&&>(__value);
}

template <class __T>
__LOCKSTEP_DEVICE constexpr __T&& forward(__remove_reference_t(__T)& __value) noexcept {
  return static_cast<__T&&>(__value);
}

template <class __T>
__LOCKSTEP_DEVICE constexpr __T&& forward(__remove_reference_t(__T)&& __value) noexcept {
  return static_cast<__T&&>(__value);
}
#endif

#ifndef __LOCKSTEP_NO_INITIALIZER_LIST
template <class __T>
class initializer_list {
  const __T* __first = nullptr;
  size_t __count = 0;

 public:
  typedef __T value_type;
  typedef const __T *iterator, *const_iterator;

  __LOCKSTEP_DEVICE constexpr size_t size() const noexcept { return __count; }
  __LOCKSTEP_DEVICE constexpr const __T* begin() const noexcept { return __first; }
  __LOCKSTEP_DEVICE constexpr const __T* end() const noexcept { return __first + __count; }
};
#endif

}  // namespace std

#ifndef __CUDACC_RTC_INT128__
#undef __SIZEOF_INT128__
#define __int128 _Pragma("GCC error \"__int128 needs the option -device-int128\"") __int128
#endif
