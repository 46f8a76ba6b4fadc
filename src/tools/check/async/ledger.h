// What bulk copies and `wgmma` have done to a shared array. It takes the place of the words' histories for them.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <vector>

#include "abi/bulk_copy.h"
#include "tools/check/async/completion.h"

namespace lockstep::check {

struct Site;

/// One phase of an mbarrier.
struct BarrierPhase {
  Completion end;
  const BarrierPhase* previous = nullptr;
  uint64_t expected_bytes = 0, brought_bytes = 0;
  /// The last that expected any.
  const Site* expecter = nullptr;
};

/// A bulk copy, or a warp's part in a `wgmma`.
struct Operation {
  enum class Kind { Copy, Product };

  Kind kind;
  const Site* site;
  uint64_t block;
  uint32_t thread;
  /// Null until it has been committed to a group, or given a barrier.
  Completion* end = nullptr;
  const BarrierPhase* phase = nullptr;
};

/// A thread's plain stores within one epoch, which need a proxy fence before an Operation may read them.
struct PlainWrite {
  uint32_t thread;
  Epoch epoch;
  Completion fence;
  bool is_settled = false;
};

struct Ledger {
  struct Unit {
    Operation* writer = nullptr;
    /// The latest of a few warpgroups.
    std::array<Operation*, 3> readers{};
    PlainWrite* plain_write = nullptr;
    const Site* plain_site = nullptr;
    /// The warps whose operations have been held against the plain writes so far.
    uint32_t cleared = 0;
    /// Its writer is a reduction.
    bool is_reduced = false;
  };

  struct Barrier {
    /// See abi/mbarrier.h.
    uint64_t word;
    const Site* initializer;
    BarrierPhase *phase, *last_phase = nullptr;
  };

  explicit Ledger(uint64_t bytes) : units((bytes + abi::kBulkUnit - 1) / abi::kBulkUnit) {}

  std::vector<Unit> units;
  /// By address.
  std::map<uintptr_t, Barrier> barriers;
  std::deque<BarrierPhase> phases;
};

}  // namespace lockstep::check
