// Which work happens before which, as far as streams, events and the host's waits decide it.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "abi/dim3.h"
#include "cuda/callers/host_stacks.h"
#include "cuda/observer/device_observer.h"

namespace lockstep::check {

class KernelFacts;
using StackId = callers::HostStacks::Id;

/// One counter for the whole run. It rises whenever another block runs and at each synchronisation, so it tells both
/// who made an access and which synchronisation came before it.
using Epoch = uint64_t;
inline constexpr unsigned kEpochBits = 33;

/// For each agent, how many of its submissions are known to have ended. The agents are the streams and the host. All
/// host threads are one agent, because how they order themselves cannot be seen.
class Clock {
 public:
  uint64_t operator[](size_t agent) const { return agent < counts_.size() ? counts_[agent] : 0; }
  uint64_t advance(size_t agent);
  void join(const Clock& other);

 private:
  std::vector<uint64_t> counts_;
};

struct Submission : observe::Submission {
  uint32_t agent = 0;
  std::shared_ptr<const Clock> clock;
  StackId stack = 0;
};

/// Work that has started: a launch, a transfer, a host function, or the host between two calls.
struct Task {
  enum class Kind : uint8_t { Kernel, Copy, Fill, Free, Library, Host };

  Kind kind;
  StackId stack = 0;
  KernelFacts* kernel = nullptr;
  abi::Dim3 grid, block;
  uint32_t reachable_devices = 0;
  /// A library's.
  const char* function = nullptr;
  uint32_t agent = 0;
  uint64_t count = 0;
};

using TaskId = uint32_t;

/// A task while it runs.
struct Actor {
  TaskId task = 0;
  std::shared_ptr<const Clock> clock;
  /// All that was done before this epoch happens before the task.
  Epoch horizon = 0;
};

/// A stretch of epochs in which one block ran.
struct TimeSlice {
  /// For old time slices that have been merged.
  static constexpr uint64_t kUnknownBlock = UINT64_MAX;

  Epoch start;
  uint64_t block;
  TaskId task;
};

class Order {
 public:
  Order();

  std::shared_ptr<Submission> submit(uint64_t stream, observe::StreamRole role, const Submission* after, StackId stack);
  void end_stream(uint64_t stream);

  void host_saw(const Clock& clock);
  void host_saw_all() { host_saw(all_); }
  /// Then nothing that the host does can race.
  bool host_knows_all() const;

  /// Nothing that is yet to be done can race with what was done before this.
  Epoch settled() const { return settled_; }

  Actor begin(const Submission& submission, Task task);
  /// The host as it is now.
  const Actor& host();

  const Task& task(TaskId id) const { return tasks_[id]; }
  /// For a task that has run already.
  bool precedes(TaskId earlier, TaskId later, const Clock& later_clock) const {
    return earlier != later && later_clock[tasks_[earlier].agent] >= tasks_[earlier].count;
  }

  Epoch now() const { return now_; }
  /// Returns the new epoch.
  Epoch tick();
  /// Says who runs from now on, and returns the epoch since which that has been so.
  Epoch enter(TaskId task, uint64_t block);
  const TimeSlice& time_slice_at(Epoch epoch) const;

 private:
  struct Agent {
    observe::StreamRole role = observe::StreamRole::NonBlocking;
    bool in_use = true;
    Clock clock;
    /// The count and the first epoch of each of its tasks.
    std::vector<std::pair<uint64_t, Epoch>> starts;
  };

  uint32_t agent_for(uint64_t stream, observe::StreamRole role);
  void merge_old_time_slices();

  std::vector<Agent> agents_;
  std::map<uint64_t, uint32_t> stream_agents_;
  Clock all_, all_legacy_, all_blocking_;
  Actor host_;
  std::deque<Task> tasks_;
  std::vector<TimeSlice> time_slices_;
  size_t time_slices_to_merge_at_;
  mutable size_t last_found_ = 0;
  Epoch now_ = 1, settled_ = 0;
};

}  // namespace lockstep::check
