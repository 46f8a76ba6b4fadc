// How fast a GPU's parts are. The figures of the H100 and the H200 are measured. The others are the H100's, scaled by
// data sheets.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "gpu/model.h"
#include "gpu/time/measurements.h"
#include "gpu/time/operation.h"

namespace lockstep::gpu {

inline constexpr unsigned kLineBytes = 128;

/// What carries an instruction out. Each of a multiprocessor's schedulers has its own, apart from the last two.
enum class Unit { Float, Integer, Double, Special, Tensor, Any, LoadStore, Side };
inline constexpr size_t kUnits = static_cast<size_t>(Unit::Side) + 1;

/// In cycles.
struct OperationCost {
  Unit unit;
  /// For how long it keeps its scheduler from issuing others, and its unit from taking others.
  double slots, interval;
  double latency;
};

/// Of one call of NVIDIA's math library on an H100, in cycles. Most of its instructions are of that kind.
struct RoutineCost {
  Operation operation;
  double slots, latency;
};

/// By its name in C. Nothing if it was not measured.
std::optional<RoutineCost> routine_cost(std::string_view name);

/// This GPU's speed over that of the one that was measured.
struct Ratios {
  double dram, l2, bus;
  /// Of the whole GPU's peak.
  double floats, doubles, tensors;
};

struct Speeds {
  explicit Speeds(const Model& model);

  const OperationCost& of(Operation operation) const { return operations[static_cast<size_t>(operation)]; }
  /// The share of a buffer that L2 still holds, once that many bytes have gone through, its own included.
  double held_after(double bytes) const;

  const Measurements measured;
  double hertz;
  Ratios ratios;
  std::array<OperationCost, kOperations> operations{};

  // Within a multiprocessor, in cycles.
  /// L1 and shared memory together.
  double l1_bytes;
  double l1_lines_per_pass;
  /// What a sector that comes from L2 takes of the banks' time.
  double fill_passes;
  /// What each further pass, address or warp adds to a latency.
  double pass_latency, constant_address_latency, barrier_warp_latency;
  double constant_address_interval;
  /// A shared atomic on floats is a loop. These are its passes alone, and when warps fight over a word.
  double float_atomic_passes, contended_float_atomic_passes;
  /// To another block's shared memory: what a load adds to the latency, and the passes that a sector stands for.
  double remote_latency, remote_load_passes, remote_store_passes, remote_atomic_passes;
  /// For a line's request and for a sector, to the crossbar.
  double port_request, port_read_sector, port_sector, port_partial_sector;

  // A round trip, in cycles.
  double l2_latency, atomic_latency, dram_latency, host_latency;
  /// What it grows by from an idle DRAM to a busy one, beyond the wait for its own turn.
  double dram_load_latency;

  // Of the whole GPU, in seconds. Those of L2 are as measured, to be divided by `ratios.l2`, and likewise DRAM's.
  double launch, block_turnover;
  Curve block_interval = measured.curve("block.interval");
  Curve l2_read = measured.curve("l2_read"), l2_write = measured.curve("l2_write");
  /// What a sector that is written in part adds, and what a read takes from the way that writes go.
  double l2_partial_sector, l2_read_request;
  double atomic_request, atomic_sector;
  /// For each turn in one slice of L2, and for each on one float.
  double atomic_turn, float_atomic_turn;
  /// The neighbouring bytes whose atomics go to one slice.
  double slice_bytes;
  /// For a whole line, and the least for a line of which little is moved, in order or scattered.
  struct DramCost {
    double line, sparse, scattered;
  } dram_read{}, dram_write{};
  /// The share that it takes longer when half of the traffic goes each way.
  double dram_turnaround;
  /// Over this GPU's own bus.
  double host_read_sector, host_write_sector;

  // In seconds, by their bytes, as measured.
  Curve pinned_in = measured.curve("pinned_in"), pinned_out = measured.curve("pinned_out");
  Curve pageable_in = measured.curve("pageable_in"), pageable_out = measured.curve("pageable_out");
  Curve device_copy = measured.curve("device_copy"), fill = measured.curve("fill");

  double l2_holds_all, l2_holds_none;
};

const Speeds& speeds(const Model& model);

}  // namespace lockstep::gpu
