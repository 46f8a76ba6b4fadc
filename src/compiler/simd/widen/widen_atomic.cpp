// Lanes take effect in ascending order, as on a GPU.
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <deque>

#include "compiler/simd/widen/address.h"
#include "compiler/simd/widen/atomics.h"
#include "compiler/simd/widen/translation.h"
#include "compiler/simd/widen/widen_deferred.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

Intrinsic::ID reduction_for(AtomicRMWInst::BinOp operation) {
  switch (operation) {
    case AtomicRMWInst::Add: return Intrinsic::vector_reduce_add;
    case AtomicRMWInst::And: return Intrinsic::vector_reduce_and;
    case AtomicRMWInst::Or: return Intrinsic::vector_reduce_or;
    case AtomicRMWInst::Xor: return Intrinsic::vector_reduce_xor;
    case AtomicRMWInst::Min: return Intrinsic::vector_reduce_smin;
    case AtomicRMWInst::Max: return Intrinsic::vector_reduce_smax;
    case AtomicRMWInst::UMin: return Intrinsic::vector_reduce_umin;
    case AtomicRMWInst::UMax: return Intrinsic::vector_reduce_umax;
    default: return Intrinsic::not_intrinsic;
  }
}

class AtomicWidener {
 public:
  AtomicWidener(Widener& widener, Instruction& atomic)
      : widener_(widener), builder_(widener.builder), atomic_(atomic), address_(widener, atomic) {}

  void emit() {
    const bool combine = address_.is_uniform() && builder_.options().enabled(Optimization::CombineAtomics);
    if (combine && atomic_.use_empty() && apply_once()) return;
    if (is_deferred()) return defer(widener_.mask, widener_.values.scalar_or_vector(atomic_.getOperand(1)));
    for (Value* operand : atomic_operands(atomic_))
      operands_.emplace_back(builder_, widener_.values.scalar_or_vector(operand));
    if (!atomic_.use_empty()) results_.emplace(builder_, atomic_.getType());
    if (combine && !address_.is_private()) {
      all_in_one_swap();
    } else if (address_.is_private() && !address_.layout()) {
      address_.note("atomic scatter");
      const Address::Indexed indexed = address_.indexed();
      const auto one = [&](Value* lane, Value* index) {
        keep(lane, perform(address_.pointer(indexed, index), operands_of(lane)));
      };
      Value* lanes = is_count() ? count_crowd(indexed) : widener_.mask;
      builder_.branch(
          builder_.CreateIsNotNull(lanes), GangBuilder::Odds::Likely,
          [&] { builder_.for_each_index(lanes, indexed.index, one, GangBuilder::Order::Ascending); }, [] {});
    } else {
      if (!address_.layout()) address_.note("atomic scatter");
      address_.for_each([&](Value* lane, Value* pointer) { keep(lane, perform(pointer, operands_of(lane))); });
    }
    if (results_) widener_.values.set(&atomic_, results_->vector());
  }

 private:
  bool is_deferred() const { return widener_.deferral.atomics.contains(&atomic_); }

  void defer(Value* lanes, Value* operand) {
    Value* address = widener_.values.scalar_or_vector(access_of(atomic_)->address());
    defer_atomic(builder_, atomic_, lanes, translate(builder_, address, widener_.translation), operand);
  }

  SmallVector<Value*, 2> operands_of(Value* lane) const {
    SmallVector<Value*, 2> scalars;
    for (const auto& operand : operands_) scalars.push_back(operand.get(lane));
    return scalars;
  }

  void keep(Value* lane, Value* old) const {
    if (results_) results_->set(lane, old);
  }

  Value* perform(Value* pointer, ArrayRef<Value*> operands) {
    if (!address_.is_private()) return emit_atomic(builder_, atomic_, pointer, operands);
    // A block stays on one core.
    Value* old = address_.load(atomic_.getType(), pointer);
    address_.store(atomic_result(builder_, atomic_, old, operands), pointer);
    return old;
  }

