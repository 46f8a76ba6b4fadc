// Address spaces, and loads and stores with cache hints.
#pragma once

#include <stddef.h>

#include "../host_defines.h"

#define __LOCKSTEP_ADDRESS_SPACE(Name, name, short_name, number)                                                   \
  __LOCKSTEP_DEVICE unsigned __is##Name(const void* __pointer) { return __nvvm_isspacep_##short_name(__pointer); } \
  __LOCKSTEP_DEVICE size_t __cvta_generic_to_##name(const void* __pointer) {                                       \
    return (size_t)(const __attribute__((address_space(number))) void*)__pointer;                                  \
  }                                                                                                                \
  __LOCKSTEP_DEVICE void* __cvta_##name##_to_generic(size_t __address) {                                           \
    return (void*)(__attribute__((address_space(number))) void*)__address;                                         \
  }

__LOCKSTEP_ADDRESS_SPACE(Global, global, global, 1)
__LOCKSTEP_ADDRESS_SPACE(Shared, shared, shared, 3)
__LOCKSTEP_ADDRESS_SPACE(Constant, constant, const, 4)
__LOCKSTEP_ADDRESS_SPACE(Local, local, local, 5)

// A value of any type is moved as the integer, or the vector of words, of its size.
typedef unsigned __lockstep_2_words __attribute__((ext_vector_type(2)));
typedef unsigned __lockstep_4_words __attribute__((ext_vector_type(4)));

template <size_t __Size, bool __IsVector>
struct __lockstep_carrier;

#define __LOCKSTEP_CARRIER(size, is_vector, T, suffix)                  \
  template <>                                                           \
  struct __lockstep_carrier<size, is_vector> {                          \
    typedef T type;                                                     \
    static __LOCKSTEP_DEVICE T __load_constant(const void* __address) { \
      return __nvvm_ldg_##suffix((const T*)__address);                  \
    }                                                                   \
  };

__LOCKSTEP_CARRIER(1, false, unsigned char, uc)
__LOCKSTEP_CARRIER(2, false, unsigned short, us)
__LOCKSTEP_CARRIER(4, false, unsigned, ui)
__LOCKSTEP_CARRIER(8, false, unsigned long long, ull)
__LOCKSTEP_CARRIER(8, true, __lockstep_2_words, ui2)
__LOCKSTEP_CARRIER(16, true, __lockstep_4_words, ui4)

template <class __T>
struct __lockstep_access : __lockstep_carrier<sizeof(__T), (sizeof(__T) > 4 && __is_class(__T))> {
  static_assert(alignof(__T) == sizeof(__T), "one load or store needs a type whose alignment is its size");
  typedef __T value;
};

template <class __T>
__LOCKSTEP_DEVICE __T __ldg(const __T* __address) {
  return __builtin_bit_cast(__T, __lockstep_access<__T>::__load_constant(__address));
}

