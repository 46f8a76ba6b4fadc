#pragma once

#include <span>
#include <vector>

#include "tools/check/memory/block_part.h"
#include "tools/check/memory/cluster_memory.h"

namespace lockstep::check {

struct BadAccess;

/// Or surface.
bool is_live_texture(State& state, uintptr_t handle);

/// A block's shared arrays, local arrays and arguments, and which object an address lies in.
class BlockObjects : BlockPart {
 public:
  BlockObjects(const BlockPart& block, KernelFacts& kernel, const abi::BlockContext& context,
               const abi::KernelTraits& traits, std::span<const std::byte> arguments, ClusterMemory* cluster);

  std::span<SharedArray> shared_arrays() { return shared_; }

  /// The one that the address is in, or must have come from. Null outside the cluster's shared memory.
  SharedArray* shared_array_at(uintptr_t address) {
    if (address - shared_start_ >= shared_window_) return cluster_ ? cluster_->array_at(address) : nullptr;
    // An overrun is far more often forwards.
    const size_t slot = (address - shared_start_ + abi::kSharedSpacing / 8) / abi::kSharedSpacing;
    return &shared_[std::clamp<size_t>(slot, 1, shared_.size()) - 1];
  }

  /// The object that the lane's address is in, or null after reporting why it is in none.
  Object* resolve(Site& site, unsigned lane);
  /// Likewise for one byte that the lane reads or writes by another kind of event.
  Object* resolve(Site& site, unsigned lane, uintptr_t address, abi::EventKind kind);

  bool is_own(const SharedArray& array) const { return array.object.start - shared_start_ < shared_window_; }
  /// On a GPU they start at a multiple of any alignment.
  std::optional<uint64_t> argument_offset(uintptr_t address) const {
    return arguments_.contains(address, 1) ? std::optional(address - arguments_.start) : std::nullopt;
  }
  /// If the address is in the thread's local memory.
  std::optional<uint64_t> local_offset(uintptr_t address, uint32_t thread) const {
    const uint64_t offset = (address & abi::kAddressMask) - frame_of(thread);
    return offset < frame_bytes_ ? std::optional(offset) : std::nullopt;
  }

  /// Reports a handle that is not that of a live texture or surface object.
  void check_texture(const Site& site, unsigned lane, uintptr_t handle);

  void start_block() { expired_.clear(); }
  void number_local_array(Site& site);
  void declare_local_array(Site& site);
  void expire_local_array(const Site& site);

 private:
  uintptr_t frame_of(uint32_t thread) const { return locals_.start + uint64_t{thread} * frame_bytes_; }

  /// Reports it, if the address would be good but for its rank.
  bool has_bad_rank(const BadAccess& bad);

  KernelFacts& kernel_;
  const abi::BlockContext& context_;
  /// Null unless that has other blocks.
  ClusterMemory* const cluster_;
  const uintptr_t shared_start_, shared_window_;
  const uint32_t frame_bytes_;
  std::vector<SharedArray> shared_;
  /// All threads' local memory, and the kernel's arguments.
  Object locals_, arguments_;
  /// Where the scope has ended of a local array, by its number and its thread.
  std::map<std::pair<uint64_t, uint32_t>, const Site*> expired_;
  /// The last handle that was good, and Objects::generation then.
  std::pair<uintptr_t, uint64_t> good_texture_;
};

}  // namespace lockstep::check
