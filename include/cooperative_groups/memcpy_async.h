// Copies that a group's threads make together.
#pragma once

#include "../cooperative_groups.h"
#include "../cuda_pipeline_primitives.h"

#ifdef __CUDA__

namespace cooperative_groups {
namespace detail {

template <class Unit, class Group>
__LOCKSTEP_DEVICE void copy_units(const Group& group, void* to, const void* from, size_t bytes) {
  const bool is_asynchronous = sizeof(Unit) >= 4 && __isShared(to) && __isGlobal(from);
  for (size_t index = group.thread_rank(); index < bytes / sizeof(Unit); index += group.size()) {
    if (is_asynchronous) {
      __pipeline_memcpy_async((Unit*)to + index, (const Unit*)from + index, sizeof(Unit));
    } else {
      ((Unit*)to)[index] = ((const Unit*)from)[index];
    }
  }
}

}  // namespace detail

template <class Group, class T, class Size>
__LOCKSTEP_DEVICE void memcpy_async(const Group& group, T* to, const T* from, const Size& size) {
  const size_t bytes = size;
  if (((size_t)to | (size_t)from | bytes) % 4 == 0) {
    detail::copy_units<unsigned>(group, to, from, bytes);
  } else {
    detail::copy_units<char>(group, to, from, bytes);
  }
  __pipeline_commit();
}

template <class Group, class T, class ToCount, class FromCount>
__LOCKSTEP_DEVICE void memcpy_async(const Group& group, T* to, const ToCount& room, const T* from,
                                    const FromCount& count) {
  memcpy_async(group, to, from, sizeof(T) * ((size_t)room < (size_t)count ? (size_t)room : (size_t)count));
}

template <unsigned Groups, class Group>
__LOCKSTEP_DEVICE void wait_prior(const Group& group) {
  __pipeline_wait_prior(Groups);
  group.sync();
}

template <class Group>
__LOCKSTEP_DEVICE void wait(const Group& group) {
  wait_prior<0>(group);
}

}  // namespace cooperative_groups

#endif
