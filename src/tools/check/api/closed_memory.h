#pragma once

#include <cstdint>
#include <map>
#include <thread>

#include "platform/sparse_range.h"

namespace lockstep::check {

/// Makes device memory fault while no work runs, which catches the host code that does not report its own accesses. The
/// cost of that grows with the pages and with the waits, so it stops after a fixed amount.
class ClosedMemory {
 public:
  explicit ClosedMemory(SparseRange& addresses);

  void add(uintptr_t start, uint64_t size);
  void remove(uintptr_t start, uint64_t size);
  /// The calling thread gives work to a stream.
  void note_submitter();

  /// All work so far has ended.
  void close();
  void open();
  /// For good.
  void stop();

 private:
  void set_accessible(uintptr_t start, uint64_t size, bool accessible);

  SparseRange& addresses_;
  /// The sizes of the allocations, by their starts.
  std::map<uintptr_t, uint64_t> sizes_;
  std::thread::id submitter_;
  /// In pages.
  int64_t budget_;
  bool is_closed_ = true;
};

}  // namespace lockstep::check
