#include "cuda/driver/streams/queue.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <ranges>
#include <utility>

#include "base/immortal.h"
#include "compiler/jit/compile_time.h"
#include "cuda/driver/clock/gpu_clock.h"
#include "cuda/driver/clock/real_clock.h"
#include "cuda/driver/observation.h"
#include "cuda/driver/streams/holds.h"
#include "cuda/driver/streams/runners.h"
#include "platform/stacks.h"
#include "platform/waiting.h"

namespace lockstep::driver {
namespace {

constexpr uint64_t kMaxHeld = 64, kMaxBacklog = 2048;
/// A GPU answers a few queries in the time that the least work takes.
constexpr unsigned kPollsBeforeStart = 8;
/// A host that has polled memory or overlapped its own work so often gets no more holds, until it waits at once again.
constexpr unsigned kMaxNeedlessHolds = 8;
/// A wait that comes this long after its work shows that the host had something to do in between.
constexpr std::chrono::microseconds kOverlap(50);

struct AllQueues {
  std::mutex mutex;
  /// The latest task that a GPU would have finished before it began whatever is submitted next.
  Point last_quick;
  bool has_threads = false;
};

AllQueues& all() { return immortal<AllQueues>(); }

}  // namespace

std::mutex& Queue::mutex() { return all().mutex; }

bool Point::reached() const { return !queue || queue->finished_ >= count; }

bool Point::poll() const {
  if (reached()) return true;
  if (queue->released_ >= count) return false;
  std::unique_lock lock(all().mutex);
  if (++queue->polls_ < kPollsBeforeStart) return false;
  queue->help(lock, count);
  queue->release(count);
  return reached();
}

const Point* Queue::Task::obstacle() {
  while (!after.empty() && after.back().reached()) after.pop_back();
  return after.empty() ? nullptr : &after.back();
}

uint64_t Queue::push(Work&& work, std::vector<Point> after, const std::shared_ptr<observe::Submission>& submission,
                     bool is_awaited) {
  // A checker's work is slow, and may wait for the host.
  const bool brief = (!observer() || gpu_clock()) && is_brief(work);
  if (!all().has_threads) {
    start_runners();
    start_watching_holds();
    all().has_threads = true;
  }
  Task& task = tasks_.emplace_back(Task{std::move(work), std::move(after), submission, brief});
  const uint64_t count = pushed_ + 1;
  pushed_.store(count, std::memory_order_release);
  keep_gpus_order(task, count);
  task.depends = !task.after.empty();
  if (!is_awaited) hold(task, count);
  return count;
}

bool Queue::try_unseen(const Work& work) {
  const bool is_first = idle() || has_only_stand_in();
  const Point& last_quick = all().last_quick;
  if (!is_first || (last_quick.queue.get() != this && !last_quick.reached()) || !is_brief(work)) return false;
  StickyError fault = error_.load();
  with_ample_stack([&] { perform(work, fault); });
  if (fault != error_) {
    push(Failure{fault}, {}, nullptr, /*is_awaited=*/false);
  } else if (idle() && needless_holds_ < kMaxNeedlessHolds) {
    stand_in_ = push(Marker{}, {}, nullptr, /*is_awaited=*/false);
  }
  return true;
}

// Programs get away with using another stream just after a fill or a small kernel, which a GPU starts and ends in
// order.
void Queue::keep_gpus_order(Task& task, uint64_t count) {
  const auto has_only_quick_work = [](const Queue& queue) { return queue.last_slow_ <= queue.finished_; };
  const bool quick =
      (task.is_brief || is_quick_on_gpu(task.work)) && has_only_quick_work(*this) &&
      std::ranges::all_of(task.after, [&](const Point& each) { return has_only_quick_work(*each.queue); });
  if (!quick) {
    last_slow_ = count;
    const auto ends = [](const Point& each) { return each.queue->ends_unaided(); };
    if (may_wait(task.work) || !std::ranges::all_of(task.after, ends)) last_waiter_ = count;
  }
  Point& last_quick = all().last_quick;
  if (last_quick.queue.get() != this) {
    if (!last_quick.reached()) task.after.push_back(last_quick);
    if (quick) last_quick.queue = shared_from_this();
  }
  if (quick) last_quick.count = count;
}

void Queue::hold(const Task& task, uint64_t count) {
  polls_ = 0;
  if (last_unawaited_ <= finished_) {
    first_unawaited_ = count;
    long_task_came_.reset();
  }
  last_unawaited_ = count;
  if (!task.is_brief) long_task_came_ = Clock::now();
  if (const auto* const stamp = std::get_if<Timestamp>(&task.work); stamp && !timed_hold_ && !is_running_)
    timed_hold_ = *stamp->time;
  if (needless_holds_ >= kMaxNeedlessHolds) return release(count);
  if (!std::exchange(is_watched_, true)) watch_hold(shared_from_this(), ThreadView::of_caller());
}

uint64_t Queue::begin_hold() {
  const std::scoped_lock lock(all().mutex);
  is_watched_ = false;
  return pushed_;
}

void Queue::end_hold(uint64_t count) {
  Lock lock(all().mutex);
  if (count <= released_ || count <= finished_) return;
  if (has_only_stand_in()) return run_next(lock);
  needless_holds_ = std::min(needless_holds_ + 1, kMaxNeedlessHolds);
  release(count);
}

void Queue::note_wait() {
  if (first_unawaited_ <= finished_ + is_running_) return;
  const bool overlaps = long_task_came_ && Clock::now() - *long_task_came_ > kOverlap;
  needless_holds_ = overlaps ? std::min(needless_holds_ + 1, kMaxNeedlessHolds) : 0;
}

void Queue::make_room(Lock& lock) {
  const uint64_t pushed = pushed_;
  if (pushed <= finished_ + kMaxHeld) return;
  if (pushed > released_ + kMaxHeld) help(lock, pushed - kMaxHeld);
  if (pushed > std::max(released_.load(), finished_.load()) + kMaxHeld) release(pushed - kMaxHeld / 2);
  if (pushed <= finished_ + kMaxBacklog) return;
  const OpenWait wait(!ends_unaided());
  sleep_until(lock, pushed - kMaxBacklog / 2);
}

void Queue::wait_for(Lock& lock, std::span<const Point> points) {
  const auto for_pending = [&](const auto& action) {
    for (const Point& point : points | std::views::reverse) {
      if (!point.reached()) action(*point.queue, point.count);
    }
  };
  for_pending([](Queue& queue, uint64_t) { queue.note_wait(); });
  for_pending([&](Queue& queue, uint64_t count) { queue.help(lock, count); });
  const auto is_pending = [](const Point& point) { return !point.reached(); };
  if (std::ranges::count_if(points, is_pending) == 1) {
    const Point& last = *std::ranges::find_if(points, is_pending);
    last.queue->take_over(lock, last.count);
  }
  for_pending([](Queue& queue, uint64_t count) { queue.release(count); });
  // The one that starts last comes first, so that the caller is seldom woken.
  for (const Point& point : points) {
    if (!point.reached()) point.queue->sleep_until(lock, point.count);
  }
}

void Queue::help(Lock& lock, uint64_t count) {
  // A chain of dependencies may be as long as there are streams. The caller keeps the first queue alive.
  boost::container::small_vector<Point, 2> obstacles;
  with_ample_stack([&] {
    while (finished_ < count) {
      Queue& queue = obstacles.empty() ? *this : *obstacles.back().queue;
      if (!obstacles.empty() && obstacles.back().reached()) {
        queue.offer_to_runners();
        obstacles.pop_back();
      } else if (!queue.tasks_.front().is_brief) {
        return;
      } else if (const Point* const obstacle = queue.tasks_.front().obstacle()) {
        obstacles.push_back(*obstacle);
      } else {
        queue.run_next(lock);
      }
    }
  });
  for (const Point& obstacle : obstacles) obstacle.queue->offer_to_runners();
  offer_to_runners();
}

void Queue::take_over(Lock& lock, uint64_t count) {
  while (finished_ < count && !is_offered_ && (!observer() || gpu_clock()) && !may_wait(tasks_.front().work) &&
         !tasks_.front().obstacle()) {
    // The caller is its runner meanwhile.
    is_offered_ = true;
    with_ample_stack([&] { run_next(lock); });
    is_offered_ = false;
  }
  offer_to_runners();
}

void Queue::release(uint64_t count) {
  if (count <= released_) return;
  released_.store(count, std::memory_order_relaxed);
  offer_to_runners();
}

void Queue::offer_to_runners() {
  if (finished_ >= released_ || std::exchange(is_offered_, true)) return;
  run_in_background([self = shared_from_this()] { self->serve(); });
}

void Queue::serve() {
  Lock lock(all().mutex);
  while (finished_ < released_) {
    Task& task = tasks_.front();
    if (const Point* const obstacle = task.obstacle()) {
      if (!std::exchange(task.has_released_dependencies, true)) {
        for (const Point& point : task.after | std::views::reverse) point.queue->release(point.count);
      }
      obstacle->queue->dependents_.emplace(obstacle->count, shared_from_this());
      return;
    }
    run_next(lock);
  }
  is_offered_ = false;
}

void Queue::carry_out(const Task& task) {
  const auto do_step = [&](const Work& step) { perform(step, error_, task.submission.get()); };
  gpu_clock() ? gpu_clock()->run(*task.submission, task.work, do_step) : do_step(task.work);
}

void Queue::run_next(Lock& lock) {
  const Task& task = tasks_.front();
  if (timed_hold_) lag_ = event_time() - *std::exchange(timed_hold_, std::nullopt);
  if (task.depends) lag_ = {};
  if (const auto* const stamp = std::get_if<Timestamp>(&task.work)) {
    const Clock::time_point now = event_time();
    *stamp->time = std::max(*stamp->time, now - lag_);
    lag_ = now - *stamp->time;
  }
  if (task.is_brief) {
    carry_out(task);
  } else {
    is_running_ = true;
    const jit::Activity working(jit::Activity::Working);
    lock.unlock();
    carry_out(task);
    lock.lock();
    is_running_ = false;
  }
  // What the task holds is released before it counts as finished.
  tasks_.pop_front();
  if (tasks_.empty()) lag_ = {};
  const uint64_t finished = finished_ + 1;
  finished_.store(finished, std::memory_order_release);
  while (!dependents_.empty() && dependents_.begin()->first <= finished)
    run_in_background([queue = dependents_.extract(dependents_.begin()).mapped()] { queue->serve(); });
  if (finished >= awaited_) {
    awaited_ = UINT64_MAX;
    has_progressed_.notify_all();
  }
}

void Queue::sleep_until(Lock& lock, uint64_t count) {
  lock.unlock();
  spin_until([&] { return finished_ >= count; }, kSpinForStream);
  lock.lock();
  while (finished_ < count) {
    awaited_ = std::min(awaited_, count);
    has_progressed_.wait(lock);
  }
}

void Queue::visit_unfinished(const WorkVisitor& visit) const {
  const uint64_t started = std::max(released_.load(), finished_ + is_running_);
  for (uint64_t count = finished_; const Task& task : tasks_) visit(task.work, ++count > started);
}

}  // namespace lockstep::driver
