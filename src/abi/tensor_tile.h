// Which bytes of a tensor a copy pairs with which of a tile in shared memory. All of it was measured on an H200.
#pragma once

#include <algorithm>
#include <cstring>

#include "abi/bulk_copy.h"

namespace lockstep::abi {

/// A tile is a run of rows. A row lies along the tensor's first axis, and is one unit of 16 or 32 bytes if the tensor
/// is interleaved: that axis then counts such units, and the last but one counts their groups of channels.
class TensorTile {
 public:
  static constexpr uint32_t kAlignment = 128;

  struct Unit {
    /// A generic address.
    uint64_t in_tile;
    uint64_t in_tensor;
    /// How many of its bytes lie in the tensor. A load fills the rest. A store writes all of them, unless this is 0.
    uint32_t bytes;
  };

  TensorTile(const TensorMap& map, uint64_t start, const TensorCopy& copy)
      : map_(map), start_(start), copy_(copy), rank_(copy.how.rank), interleave_(map[Map::kInterleave]) {}

  bool has_valid_map() const {
    const uint32_t swizzle = map_[Map::kSwizzle];
    return map_[Map::kElement] < kTensorElements && box_row_bytes() % kBulkUnit == 0 &&
           (interleave_ ? interleave_ <= 2 && rank_ >= 3 : !swizzle || box_row_bytes() <= kBulkUnit << swizzle) &&
           !(map_[Map::kFillsNan] && is_integer(element()));
  }

  /// Only if there is none may the units be visited.
  std::optional<CopyFault> fault() const {
    if (start_ % kAlignment != 0) {
      return CopyFault{
          FaultKind::MisalignedAddress, "misaligned tile in a tensor copy",
          "it must start at a multiple of 128 bytes: declare it __align__(128), or 1024 if it is swizzled"};
    }
    if (const auto fault = fault_in_map()) return fault;
    if (map_.address() % kBulkUnit != 0) {
      return CopyFault{FaultKind::MisalignedAddress, "misaligned tensor in a tensor copy",
                       "the map's address must be a multiple of 16 bytes"};
    }
    return fault_in_coordinates();
  }

  TensorElement element() const { return static_cast<TensorElement>(map_[Map::kElement]); }
  uint64_t tensor() const { return map_.address(); }
  /// What a barrier is told of.
  uint64_t bytes() const { return rows() * row_bytes(); }
  /// A row that is narrower than the swizzle leaves a gap.
  uint64_t span() const { return rows() * pitch(); }

  template <class Visit>
  void for_each_unit(const Visit& visit) const {
    const uint32_t row_bytes = this->row_bytes(), pitch = this->pitch();
    const uint64_t swizzled_bits = ((1U << map_[Map::kSwizzle]) - 1) * kBulkUnit;
    const int64_t scale = interleave_ ? row_bytes : bytes_of(element()), end = size(0) * scale;
    uint64_t row = start_;
    for_each_row([&](const Place& at) {
      uint64_t address = map_.address();
      bool is_inside = true;
      for (unsigned axis = 1; axis < rank_; ++axis) {
        is_inside &= at[axis] >= 0 && at[axis] < size(axis);
        address += at[axis] * stride(axis);
      }
      for (uint32_t done = 0; done < row_bytes; done += kBulkUnit) {
        const int64_t along = at[0] * scale + done;
        const uint32_t bytes = is_inside && along >= 0 ? std::clamp<int64_t>(end - along, 0, kBulkUnit) : 0;
        visit(Unit{(row + done) ^ ((row + done) >> 3 & swizzled_bits), address + along, bytes});
      }
      row += pitch;
    });
  }

  /// Makes one unit of the tile from the first bytes of the tensor's.
  void load(std::byte* to, const std::byte* from, uint32_t bytes) const {
    constexpr uint32_t kNanOfEachFormat = 0x7ff77ff7;
    std::array<uint32_t, kBulkUnit / sizeof(uint32_t)> words;
    if (bytes == kBulkUnit) {
      std::memcpy(words.data(), from, kBulkUnit);
    } else {
      words.fill(map_[Map::kFillsNan] ? kNanOfEachFormat : 0);
      if (bytes != 0) std::memcpy(words.data(), from, bytes);
    }
    for (unsigned word = 0; map_[Map::kRoundsToTf32] && word < bytes / sizeof(uint32_t); ++word)
      words[word] = to_tf32(words[word]);
    std::memcpy(to, words.data(), kBulkUnit);
  }

 private:
  using Map = TensorMap;
  using Place = std::array<int64_t, Map::kMaxRank>;

  static uint32_t to_tf32(uint32_t bits) {
    return (bits & INT32_MAX) > 0x7f800000 ? 0x7fffe000 : (bits + 0xfff + (bits >> 13 & 1)) & ~0x1fffU;
  }

  static CopyFault illegal(const char* what, const char* advice) {
    return {FaultKind::IllegalInstruction, what, advice};
  }

