// A barrier in shared memory at which arriving and waiting are separate steps.
#pragma once

#include <stdint.h>

typedef uint64_t __mbarrier_t, __mbarrier_token_t;

#ifdef __CUDA__

__LOCKSTEP_DEVICE unsigned __lockstep_shared(const void* __pointer) { return __cvta_generic_to_shared(__pointer); }

__LOCKSTEP_DEVICE uint32_t __mbarrier_maximum_count() { return (1 << 20) - 1; }

__LOCKSTEP_DEVICE void __mbarrier_init(__mbarrier_t* __barrier, uint32_t __count) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(__lockstep_shared(__barrier)), "r"(__count) : "memory");
}

__LOCKSTEP_DEVICE void __mbarrier_inval(__mbarrier_t* __barrier) {
  asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(__lockstep_shared(__barrier)) : "memory");
}

#define __LOCKSTEP_ARRIVE(name, instruction)                                                                          \
  __LOCKSTEP_DEVICE __mbarrier_token_t name(__mbarrier_t* __barrier) {                                                \
    __mbarrier_token_t __token;                                                                                       \
    asm volatile(instruction ".shared.b64 %0, [%1];" : "=l"(__token) : "r"(__lockstep_shared(__barrier)) : "memory"); \
    return __token;                                                                                                   \
  }
__LOCKSTEP_ARRIVE(__mbarrier_arrive, "mbarrier.arrive")
__LOCKSTEP_ARRIVE(__mbarrier_arrive_and_drop, "mbarrier.arrive_drop")

#define __LOCKSTEP_TEST(name, Phase, modifier, constraint)                                                        \
  __LOCKSTEP_DEVICE bool __mbarrier_test_##name(__mbarrier_t* __barrier, Phase __phase) {                         \
    unsigned __done;                                                                                              \
    asm volatile("{ .reg .pred p; mbarrier.test_wait" modifier ".shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" \
                 : "=r"(__done)                                                                                   \
                 : "r"(__lockstep_shared(__barrier)), constraint(__phase)                                         \
                 : "memory");                                                                                     \
    return __done;                                                                                                \
  }                                                                                                               \
  __LOCKSTEP_DEVICE bool __mbarrier_try_##name(__mbarrier_t* __barrier, Phase __phase, uint32_t) {                \
    return __mbarrier_test_##name(__barrier, __phase);                                                            \
  }
__LOCKSTEP_TEST(wait, __mbarrier_token_t, "", "l")
__LOCKSTEP_TEST(wait_parity, unsigned, ".parity", "r")

__LOCKSTEP_DEVICE uint32_t __mbarrier_token_pending_count(__mbarrier_token_t __token) {
  uint32_t __count;
  asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(__count) : "l"(__token));
  return __count;
}

#endif
