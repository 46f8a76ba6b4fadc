#include "compiler/simd/guard/bounds.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "abi/cluster.h"
#include "compiler/simd/guard/guard.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using abi::Space;

constexpr auto kOutside = abi::Violation::Kind::Outside;

/// The values that an integer can take.
class Ranges {
 public:
  explicit Ranges(Function& kernel)
      : library_facts_(kernel.getParent()->getTargetTriple()),
        library_(library_facts_),
        assumptions_(kernel),
        dominators_(kernel),
        loops_(dominators_),
        evolution_(kernel, library_, assumptions_, dominators_, loops_) {}

  bool is_below(Value* value, const Instruction& where, uint64_t bound, int32_t displacement = 0) {
    const auto fits = [&](const ConstantRange& range) {
      return range.add(APInt(32, displacement, /*isSigned=*/true)).getUnsignedMax().ult(bound);
    };
    return fits(anywhere(value)) || fits(within(value, where.getParent(), kMostOperations));
  }

 private:
  static constexpr unsigned kMostOperations = 4, kMostBranches = 4;

  ConstantRange anywhere(Value* value) { return evolution_.getUnsignedRange(evolution_.getSCEV(value)); }

  /// Narrowed by the comparisons that lead to the block, as in `if (t < half) sums[t] += sums[t + half]`.
  ConstantRange within(Value* value, const BasicBlock* block, unsigned depth) {
    using namespace PatternMatch;
    ConstantRange range = anywhere(value);
    if (auto* operation = dyn_cast<BinaryOperator>(value); operation && depth > 0) {
      const auto operand = [&](unsigned index) { return within(operation->getOperand(index), block, depth - 1); };
      range = range.intersectWith(operand(0).binaryOp(operation->getOpcode(), operand(1)));
    }
    const DomTreeNode* node = dominators_.getNode(block);
    for (unsigned step = 0; step < kMostBranches && node && node->getIDom(); ++step, node = node->getIDom()) {
      const BasicBlock* before = node->getBlock()->getSinglePredecessor();
      CmpPredicate predicate;
      Value* other = nullptr;
      BasicBlock *if_true = nullptr, *if_false = nullptr;
      if (!before || !match(before->getTerminator(),
                            m_Br(m_c_ICmp(predicate, m_Specific(value), m_Value(other)), if_true, if_false)))
        continue;
      const auto holds =
          node->getBlock() == if_true ? ICmpInst::Predicate(predicate) : ICmpInst::getInversePredicate(predicate);
      range = range.intersectWith(ConstantRange::makeAllowedICmpRegion(holds, anywhere(other)));
    }
    return range;
  }

  TargetLibraryInfoImpl library_facts_;
  TargetLibraryInfo library_;
  AssumptionCache assumptions_;
  DominatorTree dominators_;
  LoopInfo loops_;
  ScalarEvolution evolution_;
};

/// A basic block's accesses to shared memory that differ by constants. Guarding the extremes guards them all.
struct Family {
  Instruction* first = nullptr;
  std::pair<int32_t, Instruction*> lowest, highest;
};

class BoundsGuarder {
 public:
  BoundsGuarder(Function& kernel, uint32_t dynamic_offset, abi::Translation translation)
      : kernel_(kernel),
        dynamic_offset_(dynamic_offset),
        asks_(translation == abi::Translation::Ask),
        has_generic_shared_(!calls_of(kernel, Primitive::SharedBase).empty()) {}

  bool run() {
    drop_proven_guards();
    for (BasicBlock& block : kernel_) {
      for (Instruction& instruction : block) {
        if (const auto access = access_of(instruction)) guard(instruction, *access);
      }
      for (const auto& [base, family] : std::exchange(families_, {})) guard(base, family);
    }
    return added_;
  }

 private:
  Ranges& ranges() { return ranges_ ? *ranges_ : ranges_.emplace(kernel_); }

  void drop_proven_guards() {
    for (CallInst* guard : calls_of(kernel_, Primitive::Guard)) {
      if (ranges().is_below(guard->getArgOperand(0), *guard, ir::constant_argument<uint32_t>(*guard, 1)))
        guard->eraseFromParent();
    }
  }

  Value* shared_limit(IRBuilder<>& builder) {
    added_ = true;
    Value* end = builder.CreateAdd(ir::call(builder, Primitive::DynamicSharedBytes),
                                   builder.getInt32(dynamic_offset_ + abi::kSharedGranule - 1));
    return builder.CreateAnd(end, -abi::kSharedGranule);
  }

  void guard(Instruction& instruction, const Access& access) {
    if (access.space() == Space::Shared) return add_to_family(instruction, access.address());
    IRBuilder<> builder(&instruction);
    if (access.space() == Space::Generic && has_generic_shared_) guard_generic(builder, instruction, access.address());
    if (asks_ && !abi::uses_offsets(access.space())) {
      ir::call(builder, Primitive::Reach, {access.address()});
      added_ = true;
    }
  }

