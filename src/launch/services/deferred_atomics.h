// The calling thread's collection of atomic operations. See abi/deferred_atomics.h.
#pragma once

#include <cstdint>
#include <memory>

#include "abi/deferred_atomics.h"

namespace lockstep::launch {

/// While one exists it takes the operations of the kernels on its thread. It drops those that are not flushed.
class DeferredAtomics {
 public:
  DeferredAtomics();
  DeferredAtomics(const DeferredAtomics&) = delete;
  ~DeferredAtomics();

  void flush();

  // What kernels call as abi::kDeferSymbol, abi::kPendingSymbol and abi::kSettleSymbol.
  static void defer(abi::ApplyAtomics apply, uint64_t lanes, void* const* addresses, const uint64_t* operands,
                    uint32_t sums);
  static const abi::PendingRange* pending();
  static void settle();

 private:
  struct Table;

  uint32_t calls_ = 0;
  bool is_settled_ = false;
  abi::PendingRange pending_;
  std::unique_ptr<Table> table_;
};

}  // namespace lockstep::launch
