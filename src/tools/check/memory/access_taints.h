#pragma once

#include "tools/check/memory/block_part.h"

namespace lockstep::check {

/// The undefined bytes of an access.
struct Taint {
  uint32_t bytes = 0;
  abi::Origin origin = 0;
};

/// Moves undefined bytes between the event's rows and the objects' states.
class AccessTaints : BlockPart {
 public:
  explicit AccessTaints(const BlockPart& block) : BlockPart(block) {}

  /// Of the value that the lane stores.
  Taint in_event(unsigned lane) const { return event_.type.tainted ? in_rows(lane) : Taint{}; }
  Taint in_memory(const Object& object, uint64_t offset, const Site& site) const;

  /// Refines the undefined bits in the lane's rows, which are those of `found`, by what Bitmaps knows. If the event
  /// sets or clears bits, it takes the place of store(), and returns true.
  bool follow_bits(Object& object, uint64_t offset, Taint found, const Site& site, unsigned lane,
                   const LaneBytes& operand) const;

  /// Reports the value instead, if it is a result that the host can read unseen.
  void store(Object& object, uint64_t offset, Taint taint, const Site& site, unsigned lane) const;

 private:
  Taint in_rows(unsigned lane) const;
};

}  // namespace lockstep::check
