// Copies and fills.
#include <algorithm>
#include <optional>

#include "runtime/arrays.h"
#include "runtime/copies.h"
#include "runtime/entry.h"
#include "runtime/recorder.h"
#include "runtime/registry.h"

using namespace lockstep;
using namespace lockstep::runtime;

namespace {

/// Either the stream of an asynchronous call, or nothing for a call that blocks as CUDA's plain forms do.
using Timing = std::optional<cudaStream_t>;
constexpr Timing kBlocking;

/// `start` puts work in the stream that it is given.
template <class Start>
CUresult run(Timing timing, const Start& start) {
  CUstream stream = resolve(timing.value_or(nullptr));
  require_success(start(stream));
  return timing ? CUDA_SUCCESS : DRIVER(cuStreamSynchronize)(stream);
}

/// A copy in the default stream also waits for any other device whose memory it uses. True if there is one.
bool wait_for_owners(std::initializer_list<const void*> pointers) {
  static const bool has_several = [] {
    int count = 0;
    return DRIVER(cuDeviceGetCount)(&count) == CUDA_SUCCESS && count > 1;
  }();
  bool waited = false;
  for (const void* pointer : has_several ? pointers : std::initializer_list<const void*>()) {
    CUcontext owner = nullptr, current = nullptr;
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_CONTEXT;
    void* place = static_cast<void*>(&owner);
    require_success(DRIVER(cuPointerGetAttributes)(1, &attribute, &place, address_of(pointer)));
    require_success(DRIVER(cuCtxGetCurrent)(&current));
    if (!owner || owner == current) continue;
    synchronize(owner);
    waited = true;
  }
  return waited;
}

CUresult copy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, Timing timing) {
  if (!resolve(timing.value_or(nullptr)) && wait_for_owners({to, from})) timing = kBlocking;
  if (Recorder* const recorder = Recorder::active();
      recorder && kind != cudaMemcpyHostToDevice && kind != cudaMemcpyDeviceToDevice)
    recorder->copied_from(from, resolve(timing.value_or(nullptr)));
  return run(timing, [&](CUstream stream) {
    switch (kind) {
      case cudaMemcpyHostToDevice: return DRIVER(cuMemcpyHtoDAsync)(address_of(to), from, bytes, stream);
      case cudaMemcpyDeviceToHost: return DRIVER(cuMemcpyDtoHAsync)(to, address_of(from), bytes, stream);
      case cudaMemcpyDeviceToDevice: return DRIVER(cuMemcpyDtoDAsync)(address_of(to), address_of(from), bytes, stream);
      case cudaMemcpyHostToHost:
      case cudaMemcpyDefault: return DRIVER(cuMemcpyAsync)(address_of(to), address_of(from), bytes, stream);
    }
    refuse(cudaErrorInvalidMemcpyDirection);
  });
}

CUresult copy_between(void* to, int to_device, const void* from, int from_device, size_t bytes, Timing timing) {
  for (CUdevice device : {to_device, from_device}) require_success(DRIVER(cuDeviceGet)(&device, device));
  return copy(to, from, bytes, cudaMemcpyDeviceToDevice, timing);
}

CUresult copy(const CUDA_MEMCPY3D& description, Timing timing) {
  return run(timing, [&](CUstream stream) { return DRIVER(cuMemcpy3DAsync)(&description, stream); });
}

CUresult copy_rows(const CopyEnd& to, const CopyEnd& from, size_t width, size_t height, cudaMemcpyKind kind,
                   Timing timing) {
  return copy(describe_copy(to, from, {width, height, 1}, kind), timing);
}

CopyEnd rows_at(const void* pointer, size_t pitch) { return {.pointer = pointer, .pitch = pitch}; }
CopyEnd rows_in(cudaArray_const_t array, size_t x_bytes, size_t y) {
  return {.array = array, .position = {x_bytes, y, 0}};
}

/// Copies between packed memory and an array, whose rows count as one run from (x, y) on.
CUresult copy_run(cudaArray_const_t array, size_t x, size_t y, const void* packed, size_t bytes, cudaMemcpyKind kind,
                  bool to_array, Timing timing) {
  const size_t row = descriptor_of(array).Width * element_bytes(array);
  require(x < row);
  for (const char* at = static_cast<const char*>(packed); bytes != 0; x = 0) {
    const size_t width = std::min(row - x, bytes), height = width == row ? bytes / row : 1;
    const CopyEnd inside = rows_in(array, x, y), outside = rows_at(at, width);
    require_success(copy_rows(to_array ? inside : outside, to_array ? outside : inside, width, height, kind, timing));
    at += width * height;
    bytes -= width * height;
    y += height;
  }
  return CUDA_SUCCESS;
}

