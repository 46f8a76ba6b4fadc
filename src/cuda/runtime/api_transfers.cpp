// Copies and fills.
#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "cuda/runtime/arrays.h"
#include "cuda/runtime/copies.h"
#include "cuda/runtime/entry.h"
#include "cuda/runtime/registry.h"

using namespace lockstep;
using namespace lockstep::runtime;

namespace {

/// Either the stream of an asynchronous call, or nothing for a call that blocks as CUDA's plain forms do.
using Timing = std::optional<cudaStream_t>;
constexpr Timing kBlocking;

/// The plain form of one of the driver's copies or fills, or the one whose name ends in Async.
#define TRANSFER(function, timing, ...) \
  ((timing) ? DRIVER(function##Async)(__VA_ARGS__, resolve(*(timing))) : DRIVER_PLAIN(function)(__VA_ARGS__))

/// A copy in the default stream also waits for any other device whose memory it uses. True if there is one.
bool wait_for_owners(std::initializer_list<const void*> pointers) {
  bool waited = false;
  for (const void* pointer : device_count() > 1 ? pointers : std::initializer_list<const void*>()) {
    CUcontext owner = nullptr, current = nullptr;
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_CONTEXT;
    void* place = static_cast<void*>(&owner);
    require_success(DRIVER(cuPointerGetAttributes)(1, &attribute, &place, address_of(pointer)));
    require_success(DRIVER(cuCtxGetCurrent)(&current));
    if (!owner || owner == current) continue;
    const ContextScope scope(owner);
    require_success(DRIVER(cuCtxSynchronize)());
    waited = true;
  }
  return waited;
}

CUresult copy(const CUDA_MEMCPY3D& description, Timing timing) {
  return description.WidthInBytes == 0 ? CUDA_SUCCESS : TRANSFER(cuMemcpy3D, timing, &description);
}

CUresult start_copy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, Timing timing) {
  switch (kind) {
    case cudaMemcpyHostToDevice: return TRANSFER(cuMemcpyHtoD, timing, address_of(to), from, bytes);
    case cudaMemcpyDeviceToHost: return TRANSFER(cuMemcpyDtoH, timing, to, address_of(from), bytes);
    case cudaMemcpyDeviceToDevice: return TRANSFER(cuMemcpyDtoD, timing, address_of(to), address_of(from), bytes);
    case cudaMemcpyHostToHost:
      return copy(describe_copy({.pointer = to}, {.pointer = from}, {bytes, 1, 1}, kind), timing);
    case cudaMemcpyDefault: return TRANSFER(cuMemcpy, timing, address_of(to), address_of(from), bytes);
  }
  refuse(cudaErrorInvalidMemcpyDirection);
}

/// It is the host's stand-in for a variable of the device. A managed one is no stand-in, and the driver knows it.
bool is_shadow(const void* pointer) {
  unsigned is_managed = 0;
  CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_IS_MANAGED;
  void* place = &is_managed;
  return registry().is_variable(pointer) &&
         DRIVER(cuPointerGetAttributes)(1, &attribute, &place, address_of(pointer)) == CUDA_SUCCESS && is_managed == 0;
}

CUresult copy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, Timing timing) {
  if (bytes == 0) return CUDA_SUCCESS;
  CUstream stream = resolve(timing.value_or(nullptr));
  const bool involves_others = !stream && wait_for_owners({to, from});
  const CUresult status = start_copy(to, from, bytes, kind, timing);
  if (status == CUDA_ERROR_INVALID_VALUE && (is_shadow(to) || is_shadow(from))) {
    explain_failure(
        "host code cannot take the address of a __device__ or __constant__ variable; use cudaMemcpyToSymbol or "
        "cudaMemcpyFromSymbol");
  }
  require_success(status);
  return involves_others ? DRIVER(cuStreamSynchronize)(stream) : CUDA_SUCCESS;
}

CUresult copy_between(void* to, int to_device, const void* from, int from_device, size_t bytes, Timing timing) {
  // In the default stream it keeps the order of the plain form.
  if (timing && !resolve(*timing)) timing = kBlocking;
  return TRANSFER(cuMemcpyPeer, timing, address_of(to), primary_context(to_device), address_of(from),
                  primary_context(from_device), bytes);
}

CUresult copy_between(const cudaMemcpy3DPeerParms& peers, Timing timing) {
  const auto& [from_array, from_position, from, from_device, to_array, to_position, to, to_device, extent] = peers;
  auto description = std::bit_cast<CUDA_MEMCPY3D_PEER>(
      describe_copy({from_array, from_position, from, to_array, to_position, to, extent, cudaMemcpyDeviceToDevice}));
  description.srcContext = primary_context(from_device);
  description.dstContext = primary_context(to_device);
  if (timing && !resolve(*timing)) timing = kBlocking;
  return TRANSFER(cuMemcpy3DPeer, timing, &description);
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

/// A place in such a run, in bytes from the start of the array.
struct Run {
  Run(cudaArray_const_t array, size_t x, size_t y, size_t bytes) : array(array) {
    const CUDA_ARRAY3D_DESCRIPTOR shape = descriptor_of(array);
    const size_t rows = std::max<size_t>(shape.Height, 1);
    row = shape.Width * element_bytes(array);
    offset = y * row + x;
    require(x < row && y < rows && bytes <= rows * row - offset);
  }

  size_t left_in_row() const { return row - offset % row; }
  CopyEnd take(size_t bytes) {
    const size_t start = std::exchange(offset, offset + bytes);
    return rows_in(array, start % row, start / row);
  }

  cudaArray_const_t array;
  size_t row, offset;
};

void copy_run(Run to, Run from, size_t bytes, cudaMemcpyKind kind) {
  while (bytes != 0) {
    const size_t width = std::min({bytes, to.left_in_row(), from.left_in_row()});
    const size_t height = width == to.row && width == from.row ? bytes / width : 1;
    require_success(copy_rows(to.take(width * height), from.take(width * height), width, height, kind, kBlocking));
    bytes -= width * height;
  }
}

CUresult copy_to_symbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind,
                        Timing timing) {
  return copy(part_of_symbol(symbol, offset, bytes, kind, cudaMemcpyHostToDevice), from, bytes, kind, timing);
}

CUresult copy_from_symbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                          Timing timing) {
  return copy(to, part_of_symbol(symbol, offset, bytes, kind, cudaMemcpyDeviceToHost), bytes, kind, timing);
}

