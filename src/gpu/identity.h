#pragma once

#include <array>

namespace lockstep::gpu {

/// Of the machine's device with that number. It is in the first group of digits, which is what people abbreviate a UUID
/// to.
constexpr std::array<char, 16> uuid_of(int number) {
  return {'C', 'P', 'U', static_cast<char>(number), 'L', 'o', 'c', 'k', 's', 't', 'e', 'p'};
}

}  // namespace lockstep::gpu