  void guard_in_cluster(IRBuilder<>& builder, Instruction& instruction, Value* address, Value* ranks) {
    constexpr uint32_t kOffsets = (1U << abi::kSharedOffsetBits) - 1;
    const abi::Violation violation = violation_by(instruction, abi::Violation::Kind::InCluster);
    if (!violation.writes || violation.is_atomic) ranks = ir::call(builder, Primitive::PresentBlocks);
    Value* distance = builder.CreateSub(address, ir::call(builder, Primitive::ClusterBase));
    Value* is_near = builder.CreateICmpULE(builder.CreateAdd(distance, builder.getInt64(abi::kSharedMargin)),
                                           builder.getInt64(UINT32_MAX + abi::kSharedMargin));
    Value* place = builder.CreateTrunc(distance, builder.getInt32Ty());
    Value* rank = builder.CreateBinaryIntrinsic(Intrinsic::umin, builder.CreateLShr(place, abi::kSharedOffsetBits),
                                                builder.getInt32(abi::kMaxClusterBlocks));
    Value* is_good =
        builder.CreateAnd(builder.CreateIsNotNull(builder.CreateAnd(builder.CreateLShr(ranks, rank), 1)),
                          builder.CreateICmpULT(builder.CreateAnd(place, kOffsets), shared_limit(builder)));
    // Only a bad place makes the value more than 0.
    Value* if_bad = builder.CreateBinaryIntrinsic(Intrinsic::umax, place, builder.getInt32(1));
    add_guard(builder,
              builder.CreateSelect(builder.CreateAnd(is_near, builder.CreateNot(is_good)), if_bad, builder.getInt32(0)),
              builder.getInt32(1), violation);
  }

  void guard_generic(IRBuilder<>& builder, Instruction& instruction, Value* address) {
    if (Metadata* ranks = kernel_.getParent()->getModuleFlag(abi::kRanksFlag))
      return guard_in_cluster(builder, instruction, address, mdconst::extract<ConstantInt>(ranks));
    Value* offset = builder.CreateSub(address, ir::call(builder, Primitive::SharedBase));
    Value* is_near = builder.CreateICmpULT(builder.CreateAdd(offset, builder.getInt64(abi::kSharedMargin)),
                                           builder.getInt64(2 * abi::kSharedMargin));
    abi::Violation violation = violation_by(instruction, kOutside);
    violation.space = Space::Shared;
    add_guard(builder,
              builder.CreateSelect(is_near, builder.CreateTrunc(offset, builder.getInt32Ty()), builder.getInt32(0)),
              shared_limit(builder), violation);
  }

  void add_to_family(Instruction& instruction, Value* offset) {
    using namespace PatternMatch;
    if (ranges().is_below(offset, instruction, abi::shared_limit(dynamic_offset_, 0))) return;
    Value* base = nullptr;
    const APInt* constant = nullptr;
    const bool is_sum = match(offset, m_Add(m_Value(base), m_APInt(constant)));
    const std::pair member(is_sum ? static_cast<int32_t>(constant->getSExtValue()) : 0, &instruction);
    Family& family = families_[is_sum ? base : offset];
    if (!family.first) family = {&instruction, member, member};
    if (member.first < family.lowest.first) family.lowest = member;
    if (member.first > family.highest.first) family.highest = member;
  }

  /// An aligned access that starts below the limit also ends there.
  void guard(Value* base, const Family& family) {
    IRBuilder<> builder(family.first);
    Value* limit = shared_limit(builder);
    const auto guard_member = [&](const std::pair<int32_t, Instruction*>& member) {
      builder.SetCurrentDebugLocation(member.second->getDebugLoc());
      add_guard(builder, builder.CreateAdd(base, builder.getInt32(member.first)), limit,
                violation_by(*member.second, kOutside));
    };
    // The lowest can only fail alone by being negative.
    if (family.lowest != family.highest && !ranges().is_below(base, *family.first, INT32_MAX, family.lowest.first))
      guard_member(family.lowest);
    guard_member(family.highest);
  }

  Function& kernel_;
  uint32_t dynamic_offset_;
  bool asks_;
  bool has_generic_shared_;
  std::optional<Ranges> ranges_;
  MapVector<Value*, Family> families_;
  bool added_ = false;
};

}  // namespace

void guard_locals(Function& kernel, uint32_t local_bytes) {
  const uint32_t below = abi::slack_below_locals(local_bytes), bound = below + local_bytes + abi::kAboveStack;
  for (Instruction& instruction : instructions(kernel)) {
    const auto access = access_of(instruction);
    if (!access || access->space() != Space::Local) continue;
    IRBuilder<> builder(&instruction);
    Value* shifted =
        builder.CreateAdd(builder.CreateZExtOrTrunc(access->address(), builder.getInt32Ty()), builder.getInt32(below));
    if (const auto* known = dyn_cast<ConstantInt>(shifted); known && known->getZExtValue() < bound) continue;
    add_guard(builder, shifted, builder.getInt32(bound), violation_by(instruction, kOutside), below);
  }
}

bool guard_bounds(Function& kernel, uint32_t dynamic_shared_offset, abi::Translation translation) {
  return BoundsGuarder(kernel, dynamic_shared_offset, translation).run();
}

}  // namespace lockstep::simd
