#pragma once

#include <compare>
#include <cstdint>

namespace lockstep::abi {

inline constexpr uint32_t kWarpSize = 32;

struct Dim3 {
  uint32_t x = 1, y = 1, z = 1;

  constexpr uint64_t volume() const { return uint64_t{x} * y * z; }
  constexpr uint32_t operator[](unsigned axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  auto operator<=>(const Dim3&) const = default;
};

}  // namespace lockstep::abi
