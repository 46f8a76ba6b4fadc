// How long a block lasts among the others that are resident with it.
//
// The warps of a multiprocessor are the customers of a closed network of queues. Each goes through the phases of its
// block, and on its way meets at each station the mean queue of the others. That is Schweitzer's approximation to mean
// value analysis. It gives the latency of one warp where few run, the throughput of the busiest station where many
// do, and a smooth passage between them.
#pragma once

#include <span>
#include <vector>

#include "gpu/time/load.h"

namespace lockstep::gpu {

/// One block's part in a phase.
struct PhaseLoad {
  Load load;
  double warps;
};

class Wave {
 public:
  /// The first blocks start together, and so want the same stations at the same times. Later ones start one by one.
  enum class Start { Together, Staggered };

  /// The fullest multiprocessor holds `resident` of the `blocks`. Each place stays empty for `turnover` cycles.
  Wave(const Model& model, std::span<const PhaseLoad> phases, double resident, double blocks, double turnover,
       Start start);

  /// From the start of a block to that of the next one in its place.
  double cycles() const { return cycles_; }
  /// What that part of a phase's load adds to the time, before the parts are scaled to the whole.
  double weight(uint32_t phase, const Load& part) const;

 private:
  struct Queue {
    Resource resource{};
    /// For each warp, in cycles.
    double service = 0;
    /// The warps that one finds ahead of it.
    double ahead = 0;

    double stay() const { return service * (1 + ahead); }
  };
  struct Stage {
    double warps = 1, cycles = 0;
    std::array<Queue, kStations> queues{};
  };

  double servers_of(size_t station) const;
  double sharers_of(size_t station) const;
  void time_stages(std::span<const PhaseLoad> phases, double turnover);
  void fill_queues();
  double behind_writes(const Load& load, double warps) const;

  const Speeds& speeds_;
  const double schedulers_, resident_, blocks_;
  const Start start_;
  std::vector<Stage> stages_;
  double cycles_ = 0, dram_delay_ = 0;
  /// The share of the time in which DRAM writes.
  double writing_ = 0;
};

}  // namespace lockstep::gpu
