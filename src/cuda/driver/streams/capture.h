// A capture of streams as a graph, and the calls that it forbids in other streams and threads.
#pragma once

#include <cuda.h>

#include <atomic>
#include <memory>
#include <string_view>
#include <thread>

#include "cuda/driver/streams/graph.h"

namespace lockstep::driver {

/// Streams whose work goes into a graph instead of running.
class Capture {
 public:
  Capture(const Stream& origin, CUstreamCaptureMode mode, std::shared_ptr<Graph> target);
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() { end(); }

  /// Lifts its prohibitions, and gives up its graph.
  std::shared_ptr<Graph> end();

  /// A call that a capture cannot express also spoils it. The first such call is named on stderr, with the reason.
  void spoil(std::string_view reason);
  [[noreturn]] void invalidate(CUresult code, std::string_view reason);

  const uint64_t id = unique_id();
  std::shared_ptr<Graph> graph;
  /// The captured nodes at which a stream has stopped. The origin must come after each by the end.
  std::set<size_t> loose_ends;
  /// Null once the capture has ended.
  std::atomic<const Stream*> origin;
  const CUstreamCaptureMode mode;
  const std::thread::id thread = std::this_thread::get_id();
  bool has_blocking_stream = false;
  std::atomic<bool> invalidated = false;
};

/// A place in a capture: the nodes that the next one will depend on.
struct CapturePosition {
  std::shared_ptr<Capture> capture;
  NodeIndices frontier;

  bool active() const { return capture && capture->origin; }
};

/// What the program is told of a stream's capture. It holds until the next call on that stream.
struct CaptureView {
  uint64_t id;
  CUgraph graph;
  std::span<const CUgraphNode> frontier;
  const CUgraphEdgeData* edge_data;
};

/// Names the call on stderr, with the reason, and refuses it.
[[noreturn]] void refuse_for_capture(CUresult code, std::string_view reason);

/// For what CUDA calls a potentially unsafe call, such as an allocation, which a graph would not repeat. Refuses it,
/// and spoils each capture that forbids it to this thread.
void forbid_unsafe_call();

/// Some stream of some context is being captured. It is quicker to ask this than a stream.
bool any_capture();

/// Which captures bind the calling thread: all that their own modes say, only its own, or none.
CUstreamCaptureMode& thread_capture_mode();

}  // namespace lockstep::driver
