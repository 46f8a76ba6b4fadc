#include "compiler/simd/optimize/lone_lanes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <deque>

#include "compiler/simd/analysis/strides.h"
#include "compiler/simd/optimize/footprints.h"
#include "compiler/simd/optimize/locality.h"
#include "compiler/simd/optimize/rows.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

/// For the whole kernel, since each loop is compiled twice.
constexpr size_t kMaxCopiedInstructions = 600;

// Rough costs, in instructions' times.
constexpr unsigned kGatherPerLane = 6;
constexpr unsigned kTilePerLane = 3;
constexpr unsigned kVectorInstruction = 2;
/// The share that a trip bears of wrong guesses: at each branch, and at the start and the end of a lane's turn.
constexpr unsigned kBranch = 16;
/// The lanes that go on alone must be at least this part of the gang, or the test in each trip is not repaid.
constexpr unsigned kLeastPart = 16;
/// From this part on, ragged rows go alone from the start.
constexpr unsigned kAlwaysPart = 4;

bool allows_any_order(Instruction& instruction) {
  if (!instruction.mayReadOrWriteMemory() || is(&instruction, Primitive::Guard) || is_row_mark(instruction))
    return true;
  const auto access = access_of(instruction);
  if (!access || instruction.isVolatile() || access->type->isVectorTy() || is(&instruction, Primitive::AtomicUpdate))
    return false;
  // Old code passes values within a warp that way.
  return !isa<StoreInst>(instruction) || access->space() != abi::Space::Shared;
}

bool is_counter(const PHINode& variable, const Loop& loop) {
  using namespace PatternMatch;
  Value* step = nullptr;
  return match(variable.getIncomingValueForBlock(loop.getLoopLatch()), m_c_Add(m_Specific(&variable), m_Value(step))) &&
         loop.isLoopInvariant(step);
}

/// Where one trip's load leads to the next, as in a search, lanes that run together wait for memory together.
bool follows_earlier_trip(Value* address, const Loop& loop) {
  SmallSetVector<Value*, 16> values;
  values.insert(address);
  for (size_t next = 0; next < values.size(); ++next) {
    if (loop.isLoopInvariant(values[next])) continue;
    auto* variable = dyn_cast<PHINode>(values[next]);
    if (!variable || variable->getParent() != loop.getHeader()) {
      values.insert_range(cast<User>(values[next])->operands());
    } else if (!is_counter(*variable, loop)) {
      return true;
    }
  }
  return false;
}

/// As the bounds of a sparse matrix's row do.
bool comes_from_own_data(Value* condition, const Divergence& divergence) {
  constexpr size_t kMostValues = 32;
  SmallSetVector<Value*, kMostValues> values;
  values.insert(condition);
  for (size_t next = 0; next < std::min(values.size(), kMostValues); ++next) {
    if (!divergence.shape(values[next]).is_varying()) continue;
    if (isa<LoadInst>(values[next])) return true;
    values.insert_range(inputs(*cast<Instruction>(values[next])));
  }
  return false;
}

/// Up to how many lanes are faster alone, or 0.
unsigned break_even(const Loop& loop, const Divergence& divergence, Layouts& layouts, const VectorUnit& unit) {
  const unsigned width = divergence.width();
  unsigned together = 0, alone = 0;
  bool gathers = false, thins_out = false, is_ragged = false;
  for (BasicBlock* block : loop.blocks()) {
    if (divergence.is_divergent(block)) alone += kBranch;
    if (divergence.is_divergent(block) && loop.isLoopExiting(block)) {
      thins_out = true;
      is_ragged |= comes_from_own_data(cast<BranchInst>(block->getTerminator())->getCondition(), divergence);
    }
    for (Instruction& instruction : *block) {
      if (!allows_any_order(instruction)) return 0;
      if (isa<PHINode, CastInst>(instruction) || is_row_mark(instruction)) continue;
      ++alone;
      const bool is_varying = !instruction.getType()->isVoidTy() && divergence.shape(&instruction).is_varying();
      together += is_varying ? kVectorInstruction * divideCeil(width, unit.lanes()) : 1;
      const auto access = access_of(instruction);
      if (!access || divergence.shape(access->address()).is_uniform()) continue;
      if (!is_scattered(access->address(), layouts, width)) {
        // Lanes that go through memory side by side would each take long strides alone.
        if (!stride_in_loop(access->address(), loop).is_zero()) return 0;
      } else if (auto* load = dyn_cast<LoadInst>(&instruction)) {
        if (follows_earlier_trip(access->address(), loop)) return 0;
        together += width * (row_walk_of(*load) ? kTilePerLane : kGatherPerLane);
        gathers = true;
      }
    }
  }
  const unsigned lanes = gathers && thins_out ? together / alone : 0;
  // In ragged rows half of a gang is idle on average.
  if (is_ragged && lanes >= width / kAlwaysPart) return width;
  return lanes >= width / kLeastPart ? std::min(lanes, width / kAlwaysPart / 2) : 0;
}

