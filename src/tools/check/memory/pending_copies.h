#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "tools/check/kernel_facts.h"

namespace lockstep::check {

/// A block's asynchronous copies that nobody has waited for yet.
class PendingCopies {
 public:
  struct Copy {
    uintptr_t address;
    uint32_t bytes, thread;
    const Site* site;
    /// How many groups its thread had committed before.
    uint64_t group = 0;
  };

  bool empty() const { return by_address_.empty(); }
  void clear() { *this = {}; }

  void add(Copy copy);
  const Copy* overlapping(uintptr_t address, uint32_t bytes) const;

  void commit(uint32_t thread) { ++threads_[thread].groups; }
  /// Ends and returns the copies of all but the thread's latest groups.
  std::vector<Copy> await(uint32_t thread, uint64_t groups_left);

  /// The thread's copies so far now end with the barrier's phase.
  void attach(uint32_t thread, uintptr_t barrier);
  void land(uintptr_t barrier);

 private:
  struct Thread {
    std::vector<Copy> copies;
    uint64_t groups = 0;
  };

  std::map<uintptr_t, Copy> by_address_;
  std::unordered_map<uint32_t, Thread> threads_;
  std::unordered_map<uintptr_t, std::vector<uintptr_t>> attached_;
};

}  // namespace lockstep::check