  int64_t size(unsigned axis) const { return int64_t{map_[Map::size(axis)]} + 1; }
  uint32_t step(unsigned axis) const { return map_[Map::step(axis)] + 1; }
  uint64_t stride(unsigned axis) const {
    return (uint64_t{map_[Map::stride_high(axis - 1)]} << 32 | map_[Map::stride_low(axis - 1)]) * kBulkUnit;
  }
  uint32_t box_row_bytes() const { return (map_[Map::box(0)] + 1) * bytes_of(element()); }
  uint32_t row_bytes() const { return interleave_ ? interleave_ * kBulkUnit : box_row_bytes(); }
  uint32_t pitch() const {
    return interleave_ || !map_[Map::kSwizzle] ? row_bytes() : kBulkUnit << map_[Map::kSwizzle];
  }

  /// How many places the box has along an axis, counting a row as one.
  uint32_t count(unsigned axis) const {
    return axis == (interleave_ ? rank_ - 2 : 0) ? 1 : map_[Map::box(axis)] / step(axis) + 1;
  }
  uint64_t rows() const {
    if (copy_.how.is_im2col) return map_[Map::kPixels] + 1;
    uint64_t rows = 1;
    for (unsigned axis = 0; axis < rank_; ++axis) rows *= count(axis);
    return rows;
  }

  // The axes of an image, which im2col walks between two corners.
  unsigned image_axis(unsigned index) const { return index + !interleave_; }
  int32_t corner(unsigned index, bool is_upper) const {
    const Map::Field field = Map::corner(rank_, index, is_upper);
    return static_cast<int32_t>(map_[field] << (32 - field.bits)) >> (32 - field.bits);
  }
  int64_t image_end(unsigned index) const { return size(image_axis(index)) + corner(index, true); }

  template <class Visit>
  void for_each_row(const Visit& visit) const {
    Place at{};
    std::ranges::copy(copy_.coordinates, at.begin());
    for (uint64_t left = rows(); left != 0; --left) {
      visit(copy_.how.is_im2col ? with_offsets(at) : at);
      copy_.how.is_im2col ? next_pixel(at) : next_in_box(at);
    }
  }

  void next_in_box(Place& at) const {
    for (unsigned axis = 0; axis < rank_; ++axis) {
      if ((at[axis] += step(axis)) < int64_t{copy_.coordinates[axis]} + int64_t{count(axis)} * step(axis)) return;
      at[axis] = copy_.coordinates[axis];
    }
  }

  void next_pixel(Place& at) const {
    for (unsigned index = 0; index < rank_ - 2; ++index) {
      const unsigned axis = image_axis(index);
      if ((at[axis] += step(axis)) < image_end(index)) return;
      at[axis] = corner(index, false);
    }
    at[rank_ - 1] += step(rank_ - 1);
  }

  Place with_offsets(Place at) const {
    for (unsigned index = 0; index < rank_ - 2; ++index) {
      const Map::Field field = Map::corner(rank_, index, false);
      at[image_axis(index)] += (copy_.offsets & field.mask()) >> field.shift;
    }
    return at;
  }

  std::optional<CopyFault> fault_in_map() const {
    if (!has_valid_map()) {
      return illegal("tensor copy through an invalid map",
                     "test what cuTensorMapEncodeTiled returned, and that the map has reached the device");
    }
    if (map_[Map::kLastAxis] + 1 != rank_ || map_[Map::kIsIm2col] != copy_.how.is_im2col) {
      return illegal(
          "tensor copy that does not fit its map",
          "the instruction needs as many coordinates as the map has dimensions, and its mode: tile or im2col");
    }
    if (can_reduce(copy_.how.reduction, element())) return std::nullopt;
    return illegal("tensor reduction that the map's type does not have",
                   "min and max need 32- or 64-bit integers or 16-bit floats, inc and dec UINT32, and the others no "
                   "narrow integers or INT64");
  }

  std::optional<CopyFault> fault_in_coordinates() const {
    const auto& at = copy_.coordinates;
    const bool stores = copy_.how.route == BulkCopy::Store;
    if (!interleave_ && static_cast<uint32_t>(at[0]) * bytes_of(element()) % kBulkUnit != 0) {
      return illegal("tensor copy from the middle of 16 bytes",
                     "the first coordinate times the element's size must be a multiple of 16");
    }
    if (stores && std::ranges::min(at) < 0)
      return illegal("tensor store at a negative coordinate", "only a load may start before the tensor");
    for (unsigned index = 0; copy_.how.is_im2col && index < rank_ - 2; ++index) {
      if (stores && (corner(index, false) < 0 || corner(index, true) > 0))
        return illegal("im2col store with padding", "the map's corners must lie within the image");
      if (at[image_axis(index)] < corner(index, false) || at[image_axis(index)] >= image_end(index))
        return illegal("im2col copy that starts outside its corners", "pass the filter's position in the offsets");
    }
    return std::nullopt;
  }

  const TensorMap map_;
  const uint64_t start_;
  const TensorCopy copy_;
  const unsigned rank_, interleave_;
};

}  // namespace lockstep::abi