/// Adds a way out at the loop's head, to this:
///
///     do {
///       first = is_first_lane()
///       if (first) { a copy of the loop, on of_first_lane() of all that it reads }
///     } while (!first)
///     go to the exit that the copy took
///
/// All in the copy is uniform, so widening leaves it scalar.
class Turns {
 public:
  Turns(const Loop& loop, const Divergence& divergence)
      : loop_(loop), header_(loop.getHeader()), builder_(header_->getContext()), blocks_(loop.getBlocks()) {
    loop.getUniqueExitBlocks(exits_);
    for (BasicBlock* block : concat<BasicBlock* const>(blocks_, exits_)) {
      for (Instruction& instruction : *block) {
        if (!loop.contains(block) && !isa<PHINode>(instruction)) break;
        for (Value* operand : instruction.operands()) {
          if (isa<Instruction>(operand) && !loop.contains(cast<Instruction>(operand)) &&
              !divergence.shape(operand).is_uniform()) {
            inputs_.insert(operand);
          }
        }
      }
    }
  }

  void add(unsigned most_lanes) {
    BasicBlock* before = new_block("turns");
    BasicBlock* turn = new_block("turn");
    BasicBlock* alone = new_block("alone");
    BasicBlock* done = new_block("turn.end");
    builder_.SetInsertPoint(turn);
    Value* is_first = ir::call(builder_, Primitive::IsFirstLane);
    builder_.CreateCondBr(is_first, alone, done);

    copy_loop(before, alone);
    IRBuilder<>(before).CreateBr(turn);
    builder_.SetInsertPoint(done);
    BasicBlock* after = new_block("turns.end");
    builder_.CreateCondBr(is_first, after, turn);
    join_exits(turn, done, after);

    BasicBlock* trip = header_->splitBasicBlock(header_->getFirstNonPHIIt());
    header_->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(header_);
    Value* are_few = builder_.CreateICmpULE(ir::call(builder_, Primitive::CountLanes), builder_.getInt32(most_lanes));
    builder_.CreateCondBr(are_few, before, trip);
  }

 private:
  BasicBlock* new_block(const char* name) {
    return BasicBlock::Create(header_->getContext(), name, header_->getParent());
  }

  Value* copy_of(Value* value) const {
    Value* copy = copies_.lookup(value);
    return copy ? copy : value;
  }

