#include "gpu/time/estimate.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "abi/rounding.h"
#include "gpu/clusters.h"
#include "gpu/occupancy.h"
#include "gpu/time/wave.h"

namespace lockstep::gpu {
namespace {

/// A part that is busy for this share of a kernel's time is what bounds it.
constexpr double kBusy = 0.6;

Bound bound_of(Resource resource, const Load& load) {
  switch (resource) {
    case Resource::Issue: return Bound::Issue;
    case Resource::FloatUnit: return Bound::FloatUnit;
    case Resource::IntegerUnit: return Bound::IntegerUnit;
    case Resource::DoubleUnit: return Bound::DoubleUnit;
    case Resource::SpecialUnit: return Bound::SpecialUnit;
    case Resource::TensorUnit: return Bound::TensorUnit;
    case Resource::LoadStore: return 2 * load.shared > load[resource] ? Bound::SharedMemory : Bound::L1;
    case Resource::Side:
    case Resource::Port: return Bound::L1;
    case Resource::FromL2:
    case Resource::ToL2: return Bound::L2;
    case Resource::Dram: return Bound::Dram;
    case Resource::Atomics: return Bound::Atomics;
    case Resource::FromHost:
    case Resource::ToHost: return Bound::Bus;
  }
  return {};
}

class Estimator {
 public:
  Estimator(const Model& model, const LaunchWork& work, uint32_t resident)
      : model_(model),
        speeds_(speeds(model)),
        work_(work),
        dram_(dram_use(speeds_, work)),
        blocks_(work.grid.volume()),
        capacity_(resident_in_all(model, work.cluster_blocks, resident)),
        warps_(abi::divide_up(work.block.volume(), abi::kWarpSize)) {
    for (const Phase& phase : work.phases) phases_.push_back({{}, phase.warps});
    for (const LineWork& line : work.lines) {
      for (const Demand& demand : line.demands) phases_[demand.phase].load.add({speeds_, demand, dram_}, 1 / blocks_);
    }
    for (const PhaseLoad& phase : phases_) block_.add(phase.load);
  }

  Estimate run() {
    const double turnover = blocks_ > capacity_ ? speeds_.block_turnover * speeds_.hertz : 0;
    using enum Wave::Start;
    const Wave first = wave_of(std::min(blocks_, capacity_), 0, Together);
    const double waves = std::max(1.0, std::floor(blocks_ / capacity_)), rest = blocks_ - waves * capacity_;
    const Wave usual = waves > 1 ? wave_of(capacity_, turnover, Staggered) : first;
    const double all =
        first.cycles() + (waves - 1) * usual.cycles() + (rest > 0 ? wave_of(rest, turnover, Staggered).cycles() : 0);
    const double lone = wave_of(1, 0, Together).cycles();
    find_limits(all);

    // Nothing is busy until the first loads are back, and little while the longest blocks end.
    const double ramp = first_trip() * busiest_share(all), tail = (work_.longest_block - 1) * last_blocks().cycles();
    limit(Bound::BlockStarts) = blocks_ * speeds_.block_interval.at(warps_);
    const double seconds =
        std::max((all + ramp) / speeds_.hertz, limit(Bound::BlockStarts) + lone / speeds_.hertz) + tail / speeds_.hertz;
    result_.seconds = speeds_.launch + seconds;
    result_.bound = bound(seconds);
    result_.gpu_share = std::min(1.0, std::max(blocks_ / capacity_, busiest_ / seconds * used_share()));
    share_among_lines(usual);
    return std::move(result_);
  }

 private:
  double& limit(Bound bound) { return result_.limits[static_cast<size_t>(bound)]; }
  double fullest(double blocks) const { return std::ceil(blocks / model_.multiprocessors); }
  double used_share() const { return std::min(1.0, blocks_ / model_.multiprocessors); }
  double busiest_share(double cycles) const { return cycles == 0 ? 0 : busiest_ * speeds_.hertz / cycles; }
  Wave wave_of(double blocks, double turnover, Wave::Start start) const {
    return {model_, phases_, fullest(blocks), blocks, turnover, start};
  }

