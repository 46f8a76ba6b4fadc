// Copies and fills.
#include <bit>

#include "cuda/driver/api/entry.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

/// Either the stream of an asynchronous call, or nothing for a call that blocks as CUDA's plain forms do.
using Timing = std::optional<CUstream>;
constexpr Timing kBlocking;

CUresult copy(const CUDA_MEMCPY3D* description, Timing timing) {
  return on_stream(timing.value_or(nullptr),
                   [&](Stream& stream) { submit(stream, check_copy(pointee(description)), !timing); });
}

CUresult copy(const CUDA_MEMCPY2D* flat, Timing timing) {
  if (!flat) return CUDA_ERROR_INVALID_VALUE;
  const CUDA_MEMCPY3D description{
      .srcXInBytes = flat->srcXInBytes,
      .srcY = flat->srcY,
      .srcMemoryType = flat->srcMemoryType,
      .srcHost = flat->srcHost,
      .srcDevice = flat->srcDevice,
      .srcArray = flat->srcArray,
      .srcPitch = flat->srcPitch,
      .dstXInBytes = flat->dstXInBytes,
      .dstY = flat->dstY,
      .dstMemoryType = flat->dstMemoryType,
      .dstHost = flat->dstHost,
      .dstDevice = flat->dstDevice,
      .dstArray = flat->dstArray,
      .dstPitch = flat->dstPitch,
      .WidthInBytes = flat->WidthInBytes,
      .Height = flat->Height,
      .Depth = 1,
  };
  return copy(&description, timing);
}

/// Of memory, or of a place in the first row of an array.
struct Address {
  CUmemorytype type;
  CUdeviceptr address = 0;
  CUarray array = nullptr;
  size_t offset = 0;
};

Address on_host(const void* pointer) { return {CU_MEMORYTYPE_HOST, reinterpret_cast<CUdeviceptr>(pointer)}; }
Address on_device(CUdeviceptr address) { return {CU_MEMORYTYPE_DEVICE, address}; }
Address anywhere(CUdeviceptr address) { return {CU_MEMORYTYPE_UNIFIED, address}; }
Address in_array(CUarray array, size_t offset) { return {CU_MEMORYTYPE_ARRAY, 0, array, offset}; }

CUresult copy(Address to, Address from, size_t bytes, Timing timing) {
  const CUDA_MEMCPY3D description{
      .srcXInBytes = from.offset,
      .srcMemoryType = from.type,
      .srcHost = reinterpret_cast<const void*>(from.address),
      .srcDevice = from.address,
      .srcArray = from.array,
      .dstXInBytes = to.offset,
      .dstMemoryType = to.type,
      .dstHost = reinterpret_cast<void*>(to.address),
      .dstDevice = to.address,
      .dstArray = to.array,
      .WidthInBytes = bytes,
      .Height = 1,
      .Depth = 1,
  };
  const auto is_missing = [](const Address& side) { return side.type == CU_MEMORYTYPE_ARRAY && !side.array; };
  return copy(is_missing(to) || is_missing(from) ? nullptr : &description, timing);
}

template <class Element>
CUresult fill(CUdeviceptr to, size_t pitch, Element value, size_t width, size_t height, Timing timing) {
  return on_stream(timing.value_or(nullptr), [&](Stream& stream) {
    submit(stream, check_fill({to, pitch, value, sizeof(Element), width, height}), !timing);
  });
}

template <class Start>
CUresult copy_between(CUcontext to_context, CUcontext from_context, Timing timing, const Start& start) {
  return on_stream(timing.value_or(nullptr), [&](Stream& stream) {
    stream.forbid_capture();
    // The plain form is in order with all the work of both contexts.
    bool involves_others = false;
    for (Context* const context : {&Context::from(to_context), &Context::from(from_context)}) {
      if (timing || &context->timeline == &stream.timeline) continue;
      context->synchronize();
      involves_others = true;
    }
    require_success(start());
    if (involves_others) stream.wait_until_done();
  });
}

CUresult copy_between(CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t bytes,
                      Timing timing) {
  return copy_between(to_context, from_context, timing,
                      [&] { return copy(on_device(to), on_device(from), bytes, timing); });
}

