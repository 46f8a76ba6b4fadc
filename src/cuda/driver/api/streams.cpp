// Streams, events and host functions.
#include "cuda/driver/api/entry.h"
#include "cuda/driver/clock/real_clock.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

/// The event's record, which the host cannot ask about if it was made in a capture.
EventRecord visible_record(const Event& event) {
  EventRecord record = event.record();
  require(!record.captured.capture, record.captured.active() ? CUDA_ERROR_CAPTURED_EVENT : CUDA_ERROR_INVALID_VALUE);
  return record;
}

/// What the host polls or waits for.
Point awaited_point(const Event& event) {
  if (const CapturePosition place = event.record().captured; place.active())
    place.capture->invalidate(CUDA_ERROR_CAPTURED_EVENT,
                              "the event was recorded in the capture, whose work does not run");
  Point point = visible_record(event).point;
  forbid_unsafe_call();
  return point;
}

/// For the questions that a stream does not answer while it is being captured.
template <class Body>
CUresult outside_capture(CUstream handle, const Body& body) {
  return on_stream(handle, [&](Stream& stream) {
    stream.forbid_capture();
    body(stream);
  });
}

constexpr auto kOfStream = LaunchAttributes::Owner::Stream;

/// The fault is read after the progress, as the work that has just ended may be what faulted.
CUresult readiness(bool done, const Timeline& timeline) { return done ? timeline.error.load() : CUDA_ERROR_NOT_READY; }

}  // namespace

CUresult cuStreamCreate(CUstream* stream, unsigned int flags) { return cuStreamCreateWithPriority(stream, flags, 0); }

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned int flags, int priority) {
  return in_context([&](Context& context) {
    require(stream != nullptr && flags <= CU_STREAM_NON_BLOCKING);
    const auto role = flags == CU_STREAM_NON_BLOCKING ? Stream::Role::NonBlocking : Stream::Role::Blocking;
    LaunchAttributes attributes;
    if (priority != 0) attributes.set(kOfStream, CU_LAUNCH_ATTRIBUTE_PRIORITY, {.priority = priority});
    *stream = device().streams.add(std::make_shared<Stream>(context.timeline, role, std::move(attributes)), &context);
  });
}

CUresult cuStreamDestroy(CUstream stream) {
  return in_context([&](Context&) { device().streams.remove(stream); });
}

CUresult cuStreamGetFlags(CUstream handle, unsigned int* flags) {
  return outside_capture(handle, [&](Stream& stream) {
    pointee(flags) = stream.role == Stream::Role::NonBlocking ? CU_STREAM_NON_BLOCKING : CU_STREAM_DEFAULT;
  });
}

CUresult cuStreamGetPriority(CUstream handle, int* priority) {
  return on_stream(handle, [&](Stream& stream) {
    pointee(priority) = stream.attributes().get(kOfStream, CU_LAUNCH_ATTRIBUTE_PRIORITY).priority;
  });
}

CUresult cuStreamGetId(CUstream handle, unsigned long long* id) {
  return outside_capture(handle, [&](Stream& stream) { pointee(id) = stream.id; });
}

CUresult cuStreamGetCtx(CUstream handle, CUcontext* context) {
  return on_stream(handle, [&](Stream& stream) { pointee(context) = stream.timeline.context; });
}

CUresult cuStreamGetCtx_v2(CUstream stream, CUcontext* context, CUgreenCtx* green) {
  if (green) *green = nullptr;
  return cuStreamGetCtx(stream, context);
}

CUresult cuStreamGetDevice(CUstream handle, CUdevice* ordinal) {
  return outside_capture(handle,
                         [&](Stream& stream) { pointee(ordinal) = Context::from(stream.timeline.context).ordinal; });
}

CUresult cuStreamGetAttribute(CUstream stream, CUstreamAttrID attribute, CUstreamAttrValue* value) {
  return on_stream(stream, [&](Stream& found) { pointee(value) = found.attributes().get(kOfStream, attribute); });
}

CUresult cuStreamSetAttribute(CUstream handle, CUstreamAttrID attribute, const CUstreamAttrValue* value) {
  return on_stream(handle, [&](Stream& stream) {
    LaunchAttributes attributes = stream.attributes();
    attributes.set(kOfStream, attribute, pointee(value));
    stream.set_attributes(std::move(attributes));
  });
}

CUresult cuStreamCopyAttributes(CUstream to, CUstream from) {
  return in_context([&](Context& context) { context.stream(to)->set_attributes(context.stream(from)->attributes()); });
}

CUresult cuStreamSynchronize(CUstream handle) {
  return on_stream(handle, [](Stream& stream) {
    stream.synchronize();
    Pool::note_synchronization();
  });
}

CUresult cuStreamQuery(CUstream handle) {
  return on_stream(handle, [](Stream& stream) { return readiness(stream.is_done(), stream.timeline); });
}

