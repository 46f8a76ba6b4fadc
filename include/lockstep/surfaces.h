// Reading and writing surfaces in device code. Every x counts bytes.
#pragma once

#include "textures.h"

#define __LOCKSTEP_SULD(geometry, shape, mode, registers, coordinates, ...)             \
  asm volatile("suld.b." geometry shape mode " " registers ", [%5, {" coordinates "}];" \
               : "=h"(narrow), "=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3])           \
               : "l"(__object), __VA_ARGS__                                             \
               : "memory");

#define __LOCKSTEP_SUST(geometry, shape, mode, registers, coordinates, ...)                          \
  asm volatile("sust.b." geometry shape mode " [%5, {" coordinates "}], " registers ";"              \
               :                                                                                     \
               : "h"(narrow), "r"(w[0]), "r"(w[1]), "r"(w[2]), "r"(w[3]), "l"(__object), __VA_ARGS__ \
               : "memory");

#define __LOCKSTEP_BY_SIZE(access, geometry, mode, ...)                                       \
  if (sizeof(T) == 1)                                                                         \
  access(geometry, ".b8", mode, "{%0}", __VA_ARGS__) if (sizeof(T) == 2)                      \
      access(geometry, ".b16", mode, "{%0}", __VA_ARGS__) if (sizeof(T) == 4)                 \
          access(geometry, ".b32", mode, "{%1}", __VA_ARGS__) if (sizeof(T) == 8)             \
              access(geometry, ".v2.b32", mode, "{%1, %2}", __VA_ARGS__) if (sizeof(T) == 16) \
                  access(geometry, ".v4.b32", mode, "{%1, %2, %3, %4}", __VA_ARGS__)

#define __LOCKSTEP_BY_MODE(access, geometry, ...)                      \
  static_assert(sizeof(T) <= 16 && (sizeof(T) & (sizeof(T) - 1)) == 0, \
                "a surface's element has 1, 2, 4, 8 or 16 bytes");     \
  if (mode == cudaBoundaryModeZero) {                                  \
    __LOCKSTEP_BY_SIZE(access, geometry, ".zero", __VA_ARGS__)         \
  } else if (mode == cudaBoundaryModeClamp) {                          \
    __LOCKSTEP_BY_SIZE(access, geometry, ".clamp", __VA_ARGS__)        \
  } else {                                                             \
    __LOCKSTEP_BY_SIZE(access, geometry, ".trap", __VA_ARGS__)         \
  }

#define __LOCKSTEP_SURFACE_PARAMETERS(parameters) \
  __LOCKSTEP_UNWRAP parameters, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap

#define __LOCKSTEP_SURFACE(name, geometry, parameters, arguments, ...)                                         \
  template <class T>                                                                                           \
  __LOCKSTEP_DEVICE T name##read(cudaSurfaceObject_t __object, __LOCKSTEP_SURFACE_PARAMETERS(parameters)) {    \
    unsigned short narrow;                                                                                     \
    unsigned w[4];                                                                                             \
    __LOCKSTEP_BY_MODE(__LOCKSTEP_SULD, geometry, __VA_ARGS__)                                                 \
    T value;                                                                                                   \
    __builtin_memcpy(&value, sizeof(T) < 4 ? (void*)&narrow : w, sizeof(T));                                   \
    return value;                                                                                              \
  }                                                                                                            \
  template <class T>                                                                                           \
  __LOCKSTEP_DEVICE void name##write(T value, cudaSurfaceObject_t __object,                                    \
                                     __LOCKSTEP_SURFACE_PARAMETERS(parameters)) {                              \
    unsigned short narrow = 0;                                                                                 \
    unsigned w[4] = {};                                                                                        \
    __builtin_memcpy(sizeof(T) < 4 ? (void*)&narrow : w, &value, sizeof(T));                                   \
    __LOCKSTEP_BY_MODE(__LOCKSTEP_SUST, geometry, __VA_ARGS__)                                                 \
  }                                                                                                            \
  template <class T>                                                                                           \
  __LOCKSTEP_DEVICE void name##read(T* value, cudaSurfaceObject_t __object,                                    \
                                    __LOCKSTEP_SURFACE_PARAMETERS(parameters)) {                               \
    *value = name##read<T>(__object, __LOCKSTEP_UNWRAP arguments, mode);                                       \
  }                                                                                                            \
  template <class T, int Type>                                                                                 \
  __LOCKSTEP_DEVICE T name##read(surface<void, Type> __reference, __LOCKSTEP_SURFACE_PARAMETERS(parameters)) { \
    return name##read<T>(__lockstep_object_of(__reference), __LOCKSTEP_UNWRAP arguments, mode);                \
  }                                                                                                            \
  template <class T, int Type>                                                                                 \
  __LOCKSTEP_DEVICE void name##read(T* value, surface<void, Type> __reference,                                 \
                                    __LOCKSTEP_SURFACE_PARAMETERS(parameters)) {                               \
    *value = name##read<T>(__reference, __LOCKSTEP_UNWRAP arguments, mode);                                    \
  }                                                                                                            \
  template <class T, int Type>                                                                                 \
  __LOCKSTEP_DEVICE void name##write(T value, surface<void, Type> __reference,                                 \
                                     __LOCKSTEP_SURFACE_PARAMETERS(parameters)) {                              \
    name##write(value, __lockstep_object_of(__reference), __LOCKSTEP_UNWRAP arguments, mode);                  \
  }

__LOCKSTEP_SURFACE(surf1D, "1d", (int x), (x), "%6", "r"(x))
__LOCKSTEP_SURFACE(surf2D, "2d", (int x, int y), (x, y), "%6, %7", "r"(x), "r"(y))
__LOCKSTEP_SURFACE(surf3D, "3d", (int x, int y, int z), (x, y, z), "%6, %7, %8, %8", "r"(x), "r"(y), "r"(z))
__LOCKSTEP_SURFACE(surf1DLayered, "a1d", (int x, int layer), (x, layer), "%6, %7", "r"(layer), "r"(x))
__LOCKSTEP_SURFACE(surf2DLayered, "a2d", (int x, int y, int layer), (x, y, layer), "%6, %7, %8, %8", "r"(layer), "r"(x),
                   "r"(y))
