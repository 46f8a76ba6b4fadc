#include "gpu/time/estimate.h"

#include <algorithm>

#include "gpu/requests.h"

namespace lockstep::gpu {

Estimate estimate(const Model& model, const LaunchWork& work) {
  Estimate result;
  const auto limit = [&](Bound bound) -> double& { return result.limits[static_cast<size_t>(bound)]; };
  const double busy = std::min<double>(work.grid.volume(), model.multiprocessors);
  const double cycles_per_second = 1e3 * model.attribute("ClockRate") * busy;
  for (const LineWork& line : work.lines) {
    double instructions = 0;
    for (const double count : line.instructions) instructions += count;
    const double issue = instructions / model.register_partitions / cycles_per_second;
    const double shared = line.shared_wavefronts / cycles_per_second;
    const double dram = line.global_sectors * kSectorBytes / model.peak_bytes_per_second();
    limit(Bound::Issue) += issue;
    limit(Bound::SharedMemory) += shared;
    limit(Bound::Dram) += dram;
    result.line_shares.push_back(issue + shared + dram);
  }
  const double all = limit(Bound::Issue) + limit(Bound::SharedMemory) + limit(Bound::Dram);
  for (double& share : result.line_shares) share = all == 0 ? 0 : share / all;
  limit(Bound::Launch) = 2e-6;
  const auto worst = std::ranges::max_element(result.limits);
  result.bound = static_cast<Bound>(worst - result.limits.begin());
  result.seconds = *worst + (result.bound == Bound::Launch ? 0 : limit(Bound::Launch));
  result.gpu_share = busy / model.multiprocessors;
  return result;
}

}  // namespace lockstep::gpu
