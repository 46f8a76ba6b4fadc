#include "gpu/time/wave.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lockstep::gpu {
namespace {

/// Each leaves at most nine tenths of the error.
constexpr int kRounds = 48;

/// The mean of the longest of some exponential waits, whose number has that mean. Each has a mean of 1.
double longest_of(double count) {
  return count < 1e-6 ? count : std::numbers::egamma + std::log(count) - (count < 16 ? std::expint(-count) : 0);
}

}  // namespace

Wave::Wave(const Model& model, std::span<const PhaseLoad> phases, double resident, double blocks, double turnover,
           Start start)
    : speeds_(speeds(model)),
      schedulers_(model.register_partitions),
      resident_(resident),
      blocks_(blocks),
      start_(start) {
  double writes = 0;
  std::array<double, kStations> least{};
  for (const auto& [load, warps] : phases) {
    writes += blocks * load.dram_writing;
    Stage& stage = stages_.emplace_back(warps);
    for (size_t station = 0; Queue& queue : stage.queues) {
      queue.resource = load.busiest(static_cast<Station>(station));
      queue.service = load[queue.resource] * sharers_of(station) / warps;
      least[station] += resident * warps * queue.service / servers_of(station);
      ++station;
    }
  }
  const double bottleneck = std::ranges::max(least), dram = least[static_cast<size_t>(Station::Dram)];
  for (int round = 0; round < kRounds; ++round) {
    time_stages(phases, turnover);
    if (cycles_ == 0) return;
    fill_queues();
    dram_delay_ = speeds_.dram_load_latency * dram / std::max(cycles_, bottleneck);
    writing_ = writes / std::max(cycles_, bottleneck);
  }
  cycles_ = std::max(cycles_, bottleneck);
}

double Wave::servers_of(size_t station) const {
  return static_cast<Station>(station) == Station::Scheduler ? schedulers_ : 1;
}

/// A multiprocessor gets its share of what all have in common.
double Wave::sharers_of(size_t station) const {
  return is_common(static_cast<Station>(station)) ? blocks_ / resident_ : 1;
}

void Wave::time_stages(std::span<const PhaseLoad> phases, double turnover) {
  cycles_ = turnover;
  for (size_t index = 0; Stage& stage : stages_) {
    const Load& load = phases[index++].load;
    stage.cycles = (load.alone + load.dram_waits * dram_delay_) / stage.warps + behind_writes(load, stage.warps);
    for (const Queue& queue : stage.queues) stage.cycles += queue.service * queue.ahead;
    // A warp's own service is part of its latencies, unless it asks for more than those can hide.
    for (const Queue& queue : stage.queues) stage.cycles = std::max(stage.cycles, queue.stay());
    cycles_ += stage.cycles;
  }
}

/// A read that finds its channel writing waits about as long again as DRAM takes. A warp waits for the last of its
/// lines, and a block for the last of its warps, whose luck evens out over many trips.
double Wave::behind_writes(const Load& load, double warps) const {
  if (load.dram_waits == 0 || writing_ == 0) return 0;
  const double visits = std::max(1.0, load.barriers / warps), trips = std::max(1.0, load.dram_waits / warps / visits);
  const double unlucky = writing_ * load.dram_lines / visits / trips, own = longest_of(unlucky / warps);
  return (speeds_.dram_latency - speeds_.l2_latency) * visits *
         (trips * own + std::sqrt(trips) * (longest_of(unlucky) - own));
}

void Wave::fill_queues() {
  for (size_t station = 0; station < kStations; ++station) {
    const double servers = servers_of(station);
    double of_a_block = 0;
    for (const Stage& stage : stages_) of_a_block += stage.warps * stage.queues[station].stay() / cycles_;
    for (Stage& stage : stages_) {
      if (stage.cycles == 0) continue;
      Queue& queue = stage.queues[station];
      // Warps are dealt evenly to the schedulers, so the first few have one each.
      const double all = std::max(0.0, resident_ * stage.warps / servers - 1);
      const double own = start_ == Start::Together ? all : std::max(0.0, stage.warps / servers - 1);
      const double others = all - own;
      queue.ahead = own * queue.stay() / stage.cycles + others * of_a_block / stage.warps;
    }
  }
}

double Wave::weight(uint32_t phase, const Load& part) const {
  const Stage& stage = stages_[phase];
  double cycles = part.alone + part.dram_waits * dram_delay_;
  for (size_t station = 0; const Queue& queue : stage.queues)
    cycles += part[queue.resource] * sharers_of(station++) * queue.ahead;
  return cycles / stage.warps;
}

}  // namespace lockstep::gpu