CUresult copy_between(const CUDA_MEMCPY3D_PEER* peers, Timing timing) {
  if (!peers) return CUDA_ERROR_INVALID_VALUE;
  // Its contexts lie where the other has reserved members.
  const auto description = std::bit_cast<CUDA_MEMCPY3D>(*peers);
  return copy_between(peers->dstContext, peers->srcContext, timing, [&] { return copy(&description, timing); });
}

}  // namespace

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return copy(anywhere(to), anywhere(from), bytes, kBlocking);
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy(anywhere(to), anywhere(from), bytes, stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  return copy(on_device(to), on_host(from), bytes, kBlocking);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
  return copy(on_device(to), on_host(from), bytes, stream);
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
  return copy(on_host(to), on_device(from), bytes, kBlocking);
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy(on_host(to), on_device(from), bytes, stream);
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return copy(on_device(to), on_device(from), bytes, kBlocking);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy(on_device(to), on_device(from), bytes, stream);
}

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t bytes) {
  return copy_between(to, to_context, from, from_context, bytes, kBlocking);
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t bytes,
                           CUstream stream) {
  return copy_between(to, to_context, from, from_context, bytes, stream);
}

CUresult cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER* description) { return copy_between(description, kBlocking); }

CUresult cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER* description, CUstream stream) {
  return copy_between(description, stream);
}

CUresult cuMemcpyAtoA(CUarray to, size_t to_offset, CUarray from, size_t from_offset, size_t bytes) {
  return copy(in_array(to, to_offset), in_array(from, from_offset), bytes, kBlocking);
}

CUresult cuMemcpyAtoD(CUdeviceptr to, CUarray from, size_t offset, size_t bytes) {
  return copy(on_device(to), in_array(from, offset), bytes, kBlocking);
}

CUresult cuMemcpyDtoA(CUarray to, size_t offset, CUdeviceptr from, size_t bytes) {
  return copy(in_array(to, offset), on_device(from), bytes, kBlocking);
}

CUresult cuMemcpyAtoH(void* to, CUarray from, size_t offset, size_t bytes) {
  return copy(on_host(to), in_array(from, offset), bytes, kBlocking);
}

CUresult cuMemcpyAtoHAsync(void* to, CUarray from, size_t offset, size_t bytes, CUstream stream) {
  return copy(on_host(to), in_array(from, offset), bytes, stream);
}

CUresult cuMemcpyHtoA(CUarray to, size_t offset, const void* from, size_t bytes) {
  return copy(in_array(to, offset), on_host(from), bytes, kBlocking);
}

CUresult cuMemcpyHtoAAsync(CUarray to, size_t offset, const void* from, size_t bytes, CUstream stream) {
  return copy(in_array(to, offset), on_host(from), bytes, stream);
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D* description) { return copy(description, kBlocking); }

CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* copy) { return cuMemcpy2D(copy); }

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* description, CUstream stream) { return copy(description, stream); }

CUresult cuMemcpy3D(const CUDA_MEMCPY3D* description) { return copy(description, kBlocking); }

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* description, CUstream stream) { return copy(description, stream); }

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count) {
  return fill(to, 0, value, count, 1, kBlocking);
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
  return fill(to, 0, value, count, 1, stream);
}

CUresult cuMemsetD2D8(CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height) {
  return fill(to, pitch, value, width, height, kBlocking);
}

CUresult cuMemsetD2D8Async(CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height,
                           CUstream stream) {
  return fill(to, pitch, value, width, height, stream);
}

CUresult cuMemsetD16(CUdeviceptr to, unsigned short value, size_t count) {
  return fill(to, 0, value, count, 1, kBlocking);
}

CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream) {
  return fill(to, 0, value, count, 1, stream);
}

CUresult cuMemsetD2D16(CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height) {
  return fill(to, pitch, value, width, height, kBlocking);
}

CUresult cuMemsetD2D16Async(CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height,
                            CUstream stream) {
  return fill(to, pitch, value, width, height, stream);
}

CUresult cuMemsetD32(CUdeviceptr to, unsigned int value, size_t count) {
  return fill(to, 0, value, count, 1, kBlocking);
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned int value, size_t count, CUstream stream) {
  return fill(to, 0, value, count, 1, stream);
}

CUresult cuMemsetD2D32(CUdeviceptr to, size_t pitch, unsigned int value, size_t width, size_t height) {
  return fill(to, pitch, value, width, height, kBlocking);
}

CUresult cuMemsetD2D32Async(CUdeviceptr to, size_t pitch, unsigned int value, size_t width, size_t height,
                            CUstream stream) {
  return fill(to, pitch, value, width, height, stream);
}
