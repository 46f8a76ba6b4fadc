// Holds a kernel's accesses to what a GPU allows, where host code makes or tests them. All but the constructor are for
// the thread's running kernel, and raise its faults.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "abi/block.h"
#include "abi/guards.h"
#include "abi/zones.h"
#include "launch/reach.h"

namespace lockstep::launch {

/// Serves the kernels that run on this thread while it exists.
class Accesses {
 public:
  /// Only abi::Translation::Ask needs `reach`.
  Accesses(abi::Translation translation, const Reach* reach, uint32_t shared_limit, uint32_t local_bytes_per_thread);
  Accesses(const Accesses&) = delete;
  ~Accesses();

  /// The bytes at a generic address.
  template <class T>
  static T* find(uint64_t address) {
    return reinterpret_cast<T*>(translate(address));
  }

  /// Those at a generic address that must lie in shared memory.
  static std::byte* shared(uint64_t address, uint32_t bytes, bool writes);

  /// The block's shared memory, once it is known that so many bytes may be loaded at each of the offsets.
  static const std::byte* shared_rows(std::span<const uint32_t> offsets, uint32_t bytes);

  static bool is_shared_or_local(uint64_t address);

  // The host functions of abi/block.h.
  [[noreturn]] static void violate(abi::Violation violation, uint32_t detail);
  static abi::Range reach(uint64_t address);
  static std::byte* locate(const abi::Thread* thread, uint64_t address, abi::Violation access);

 private:
  static uint64_t translate(uint64_t address);
  abi::Range range_at(uint64_t address);

  abi::Translation translation_;
  const Reach* reach_;
  uint32_t shared_limit_;
  uint32_t local_bytes_;
  /// The latest answers, since asking may take a lock.
  std::array<abi::Range, 4> known_{};
  unsigned answers_ = 0;
};

}  // namespace lockstep::launch
