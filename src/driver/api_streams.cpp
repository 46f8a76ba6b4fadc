// Streams, events and host functions.
#include <algorithm>

#include "driver/entry.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

/// The event's record, which the host cannot ask about while it is part of a capture.
EventRecord visible_record(const Event& event) {
  EventRecord record = event.record();
  require(!record.captured.capture, CUDA_ERROR_CAPTURED_EVENT);
  return record;
}

/// The fault is read after the progress, as the work that has just ended may be what faulted.
CUresult readiness(bool done, const Timeline& timeline) { return done ? timeline.error.load() : CUDA_ERROR_NOT_READY; }

}  // namespace

CUresult cuStreamCreate(CUstream* stream, unsigned int flags) { return cuStreamCreateWithPriority(stream, flags, 0); }

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned int flags, int priority) {
  return in_context([&](Context& context) {
    require(stream != nullptr && flags <= CU_STREAM_NON_BLOCKING);
    const auto role = flags == CU_STREAM_NON_BLOCKING ? Stream::Role::NonBlocking : Stream::Role::Blocking;
    priority = std::clamp(priority, device().model.greatest_stream_priority, 0);
    *stream = device().streams.add(std::make_shared<Stream>(context.timeline, role, priority), &context);
  });
}

CUresult cuStreamDestroy(CUstream stream) {
  return in_context([&](Context&) { device().streams.remove(stream); });
}

CUresult cuStreamGetFlags(CUstream handle, unsigned int* flags) {
  return on_stream(handle, [&](Stream& stream) {
    pointee(flags) = stream.role == Stream::Role::NonBlocking ? CU_STREAM_NON_BLOCKING : CU_STREAM_DEFAULT;
  });
}

CUresult cuStreamGetPriority(CUstream handle, int* priority) {
  return on_stream(handle, [&](Stream& stream) { pointee(priority) = stream.priority; });
}

CUresult cuStreamGetId(CUstream handle, unsigned long long* id) {
  return on_stream(handle, [&](Stream& stream) { pointee(id) = stream.id; });
}

CUresult cuStreamGetCtx(CUstream handle, CUcontext* context) {
  return on_stream(handle, [&](Stream& stream) { pointee(context) = stream.timeline.context; });
}

CUresult cuStreamGetCtx_v2(CUstream stream, CUcontext* context, CUgreenCtx* green) {
  if (green) *green = nullptr;
  return cuStreamGetCtx(stream, context);
}

CUresult cuStreamGetDevice(CUstream stream, CUdevice* ordinal) {
  return on_stream(stream, [&](Stream&) { pointee(ordinal) = 0; });
}

CUresult cuStreamSynchronize(CUstream handle) {
  return on_stream(handle, [](Stream& stream) { stream.synchronize(); });
}

CUresult cuStreamQuery(CUstream handle) {
  return on_stream(handle, [](Stream& stream) { return readiness(stream.is_done(), stream.timeline); });
}

CUresult cuStreamWaitEvent(CUstream handle, CUevent event, unsigned int flags) {
  if (flags != 0) return unsupported("waiting for an event from outside a graph");
  return on_stream(handle, [&](Stream& stream) { stream.wait_for(*device().events.find(event)); });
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
    *event = device().events.add(std::make_shared<Event>(context.timeline, timed), &context);
  });
}

CUresult cuEventDestroy(CUevent event) {
  return in_context([&](Context&) { device().events.remove(event); });
}

CUresult cuEventRecord(CUevent event, CUstream handle) {
  return on_stream(handle, [&](Stream& stream) {
    const std::shared_ptr<Event> found = device().events.find(event);
    require(&found->timeline == &stream.timeline, CUDA_ERROR_INVALID_HANDLE);
    stream.record(*found);
  });
}

CUresult cuEventQuery(CUevent handle) {
  return initialized([&] {
    const std::shared_ptr<Event> event = device().events.find(handle);
    return readiness(host_poll(visible_record(*event).point), event->timeline);
  });
}

CUresult cuEventSynchronize(CUevent handle) {
  return initialized([&] {
    const std::shared_ptr<Event> event = device().events.find(handle);
    host_wait(event->timeline, visible_record(*event).point);
  });
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return in_context([&](Context&) {
    const EventRecord first = visible_record(*device().events.find(start));
    const EventRecord last = visible_record(*device().events.find(end));
    require(first.time && last.time, CUDA_ERROR_INVALID_HANDLE);
    require(first.point.reached() && last.point.reached(), CUDA_ERROR_NOT_READY);
    pointee(milliseconds) = std::chrono::duration<float, std::milli>(*last.time - *first.time).count();
  });
}
