#pragma once

#include <cuda.h>

#include <cstdint>
#include <memory>

#include "cuda/driver/streams/work.h"
#include "platform/shared_file.h"

namespace lockstep::driver {

/// What an event has in common with those that other processes open from its handle: a count of its records, and which
/// of those their streams have come to.
class SharedEvent {
 public:
  SharedEvent();
  /// Refuses a handle that is this process's own, or whose process has ended.
  explicit SharedEvent(const CUipcEventHandle& handle);

  CUipcEventHandle handle() const;

  /// Counts a record, and gives its number.
  uint64_t begin_record() const;
  /// Of any process. 0 stands for none, which has been reached.
  uint64_t last_record() const;
  bool has_reached(uint64_t record) const;

  /// For the stream that is recorded, and for one that waits.
  MemoryOperations reaching(uint64_t record) const;
  MemoryOperations awaiting(uint64_t record) const;

 private:
  struct Counts;

  uint64_t& word_of(uint64_t record) const;

  SharedFile::Name file_;
  uint64_t index_;
  std::shared_ptr<Counts> counts_;
};

}  // namespace lockstep::driver
