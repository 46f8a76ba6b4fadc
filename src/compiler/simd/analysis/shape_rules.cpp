// How each instruction turns its operands' shapes into its own.
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/simd/analysis/instructions.h"
#include "compiler/simd/analysis/shape.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

/// A shape seen as a high part that all lanes share and a known low part per lane.
struct Split {
  Offsets low;
  /// Each lane's carry out of the low part, relative to lane 0.
  Offsets carry;

  bool carries() const { return !all_equal(carry); }
};

class Rules {
 public:
  Rules(Instruction& instruction, unsigned width, function_ref<Shape(Value*)> shape_of)
      : instruction_(instruction), width_(width) {
    auto* call = dyn_cast<CallInst>(&instruction);
    for (Value* operand : call ? call->args() : instruction.operands()) operands_.push_back(shape_of(operand));
  }

  Shape infer() const {
    if (const auto primitive = ir::primitive_of(&instruction_)) return of_primitive(*primitive);
    if (is_atomic(instruction_) || isa<AllocaInst>(instruction_)) return Shape::varying();
    if (any_of(operands_, std::mem_fn(&Shape::is_varying))) return Shape::varying();
    if (auto folded = fold()) return *folded;
    if (all_of(operands_, std::mem_fn(&Shape::is_uniform))) return Shape::uniform(known_bits());
    if (!instruction_.getType()->isIntegerTy()) return Shape::varying();
    return of_patterns();
  }

 private:
  const Shape& left() const { return operands_[0]; }
  const Shape& right() const { return operands_[1]; }
  unsigned bits() const { return instruction_.getType()->getIntegerBitWidth(); }

  Offsets per_lane(function_ref<uint64_t(unsigned)> value) const {
    Offsets offsets;
    for (unsigned lane = 0; lane < width_; ++lane) offsets.push_back(value(lane));
    return offsets;
  }

  Shape make(function_ref<uint64_t(unsigned)> offset) const { return Shape::pattern(known_bits(), per_lane(offset)); }

  Shape of_primitive(Primitive primitive) const {
    const auto& call = cast<CallInst>(instruction_);
    const auto uniform_if = [&](bool condition) { return condition ? uniform_shape(call) : Shape::varying(); };
    switch (primitive) {
      case Primitive::GangLane:
        return Shape::pattern(KnownBits::makeConstant(APInt(32, 0)), per_lane([](unsigned lane) { return lane; }));
      case Primitive::Shuffle: return uniform_if(operands_[2].is_uniform());
      case Primitive::Ballot:
      case Primitive::Reduce: return uniform_if(left().is_uniform());
      case Primitive::IsFirstLane:
      case Primitive::Match:
      case Primitive::Observe:
      case Primitive::GetWord:
      case Primitive::GetFragment:
      case Primitive::AtomicCas:
      case Primitive::AtomicUpdate:
      case Primitive::CallService: return Shape::varying();
      default: {
        const auto range = call.getRange();
        return range ? Shape::uniform(range->toKnownBits()) : uniform_shape(call);
      }
    }
  }

  /// Evaluates an instruction whose operands are known in every lane.
  std::optional<Shape> fold() const {
    if (!instruction_.getType()->isIntegerTy() || instruction_.mayReadOrWriteMemory() || bits() > 64 ||
        !all_of(operands_, std::mem_fn(&Shape::is_constant))) {
      return std::nullopt;
    }
    Offsets values;
    for (unsigned lane = 0; lane < width_; ++lane) {
      SmallVector<Constant*, 4> constants;
      for (const Shape& operand : operands_) {
        constants.push_back(ConstantInt::get(instruction_.getContext(), operand.constant(lane)));
      }
      if (auto* call = dyn_cast<CallInst>(&instruction_)) constants.push_back(call->getCalledFunction());
      auto* result = dyn_cast_or_null<ConstantInt>(
          ConstantFoldInstOperands(&instruction_, constants, instruction_.getDataLayout()));
      if (!result) return std::nullopt;
      values.push_back(result->getZExtValue());
    }
    KnownBits base = KnownBits::makeConstant(APInt(bits(), values.front()));
    return Shape::pattern(std::move(base), std::move(values));
  }

  /// What is known of the result in lane 0.
  KnownBits known_bits() const {
    KnownBits unknown = uniform_shape(instruction_).base();
    if (!instruction_.getType()->isIntegerTy() || operands_.empty()) return unknown;
    const KnownBits& a = left().base();
    const KnownBits& b = operands_.back().base();
    // A shift that is too long makes no claim, rather than any.
    if (instruction_.isShift() && b.getMaxValue().uge(bits())) {
      if (instruction_.getOpcode() == Instruction::Shl) unknown.Zero.setLowBits(a.countMinTrailingZeros());
      return unknown;
    }
    switch (instruction_.getOpcode()) {
      case Instruction::Add: return KnownBits::add(a, b);
      case Instruction::Sub: return KnownBits::sub(a, b);
      case Instruction::Mul: return KnownBits::mul(a, b);
      case Instruction::UDiv: return b.isNonZero() ? KnownBits::udiv(a, b) : unknown;
      case Instruction::URem: return b.isNonZero() ? KnownBits::urem(a, b) : unknown;
      case Instruction::Shl: return KnownBits::shl(a, b);
      case Instruction::LShr: return KnownBits::lshr(a, b);
      case Instruction::AShr: return KnownBits::ashr(a, b);
      case Instruction::And: return a & b;
      case Instruction::Or: return a | b;
      case Instruction::Xor: return a ^ b;
      case Instruction::ZExt: return a.zext(bits());
      case Instruction::SExt: return a.sext(bits());
      case Instruction::Trunc: return a.trunc(bits());
      case Instruction::Freeze: return a;
      case Instruction::Select: return right().base().intersectWith(b);
      default: return unknown;
    }
  }

