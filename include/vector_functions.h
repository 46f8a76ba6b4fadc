/* make_int2 and its kin. */
#pragma once

#include "vector_types.h"

#define __LOCKSTEP_MAKE(name, parameters, ...)                \
  static __LOCKSTEP_HOST_DEVICE name make_##name parameters { \
    name __made = {__VA_ARGS__};                              \
    return __made;                                            \
  }

#define __LOCKSTEP_MAKE_4(name, T) __LOCKSTEP_MAKE(name, (T __x, T __y, T __z, T __w), __x, __y, __z, __w)

#define __LOCKSTEP_MAKERS(family, T)                               \
  __LOCKSTEP_MAKE(family##1, (T __x), __x)                         \
  __LOCKSTEP_MAKE(family##2, (T __x, T __y), __x, __y)             \
  __LOCKSTEP_MAKE(family##3, (T __x, T __y, T __z), __x, __y, __z) \
  __LOCKSTEP_MAKE_4(family##4, T)

#define __LOCKSTEP_ALIGNED_MAKERS(family, T) __LOCKSTEP_MAKE_4(family##4_16a, T) __LOCKSTEP_MAKE_4(family##4_32a, T)

__LOCKSTEP_VECTOR_FAMILIES(__LOCKSTEP_MAKERS)
__LOCKSTEP_WIDE_VECTOR_FAMILIES(__LOCKSTEP_ALIGNED_MAKERS)
