// When a stream's work runs, and on which thread.
//
// A GPU's results come some time after the call, and a program that forgets to wait must see that here too. So a task
// is held in its queue until something waits for it, or the host has moved on (holds.h). The thread that waits does
// brief tasks itself, and long ones if it waits for no other queue. It releases the rest to the runners (runners.h).
#pragma once

#include <atomic>
#include <boost/container/deque.hpp>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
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
  /// As `reached`, but a caller that keeps asking sets the work going.
  bool poll() const;
};

using WorkVisitor = std::function<void(const Work&, bool is_held)>;

/// Tasks that are done in order.
class Queue : public std::enable_shared_from_this<Queue> {
 public:
  using Lock = std::unique_lock<std::mutex>;

  explicit Queue(StickyError& error) : error_(error) {}

  /// The one lock for all queues, whose tasks wait for each other, and for their streams. Brief tasks run under it.
  static std::mutex& mutex();

  /// `is_awaited` says that the caller goes on to wait for it. Returns the count that includes it.
  uint64_t push(Work&& work, std::vector<Point> after, const std::shared_ptr<observe::Submission>& submission,
                bool is_awaited);

  /// For work whose results the host cannot see without a call that waits. Does it at once, if it is brief and nothing
  /// else is in the way, and leaves one task to stand in for all such work. Its fault is still the stream's to report.
  bool try_unseen(const Work& work);

  /// Keeps the backlog bounded: does or releases its oldest tasks, and holds back a caller that is far ahead.
  void make_room(Lock& lock);

  /// The points are in the order of their submission. The later ones go first, so that work overtakes slow work which
  /// it should have waited for, as on a GPU.
  static void wait_for(Lock& lock, std::span<const Point> points);

  void visit_unfinished(const WorkVisitor& visit) const;

  // These do not need the lock.
  bool idle() const { return finished_ == pushed_; }
  /// None of its tasks may wait for anything but the tasks that it is known to follow, and nor may those.
  bool ends_unaided() const { return last_waiter_ <= finished_; }
  Point end() { return {shared_from_this(), pushed_}; }

  /// Returns the count for `end_hold`. A later task has a hold of its own.
  uint64_t begin_hold();
  void end_hold(uint64_t count);

 private:
  friend Point;

  using Clock = std::chrono::steady_clock;

  struct Task {
    Work work;
    std::vector<Point> after;
    std::shared_ptr<observe::Submission> submission;
    bool is_brief;
    /// It came with something in `after`, which is dropped as it is reached.
    bool depends = false;
    bool has_released_dependencies = false;

    /// One that it still waits for.
    const Point* obstacle();
  };

  // All but the last need the lock.
  void keep_gpus_order(Task& task, uint64_t count);
  void hold(const Task& task, uint64_t count);
  bool has_only_stand_in() const { return pushed_ == stand_in_ && finished_ + 1 == stand_in_; }
  void note_wait();
  /// Does brief tasks on this thread, until the count is reached or another kind is in the way.
  void help(Lock& lock, uint64_t count);
  /// Likewise for any that need nothing else to end, unless a runner has the queue.
  void take_over(Lock& lock, uint64_t count);
  void release(uint64_t count);
  void offer_to_runners();
  void carry_out(const Task& task);
  void run_next(Lock& lock);
  void sleep_until(Lock& lock, uint64_t count);
  void serve();

  StickyError& error_;
  /// The first may be running.
  boost::container::deque<Task, void, boost::container::deque_options_t<boost::container::block_size<8>>> tasks_;
  std::atomic<uint64_t> pushed_ = 0, released_ = 0, finished_ = 0;
  bool is_running_ = false;
  /// A runner has it or will get it, perhaps as a dependent of another queue.
  bool is_offered_ = false;
  /// The queues whose next task waits for this one, by the count that it needs.
  std::multimap<uint64_t, std::shared_ptr<Queue>> dependents_;
  std::condition_variable has_progressed_;
  /// The least count that a sleeping thread waits for.
  uint64_t awaited_ = UINT64_MAX;

  /// The task that stands in for unseen work, which is done.
  uint64_t stand_in_ = 0;

  /// The last task that a GPU would not finish at once.
  uint64_t last_slow_ = 0;
  /// And the last that may wait for what is unknown.
  std::atomic<uint64_t> last_waiter_ = 0;

  /// The latest run of tasks whose calls returned without waiting, each before the one before it had finished.
  uint64_t first_unawaited_ = 0, last_unawaited_ = 0;
  /// When the last of those that is not brief came.
  std::optional<Clock::time_point> long_task_came_;
  /// How many times in a row the host has gone on with other things while its work was held.
  unsigned needless_holds_ = 0;
  unsigned polls_ = 0;
  bool is_watched_ = false;

  /// Events leave out the time for which work was held: it counts from here, and comes to this.
  std::optional<Clock::time_point> timed_hold_;
  Clock::duration lag_{};
};

}  // namespace lockstep::driver
