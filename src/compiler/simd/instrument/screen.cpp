#include "compiler/simd/instrument/screen.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/simd/analysis/instructions.h"
#include "compiler/simd/instrument/screen_events.h"
#include "compiler/simd/instrument/screen_locals.h"
#include "compiler/simd/instrument/screen_taints.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using abi::ScreenKind;

void leave_only_a_doubt(Function& kernel) {
  IRBuilder<> builder(BasicBlock::Create(kernel.getContext(), "", &kernel, &kernel.getEntryBlock()));
  doubt_if(builder, builder.getTrue(), ScreenKind::Unsupported, 0);
  builder.CreateRetVoid();
  EliminateUnreachableBlocks(kernel);
}

bool has_used_result(Instruction& event) {
  const auto rest = make_range(event.getIterator(), event.getParent()->end());
  const auto atomic = find_if(rest, is_atomic);
  return atomic == rest.end() || !atomic->use_empty();
}

void number_accesses(Function& kernel) {
  for (unsigned count = 0; CallInst* event : calls_of(kernel, Primitive::Screen)) {
    abi::ScreenEvent what = *screen_event_of(*event);
    if (what.bytes == 0) continue;
    if (what.bytes > abi::kMaxToldBytes) {
      for (Instruction* word : words_of(*event)) word->eraseFromParent();
    }
    if (what.kind == ScreenKind::Reduction && has_used_result(*event)) what.kind = ScreenKind::Atomic;
    what.number = count;
    if (what.number != count++) return leave_only_a_doubt(kernel);
    set_screen_event(*event, what);
  }
}

}  // namespace

uint32_t complete_screen(Function& kernel, uint32_t frame_bytes, bool has_stack) {
  if (has_stack) {
    leave_only_a_doubt(kernel);
    return 0;
  }
  screen_locals(kernel, frame_bytes);
  screen_taints(kernel, frame_bytes);
  number_accesses(kernel);
  return 2 * frame_bytes;
}

}  // namespace lockstep::simd