#define __LOCKSTEP_LOAD(hint)                                                                                      \
  __LOCKSTEP_DEVICE void __lockstep_load_##hint(const void* __address, unsigned char& __byte) {                    \
    unsigned short __v;                                                                                            \
    asm volatile("ld.global." #hint ".u8 %0, [%1];" : "=h"(__v) : "l"(__address) : "memory");                      \
    __byte = __v;                                                                                                  \
  }                                                                                                                \
  __LOCKSTEP_DEVICE void __lockstep_load_##hint(const void* __address, unsigned short& __v) {                      \
    asm volatile("ld.global." #hint ".b16 %0, [%1];" : "=h"(__v) : "l"(__address) : "memory");                     \
  }                                                                                                                \
  __LOCKSTEP_DEVICE void __lockstep_load_##hint(const void* __address, unsigned& __v) {                            \
    asm volatile("ld.global." #hint ".b32 %0, [%1];" : "=r"(__v) : "l"(__address) : "memory");                     \
  }                                                                                                                \
  __LOCKSTEP_DEVICE void __lockstep_load_##hint(const void* __address, unsigned long long& __v) {                  \
    asm volatile("ld.global." #hint ".b64 %0, [%1];" : "=l"(__v) : "l"(__address) : "memory");                     \
  }                                                                                                                \
  __LOCKSTEP_DEVICE void __lockstep_load_##hint(const void* __address, __lockstep_2_words& __v) {                  \
    unsigned __x, __y;                                                                                             \
    asm volatile("ld.global." #hint ".v2.b32 {%0, %1}, [%2];" : "=r"(__x), "=r"(__y) : "l"(__address) : "memory"); \
    __v = {__x, __y};                                                                                              \
  }                                                                                                                \
  __LOCKSTEP_DEVICE void __lockstep_load_##hint(const void* __address, __lockstep_4_words& __v) {                  \
    unsigned __x, __y, __z, __w;                                                                                   \
    asm volatile("ld.global." #hint ".v4.b32 {%0, %1, %2, %3}, [%4];"                                              \
                 : "=r"(__x), "=r"(__y), "=r"(__z), "=r"(__w)                                                      \
                 : "l"(__address)                                                                                  \
                 : "memory");                                                                                      \
    __v = {__x, __y, __z, __w};                                                                                    \
  }                                                                                                                \
  template <class __T>                                                                                             \
  __LOCKSTEP_DEVICE __T __ld##hint(const __T* __address) {                                                         \
    typename __lockstep_access<__T>::type __bits;                                                                  \
    __lockstep_load_##hint(__address, __bits);                                                                     \
    return __builtin_bit_cast(__T, __bits);                                                                        \
  }

__LOCKSTEP_LOAD(ca)
__LOCKSTEP_LOAD(cg)
__LOCKSTEP_LOAD(cs)
__LOCKSTEP_LOAD(lu)
__LOCKSTEP_LOAD(cv)

#define __LOCKSTEP_STORE_AS(hint, T, operands, ...)                                     \
  __LOCKSTEP_DEVICE void __lockstep_store_##hint(void* __address, T __v) {              \
    asm volatile("st.global." #hint operands ::"l"(__address), __VA_ARGS__ : "memory"); \
  }

#define __LOCKSTEP_STORE(hint)                                                                                         \
  __LOCKSTEP_STORE_AS(hint, unsigned char, ".u8 [%0], %1;", "h"((unsigned short)__v))                                  \
  __LOCKSTEP_STORE_AS(hint, unsigned short, ".b16 [%0], %1;", "h"(__v))                                                \
  __LOCKSTEP_STORE_AS(hint, unsigned, ".b32 [%0], %1;", "r"(__v))                                                      \
  __LOCKSTEP_STORE_AS(hint, unsigned long long, ".b64 [%0], %1;", "l"(__v))                                            \
  __LOCKSTEP_STORE_AS(hint, __lockstep_2_words, ".v2.b32 [%0], {%1, %2};", "r"(__v.x), "r"(__v.y))                     \
  __LOCKSTEP_STORE_AS(hint, __lockstep_4_words, ".v4.b32 [%0], {%1, %2, %3, %4};", "r"(__v.x), "r"(__v.y), "r"(__v.z), \
                      "r"(__v.w))                                                                                      \
  template <class __T>                                                                                                 \
  __LOCKSTEP_DEVICE void __st##hint(__T* __address, typename __lockstep_access<__T>::value __value) {                  \
    __lockstep_store_##hint(__address, __builtin_bit_cast(typename __lockstep_access<__T>::type, __value));            \
  }

__LOCKSTEP_STORE(wb)
__LOCKSTEP_STORE(cg)
__LOCKSTEP_STORE(cs)
__LOCKSTEP_STORE(wt)

__LOCKSTEP_DEVICE unsigned __isGridConstant(const void* __p) {
  unsigned __result;
  asm("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(__result) : "l"(__p));
  return __result;
}

// A launch never overlaps the one before it in its stream, so there is nothing to wait for or to allow.
__LOCKSTEP_DEVICE void cudaGridDependencySynchronize() { asm volatile("griddepcontrol.wait;" ::: "memory"); }
__LOCKSTEP_DEVICE void cudaTriggerProgrammaticLaunchCompletion() { asm volatile("griddepcontrol.launch_dependents;"); }
