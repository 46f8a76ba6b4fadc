#include "compiler/simd/optimize/indices.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/simd/analysis/instructions.h"
#include "compiler/simd/widen/layout.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr unsigned kMaxDepth = 10;
/// Each keeps a vector alive through its loop.
constexpr size_t kMaxIndices = 32;

class Splitter {
 public:
  Splitter(const Divergence& divergence, const Loop& loop) : divergence_(divergence), loop_(loop) {}

  /// Adds the largest parts of the address that can be split.
  void find(Value* value, SmallSetVector<Instruction*, 8>& found, unsigned depth = 0) const {
    if (is_whole(value) || depth == kMaxDepth || !isa<BinaryOperator, CastInst>(value)) return;
    auto* operation = cast<Instruction>(value);
    if (can_split(operation)) {
      if (!is_split(*operation)) found.insert(operation);
    } else {
      for (Value* operand : operation->operands()) find(operand, found, depth + 1);
    }
  }

  Value* rebuild(Instruction& index) const {
    IRBuilder<> before(loop_.getLoopPreheader()->getTerminator()), here(&index);
    const Parts parts = split(&index, before, here);
    return here.CreateAdd(parts.own, parts.shared);
  }

 private:
  struct Parts {
    Value* own;
    Value* shared;
  };

  bool is_uniform(const Value* value) const { return divergence_.shape(value).is_uniform(); }
  bool is_whole(const Value* value) const { return is_uniform(value) || loop_.isLoopInvariant(value); }
  bool is_factor(const Value* value) const { return is_uniform(value) && loop_.isLoopInvariant(value); }
  bool is_split(const Instruction& sum) const {
    return sum.getOpcode() == Instruction::Add && is_whole(sum.getOperand(0)) && is_whole(sum.getOperand(1));
  }

  bool can_split(const Value* value, unsigned depth = 0) const {
    if (is_whole(value)) return true;
    const auto* operation = dyn_cast<BinaryOperator>(value);
    if (!operation || depth == kMaxDepth) return false;
    const Value *left = operation->getOperand(0), *right = operation->getOperand(1);
    switch (operation->getOpcode()) {
      case Instruction::Add:
      case Instruction::Sub: return can_split(left, depth + 1) && can_split(right, depth + 1);
      case Instruction::Mul:
        if (is_factor(left)) std::swap(left, right);
        return is_factor(right) && can_split(left, depth + 1);
      case Instruction::Shl: return isa<ConstantInt>(right) && can_split(left, depth + 1);
      default: return false;
    }
  }

  Parts split(Value* value, IRBuilder<>& before, IRBuilder<>& here) const {
    Value* zero = Constant::getNullValue(value->getType());
    if (is_whole(value)) return is_uniform(value) ? Parts{zero, value} : Parts{value, zero};
    const auto* operation = cast<BinaryOperator>(value);
    Value *left = operation->getOperand(0), *right = operation->getOperand(1);
    const auto opcode = operation->getOpcode();
    if (opcode == Instruction::Mul && is_factor(left)) std::swap(left, right);
    const Parts a = split(left, before, here);
    const bool scales = opcode == Instruction::Mul || opcode == Instruction::Shl;
    const Parts b = scales ? Parts{right, right} : split(right, before, here);
    const auto combine = [&](IRBuilder<>& builder, Value* first, Value* second) {
      if (second == zero && !scales) return first;
      if (first == zero && opcode != Instruction::Sub) return scales ? zero : second;
      return builder.CreateBinOp(opcode, first, second);
    };
    return {combine(before, a.own, b.own), combine(here, a.shared, b.shared)};
  }

  const Divergence& divergence_;
  const Loop& loop_;
};

}  // namespace

bool split_indices(const Divergence& divergence, const Options& options) {
  if (!options.enabled(Optimization::RunTimeTests)) return false;
  Layouts layouts(divergence, options);
  SmallVector<std::pair<Instruction*, Value*>> replacements;
  for (const Loop* loop : divergence.order().loops().getLoopsInPreorder()) {
    if (!loop->isInnermost()) continue;
    const Splitter splitter(divergence, *loop);
    SmallSetVector<Instruction*, 8> indices;
    for (BasicBlock* block : loop->blocks()) {
      for (Instruction& instruction : *block) {
        const auto access = global_access(instruction);
        if (!access) continue;
        const auto layout = layouts.of(access->address());
        if (!layout || layout->groups().size() > divergence.width() / 4) splitter.find(access->address(), indices);
      }
    }
    if (indices.size() > kMaxIndices) continue;
    for (Instruction* index : indices) replacements.emplace_back(index, splitter.rebuild(*index));
  }
  // Shapes are known only for the old values.
  for (auto [index, sum] : replacements) index->replaceAllUsesWith(sum);
  return !replacements.empty();
}

}  // namespace lockstep::simd
