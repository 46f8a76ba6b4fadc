// What a stream or a graph can be asked to do. All of it has been checked by the time it is made.
#pragma once

#include <cuda.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <variant>
#include <vector>

#include "abi/library_call.h"
#include "abi/pitched.h"
#include "cuda/observer/device_observer.h"
#include "launch/launch.h"

namespace lockstep::driver {

/// A device's first fault. From then on the work of its contexts is skipped and their calls fail.
using StickyError = std::atomic<CUresult>;

struct LoadedProgram;

struct KernelRun {
  launch::Launch launch;
  /// Keeps the kernel and the module's variables alive.
  std::shared_ptr<const LoadedProgram> module;
  /// As Context has them.
  uint32_t reachable_devices = 1;
  uint64_t pending_launches = 0;
  /// It has a call of `printf`.
  bool prints = false;
  /// It is the first use of its function, at which a GPU loads that.
  bool loads = false;
  CUfunction function = nullptr;
  bool is_cooperative = false;
  /// It has a call of cudaGraphSetConditional.
  bool sets_conditions = false;
  bool is_in_graph = false;
  /// As LaunchCall has it.
  abi::Dim3 cluster = {0, 0, 0};
};

using abi::Extent;
using abi::PitchedPointer;

struct Copy {
  PitchedPointer to, from;
  Extent extent;
  /// Owns the source, if that is a snapshot of the caller's.
  std::shared_ptr<const void> snapshot;
  /// On a GPU the thread that submits it takes part, and so waits for it, even in a graph.
  bool needs_host = false;
  /// Both sides are the device's memory.
  bool is_local = false;
  /// Either side is.
  bool is_pageable = false;
  /// As the program gave it, if it is a node or may become one.
  std::shared_ptr<const CUDA_MEMCPY3D> description = nullptr;
};

struct Fill {
  PitchedPointer to;
  Extent extent;
  uint32_t value = 0;
  unsigned element_bytes = 1;
};

struct HostCall {
  /// Gets the context's error, and is called whatever that is.
  std::function<void(CUresult)> function;
  /// If it can be a node.
  CUDA_HOST_NODE_PARAMS description = {};
};

/// See memory_operations.h.
struct MemoryOperations {
  std::vector<CUstreamBatchMemOpParams> all;
  /// Keeps their words, if those are Lockstep's own.
  std::shared_ptr<const void> held = nullptr;
};

struct Timestamp {
  /// By event_time. That of its submission, until its queue comes to it.
  std::shared_ptr<std::chrono::steady_clock::time_point> time;
};

/// Does nothing, but holds something until the stream has come this far.
struct Marker {
  std::shared_ptr<const void> held;
  /// What it holds is an allocation, which is freed there.
  bool frees = false;
  /// For an observer, memory that is allocated there, or that a graph frees there.
  uintptr_t lends = 0, takes_back = 0;
};

/// The fault of work that was done ahead of its time.
struct Failure {
  CUresult error;
};

class Condition;
struct Sequence;

/// How a graph with conditional nodes starts.
struct AssignDefaults {
  std::vector<std::shared_ptr<const Condition>> conditions;
};

/// A conditional node.
struct Branch {
  std::shared_ptr<const Condition> condition;
  CUgraphConditionalNodeType kind;
  std::vector<std::shared_ptr<const Sequence>> bodies;
};

using Work = std::variant<Marker, Failure, KernelRun, Copy, Fill, HostCall, Timestamp, abi::LibraryCall,
                          MemoryOperations, AssignDefaults, Branch, std::shared_ptr<const Sequence>>;

struct Sequence {
  std::vector<Work> steps;
  /// The graph in which they are the nodes from that one on.
  std::shared_ptr<const std::vector<observe::GraphNode>> graph;
  size_t first_node = 0;
};

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

/// How many functions of the program's streams are running. Mostly none, which is quicker to read than a thread's flag.
inline std::atomic<unsigned> running_host_functions = 0;
inline thread_local bool runs_host_function = false;

inline bool in_host_function() {
  return running_host_functions.load(std::memory_order_relaxed) != 0 && runs_host_function;
}

/// The program's code, which may not call CUDA from there.
void run_as_host_function(const std::function<void()>& function);

/// It ends sooner than another thread could wake up to do it, and runs none of the program's host code.
bool is_brief(const Work& work);

/// A GPU would end it in about the time that the host takes to submit more. It cannot wait for anything.
bool is_quick_on_gpu(const Work& work);

/// It may wait for other work, or for the host.
bool may_wait(const Work& work);

bool prints(const Work& work);

/// All that it changes is memory.
bool only_writes_memory(const Work& work);

/// With a submission, the observer is told.
void perform(const Work& work, StickyError& error, const observe::Submission* submission = nullptr);

}  // namespace lockstep::driver
