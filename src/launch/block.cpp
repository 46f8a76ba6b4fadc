#include "launch/block.h"

#include <string_view>
#include <utility>

#include "abi/rounding.h"
#include "launch/lanes/fibers.h"

namespace lockstep::launch {
namespace {

class WarpScheduler : public LaneScheduler {
 public:
  WarpScheduler(abi::KernelEntry entry, abi::BlockContext& block, const std::byte* arguments)
      : LaneScheduler(block.observer), entry_(entry), block_(block), arguments_(arguments) {}

 private:
  void step(Warp& warp) override {
    warp.diverted = 0;
    entry_(&block_, arguments_, &warp);
    stopped(warp, warp.mask & ~warp.diverted, warp.stop, warp.position);
    stopped(warp, warp.diverted, abi::Stop::Jump, warp.diverted_position);
  }

  abi::KernelEntry entry_;
  abi::BlockContext& block_;
  const std::byte* arguments_;
};

}  // namespace

Block::Block(const jit::Code& code, const ptx::KernelInterface& kernel, const Request& request,
             const std::byte* arguments, abi::LaunchObserver* observer, ClusterState* cluster, uint32_t rank)
    : code_(code),
      entry_(code.entry()),
      arguments_(arguments),
      memory_(take_memory()),
      threads_(request.block.volume()),
      shared_bytes_(kernel.dynamic_shared_offset + request.dynamic_shared_bytes),
      cluster_barrier_(cluster ? cluster->barrier : own_barrier_) {
  fetch_new_code();
  abi::KernelTraits traits = code.traits();
  const bool single = traits.schedule == abi::Schedule::Single;
  const size_t threads = request.block.volume();
  if (single) traits.local_bytes_per_block = threads * traits.local_bytes_per_thread;
  context_ = {
      .data = request.data,
      .shared = cluster ? cluster->shared_of(rank) : memory_->provide(BlockMemory::Shared, shared_bytes_),
      .local = memory_->provide(BlockMemory::Local, traits.local_bytes_per_block),
      .frames = memory_->provide(BlockMemory::Frames,
                                 single ? FiberScheduler::stack_bytes(traits, threads) : traits.frame_bytes),
      .block_size = {request.block.x, request.block.y, request.block.z},
      .grid_size = {request.grid.x, request.grid.y, request.grid.z},
      .dynamic_shared_bytes = request.dynamic_shared_bytes,
      .cluster = cluster,
      .cluster_rank = rank,
      .present_blocks = 1,
      .named_barriers = &barriers_,
  };
  context_.cluster_window = cluster ? cluster->window : context_.shared;
  if (observer) {
    observer_ = observer->watch(context_, traits);
    context_.observer = observer_.get();
    context_.event = &observer_->event;
    context_.tallies = observer_->tallies;
    context_.windows = observer_->windows;
  }
  if (single) scheduler_ = std::make_unique<FiberScheduler>(entry_, traits, context_, arguments_);
  if (traits.schedule == abi::Schedule::Dynamic)
    scheduler_ = std::make_unique<WarpScheduler>(entry_, context_, arguments_);
}

Block::~Block() { keep_spare(std::move(memory_)); }

void Block::start(const std::array<uint32_t, 3>& index, uint32_t count) {
  context_.block_index = index;
  context_.block_count = count;
  context_.resumed = 0;
  if (observer_) observer_->start();
  const uint32_t warps = abi::divide_up(threads_, abi::kWarpSize);
  own_barrier_.start(warps);
  scheduler_ ? scheduler_->start(threads_, cluster_barrier_) : barriers_.start(warps);
}

Block::Outcome Block::run() {
  if (observer_) observer_->resume();
  Outcome outcome = Outcome::Finished;
  if (scheduler_) {
    outcome = scheduler_->run();
  } else {
    barriers_.resume();
    if (!entry_(&context_, arguments_, nullptr)) outcome = barriers_.is_stuck() ? Outcome::Stuck : Outcome::Polling;
    context_.resumed = 1;
  }
  if (!observer_) return outcome;
  if (outcome == Outcome::Finished) observer_->exited();
  observer_->pause();
  return outcome;
}

void Block::report_waits() {
  if (!scheduler_ || !observer_) return;
  observer_->resume();
  scheduler_->report_waits();
  observer_->pause();
}

size_t Block::state() const {
  const auto hash = [](const std::byte* start, size_t bytes) {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(start), bytes});
  };
  const abi::KernelTraits& traits = code_.traits();
  return hash(context_.shared, shared_bytes_) ^ hash(context_.frames, traits.frame_bytes) ^
         hash(context_.local, traits.local_bytes_per_block);
}

}  // namespace lockstep::launch
