#pragma once

#include <atomic>
#include <map>
#include <memory>

#include "tools/check/state.h"

namespace lockstep::check {

/// The bytes that copies have brought to the host though they were never written. That is no mistake until the host
/// reads them. They hold a pattern, by which host code knows to ask, and by which they are known not to have been
/// replaced.
class CopiedGaps {
 public:
  struct Copy {
    TaskId task;
    UndefinedSource source;
    /// The pattern, as a word that is aligned in the source, and what to add to an address to get its offset there.
    uint32_t pattern;
    uint64_t to_source;
  };

  void add(uintptr_t start, uint64_t size, std::shared_ptr<const Copy> copy);
  /// Another copy replaces those bytes.
  void remove(uintptr_t start, uint64_t size);

  /// It needs no lock.
  bool may_overlap(uintptr_t start, uint64_t size) const { return start < end_ && start + size > start_; }
  /// `element_bytes` is only for the message.
  void check_read(State& state, uintptr_t start, uint64_t size, unsigned element_bytes) const;
  /// Those that its findings may name.
  std::set<TaskId> tasks() const;

 private:
  struct Gap {
    uintptr_t start;
    std::shared_ptr<const Copy> copy;
  };

  /// By their ends.
  std::map<uintptr_t, Gap> gaps_;
  std::atomic<uintptr_t> start_ = UINTPTR_MAX, end_ = 0;
};

}  // namespace lockstep::check
