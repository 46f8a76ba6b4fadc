// The handle of a graph's condition is the address of one of these, in device memory.
#pragma once

#include <cstdint>
#include <string_view>

namespace lockstep::abi {

/// (handle, value). It stays a call in PTX, which NVIDIA's driver also provides.
inline constexpr std::string_view kSetConditionalSymbol = "cudaGraphSetConditional";

struct Condition {
  uint32_t value;
  /// That call makes it 1.
  uint32_t was_set;
};

}  // namespace lockstep::abi
