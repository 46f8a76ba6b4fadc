// Streams and events: CUDA's rules for the order of work, and for capturing it as a graph.
#pragma once

#include <cuda.h>

#include <boost/container/small_vector.hpp>
#include <chrono>
#include <deque>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "cuda/driver/handles.h"
#include "cuda/driver/launch_attributes.h"
#include "cuda/driver/streams/capture.h"
#include "cuda/driver/streams/queue.h"
#include "cuda/driver/streams/shared_events.h"

namespace lockstep::driver {

/// What the streams of one context share. Queue::mutex guards it, and their captures.
class Timeline {
 public:
  Timeline(CUcontext context, StickyError& error) : context(context), error(error) {}

  CUctx_st* const context;
  StickyError& error;

  /// Waits for the work of all streams, even destroyed ones.
  void drain();

  /// It needs the lock.
  bool is_idle() { return busy_ends().empty(); }

  /// Holds on to something that the work under way may use, without waiting for that work.
  void keep_for_work(std::shared_ptr<const void> held);

  /// Refuses, as CUDA does, to wait for the whole device while a stream is being captured.
  void forbid_captures();

  /// For exit, which may come from a signal's handler: it gives up if it cannot soon get the lock.
  void visit_unfinished(const WorkVisitor& visit);

 private:
  friend Stream;

  using Role = observe::StreamRole;

  using Points = boost::container::small_vector<Point, 2>;

  /// A stream's queue, which stays until it has ended its work.
  struct Lane {
    std::shared_ptr<Queue> queue;
    Role role;
    bool is_busy = false, has_stream = true;
  };
  using Lanes = std::list<Lane>;

  struct Kept {
    std::shared_ptr<const void> held;
    std::vector<Point> users;
  };

  // These need the lock.
  /// The ends of the queues that have work, of one role or of any.
  Points busy_ends(std::optional<Role> role = {});
  void retire(Lanes::iterator lane);
  void release_kept();

  /// The busy ones may have work, and are in the order of their latest submissions.
  Lanes busy_, resting_;
  Queue* legacy_queue_ = nullptr;
  std::vector<std::shared_ptr<Capture>> captures_;
  std::deque<Kept> kept_;
};

/// What an event was last given to stand for.
struct EventRecord {
  Point point;
  /// Written by the time the point is reached. Null if the event does not keep time, or was never recorded.
  std::shared_ptr<std::chrono::steady_clock::time_point> time;
  CapturePosition captured;
  bool is_recorded = true;
  /// Of a shared event: see SharedEvent::begin_record.
  uint64_t number = 0;
};

class Event {
 public:
  Event(Timeline& timeline, bool timed, std::optional<SharedEvent> shared = {})
      : timeline(timeline), timed(timed), shared(std::move(shared)) {}

  EventRecord record() const;
  void set_record(EventRecord record);

  /// The number of its last record, if another process or another handle made that, and else 0.
  uint64_t foreign_record() const;

  Timeline& timeline;
  const bool timed;
  const std::optional<SharedEvent> shared;

 private:
  mutable std::mutex mutex_;
  EventRecord record_{.is_recorded = false};
};

class Stream {
 public:
  using Role = Timeline::Role;

  Stream(Timeline& timeline, Role role, LaunchAttributes attributes = {});
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  void submit(Work work);
  Point submit_after(const Point& point, Work work);

  /// For a caller that waits for the result at once.
  Point submit_awaited(Work work);

  void record(Event& event);
  void wait_for(const Event& event);
  void wait_for(const Point& point);
  /// As a graph's node does, whatever any capture has made of the event.
  void wait_for_last_record(const Event& event);

  /// Work that is submitted now would wait for nothing.
  bool is_free();

  bool is_done();
  /// As the program asks for it, which a capture may forbid.
  void synchronize();
  void wait_until_done();
  /// Until work that is submitted now could start. Neither an observer nor the GPU's clock learns of it.
  void wait_unseen();

  /// Its first node will depend on those of the graph.
  void begin_capture(CUstreamCaptureMode mode, std::shared_ptr<Graph> graph, NodeIndices after);
  std::shared_ptr<Graph> end_capture();
  CUstreamCaptureStatus capture_status();
  /// These refuse unless it is being captured.
  CaptureView view_capture();
  /// Adds to the nodes that the next will depend on, or replaces them.
  void steer_capture(const CUgraphNode* nodes, size_t count, bool replaces);

  /// Refuses if its capture has been spoiled, or it is the legacy stream and its use spoils one.
  bool is_captured();

  /// Adds a node to its capture, if it has one.
  bool try_capture(Action action);

  LaunchAttributes attributes() const;
  void set_attributes(LaunchAttributes attributes);

  /// Spoils its capture, if it has one.
  void invalidate_capture();

  /// Refuses a call that cannot be captured, if this stream is being captured.
  void forbid_capture();

  Timeline& timeline;
  const Role role;
  const uint64_t id = unique_id();

 private:
  // These need the lock.
  /// What work submitted now must wait for in other streams, by the rules of the legacy default stream.
  Timeline::Points implicit_dependencies();
  void forbid_implicit_dependency();
  bool is_capturing();
  void add_node(Action action);
  std::shared_ptr<Graph> end_own_capture();
  /// Returns the end of that work, which has no queue if nothing is left to do.
  Point enqueue(Queue::Lock& lock, Work&& work, const Point& after, bool is_awaited);
  void mark_busy();
  void follow_last_submission(std::vector<Point>& dependencies);
  /// Tells the observer of that work, or with none that the host asks about the stream's end.
  std::shared_ptr<observe::Submission> announce(const Work* work, const Point& after);
  /// What the host waits for, to wait for this stream.
  Timeline::Points outstanding();

  /// A point that is as late as the stream's end, but only for what an observer knows of the order.
  Point observed_end();

  const std::shared_ptr<Queue> queue_;
  Timeline::Lanes::iterator lane_;
  LaunchAttributes attributes_;
  CapturePosition position_;
  /// See CaptureView.
  std::vector<CUgraphNode> shown_frontier_;
  std::vector<CUgraphEdgeData> shown_edge_data_;
  std::shared_ptr<observe::Submission> last_submission_;
};

/// As Point::poll, but by the GPU's clock if there is one.
bool has_ended(const Point& point);

/// Likewise, and the program learns the answer.
bool host_poll(const Point& point);

/// Waits, but leaves device output in its buffer.
void host_wait_quietly(const Point& point);

/// Waits as the program's synchronising calls do: then device output is flushed and a fault is reported.
void host_wait(Timeline& timeline, const Point& point);

}  // namespace lockstep::driver
