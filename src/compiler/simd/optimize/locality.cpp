#include "compiler/simd/optimize/locality.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <cstdlib>

#include "compiler/simd/analysis/barriers.h"
#include "compiler/simd/analysis/instructions.h"
#include "compiler/simd/analysis/strides.h"
#include "compiler/simd/widen/layout.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

/// About as many sequences of addresses as a CPU's prefetcher follows well.
constexpr unsigned kStreams = 8;
/// A gang's access counts as dense if it spans no more than this per lane.
constexpr int64_t kDenseBytesPerLane = 32;

/// The bytes from a gang's lowest address to its highest, where those lie in a few dense runs.
std::optional<int64_t> dense_span(Layouts& layouts, const Access& access, unsigned width) {
  const auto layout = layouts.of(access.address());
  if (!layout) return std::nullopt;
  const auto groups = layout->groups();
  const int64_t span = layout->span(groups.front());
  return groups.size() <= 2 && span <= kDenseBytesPerLane * width ? std::optional(span) : std::nullopt;
}

/// Wraps the loop in another, which yields after each few trips.
void yield_every(const Loop& loop, unsigned trips) {
  BasicBlock* header = loop.getHeader();
  BasicBlock* latch = loop.getLoopLatch();
  BasicBlock* preheader = loop.getLoopPreheader();
  BasicBlock* outer = SplitBlockPredecessors(header, {preheader}, ".turn");
  BasicBlock* yield = BasicBlock::Create(header->getContext(), "yield", header->getParent());
  IRBuilder<> builder(outer->getTerminator());
  for (PHINode& variable : header->phis()) {
    PHINode* carried = builder.CreatePHI(variable.getType(), 2);
    carried->addIncoming(variable.getIncomingValueForBlock(outer), preheader);
    carried->addIncoming(variable.getIncomingValueForBlock(latch), yield);
    variable.setIncomingValueForBlock(outer, carried);
  }
  builder.SetInsertPoint(header->begin());
  PHINode* left = builder.CreatePHI(builder.getInt32Ty(), 2);
  latch->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(latch);
  Value* fewer = builder.CreateSub(left, builder.getInt32(1));
  left->addIncoming(builder.getInt32(trips), outer);
  left->addIncoming(fewer, latch);
  builder.CreateCondBr(builder.CreateIsNull(fewer), yield, header);
  builder.SetInsertPoint(yield);
  ir::call(builder, Primitive::Yield, {builder.getInt32(static_cast<uint32_t>(abi::Stop::Jump))});
  builder.CreateBr(outer);
}

/// How many of the loop's accesses leave a gap for other gangs from one trip to the next.
unsigned striding_accesses(const Loop& loop, Layouts& layouts, unsigned width) {
  unsigned count = 0;
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& instruction : *block) {
      if (is_barrier(instruction) || is(&instruction, Primitive::Yield)) return 0;
      const auto access = global_access(instruction);
      const auto span = access ? dense_span(layouts, *access, width) : std::nullopt;
      if (!span || *span == 0) continue;
      const Stride stride = stride_in_loop(access->address(), loop);
      count += stride.is_run_time() || (stride.is_constant() && std::abs(stride.amount / 8) > *span);
    }
  }
  return count;
}

}  // namespace

bool interleave_loops(const Divergence& divergence, const Gangs& gangs, const Options& options) {
  if (!options.enabled(Optimization::InterleaveLoops) || gangs.max_gangs() == 1) return false;
  Layouts layouts(divergence, options);
  SmallVector<std::pair<const Loop*, unsigned>> chosen;
  for (const Loop* loop : divergence.order().loops().getLoopsInPreorder()) {
    const unsigned streams = loop->isInnermost() ? striding_accesses(*loop, layouts, gangs.width) : 0;
    if (streams) chosen.emplace_back(loop, std::max(kStreams / streams, 1U));
  }
  for (auto [loop, trips] : chosen) yield_every(*loop, trips);
  return !chosen.empty();
}

bool is_interleaved(const Loop& loop) {
  SmallVector<BasicBlock*> exits;
  loop.getExitBlocks(exits);
  return any_of(exits, [](BasicBlock* exit) { return is(&*exit->getFirstNonPHIIt(), Primitive::Yield); });
}

bool prefers_long_rows(const Divergence& divergence, const Options& options) {
  Layouts layouts(divergence, options);
  for (BasicBlock* block : divergence.order().blocks()) {
    for (Instruction& instruction : *block) {
      const auto access = global_access(instruction);
      if (access && !dense_span(layouts, *access, divergence.width()) &&
          !stride_between_blocks(access->address()).is_constant()) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace lockstep::simd
