#pragma once

#include <cstdint>

namespace lockstep::abi {

constexpr uint64_t round_up(uint64_t value, uint64_t multiple) { return (value + multiple - 1) / multiple * multiple; }

}  // namespace lockstep::abi
