// What lies around a GPU's work, in seconds. bench/hardware/streams.cu measures it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace lockstep::gpu {

/// These depend on the host and its driver more than on the GPU, so all models have those of one machine.
struct Overheads {
  // How long the host spends in a call that starts a kernel, in one that only queues something, and in the others.
  double launch_call, queue_call, event_call, marker_call, query_call, wait_call;
  /// An asynchronous copy from pageable memory sets its source aside.
  double staging_per_byte;
  /// A host that is so far ahead of the GPU waits.
  size_t queue_depth;

  struct Call {
    double fixed, per_byte;

    double seconds(uint64_t bytes) const { return fixed + per_byte * bytes; }
  };
  Call allocate, free, pin, unpin;

  /// From the return of a call until an idle GPU starts on its work, and from the end of that until a host that waits
  /// for it goes on.
  double start, wake;
  /// How long these keep their stream, beside any work in them.
  double event, graph, host_function;
  /// From the end of work until that of another stream, which waits for it, can start.
  double stream_switch;
  /// How much longer two copies take when they go both ways at once.
  double both_ways;
  /// What work in a graph takes less than in a stream.
  double graph_saving;
};

const Overheads& overheads();

}  // namespace lockstep::gpu
