#pragma once

#include <cuda.h>

#include <cstdint>
#include <map>
#include <mutex>
#include <span>

#include "abi/zones.h"

namespace lockstep::driver {

/// What the program has said of the pages of one managed allocation. It changes nothing, but can be asked for.
class ManagedAdvice {
 public:
  /// The location has been checked.
  void advise(abi::Range bytes, CUmem_advise advice, const CUmemLocation& location);
  void prefetch(abi::Range bytes, const CUmemLocation& location);

  /// What holds for all those pages. Refuses an unknown attribute, and too many values for it.
  void get(abi::Range bytes, CUmem_range_attribute attribute, std::span<int> values);

 private:
  struct Advice {
    bool is_read_mostly = false;
    CUmemLocation preferred{}, prefetched{};
    /// A bit for each device, and the highest for the host.
    uint64_t users = 0;
  };

  template <class Change>
  void change(abi::Range bytes, const Change& change);

  std::mutex mutex_;
  /// Each holds from that address up to the next.
  std::map<uintptr_t, Advice> runs_ = {{0, Advice()}};
};

}  // namespace lockstep::driver
