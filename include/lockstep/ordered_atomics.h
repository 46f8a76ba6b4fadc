// The __nv_atomic built-ins, and the atomics of 128 bits. Each is a relaxed operation between the fences that its order
// asks for.
#pragma once

#include "atomics.h"

#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};

enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

// PTX with the scope that `__scope` names between two pieces of text. The device's stands for the cluster's, which
// older GPUs lack.
#define __LOCKSTEP_IN_SCOPE(before, after, ...)               \
  if (__scope < __NV_THREAD_SCOPE_CLUSTER) {                  \
    asm volatile(before ".cta" after __VA_ARGS__ : "memory"); \
  } else if (__scope <= __NV_THREAD_SCOPE_DEVICE) {           \
    asm volatile(before ".gpu" after __VA_ARGS__ : "memory"); \
  } else {                                                    \
    asm volatile(before ".sys" after __VA_ARGS__ : "memory"); \
  }

#define __LOCKSTEP_ORDER int __order, int __scope = __NV_THREAD_SCOPE_SYSTEM

__LOCKSTEP_DEVICE void __nv_atomic_thread_fence(__LOCKSTEP_ORDER) {
  if (__order == __NV_ATOMIC_SEQ_CST) {
    __LOCKSTEP_IN_SCOPE("fence.sc", ";", : :)
  } else if (__order != __NV_ATOMIC_RELAXED) {
    __LOCKSTEP_IN_SCOPE("fence.acq_rel", ";", : :)
  }
}

// The fences around an operation.
struct __lockstep_ordering {
  int __order, __scope;

