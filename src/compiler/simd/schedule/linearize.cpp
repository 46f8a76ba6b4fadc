#include "compiler/simd/schedule/linearize.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <map>

#include "abi/named_barriers.h"
#include "compiler/simd/analysis/barriers.h"
#include "compiler/simd/optimize/prefetch.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

class Linearizer {
 public:
  Linearizer(Widener& widener, const Divergence& divergence, const Gangs& gangs)
      : widener_(widener),
        builder_(widener.builder),
        values_(widener.values),
        divergence_(divergence),
        prefetcher_(widener, divergence, gangs),
        is_alone_(gangs.max_gangs() == 1 && builder_.options().enabled(Optimization::UniformBarriers)),
        has_named_barriers_(any_of(instructions(*divergence.order().blocks().front()->getParent()), is_named_barrier)) {
  }

  std::vector<Suspension> run(BasicBlock* end) {
    const auto& blocks = divergence_.order().blocks();
    for (BasicBlock* block : blocks) {
      Turn& turn = turns_[block];
      turn.body = builder_.new_block(block->getName());
      turn.check = divergence_.may_be_empty(block) ? builder_.new_block() : turn.body;
      turn.equivalent = divergence_.order().equivalent(block);
      turn.mask = builder_.new_variable(builder_.mask_type());
      for (PHINode& phi : block->phis()) variables_[&phi] = builder_.new_variable(values_.stored_type(&phi));
      clear(block);
    }
    builder_.CreateBr(turns_[blocks.front()].body);
    for (BasicBlock* block : blocks) {
      if (divergence_.may_be_empty(block)) emit_check(block);
      emit_body(block, end);
    }
    return std::move(suspensions_);
  }

 private:
  struct Turn {
    /// Passes the turn on if the block has no lanes.
    BasicBlock* check;
    BasicBlock* body;
    /// The lanes that have come to the block.
    AllocaInst* mask;
    /// Those lanes again, where they come by one edge only. LLVM has not folded the variable yet when we need to know.
    Value* sole_mask = nullptr;
    /// Or where they are those of an earlier block, whose mask may be the same on every trip of a loop.
    const BasicBlock* equivalent = nullptr;
    Value* active = nullptr;
  };

  Value* load(AllocaInst* variable) { return builder_.CreateLoad(variable->getAllocatedType(), variable); }

  /// Also ends the life of the phis' variables, which would otherwise seem to last round enclosing loops.
  void clear(BasicBlock* block) {
    builder_.CreateStore(builder_.mask_of(0), turns_[block].mask);
    for (PHINode& phi : block->phis()) {
      Type* type = variables_[&phi]->getAllocatedType();
      builder_.CreateStore(phi.getType()->isIntegerTy(1) ? Constant::getNullValue(type) : UndefValue::get(type),
                           variables_[&phi]);
    }
  }

  void emit_check(BasicBlock* block) {
    const Turn& turn = turns_[block];
    BasicBlock* skip = builder_.new_block();
    builder_.SetInsertPoint(turn.check);
    builder_.CreateCondBr(turn.equivalent ? builder_.getTrue() : builder_.CreateIsNotNull(load(turn.mask)), turn.body,
                          skip);
    builder_.SetInsertPoint(skip);
    clear(block);
    builder_.CreateBr(turns_[divergence_.next(block, {})].check);
  }

  void emit_body(BasicBlock* block, BasicBlock* end) {
    Turn& turn = turns_[block];
    builder_.SetInsertPoint(turn.body);
    values_.forget_flags();
    if (divergence_.waiting(block).empty()) {
      widener_.mask = builder_.all_lanes();
    } else if (turn.equivalent) {
      widener_.mask = turns_[turn.equivalent].active;
    } else {
      widener_.mask = turn.sole_mask ? turn.sole_mask : load(turn.mask);
    }
    turn.active = widener_.mask;
    for (PHINode& phi : block->phis()) values_.set(&phi, load(variables_[&phi]));
    clear(block);
    for (Instruction& instruction : make_range(block->getFirstNonPHIIt(), block->end())) {
      builder_.SetCurrentDebugLocation(instruction.getDebugLoc());
      if (isa<ReturnInst>(instruction)) {
        if (has_named_barriers_) meet(abi::Meeting::Exit, zero(), zero(), zero());
        builder_.CreateBr(end);
      } else if (auto* branch = dyn_cast<BranchInst>(&instruction)) {
        emit_branch(*branch);
      } else if (is_barrier(instruction)) {
        has_named_barriers_ ? emit_named_barrier(instruction) : emit_barrier(instruction);
      } else if (is(&instruction, Primitive::Yield)) {
        suspend(ir::constant_argument<abi::Stop>(cast<CallInst>(instruction), 0));
      } else {
        prefetcher_.emit(instruction);
        widener_.widen(instruction);
      }
    }
  }