CUdeviceptr* addresses_in(const void* const* pointers) {
  return same_layout<CUdeviceptr>(const_cast<void**>(pointers));
}

CUresult fill(void* to, int value, size_t bytes, Timing timing) {
  return bytes == 0 ? CUDA_SUCCESS : TRANSFER(cuMemsetD8, timing, address_of(to), value, bytes);
}

CUresult fill(const cudaPitchedPtr& to, int value, cudaExtent extent, Timing timing) {
  if (is_empty(extent)) return CUDA_SUCCESS;
  require(extent.height <= to.ysize);
  // Whole slices are one run of rows.
  if (extent.height == to.ysize) {
    require(!__builtin_mul_overflow(extent.height, std::exchange(extent.depth, 1), &extent.height));
  }
  // The last goes first, so that nothing is filled if it is out of bounds.
  for (size_t slice = extent.depth; slice-- > 0;) {
    const CUdeviceptr start = address_of(to.ptr) + slice * to.pitch * to.ysize;
    require_success(TRANSFER(cuMemsetD2D8, timing, start, to.pitch, value, extent.width, extent.height));
  }
  return CUDA_SUCCESS;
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

cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  return in_context([&] { return copy_run(from, x, y, to, bytes, kind, /*to_array=*/false, stream); });
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                   size_t from_y, size_t bytes, cudaMemcpyKind kind) {
  return in_context([&] { return copy_run({to, to_x, to_y, bytes}, {from, from_x, from_y, bytes}, bytes, kind); });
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

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* parameters) {
  return in_context([&] { return copy_between(pointee(parameters), kBlocking); });
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* parameters, cudaStream_t stream) {
  return in_context([&] { return copy_between(pointee(parameters), stream); });
}

cudaError_t cudaMemcpyBatchAsync(void* const* to, const void* const* from, const size_t* sizes, size_t count,
                                 cudaMemcpyAttributes* attributes, size_t* firsts, size_t attribute_count,
                                 cudaStream_t stream) {
  return in_context([&] {
    return DRIVER(cuMemcpyBatchAsync)(addresses_in(to), addresses_in(from), const_cast<size_t*>(sizes), count,
                                      same_layout<CUmemcpyAttributes>(attributes), firsts, attribute_count,
                                      resolve(stream));
  });
}

cudaError_t cudaMemcpy3DBatchAsync(size_t count, cudaMemcpy3DBatchOp* copies, unsigned long long flags,
                                   cudaStream_t stream) {
  return in_context([&] {
    return DRIVER(cuMemcpy3DBatchAsync)(count, same_layout<CUDA_MEMCPY3D_BATCH_OP>(copies), flags, resolve(stream));
  });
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
