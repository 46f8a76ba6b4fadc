// Keeps a kernel from memory that a CPU can reach and a GPU cannot.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

namespace lockstep::launch {

/// Describes the memory at an address if the device cannot reach it, and else gives null.
using WhyUnreachable = std::function<const char*(uintptr_t address)>;

/// Serves abi::Service::CheckAddress on this thread while it exists.
class ReachCheck {
 public:
  ReachCheck(const WhyUnreachable& why_unreachable, std::span<const std::byte> arguments, size_t local_bytes);
  ReachCheck(const ReachCheck&) = delete;
  ~ReachCheck();

  /// Raises a fault if the running block cannot reach the address.
  static void require(uintptr_t address);

 private:
  const WhyUnreachable& why_unreachable_;
  std::span<const std::byte> arguments_;
  size_t local_bytes_;
  /// Granules that were found reachable, since asking takes a lock.
  std::array<uintptr_t, 16> reachable_{};
};

}  // namespace lockstep::launch