CUresult cuStreamWaitEvent(CUstream handle, CUevent event, unsigned int flags) {
  return on_stream(handle, [&](Stream& stream) {
    require(flags <= CU_EVENT_WAIT_EXTERNAL);
    const std::shared_ptr<Event> found = device().events.find(event);
    if (flags == CU_EVENT_WAIT_DEFAULT) return stream.wait_for(*found);
    require(stream.try_capture(WaitForEvent{found, event}), CUDA_ERROR_ILLEGAL_STATE);
  });
}

CUresult cuStreamAddCallback(CUstream handle, CUstreamCallback callback, void* data, unsigned int flags) {
  return on_stream(handle, [&](Stream& stream) {
    require(callback != nullptr && flags == 0);
    stream.forbid_capture();
    stream.submit(HostCall{[=](CUresult status) { callback(handle, status, data); }});
  });
}

CUresult cuLaunchHostFunc(CUstream handle, CUhostFn function, void* data) {
  return on_stream(handle, [&](Stream& stream) { stream.submit(host_call(function, data)); });
}

CUresult cuEventCreate(CUevent* event, unsigned int flags) {
  return in_context([&](Context& context) {
    require(event != nullptr && flags < 2 * CU_EVENT_INTERPROCESS);
    const bool timed = (flags & CU_EVENT_DISABLE_TIMING) == 0;
    require(!timed || (flags & CU_EVENT_INTERPROCESS) == 0);
    std::optional<SharedEvent> shared;
    if (flags & CU_EVENT_INTERPROCESS) shared.emplace();
    *event = device().events.add(std::make_shared<Event>(context.timeline, timed, std::move(shared)), &context);
  });
}

CUresult cuEventDestroy(CUevent event) {
  return in_context([&](Context&) { device().events.remove(event); });
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return cuEventRecordWithFlags(event, stream, CU_EVENT_RECORD_DEFAULT);
}

CUresult cuEventRecordWithFlags(CUevent event, CUstream handle, unsigned int flags) {
  return on_stream(handle, [&](Stream& stream) {
    require(flags <= CU_EVENT_RECORD_EXTERNAL);
    const std::shared_ptr<Event> found = device().events.find(event);
    require(&found->timeline == &stream.timeline, CUDA_ERROR_INVALID_HANDLE);
    if (flags == CU_EVENT_RECORD_DEFAULT) return stream.record(*found);
    require(stream.try_capture(RecordEvent{found, event}), CUDA_ERROR_ILLEGAL_STATE);
  });
}

// These two order more than they must, by waiting.

CUresult cuCtxRecordEvent(CUcontext context, CUevent event) {
  return initialized([&] {
    Context& found = Context::from(context);
    const std::shared_ptr<Event> recorded = device().events.find(event);
    require(&recorded->timeline == &found.timeline, CUDA_ERROR_INVALID_HANDLE);
    found.timeline.forbid_captures();
    found.timeline.drain();
    found.legacy_stream().record(*recorded);
  });
}

CUresult cuCtxWaitEvent(CUcontext context, CUevent event) {
  return initialized([&] {
    Context::from(context).timeline.forbid_captures();
    return cuEventSynchronize(event);
  });
}

CUresult cuEventQuery(CUevent handle) {
  return question([&] {
    const std::shared_ptr<Event> event = device().events.find(handle);
    const Point point = awaited_point(*event);
    const uint64_t foreign = event->foreign_record();
    return readiness(foreign != 0 ? event->shared->has_reached(foreign) : host_poll(point), event->timeline);
  });
}

CUresult cuEventSynchronize(CUevent handle) {
  return initialized([&] {
    const std::shared_ptr<Event> event = device().events.find(handle);
    const Point point = awaited_point(*event);
    const uint64_t foreign = event->foreign_record();
    if (foreign != 0) perform(event->shared->awaiting(foreign), event->timeline.error);
    host_wait(event->timeline, foreign != 0 ? Point() : point);
    Pool::note_synchronization();
  });
}

CUresult cuEventElapsedTime_v2(float* milliseconds, CUevent start, CUevent end) {
  return cuEventElapsedTime(milliseconds, start, end);
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return in_context([&](Context&) {
    require(milliseconds != nullptr, CUDA_ERROR_INVALID_HANDLE);
    const std::shared_ptr<Event> from = device().events.find(start), to = device().events.find(end);
    const EventRecord first = visible_record(*from), last = visible_record(*to);
    require(first.time && last.time && &from->timeline == &to->timeline, CUDA_ERROR_INVALID_HANDLE);
    require(has_ended(first.point) && has_ended(last.point), CUDA_ERROR_NOT_READY);
    const bool is_estimate = gpu_clock() && gpu_clock()->is_shown;
    if (!is_estimate) note_real_event_time();
    const auto time =
        is_estimate ? gpu_clock()->between(*first.point.submission, *last.point.submission) : *last.time - *first.time;
    *milliseconds = std::chrono::duration<float, std::milli>(time).count();
  });
}
