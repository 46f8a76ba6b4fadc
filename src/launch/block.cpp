#include "launch/block.h"

#include <utility>

#include "launch/faults.h"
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

/// Keeps the memory of a block of each code mapped between a thread's launches. It stays valid, and empty, once the
/// thread is exiting, as static destructors may still launch kernels then.
struct SpareMemory {
  ~SpareMemory() {
    while (count > 0) delete memories[--count];
    closed = true;
  }
  static thread_local std::array<BlockMemory*, 2> memories;
  static thread_local size_t count;
  static thread_local bool closed;
};
thread_local std::array<BlockMemory*, 2> SpareMemory::memories{};
thread_local size_t SpareMemory::count = 0;
thread_local bool SpareMemory::closed = false;

std::unique_ptr<BlockMemory> take_memory() {
  static thread_local const SpareMemory owner;
  if (SpareMemory::count == 0) return std::make_unique<BlockMemory>();
  return std::unique_ptr<BlockMemory>(SpareMemory::memories[--SpareMemory::count]);
}

}  // namespace

Block::Block(const jit::Code& code, const ptx::KernelInterface& kernel, const Request& request,
             const std::byte* arguments, abi::LaunchObserver* observer)
    : code_(code), entry_(code.entry()), arguments_(arguments), memory_(take_memory()) {
  fetch_new_code();
  abi::KernelTraits traits = code.traits();
  const bool single = traits.schedule == abi::Schedule::Single;
  const size_t threads = request.block.volume();
  if (single) traits.local_bytes_per_block = threads * traits.local_bytes_per_thread;
  context_ = {
      .data = request.data,
      .shared =
          memory_->provide(BlockMemory::Shared, size_t{kernel.dynamic_shared_offset} + request.dynamic_shared_bytes),
      .local = memory_->provide(BlockMemory::Local, traits.local_bytes_per_block),
      .frames = memory_->provide(BlockMemory::Frames,
                                 single ? FiberScheduler::stack_bytes(traits, threads) : traits.frame_bytes),
      .block_size = {request.block.x, request.block.y, request.block.z},
      .grid_size = {request.grid.x, request.grid.y, request.grid.z},
      .dynamic_shared_bytes = request.dynamic_shared_bytes,
  };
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

Block::~Block() {
  if (SpareMemory::count < SpareMemory::memories.size() && !SpareMemory::closed)
    SpareMemory::memories[SpareMemory::count++] = memory_.release();
}

void Block::start(const std::array<uint32_t, 3>& index, uint32_t count) {
  context_.block_index = index;
  context_.block_count = count;
  context_.resumed = 0;
  if (observer_) observer_->start();
  if (scheduler_) scheduler_->start(context_.block_size[0] * context_.block_size[1] * context_.block_size[2]);
}

bool Block::run() {
  if (!scheduler_) {
    if (observer_) observer_->resume();
    const bool finished = entry_(&context_, arguments_, nullptr);
    if (observer_) observer_->pause();
    context_.resumed = 1;
    return finished;
  }
  if (observer_) observer_->resume();
  const LaneScheduler::Outcome outcome = scheduler_->run();
  if (observer_) observer_->pause();
  if (outcome == LaneScheduler::Outcome::Deadlock) FaultGuard::current().raise(abi::FaultKind::Deadlock);
  return outcome == LaneScheduler::Outcome::Finished;
}

}  // namespace lockstep::launch
