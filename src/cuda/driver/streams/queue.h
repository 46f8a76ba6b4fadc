#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "cuda/driver/streams/work.h"

namespace lockstep::driver {

class Queue;

/// The moment at which a queue has finished its first `count` tasks. Without a queue, a moment in the past.
struct Point {
  std::shared_ptr<Queue> queue;
  uint64_t count = 0;
  /// What an observer knows the last of those tasks by.
  std::shared_ptr<observe::Submission> submission = nullptr;

  bool reached() const;
  void wait() const;
};

/// Does work in order on a thread of its own, which starts with the first task and sleeps when there is none.
class Queue : public std::enable_shared_from_this<Queue> {
 public:
  explicit Queue(StickyError& error) : error_(error) {}

  Point push(Work work, std::vector<Point> after, std::shared_ptr<observe::Submission> submission);

  /// Holds back a caller that is far ahead, so that the backlog stays bounded.
  void wait_for_room();

  /// Lets the thread end once it has done all its tasks. A later task starts another.
  void dismiss();

  bool idle() const { return finished_ == pushed_; }
  Point end() { return {shared_from_this(), pushed_}; }

 private:
  friend Point;

  struct Task {
    Work work;
    std::vector<Point> after;
    std::shared_ptr<observe::Submission> submission;
  };

  void serve();
  bool take_tasks(std::vector<Task>& batch);
  void run(Task task);
  void wait_until(uint64_t count);

  StickyError& error_;
  std::mutex mutex_;
  std::condition_variable has_tasks_, has_progressed_;
  std::vector<Task> tasks_;
  bool started_ = false, dismissed_ = false;
  std::atomic<uint64_t> pushed_ = 0;
  alignas(64) std::atomic<uint64_t> finished_ = 0;
  /// The least count that a sleeping thread waits for.
  std::atomic<uint64_t> awaited_ = UINT64_MAX;
};

}  // namespace lockstep::driver
