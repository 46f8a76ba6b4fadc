#include "launch/cluster.h"

#include "abi/lanes.h"
#include "abi/rounding.h"
#include "launch/faults.h"

namespace lockstep::launch {

using Outcome = Block::Outcome;

Cluster::Cluster(const jit::Code& code, const ptx::KernelInterface& kernel, const Request& request,
                 const std::byte* arguments, abi::LaunchObserver* observer)
    : memory_(take_memory()),
      common_{{.size = *request.cluster, .rank_shift = abi::rank_shift(kernel.dynamic_shared_offset)}, {}},
      warps_(common_.blocks() * abi::divide_up(request.block.volume(), abi::kWarpSize)) {
  const size_t last = size_t{common_.blocks() - 1} << common_.rank_shift;
  common_.window =
      memory_->provide(BlockMemory::Shared, last + kernel.dynamic_shared_offset + request.dynamic_shared_bytes);
  for (uint32_t rank = 0; rank < common_.blocks(); ++rank)
    blocks_.emplace_back(code, kernel, request, arguments, observer, &common_, rank);
}

Cluster::~Cluster() {
  blocks_.clear();
  keep_spare(std::move(memory_));
}

std::array<uint32_t, 3> Cluster::index_of(const abi::Dim3& size, const std::array<uint32_t, 3>& first, uint32_t rank) {
  return {first[0] + rank % size.x, first[1] + rank / size.x % size.y, first[2] + rank / size.x / size.y};
}

void Cluster::start(const std::array<uint32_t, 3>& first) {
  common_.barrier.start(warps_);
  present_ = (1U << blocks_.size()) - 1;
  for (uint32_t rank = 0; Block& block : blocks_) block.start(index_of(common_.size, first, rank++), 1);
}

Outcome Cluster::run() {
  for (;;) {
    const uint64_t phases = common_.barrier.phases();
    bool polls = false;
    for (const unsigned rank : abi::Lanes{present_}) {
      Block& block = blocks_[rank];
      FaultGuard::current().block = &block.context();
      block.set_present(present_);
      const Outcome outcome = block.run();
      if (outcome == Outcome::Finished) present_ &= ~(1U << rank);
      polls |= outcome == Outcome::Polling;
    }
    if (present_ == 0) return Outcome::Finished;
    if (polls) return Outcome::Polling;
    if (phases == common_.barrier.phases()) return Outcome::Stuck;
  }
}

void Cluster::report_waits() {
  for (const unsigned rank : abi::Lanes{present_}) blocks_[rank].report_waits();
}

size_t Cluster::state() const {
  size_t all = 0;
  for (const Block& block : blocks_) all = 31 * all + block.state();
  return all;
}

}  // namespace lockstep::launch
