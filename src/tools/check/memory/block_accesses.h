#pragma once

#include "tools/check/async/block_async.h"
#include "tools/check/memory/access_taints.h"
#include "tools/check/memory/block_copies.h"
#include "tools/check/memory/word_accesses.h"

namespace lockstep::check {

/// Checks and carries out one block's loads, stores and atomics.
class BlockAccesses : BlockPart {
 public:
  BlockAccesses(State& state, KernelFacts& kernel, BlockClocks& order, const abi::BlockContext& context,
                const abi::KernelTraits& traits, std::span<const std::byte> arguments, abi::Event& event,
                ClusterMemory* cluster);
  BlockAccesses(const BlockAccesses&) = delete;

  void start();
  void pass_barrier();
  void after_block_sync() { races_.after_block_sync(); }
  void after_warp_sync(uint32_t warp) { races_.after_warp_sync(warp); }

  /// Something else has been put in the event's rows for undefined bits.
  void note_tainted_rows() { rows_are_clear_ = false; }

  /// The event is a load, a store or an atomic. Only `lanes` have an address worth checking.
  void access(Site& site, uint32_t lanes);

  /// The event is a Fetch.
  void fetch(Site& site, uint32_t lanes);

  void report_subscripts(const Site& site, uint32_t lanes);
  void check_alignment(const Site& site, uint32_t lanes);
  void order_copies();
  void observe_async(Site& site, uint32_t lanes) { async_.observe(site, lanes); }
  void number_local_array(Site& site) { objects_.number_local_array(site); }
  void declare_local_array(Site& site) { objects_.declare_local_array(site); }
  void expire_local_array(const Site& site) { objects_.expire_local_array(site); }

 private:
  /// The general case.
  void access_lane(Site& site, unsigned lane);
  void skip_lane(unsigned lane);
  void synchronize(const Site& site, const Object& object, uintptr_t address, Record record);

  BlockObjects objects_;
  SharedRaces races_{*this};
  AccessTaints taints_{*this};
  BlockCopies copies_{*this, objects_, races_};
  BlockAsync async_;
  WordAccesses words_{*this, objects_, races_};
  /// The event's rows say that the first word of each lane is defined.
  bool rows_are_clear_ = false;
  /// Where a bad atomic goes.
  alignas(32) LaneBytes scratch_{};
};

}  // namespace lockstep::check
