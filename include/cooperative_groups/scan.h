// Prefix scans over a group, and the operators that scans and reductions take.
#pragma once

#include "../cooperative_groups.h"

#ifdef __CUDA__

namespace cooperative_groups {

#define __LOCKSTEP_OPERATOR(name, value)                             \
  template <class T>                                                 \
  struct name {                                                      \
    __LOCKSTEP_DEVICE T operator()(T a, T b) const { return value; } \
  };

__LOCKSTEP_OPERATOR(plus, a + b)
__LOCKSTEP_OPERATOR(less, b < a ? b : a)
__LOCKSTEP_OPERATOR(greater, a < b ? b : a)
__LOCKSTEP_OPERATOR(bit_and, a& b)
__LOCKSTEP_OPERATOR(bit_or, a | b)
__LOCKSTEP_OPERATOR(bit_xor, a ^ b)

namespace detail {

__LOCKSTEP_DEVICE thread_block_tile<kWarp> this_warp() { return tiled_partition<kWarp>(this_thread_block()); }

// As on a GPU, a thread's own value is the first operand, and what comes before it the second.
template <class Group, class T, class Op>
__LOCKSTEP_DEVICE T scan_lanes(const Group& group, T value, Op op) {
#pragma unroll
  for (unsigned distance = 1; distance < kWarp; distance *= 2) {
    if (distance >= group.size()) break;
    const T earlier = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = op(value, earlier);
  }
  return value;
}

template <class T>
struct Prefixes {
  T inclusive;
  T exclusive;
};

template <class Group, class T, class Op>
__LOCKSTEP_DEVICE Prefixes<T> scan(const lane_group<Group>& lanes, T value, Op op) {
  const Group& group = static_cast<const Group&>(lanes);
  const T inclusive = scan_lanes(group, value, op);
  const T before = group.shfl_up(inclusive, 1);
  return {inclusive, group.thread_rank() == 0 ? T() : before};
}

template <unsigned Size, class T, class Op>
__LOCKSTEP_DEVICE Prefixes<T> scan(const wide_tile<Size>& tile, T value, Op op) {
  const Prefixes<T> own = scan(this_warp(), value, op);
  const T before = tile.combine_warps(
      own.inclusive, lane() == kWarp - 1,
      [&](const narrow_tile<Size / kWarp>& warps, T total) { return scan(warps, total, op).exclusive; });
  if (tile.thread_rank() < kWarp) return own;
  return {op(own.inclusive, before), lane() == 0 ? before : op(own.exclusive, before)};
}

}  // namespace detail

template <class Group, class T, class Op = plus<T>>
__LOCKSTEP_DEVICE auto inclusive_scan(const Group& group, T value, Op op = Op()) -> decltype(op(value, value)) {
  return detail::scan(group, (decltype(op(value, value)))value, op).inclusive;
}

template <class Group, class T, class Op = plus<T>>
__LOCKSTEP_DEVICE auto exclusive_scan(const Group& group, T value, Op op = Op()) -> decltype(op(value, value)) {
  return detail::scan(group, (decltype(op(value, value)))value, op).exclusive;
}

}  // namespace cooperative_groups

#endif
