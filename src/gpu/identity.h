// How the machine's devices are known, by their numbers.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace lockstep::gpu {

/// That of a driver for CUDA 13.0.
inline constexpr std::string_view kDriverVersion = "580.0.0";

/// The number is in the first group of digits, which is what people abbreviate a UUID to.
constexpr std::array<char, 16> uuid_of(int number) {
  return {'C', 'P', 'U', static_cast<char>(number), 'L', 'o', 'c', 'k', 's', 't', 'e', 'p'};
}

/// As NVML and nvidia-smi write it.
std::string uuid_text(int number);

/// For `[domain:]bus:device[.function]`. A device's bus is its number, and the rest are zeros. It gives -1 for an id
/// that none could have, and nothing for text that is no id.
std::optional<int> number_at_bus_id(std::string_view id);

}  // namespace lockstep::gpu
