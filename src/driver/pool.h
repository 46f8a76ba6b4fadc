#pragma once

#include <cuda.h>

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>

#include "driver/address_space.h"

namespace lockstep::driver {

/// Accounts for stream-ordered allocations. It holds no memory in reserve: what is freed goes straight back.
class Pool : public std::enable_shared_from_this<Pool> {
 public:
  /// A limit of zero is none.
  Pool(AddressSpace& memory, uint64_t limit) : memory_(memory), limit_(limit == 0 ? UINT64_MAX : limit) {}

  /// Null when there is no room.
  Block allocate(uint64_t size);

  /// The value is an int for the reuse policies, and 64 bits for the rest.
  void get(CUmemPool_attribute attribute, void* value);
  void set(CUmemPool_attribute attribute, const void* value);

 private:
  AddressSpace& memory_;
  const uint64_t limit_;

  std::mutex mutex_;
  std::array<int, 3> reuse_policies_{1, 1, 1};
  uint64_t release_threshold_ = 0;
  uint64_t used_ = 0, most_used_ = 0, most_reserved_ = 0;

  template <class Use>
  void with_attribute(CUmemPool_attribute attribute, const Use& use);
};

}  // namespace lockstep::driver
