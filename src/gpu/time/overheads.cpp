#include "gpu/time/overheads.h"

#include <algorithm>

#include "gpu/time/measurements.h"

namespace lockstep::gpu {
namespace {

Overheads measured_overheads() {
  const Measurements measured(h100());
  const auto call = [&](std::string_view name) {
    const Curve curve = measured.curve(name);
    const auto [small, small_seconds] = curve.points.front();
    const auto [large, large_seconds] = curve.points.back();
    const double per_byte = std::max(0.0, (large_seconds - small_seconds) / (large - small));
    return Overheads::Call{std::max(0.0, small_seconds - small * per_byte), per_byte};
  };
  // Only the sum of the two can be measured.
  const double start_and_wake = measured("start_and_wake") - measured("call.wait");
  return {.launch_call = measured("call.launch"),
          .queue_call = measured("call.queue"),
          .event_call = measured("call.event"),
          .marker_call = measured("call.marker"),
          .query_call = measured("call.query"),
          .wait_call = measured("call.wait"),
          .staging_per_byte = measured("staging_per_byte"),
          .queue_depth = static_cast<size_t>(measured("queue_depth")),
          .allocate = call("allocate"),
          .free = call("free"),
          .pin = call("pin"),
          .unpin = call("unpin"),
          .start = start_and_wake / 2,
          .wake = start_and_wake / 2,
          .event = measured("event"),
          .graph = measured("graph"),
          // The microbenchmark's follow each other, whereas one between kernels must wake the host and then the GPU.
          .host_function = measured("host_function") + start_and_wake,
          .stream_switch = measured("stream_switch"),
          .both_ways = measured("both_ways"),
          .graph_saving = measured("graph_saving")};
}

}  // namespace

const Overheads& overheads() {
  static const Overheads kOverheads = measured_overheads();
  return kOverheads;
}

}  // namespace lockstep::gpu
