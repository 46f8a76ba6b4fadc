// Which atomic operations a core may put off: see abi/deferred_atomics.h.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>

#include "compiler/settings/options.h"
#include "compiler/simd/analysis/block_order.h"

namespace lockstep::simd {

struct Deferral {
  /// Global atomic operations whose results are unused. After one, no thread of its block does anything by which
  /// another core could tell that it is late: no other atomic, volatile access or service. There are none if threads
  /// poll or fence.
  llvm::SmallPtrSet<const llvm::Instruction*, 4> atomics;
  /// The plain accesses that may come after one, and so must first test that they meet none.
  llvm::SmallPtrSet<const llvm::Instruction*, 4> watched;
};

Deferral plan_deferral(llvm::Function& kernel, const BlockOrder& order, const Options& options);

}  // namespace lockstep::simd
