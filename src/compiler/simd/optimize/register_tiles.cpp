#include "compiler/simd/optimize/register_tiles.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include <map>

#include "compiler/ir/passes.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using Sequence = std::vector<Instruction*>;

class Tiler {
 public:
  Tiler(const Divergence& divergence, unsigned registers) : divergence_(divergence), registers_(registers) {}

  /// Reorders instructions that have no effects and come just before `end`.
  void tile(const Sequence& run, Instruction& end) const {
    if (run.size() < 4 * registers_) return;
    const Sequence tiled = by_tile(run);
    // The count of spills is rough, so the new order must save a quarter of them, and then one for every 16
    // instructions.
    if (4 * spills(tiled) + run.size() / 4 >= 3 * spills(run)) return;
    for (Instruction* instruction : tiled) instruction->moveBefore(end.getIterator());
  }

 private:
  bool needs_register(const Value* value) const { return divergence_.shape(value).is_varying(); }

  /// Deals the run's results into tiles, and puts each instruction in the first tile that needs it.
  Sequence by_tile(const Sequence& run) const {
    const SmallPtrSet<const User*, 32> inside(from_range, run);
    DenseMap<const User*, unsigned> tiles;
    unsigned results = 0;
    for (Instruction* instruction : run) {
      const bool leaves = any_of(instruction->users(), [&](const User* user) { return !inside.contains(user); });
      tiles[instruction] = leaves ? results / (registers_ / 2) : UINT_MAX;
      results += leaves && needs_register(instruction);
    }
    for (Instruction* instruction : reverse(run)) {
      for (const User* user : instruction->users()) {
        if (inside.contains(user)) tiles[instruction] = std::min(tiles[instruction], tiles[user]);
      }
    }
    std::multimap<unsigned, Instruction*> ordered;
    for (Instruction* instruction : run) ordered.emplace(tiles[instruction], instruction);
    const auto instructions = make_second_range(ordered);
    return {instructions.begin(), instructions.end()};
  }

  /// The loads and stores that the order costs if the least recently used value gives up its register.
  size_t spills(const Sequence& order) const {
    DenseMap<const Value*, unsigned> uses_left;
    SmallPtrSet<const Value*, 32> unsaved;
    SmallVector<const Value*> held;
    size_t count = 0;
    const auto hold = [&](const Value* value) {
      held.push_back(value);
      if (held.size() <= registers_) return;
      count += unsaved.erase(held.front());
      held.erase(held.begin());
    };
    for (Instruction* instruction : order) {
      for (const Value* operand : instruction->operands()) {
        if (!needs_register(operand)) continue;
        count += !is_contained(held, operand);
        erase(held, operand);
        const auto entry = uses_left.find(operand);
        if (entry == uses_left.end() ? !operand->hasOneUse() : --entry->second != 0) hold(operand);
      }
      if (!needs_register(instruction)) continue;
      uses_left[instruction] = instruction->getNumUses();
      unsaved.insert(instruction);
      hold(instruction);
    }
    return count;
  }

  const Divergence& divergence_;
  size_t registers_;
};

bool suits_tiles(const Loop& loop, unsigned trips, const VectorUnit& unit) {
  constexpr size_t kMaxUnrolledInstructions = 6000;
  size_t size = 0;
  for (const BasicBlock* block : loop.blocks()) {
    if (any_of(*block, std::mem_fn(&Instruction::mayHaveSideEffects))) return false;
    size += block->size();
  }
  return trips > 1 && size * trips <= kMaxUnrolledInstructions &&
         range_size(loop.getHeader()->phis()) >= unit.registers;
}

}  // namespace

bool unroll_for_tiles(Function& kernel, const Options& options) {
  const auto is_crowded = [&](BasicBlock& block) { return range_size(block.phis()) >= options.unit.registers; };
  if (!options.enabled(Optimization::RegisterTiles) || none_of(kernel, is_crowded)) return false;
  ir::run_passes(kernel, "loop-simplify,lcssa");
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  AssumptionCache assumptions(kernel);
  const TargetLibraryInfoImpl library_facts(kernel.getParent()->getTargetTriple());
  TargetLibraryInfo library(library_facts);
  const TargetTransformInfo target(kernel.getDataLayout());
  ScalarEvolution evolution(kernel, library, assumptions, dominators, loops);
  const auto outer_first = loops.getLoopsInPreorder();
  for (Loop* loop : reverse(outer_first)) {
    const unsigned trips = loop->isInnermost() ? evolution.getSmallConstantTripCount(loop) : 0;
    if (!suits_tiles(*loop, trips, options.unit)) continue;
    UnrollLoopOptions unrolling{};
    unrolling.Count = trips;
    UnrollLoop(loop, unrolling, &loops, &evolution, &dominators, &assumptions, &target, nullptr,
               /*PreserveLCSSA=*/true);
  }
  return true;
}

void tile_for_registers(const Divergence& divergence, const Options& options) {
  const unsigned registers = options.unit.registers / divideCeil(divergence.width(), options.unit.lanes());
  if (!options.enabled(Optimization::RegisterTiles) || registers < 2) return;
  const Tiler tiler(divergence, registers);
  for (BasicBlock* block : divergence.order().blocks()) {
    Sequence run;
    for (Instruction& instruction : make_range(block->getFirstNonPHIIt(), block->end())) {
      if (instruction.isTerminator() || instruction.mayHaveSideEffects()) {
        tiler.tile(std::exchange(run, {}), instruction);
      } else {
        run.push_back(&instruction);
      }
    }
  }
}

}  // namespace lockstep::simd
