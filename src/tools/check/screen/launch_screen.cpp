#include "tools/check/screen/launch_screen.h"

#include <cstring>

#include "tools/check/screen/block_screen.h"

namespace lockstep::check {
namespace {

/// The checker takes about as long for any of these as it takes to compile the screen's version of a kernel.
constexpr uint64_t kScreenedThreads = 8192, kScreenedEvents = 1 << 18, kScreenedBytes = 1 << 17;

/// Of the objects that its arguments point into. Even a few threads may loop over all of them.
uint64_t bytes_in_reach(const LaunchChecker& launch) {
  uint64_t bytes = 0;
  for (size_t offset = 0; offset + sizeof(uintptr_t) <= launch.arguments.size(); offset += sizeof(uintptr_t)) {
    uintptr_t word = 0;
    std::memcpy(&word, &launch.arguments[offset], sizeof word);
    if (const Object* const object = launch.state.objects.holding(word)) bytes += object->size;
  }
  return bytes;
}

class LaunchScreen final : public abi::LaunchScreen {
 public:
  explicit LaunchScreen(LaunchChecker& launch) : launch_(launch), lock_(launch.state.mutex, std::defer_lock) {}

  void begin() override {
    lock_.lock();
    attempt_.emplace(launch_);
  }

  std::unique_ptr<abi::BlockObserver> watch(const abi::BlockContext& context, const abi::KernelTraits&) override {
    return make_block_screen(*attempt_, context);
  }

  bool is_parallel() const override { return !attempt_->modes.is_serial; }

  Verdict end(bool has_finished) override {
    attempt_->merge_guest_cells();
    if (!has_finished) attempt_->doubt("the kernel faults");
    const Verdict verdict = !attempt_->is_stopped()  ? Verdict::Clean
                            : attempt_->has_learnt() ? Verdict::Again
                                                     : Verdict::Doubtful;
    verdict == Verdict::Clean ? attempt_->commit() : attempt_->undo();
    doubt_ = attempt_->reason();
    attempt_.reset();
    ++launch_.state.progress;
    lock_.unlock();
    return verdict;
  }

  std::string doubt() const override { return doubt_; }

 private:
  LaunchChecker& launch_;
  std::unique_lock<std::mutex> lock_;
  std::optional<Attempt> attempt_;
  std::string doubt_;
};

}  // namespace

std::unique_ptr<abi::LaunchScreen> make_launch_screen(LaunchChecker& launch) {
  const Task& task = launch.state.order.task(launch.actor.task);
  const bool repays = task.grid.volume() >= kScreenedThreads ||
                      task.grid.volume() * task.block.volume() >= kScreenedThreads ||
                      launch.kernel.checked_events >= kScreenedEvents || bytes_in_reach(launch) >= kScreenedBytes;
  // A word's history has room for the readers of only two tasks.
  const bool is_crowded = launch.actor.rivals >= 2;
  const Screening screening = launch.state.screening;
  if (screening == Screening::Never || (screening == Screening::Auto && !repays && !is_crowded)) return nullptr;
  return std::make_unique<LaunchScreen>(launch);
}

}  // namespace lockstep::check
