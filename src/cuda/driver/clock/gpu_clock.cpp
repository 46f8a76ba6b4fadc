#include "cuda/driver/clock/gpu_clock.h"

#include <fmt/core.h>

#include <thread>

#include "cuda/driver/observation.h"
#include "gpu/model.h"
#include "gpu/time/overheads.h"
#include "platform/waiting.h"

namespace lockstep::driver {
namespace {

using namespace std::chrono_literals;
using gpu::overheads;
using observe::Booking;
using observe::StreamRole;

/// Less than this of the host's work is left off the repeatable scale, as HostTime leaves it.
constexpr auto kNotable = HostTime::kNotableWork;
constexpr Spin kPoll = {.yielding = 200us};
/// Work that has not ended after so much polling is taken to wait for the host.
constexpr auto kPollingPatience = 1s;
/// A poll takes longer here than with a GPU, so each covers at least this part of the time that is left.
constexpr int kMostPolls = 10'000;

double call_seconds(const Work& work) {
  return std::visit(Overloaded{
                        [](const Marker&) { return overheads().marker_call; },
                        [](const Timestamp&) { return overheads().event_call; },
                        [](const Copy& copy) {
                          if (copy.is_local) return overheads().launch_call;
                          return overheads().queue_call +
                                 (copy.snapshot ? copy.extent.bytes() * overheads().staging_per_byte : 0);
                        },
                        [](const HostCall&) { return overheads().queue_call; },
                        [](const std::shared_ptr<const Sequence>&) { return overheads().queue_call; },
                        [](const auto&) { return overheads().launch_call; },
                    },
                    work);
}

}  // namespace

GpuClock::GpuClock(bool is_shown) : is_shown(is_shown) {
  if (!is_shown) return;
  const gpu::Model& model = gpu::chosen_model();
  const bool answers_timers = host.answer_timers();
  // The name that programs see starts with our own.
  fmt::print(stderr, "lockstep: {} are estimates for the {}{}\n", answers_timers ? "times" : "events' times",
             model.name.substr(model.name.find(' ') + 1),
             model.measured ? "" : ", from published figures that are unverified");
}

void GpuClock::issue(const std::shared_ptr<Submission>& submission, const Work* work, const Target& target) {
  Booking& booking = submission->booking;
  booking.device = target.device;
  booking.stream = target.role == StreamRole::Legacy ? 0 : target.stream;
  const std::scoped_lock lock(mutex_);
  Device& device = devices_[target.device];
  booking.after = {target.previous, target.awaited};
  if (target.role == StreamRole::Legacy) {
    for (const auto& [stream, last] : device.last_blocking) booking.after.push_back(last);
  }
  if (!work) return;

  device.queued.push_back(submission);
  if (device.queued.size() > overheads().queue_depth) {
    host.advance_to(device.queued.front()->booking.end.value_or(Moment{}));
    device.queued.pop_front();
  }
  booking.time = host.spend(from_seconds(call_seconds(*work))) + from_seconds(overheads().start);
  booking.is_staged = std::holds_alternative<Copy>(*work) && std::get<Copy>(*work).snapshot;
  const bool is_event = std::holds_alternative<Timestamp>(*work);
  if (is_event) host.forget_brief_work();
  booking.works_before = is_event || std::holds_alternative<Marker>(*work) ? works_ : works_++;
  if (target.role == StreamRole::Legacy) {
    device.last_legacy = submission;
    device.last_blocking.clear();
  } else if (target.role == StreamRole::Blocking) {
    booking.after.push_back(device.last_legacy);
    device.last_blocking[target.stream] = submission;
  }
}

Moment GpuClock::start_of(const Booking& booking) const {
  Moment start = booking.time;
  for (const auto& each : booking.after) {
    if (!each || !each->booking.end) continue;
    const bool switches = each->booking.stream != booking.stream || each->booking.device != booking.device;
    start = later(start, *each->booking.end + from_seconds(switches ? overheads().stream_switch : 0));
  }
  return start;
}

Moment GpuClock::end_of(const Submission* submission) const {
  if (!submission) return {};
  return submission->booking.end ? *submission->booking.end : start_of(submission->booking);
}

void GpuClock::run(const Submission& submission, const Work& work, const std::function<void(const Work&)>& perform) {
  Booking& booking = submission.booking;
  std::unique_lock lock(mutex_);
  booking.time = start_of(booking);
  booking.after.clear();
  lock.unlock();
  if (const auto* const graph = std::get_if<std::shared_ptr<const Sequence>>(&work)) {
    run_graph(booking, **graph, perform);
  } else {
    perform(work);
  }
  if (std::holds_alternative<Timestamp>(work)) booking.time = booking.time + from_seconds(overheads().event);
  polled_for_ = Time::zero();
  lock.lock();
  booking.end = booking.time;
  Moment& end = devices_[booking.device].end;
  end = later(end, booking.time);
}

void GpuClock::run_graph(Booking& booking, const Sequence& graph, const std::function<void(const Work&)>& perform) {
  booking.is_graph = true;
  const Moment start = booking.time + from_seconds(graph.steps.empty() ? 0 : overheads().graph);
  Moment end = start;
  std::vector<Moment> ends;
  for (const Work& step : graph.steps) {
    booking.time = start;
    for (const size_t earlier : (*graph.graph)[graph.first_node + ends.size()].after) {
      if (earlier >= graph.first_node) booking.time = later(booking.time, ends[earlier - graph.first_node]);
    }
    perform(step);
    end = later(end, ends.emplace_back(booking.time));
  }
  booking.time = end;
}

void GpuClock::call_back(const Submission& submission, const std::function<void()>& function) {
  Moment& time = submission.booking.time;
  while (host.now().actual < time.actual && host.open_waits == 0) std::this_thread::sleep_for(50us);
  const Moment start = host.advance_to(time);
  {
    const HostTime::Callback callback(host);
    function();
  }
  const Time taken = host.now().actual - start.actual;
  time = Moment{time.repeatable + (taken < kNotable ? Time::zero() : taken), time.actual + taken} +
         from_seconds(overheads().host_function);
}

void GpuClock::wait_until(const Moment& end) {
  const Moment from = host.spend(from_seconds(overheads().wait_call));
  const Moment to = host.advance_to(end + from_seconds(overheads().wake));
  if (to.actual > from.actual) observer()->host_waited(from, to);
}

void GpuClock::wait_for(const Submission* submission) {
  std::unique_lock lock(mutex_);
  const Moment end = end_of(submission);
  lock.unlock();
  wait_until(end);
}

void GpuClock::wait_for_device(int device) {
  std::unique_lock lock(mutex_);
  const Moment end = devices_[device].end;
  lock.unlock();
  wait_until(end);
}

bool GpuClock::poll(const Submission* submission) {
  const std::scoped_lock lock(mutex_);
  const Moment end = end_of(submission);
  const Moment now =
      host.spend(std::max(from_seconds(overheads().query_call), (end.repeatable - host.now().repeatable) / kMostPolls));
  // The repeatable scale decides, unless the host does much between its polls.
  const bool has_ended = now.repeatable >= end.repeatable || now.actual >= end.actual + kNotable;
  if (has_ended) host.advance_to(end);
  return has_ended;
}

GpuClock::Time GpuClock::between(const Submission& first, const Submission& last) {
  const std::scoped_lock lock(mutex_);
  const Moment from = end_of(&first), to = end_of(&last);
  // With no work between them, the events are there to time the host.
  return first.booking.works_before == last.booking.works_before ? to.actual - from.actual
                                                                 : to.repeatable - from.repeatable;
}

bool GpuClock::await_briefly(const std::function<bool()>& is_done) {
  const bool is_patient = polled_for_.load() < kPollingPatience;
  if (is_patient) polled_for_ = polled_for_.load() + kPoll.yielding;
  if (spin_until(is_done, is_patient ? kPoll : Spin{})) return true;
  spend(overheads().query_call);
  return false;
}

}  // namespace lockstep::driver