  /// The one operand that has the effect of all lanes', if the operation is associative.
  Value* combined_operand(AtomicRMWInst& update) {
    const Intrinsic::ID reduction = reduction_for(update.getOperation());
    if (reduction == Intrinsic::not_intrinsic) return nullptr;
    Value* term = widener_.values.scalar_or_vector(update.getValOperand());
    if (reduction == Intrinsic::vector_reduce_add && !term->getType()->isVectorTy())
      return builder_.CreateMul(term, builder_.CreateZExtOrTrunc(builder_.count_lanes(widener_.mask), term->getType()));
    Value* neutral = builder_.splat(getReductionIdentity(reduction, update.getType(), {}));
    return builder_.CreateUnaryIntrinsic(
        reduction, builder_.blend(widener_.mask, widener_.values.vector(update.getValOperand()), neutral));
  }

  bool apply_once() {
    auto* update = dyn_cast<AtomicRMWInst>(&atomic_);
    Value* sum = update ? combined_operand(*update) : nullptr;
    if (!sum) return false;
    if (is_deferred()) {
      defer(builder_.mask_of(1), sum);
    } else {
      perform(address_.lane_pointer(0), sum);
    }
    return true;
  }

  bool is_count() const {
    const auto* update = dyn_cast<AtomicRMWInst>(&atomic_);
    return update && update->getOperation() == AtomicRMWInst::Add && atomic_.use_empty() &&
           widener_.values.shape(update->getValOperand()).is_uniform() &&
           builder_.options().enabled(Optimization::CombineAtomics);
  }

  /// Additions to one place wait for each other. If many of the first lanes are at lane 0's, as in a skewed histogram,
  /// adds for all that are there at once. Returns the other lanes.
  Value* count_crowd(const Address::Indexed& indexed) {
    constexpr unsigned kSampledLanes = 8, kCrowd = 5;
    if (builder_.width() < kSampledLanes) return widener_.mask;
    Value* index = builder_.CreateFreeze(indexed.index);
    Value* place = builder_.CreateExtractElement(index, uint64_t{0});
    const auto lanes_there = [&](unsigned count) {
      Value* part = builder_.pick(index, count, [](unsigned lane) { return static_cast<int>(lane); });
      Value* bits = builder_.CreateBitCast(builder_.CreateICmpEQ(part, builder_.CreateVectorSplat(count, place)),
                                           builder_.getIntNTy(count));
      return builder_.CreateAnd(builder_.CreateZExt(bits, builder_.mask_type()), widener_.mask);
    };
    const auto add_together = [&] {
      Value* crowd = lanes_there(builder_.width());
      Value* count = builder_.CreateZExtOrTrunc(builder_.count_lanes(crowd), atomic_.getType());
      perform(address_.pointer(indexed, place),
              builder_.CreateMul(widener_.values.scalar(atomic_.getOperand(1)), count));
      return builder_.CreateXor(widener_.mask, crowd);
    };
    Value* is_crowded =
        builder_.CreateICmpUGE(builder_.count_lanes(lanes_there(kSampledLanes)), builder_.getInt32(kCrowd));
    return builder_.choose(is_crowded, GangBuilder::Odds::Even, add_together, [&] { return widener_.mask; });
  }

  void all_in_one_swap() {
    AllocaInst* current = builder_.new_variable(atomic_.getType());
    swap_until_done(builder_, address_.lane_pointer(0), atomic_.getType(), [&](Value* found) {
      builder_.CreateStore(found, current);
      builder_.for_each_lane(widener_.mask, [&](Value* lane) {
        Value* old = builder_.CreateLoad(atomic_.getType(), current);
        keep(lane, old);
        builder_.CreateStore(atomic_result(builder_, atomic_, old, operands_of(lane)), current);
      });
      return builder_.CreateLoad(atomic_.getType(), current);
    });
  }

  Widener& widener_;
  GangBuilder& builder_;
  Instruction& atomic_;
  Address address_;
  std::deque<GangBuilder::Scratch> operands_;
  std::optional<GangBuilder::Scratch> results_;
};

}  // namespace

void widen_atomic(Widener& widener, Instruction& atomic) { AtomicWidener(widener, atomic).emit(); }

}  // namespace lockstep::simd
