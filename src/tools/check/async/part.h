#pragma once

#include "tools/check/async/ledger.h"
#include "tools/check/memory/block_objects.h"

namespace lockstep::check {

/// What the parts of BlockAsync share.
class AsyncPart : protected BlockPart {
 public:
  AsyncPart(const BlockPart& block, BlockObjects& objects) : BlockPart(block), objects_(objects) {}

 protected:
  /// One side of a finding. With no thread it is only a line.
  struct Side {
    const Site* site;
    std::string label;
    std::optional<uint32_t> thread = std::nullopt;
    std::optional<uint64_t> block = std::nullopt;
  };

  static uintptr_t key(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

  static std::string byte_of(const Object& object, uintptr_t address);

  /// These instructions mostly lie in small functions, so it also names the lines that call those.
  Finding describe(Kind kind, std::string message, std::string cause, std::initializer_list<Side> sides) const;

  /// Of the event's value, which is made of them.
  uint64_t operand(unsigned lane, unsigned index = 0) const {
    return uint64_t{event_.rows[2 * index + 1][lane]} << 32 | event_.rows[2 * index][lane];
  }

  BlockObjects& objects_;
};

}  // namespace lockstep::check
