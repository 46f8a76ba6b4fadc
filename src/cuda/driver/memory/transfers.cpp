#include "cuda/driver/memory/transfers.h"

#include <algorithm>

#include "cuda/driver/clock/gpu_clock.h"
#include "cuda/driver/device.h"
#include "launch/services/device_heap.h"

namespace lockstep::driver {
namespace {

/// A larger pageable source makes the caller wait for the copy instead.
constexpr size_t kMaxSnapshotBytes = size_t{2} << 20;
/// A GPU has read a pinned source of this size when the call returns, unless the stream has work ahead of it.
constexpr size_t kMaxPromptBytes = 24 << 10;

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
  PitchedPointer rows;
  Memory memory = Memory::Device;
  bool synchronizes = false;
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
  PitchedPointer rows{array->block.get(), whole.width, whole.width * whole.height, /*in_array=*/true};
  rows.start = rows.at(side.y, side.z) + side.x;
  return {rows};
}

enum class Role { Source, Destination, Filled };

Located locate(const Side& side, const Extent& extent, Role role) {
  require(side.type >= CU_MEMORYTYPE_HOST && side.type <= CU_MEMORYTYPE_UNIFIED);
  if (side.type == CU_MEMORYTYPE_ARRAY) return locate_in_array(side, extent);
  if (side.pitch != 0 || extent.height > 1 || extent.depth > 1) require(within(side.x, extent.width, side.pitch));
  if (side.height != 0 || extent.depth > 1) require(within(side.y, extent.height, side.height));

  const size_t slice_pitch = multiply_add(side.pitch, side.height, 0);
  const auto offset = [&](size_t x, size_t y, size_t z) {
    return multiply_add(z, slice_pitch, multiply_add(y, side.pitch, x));
  };
  const uintptr_t base = side.type == CU_MEMORYTYPE_HOST ? reinterpret_cast<uintptr_t>(side.host) : side.device;
  const uintptr_t start = base + offset(side.x, side.y, side.z);
  const size_t span = offset(extent.width, extent.height - 1, extent.depth - 1);
  const PitchedPointer rows{reinterpret_cast<std::byte*>(start), side.pitch, slice_pitch};
  const std::optional<Allocation> whole = device().allocations.find(start);
  if (!whole) {
    if (role == Role::Filled && launch::is_in_device_heap(start) && launch::is_in_device_heap(start + span - 1))
      return {rows};
    require_memory(side.type != CU_MEMORYTYPE_DEVICE && base != 0 && !device().memory.contains(start), start, span);
    return {rows, Memory::Pageable};
  }
  const std::optional<Allocation> allocation = whole->part_at(start);
  require_memory(allocation && allocation->has_room(start, span), start, span);
  require_because(role == Role::Source || !whole->is_read_only, "cuMemSetAccess has made that memory read-only");
  if (whole->is_managed()) return {rows, side.type == CU_MEMORYTYPE_HOST ? Memory::ManagedAsHost : Memory::Managed};
  if (const auto memory = whole->graph_memory.lock(); memory && !memory->is_allocated())
    return {rows, Memory::Unallocated};
  return {rows, whole->on_host() ? Memory::Pinned : Memory::Device, whole->synchronizes};
}

Copy with_snapshot(const Copy& copy) {
  const auto bytes = std::make_shared_for_overwrite<std::byte[]>(copy.extent.bytes());
  const PitchedPointer packed{bytes.get(), copy.extent.width, copy.extent.width * copy.extent.height};
  StickyError none = CUDA_SUCCESS;
  perform(Copy{packed, copy.from, copy.extent, nullptr}, none);
  return {copy.to, packed, copy.extent, bytes};
}

constexpr Extent kNothing{0, 0, 0};

void check_allocated(Stream& stream, Memory memory) {
  require_because(memory != Memory::Unallocated || stream.is_captured(), "only a graph's launch allocates that memory");
}

bool needs_host(Memory to, Memory from) {
  const auto is_host = [](Memory memory) { return memory == Memory::Pinned || memory == Memory::Pageable; };
  return to == Memory::Pageable || to == Memory::ManagedAsHost || from == Memory::ManagedAsHost ||
         (is_host(to) && is_host(from));
}

bool is_read_promptly(Stream& stream, const CheckedCopy& checked) {
  return (checked.from == Memory::Pinned || checked.from == Memory::Pageable) && !checked.copy.needs_host &&
         checked.copy.extent.bytes() <= kMaxPromptBytes && (!observer() || gpu_clock()) && stream.is_free();
}

/// The caller of an asynchronous copy waits for it.
bool holds_caller(Stream& stream, const CheckedCopy& checked) {
  if (checked.copy.needs_host) return true;
  // Where no work comes before the copy, nobody can tell that waiting for it from taking a snapshot.
  return checked.from == Memory::Pageable &&
         (checked.copy.extent.bytes() > kMaxSnapshotBytes || (!observer() && stream.is_free()));
}

}  // namespace

