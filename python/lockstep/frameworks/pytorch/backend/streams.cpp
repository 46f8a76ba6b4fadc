// A stream's id is its handle, so the default stream's is 0.
#include <c10/cuda/impl/CUDAGuardImpl.h>

#include <array>
#include <mutex>

#include "backend.h"

namespace c10::cuda {
namespace {

using lockstep::pytorch::kMaxDevices;

thread_local std::array<StreamId, kMaxDevices> current_streams{};

DeviceIndex resolved(DeviceIndex device) {
  if (device == -1) return current_device();
  TORCH_CHECK(hasPrimaryContext(device), "CUDA error: invalid device ordinal");
  return device;
}

CUDAStream stream_with(StreamId id, DeviceIndex device) {
  return CUDAStream(Stream(Stream::UNSAFE, Device(kCUDA, device), id));
}

/// PyTorch never destroys a stream, and hands out the same ones in turn.
struct StreamPool {
  std::array<cudaStream_t, 32> streams{};
  size_t taken = 0;
};

}  // namespace

cudaStream_t CUDAStream::stream() const { return reinterpret_cast<cudaStream_t>(id()); }

bool CUDAStream::query() const {
  const DeviceGuard guard(device());
  const cudaError_t error = cudaStreamQuery(stream());
  if (error != cudaErrorNotReady) C10_CUDA_CHECK(error);
  return error == cudaSuccess;
}

void CUDAStream::synchronize() const {
  const DeviceGuard guard(device());
  stream_synchronize(stream());
}

CUDAStream getDefaultCUDAStream(DeviceIndex device) { return stream_with(0, resolved(device)); }

CUDAStream getCurrentCUDAStream(DeviceIndex device) {
  device = resolved(device);
  return stream_with(current_streams[device], device);
}

void setCurrentCUDAStream(CUDAStream stream) { current_streams[resolved(stream.device_index())] = stream.id(); }

CUDAStream getStreamFromExternal(cudaStream_t stream, DeviceIndex device) {
  return stream_with(reinterpret_cast<StreamId>(stream), device);
}

CUDAStream getStreamFromPool(int priority, DeviceIndex device) {
  static std::mutex mutex;
  static std::array<std::array<StreamPool, max_compile_time_stream_priorities>, kMaxDevices> pools;
  const CUDAGuard guard(device = resolved(device));
  priority = std::clamp(priority, 1 - max_compile_time_stream_priorities, 0);
  const std::scoped_lock lock(mutex);
  StreamPool& pool = pools[device][-priority];
  cudaStream_t& stream = pool.streams[pool.taken++ % pool.streams.size()];
  if (!stream) C10_CUDA_CHECK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority));
  return getStreamFromExternal(stream, device);
}

CUDAStream getStreamFromPool(bool is_urgent, DeviceIndex device) {
  return getStreamFromPool(is_urgent ? 1 - max_compile_time_stream_priorities : 0, device);
}

std::ostream& operator<<(std::ostream& out, const CUDAStream& stream) { return out << stream.unwrap(); }

}  // namespace c10::cuda

namespace lockstep::pytorch {

bool is_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  C10_CUDA_CHECK(cudaStreamIsCapturing(stream, &status));
  return status != cudaStreamCaptureStatusNone;
}

}  // namespace lockstep::pytorch

#if TORCH_VERSION_MINOR >= 16
void c10::cuda::stream_wait_stream(CUDAStream waiter, CUDAStream source) {
  Event event(kCUDA);
  event.record(source);
  event.block(waiter);
}

uint64_t c10::cuda::impl::CUDAGuardImpl::getStreamCaptureId(const Stream& stream) const {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  unsigned long long id = 0;
  C10_CUDA_CHECK(cudaStreamGetCaptureInfo(CUDAStream(stream), &status, &id));
  return status == cudaStreamCaptureStatusNone ? 0 : id;
}
#endif

namespace c10::cuda::impl {
C10_REGISTER_GUARD_IMPL(CUDA, CUDAGuardImpl)
}

LOCKSTEP_FOR_PYTHON cudaStream_t lockstep_current_stream(int device) { return c10::cuda::getCurrentCUDAStream(device); }

LOCKSTEP_FOR_PYTHON void lockstep_set_stream(cudaStream_t stream, int device) {
  c10::cuda::setCurrentCUDAStream(c10::cuda::getStreamFromExternal(stream, device));
}