  void suspend(abi::Stop stop) {
    suspensions_.push_back({stop, builder_.GetInsertBlock(), builder_.new_block("resume")});
    builder_.CreateBr(suspensions_.back().resume);
    builder_.SetInsertPoint(suspensions_.back().resume);
  }

  Value* count_votes(Instruction& barrier) {
    return builder_.count_lanes(builder_.CreateAnd(values_.mask(barrier.getOperand(2)), widener_.mask));
  }

  void emit_barrier(Instruction& barrier) {
    if (is_alone_) return values_.set(&barrier, count_votes(barrier));
    if (barrier.use_empty()) return suspend(abi::Stop::Barrier);
    const auto read = [&](size_t field) {
      return builder_.in_state(builder_.CreateLoad(builder_.getInt32Ty(), builder_.context_field(field)));
    };
    constexpr size_t kVotes = offsetof(abi::BlockContext, barrier_votes);
    Value* votes = count_votes(barrier);
    builder_.in_state(builder_.CreateStore(builder_.CreateAdd(read(kVotes), votes), builder_.context_field(kVotes)));
    suspend(abi::Stop::Barrier);
    suspensions_.back().votes = true;
    values_.set(&barrier, read(offsetof(abi::BlockContext, barrier_result)));
  }

  Value* zero() { return builder_.getInt32(0); }
  Value* named_barriers() {
    return builder_.load_context(builder_.getPtrTy(), offsetof(abi::BlockContext, named_barriers));
  }

  void meet(abi::Meeting meeting, Value* id, Value* threads, Value* votes) {
    Type* word = builder_.getInt32Ty();
    const FunctionCallee host = builder_.function().getParent()->getOrInsertFunction(
        abi::kMeetSymbol, builder_.getVoidTy(), builder_.getPtrTy(), word, word, word, word, word);
    builder_.CreateCall(host, {named_barriers(), widener_.column, builder_.getInt32(static_cast<uint32_t>(meeting)), id,
                               threads, votes});
  }

  /// The gang is a warp. It tells the host, and polls until that lets it go on.
  void emit_named_barrier(Instruction& barrier) {
    const auto operand = [&](unsigned index) {
      Value* value = values_.scalar_or_vector(barrier.getOperand(index));
      return value->getType()->isVectorTy() ? builder_.CreateExtractElement(value, builder_.first_lane(widener_.mask))
                                            : value;
    };
    const bool waits = is(&barrier, Primitive::Barrier);
    meet(waits ? abi::Meeting::Wait : abi::Meeting::Arrive, operand(0), operand(1),
         waits ? count_votes(barrier) : zero());
    if (!waits) return;
    const auto read = [&](size_t field, Value* index) {
      Type* word = builder_.getInt32Ty();
      return builder_.in_state(
          builder_.CreateLoad(word, builder_.CreateGEP(word, builder_.at(named_barriers(), field), index)));
    };
    BasicBlock *test = builder_.new_block("test"), *wait = builder_.new_block("wait"), *after = builder_.new_block();
    builder_.CreateBr(test);
    builder_.SetInsertPoint(test);
    Value* blocked = builder_.CreateLShr(read(offsetof(abi::NamedBarriers, blocked), zero()), widener_.column);
    builder_.CreateCondBr(builder_.CreateTrunc(blocked, builder_.getInt1Ty()), wait, after);
    builder_.SetInsertPoint(wait);
    suspend(abi::Stop::Poll);
    builder_.CreateBr(test);
    builder_.SetInsertPoint(after);
    values_.set(&barrier, read(offsetof(abi::NamedBarriers, votes), widener_.column));
  }

