#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <vector>

#include "abi/marks.h"
#include "tools/check/order/clock.h"

namespace lockstep::check {

/// What each of the host's threads knows to have happened. Only a thread that starts in code built for checking is an
/// agent of its own. Any other may synchronise unseen, so it counts as hearing from all and telling all.
///
/// It has its own lock, since a program's atomics must not wait for a kernel. "The caller" is the calling thread.
class HostThreads {
 public:
  struct Step {
    uint32_t agent;
    Clock clock;
    uint64_t version;
  };

  HostThreads();

  void sync(abi::HostSync what, uintptr_t object);

  /// For what the caller does now. It passes to others with its next release, or at once if it is `published`.
  Step step(bool published);
  /// What step() gives stays the same for as long as this does.
  uint64_t version() const { return version_; }

  /// The caller learns it, or else all threads do.
  void learn(const Clock& clock, bool by_all = false);
  bool caller_knows(const Clock& work);
  bool all_know(const Clock& work);

  /// A thread has been started and not yet joined, and may submit work that nothing orders with the caller.
  bool has_spawned() const { return spawned_ != 0; }

 private:
  struct Thread {
    Clock clock;
    bool is_active = true;
    /// Others may know its count, so its next step needs a new one.
    bool is_published = true;
  };

  class Lock;

  Thread& caller();
  void release(Clock& channel);
  void acquire(const Clock& channel);
  void acquire_all();
  void tell_all(const Clock& clock);
  void begin();

  std::mutex mutex_;
  std::vector<Thread> threads_;
  /// What has been released to locks and atomics, by a hash of their addresses, and by starting and ending threads.
  std::array<Clock, 251> channels_;
  Clock started_, ended_;
  std::atomic<uint64_t> version_ = 1;
  std::atomic<unsigned> spawned_ = 0;
};

}  // namespace lockstep::check