  Shape of_patterns() const {
    const auto a = [&](unsigned lane) -> uint64_t { return left().offset(lane); };
    const auto b = [&](unsigned lane) -> uint64_t { return right().offset(lane); };
    switch (instruction_.getOpcode()) {
      case Instruction::Add: return make([&](unsigned lane) { return a(lane) + b(lane); });
      case Instruction::Sub: return make([&](unsigned lane) { return a(lane) - b(lane); });
      case Instruction::Freeze:
      case Instruction::Trunc: return make(a);
      case Instruction::ZExt: return left().never_wraps(false) ? make(a) : Shape::varying();
      case Instruction::SExt: return left().never_wraps(true) ? make(a) : Shape::varying();
      case Instruction::Mul:
        if (const APInt* factor = constant(left())) return scaled(right(), factor->getZExtValue());
        if (const APInt* factor = constant(right())) return scaled(left(), factor->getZExtValue());
        return Shape::varying();
      case Instruction::Shl:
      case Instruction::LShr:
      case Instruction::AShr: return of_shift();
      case Instruction::And: return of_bitwise(std::bit_and<>());
      case Instruction::Or: return of_bitwise(std::bit_or<>());
      case Instruction::Xor: return of_bitwise(std::bit_xor<>());
      case Instruction::ICmp: return of_comparison(cast<ICmpInst>(instruction_));
      case Instruction::Select: return left().is_uniform() ? right().join(operands_[2]) : Shape::varying();
      default: return Shape::varying();
    }
  }

  static const APInt* constant(const Shape& shape) {
    return shape.is_uniform() && shape.is_constant() && shape.base().getBitWidth() <= 64 ? &shape.base().One : nullptr;
  }

  Shape scaled(const Shape& shape, uint64_t factor) const {
    return make([&](unsigned lane) { return shape.offset(lane) * factor; });
  }

  /// Leaves out the sign bit, so that low parts order as their values do.
  static unsigned split_bits(const Shape& shape) {
    return std::min({shape.known_low_bits(), shape.base().getBitWidth() - 1, 62U});
  }

  Split split(const Shape& shape, unsigned low_bits) const {
    const uint64_t mask = maskTrailingOnes<uint64_t>(low_bits);
    const uint64_t base = shape.base().One.getRawData()[0] & mask;
    const auto sum = [&](unsigned lane) { return static_cast<int64_t>(base + shape.offset(lane)); };
    return {per_lane([&](unsigned lane) { return sum(lane) & mask; }),
            per_lane([&](unsigned lane) { return sum(lane) >> low_bits; })};
  }

  Shape of_shift() const {
    const APInt* amount = constant(right());
    if (!amount || amount->uge(bits())) return Shape::varying();
    const unsigned by = amount->getZExtValue();
    if (instruction_.getOpcode() == Instruction::Shl) return scaled(left(), uint64_t{1} << by);
    if (by > split_bits(left())) {
      return split(left(), split_bits(left())).carries() ? Shape::varying() : Shape::uniform(known_bits());
    }
    if (!left().never_wraps(instruction_.getOpcode() == Instruction::AShr)) return Shape::varying();
    return Shape::pattern(known_bits(), split(left(), by).carry);
  }

  Shape of_bitwise(function_ref<uint64_t(uint64_t, uint64_t)> operation) const {
    if (instruction_.getOpcode() == Instruction::Xor && constant(right()) && constant(right())->isAllOnes()) {
      return scaled(left(), -1);
    }
    const unsigned low_bits = std::min(split_bits(left()), split_bits(right()));
    Split a = split(left(), low_bits);
    Split b = split(right(), low_bits);
    const KnownBits* other = &right().base();
    if (b.carries()) {
      std::swap(a, b);
      other = &left().base();
    }
    // Carries matter only where the other side lets all the high bits through or none of them.
    bool keeps_carries = false;
    if (a.carries()) {
      const unsigned high_bits = bits() - low_bits;
      const bool zeros = other->countMinLeadingZeros() >= high_bits;
      if (b.carries() || (!zeros && other->countMinLeadingOnes() < high_bits)) return Shape::varying();
      const uint64_t high = zeros ? 0 : 1;
      if (operation(0, high) > operation(1, high)) return Shape::varying();
      keeps_carries = operation(0, high) != operation(1, high);
    }
    return make([&](unsigned lane) {
      return operation(a.low[lane], b.low[lane]) +
             (keeps_carries ? static_cast<uint64_t>(a.carry[lane]) << low_bits : 0);
    });
  }

  /// With a shared high part on each side, lanes can differ only where their low parts compare differently.
  Shape of_comparison(const ICmpInst& comparison) const {
    const unsigned low_bits = std::min(split_bits(left()), split_bits(right()));
    const Split a = split(left(), low_bits);
    const Split b = split(right(), low_bits);
    if (a.carries() || b.carries()) return Shape::varying();
    const Offsets results = per_lane([&](unsigned lane) {
      return ICmpInst::compare(APInt(64, a.low[lane]), APInt(64, b.low[lane]), comparison.getPredicate());
    });
    return all_equal(results) ? Shape::uniform(KnownBits(1)) : Shape::varying();
  }

  Instruction& instruction_;
  unsigned width_;
  SmallVector<Shape, 3> operands_;
};

}  // namespace

Shape infer_shape(Instruction& instruction, unsigned width, function_ref<Shape(Value*)> shape_of) {
  return Rules(instruction, width, shape_of).infer();
}

}  // namespace lockstep::simd