  /// Of the blocks on the multiprocessor that ends last, about the root of their number are of the longest.
  Wave last_blocks() const {
    const double together = std::sqrt(fullest(std::min(blocks_, capacity_)));
    return {model_, phases_, together, together, 0, Wave::Start::Together};
  }

  double first_trip() const {
    return block_.dram_waits > 0 ? speeds_.dram_latency : block_[Resource::FromL2] > 0 ? speeds_.l2_latency : 0;
  }

  void find_limits(double cycles) {
    for (size_t index = 0; index < kResources; ++index) {
      const auto resource = static_cast<Resource>(index);
      const Station station = station_of(resource);
      const double blocks = is_common(station) ? blocks_ : fullest(blocks_);
      const double servers = station == Station::Scheduler ? model_.register_partitions : 1;
      const double seconds = block_[resource] * blocks / servers / speeds_.hertz;
      const Bound bound = bound_of(resource, block_);
      limit(bound) = std::max(limit(bound), seconds);
      // Of two that are about as busy, the later is the more specific.
      if (seconds > 0.95 * busiest_) busiest_bound_ = bound, is_busiest_common_ = is_common(station);
      busiest_ = std::max(busiest_, seconds);
    }
    double alone = 0;
    for (const PhaseLoad& phase : phases_) alone += phase.load.alone / phase.warps;
    limit(Bound::Latency) = alone * std::ceil(blocks_ / capacity_) / speeds_.hertz;
    limit(Bound::TooFewBlocks) = 2 * blocks_ <= capacity_ ? cycles / speeds_.hertz : 0;
    limit(Bound::Launch) = speeds_.launch;
  }

  Bound bound(double seconds) {
    if (seconds < speeds_.launch) return Bound::Launch;
    if (limit(Bound::BlockStarts) > std::max(busiest_, kBusy * seconds)) return Bound::BlockStarts;
    const bool is_busy = busiest_ > kBusy * seconds;
    if (is_busy && (is_busiest_common_ || used_share() > 0.5)) return busiest_bound_;
    return is_busy || limit(Bound::TooFewBlocks) > 0 ? Bound::TooFewBlocks : Bound::Latency;
  }

  void share_among_lines(const Wave& wave) {
    std::vector<double>& shares = result_.line_shares;
    for (const LineWork& line : work_.lines) {
      double& share = shares.emplace_back();
      for (const Demand& demand : line.demands) share += wave.weight(demand.phase, {speeds_, demand, dram_});
    }
    const double all = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (double& share : shares) share = all == 0 ? 0 : share / all;
  }

  const Model& model_;
  const Speeds& speeds_;
  const LaunchWork& work_;
  const std::vector<DramUse> dram_;
  const double blocks_, capacity_, warps_;
  /// Of one block.
  std::vector<PhaseLoad> phases_;
  Load block_;

  /// The greatest of the limits that a resource sets.
  double busiest_ = 0;
  Bound busiest_bound_ = Bound::Issue;
  bool is_busiest_common_ = false;
  Estimate result_;
};

}  // namespace

uint32_t resident_blocks(const Model& model, const LaunchWork& work) {
  BlockNeeds needs = {static_cast<uint32_t>(work.block.volume()), 1, work.shared_bytes};
  if (occupancy(model, needs).blocks() == 0) return 0;
  // The registers are only an estimate, so they keep no block from running.
  needs.registers_per_thread = work.registers_per_thread;
  return std::max(1U, occupancy(model, needs).blocks());
}

Estimate estimate(const Model& model, const LaunchWork& work) {
  if (const uint32_t resident = resident_blocks(model, work)) return Estimator(model, work, resident).run();
  return {.seconds = std::numeric_limits<double>::infinity(), .line_shares = std::vector<double>(work.lines.size())};
}

}  // namespace lockstep::gpu
