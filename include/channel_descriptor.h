/* cudaCreateChannelDesc<T>(): the format of an array whose elements are T. */
#pragma once

#include "cuda_runtime_api.h"

#ifdef __cplusplus

template <class T>
inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  return cudaCreateChannelDesc(0, 0, 0, 0, cudaChannelFormatKindNone);
}

inline cudaChannelFormatDesc __lockstep_channels(int count, int bits, cudaChannelFormatKind kind) {
  return cudaCreateChannelDesc(bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, kind);
}

#define __LOCKSTEP_CHANNELS(T, count, kind)                                                \
  template <>                                                                              \
  inline cudaChannelFormatDesc cudaCreateChannelDesc<T>() {                                \
    return __lockstep_channels(count, 8 * sizeof(T) / count, cudaChannelFormatKind##kind); \
  }

#define __LOCKSTEP_CHANNEL_FAMILY(family, T, kind) \
  __LOCKSTEP_CHANNELS(T, 1, kind)                  \
  __LOCKSTEP_CHANNELS(family##1, 1, kind)          \
  __LOCKSTEP_CHANNELS(family##2, 2, kind)          \
  __LOCKSTEP_CHANNELS(family##4, 4, kind)

#ifdef __CHAR_UNSIGNED__
__LOCKSTEP_CHANNELS(char, 1, Unsigned)
#else
__LOCKSTEP_CHANNELS(char, 1, Signed)
#endif
__LOCKSTEP_CHANNEL_FAMILY(char, signed char, Signed)
__LOCKSTEP_CHANNEL_FAMILY(uchar, unsigned char, Unsigned)
__LOCKSTEP_CHANNEL_FAMILY(short, short, Signed)
__LOCKSTEP_CHANNEL_FAMILY(ushort, unsigned short, Unsigned)
__LOCKSTEP_CHANNEL_FAMILY(int, int, Signed)
__LOCKSTEP_CHANNEL_FAMILY(uint, unsigned int, Unsigned)
__LOCKSTEP_CHANNEL_FAMILY(float, float, Float)

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return __lockstep_channels(1, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return __lockstep_channels(2, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return __lockstep_channels(4, 16, cudaChannelFormatKindFloat);
}

#endif
