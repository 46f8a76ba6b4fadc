// Reductions over a group. Every thread gets the result.
#pragma once

#include "scan.h"

#ifdef __CUDA__

namespace cooperative_groups {
namespace detail {

template <unsigned Size, class T, class Op>
__LOCKSTEP_DEVICE T reduce_group(const narrow_tile<Size>& tile, T value, Op op) {
#pragma unroll
  for (unsigned distance = Size / 2; distance > 0; distance /= 2) value = op(value, tile.shfl_xor(value, distance));
  return value;
}

template <unsigned Size, class T, class Op>
__LOCKSTEP_DEVICE T reduce_group(const wide_tile<Size>& tile, T value, Op op) {
  return tile.combine_warps(
      reduce_group(this_warp(), value, op), lane() == 0,
      [&](const narrow_tile<Size / kWarp>& warps, T total) { return reduce_group(warps, total, op); });
}

template <class T, class Op>
__LOCKSTEP_DEVICE T reduce_group(const coalesced_group& group, T value, Op op) {
  if (group.size() == kWarp) return reduce_group(this_warp(), value, op);
  return group.shfl(scan_lanes(group, value, op), group.size() - 1);
}

}  // namespace detail

template <class Group, class T, class Op>
__LOCKSTEP_DEVICE auto reduce(const Group& group, T value, Op op) -> decltype(op(value, value)) {
  return detail::reduce_group(group, (decltype(op(value, value)))value, op);
}

}  // namespace cooperative_groups

#endif
