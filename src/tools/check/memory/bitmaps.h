#pragma once

#include <map>
#include <set>
#include <vector>

#include "tools/check/findings.h"
#include "tools/check/memory/undefined.h"

namespace lockstep::check {

struct State;

/// The words of which `atomicOr` and `atomicAnd` have given some bits a value, but not yet all. Elsewhere a byte is the
/// least that can be defined.
class Bitmaps {
 public:
  bool empty() const { return words_.empty(); }
  bool has_words_in(const Object& object) const {
    const auto first = words_.lower_bound(object.start);
    return first != words_.end() && object.contains(first->first, 1);
  }

  /// Those bits of a word of which the object's states call `bytes` undefined.
  uint32_t undefined_bits(const Object& object, uint64_t word, unsigned bytes) const;
  /// Zero if it is none of these words.
  abi::Origin origin_at(uintptr_t address) const;

  /// An atomic has set or cleared some bits of a word, and leaves those.
  void leave(Object& object, uint64_t word, uint32_t undefined, abi::Origin origin, bool clears);
  void forget(uintptr_t address) { words_.erase(address); }

  /// Before the host may look. Reports what is left in memory that it can read unseen.
  void settle(State& state);

 private:
  struct Word {
    uint32_t undefined;
    abi::Origin origin;
  };

  std::map<uintptr_t, Word> words_;
  /// Those that have changed since they were settled.
  std::set<uintptr_t> changed_;
  /// Where bits have been cleared, and where set.
  std::set<const AllocationSite*> cleared_, set_;
};

}  // namespace lockstep::check
