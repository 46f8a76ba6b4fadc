#include "tools/profile/trace/launch_trace.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "abi/memory.h"
#include "abi/rounding.h"
#include "gpu/time/estimate.h"
#include "tools/profile/trace/whole_grid.h"

#include "tools/profile/trace/shared_window.h"

namespace lockstep::profile {
namespace {

uint32_t warps_of(const gpu::LaunchWork& work) {
  return abi::round_up(work.block.volume(), abi::kWarpSize) / abi::kWarpSize;
}

/// How many of a warp's visits to a stretch are kept. The more warps there are in the sample, the fewer each needs.
uint32_t depth_for(const gpu::LaunchWork& work, const Sample& sample) {
  constexpr uint64_t kVisits = 1 << 14, kFewest = 32, kMost = 1024;
  return std::bit_floor(std::clamp(kVisits / (warps_of(work) * sample.blocks.size()), kFewest, kMost));
}

Surroundings surroundings_of(const gpu::Model& model, const MachineCode& code, const gpu::LaunchWork& work) {
  const gpu::Speeds& speeds = gpu::speeds(model);
  const uint64_t fitting = std::max(1U, gpu::resident_blocks(model, work));
  const double resident = std::min(fitting, (work.grid.volume() - 1) / model.multiprocessors + 1);
  const double shared = std::min<double>(fitting * (work.shared_bytes + model.reserved_shared_bytes_per_block),
                                         model.shared_bytes_per_multiprocessor);
  const double l1 = speeds.l1_bytes - shared, local = resident * work.block.volume() * code.local_bytes;
  return {speeds, l1, l1 / resident, work.grid.volume() > 2 * fitting * model.multiprocessors,
          local > l1 ? 1 - l1 / local : 0};
}

}  // namespace

LaunchTrace::Watcher::Watcher(LaunchTrace& launch, const abi::BlockContext& context, const abi::KernelTraits& traits)
    : launch_(launch),
      context_(context),
      local_bytes_(traits.local_bytes_per_block),
      trace_(launch.code_, launch.surroundings_.speeds, warps_of(launch.work_), depth_for(launch.work_, launch.sample_),
             launch.find_buffer_) {}

void LaunchTrace::Watcher::start(uint64_t block) {
  end_block();
  if (!std::ranges::binary_search(launch_.blocks(), block)) return;
  block_ = block;
  trace_.restart({reinterpret_cast<uintptr_t>(context_.shared), abi::kSharedWindow}, shared_window_of(context_),
                 {reinterpret_cast<uintptr_t>(context_.local), local_bytes_});
}

void LaunchTrace::Watcher::end_block() {
  if (!block_) return;
  const Sample& sample = launch_.sample_;
  BlockCounts counts(launch_.code_, trace_, launch_.surroundings_,
                     block_ == sample.anchor || std::ranges::count(sample.neighbours, block_));
  const std::scoped_lock lock(launch_.mutex_);
  launch_.counts_.insert_or_assign(*std::exchange(block_, std::nullopt), std::move(counts));
}

LaunchTrace::LaunchTrace(const gpu::Model& model, const MachineCode& code, gpu::LaunchWork work, FindBuffer find_buffer)
    : model_(model),
      code_(code),
      work_(std::move(work)),
      find_buffer_(std::move(find_buffer)),
      sample_(work_.grid),
      surroundings_(surroundings_of(model, code, work_)) {}

gpu::LaunchWork LaunchTrace::finish(const std::function<uint32_t(uint32_t site)>& line_of) {
  return whole_grid(work_, {model_, code_, surroundings_, sample_, counts_, line_of});
}

}  // namespace lockstep::profile
