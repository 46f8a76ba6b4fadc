#pragma once

#include <array>
#include <vector>

#include "tools/check/kernel_facts.h"
#include "tools/check/memory/pending_copies.h"
#include "tools/check/memory/shared_array.h"
#include "tools/check/order/races.h"

namespace lockstep::check {

/// Checks and carries out one block's loads, stores and atomics.
class BlockAccesses {
 public:
  BlockAccesses(State& state, KernelFacts& kernel, BlockClocks& order, const abi::BlockContext& context,
                const abi::KernelTraits& traits, std::span<const std::byte> arguments, abi::Event& event);

  void start();
  void pass_barrier();
  /// These threads know more than they did, or others may.
  void after_block_sync() {
    block_stamp_ = ++stamps_;
    std::ranges::generate(warp_stamps_, [&] { return ++stamps_; });
  }
  void after_warp_sync(uint32_t warp) { warp_stamps_[warp] = ++stamps_; }

  /// Something else has been put in the event's rows for undefined bits.
  void note_tainted_rows() { rows_are_clear_ = false; }

  /// The event is a load, a store or an atomic. Only `lanes` have an address worth checking.
  void access(Site& site, uint32_t lanes);

  /// The event commits, attaches or waits for asynchronous copies.
  void order_copies();

  void check_alignment(const Site& site, uint32_t lanes);
  void number_local_array(Site& site);
  void declare_local_array(Site& site);

 private:
  /// The undefined bytes of an access.
  struct Taint {
    uint32_t bytes = 0;
    abi::Origin origin = 0;
  };

  uint32_t thread_of(unsigned lane) const { return event_.warp * abi::kWarpSize + lane; }
  uintptr_t frame_of(uint32_t thread) const { return locals_.start + uint64_t{thread} * frame_bytes_; }
  SharedArray* shared_array_at(uintptr_t address);
  Record record_for(const Site& site, const Object& object) const;

  // The common case of whole, aligned and defined words in one object. The first two return the lanes that need more.
  uint32_t move_shared_words(SharedArray& array, const Site& site, uint32_t lanes);
  uint32_t move_global_words(Object& object, const Site& site, uint32_t lanes);
  bool is_all_defined(const Object& object, uint64_t word, unsigned lane) const;
  Access word_access(Object& object, uint64_t word, Record record, unsigned lane) const;
  void move_word(Object& object, uint64_t word, unsigned lane);

  void check_against_copies(const Site& site, uint32_t lanes);
  void finish_copy(const PendingCopies::Copy& copy);

  void access_lane(Site& site, unsigned lane);
  /// The object that the address is in, or null after reporting why it is in none.
  Object* resolve(Site& site, unsigned lane);
  void skip_lane(unsigned lane);
  void note_writer(Object& object) const;
  void check_shared_races(SharedArray& array, const Access& access);
  template <class MakeAccess>
  void add_shared_record(SharedArray& array, uint64_t word, Record record, const MakeAccess& make_access);
  void synchronize(uintptr_t address, Record record);

  Taint stored_taint(unsigned lane) const;
  Taint taint_of(const Object& object, uint64_t offset, const Site& site);
  void set_taint(Object& object, uint64_t offset, Taint taint, const Site& site, unsigned lane);

  State& state_;
  KernelFacts& kernel_;
  BlockClocks& order_;
  abi::Event& event_;
  const uintptr_t shared_start_;
  const uint32_t frame_bytes_;
  std::vector<SharedArray> shared_;
  PendingCopies copies_;
  /// All threads' local memory, and the kernel's arguments.
  Object locals_, arguments_;
  uint32_t stamps_ = 0, block_stamp_ = 0;
  std::array<uint32_t, abi::kWarpSize> warp_stamps_{};
  /// The event's rows say that the first word of each lane is defined.
  bool rows_are_clear_ = false;
  /// Where a bad atomic goes.
  alignas(32) std::array<std::byte, abi::Event::kMaxWords * kWordBytes> scratch_{};
};

}  // namespace lockstep::check
