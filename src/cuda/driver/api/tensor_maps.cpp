// Tensor maps. The refusals and the bytes are those of NVIDIA's driver.
#include <cstring>

#include "abi/bulk_copy.h"
#include "cuda/driver/api/entry.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

using abi::kBulkUnit;
using abi::TensorElement;
using abi::TensorMap;

constexpr uint64_t kAddressLimit = uint64_t{1} << 57, kMaxSize = uint64_t{1} << 32, kStrideLimit = uint64_t{1} << 40;
constexpr uint32_t kMaxStep = 8, kMaxBox = 256, kMaxPixels = 1024, kMaxBoxBytes = 228 * 1024, kLeastImageRank = 3;

/// What both encoders take.
struct Layout {
  CUtensorMapDataType type;
  uint32_t rank;
  const void* address;
  const cuuint64_t *sizes, *strides;
  const cuuint32_t* steps;
  CUtensorMapInterleave interleave;
  CUtensorMapSwizzle swizzle;
  CUtensorMapL2promotion promotion;
  CUtensorMapFloatOOBfill fill;
};

/// The program may pass any integer for an enumerator.
template <class Enum>
uint32_t up_to(const Enum& given, Enum last) {
  uint32_t number;
  std::memcpy(&number, &given, sizeof number);
  require_because(number <= static_cast<uint32_t>(last), "an enumerator of {} is invalid, or needs a later GPU",
                  number);
  return number;
}

/// The field holds it less one.
void set_count(TensorMap& map, TensorMap::Field field, uint64_t count, uint64_t most, const char* name) {
  require_because(count - 1 < most, "{} is {}, and must be from 1 to {}", name, count, most);
  map.set(field, count - 1);
}

void set_address(TensorMap& map, const void* pointer, uint32_t alignment) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  require_because(address % alignment == 0 && address < kAddressLimit, "the address must be a multiple of {} bytes",
                  alignment);
  map.set_address(address);
}

uint32_t element_bytes(const TensorMap& map) { return bytes_of(static_cast<TensorElement>(map[TensorMap::kElement])); }

void set_type(TensorMap& map, const Layout& layout) {
  using enum TensorElement;
  constexpr std::array kElements = {U8, U16, U32, S32, U64, S64, F16, F32, F64, BF16, F32Flushed, F32, F32Flushed};
  const uint32_t type = up_to(layout.type, CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ);
  map.set(TensorMap::kElement, static_cast<uint32_t>(kElements[type]));
  map.set(TensorMap::kRoundsToTf32, type >= CU_TENSOR_MAP_DATA_TYPE_TFLOAT32);
  map.set(TensorMap::kFillsNan, up_to(layout.fill, CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA));
  require_because(!map[TensorMap::kFillsNan] || !is_integer(kElements[type]), "only floats can be filled with NaN");
}

/// All but the box beyond its first axis.
TensorMap encode(const Layout& layout, uint32_t row) {
  require_because(layout.sizes && layout.strides && layout.steps, "no array may be null, even if the rank is 1");
  TensorMap map;
  set_type(map, layout);
  const uint32_t interleave = up_to(layout.interleave, CU_TENSOR_MAP_INTERLEAVE_32B);
  const uint32_t swizzle = up_to(layout.swizzle, CU_TENSOR_MAP_SWIZZLE_128B);
  map.set(TensorMap::kInterleave, interleave);
  map.set(TensorMap::kSwizzle, swizzle);
  map.set(TensorMap::kTileAlignment, swizzle ? 8 * kBulkUnit << swizzle : kBulkUnit);
  map.set(TensorMap::kPromotion, up_to(layout.promotion, CU_TENSOR_MAP_L2_PROMOTION_L2_256B));
  set_count(map, TensorMap::kLastAxis, layout.rank, TensorMap::kMaxRank, "the rank");
  require_because(!interleave || layout.rank >= kLeastImageRank, "an interleaved tensor has at least three dimensions");

  const uint32_t alignment = std::max(interleave, 1U) * kBulkUnit;
  set_address(map, layout.address, alignment);
  for (unsigned axis = 0; axis < layout.rank; ++axis) {
    set_count(map, TensorMap::size(axis), layout.sizes[axis], kMaxSize, "a size");
    set_count(map, TensorMap::step(axis), layout.steps[axis], kMaxStep, "an element stride");
  }
  for (unsigned index = 0; index + 1 < layout.rank; ++index) {
    const uint64_t stride = layout.strides[index];
    require_because(
        stride % alignment == 0 && stride < kStrideLimit,
        "a stride is {}, and must be a multiple of {} bytes below 2^40; the strides leave out the first dimension",
        stride, alignment);
    map.set(TensorMap::stride_low(index), stride / kBulkUnit);
    map.set(TensorMap::stride_high(index), stride / kBulkUnit >> 32);
  }
  set_count(map, TensorMap::box(0), row, kMaxBox, "a side of the box");
  const uint32_t row_bytes = row * element_bytes(map);
  require_because(row_bytes % kBulkUnit == 0, "a row of the box has {} bytes, and needs a multiple of 16", row_bytes);
  require_because(interleave || !swizzle || row_bytes <= kBulkUnit << swizzle,
                  "a row of the box has {} bytes, which is more than the swizzle's {}", row_bytes,
                  kBulkUnit << swizzle);
  return map;
}

