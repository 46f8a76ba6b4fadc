// What the driver's entry points are made of. Each runs a body that refuses by throwing, and returns the code.
#pragma once

#include <cuda.h>

#include "base/refusal.h"
#include "cuda/driver/clock/gpu_clock.h"
#include "cuda/driver/device.h"

namespace lockstep::driver {

/// For a call that needs only cuInit, and that even a host function may make.
template <class Body>
CUresult question(const Body& body) {
  const HostCallScope scope;
  const auto result = code_of<CUresult>([&] {
    require(!device().is_shut_down, CUDA_ERROR_DEINITIALIZED);
    return body();
  });
  if (result != CUDA_SUCCESS && observer()) {
    const char* name = "";
    cuGetErrorName(result, &name);
    observer()->refused(result, name, /*by_driver=*/true);
  }
  return result;
}

/// For a call that needs only cuInit.
template <class Body>
CUresult initialized(const Body& body) {
  return question([&] {
    require(!in_host_function(), CUDA_ERROR_NOT_PERMITTED);
    return body();
  });
}

/// For a call that needs a current context that has not faulted. The body gets that context.
template <class Body>
CUresult in_context(const Body& body) {
  return initialized([&] {
    Context& context = Context::require_current();
    // What the failed kernel printed is often the best clue, and no later wait would flush it.
    if (context.timeline.error != CUDA_SUCCESS) host_wait(context.timeline, {});
    return body(context);
  });
}

/// The body gets the stream.
template <class Body>
CUresult on_stream(CUstream stream, const Body& body) {
  return in_context([&](Context& context) {
    // That one lasts as long as its context, which spares most launches a count of references.
    return stream == nullptr && !per_thread_default ? body(context.legacy_stream()) : body(*context.stream(stream));
  });
}

/// Waits for the launch just made, if CUDA_LAUNCH_BLOCKING asks for that.
inline void finish_launch(Stream& stream) {
  if (device().launches_block && !stream.is_captured()) stream.wait_until_done();
}

inline CUresult unsupported(const char* function) {
  return code_of<CUresult>([&] { refuse_unsupported(function); });
}

/// A host function is not called once its context has faulted.
inline HostCall host_call(CUhostFn function, void* data) {
  require(function != nullptr);
  return {[=](CUresult status) {
            if (status == CUDA_SUCCESS) function(data);
          },
          {function, data}};
}

}  // namespace lockstep::driver
