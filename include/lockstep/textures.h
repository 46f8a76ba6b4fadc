// Fetching from textures in device code, through an object or a reference.
#pragma once

#include "../cuda_texture_types.h"

struct __lockstep_channels_fetched {
  unsigned x, y, z, w;
};

template <class T>
struct __lockstep_texel;

#define __LOCKSTEP_TEXEL(T, floating, Fraction, ...)                                         \
  template <>                                                                                \
  struct __lockstep_texel<T> {                                                               \
    static const bool __is_float = floating;                                                 \
    typedef Fraction __fraction;                                                             \
    static __LOCKSTEP_DEVICE T __make(__lockstep_channels_fetched c) { return __VA_ARGS__; } \
  };

#define __LOCKSTEP_TEXEL_FAMILY(family, T, floating, cast)              \
  __LOCKSTEP_TEXEL(T, floating, float, cast(c.x))                       \
  __LOCKSTEP_TEXEL(family##1, floating, float1, {cast(c.x)})            \
  __LOCKSTEP_TEXEL(family##2, floating, float2, {cast(c.x), cast(c.y)}) \
  __LOCKSTEP_TEXEL(family##4, floating, float4, {cast(c.x), cast(c.y), cast(c.z), cast(c.w)})

#define __LOCKSTEP_AS_FLOAT(bits) __builtin_bit_cast(float, bits)

__LOCKSTEP_TEXEL(char, false, float, (char)c.x)
__LOCKSTEP_TEXEL_FAMILY(char, signed char, false, (signed char))
__LOCKSTEP_TEXEL_FAMILY(uchar, unsigned char, false, (unsigned char))
__LOCKSTEP_TEXEL_FAMILY(short, short, false, (short))
__LOCKSTEP_TEXEL_FAMILY(ushort, unsigned short, false, (unsigned short))
__LOCKSTEP_TEXEL_FAMILY(int, int, false, (int))
__LOCKSTEP_TEXEL_FAMILY(uint, unsigned int, false, (unsigned int))
__LOCKSTEP_TEXEL_FAMILY(float, float, true, __LOCKSTEP_AS_FLOAT)

template <class T, cudaTextureReadMode>
struct __lockstep_read {
  typedef T type;
};

template <class T>
struct __lockstep_read<T, cudaReadModeNormalizedFloat> {
  typedef typename __lockstep_texel<T>::__fraction type;
};

template <class Reference>
__LOCKSTEP_DEVICE unsigned long long __lockstep_object_of(Reference __reference) {
  unsigned long long __object = 0;
#ifdef __CUDA_ARCH__
  asm("mov.b64 %0, %1;" : "=l"(__object) : "l"(__reference));
#endif
  return __object;
}

#define __LOCKSTEP_UNWRAP(...) __VA_ARGS__

#define __LOCKSTEP_TEX(opcode, rest, ...)                                                                  \
  if (__lockstep_texel<T>::__is_float) {                                                                   \
    asm(opcode ".v4.f32." rest : "=f"(f.x), "=f"(f.y), "=f"(f.z), "=f"(f.w) : "l"(__object), __VA_ARGS__); \
    c = __builtin_bit_cast(__lockstep_channels_fetched, f);                                                \
  } else {                                                                                                 \
    asm(opcode ".v4.u32." rest : "=r"(c.x), "=r"(c.y), "=r"(c.z), "=r"(c.w) : "l"(__object), __VA_ARGS__); \
  }

// The three forms of one function: by value, through a pointer, and from a reference.
#define __LOCKSTEP_FETCH_BY(name, parameters, arguments, ...)                                            \
  template <class T>                                                                                     \
  __LOCKSTEP_DEVICE T name(cudaTextureObject_t __object, __LOCKSTEP_UNWRAP parameters) {                 \
    __lockstep_channels_fetched c;                                                                       \
    float4 f;                                                                                            \
    __VA_ARGS__                                                                                          \
    return __lockstep_texel<T>::__make(c);                                                               \
  }                                                                                                      \
  template <class T>                                                                                     \
  __LOCKSTEP_DEVICE void name(T* __result, cudaTextureObject_t __object, __LOCKSTEP_UNWRAP parameters) { \
    *__result = name<T>(__object, __LOCKSTEP_UNWRAP arguments);                                          \
  }                                                                                                      \
  template <class T, int Type, cudaTextureReadMode Mode>                                                 \
  __LOCKSTEP_DEVICE typename __lockstep_read<T, Mode>::type name(texture<T, Type, Mode> __reference,     \
                                                                 __LOCKSTEP_UNWRAP parameters) {         \
    return name<typename __lockstep_read<T, Mode>::type>(__lockstep_object_of(__reference),              \
                                                         __LOCKSTEP_UNWRAP arguments);                   \
  }

// A function, and its variant with a level of detail. `next` is the number of the operand after the coordinates.
#define __LOCKSTEP_FETCH(name, geometry, parameters, arguments, coordinates, next, ...)                               \
  __LOCKSTEP_FETCH_BY(name, parameters, arguments,                                                                    \
                      __LOCKSTEP_TEX("tex." geometry, "f32 {%0, %1, %2, %3}, [%4, {" coordinates "}];", __VA_ARGS__)) \
  __LOCKSTEP_FETCH_BY(                                                                                                \
      name##Lod, (__LOCKSTEP_UNWRAP parameters, float level), (__LOCKSTEP_UNWRAP arguments, level),                   \
      __LOCKSTEP_TEX("tex.level." geometry, "f32 {%0, %1, %2, %3}, [%4, {" coordinates "}], " next ";", __VA_ARGS__,  \
                     "f"(level)))

__LOCKSTEP_FETCH_BY(tex1Dfetch, (int x), (x), __LOCKSTEP_TEX("tex.1d", "s32 {%0, %1, %2, %3}, [%4, {%5}];", "r"(x)))
__LOCKSTEP_FETCH(tex1D, "1d", (float x), (x), "%5", "%6", "f"(x))
__LOCKSTEP_FETCH(tex2D, "2d", (float x, float y), (x, y), "%5, %6", "%7", "f"(x), "f"(y))
__LOCKSTEP_FETCH(tex3D, "3d", (float x, float y, float z), (x, y, z), "%5, %6, %7, %7", "%8", "f"(x), "f"(y), "f"(z))
__LOCKSTEP_FETCH(tex1DLayered, "a1d", (float x, int layer), (x, layer), "%5, %6", "%7", "r"(layer), "f"(x))
__LOCKSTEP_FETCH(tex2DLayered, "a2d", (float x, float y, int layer), (x, y, layer), "%5, %6, %7, %7", "%8", "r"(layer),
                 "f"(x), "f"(y))
__LOCKSTEP_FETCH(texCubemap, "cube", (float x, float y, float z), (x, y, z), "%5, %6, %7, %7", "%8", "f"(x), "f"(y),
                 "f"(z))
__LOCKSTEP_FETCH(texCubemapLayered, "acube", (float x, float y, float z, int layer), (x, y, z, layer), "%5, %6, %7, %8",
                 "%9", "r"(layer), "f"(x), "f"(y), "f"(z))

#define __LOCKSTEP_GATHER(channel) \
  __LOCKSTEP_TEX("tld4." channel ".2d", "f32 {%0, %1, %2, %3}, [%4, {%5, %6}];", "f"(x), "f"(y))

template <class T>
__LOCKSTEP_DEVICE T tex2Dgather(cudaTextureObject_t __object, float x, float y, int channel = 0) {
  __lockstep_channels_fetched c;
  float4 f;
  switch (channel) {
    case 1: __LOCKSTEP_GATHER("g") break;
    case 2: __LOCKSTEP_GATHER("b") break;
    case 3: __LOCKSTEP_GATHER("a") break;
    default: __LOCKSTEP_GATHER("r")
  }
  return __lockstep_texel<T>::__make(c);
}
