#include "compiler/simd/widen/layout.h"

#include <llvm/IR/IntrinsicInst.h>

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr unsigned kMaxDepth = 24;
/// Keeps sums and differences of offsets from overflowing.
constexpr int64_t kMaxOffset = int64_t{1} << 60;

bool is_signed(const Instruction& instruction) {
  if (const auto* extreme = dyn_cast<MinMaxIntrinsic>(&instruction)) return extreme->isSigned();
  const unsigned opcode = instruction.getOpcode();
  return opcode == Instruction::SExt || opcode == Instruction::AShr || opcode == Instruction::SDiv ||
         opcode == Instruction::SRem;
}

/// Splits the lanes so that those in a group are `alike`.
Layout regroup(unsigned width, function_ref<bool(unsigned, unsigned)> alike, function_ref<uint64_t(unsigned)> offset,
               unsigned bits) {
  Layout layout;
  for (unsigned lane = 0; lane < width; ++lane) {
    unsigned leader = 0;
    while (!alike(leader, lane)) ++leader;
    layout.leaders.push_back(leader);
    layout.offsets.push_back(SignExtend64(offset(lane) - offset(leader), bits));
  }
  return layout;
}

class Deriver {
 public:
  Deriver(Instruction& instruction, ArrayRef<Layout> operands, const Divergence& divergence)
      : instruction_(instruction), operands_(operands), divergence_(divergence) {}

  Layout derive() const {
    const auto a = [&](unsigned lane) -> uint64_t { return operands_[0].offsets[lane]; };
    const auto b = [&](unsigned lane) -> uint64_t { return operands_[1].offsets[lane]; };
    const auto* constant = operands_.size() == 2 ? dyn_cast<ConstantInt>(instruction_.getOperand(1)) : nullptr;
    const uint64_t c = constant ? constant->getZExtValue() : 0;
    const unsigned bits = instruction_.getOperand(0)->getType()->getScalarSizeInBits();
    switch (instruction_.getOpcode()) {
      case Instruction::Add: return linear([&](unsigned lane) { return a(lane) + b(lane); });
      case Instruction::Sub: return linear([&](unsigned lane) { return a(lane) - b(lane); });
      case Instruction::Freeze:
      case Instruction::Trunc: return linear(a);
      case Instruction::SExt:
      case Instruction::ZExt: return assumed(a, 1, bits);
      case Instruction::Mul: return constant ? linear([&](unsigned lane) { return a(lane) * c; }) : opaque();
      case Instruction::Xor:
        return constant && constant->isMinusOne() ? linear([&](unsigned lane) { return -a(lane); }) : opaque();
      case Instruction::Shl:
        return constant && c < bits ? linear([&](unsigned lane) { return a(lane) << c; }) : opaque();
      case Instruction::LShr:
      case Instruction::AShr:
        if (!constant || c >= bits) return opaque();
        return assumed([&](unsigned lane) { return operands_[0].offsets[lane] >> c; }, uint64_t{1} << c, bits);
      case Instruction::And:
        if (!isShiftedMask_64(c)) return opaque();
        return assumed(a, c & -c, bit_width(c));
      default: break;
    }
    // A clamp to a uniform bound matters only at the edges of the data.
    const bool clamps =
        isa<MinMaxIntrinsic>(instruction_) && divergence_.shape(instruction_.getOperand(1)).is_uniform();
    return clamps ? assumed(a, 1, bits) : opaque();
  }

 private:
  bool same_groups(unsigned first, unsigned second) const {
    return all_of(operands_, [&](const Layout& each) { return each.leaders[first] == each.leaders[second]; });
  }

  Layout make(function_ref<bool(unsigned, unsigned)> alike, function_ref<uint64_t(unsigned)> offset) const {
    Layout layout = regroup(divergence_.width(), alike, offset, instruction_.getType()->getIntegerBitWidth());
    for (const Layout& operand : operands_) {
      for (Instruction* assumption : operand.assumptions) {
        if (!is_contained(layout.assumptions, assumption)) layout.assumptions.push_back(assumption);
      }
    }
    return layout;
  }

  Layout linear(function_ref<uint64_t(unsigned)> offset) const {
    return make([&](unsigned first, unsigned second) { return same_groups(first, second); }, offset);
  }

  /// Any operation gives equal results for equal operands.
  Layout opaque() const {
    const auto equal = [&](unsigned first, unsigned second) {
      return same_groups(first, second) &&
             all_of(operands_, [&](const Layout& each) { return each.offsets[first] == each.offsets[second]; });
    };
    return make(equal, [](unsigned) { return 0; });
  }

