// Each atomic function as a separate read and write.
#pragma once

#define PLAIN(name, result)                         \
  template <class T, class U>                       \
  __device__ T plain##name(T* address, U operand) { \
    const T old = *address, value = operand;        \
    *address = (result);                            \
    return old;                                     \
  }

PLAIN(Add, old + value)
PLAIN(Sub, old - value)
PLAIN(Max, value > old ? value : old)
PLAIN(Min, value < old ? value : old)
PLAIN(Or, old | value)
PLAIN(And, value& old)
PLAIN(Xor, old ^ value)
PLAIN(Exch, value)
PLAIN(Inc, old >= value ? 0 : old + 1)
PLAIN(Dec, old == 0 || old > value ? value : old - 1)
#undef PLAIN

template <class T, class U, class V>
__device__ T plainCAS(T* address, U expected, V desired) {
  const T old = *address;
  if (old == T(expected)) *address = desired;
  return old;
}
