// Streams, events and host functions.
#include <memory>

#include "cuda/runtime/entry.h"

using namespace lockstep;
using namespace lockstep::runtime;

namespace {

struct Callback {
  cudaStreamCallback_t function;
  cudaStream_t stream;
  void* data;
};

void run_callback(CUstream /*resolved*/, CUresult status, void* data) {
  const std::unique_ptr<Callback> callback(static_cast<Callback*>(data));
  callback->function(callback->stream, static_cast<cudaError_t>(status), callback->data);
}

}  // namespace

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned int flags) {
  return in_context([&] { return DRIVER(cuStreamCreate)(stream, flags); });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned int flags, int priority) {
  return in_context([&] { return DRIVER(cuStreamCreateWithPriority)(stream, flags, priority); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return in_context([&] { return DRIVER(cuStreamDestroy)(stream); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned int* flags) {
  return in_context([&] { return DRIVER(cuStreamGetFlags)(resolve(stream), flags); });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return in_context([&] { return DRIVER(cuStreamGetPriority)(resolve(stream), priority); });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return in_context([&] { return DRIVER(cuStreamGetId)(resolve(stream), id); });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return in_context([&] { return DRIVER(cuStreamGetDevice)(resolve(stream), device); });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   cudaLaunchAttributeValue* value) {
  return in_context([&] {
    return DRIVER(cuStreamGetAttribute)(resolve(stream), static_cast<CUstreamAttrID>(attribute),
                                        same_layout<CUstreamAttrValue>(value));
  });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return in_context([&] { return DRIVER(cuStreamCopyAttributes)(resolve(to), resolve(from)); });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   const cudaLaunchAttributeValue* value) {
  return in_context([&] {
    return DRIVER(cuStreamSetAttribute)(resolve(stream), static_cast<CUstreamAttrID>(attribute),
                                        same_layout<const CUstreamAttrValue>(value));
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return in_context([&] { return DRIVER(cuStreamSynchronize)(resolve(stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return in_context([&] { return DRIVER(cuStreamQuery)(resolve(stream)); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned int flags) {
  return in_context([&] { return DRIVER(cuStreamWaitEvent)(resolve(stream), event, flags); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data, unsigned int flags) {
  return in_context([&] {
    require(function != nullptr);
    auto* const callback = new Callback{function, stream, data};
    const CUresult result = DRIVER(cuStreamAddCallback)(resolve(stream), run_callback, callback, flags);
    if (result != CUDA_SUCCESS) delete callback;
    return result;
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return in_context([&] { return DRIVER(cuLaunchHostFunc)(resolve(stream), function, data); });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned int flags) {
  return in_context([&] { return DRIVER(cuEventCreate)(event, flags); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return in_context([&] { return DRIVER(cuEventDestroy)(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return in_context([&] { return DRIVER(cuEventRecord)(event, resolve(stream)); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned int flags) {
  return in_context([&] { return DRIVER(cuEventRecordWithFlags)(event, resolve(stream), flags); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return call([&] { return DRIVER(cuEventQuery)(event); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return in_context([&] { return DRIVER(cuEventSynchronize)(event); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return in_context([&] { return DRIVER(cuEventElapsedTime)(&pointee(milliseconds), start, end); });
}
