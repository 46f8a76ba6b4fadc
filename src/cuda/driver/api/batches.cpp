// Many copies or prefetches in one call.
#include <algorithm>
#include <span>

#include "cuda/driver/api/entry.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

template <class Body>
CUresult on_batch_stream(CUstream handle, size_t count, const Body& body) {
  return on_stream(handle, [&](Stream& stream) {
    require_because(stream.role != Stream::Role::Legacy, "a batch cannot go in the default stream");
    require(count != 0);
    // That leaves the capture as it was.
    require(!stream.is_captured(), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    body(stream);
  });
}

/// Each attribute holds for the items from its first up to the next one's. Gives the attribute of each item.
template <class Attribute>
std::vector<Attribute> spread(const Attribute* attributes, const size_t* firsts, size_t kinds, size_t count) {
  require(attributes != nullptr && firsts != nullptr && kinds != 0 && firsts[0] == 0);
  std::vector<Attribute> all;
  for (size_t kind = 0; kind < kinds; ++kind) {
    const size_t end = kind + 1 == kinds ? count : firsts[kind + 1];
    require(firsts[kind] < end && end <= count);
    all.resize(end, attributes[kind]);
  }
  return all;
}

struct Item {
  CheckedCopy checked;
  CUmemcpySrcAccessOrder order;
};

Item check_item(const CUDA_MEMCPY3D& description, CUmemcpySrcAccessOrder order, unsigned flags) {
  require(order >= CU_MEMCPY_SRC_ACCESS_ORDER_STREAM && order <= CU_MEMCPY_SRC_ACCESS_ORDER_ANY &&
          flags <= CU_MEMCPY_FLAG_PREFER_OVERLAP_WITH_COMPUTE);
  const CheckedCopy checked = check_copy(description);
  require(checked.copy.extent.width != 0);
  return {checked, order};
}

/// Nothing starts unless all can.
void submit_all(Stream& stream, std::vector<Item> items) {
  for (auto& [checked, order] : items) {
    if (order == CU_MEMCPY_SRC_ACCESS_ORDER_STREAM && !checked.copy.needs_host) {
      // Unlike a single copy, it reads even a pageable source only when the stream comes to it.
      stream.submit(std::move(checked.copy));
      continue;
    }
    const bool is_read_now = order == CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL && checked.from != Memory::Pageable;
    checked.copy.needs_host |= is_read_now;
    submit(stream, std::move(checked), /*is_plain=*/false);
  }
}

size_t element_bytes(const CUmemcpy3DOperand& operand) {
  if (operand.type == CU_MEMCPY_OPERAND_TYPE_POINTER) return 1;
  require(operand.type == CU_MEMCPY_OPERAND_TYPE_ARRAY);
  const std::shared_ptr<Array> array = device().arrays.find(operand.op.array.array);
  return array->extent.width / array->descriptor.Width;
}

/// The members that CUDA_MEMCPY3D has for each side.
auto side_of(const CUmemcpy3DOperand& operand, const CUextent3D& extent, size_t element) {
  using Side = std::tuple<size_t, size_t, size_t, CUmemorytype, CUdeviceptr, CUarray, size_t, size_t>;
  if (operand.type == CU_MEMCPY_OPERAND_TYPE_ARRAY) {
    const auto& [array, offset] = operand.op.array;
    require(element_bytes(operand) == element);
    return Side(offset.x * element, offset.y, offset.z, CU_MEMORYTYPE_ARRAY, 0, array, 0, 0);
  }
  const auto& [start, row, rows, hint] = operand.op.ptr;
  return Side(0, 0, 0, CU_MEMORYTYPE_UNIFIED, start, nullptr, (row != 0 ? row : extent.width) * element,
              rows != 0 ? rows : extent.height);
}

/// Where an array takes part, widths are in its elements.
CUDA_MEMCPY3D describe(const CUDA_MEMCPY3D_BATCH_OP& copy) {
  const size_t element = std::max(element_bytes(copy.src), element_bytes(copy.dst));
  CUDA_MEMCPY3D d = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                     .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                     .WidthInBytes = copy.extent.width * element,
                     .Height = copy.extent.height,
                     .Depth = copy.extent.depth};
  std::tie(d.srcXInBytes, d.srcY, d.srcZ, d.srcMemoryType, d.srcDevice, d.srcArray, d.srcPitch, d.srcHeight) =
      side_of(copy.src, copy.extent, element);
  std::tie(d.dstXInBytes, d.dstY, d.dstZ, d.dstMemoryType, d.dstDevice, d.dstArray, d.dstPitch, d.dstHeight) =
      side_of(copy.dst, copy.extent, element);
  return d;
}

}  // namespace

CUresult cuMemcpyBatchAsync(CUdeviceptr* to, CUdeviceptr* from, size_t* sizes, size_t count,
                            CUmemcpyAttributes* attributes, size_t* firsts, size_t attribute_count, CUstream stream) {
  return on_batch_stream(stream, count, [&](Stream& found) {
    require(to != nullptr && from != nullptr && sizes != nullptr);
    std::vector<Item> items;
    for (const CUmemcpyAttributes& how : spread(attributes, firsts, attribute_count, count)) {
      const size_t index = items.size();
      items.push_back(check_item({.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                                  .srcDevice = from[index],
                                  .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                                  .dstDevice = to[index],
                                  .WidthInBytes = sizes[index],
                                  .Height = 1,
                                  .Depth = 1},
                                 how.srcAccessOrder, how.flags));
    }
    submit_all(found, std::move(items));
  });
}

CUresult cuMemcpy3DBatchAsync(size_t count, CUDA_MEMCPY3D_BATCH_OP* copies, unsigned long long flags, CUstream stream) {
  return on_batch_stream(stream, count, [&](Stream& found) {
    require(copies != nullptr && flags == 0);
    std::vector<Item> items;
    for (const auto& copy : std::span(copies, count))
      items.push_back(check_item(describe(copy), copy.srcAccessOrder, copy.flags));
    submit_all(found, std::move(items));
  });
}

CUresult cuMemPrefetchBatchAsync(CUdeviceptr* addresses, size_t* sizes, size_t count, CUmemLocation* locations,
                                 size_t* firsts, size_t location_count, unsigned long long flags, CUstream stream) {
  return on_batch_stream(stream, count, [&](Stream&) {
    require(addresses != nullptr && sizes != nullptr && flags == 0);
    const std::vector<CUmemLocation> all = spread(locations, firsts, location_count, count);
    for (size_t index = 0; index < count; ++index)
      require_success(cuMemPrefetchAsync(addresses[index], sizes[index], all[index], 0, stream));
  });
}
