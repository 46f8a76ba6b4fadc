#include "cuda/driver/streams/stream.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "cuda/driver/clock/gpu_clock.h"
#include "cuda/driver/clock/real_clock.h"
#include "cuda/driver/device.h"
#include "cuda/driver/observation.h"
#include "cuda/driver/streams/runners.h"
#include "launch/services/device_printf.h"
#include "platform/waiting.h"

namespace lockstep::driver {
namespace {

constexpr std::string_view kUsesLegacyStream =
    "it uses the default stream, which would have to wait for the capture; give it the captured stream, with the Async "
    "form of a copy or fill";

template <class Points>
void wait_for_points(Queue::Lock& lock, const Points& points) {
  const HostWaiting waiting;
  const OpenWait open(std::ranges::any_of(points, [](const Point& each) { return !each.queue->ends_unaided(); }));
  Queue::wait_for(lock, {points.data(), points.size()});
}

/// Under the GPU's clock the emulation takes no time, so a poll waits for it.
bool has_been_done(const Point& point) {
  if (!gpu_clock() || point.reached()) return point.poll();
  if (!point.queue->ends_unaided()) return gpu_clock()->await_briefly([&] { return point.poll(); });
  Queue::Lock lock(Queue::mutex());
  wait_for_points(lock, std::span(&point, 1));
  return true;
}

void merge(NodeIndices& into, const NodeIndices& more) {
  for (const size_t node : more) {
    if (std::ranges::count(into, node) == 0) into.push_back(node);
  }
}

}  // namespace

bool has_ended(const Point& point) {
  return has_been_done(point) && (!gpu_clock() || gpu_clock()->poll(point.submission.get()));
}

bool host_poll(const Point& point) {
  const bool reached = has_ended(point);
  if (reached && point.submission) observer()->host_saw(point.submission.get());
  return reached;
}

void host_wait_quietly(const Point& point) {
  if (!point.reached()) {
    Queue::Lock lock(Queue::mutex());
    wait_for_points(lock, std::span(&point, 1));
  }
  if (gpu_clock()) gpu_clock()->wait_for(point.submission.get());
  if (point.submission) observer()->host_saw(point.submission.get());
}

void host_wait(Timeline& timeline, const Point& point) {
  host_wait_quietly(point);
  launch::flush_device_output();
  require_success(timeline.error);
}

void Timeline::drain() {
  std::unique_lock lock(Queue::mutex());
  wait_for_points(lock, busy_ends());
  release_kept();
  lock.unlock();
  if (gpu_clock()) gpu_clock()->wait_for_device(Context::from(context).ordinal);
  if (observer()) observer()->host_saw(nullptr);
  launch::flush_device_output();
}

void Timeline::keep_for_work(std::shared_ptr<const void> held) {
  const std::scoped_lock lock(Queue::mutex());
  const Points users = busy_ends();
  kept_.push_back({std::move(held), {users.begin(), users.end()}});
  release_kept();
}

void Timeline::visit_unfinished(const WorkVisitor& visit) {
  std::unique_lock lock(Queue::mutex(), std::defer_lock);
  if (!spin_until([&] { return lock.try_lock(); }, kSpinForStream)) return;
  for (const Lane& lane : busy_) lane.queue->visit_unfinished(visit);
}

Timeline::Points Timeline::busy_ends(std::optional<Role> role) {
  Points ends;
  for (auto next = busy_.begin(); next != busy_.end();) {
    const auto lane = next++;
    if (lane->queue->idle()) {
      retire(lane);
    } else if (lane->role == role.value_or(lane->role)) {
      ends.push_back(lane->queue->end());
    }
  }
  return ends;
}

void Timeline::retire(Lanes::iterator lane) {
  resting_.splice(resting_.end(), std::exchange(lane->is_busy, false) ? busy_ : resting_, lane);
  if (!lane->has_stream) resting_.erase(lane);
}

void Timeline::release_kept() {
  while (!kept_.empty() && std::ranges::all_of(kept_.front().users, &Point::reached)) kept_.pop_front();
}

void Timeline::forbid_captures() {
  if (!any_capture()) return;
  const std::scoped_lock lock(Queue::mutex());
  for (const auto& capture : captures_) capture->spoil("it waits for the device, and captured work does not run");
  require(captures_.empty(), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
}

EventRecord Event::record() const {
  const std::scoped_lock lock(mutex_);
  return record_;
}

void Event::set_record(EventRecord record) {
  const std::scoped_lock lock(mutex_);
  record_ = std::move(record);
}

uint64_t Event::foreign_record() const {
  const uint64_t last = shared ? shared->last_record() : 0;
  return last != 0 && last != record().number ? last : 0;
}

Stream::Stream(Timeline& timeline, Role role, LaunchAttributes attributes)
    : timeline(timeline),
      role(role),
      queue_(std::make_shared<Queue>(timeline.error)),
      attributes_(std::move(attributes)) {
  const std::scoped_lock lock(Queue::mutex());
  lane_ = timeline.resting_.insert(timeline.resting_.end(), {queue_, role});
  if (role == Role::Legacy) timeline.legacy_queue_ = queue_.get();
}

Stream::~Stream() {
  if (observer()) observer()->stream_ended(id);
  const std::scoped_lock lock(Queue::mutex());
  if (position_.active() && position_.capture->origin == this) end_own_capture();
  lane_->has_stream = false;
  if (queue_->idle()) timeline.retire(lane_);
  while (!timeline.busy_.empty() && timeline.busy_.front().queue->idle()) timeline.retire(timeline.busy_.begin());
}

Timeline::Points Stream::implicit_dependencies() {
  if (role == Role::Legacy) return timeline.busy_ends(Role::Blocking);
  if (role == Role::NonBlocking || timeline.legacy_queue_->idle()) return {};
  return {timeline.legacy_queue_->end()};
}

void Stream::forbid_implicit_dependency() {
  if (role != Role::Legacy) return;
  for (const auto& capture : timeline.captures_) {
    if (capture->has_blocking_stream) capture->invalidate(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, kUsesLegacyStream);
  }
}

bool Stream::is_capturing() {
  forbid_implicit_dependency();
  if (!position_.active()) return false;
  require(!position_.capture->invalidated, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
  return true;
}

void Stream::add_node(Action action) {
  const size_t node = position_.capture->graph->add(std::move(action), position_.frontier).index;
  for (const size_t earlier : std::exchange(position_.frontier, {node})) position_.capture->loose_ends.erase(earlier);
  position_.capture->loose_ends.insert(node);
}

LaunchAttributes Stream::attributes() const {
  const std::scoped_lock lock(Queue::mutex());
  return attributes_;
}

void Stream::set_attributes(LaunchAttributes attributes) {
  const std::scoped_lock lock(Queue::mutex());
  attributes_ = std::move(attributes);
}

bool Stream::is_captured() {
  if (!any_capture()) return false;
  const std::scoped_lock lock(Queue::mutex());
  return is_capturing();
}

bool Stream::try_capture(Action action) {
  const std::scoped_lock lock(Queue::mutex());
  if (!is_capturing()) return false;
  add_node(std::move(action));
  return true;
}

void Stream::invalidate_capture() {
  const std::string reason = take_reason();
  give_reason(reason);
  const std::scoped_lock lock(Queue::mutex());
  if (position_.active()) position_.capture->spoil(reason.empty() ? "the launch is refused" : reason);
}

bool Stream::is_free() {
  const std::scoped_lock lock(Queue::mutex());
  return queue_->idle() && implicit_dependencies().empty();
}

void Stream::submit(Work work) {
  Queue::Lock lock(Queue::mutex());
  enqueue(lock, std::move(work), {}, /*is_awaited=*/false);
}

Point Stream::submit_after(const Point& point, Work work) {
  Queue::Lock lock(Queue::mutex());
  return enqueue(lock, std::move(work), point, /*is_awaited=*/false);
}

Point Stream::submit_awaited(Work work) {
  Queue::Lock lock(Queue::mutex());
  return enqueue(lock, std::move(work), {}, /*is_awaited=*/true);
}

Point Stream::enqueue(Queue::Lock& lock, Work&& work, const Point& after, bool is_awaited) {
  queue_->make_room(lock);
  if (is_capturing()) {
    add_node(std::move(work));
    return {};
  }
  const bool is_alone = timeline.busy_.size() == size_t{lane_->is_busy};
  if (is_alone && !is_awaited && !after.queue && only_writes_memory(work) && device().hides_all_memory() &&
      queue_->try_unseen(work)) {
    mark_busy();
    return {};
  }
  std::vector<Point> dependencies;
  if (!is_alone) std::ranges::move(implicit_dependencies(), std::back_inserter(dependencies));
  if (!after.reached()) dependencies.push_back(after);
  if (std::holds_alternative<Marker>(work) && dependencies.empty() && queue_->idle() && !observer()) return {};
  if (const auto* const kernel = std::get_if<KernelRun>(&work); kernel && kernel->loads) {
    // A GPU starts a kernel that it must first load only when the others have ended. That cannot deadlock here.
    for (const Point& end : timeline.busy_ends()) {
      if (end.queue != queue_ && end.queue->ends_unaided()) dependencies.push_back(end);
    }
  }
  if (gpu_clock() && !is_alone) follow_last_submission(dependencies);
  if (observer()) last_submission_ = announce(&work, after);
  // The emulation would slow the host's own work, which counts. A missing wait still shows wherever the host can see.
  const bool runs_now = gpu_clock() && !may_wait(work) && !prints(work) && queue_->idle() && dependencies.empty() &&
                        !device().allocations.any_host_accessible();
  const uint64_t count =
      queue_->push(std::move(work), std::move(dependencies), last_submission_, is_awaited || runs_now);
  mark_busy();
  Point point = {queue_, count, last_submission_};
  if (runs_now) wait_for_points(lock, std::span(&point, 1));
  return point;
}

// The time of work depends on what has left its data in L2, and on what has booked an engine.
void Stream::follow_last_submission(std::vector<Point>& dependencies) {
  const Timeline::Points ends = timeline.busy_ends();
  const auto latest_first = ends | std::views::reverse;
  const auto last = std::ranges::find_if(latest_first, [](const Point& end) { return end.queue->ends_unaided(); });
  if (last != latest_first.end() && last->queue != queue_) dependencies.push_back(*last);
}

std::shared_ptr<observe::Submission> Stream::announce(const Work* work, const Point& after) {
  std::shared_ptr<observe::Submission> submission = observer()->submit(id, role, after.submission.get());
  if (gpu_clock()) {
    gpu_clock()->issue(submission, work,
                       {Context::from(timeline.context).ordinal, id, role, last_submission_, after.submission});
  }
  return submission;
}

void Stream::mark_busy() {
  timeline.busy_.splice(timeline.busy_.end(), std::exchange(lane_->is_busy, true) ? timeline.busy_ : timeline.resting_,
                        lane_);
}

void Stream::record(Event& event) {
  if (const std::scoped_lock lock(Queue::mutex()); is_capturing()) return event.set_record({.captured = position_});
  if (event.shared) {
    const uint64_t number = event.shared->begin_record();
    return event.set_record({.point = submit_after({}, event.shared->reaching(number)), .number = number});
  }
  if (!event.timed) return event.set_record({.point = submit_after({}, Marker{})});
  const auto time = std::make_shared<std::chrono::steady_clock::time_point>(event_time());
  event.set_record({.point = submit_after({}, Timestamp{time}), .time = time});
}

void Stream::wait_for(const Event& event) {
  const EventRecord record = event.record();
  std::unique_lock lock(Queue::mutex());
  const bool capturing = is_capturing();
  if (record.captured.active()) {
    Capture& capture = *record.captured.capture;
    if (role == Role::Legacy) capture.invalidate(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, kUsesLegacyStream);
    if (!capturing) position_ = {.capture = record.captured.capture};
    if (position_.capture.get() != &capture) {
      constexpr std::string_view kMerges = "it would join two separate captures";
      capture.spoil(kMerges);
      position_.capture->invalidate(CUDA_ERROR_STREAM_CAPTURE_MERGE, kMerges);
    }
    capture.has_blocking_stream |= role == Role::Blocking;
    merge(position_.frontier, record.captured.frontier);
  } else if (record.is_recorded || event.foreign_record() != 0) {
    // An event of a capture that has ended stands for nothing.
    const CUresult refusal = record.captured.capture ? CUDA_ERROR_INVALID_VALUE : CUDA_ERROR_STREAM_CAPTURE_ISOLATION;
    if (capturing) position_.capture->invalidate(refusal, "the event was not recorded in this capture");
    require(!record.captured.capture, refusal);
    lock.unlock();
    wait_for_last_record(event);
  }
}

void Stream::wait_for_last_record(const Event& event) {
  const uint64_t foreign = event.foreign_record();
  foreign != 0 ? submit(event.shared->awaiting(foreign)) : wait_for(event.record().point);
}

void Stream::wait_for(const Point& point) {
  if (!point.reached() || observer()) submit_after(point, Marker{});
}

Timeline::Points Stream::outstanding() {
  // Another stream depends on the legacy one only through work of its own.
  Timeline::Points points = role == Role::Legacy ? implicit_dependencies() : Timeline::Points();
  if (!queue_->idle()) points.push_back(queue_->end());
  return points;
}

Point Stream::observed_end() {
  if (!observer()) return {};
  const std::scoped_lock lock(Queue::mutex());
  return {.submission = role == Role::Legacy ? announce(nullptr, {}) : last_submission_};
}

bool Stream::is_done() {
  forbid_capture();
  forbid_unsafe_call();
  Queue::Lock lock(Queue::mutex());
  const Timeline::Points points = outstanding();
  lock.unlock();
  return std::ranges::all_of(points, has_been_done) && host_poll(observed_end());
}

void Stream::synchronize() {
  forbid_capture();
  forbid_unsafe_call();
  wait_until_done();
}

void Stream::wait_until_done() {
  Queue::Lock lock(Queue::mutex());
  wait_for_points(lock, outstanding());
  lock.unlock();
  host_wait(timeline, observed_end());
}

void Stream::wait_unseen() {
  Queue::Lock lock(Queue::mutex());
  Timeline::Points points = implicit_dependencies();
  if (!queue_->idle()) points.push_back(queue_->end());
  wait_for_points(lock, points);
  lock.unlock();
  if (timeline.error != CUDA_SUCCESS) host_wait(timeline, {});
}

void Stream::begin_capture(CUstreamCaptureMode mode, std::shared_ptr<Graph> graph, NodeIndices after) {
  const std::scoped_lock lock(Queue::mutex());
  forbid_implicit_dependency();
  if (role == Role::Legacy)
    refuse_for_capture(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "the default stream cannot be captured; create a stream");
  require(!position_.active() && !graph->is_being_captured, CUDA_ERROR_ILLEGAL_STATE);
  position_ = {std::make_shared<Capture>(*this, mode, std::move(graph)), std::move(after)};
  position_.capture->has_blocking_stream = role == Role::Blocking;
  timeline.captures_.push_back(position_.capture);
}

std::shared_ptr<Graph> Stream::end_own_capture() {
  std::erase(timeline.captures_, position_.capture);
  return position_.capture->end();
}

std::shared_ptr<Graph> Stream::end_capture() {
  const std::scoped_lock lock(Queue::mutex());
  require(position_.active(), CUDA_ERROR_ILLEGAL_STATE);
  Capture& capture = *position_.capture;
  if (capture.origin != this)
    capture.invalidate(CUDA_ERROR_STREAM_CAPTURE_UNMATCHED, "the capture began in another stream");
  std::shared_ptr<Graph> graph = end_own_capture();
  if (capture.mode != CU_STREAM_CAPTURE_MODE_RELAXED && capture.thread != std::this_thread::get_id())
    refuse_for_capture(CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD, "the capture began on another thread");
  require(!capture.invalidated, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
  for (const size_t node : position_.frontier) capture.loose_ends.erase(node);
  if (std::ranges::any_of(capture.loose_ends, [&](size_t node) { return (*graph)[node].dependents.empty(); })) {
    refuse_for_capture(CUDA_ERROR_STREAM_CAPTURE_UNJOINED,
                       "a stream that was forked from this one has not been joined to it with cudaStreamWaitEvent");
  }
  return graph;
}

CUstreamCaptureStatus Stream::capture_status() {
  const std::scoped_lock lock(Queue::mutex());
  require(role != Role::Legacy || std::ranges::none_of(timeline.captures_, &Capture::has_blocking_stream),
          CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
  if (!position_.active()) return CU_STREAM_CAPTURE_STATUS_NONE;
  return position_.capture->invalidated ? CU_STREAM_CAPTURE_STATUS_INVALIDATED : CU_STREAM_CAPTURE_STATUS_ACTIVE;
}

CaptureView Stream::view_capture() {
  const std::scoped_lock lock(Queue::mutex());
  require(is_capturing(), CUDA_ERROR_ILLEGAL_STATE);
  const Graph& graph = *position_.capture->graph;
  shown_frontier_.clear();
  for (const size_t node : position_.frontier) shown_frontier_.push_back(graph[node].handle());
  shown_edge_data_.resize(shown_frontier_.size());
  return {position_.capture->id, graph.handle, shown_frontier_, shown_edge_data_.data()};
}

void Stream::steer_capture(const CUgraphNode* nodes, size_t count, bool replaces) {
  const std::scoped_lock lock(Queue::mutex());
  require(is_capturing(), CUDA_ERROR_ILLEGAL_STATE);
  const NodeIndices more = position_.capture->graph->indices_of(nodes, count);
  if (replaces) {
    for (const size_t node : std::exchange(position_.frontier, {})) position_.capture->loose_ends.erase(node);
  }
  merge(position_.frontier, more);
}

void Stream::forbid_capture() {
  if (!any_capture()) return;
  const std::scoped_lock lock(Queue::mutex());
  forbid_implicit_dependency();
  if (position_.active())
    position_.capture->invalidate(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
                                  "it cannot become a node of a graph; make the call after cudaStreamEndCapture");
}

}  // namespace lockstep::driver
