#include "compiler/jit/compile_time.h"

#include <array>
#include <mutex>
#include <optional>

#include "base/immortal.h"

namespace lockstep::jit {
namespace {

using Clock = std::chrono::steady_clock;

class Stopwatch {
 public:
  Clock::time_point now() {
    const std::scoped_lock lock(mutex_);
    return stopped_at_.value_or(Clock::now()) - stopped_for_;
  }

  void count(Activity::Kind kind, int change) {
    const std::scoped_lock lock(mutex_);
    threads_[kind] += change;
    const bool stops = threads_[Activity::CompilingInWork] != 0 ||
                       (threads_[Activity::Compiling] != 0 && threads_[Activity::Working] == 0);
    if (stops == stopped_at_.has_value()) return;
    if (stopped_at_) stopped_for_ += Clock::now() - *stopped_at_;
    stopped_at_ = stopped_at_ ? std::nullopt : std::optional(Clock::now());
  }

 private:
  std::mutex mutex_;
  std::array<int, Activity::CompilingInWork + 1> threads_{};
  std::optional<Clock::time_point> stopped_at_;
  Clock::duration stopped_for_{};
};

thread_local bool is_working = false;

}  // namespace

Clock::time_point now_less_compiling() { return immortal<Stopwatch>().now(); }

Activity::Activity(Kind kind) : kind_(kind == Compiling && is_working ? CompilingInWork : kind) {
  if (kind_ == Working) is_working = true;
  immortal<Stopwatch>().count(kind_, 1);
}

Activity::~Activity() {
  if (kind_ == Working) is_working = false;
  immortal<Stopwatch>().count(kind_, -1);
}

}  // namespace lockstep::jit
