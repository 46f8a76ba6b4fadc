#include "compiler/simd/instrument/waiting_events.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "compiler/simd/analysis/instructions.h"
#include "compiler/simd/prepare/waits.h"

namespace lockstep::simd {

using namespace llvm;

void mark_waiting_events(Function& kernel) {
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  // The innermost loop that waits has the last word.
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    const Patience patience = patience_of(*loop, dominators);
    if (patience == Patience::None) continue;
    for (BasicBlock* block : loop->blocks()) {
      for (Instruction& instruction : *block) {
        auto type = event_of(instruction);
        if (!type) continue;
        type->waiting = true;
        type->endless = patience == Patience::Endless;
        set_event_type(instruction, *type);
      }
    }
  }
}

void mark_spinning_events(Function& kernel) {
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    if (!polls(*loop, dominators)) continue;
    SmallVector<Instruction*> events;
    for (BasicBlock* block : loop->blocks()) {
      append_range(
          events, make_pointer_range(make_filter_range(*block, [](auto& each) { return event_of(each).has_value(); })));
    }
    const bool only_spins = loop->isInnermost() && none_of(events, [](const Instruction* event) {
                              return event_of(*event)->kind == abi::EventKind::Store;
                            });
    const bool waits_for_others = patience_of(*loop, dominators) != Patience::None;
    for (Instruction* event : events) {
      abi::EventType type = *event_of(*event);
      type.waiting |= only_spins || type.kind == abi::EventKind::ReadClock;
      if (type.kind == abi::EventKind::ReadClock)
        type.strength = waits_for_others ? abi::Strength::Volatile : abi::Strength::Weak;
      set_event_type(*event, type);
    }
  }
}

}  // namespace lockstep::simd
