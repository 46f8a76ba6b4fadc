#pragma once

#include <bit>
#include <cstdint>

namespace lockstep::abi {

/// The lanes of a mask, ascending, for a range-based `for`.
struct Lanes {
  uint32_t mask;

  Lanes begin() const { return *this; }
  static Lanes end() { return {0}; }
  bool operator==(const Lanes&) const = default;
  unsigned operator*() const { return std::countr_zero(mask); }
  void operator++() { mask &= mask - 1; }
};

/// The lanes of the mask that pass the test.
template <class Test>
uint32_t lanes_where(uint32_t mask, Test test) {
  uint32_t passing = 0;
  for (unsigned lane : Lanes{mask}) passing |= uint32_t{test(lane)} << lane;
  return passing;
}

}  // namespace lockstep::abi
