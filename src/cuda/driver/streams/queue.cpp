#include "cuda/driver/streams/queue.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "platform/threads.h"

namespace lockstep::driver {
namespace {

constexpr uint64_t kMaxBacklog = 2048;

/// About what it costs to sleep and be woken. Spinning longer would take a core from the kernels.
constexpr std::chrono::microseconds kSpinTime{25};

template <class Condition>
bool spin_until(const Condition& condition) {
  if (condition()) return true;
  const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
  do {
    std::this_thread::yield();
    if (condition()) return true;
  } while (std::chrono::steady_clock::now() < deadline);
  return false;
}

}  // namespace

bool Point::reached() const { return !queue || queue->finished_ >= count; }

void Point::wait() const {
  if (queue) queue->wait_until(count);
}

Point Queue::push(Work work, std::vector<Point> after, std::shared_ptr<observe::Submission> submission) {
  std::unique_lock lock(mutex_);
  if (!started_) {
    start_background_thread("lockstep-stream", [self = shared_from_this()] { self->serve(); });
    started_ = true;
  }
  dismissed_ = false;
  tasks_.push_back({std::move(work), std::move(after), submission});
  const uint64_t count = ++pushed_;
  lock.unlock();
  has_tasks_.notify_one();
  return {shared_from_this(), count, std::move(submission)};
}

void Queue::wait_for_room() {
  const uint64_t pushed = pushed_;
  if (pushed > finished_ + kMaxBacklog) wait_until(pushed - kMaxBacklog / 2);
}

void Queue::dismiss() {
  const std::scoped_lock lock(mutex_);
  dismissed_ = true;
  has_tasks_.notify_one();
}

void Queue::serve() {
  for (std::vector<Task> batch; take_tasks(batch); batch.clear()) {
    for (Task& task : batch) {
      run(std::move(task));
      if (++finished_ >= awaited_) {
        std::unique_lock lock(mutex_);
        awaited_ = UINT64_MAX;
        lock.unlock();
        has_progressed_.notify_all();
      }
    }
  }
}

bool Queue::take_tasks(std::vector<Task>& batch) {
  spin_until([&] { return !idle(); });
  std::unique_lock lock(mutex_);
  has_tasks_.wait(lock, [&] { return !tasks_.empty() || dismissed_; });
  batch.swap(tasks_);
  started_ = !batch.empty();
  return started_;
}

// By value, so that what the task holds is released before it counts as finished.
void Queue::run(Task task) {  // NOLINT(performance-unnecessary-value-param)
  for (const Point& point : task.after) point.wait();
  perform(task.work, error_, task.submission.get());
}

void Queue::wait_until(uint64_t count) {
  if (spin_until([&] { return finished_ >= count; })) return;
  std::unique_lock lock(mutex_);
  has_progressed_.wait(lock, [&] {
    awaited_ = std::min(awaited_.load(), count);
    return finished_ >= count;
  });
}

}  // namespace lockstep::driver