CheckedCopy check_copy(const CUDA_MEMCPY3D& description) {
  const CUDA_MEMCPY3D& d = description;
  const Extent extent{d.WidthInBytes, d.Height, d.Depth};
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return {{.extent = kNothing}};
  const Located to = locate(
      {d.dstXInBytes, d.dstY, d.dstZ, d.dstMemoryType, d.dstHost, d.dstDevice, d.dstArray, d.dstPitch, d.dstHeight},
      extent, Role::Destination);
  const Located from = locate(
      {d.srcXInBytes, d.srcY, d.srcZ, d.srcMemoryType, d.srcHost, d.srcDevice, d.srcArray, d.srcPitch, d.srcHeight},
      extent, Role::Source);
  const bool is_local = to.memory == Memory::Device && from.memory == Memory::Device;
  const bool is_pageable = to.memory == Memory::Pageable || from.memory == Memory::Pageable;
  return {{to.rows, from.rows, extent, nullptr, needs_host(to.memory, from.memory), is_local, is_pageable,
           any_capture() ? std::make_shared<const CUDA_MEMCPY3D>(d) : nullptr},
          to.memory,
          from.memory,
          to.synchronizes || from.synchronizes};
}

CheckedFill check_fill(const CUDA_MEMSET_NODE_PARAMS& description) {
  const unsigned element = description.elementSize;
  require(element == 1 || element == 2 || element == 4);
  const Extent extent{multiply_add(description.width, element, 0), description.height};
  if (extent.width == 0 || extent.height == 0) return {{.extent = kNothing}};
  require(description.dst % element == 0 && (extent.height == 1 || description.pitch % element == 0));
  const Side side{
      .type = CU_MEMORYTYPE_DEVICE, .device = description.dst, .pitch = extent.height == 1 ? 0 : description.pitch};
  const Located to = locate(side, extent, Role::Filled);
  return {{to.rows, extent, description.value, element}, to.memory, to.synchronizes};
}

void submit(Stream& stream, CheckedCopy checked, bool is_plain) {
  if (checked.copy.extent.width == 0) return;
  for (const Memory memory : {checked.to, checked.from}) check_allocated(stream, memory);
  if (is_plain) {
    stream.forbid_capture();
    if (!checked.copy.is_local || checked.synchronizes)
      return host_wait(stream.timeline, stream.submit_awaited(std::move(checked.copy)));
  }
  if (is_plain || stream.is_captured()) {
    stream.submit(std::move(checked.copy));
  } else if (is_read_promptly(stream, checked)) {
    stream.submit(with_snapshot(checked.copy));
  } else if (holds_caller(stream, checked)) {
    host_wait_quietly(stream.submit_awaited(std::move(checked.copy)));
    if (stream.timeline.error != CUDA_SUCCESS) host_wait(stream.timeline, {});
  } else {
    stream.submit(checked.from == Memory::Pageable ? with_snapshot(checked.copy) : std::move(checked.copy));
  }
}

void submit(Stream& stream, const CheckedFill& checked, bool is_plain) {
  if (checked.fill.extent.width == 0) return;
  check_allocated(stream, checked.to);
  if (is_plain) stream.forbid_capture();
  if (is_plain && (checked.to != Memory::Device || checked.synchronizes))
    return host_wait(stream.timeline, stream.submit_awaited(checked.fill));
  stream.submit(checked.fill);
}

}  // namespace lockstep::driver