/// `natural` is the direction between the symbol and the host.
void* part_of_symbol(const void* symbol, size_t offset, size_t bytes, cudaMemcpyKind kind, cudaMemcpyKind natural) {
  const Variable variable = registry().variable(symbol);
  require(offset <= variable.size && bytes <= variable.size - offset);
  require(kind == natural || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
  return reinterpret_cast<void*>(variable.address + offset);
}

CUresult copy_to_symbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind,
                        Timing timing) {
  return copy(part_of_symbol(symbol, offset, bytes, kind, cudaMemcpyHostToDevice), from, bytes, kind, timing);
}

CUresult copy_from_symbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                          Timing timing) {
  return copy(to, part_of_symbol(symbol, offset, bytes, kind, cudaMemcpyDeviceToHost), bytes, kind, timing);
}

CUresult fill(void* to, int value, size_t bytes, Timing timing) {
  // The driver's plain form waits only where it must, but it always uses the legacy stream.
  if (!timing && !per_thread_default) return DRIVER(cuMemsetD8)(address_of(to), value, bytes);
  return run(timing, [&](CUstream stream) { return DRIVER(cuMemsetD8Async)(address_of(to), value, bytes, stream); });
}

CUresult fill(const cudaPitchedPtr& to, int value, const cudaExtent& extent, Timing timing) {
  require(extent.depth <= 1 || extent.height <= to.ysize);
  return run(timing, [&](CUstream stream) {
    for (size_t slice = 0; slice < extent.depth; ++slice) {
      const CUdeviceptr start = address_of(to.ptr) + slice * to.pitch * to.ysize;
      require_success(DRIVER(cuMemsetD2D8Async)(start, to.pitch, value, extent.width, extent.height, stream));
    }
    return CUDA_SUCCESS;
  });
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return in_context([&] { return copy(to, from, bytes, kind, kBlocking); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return in_context([&] { return copy(to, from, bytes, kind, stream); });
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t bytes) {
  return in_context([&] { return copy_between(to, to_device, from, from_device, bytes, kBlocking); });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, size_t bytes,
                                cudaStream_t stream) {
  return in_context([&] { return copy_between(to, to_device, from, from_device, bytes, stream); });
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
  return in_context(
      [&] { return copy_rows(rows_at(to, to_pitch), rows_at(from, from_pitch), width, height, kind, kBlocking); });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return in_context(
      [&] { return copy_rows(rows_at(to, to_pitch), rows_at(from, from_pitch), width, height, kind, stream); });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return in_context([&] { return copy_run(to, x, y, from, bytes, kind, /*to_array=*/true, kBlocking); });
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                                   cudaMemcpyKind kind, cudaStream_t stream) {
  return in_context([&] { return copy_run(to, x, y, from, bytes, kind, /*to_array=*/true, stream); });
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return in_context([&] { return copy_run(from, x, y, to, bytes, kind, /*to_array=*/false, kBlocking); });
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                     size_t from_y, size_t width, size_t height, cudaMemcpyKind kind) {
  return in_context([&] {
    return copy_rows(rows_in(to, to_x, to_y), rows_in(from, from_x, from_y), width, height, kind, kBlocking);
  });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                size_t height, cudaMemcpyKind kind) {
  return in_context([&] { return copy_rows(rows_in(to, x, y), rows_at(from, pitch), width, height, kind, kBlocking); });
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                     size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return in_context([&] { return copy_rows(rows_in(to, x, y), rows_at(from, pitch), width, height, kind, stream); });
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                  size_t height, cudaMemcpyKind kind) {
  return in_context([&] { return copy_rows(rows_at(to, pitch), rows_in(from, x, y), width, height, kind, kBlocking); });
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                       size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return in_context([&] { return copy_rows(rows_at(to, pitch), rows_in(from, x, y), width, height, kind, stream); });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
  return in_context([&] { return copy(describe_copy(pointee(parameters)), kBlocking); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
  return in_context([&] { return copy(describe_copy(pointee(parameters)), stream); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return in_context([&] { return copy_to_symbol(symbol, from, bytes, offset, kind, kBlocking); });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return in_context([&] { return copy_to_symbol(symbol, from, bytes, offset, kind, stream); });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return in_context([&] { return copy_from_symbol(to, symbol, bytes, offset, kind, kBlocking); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return in_context([&] { return copy_from_symbol(to, symbol, bytes, offset, kind, stream); });
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return in_context([&] { return fill(to, value, bytes, kBlocking); });
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return in_context([&] { return fill(to, value, bytes, stream); });
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return in_context([&] { return fill({to, pitch, width, height}, value, {width, height, 1}, kBlocking); });
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
  return in_context([&] { return fill({to, pitch, width, height}, value, {width, height, 1}, stream); });
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return in_context([&] { return fill(to, value, extent, kBlocking); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream) {
  return in_context([&] { return fill(to, value, extent, stream); });
}
