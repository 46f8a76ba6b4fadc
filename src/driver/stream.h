// Streams and events: CUDA's rules for the order of work, and for capturing it as a graph.
#pragma once

#include <cuda.h>

#include <chrono>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "driver/graph.h"
#include "driver/handles.h"
#include "driver/queue.h"

namespace lockstep::driver {

/// Streams whose work goes into a graph instead of running.
struct Capture {
  std::shared_ptr<Graph> graph = std::make_shared<Graph>();
  /// Null once the capture has ended.
  const Stream* origin = nullptr;
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
  std::thread::id thread = std::this_thread::get_id();
  bool has_blocking_stream = false;
  bool invalidated = false;

  /// A call that a capture cannot express also spoils it.
  [[noreturn]] void invalidate(CUresult code);
};

/// A place in a capture: the nodes that the next one will depend on.
struct CapturePosition {
  std::shared_ptr<Capture> capture;
  NodeIndices frontier;

  bool active() const { return capture && capture->origin; }
};

/// What the streams of one context share.
class Timeline {
 public:
  explicit Timeline(CUcontext context) : context(context) {}

  CUctx_st* const context;
  StickyError error = CUDA_SUCCESS;

  /// Waits for the work of all streams, even destroyed ones.
  void drain();

  /// Refuses, as CUDA does, to wait for the whole device while a stream is being captured.
  void forbid_captures();

 private:
  friend Stream;

  using Role = observe::StreamRole;

  struct Busy {
    Queue* queue() const { return end.queue.get(); }

    Point end;
    Role role;
  };

  /// Guards the timeline, and the captures of its streams.
  std::mutex mutex_;
  /// The last task of each queue that may not have finished.
  std::vector<Busy> busy_;
  std::vector<std::shared_ptr<Capture>> captures_;
};

/// What an event was last given to stand for.
struct EventRecord {
  Point point;
  /// Written by the time the point is reached. Null if the event does not keep time, or was never recorded.
  std::shared_ptr<std::chrono::steady_clock::time_point> time;
  CapturePosition captured;
};

class Event {
 public:
  Event(Timeline& timeline, bool timed) : timeline(timeline), timed(timed) {}

  EventRecord record() const;
  void set_record(EventRecord record);

  Timeline& timeline;
  const bool timed;

 private:
  mutable std::mutex mutex_;
  EventRecord record_;
};

class Stream {
 public:
  using Role = Timeline::Role;

  Stream(Timeline& timeline, Role role, int priority = 0);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  /// Brief work that has nothing to wait for is done before this returns.
  Point submit(Work work, const Point& after = {});

  /// Does brief work now if it has nothing to wait for, and otherwise nothing.
  bool try_at_once(const Work& work);

  void record(Event& event);
  void wait_for(const Event& event);

  bool is_done();
  void synchronize();

  void dismiss_thread() { queue_->dismiss(); }

  void begin_capture(CUstreamCaptureMode mode);
  std::shared_ptr<Graph> end_capture();
  CUstreamCaptureStatus capture_status();

  /// Refuses a call that cannot be captured, if this stream is being captured.
  void forbid_capture();

  Timeline& timeline;
  const Role role;
  const int priority;
  const uint64_t id = unique_id();

 private:
  // These need the timeline's lock.
  /// What work submitted now must wait for in other streams, by the rules of the legacy default stream.
  std::vector<Point> implicit_dependencies();
  bool is_capturing();
  void end_own_capture();

  std::vector<Point> outstanding();
  /// A point that is as late as the stream's end, but only for what an observer knows of the order.
  Point observed_end();

  const std::shared_ptr<Queue> queue_;
  CapturePosition position_;
};

/// As Point::reached, but the program learns the answer.
bool host_poll(const Point& point);

/// Waits as the program's synchronising calls do: then device output is flushed and a fault is reported.
void host_wait(Timeline& timeline, const Point& point);

}  // namespace lockstep::driver
