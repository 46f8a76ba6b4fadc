#include "driver/transfers.h"

#include <algorithm>

#include "driver/device.h"

namespace lockstep::driver {
namespace {

/// A larger pageable source makes the caller wait for the copy instead.
constexpr size_t kMaxSnapshotBytes = 64 * 1024;

/// One side of a copy as the caller describes it.
struct Side {
  size_t x, y, z;
  CUmemorytype type;
  const void* host;
  CUdeviceptr device;
  CUarray array;
  size_t pitch, height;
};

struct Located {
  Rows rows;
  bool pageable = false;
};

/// `a * b + c`. Refuses what overflows.
size_t multiply_add(size_t a, size_t b, size_t c) {
  size_t result;
  require(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result));
  return result;
}

bool within(size_t start, size_t count, size_t limit) { return count <= limit && start <= limit - count; }

Located locate_in_array(const Side& side, const Extent& extent) {
  const std::shared_ptr<Array> array = device().arrays.find(side.array);
  const Extent& whole = array->extent;
  require(within(side.x, extent.width, whole.width) && within(side.y, extent.height, whole.height) &&
          within(side.z, extent.depth, whole.depth));
  Rows rows{array->block.get(), whole.width, whole.width * whole.height, /*in_array=*/true};
  rows.start = rows.at(side.y, side.z) + side.x;
  return {rows};
}

Located locate(const Side& side, const Extent& extent) {
  require(side.type >= CU_MEMORYTYPE_HOST && side.type <= CU_MEMORYTYPE_UNIFIED);
  if (side.type == CU_MEMORYTYPE_ARRAY) return locate_in_array(side, extent);
  if (extent.height > 1 || extent.depth > 1) require(extent.width <= side.pitch);
  if (extent.depth > 1) require(within(side.y, extent.height, side.height));

  const size_t slice_pitch = multiply_add(side.pitch, side.height, 0);
  const auto offset = [&](size_t x, size_t y, size_t z) {
    return multiply_add(z, slice_pitch, multiply_add(y, side.pitch, x));
  };
  const uintptr_t base = side.type == CU_MEMORYTYPE_HOST ? reinterpret_cast<uintptr_t>(side.host) : side.device;
  const uintptr_t start = base + offset(side.x, side.y, side.z);
  const size_t span = offset(extent.width, extent.height - 1, extent.depth - 1);
  const std::optional<Allocation> allocation = device().allocations.find(start);
  if (allocation) {
    require_memory(allocation->has_room(start, span), start, span);
  } else {
    require_memory(side.type != CU_MEMORYTYPE_DEVICE && base != 0 && !device().memory.contains(start), start, span);
  }
  return {{reinterpret_cast<std::byte*>(start), side.pitch, slice_pitch}, !allocation};
}

Copy with_snapshot(const Copy& copy) {
  const auto bytes = std::make_shared_for_overwrite<std::byte[]>(copy.extent.bytes());
  const Rows packed{bytes.get(), copy.extent.width, copy.extent.width * copy.extent.height};
  StickyError none = CUDA_SUCCESS;
  perform(Copy{packed, copy.from, copy.extent, nullptr}, none);
  return {copy.to, packed, copy.extent, bytes};
}

constexpr Extent kNothing{0, 0, 0};

}  // namespace

CheckedCopy check_copy(const CUDA_MEMCPY3D& description) {
  const CUDA_MEMCPY3D& d = description;
  const Extent extent{d.WidthInBytes, d.Height, d.Depth};
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return {{.extent = kNothing}};
  const Located to = locate(
      {d.dstXInBytes, d.dstY, d.dstZ, d.dstMemoryType, d.dstHost, d.dstDevice, d.dstArray, d.dstPitch, d.dstHeight},
      extent);
  const Located from = locate(
      {d.srcXInBytes, d.srcY, d.srcZ, d.srcMemoryType, d.srcHost, d.srcDevice, d.srcArray, d.srcPitch, d.srcHeight},
      extent);
  return {{to.rows, from.rows, extent, nullptr}, to.pageable, from.pageable};
}

Fill check_fill(const CUDA_MEMSET_NODE_PARAMS& description) {
  const unsigned element = description.elementSize;
  require(element == 1 || element == 2 || element == 4);
  const Extent extent{multiply_add(description.width, element, 0), description.height};
  if (extent.width == 0 || extent.height == 0) return {.extent = kNothing};
  require(description.dst % element == 0 && (extent.height == 1 || description.pitch % element == 0));
  const Side side{.type = CU_MEMORYTYPE_DEVICE, .device = description.dst, .pitch = description.pitch};
  return {locate(side, extent).rows, extent, description.value, element};
}

void submit_copy(Stream& stream, CheckedCopy checked) {
  if (stream.try_at_once(checked.copy)) return;
  const bool pageable = checked.to_pageable || checked.from_pageable;
  if (!pageable || stream.capture_status() != CU_STREAM_CAPTURE_STATUS_NONE) {
    stream.submit(std::move(checked.copy));
  } else if (!checked.to_pageable && checked.copy.extent.bytes() <= kMaxSnapshotBytes) {
    stream.submit(with_snapshot(checked.copy));
  } else {
    host_wait(stream.timeline, stream.submit(std::move(checked.copy)));
  }
}

}  // namespace lockstep::driver
