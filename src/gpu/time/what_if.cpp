#include "gpu/time/what_if.h"

#include <algorithm>

namespace lockstep::gpu {

LaunchWork changed(LaunchWork work, Change change, std::optional<uint32_t> line) {
  for (LineWork& each : work.lines) {
    if (line && each.line != *line) continue;
    const double requests = each.instructions[static_cast<size_t>(Unit::Memory)];
    if (change == Change::Coalesce) each.global_sectors = std::min(each.global_sectors, 4 * requests);
    if (change == Change::AvoidBankConflicts) each.shared_wavefronts = std::min(each.shared_wavefronts, requests);
  }
  return work;
}

LaunchWork with_block_size(LaunchWork work, uint32_t threads) {
  work.grid = {static_cast<uint32_t>((work.grid.volume() * work.block.volume() + threads - 1) / threads)};
  work.block = {threads};
  return work;
}

LaunchWork with_blocks(LaunchWork work, uint64_t blocks) {
  work.grid = {static_cast<uint32_t>(blocks)};
  return work;
}

}  // namespace lockstep::gpu
