// The 128 bytes of a tensor map. They are an H100's own, since programs copy maps, build them from zeros and flip bits.
#pragma once

#include <array>
#include <cstdint>

namespace lockstep::abi {

/// As a map and `tensormap.replace` number them.
enum class TensorElement : uint32_t { U8, U16, U32, S32, U64, S64, F16, F32, F32Flushed, F64, BF16 };
inline constexpr unsigned kTensorElements = 11;

constexpr uint32_t bytes_of(TensorElement element) {
  constexpr std::array<uint8_t, kTensorElements> kBytes = {1, 2, 4, 4, 8, 8, 2, 4, 4, 8, 2};
  return kBytes[static_cast<unsigned>(element)];
}

constexpr bool is_integer(TensorElement element) { return element < TensorElement::F16; }

struct TensorMap {
  static constexpr unsigned kMaxRank = 5, kAlignment = 64;

  /// Some bits of one word.
  struct Field {
    unsigned word, shift, bits;

    constexpr uint32_t mask() const { return ((uint64_t{1} << bits) - 1) << shift; }
  };

  static constexpr Field kAddressLow = {0, 0, 32}, kAddressHigh = {1, 0, 32};
  static constexpr Field kIsIm2col = {2, 0, 1}, kLastAxis = {2, 4, 3}, kElement = {2, 7, 4};
  /// The first counts 16 bytes, and the second is a power of two in those.
  static constexpr Field kInterleave = {2, 11, 2}, kSwizzle = {2, 13, 2};
  static constexpr Field kFillsNan = {2, 15, 1}, kRoundsToTf32 = {2, 16, 1}, kPromotion = {2, 17, 2};
  /// Later GPUs use it.
  static constexpr Field kSwizzleAtom = {2, 22, 1};
  /// Of im2col, less one.
  static constexpr Field kPixels = {15, 0, 10};
  /// Only the driver writes these two, and no copy reads them.
  static constexpr Field kBoxBytes = {16, 0, 32}, kTileAlignment = {18, 0, 32};

  /// From one element of axis N + 1 to the next, in 16 bytes.
  static constexpr Field stride_low(unsigned index) { return {3 + index, 0, 32}; }
  static constexpr Field stride_high(unsigned index) { return {7, 4 * index, 4}; }
  /// These three are less one. A step is what CUDA calls an element stride.
  static constexpr Field size(unsigned axis) { return {8 + axis, 0, 32}; }
  static constexpr Field step(unsigned axis) { return {13, 3 * axis, 3}; }
  static constexpr Field box(unsigned axis) { return axis == 0 ? Field{13, 24, 8} : Field{14, 8 * (axis - 1), 8}; }
  /// The signed corners of im2col share a word, as the offsets of a copy share half of one.
  static constexpr unsigned corner_bits(unsigned rank) { return 16 / (rank - 2); }
  static constexpr Field corner(unsigned rank, unsigned index, bool is_upper) {
    return {14, 16 * is_upper + index * corner_bits(rank), corner_bits(rank)};
  }

  constexpr uint32_t operator[](Field field) const { return (words[field.word] & field.mask()) >> field.shift; }
  constexpr void set(Field field, uint32_t value) {
    words[field.word] = (words[field.word] & ~field.mask()) | (value << field.shift & field.mask());
  }

  constexpr uint64_t address() const { return uint64_t{(*this)[kAddressHigh]} << 32 | (*this)[kAddressLow]; }
  constexpr void set_address(uint64_t address) {
    set(kAddressLow, address);
    set(kAddressHigh, address >> 32);
  }

  std::array<uint32_t, 32> words{};
};

}  // namespace lockstep::abi
