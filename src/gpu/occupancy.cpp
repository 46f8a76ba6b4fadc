#include "gpu/occupancy.h"

#include <algorithm>

#include "abi/rounding.h"

namespace lockstep::gpu {

using abi::kWarpSize;
using abi::round_up;

namespace {

/// The least size of shared memory that is as large as the block prefers, and holds it.
uint32_t configured_shared_bytes(const Model& model, uint32_t carveout, uint32_t block_bytes) {
  const uint32_t most = model.shared_bytes_per_multiprocessor, least = model.compute_major < 8 ? 32 * 1024 : 0;
  const uint32_t wanted = std::max({most * carveout / 100, block_bytes, least});
  for (const uint32_t kib : {8, 16, 32, 64, 100, 132, 164, 196}) {
    if (kib * 1024 >= wanted) return std::min(kib * 1024, most);
  }
  return most;
}

}  // namespace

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
                       : configured_shared_bytes(model, block.carveout, shared) / shared,
      .by_barriers = model.barriers_per_multiprocessor / block.barriers,
  };
}

}  // namespace lockstep::gpu
