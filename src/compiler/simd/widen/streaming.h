// A CPU reads a cache line before it writes to it. A streaming store of the whole line spares that, but leaves the
// data outside the cache.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "compiler/simd/analysis/block_order.h"
#include "compiler/simd/widen/gang_builder.h"

namespace lockstep::simd {

/// The stores to arrays that a kernel only writes, and each place of them once. Other cores may see streaming stores
/// late and out of order, so a kernel has none if it has an atomic, a fence, a volatile access or a service. The launch
/// drains them at its end.
class Streams {
 public:
  Streams() = default;
  Streams(llvm::Function& kernel, const BlockOrder& order, const Options& options);

  /// Emits the test that the store should stream a run of that type: it is of whole lines, and its array is too large
  /// for the cache.
  llvm::Value* is_on(GangBuilder& builder, const llvm::Instruction& store, llvm::Type* run, llvm::Value* pointer) const;

 private:
  struct Output {
    /// Where the array's address is among the kernel's arguments.
    uint32_t argument;
    /// What a thread writes to it, apart from loops.
    uint32_t bytes;
    bool in_loop;
  };
  llvm::DenseMap<const llvm::Instruction*, Output> outputs_;
};

/// Emits the test that the pointer is at the start of a cache line.
llvm::Value* starts_line(GangBuilder& builder, llvm::Value* pointer);

/// Stores the vector, with streaming stores for the lines that it fills.
void stream(GangBuilder& builder, llvm::Value* vector, llvm::Value* pointer);

}  // namespace lockstep::simd
