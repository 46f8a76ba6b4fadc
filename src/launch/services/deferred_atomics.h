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

  /// What kernels call as abi::kDeferSymbol.
  static void defer(abi::ApplyAtomics apply, uint64_t lanes, void* const* addresses, const uint64_t* operands);

 private:
  struct Table;
  void add(abi::ApplyAtomics apply, uint64_t lanes, void* const* addresses, const uint64_t* operands);

  uint32_t calls_ = 0;
  std::unique_ptr<Table> table_;
};

}  // namespace lockstep::launch