  /// Moves the lanes along the edge, with their values for its phis.
  void send(BasicBlock* from, BasicBlock* to, Value* lanes) {
    Turn& turn = turns_[to];
    const bool merges = divergence_.merges(from, to);
    const LoopInfo& loops = divergence_.order().loops();
    if (to->getSinglePredecessor() && loops.getLoopFor(from) == loops.getLoopFor(to) && !merges) turn.sole_mask = lanes;
    Value* earlier = merges ? load(turn.mask) : nullptr;
    builder_.CreateStore(merges ? builder_.CreateOr(earlier, lanes) : lanes, turn.mask);
    const auto assign = [&](Value* mask) {
      for (PHINode& phi : to->phis()) {
        Value* value = values_.as_stored_by(phi.getIncomingValueForBlock(from), &phi);
        builder_.CreateStore(builder_.blend(mask, value, load(variables_[&phi])), variables_[&phi]);
      }
    };
    const auto assign_all = [&] { assign(builder_.all_lanes()); };
    if (!merges || to->phis().empty()) return assign_all();
    if (builder_.unit().mask_registers) return assign(lanes);
    // The first lanes to come have no others' values to keep.
    builder_.branch(builder_.CreateIsNull(earlier), GangBuilder::Odds::Even, assign_all, [&] { assign(lanes); });
  }

  void follow(BasicBlock* from, BasicBlock* to) {
    send(from, to, widener_.mask);
    BasicBlock* next = divergence_.next(from, to);
    builder_.CreateBr(next == to ? turns_[to].body : turns_[next].check);
  }

  void emit_branch(BranchInst& branch) {
    BasicBlock* from = branch.getParent();
    if (branch.isUnconditional()) return follow(from, branch.getSuccessor(0));
    if (divergence_.is_divergent(from)) return part_lanes(branch);
    const std::array<BasicBlock*, 2> edges = {builder_.new_block(), builder_.new_block()};
    builder_.CreateCondBr(values_.scalar(branch.getCondition()), edges[0], edges[1]);
    for (unsigned side = 0; side < 2; ++side) {
      builder_.SetInsertPoint(edges[side]);
      follow(from, branch.getSuccessor(side));
    }
  }

  void part_lanes(BranchInst& branch) {
    BasicBlock* from = branch.getParent();
    const std::array<BasicBlock*, 2> targets = {branch.getSuccessor(0), branch.getSuccessor(1)};
    Value* taken = builder_.CreateAnd(values_.mask(branch.getCondition()), widener_.mask);
    const Loop* loop = divergence_.order().loops().getLoopFor(from);
    for (unsigned side = 0; side < 2; ++side) {
      Value* lanes = side == 0 ? taken : builder_.CreateXor(taken, widener_.mask);
      if (loop && !loop->contains(targets[side]) && !targets[side]->phis().empty()) {
        // In most trips no lane leaves, and then the blends can be skipped.
        builder_.branch(
            builder_.CreateIsNull(lanes), GangBuilder::Odds::Likely, [] {}, [&] { send(from, targets[side], lanes); });
      } else {
        send(from, targets[side], lanes);
      }
    }
    builder_.CreateBr(turns_[divergence_.next(from, targets)].check);
  }

  Widener& widener_;
  GangBuilder& builder_;
  LaneValues& values_;
  const Divergence& divergence_;
  Prefetcher prefetcher_;
  /// The gang is the whole block, so it need not stop at a barrier.
  bool is_alone_;
  bool has_named_barriers_;
  std::map<const BasicBlock*, Turn> turns_;
  DenseMap<const PHINode*, AllocaInst*> variables_;
  std::vector<Suspension> suspensions_;
};

}  // namespace

std::vector<Suspension> linearize(Widener& widener, const Divergence& divergence, const Gangs& gangs, BasicBlock* end) {
  return Linearizer(widener, divergence, gangs).run(end);
}

}  // namespace lockstep::simd