  /// For an operation that keeps distances that are multiples of `unit`, except near the end of a range of `bits` bits.
  Layout assumed(function_ref<uint64_t(unsigned)> offset, uint64_t unit, unsigned bits) const {
    // In a range of only a few gangs the test would fail too often to be worth making.
    constexpr unsigned kHeadroomBits = 3;
    const Layout& input = operands_[0];
    int64_t span = 0;
    for (const Layout::Group& group : input.groups()) span = std::max(span, input.span(group));
    if (span == 0 || bit_width<uint64_t>(span) + kHeadroomBits > bits ||
        any_of(input.offsets, [&](uint64_t each) { return each % unit != 0; })) {
      return opaque();
    }
    Layout layout = linear(offset);
    layout.assumptions.push_back(&instruction_);
    return layout;
  }

  Instruction& instruction_;
  ArrayRef<Layout> operands_;
  const Divergence& divergence_;
};

/// It can be evaluated for any lane, active or not.
bool is_total(const Instruction& instruction) {
  if (instruction.isIntDivRem()) {
    const auto* divisor = dyn_cast<ConstantInt>(instruction.getOperand(1));
    return divisor && !divisor->isZero() && !divisor->isMinusOne();
  }
  return isa<BinaryOperator, CastInst, ICmpInst, SelectInst, FreezeInst, MinMaxIntrinsic>(instruction);
}

}  // namespace

SmallVector<Layout::Group, 2> Layout::groups() const {
  SmallVector<Group, 2> found;
  SmallVector<unsigned, 32> group_of(leaders.size());
  for (unsigned lane = 0; lane < leaders.size(); ++lane) {
    if (leaders[lane] == lane) {
      group_of[lane] = found.size();
      found.push_back({lane, lane, 0});
    }
    Group& group = found[group_of[leaders[lane]]];
    group.lanes |= uint64_t{1} << lane;
    if (offsets[lane] < offsets[group.lowest]) group.lowest = lane;
    if (offsets[lane] > offsets[group.highest]) group.highest = lane;
  }
  return found;
}

SmallVector<unsigned> Layout::by_value(unsigned first, unsigned count) const {
  SmallVector<unsigned> lanes = to_vector(seq(first, first + count));
  sort(lanes, [&](unsigned a, unsigned b) {
    return std::tie(leaders[a], offsets[a], a) < std::tie(leaders[b], offsets[b], b);
  });
  return lanes;
}

std::optional<Layout> Layouts::find(Value* value, unsigned depth) {
  if (!value->getType()->isIntegerTy() || value->getType()->getIntegerBitWidth() > 64) return std::nullopt;
  if (const auto entry = known_.find(value); entry != known_.end()) return entry->second;
  std::optional<Layout> layout;
  if (const Shape shape = divergence_.shape(value); !shape.is_varying()) {
    layout = regroup(
        divergence_.width(), [](auto, auto) { return true; }, [&](unsigned lane) { return shape.offset(lane); }, 64);
  } else if (depth < kMaxDepth && options_.enabled(Optimization::Layouts)) {
    layout = derive(*cast<Instruction>(value), depth);
  }
  const auto is_far = [](int64_t offset) { return offset > kMaxOffset || offset < -kMaxOffset; };
  if (layout && any_of(layout->offsets, is_far)) layout.reset();
  return known_[value] = layout;
}

std::optional<Layout> Layouts::derive(Instruction& instruction, unsigned depth) {
  if (!is_total(instruction)) return std::nullopt;
  SmallVector<Layout, 3> operands;
  for (Value* operand : inputs(instruction)) {
    std::optional<Layout> layout = find(operand, depth + 1);
    if (!layout) return std::nullopt;
    operands.push_back(std::move(*layout));
  }
  return Deriver(instruction, operands, divergence_).derive();
}

Value* Layouts::holds(const Layout& layout, GangBuilder& builder, LaneValues& values) {
  Value* all = builder.getTrue();
  const auto require = [&](Value* condition) { all = builder.CreateAnd(condition, all); };
  for (Instruction* operation : layout.assumptions) {
    Value* input = operation->getOperand(0);
    const Layout before = *of(input);
    const Layout after = *of(operation);
    const unsigned bits = input->getType()->getIntegerBitWidth();
    for (const Layout::Group& group : before.groups()) {
      const int64_t span = before.span(group);
      if (span == 0) continue;
      Value* low = values.lane(input, builder.getInt32(group.lowest));
      require(is_signed(*operation) ? builder.CreateICmpSLE(low, builder.getInt(APInt::getSignedMaxValue(bits) - span))
                                    : builder.CreateICmpULE(low, builder.getInt(APInt::getMaxValue(bits) - span)));
      if (isa<CastInst>(operation) || operation->isShift()) continue;
      // The operation can only lose distance, so if the ends keep theirs then all lanes between do.
      Value* other = values.scalar(operation->getOperand(1));
      Value* high = builder.CreateAdd(low, ConstantInt::get(input->getType(), span));
      Value* distance =
          builder.CreateSub(values.apply(*operation, {high, other}), values.apply(*operation, {low, other}));
      require(builder.CreateICmpEQ(
          distance, ConstantInt::get(input->getType(), after.offsets[group.highest] - after.offsets[group.lowest])));
    }
  }
  return all;
}

}  // namespace lockstep::simd
