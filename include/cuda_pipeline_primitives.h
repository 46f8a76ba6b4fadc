// Asynchronous copies from global to shared memory, in groups that a thread commits and waits for.
#pragma once

#include "cuda_awbarrier_primitives.h"

#ifdef __CUDA__

#define __LOCKSTEP_COPY_ASYNC(size)                                                                                \
  asm volatile("cp.async.ca.shared.global [%0], [%1], " #size ", %2;" ::"r"(__lockstep_shared(__to)), "l"(__from), \
               "r"((unsigned)(size - __zeros))                                                                     \
               : "memory")

__LOCKSTEP_DEVICE void __pipeline_memcpy_async(void* __to, const void* __from, size_t __size, size_t __zeros = 0) {
  switch (__size) {
    case 4: __LOCKSTEP_COPY_ASYNC(4); break;
    case 8: __LOCKSTEP_COPY_ASYNC(8); break;
    case 16: __LOCKSTEP_COPY_ASYNC(16); break;
    default: __trap();
  }
}

__LOCKSTEP_DEVICE void __pipeline_commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }

// The instruction takes a constant. Past 8, this waits for more than was asked.
__LOCKSTEP_DEVICE void __pipeline_wait_prior(size_t __groups) {
#define __LOCKSTEP_WAIT(count) \
  if (__groups == count) asm volatile("cp.async.wait_group " #count ";" ::: "memory");
  __groups = __groups < 8 ? __groups : 8;
  __LOCKSTEP_WAIT(0)
  __LOCKSTEP_WAIT(1)
  __LOCKSTEP_WAIT(2)
  __LOCKSTEP_WAIT(3) __LOCKSTEP_WAIT(4) __LOCKSTEP_WAIT(5) __LOCKSTEP_WAIT(6) __LOCKSTEP_WAIT(7) __LOCKSTEP_WAIT(8)
}

__LOCKSTEP_DEVICE void __pipeline_arrive_on(__mbarrier_t* __barrier) {
  asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(__lockstep_shared(__barrier)) : "memory");
}

#endif