  void copy_loop(BasicBlock* before, BasicBlock* alone) {
    builder_.SetInsertPoint(alone);
    // Widening stores a vector where it is made, so that each turn loads only its own lane.
    const auto own = [&](Value* value) {
      return ir::call(builder_, Primitive::OfFirstLane, {IRBuilder<>(before).CreateFreeze(value)});
    };
    for (Value* input : inputs_) {
      auto* pointer = dyn_cast<IntToPtrInst>(input);
      copies_[input] = pointer ? builder_.CreateIntToPtr(own(pointer->getOperand(0)), pointer->getType()) : own(input);
    }
    SmallVector<BasicBlock*> copied;
    for (BasicBlock* block : blocks_)
      copies_[block] = copied.emplace_back(CloneBasicBlock(block, copies_, ".alone", header_->getParent()));
    remapInstructionsInBlocks(copied, copies_);
    for (PHINode& variable : header_->phis()) {
      auto* copy = cast<PHINode>(copy_of(&variable));
      copy->removeIncomingValue(loop_.getLoopPreheader());
      copy->addIncoming(own(&variable), alone);
    }
    builder_.CreateBr(cast<BasicBlock>(copy_of(header_)));

    for (BasicBlock* block : copied) {
      for (Instruction& instruction : make_early_inc_range(*block)) {
        if (is_row_mark(instruction)) {
          instruction.eraseFromParent();
        } else if (is_atomic(instruction) && !instruction.use_empty()) {
          builder_.SetInsertPoint(instruction.getNextNode());
          CallInst* result = ir::call(builder_, Primitive::OfFirstLane, {&instruction});
          instruction.replaceAllUsesWith(result);
          result->setArgOperand(0, &instruction);
        }
      }
    }
  }

  /// Leads each way out of the copy through `done`, and from `after` to where the loop's own way leads.
  void join_exits(BasicBlock* turn, BasicBlock* done, BasicBlock* after) {
    SmallVector<BasicBlock*> landings;
    for (BasicBlock* exit : exits_) {
      landings.push_back(new_block("alone.end"));
      IRBuilder<>(landings.back()).CreateBr(done);
      for (BasicBlock* block : blocks_)
        cast<BasicBlock>(copy_of(block))->getTerminator()->replaceSuccessorWith(exit, landings.back());
    }
    const auto carry = [&](Value* value, BasicBlock* landing) {
      // No lane leaves before its turn, so it need not be blended with anything.
      Value* unused = value->getType()->isIntegerTy(1) ? Constant::getNullValue(value->getType())
                                                       : PoisonValue::get(value->getType());
      PHINode* carried = PHINode::Create(value->getType(), landings.size() + 1, "", done->begin());
      carried->addIncoming(unused, turn);
      for (BasicBlock* each : landings)
        carried->addIncoming(each == landing ? value : Constant::getNullValue(value->getType()), each);
      return carried;
    };
    for (auto [exit, landing] : zip_equal(exits_, landings)) {
      for (PHINode& result : exit->phis()) {
        PHINode* copy = PHINode::Create(result.getType(), result.getNumIncomingValues(), "", landing->begin());
        for (auto [value, from] : zip_equal(result.incoming_values(), result.blocks()))
          copy->addIncoming(copy_of(value), cast<BasicBlock>(copy_of(from)));
        result.addIncoming(carry(copy, landing), after);
      }
      builder_.SetInsertPoint(after);
      if (exit == exits_.back()) {
        builder_.CreateBr(exit);
      } else {
        after = new_block("turns.end");
        builder_.CreateCondBr(carry(builder_.getTrue(), landing), exit, after);
      }
    }
  }

  const Loop& loop_;
  BasicBlock* header_;
  IRBuilder<> builder_;
  SmallVector<BasicBlock*> blocks_;
  SmallVector<BasicBlock*> exits_;
  /// What the loop reads from before it, and lanes do not share.
  SetVector<Value*> inputs_;
  ValueToValueMapTy copies_;
};

}  // namespace

bool finish_loops_alone(const Divergence& divergence, const Options& options) {
  if (!options.enabled(Optimization::LoneLanes)) return false;
  Layouts layouts(divergence, options);
  std::deque<std::pair<Turns, unsigned>> chosen;
  size_t copied = 0;
  for (const Loop* loop : divergence.order().loops().getLoopsInPreorder()) {
    if (!loop->isInnermost() || is_interleaved(*loop)) continue;
    const unsigned most_lanes = break_even(*loop, divergence, layouts, options.unit);
    if (most_lanes == 0) continue;
    for (const BasicBlock* block : loop->blocks()) copied += block->size();
    if (copied > kMaxCopiedInstructions) break;
    chosen.emplace_back(std::piecewise_construct, std::tie(*loop, divergence), std::tie(most_lanes));
  }
  for (auto& [turns, most_lanes] : chosen) turns.add(most_lanes);
  return !chosen.empty();
}

}  // namespace lockstep::simd