  __LOCKSTEP_DEVICE __lockstep_ordering(int __how, int __where) : __order(__how), __scope(__where) {
    if (__order >= __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(__order, __scope);
  }
  __LOCKSTEP_DEVICE ~__lockstep_ordering() {
    if (__order != __NV_ATOMIC_RELAXED && __order != __NV_ATOMIC_RELEASE)
      __nv_atomic_thread_fence(__NV_ATOMIC_ACQUIRE, __scope);
  }
};

// The relaxed operations on any value of a size.
template <size_t __Size>
struct __lockstep_bits;

#define __LOCKSTEP_BITS(size, T, suffix, reg)                                                                          \
  template <>                                                                                                          \
  struct __lockstep_bits<size> {                                                                                       \
    T __value;                                                                                                         \
    __LOCKSTEP_DEVICE void __load(const volatile void* __address, int __scope){                                        \
        __LOCKSTEP_IN_SCOPE("ld.relaxed", suffix " %0, [%1];", : "=" reg(__value) : "l"(__address))} __LOCKSTEP_DEVICE \
        void __store(volatile void* __address,                                                                         \
                     int __scope) const {__LOCKSTEP_IN_SCOPE("st.relaxed", suffix " [%0], %1;", : : "l"(__address),    \
                                                             reg(__value))} __LOCKSTEP_DEVICE                          \
        void __exchange(volatile void* __address, int __scope){__LOCKSTEP_IN_SCOPE(                                    \
            "atom", ".exch" suffix " %0, [%1], %0;", : "+" reg(__value) : "l"(__address))} __LOCKSTEP_DEVICE           \
        void __swap_for(volatile void* __address, __lockstep_bits __desired, int __scope) {                            \
      __LOCKSTEP_IN_SCOPE("atom", ".cas" suffix " %0, [%1], %0, %2;", : "+" reg(__value) : "l"(__address),             \
                          reg(__desired.__value))                                                                      \
    }                                                                                                                  \
  };
__LOCKSTEP_BITS(1, unsigned short, ".b8", "h")
__LOCKSTEP_BITS(2, unsigned short, ".b16", "h")
__LOCKSTEP_BITS(4, unsigned, ".b32", "r")
__LOCKSTEP_BITS(8, unsigned long long, ".b64", "l")
__LOCKSTEP_BITS(16, unsigned __int128, ".b128", "q")

template <class __T>
__LOCKSTEP_DEVICE __lockstep_bits<sizeof(__T)> __lockstep_bits_at(const __T* __value) {
  __lockstep_bits<sizeof(__T)> __bits = {0};
  __builtin_memcpy(&__bits, (const void*)__value, sizeof(__T));
  return __bits;
}

// A parameter of this type has no say in what __T is.
#define __LOCKSTEP_VALUE typename __lockstep_plain<__T>::type
template <class __T>
struct __lockstep_plain {
  typedef __remove_cv(__T) type;
};

template <class __T>
__LOCKSTEP_DEVICE void __nv_atomic_load(__T* __address, __LOCKSTEP_VALUE* __result, __LOCKSTEP_ORDER) {
  const __lockstep_ordering __fences(__order, __scope);
  __lockstep_bits<sizeof(__T)> __bits;
  __bits.__load(__address, __scope);
  __builtin_memcpy((void*)__result, &__bits, sizeof(__T));
}

template <class __T>
__LOCKSTEP_DEVICE void __nv_atomic_store(__T* __address, const __LOCKSTEP_VALUE* __value, __LOCKSTEP_ORDER) {
  const __lockstep_ordering __fences(__order, __scope);
  __lockstep_bits_at(__value).__store(__address, __scope);
}

template <class __T>
__LOCKSTEP_DEVICE void __nv_atomic_exchange(__T* __address, const __LOCKSTEP_VALUE* __value, __LOCKSTEP_VALUE* __old,
                                            __LOCKSTEP_ORDER) {
  static_assert(sizeof(__T) >= 4, "an atomic exchange needs 4, 8 or 16 bytes");
  const __lockstep_ordering __fences(__order, __scope);
  auto __bits = __lockstep_bits_at(__value);
  __bits.__exchange(__address, __scope);
  __builtin_memcpy((void*)__old, &__bits, sizeof(__T));
}

template <class __T>
__LOCKSTEP_DEVICE bool __nv_atomic_compare_exchange(__T* __address, __LOCKSTEP_VALUE* __expected,
                                                    const __LOCKSTEP_VALUE* __desired, bool /*weak*/, int __order,
                                                    int __failure_order, int __scope = __NV_THREAD_SCOPE_SYSTEM) {
  static_assert(sizeof(__T) >= 2, "an atomic comparison needs 2, 4, 8 or 16 bytes");
  if (__order == __NV_ATOMIC_RELEASE && __failure_order != __NV_ATOMIC_RELAXED) __order = __NV_ATOMIC_ACQ_REL;
  const __lockstep_ordering __fences(__order < __failure_order ? __failure_order : __order, __scope);
  const auto __before = __lockstep_bits_at(__expected);
  auto __seen = __before;
  __seen.__swap_for(__address, __lockstep_bits_at(__desired), __scope);
  __builtin_memcpy((void*)__expected, &__seen, sizeof(__T));
  return __seen.__value == __before.__value;
}

template <class __T>
__LOCKSTEP_DEVICE __LOCKSTEP_VALUE __nv_atomic_load_n(__T* __address, __LOCKSTEP_ORDER) {
  __LOCKSTEP_VALUE __value;
  __nv_atomic_load(__address, &__value, __order, __scope);
  return __value;
}

template <class __T>
__LOCKSTEP_DEVICE void __nv_atomic_store_n(__T* __address, __LOCKSTEP_VALUE __value, __LOCKSTEP_ORDER) {
  __nv_atomic_store(__address, &__value, __order, __scope);
}

template <class __T>
__LOCKSTEP_DEVICE __LOCKSTEP_VALUE __nv_atomic_exchange_n(__T* __address, __LOCKSTEP_VALUE __value, __LOCKSTEP_ORDER) {
  __nv_atomic_exchange(__address, &__value, &__value, __order, __scope);
  return __value;
}

template <class __T>
__LOCKSTEP_DEVICE bool __nv_atomic_compare_exchange_n(__T* __address, __LOCKSTEP_VALUE* __expected,
                                                      __LOCKSTEP_VALUE __desired, bool __weak, int __order,
                                                      int __failure_order, int __scope = __NV_THREAD_SCOPE_SYSTEM) {
  return __nv_atomic_compare_exchange(__address, __expected, &__desired, __weak, __order, __failure_order, __scope);
}

// The type for which atomicAdd and its kin are declared. Only a minimum or a maximum depends on the sign.
template <class __T, bool __KeepsSign>
struct __lockstep_operand {
  typedef __T type;
};
#define __LOCKSTEP_OPERAND(T, keeps_sign, Operand) \
  template <>                                      \
  struct __lockstep_operand<T, keeps_sign> {       \
    typedef Operand type;                          \
  };
__LOCKSTEP_OPERAND(long, true, long long)
__LOCKSTEP_OPERAND(long, false, unsigned long long)
__LOCKSTEP_OPERAND(long long, false, unsigned long long)
__LOCKSTEP_OPERAND(unsigned long, true, unsigned long long)
__LOCKSTEP_OPERAND(unsigned long, false, unsigned long long)

#define __LOCKSTEP_FETCH(name, function, keeps_sign, sign)                                                \
  template <class __T>                                                                                    \
  __LOCKSTEP_DEVICE __LOCKSTEP_VALUE __nv_atomic_fetch_##name(__T* __address, __LOCKSTEP_VALUE __value,   \
                                                              __LOCKSTEP_ORDER) {                         \
    typedef typename __lockstep_operand<__LOCKSTEP_VALUE, keeps_sign>::type __Operand;                    \
    const __lockstep_ordering __fences(__order, __scope);                                                 \
    const __Operand __operand = sign(__Operand) __value;                                                  \
    return __scope < __NV_THREAD_SCOPE_CLUSTER   ? function##_block<>((__Operand*)__address, __operand)   \
           : __scope <= __NV_THREAD_SCOPE_DEVICE ? function<>((__Operand*)__address, __operand)           \
                                                 : function##_system<>((__Operand*)__address, __operand); \
  }                                                                                                       \
  template <class __T>                                                                                    \
  __LOCKSTEP_DEVICE void __nv_atomic_##name(__T* __address, __LOCKSTEP_VALUE __value, __LOCKSTEP_ORDER) { \
    __nv_atomic_fetch_##name(__address, __value, __order, __scope);                                       \
  }
