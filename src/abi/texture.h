// A texture or surface object is the address of one of these, in device memory. A `.texref` or `.surfref` variable is
// one.
#pragma once

#include <array>
#include <cstdint>

namespace lockstep::abi {

/// In the order of CUaddress_mode.
enum class Addressing : uint32_t { Wrap, Clamp, Mirror, Border };

/// What a fetch makes of a channel's bits.
enum class Reading : uint32_t { Integer, Float, Half, Normalized };

/// The fractional bits of a level of detail.
inline constexpr unsigned kLevelBits = 8;

struct alignas(128) Texture {
  uint64_t data;
  /// In elements, and at least 1.
  std::array<uint32_t, 3> size;
  /// In bytes, between elements, rows and slices. Layers and faces are slices.
  std::array<uint32_t, 3> stride;
  std::array<Addressing, 3> addressing;
  uint32_t layers;
  uint32_t channels;
  uint32_t channel_bytes;
  uint32_t is_signed;
  Reading reading;
  uint32_t is_filtered;
  /// The fractional bits that a normalized coordinate keeps, or 0 if coordinates count elements.
  uint32_t coordinate_bits;
  /// Each channel as it would lie in memory, extended to 32 bits.
  std::array<uint32_t, 4> border;

  /// 1 if it is mipmapped. Its levels' Textures then follow this one, which is for fetches that name no level.
  uint32_t first_level;
  uint32_t mixes_levels;
  /// In fixed point. The bounds are those of levels that exist.
  int32_t level_bias, least_level, most_level;
};

}  // namespace lockstep::abi
