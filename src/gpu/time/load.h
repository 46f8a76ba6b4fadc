// What a piece of work costs each part of a GPU, in a multiprocessor's cycles.
#pragma once

#include <array>
#include <span>

#include "gpu/time/dram.h"
#include "gpu/time/estimate.h"

namespace lockstep::gpu {

/// Where warps queue.
enum class Station { Scheduler, LoadStore, Side, Port, L2, Dram, Atomics };
inline constexpr size_t kStations = static_cast<size_t>(Station::Atomics) + 1;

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
};
inline constexpr size_t kResources = static_cast<size_t>(Resource::Atomics) + 1;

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
  /// The round trips to DRAM among that.
  double dram_waits = 0;
};

}  // namespace lockstep::gpu