__LOCKSTEP_FETCH(add, atomicAdd, false, +)
__LOCKSTEP_FETCH(sub, atomicAdd, false, -)
__LOCKSTEP_FETCH(and, atomicAnd, false, +)
__LOCKSTEP_FETCH(or, atomicOr, false, +)
__LOCKSTEP_FETCH(xor, atomicXor, false, +)
__LOCKSTEP_FETCH(min, atomicMin, true, +)
__LOCKSTEP_FETCH(max, atomicMax, true, +)

template <class __T, bool = sizeof(__T) == 16 && alignof(__T) >= 16 && __is_trivially_copyable(__T)>
struct __lockstep_if_128_bits {};
template <class __T>
struct __lockstep_if_128_bits<__T, true> {
  typedef __T type;
};

#define __LOCKSTEP_ATOMICS_OF_128_BITS(suffix, scope)                                                               \
  template <class __T>                                                                                              \
  __LOCKSTEP_DEVICE typename __lockstep_if_128_bits<__T>::type atomicExch##suffix(__T* __address, __T __value) {    \
    return __nv_atomic_exchange_n(__address, __value, __NV_ATOMIC_RELAXED, scope);                                  \
  }                                                                                                                 \
  template <class __T>                                                                                              \
  __LOCKSTEP_DEVICE typename __lockstep_if_128_bits<__T>::type atomicCAS##suffix(__T* __address, __T __expected,    \
                                                                                 __T __value) {                     \
    __nv_atomic_compare_exchange(__address, &__expected, &__value, false, __NV_ATOMIC_RELAXED, __NV_ATOMIC_RELAXED, \
                                 scope);                                                                            \
    return __expected;                                                                                              \
  }
__LOCKSTEP_ATOMICS_OF_128_BITS(, __NV_THREAD_SCOPE_DEVICE)
__LOCKSTEP_ATOMICS_OF_128_BITS(_block, __NV_THREAD_SCOPE_BLOCK)
__LOCKSTEP_ATOMICS_OF_128_BITS(_system, __NV_THREAD_SCOPE_SYSTEM)
