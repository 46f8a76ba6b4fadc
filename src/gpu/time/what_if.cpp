#include "gpu/time/what_if.h"

#include <algorithm>

#include "abi/rounding.h"

namespace lockstep::gpu {
namespace {

double warps_of(uint64_t threads) { return abi::divide_up(threads, abi::kWarpSize); }

void scale(Transfers& transfers, double factor) { transfers = {transfers.lines * factor, transfers.sectors * factor}; }
void scale(Passes& passes, double factor) { passes = {passes.actual * factor, passes.ideal * factor}; }

/// Makes them ideal. A request waits for each of its passes.
void straighten(Demand& demand, Passes& passes, Operation operation) {
  passes.actual = std::min(passes.actual, passes.ideal);
  for (Instructions& each : demand.instructions) {
    if (each.operation == operation) each.waits = std::min(each.waits, each.count);
  }
}

void coalesce(Demand& demand) {
  straighten(demand, demand.global, Operation::Global);
  for (Traffic& traffic : demand.traffic) {
    if (traffic.efficiency == 1) continue;
    for (Transfers* transfers : {&traffic.reads, &traffic.writes}) {
      // L1 may have saved some of the waste already.
      transfers->sectors = std::min(transfers->sectors, 4 * demand.global.ideal);
      transfers->lines = std::min(transfers->lines, demand.global.ideal);
    }
    traffic.partial_sectors = 0;
    traffic.efficiency = 1;
  }
}

/// Each of that kind becomes so many of the other.
void replace(Demand& demand, Operation from, Operation to, double factor = 1) {
  for (Instructions& each : demand.instructions) {
    if (each.operation == from) each = {to, each.count * factor, each.packed * factor, each.waits * factor};
  }
}

/// Has the warps do that share of what they did, with the same threads.
void shrink(Demand& demand, double factor) {
  for (Instructions& each : demand.instructions) {
    each.count *= factor;
    each.packed = std::min(each.packed, each.count);
    each.waits *= factor;
  }
  scale(demand.shared, factor);
  scale(demand.global, factor);
  demand.local_passes *= factor;
  demand.constant_addresses *= factor;
  for (Traffic& traffic : demand.traffic) traffic.waits *= factor;
}

/// The slowest warp waits as long as before.
void converge(LaunchWork& work, Demand& demand) {
  double before = 0, after = 0;
  for (Instructions& each : demand.instructions) {
    if (each.operation == Operation::Shared) before += each.count, after += each.packed;
    each.count = each.packed;
  }
  if (before == 0) return;
  scale(demand.shared, after / before);
  if (2 * after > before) return;
  // Where a remainder has picked those few lanes, a comparison now does.
  for (LineWork& line : work.lines) {
    for (Demand& other : line.demands) {
      for (const Operation division : {Operation::DivideSigned, Operation::DivideUnsigned}) {
        if (other.phase == demand.phase) replace(other, division, Operation::Logic);
      }
    }
  }
}

void use_floats(Demand& demand) {
  using enum Operation;
  replace(demand, Double, Float);
  replace(demand, DoubleDivide, FloatDivide);
  replace(demand, DoubleReciprocal, FloatReciprocal);
  replace(demand, DoubleRoot, FloatRoot);
  replace(demand, DoubleInverseRoot, SpecialSubnormal);
  replace(demand, ToDouble, Float, 0);
}

void keep_in_registers(const LaunchWork& work, Demand& demand) {
  replace(demand, Operation::Local, Operation::Local, 0);
  demand.local_passes = 0;
  std::erase_if(demand.traffic,
                [&](const Traffic& each) { return work.buffers[each.buffer].id == BufferWork::kLocalMemory; });
}

void combine_atomics(const LaunchWork& work, Demand& demand) {
  for (Traffic& traffic : demand.traffic) {
    constexpr double kSectorBytes = 32;
    const double once = work.grid.volume() * work.buffers[traffic.buffer].written.bytes / kSectorBytes;
    if (traffic.atomics.sectors <= once) continue;
    const double factor = once / traffic.atomics.sectors;
    scale(traffic.atomics, factor);
    traffic.contention *= factor;
  }
}

}  // namespace

LaunchWork changed(LaunchWork work, Change change, std::optional<uint32_t> line) {
  for (LineWork& each : work.lines) {
    if (line && each.line != *line) continue;
    for (Demand& demand : each.demands) {
      switch (change) {
        case Change::Coalesce: coalesce(demand); break;
        case Change::AvoidBankConflicts: straighten(demand, demand.shared, Operation::Shared); break;
        case Change::Converge: converge(work, demand); break;
        case Change::UseFloats: use_floats(demand); break;
        case Change::KeepInRegisters: keep_in_registers(work, demand); break;
        case Change::CombineAtomics: combine_atomics(work, demand); break;
      }
    }
  }
  return work;
}

LaunchWork with_block_size(LaunchWork work, uint32_t threads) {
  const uint64_t blocks = (work.grid.volume() * work.block.volume() + threads - 1) / threads;
  const double old_warps = warps_of(work.block.volume()), new_warps = warps_of(threads);
  // Lanes that were idle in a block's last warp may now have threads, or the reverse.
  const double factor = blocks * new_warps / (work.grid.volume() * old_warps);
  for (LineWork& line : work.lines) {
    for (Demand& demand : line.demands) shrink(demand, factor);
  }
  for (Phase& phase : work.phases) phase.warps = std::max(1.0, phase.warps * new_warps / old_warps);
  work.block = {threads};
  return with_blocks(std::move(work), blocks);
}

LaunchWork with_blocks(LaunchWork work, uint64_t blocks) {
  work.grid = {static_cast<uint32_t>(std::min<uint64_t>(blocks, UINT32_MAX))};
  return work;
}

}  // namespace lockstep::gpu
