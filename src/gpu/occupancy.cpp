#include "gpu/occupancy.h"

#include <algorithm>

#include "abi/rounding.h"

namespace lockstep::gpu {

using abi::kWarpSize;
using abi::round_up;

uint32_t Occupancy::blocks() const {
  return std::min({by_block_slots, by_warps, by_registers, by_shared, by_barriers});
}

Occupancy occupancy(const Model& model, const BlockNeeds& block) {
  const uint32_t warps = round_up(block.threads, kWarpSize) / kWarpSize;
  const uint32_t warp_registers = round_up(kWarpSize * block.registers_per_thread, model.register_granularity);
  const uint32_t warps_per_partition = model.registers_per_multiprocessor / model.register_partitions / warp_registers;
  const uint32_t shared = round_up(std::min<uint64_t>(block.shared_bytes, model.shared_bytes_per_multiprocessor) +
                                       model.reserved_shared_bytes_per_block,
                                   model.shared_granularity);
  return {
      .by_block_slots = model.blocks_per_multiprocessor,
      .by_warps =
          block.threads > model.max_threads_per_block ? 0 : model.threads_per_multiprocessor / kWarpSize / warps,
      .by_registers = model.register_partitions * warps_per_partition / warps,
      .by_shared = shared == 0 ? UINT32_MAX
                   : block.shared_bytes > model.shared_bytes_per_block_opt_in
                       ? 0
                       : model.shared_bytes_per_multiprocessor / shared,
      .by_barriers = model.barriers_per_multiprocessor / block.barriers,
  };
}

}  // namespace lockstep::gpu
