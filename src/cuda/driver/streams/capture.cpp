#include "cuda/driver/streams/capture.h"

#include <mutex>
#include <vector>

#include "base/immortal.h"
#include "base/refusal.h"
#include "cuda/driver/observation.h"
#include "cuda/driver/warnings.h"

namespace lockstep::driver {
namespace {

/// The captures of all contexts that are not relaxed.
struct StrictCaptures {
  std::mutex mutex;
  std::vector<Capture*> all;
  std::atomic<bool> any = false;
};

std::atomic<unsigned> active_captures = 0;

void warn_of_call(std::string_view outcome, std::string_view reason) {
  if (observer()) observer()->objects_that(std::string(reason));
  // A checker makes a finding of it.
  if (observer() && observer()->observation() == abi::Observation::Check) return;
  warn_once(fmt::format("{} {}: {}", describe_call(), outcome, reason));
}

}  // namespace

Capture::Capture(const Stream& origin, CUstreamCaptureMode mode, std::shared_ptr<Graph> target)
    : graph(std::move(target)), origin(&origin), mode(mode) {
  graph->is_being_captured = true;
  ++active_captures;
  if (mode == CU_STREAM_CAPTURE_MODE_RELAXED) return;
  StrictCaptures& strict = immortal<StrictCaptures>();
  const std::scoped_lock lock(strict.mutex);
  strict.all.push_back(this);
  strict.any = true;
}

std::shared_ptr<Graph> Capture::end() {
  if (origin.exchange(nullptr)) --active_captures;
  if (graph) graph->is_being_captured = false;
  StrictCaptures& strict = immortal<StrictCaptures>();
  const std::scoped_lock lock(strict.mutex);
  std::erase(strict.all, this);
  strict.any = !strict.all.empty();
  return std::move(graph);
}

void Capture::spoil(std::string_view reason) {
  if (!invalidated.exchange(true)) warn_of_call("invalidates a stream's capture", reason);
}

void Capture::invalidate(CUresult code, std::string_view reason) {
  spoil(reason);
  refuse(code);
}

void refuse_for_capture(CUresult code, std::string_view reason) {
  warn_of_call("fails", reason);
  refuse(code);
}

void forbid_unsafe_call() {
  StrictCaptures& strict = immortal<StrictCaptures>();
  if (!strict.any || thread_capture_mode() == CU_STREAM_CAPTURE_MODE_RELAXED) return;
  const std::scoped_lock lock(strict.mutex);
  bool allowed = true;
  for (Capture* const capture : strict.all) {
    const bool both_global =
        capture->mode == CU_STREAM_CAPTURE_MODE_GLOBAL && thread_capture_mode() == CU_STREAM_CAPTURE_MODE_GLOBAL;
    if (!both_global && capture->thread != std::this_thread::get_id()) continue;
    capture->spoil(
        "a graph could not repeat it; make the call before the capture begins, or use cudaStreamCaptureModeRelaxed");
    allowed = false;
  }
  require(allowed, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
}

bool any_capture() { return active_captures != 0; }

CUstreamCaptureMode& thread_capture_mode() {
  thread_local CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
  return mode;
}

}  // namespace lockstep::driver
