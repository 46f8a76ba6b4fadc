// What `lockstep nvcc` rewrites a __shared__ object with a constructor to. As under nvcc, the constructor does not run.
#pragma once

template <class T>
struct __lockstep_unconstructed {
  alignas(T) unsigned char __bytes[sizeof(T)];

  __LOCKSTEP_DEVICE T& __get() { return *(T*)__bytes; }
};
