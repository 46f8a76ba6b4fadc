#include "compiler/simd/analysis/strides.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/simd/analysis/instructions.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr unsigned kMaxDepth = 32;
constexpr size_t kMaxTerms = 4;
/// A mask this long only aligns an index, and does not wrap it.
constexpr unsigned kIndexBits = 20;

uint64_t low_word(const ConstantInt& constant) { return constant.getValue().sextOrTrunc(64).getZExtValue(); }

Stride irregular() { return {.irregular = true}; }

Stride sum(Stride a, const Stride& b) {
  if (a.irregular || b.irregular || a.terms.size() + b.terms.size() > kMaxTerms) return irregular();
  a.amount += static_cast<uint64_t>(b.amount);
  a.terms.append(b.terms);
  return a;
}

Stride times(Stride stride, uint64_t factor) {
  stride.amount *= factor;
  for (Stride::Term& term : stride.terms) term.constant *= factor;
  return stride;
}

Stride times(Stride stride, Value* factor) {
  if (const auto* constant = dyn_cast<ConstantInt>(factor)) return times(stride, low_word(*constant));
  if (stride.amount != 0) stride.terms.push_back({.constant = std::exchange(stride.amount, 0)});
  for (Stride::Term& term : stride.terms) term.factors.push_back(factor);
  return stride;
}

Stride shifted_right(Stride stride, unsigned bits) {
  stride.amount >>= bits;
  for (Stride::Term& term : stride.terms) {
    if (countr_zero<uint64_t>(term.constant) < static_cast<int>(bits)) return irregular();
    term.constant >>= bits;
  }
  return stride;
}

/// Differentiates an expression. `seed` gives the stride of the values that it knows.
class Differentiator {
 public:
  using Seed = function_ref<std::optional<Stride>(const Instruction&)>;
  explicit Differentiator(Seed seed) : seed_(seed) {}

  Stride of(const Value* value, unsigned depth = 0) {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction) return {};
    // A value met again on the way to itself adds nothing.
    if (const auto [entry, added] = known_.try_emplace(value); !added) return entry->second;
    const auto seeded = seed_(*instruction);
    const Stride stride = seeded ? *seeded : depth < kMaxDepth ? derive(*instruction, depth + 1) : irregular();
    return known_[value] = stride;
  }

 private:
  Stride derive(const Instruction& instruction, unsigned depth) {
    const auto operand = [&](unsigned index) { return of(instruction.getOperand(index), depth); };
    const auto* constant = instruction.isBinaryOp() ? dyn_cast<ConstantInt>(instruction.getOperand(1)) : nullptr;
    switch (instruction.getOpcode()) {
      case Instruction::Or:
      case Instruction::Add: return sum(operand(0), operand(1));
      case Instruction::Sub: return sum(operand(0), times(operand(1), ~uint64_t{0}));
      case Instruction::Freeze:
      case Instruction::Trunc:
      case Instruction::SExt:
      case Instruction::ZExt: return operand(0);
      case Instruction::Mul:
        if (operand(1).is_zero()) return times(operand(0), instruction.getOperand(1));
        if (operand(0).is_zero()) return times(operand(1), instruction.getOperand(0));
        break;
      case Instruction::Shl:
        if (constant) return times(operand(0), uint64_t{1} << constant->getLimitedValue(63));
        break;
      case Instruction::LShr:
      case Instruction::AShr:
        if (constant) return shifted_right(operand(0), constant->getLimitedValue(63));
        break;
      case Instruction::Xor:
        if (constant && constant->isMinusOne()) return times(operand(0), ~uint64_t{0});
        break;
      case Instruction::And:
        if (constant && constant->getValue().getActiveBits() >= kIndexBits) return operand(0);
        break;
      case Instruction::PHI:
        for (unsigned i = 0; i < instruction.getNumOperands(); ++i) {
          if (!operand(i).is_zero()) return operand(i);
        }
        break;
      default: break;
    }
    if (isa<MinMaxIntrinsic>(instruction) && operand(1).is_zero()) return operand(0);
    const auto stays = [&](unsigned index) { return operand(index).is_zero(); };
    return all_of(seq(instruction.getNumOperands()), stays) ? Stride{} : irregular();
  }

  Seed seed_;
  DenseMap<const Value*, Stride> known_;
};

Stride step_of(const PHINode& variable, const Loop& loop) {
  Stride step;
  for (const Value* value = variable.getIncomingValueForBlock(loop.getLoopLatch()); value != &variable;) {
    const auto* add = dyn_cast<BinaryOperator>(value);
    if (!add || add->getOpcode() != Instruction::Add) return irregular();
    const unsigned fixed = loop.isLoopInvariant(add->getOperand(0)) ? 0 : 1;
    if (!loop.isLoopInvariant(add->getOperand(fixed))) return irregular();
    step = sum(step, times(Stride{.amount = 1}, add->getOperand(fixed)));
    value = add->getOperand(1 - fixed);
  }
  return step;
}

Stride stride_along(const Value* value, Primitive index, unsigned axis) {
  const auto seed = [&](const Instruction& instruction) -> std::optional<Stride> {
    if (!is(&instruction, index)) return std::nullopt;
    return Stride{.amount = ir::constant_argument<unsigned>(cast<CallInst>(instruction), 0) == axis};
  };
  return Differentiator(seed).of(value);
}

}  // namespace

Stride stride_in_loop(const Value* value, const Loop& loop) {
  const auto seed = [&](const Instruction& instruction) -> std::optional<Stride> {
    if (!loop.contains(&instruction)) return Stride{};
    const auto* phi = dyn_cast<PHINode>(&instruction);
    if (phi && phi->getParent() == loop.getHeader()) return step_of(*phi, loop);
    return std::nullopt;
  };
  return Differentiator(seed).of(value);
}

Stride stride_between_blocks(const Value* value) { return stride_along(value, Primitive::BlockIndex, 0); }

Stride stride_between_threads(const Value* value, unsigned axis) {
  return stride_along(value, Primitive::ThreadIndex, axis);
}

bool differs_between_gangs(const Value* value, bool rows) {
  const auto seed = [&](const Instruction& instruction) -> std::optional<Stride> {
    if (!is(&instruction, rows ? Primitive::GangRow : Primitive::GangColumn)) return std::nullopt;
    return irregular();
  };
  return !Differentiator(seed).of(value).is_zero();
}

uint64_t Sampler::of(const Value* value, unsigned depth) {
  if (const auto* constant = dyn_cast<ConstantInt>(value)) return low_word(*constant);
  if (const auto [entry, added] = known_.try_emplace(value, random_()); !added) return entry->second;
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || depth == kMaxDepth) return known_[value];
  const auto operand = [&](unsigned index) { return of(instruction->getOperand(index), depth + 1); };
  const auto keep = [&](uint64_t sample) { return known_[value] = sample; };
  if (const auto* phi = dyn_cast<PHINode>(instruction); phi && loops_.isLoopHeader(phi->getParent())) {
    return keep(operand(phi->getBasicBlockIndex(loops_.getLoopFor(phi->getParent())->getLoopPreheader())));
  }
  if (isa<SExtInst, ZExtInst, TruncInst, FreezeInst, MinMaxIntrinsic>(instruction)) return keep(operand(0));
  switch (instruction->getOpcode()) {
    case Instruction::Add: return keep(operand(0) + operand(1));
    case Instruction::Sub: return keep(operand(0) - operand(1));
    case Instruction::Mul: return keep(operand(0) * operand(1));
    case Instruction::Shl: return keep(operand(0) << (operand(1) % 64));
    default: return known_[value];
  }
}

}  // namespace lockstep::simd
