// atomicAdd and its kin. All are relaxed, but, as under nvcc, the compiler moves no other access across one.
#pragma once

#include "../vector_types.h"

struct __lockstep_compiler_fence {
  __LOCKSTEP_DEVICE __lockstep_compiler_fence() { asm volatile("" ::: "memory"); }
  __LOCKSTEP_DEVICE ~__lockstep_compiler_fence() { asm volatile("" ::: "memory"); }
};

template <class __T>
__LOCKSTEP_DEVICE __T __lockstep_exchange(__T* __address, __T __value, int __order) {
  __T __old;
  __atomic_exchange(__address, &__value, &__old, __order);
  return __old;
}

// LLVM drops an atomic's scope, so the scoped forms are written in PTX. The plain form is left to LLVM, which can then
// tell shared memory from global.
#define __LOCKSTEP_SCOPED_ATOMIC(name, T, instruction, reg)                                                \
  template <int = 0>                                                                                       \
  __LOCKSTEP_DEVICE T name(T* __address, T __value) {                                                      \
    T __old;                                                                                               \
    asm volatile(instruction " %0, [%1], %2;" : "=" reg(__old) : "l"(__address), reg(__value) : "memory"); \
    return __old;                                                                                          \
  }

#define __LOCKSTEP_ATOMIC(name, T, operation, reg, builtin)             \
  template <int = 0>                                                    \
  __LOCKSTEP_DEVICE T name(T* __address, T __value) {                   \
    __lockstep_compiler_fence __fence;                                  \
    return builtin(__address, __value, __ATOMIC_RELAXED);               \
  }                                                                     \
  __LOCKSTEP_SCOPED_ATOMIC(name##_block, T, "atom.cta." operation, reg) \
  __LOCKSTEP_SCOPED_ATOMIC(name##_system, T, "atom.sys." operation, reg)

#define __LOCKSTEP_INTEGER_ATOMICS(T, sign, bits, reg)                       \
  __LOCKSTEP_ATOMIC(atomicMin, T, "min." sign bits, reg, __atomic_fetch_min) \
  __LOCKSTEP_ATOMIC(atomicMax, T, "max." sign bits, reg, __atomic_fetch_max) \
  __LOCKSTEP_ATOMIC(atomicAnd, T, "and.b" bits, reg, __atomic_fetch_and)     \
  __LOCKSTEP_ATOMIC(atomicOr, T, "or.b" bits, reg, __atomic_fetch_or)        \
  __LOCKSTEP_ATOMIC(atomicXor, T, "xor.b" bits, reg, __atomic_fetch_xor)

#define __LOCKSTEP_ADD_AND_EXCHANGE(T, kind, bits, reg)                      \
  __LOCKSTEP_ATOMIC(atomicAdd, T, "add." kind bits, reg, __atomic_fetch_add) \
  __LOCKSTEP_ATOMIC(atomicExch, T, "exch.b" bits, reg, __lockstep_exchange)

__LOCKSTEP_INTEGER_ATOMICS(int, "s", "32", "r")
__LOCKSTEP_INTEGER_ATOMICS(unsigned, "u", "32", "r")
__LOCKSTEP_INTEGER_ATOMICS(long long, "s", "64", "l")
__LOCKSTEP_INTEGER_ATOMICS(unsigned long long, "u", "64", "l")
__LOCKSTEP_ADD_AND_EXCHANGE(int, "s", "32", "r")
__LOCKSTEP_ADD_AND_EXCHANGE(unsigned, "u", "32", "r")
__LOCKSTEP_ADD_AND_EXCHANGE(unsigned long long, "u", "64", "l")
__LOCKSTEP_ADD_AND_EXCHANGE(float, "f", "32", "f")
__LOCKSTEP_ATOMIC(atomicAdd, double, "add.f64", "d", __atomic_fetch_add)

#define __LOCKSTEP_INCREMENT(address, limit, order) __nvvm_atom_inc_gen_ui(address, limit)
#define __LOCKSTEP_DECREMENT(address, limit, order) __nvvm_atom_dec_gen_ui(address, limit)
__LOCKSTEP_ATOMIC(atomicInc, unsigned, "inc.u32", "r", __LOCKSTEP_INCREMENT)
__LOCKSTEP_ATOMIC(atomicDec, unsigned, "dec.u32", "r", __LOCKSTEP_DECREMENT)

#define __LOCKSTEP_SCOPED_CAS(name, T, instruction, reg)            \
  template <int = 0>                                                \
  __LOCKSTEP_DEVICE T name(T* __address, T __expected, T __value) { \
    T __old;                                                        \
    asm volatile(instruction " %0, [%1], %2, %3;"                   \
                 : "=" reg(__old)                                   \
                 : "l"(__address), reg(__expected), reg(__value)    \
                 : "memory");                                       \
    return __old;                                                   \
  }

#define __LOCKSTEP_CAS(T, bits, reg)                                                                         \
  template <int = 0>                                                                                         \
  __LOCKSTEP_DEVICE T atomicCAS(T* __address, T __expected, T __value) {                                     \
    __lockstep_compiler_fence __fence;                                                                       \
    __atomic_compare_exchange_n(__address, &__expected, __value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
    return __expected;                                                                                       \
  }                                                                                                          \
  __LOCKSTEP_SCOPED_CAS(atomicCAS_block, T, "atom.cta.cas.b" bits, reg)                                      \
  __LOCKSTEP_SCOPED_CAS(atomicCAS_system, T, "atom.sys.cas.b" bits, reg)

__LOCKSTEP_CAS(int, "32", "r")
__LOCKSTEP_CAS(unsigned, "32", "r")
__LOCKSTEP_CAS(unsigned long long, "64", "l")

// The forms that are made of other atomics. A vector is added one element at a time, as on a GPU.
#define __LOCKSTEP_DERIVED_ATOMICS(scope, ptx_scope)                                                 \
  __LOCKSTEP_SCOPED_CAS(atomicCAS##scope, unsigned short, "atom" ptx_scope ".cas.b16", "h")          \
  template <int = 0>                                                                                 \
  __LOCKSTEP_DEVICE unsigned atomicSub##scope(unsigned* __address, unsigned __value) {               \
    return atomicAdd##scope(__address, -__value);                                                    \
  }                                                                                                  \
  template <int = 0>                                                                                 \
  __LOCKSTEP_DEVICE int atomicSub##scope(int* __address, int __value) {                              \
    return atomicAdd##scope(__address, (int)-(unsigned)__value);                                     \
  }                                                                                                  \
  template <int = 0>                                                                                 \
  __LOCKSTEP_DEVICE float2 atomicAdd##scope(float2* __address, float2 __value) {                     \
    return {atomicAdd##scope(&__address->x, __value.x), atomicAdd##scope(&__address->y, __value.y)}; \
  }                                                                                                  \
  template <int = 0>                                                                                 \
  __LOCKSTEP_DEVICE float4 atomicAdd##scope(float4* __address, float4 __value) {                     \
    return {atomicAdd##scope(&__address->x, __value.x), atomicAdd##scope(&__address->y, __value.y),  \
            atomicAdd##scope(&__address->z, __value.z), atomicAdd##scope(&__address->w, __value.w)}; \
  }

__LOCKSTEP_DERIVED_ATOMICS(, "")
__LOCKSTEP_DERIVED_ATOMICS(_block, ".cta")
__LOCKSTEP_DERIVED_ATOMICS(_system, ".sys")
