// What lies around a GPU's work, in seconds. bench/hardware/streams.cu measures it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace lockstep::gpu {

/// These depend on the host and its driver more than on the GPU, so all models have those of one machine with an H100.
struct Overheads {
  // How long the host spends in a call that starts a kernel, in one that only queues something, and in the others.
  double launch_call = 3.7e-6, queue_call = 1.5e-6, event_call = 1.14e-6, marker_call = 0.29e-6;
  double query_call = 0.2e-6, wait_call = 0.41e-6;
  /// An asynchronous copy from pageable memory sets its source aside, unless that fits in the command.
  double staging_per_byte = 1 / 15.6e9;
  uint64_t command_bytes = 24 << 10;
  /// A host that is so far ahead of the GPU waits.
  size_t queue_depth = 1024;

  struct Call {
    double fixed, per_byte;

    double seconds(uint64_t bytes) const { return fixed + per_byte * bytes; }
  };
  Call allocate = {37e-6, 0.04e-12}, free = {33e-6, 0.29e-12}, pin = {500e-6, 0.33e-9}, unpin = {280e-6, 0.09e-9};

  /// From the return of a call until an idle GPU starts on its work, and from the end of that until a host that waits
  /// for it goes on. Only their sum can be measured.
  double start = 2e-6, wake = 1.7e-6;
  /// How long these keep their stream, beside any work in them.
  double event = 1.29e-6, graph = 1.28e-6, host_function = 13.9e-6;
  /// From the end of work until that of another stream, which waits for it, can start.
  double stream_switch = 0.9e-6;
  /// How much longer two copies take when they go both ways at once. It was 1.09 on one machine and 1.34 on another.
  double both_ways = 1.2;
  /// What work in a graph takes less than in a stream.
  double graph_saving = 0.73e-6;
};

inline constexpr Overheads kOverheads;

}  // namespace lockstep::gpu