void finish(CUtensorMap* result, TensorMap map, uint64_t elements) {
  require(result != nullptr);
  require_because(elements * element_bytes(map) <= kMaxBoxBytes, "the box is larger than shared memory");
  map.set(TensorMap::kBoxBytes, elements * element_bytes(map));
  // It need not be aligned here.
  std::memcpy(static_cast<void*>(result), &map, sizeof map);
}

}  // namespace

CUresult cuTensorMapEncodeTiled(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank, void* address,
                                const cuuint64_t* sizes, const cuuint64_t* strides, const cuuint32_t* box,
                                const cuuint32_t* elementStrides, CUtensorMapInterleave interleave,
                                CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
                                CUtensorMapFloatOOBfill fill) {
  return in_context([&](Context&) {
    TensorMap encoded = encode(
        {type, rank, address, sizes, strides, elementStrides, interleave, swizzle, promotion, fill}, pointee(box));
    uint64_t elements = 1;
    for (unsigned axis = 0; axis < rank; ++axis) {
      set_count(encoded, TensorMap::box(axis), box[axis], kMaxBox, "a side of the box");
      elements *= box[axis] / elementStrides[axis];
    }
    finish(map, encoded, elements);
  });
}

CUresult cuTensorMapEncodeIm2col(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank, void* address,
                                 const cuuint64_t* sizes, const cuuint64_t* strides, const int* lowerCorner,
                                 const int* upperCorner, cuuint32_t channels, cuuint32_t pixels,
                                 const cuuint32_t* elementStrides, CUtensorMapInterleave interleave,
                                 CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
                                 CUtensorMapFloatOOBfill fill) {
  return in_context([&](Context&) {
    require(rank >= kLeastImageRank && lowerCorner && upperCorner);
    TensorMap encoded =
        encode({type, rank, address, sizes, strides, elementStrides, interleave, swizzle, promotion, fill}, channels);
    encoded.set(TensorMap::kIsIm2col, true);
    set_count(encoded, TensorMap::kPixels, pixels, kMaxPixels, "the number of pixels");
    const int limit = 1 << (TensorMap::corner_bits(rank) - 1);
    for (unsigned index = 0; index + 2 < rank; ++index) {
      for (const bool is_upper : {false, true}) {
        const int corner = (is_upper ? upperCorner : lowerCorner)[index];
        require_because(corner >= -limit && corner < limit, "at this rank a corner is from {} to {}", -limit,
                        limit - 1);
        encoded.set(TensorMap::corner(rank, index, is_upper), corner);
      }
      const uint64_t size = sizes[index + (interleave == CU_TENSOR_MAP_INTERLEAVE_NONE)];
      require_because(static_cast<int32_t>(size + upperCorner[index]) > lowerCorner[index],
                      "nothing lies between the corners");
    }
    finish(map, encoded, uint64_t{channels} * pixels);
  });
}

CUresult cuTensorMapReplaceAddress(CUtensorMap* map, void* address) {
  return in_context([&](Context&) {
    require(map && address);
    TensorMap changed;
    std::memcpy(changed.words.data(), static_cast<void*>(map), sizeof changed);
    set_address(changed, address, kBulkUnit);
    std::memcpy(static_cast<void*>(map), &changed, sizeof changed);
  });
}
