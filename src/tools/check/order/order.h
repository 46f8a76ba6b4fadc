// Which work happens before which, as far as streams, events, graphs and the host's threads decide it.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "abi/dim3.h"
#include "cuda/callers/host_stacks.h"
#include "cuda/observer/device_observer.h"
#include "tools/check/order/graph_launch.h"
#include "tools/check/order/host_threads.h"

namespace lockstep::check {

class KernelFacts;
using StackId = callers::HostStacks::Id;

/// One counter for the whole run. It rises whenever another block runs and at each synchronisation, so it tells both
/// who made an access and which synchronisation came before it.
using Epoch = uint64_t;
inline constexpr unsigned kEpochBits = 33;

/// Where and when work was given to a stream.
struct Provenance {
  StackId stack = 0;
  /// The host's thread, as an agent.
  uint32_t submitter = 0;
  /// It rises in the order of submissions.
  uint64_t serial = 0;
  observe::StreamRole role = observe::StreamRole::NonBlocking;
  /// For a graph's node, whose stack is that of the call that added it, the launch and its index there.
  std::weak_ptr<const GraphLaunch> graph;
  uint32_t node = 0;

  bool is_of_same_graph(const Provenance& other) const {
    const auto launch = graph.lock();
    return launch && launch == other.graph.lock();
  }
  /// False only for two nodes of a graph that no edges lead between.
  bool keeps_order_with(const Provenance& earlier) const {
    return !is_of_same_graph(earlier) || graph.lock()->precedes(earlier.node, node);
  }
};

struct Submission : observe::Submission {
  uint32_t agent = 0;
  std::shared_ptr<const Clock> clock;
  Provenance from;
  /// Keeps `from.graph` while the node runs.
  std::shared_ptr<const GraphLaunch> graph;
};

/// Work that has started: a launch, a transfer, a host function, or the host between two calls.
struct Task {
  enum class Kind : uint8_t { Kernel, Copy, Fill, Allocate, Free, Library, Host };

  Kind kind;
  Provenance from;
  KernelFacts* kernel = nullptr;
  abi::Dim3 grid, block;
  uint32_t reachable_devices = 0;
  /// A library's.
  const char* function = nullptr;
  uint32_t agent = 0;
  uint64_t count = 0;
  /// In blocks.
  abi::Dim3 cluster = {};
};

using TaskId = uint32_t;
/// Stands for any task that is no longer remembered, and precedes all.
inline constexpr TaskId kForgottenTask = 0;

/// A task while it runs.
struct Actor {
  TaskId task = 0;
  std::shared_ptr<const Clock> clock;
  /// All that was done before this epoch happens before the task.
  Epoch horizon = 0;
  /// At most this many of the streams' earlier tasks do not.
  uint64_t rivals = 0;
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

  /// Gives what that node of a graph is known by.
  std::unique_ptr<Submission> enter_node(const Submission& whole, std::span<const observe::GraphNode> graph,
                                         size_t index);

  void host_saw_all() { hosts.learn(all_); }
  /// Then nothing that the calling thread does can race with the work so far.
  bool caller_knows_all() { return hosts.caller_knows(all_); }
  /// Then no work so far can race with anything to come.
  bool host_knows_all() const { return hosts.all_know(all_); }

  Actor begin(const Submission& submission, Task task);
  /// Whatever begins from now on, on the host too, comes after all that has begun.
  void follow_all_begun();
  /// The calling thread as it is now.
  const Actor& host();

  const Task& task(TaskId id) const { return id >= first_task_ ? tasks_[id - first_task_] : old_task(id); }
  /// For a task that has run already.
  bool precedes(TaskId earlier, TaskId later, const Clock& later_clock) const {
    const Task& first = task(earlier);
    return earlier != later && later_clock[first.agent] >= first.count && task(later).from.keeps_order_with(first.from);
  }
  /// For two that have run, in that order.
  bool precedes_in_stream(TaskId earlier, TaskId later) const {
    return task(earlier).agent == task(later).agent && task(later).from.keeps_order_with(task(earlier).from);
  }

  /// Many tasks have begun since the last call of the next.
  bool has_tasks_to_forget() const;
  /// Forgets those from before its last call, but for the named ones. None of them may race any more.
  void forget_old_tasks(std::set<TaskId> named);

  Epoch now() const { return now_; }
  /// Returns the new epoch.
  Epoch tick();
  /// Says who runs from now on, and returns the epoch since which that has been so.
  Epoch enter(TaskId task, uint64_t block);
  const TimeSlice& time_slice_at(Epoch epoch) const;

  /// It may be used without State's lock.
  mutable HostThreads hosts;

 private:
  struct Agent {
    bool in_use = false;
    Clock clock;
    /// The count and the first epoch of each of its tasks.
    std::vector<std::pair<uint64_t, Epoch>> starts;
    /// The latest, for a thread of the host.
    Actor as_host;
  };

  uint32_t agent_for(uint64_t stream, const Clock& submitter);
  void merge_old_time_slices();
  const Task& old_task(TaskId id) const;
  TaskId next_task() const { return first_task_ + tasks_.size(); }

  std::vector<Agent> agents_;
  Clock begun_;
  std::optional<Clock> followed_;
  std::map<uint64_t, uint32_t> stream_agents_;
  Clock all_, all_legacy_, all_blocking_;
  uint64_t submissions_ = 0;
  /// The launches of graphs that have nodes yet to start, by the graph's address.
  std::map<const void*, std::shared_ptr<GraphLaunch>> running_graphs_;
  /// Those from `first_task_` on, and the older ones that are still named.
  std::deque<Task> tasks_;
  TaskId first_task_ = kForgottenTask + 1;
  std::map<TaskId, Task> old_tasks_{{kForgottenTask, {Task::Kind::Fill}}};
  /// Where things stood at the last call of forget_old_tasks.
  TaskId first_recent_task_ = first_task_;
  Epoch recent_since_ = 0;
  std::vector<TimeSlice> time_slices_;
  size_t time_slices_to_merge_at_;
  mutable size_t last_found_ = 0;
  Epoch now_ = 1;
};

}  // namespace lockstep::check
