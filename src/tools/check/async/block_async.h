#pragma once

#include <deque>

#include "abi/asynchronous.h"
#include "abi/matrix.h"
#include "tools/check/async/accumulators.h"
#include "tools/check/async/barriers.h"
#include "tools/check/async/bulk_copies.h"
#include "tools/check/memory/block_copies.h"

namespace lockstep::check {

/// Checks a block's bulk copies, its `wgmma` and its mbarriers.
class BlockAsync : AsyncPart {
 public:
  BlockAsync(const BlockPart& block, const KernelFacts& kernel, BlockObjects& objects, BlockCopies& copies)
      : AsyncPart(block, objects),
        has_operations_(kernel.has_operations()),
        has_products_(kernel.has_products()),
        copies_(copies) {}

  void clear();

  /// The event is an access.
  void check(const Site& site, uint32_t lanes) {
    if (has_operations_) tiles_.check_plain(site, lanes);
    if (has_products_) accumulators_.check(site, lanes);
  }

  /// It is EventKind::Async. Only `lanes` have a defined address.
  void observe(Site& site, uint32_t lanes);
  /// It is CopiesLanded.
  void note_landings() { barriers_.note_landings(); }

 private:
  /// The operations that a thread or a warp waits for by counting.
  struct Groups {
    std::vector<Operation*> open;
    std::deque<Completion*> running;
  };

  void observe_lane(Site& site, abi::Async what, unsigned lane);
  void observe_warp(Site& site, abi::Async what, unsigned lane);
  Operation& begin(Operation::Kind kind, const Site& site, unsigned lane);
  void commit(Groups& groups);
  void await(Groups& groups, uint64_t may_remain, uint32_t lanes);
  void require_defined_operands(const Site& site, unsigned lane);
  void read_operand(Site& site, unsigned lane, bool is_a);

  const bool has_operations_, has_products_;
  BlockCopies& copies_;
  Barriers barriers_{*this};
  Tiles tiles_{*this};
  BulkCopies bulk_copies_{*this, tiles_};
  Accumulators accumulators_{*this};

  std::deque<Operation> operations_;
  std::deque<Completion> group_ends_;
  /// By thread, and by warp.
  std::unordered_map<uint32_t, Groups> stores_, products_;
  /// Each thread's latest copy, and each warp's latest product.
  std::unordered_map<uint32_t, Operation*> last_copies_;
  std::unordered_map<uint32_t, abi::Product> shapes_;
};

}  // namespace lockstep::check
