// What a piece of work costs each part of a GPU, in a multiprocessor's cycles.
#pragma once

#include <array>
#include <span>

#include "gpu/time/dram.h"
#include "gpu/time/estimate.h"

namespace lockstep::gpu {

/// Where warps queue.
enum class Station { Scheduler, LoadStore, Side, Port, L2, Dram, Atomics, Bus };
inline constexpr size_t kStations = static_cast<size_t>(Station::Bus) + 1;

/// All multiprocessors share those.
constexpr bool is_common(Station station) { return station >= Station::L2; }

/// What can be busy. A station is as busy as the busiest of its resources.
enum class Resource {
  Issue,
  FloatUnit,
  IntegerUnit,
  DoubleUnit,
  SpecialUnit,
  TensorUnit,
  LoadStore,
  Side,
  Port,
  FromL2,
  ToL2,
  Dram,
  Atomics,
  FromHost,
  ToHost,
};
inline constexpr size_t kResources = static_cast<size_t>(Resource::ToHost) + 1;

Station station_of(Resource resource);

struct Load {
  Load() = default;
  Load(const Speeds& speeds, const Demand& demand, std::span<const DramUse> dram);

  double& operator[](Resource resource) { return busy[static_cast<size_t>(resource)]; }
  double operator[](Resource resource) const { return busy[static_cast<size_t>(resource)]; }
  void add(const Load& other, double factor = 1);
  Resource busiest(Station station) const;

  std::array<double, kResources> busy{};
  /// The part of Resource::LoadStore that goes to shared memory and shuffles.
  double shared = 0;
  /// What the warps would take in all, if each had the GPU to itself.
  double alone = 0;
  /// The round trips to DRAM among that, and the lines that they bring.
  double dram_waits = 0, dram_lines = 0;
  /// The part of Resource::Dram that goes to writes.
  double dram_writing = 0;
  /// By warp.
  double barriers = 0;
};

}  // namespace lockstep::gpu
