#include "compiler/simd/instrument/undefined_bits.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "abi/matrix.h"
#include "abi/warp_scratch.h"
#include "compiler/simd/analysis/instructions.h"
#include "compiler/simd/widen/lane_values.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using abi::Event;

/// The origin of a value with no undefined bits means nothing.
struct Taint {
  Value* bits;
  Value* origin;
};

// The twins of the warps' scratch memory lie this far above it, where a checker puts no shared array. An origin is kept
// for every 16 bits, which is the least that lanes exchange.
constexpr uint32_t kScratchBits = abi::kSharedSpacing / 4, kScratchOrigins = 2 * kScratchBits;
constexpr unsigned kScratchUnitBits = 16;
static_assert(abi::WarpScratch::kDepth <= kScratchBits && abi::kOriginBits <= kScratchUnitBits);

bool is_in_scratch(Instruction& instruction) {
  const auto access = access_of(instruction);
  return access && access->space() == abi::Space::Scratch;
}

/// The scalars that a load gives, with their indices.
SmallVector<std::pair<Value*, unsigned>> elements_of(LoadInst& load) {
  if (!load.getType()->isVectorTy()) return {{&load, 0}};
  SmallVector<std::pair<Value*, unsigned>> elements;
  for (User* user : load.users()) {
    elements.emplace_back(user, cast<ConstantInt>(cast<ExtractElementInst>(user)->getIndexOperand())->getZExtValue());
  }
  return elements;
}

bool passes_taint_on(const Instruction& instruction) {
  if (!instruction.getType()->isIntegerTy() && !instruction.getType()->isFloatingPointTy()) return false;
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, PHINode, FreezeInst, IntrinsicInst>(
             instruction) ||
         is_warp_sync(instruction);
}

class Tracker {
 public:
  explicit Tracker(Function& kernel) : kernel_(kernel), builder_(kernel.getContext()) {}

  void run() {
    EliminateUnreachableBlocks(kernel_);
    find_tainted();
    std::vector<Instruction*> order;
    for (BasicBlock* block : ReversePostOrderTraversal(&kernel_)) append_range(order, make_pointer_range(*block));
    for (Instruction* instruction : order) visit(*instruction);
    for (Instruction* instruction : order) {
      if (auto* phi = dyn_cast<PHINode>(instruction); phi && tainted_.contains(phi)) complete(*phi);
    }
    for (Instruction* event : needless_) event->eraseFromParent();
  }

 private:
  void find_tainted() {
    tainted_.insert_range(calls_of(kernel_, Primitive::GetWord));
    tainted_.insert_range(calls_of(kernel_, Primitive::GetFragment));
    for (Instruction& instruction : instructions(kernel_)) {
      auto* load = dyn_cast<LoadInst>(&instruction);
      if (load && is_in_scratch(*load)) tainted_.insert_range(make_first_range(elements_of(*load)));
    }
    for (size_t i = 0; i < tainted_.size(); ++i) {
      for (User* user : tainted_[i]->users()) {
        if (passes_taint_on(*cast<Instruction>(user))) tainted_.insert(user);
      }
    }
  }

  IntegerType* bits_type(const Value* value) { return builder_.getIntNTy(value->getType()->getScalarSizeInBits()); }

  Taint taint(Value* value) {
    if (tainted_.contains(value)) return taints_.at(value);
    return {Constant::getNullValue(bits_type(value)), builder_.getInt32(0)};
  }

  Value* any(Value* bits) { return builder_.CreateIsNotNull(bits); }
  Value* all_if(Value* condition, Type* type) { return builder_.CreateSExt(condition, type); }
  Value* computed(Value* origin) { return builder_.CreateOr(origin, abi::kComputed); }

  Value* either(Value* origin, Value* other) {
    if (!origin || origin == builder_.getInt32(0)) return other;
    return other == builder_.getInt32(0) ? origin : builder_.CreateBinaryIntrinsic(Intrinsic::umax, origin, other);
  }

  /// Zero where the value is defined, and never otherwise.
  Value* origin_if_undefined(Value* value) {
    return builder_.CreateSelect(any(taint(value).bits), computed(taint(value).origin), builder_.getInt32(0));
  }

  void visit(Instruction& instruction) {
    builder_.SetInsertPoint(&instruction);
    if (is(&instruction, Primitive::PutWord)) return words_.push_back(instruction.getOperand(1));
    if (is(&instruction, Primitive::PutFragment)) return fragments_.push_back(cast<CallInst>(&instruction));
    if (is(&instruction, Primitive::MultiplyTiles)) return trace_product(cast<CallInst>(instruction));
    if (const auto type = event_of(instruction)) return visit_event(instruction, *type);
    if (is_in_scratch(instruction)) {
      return isa<LoadInst>(instruction) ? load_twins(cast<LoadInst>(instruction))
                                        : store_twins(cast<StoreInst>(instruction));
    }
    if (!tainted_.contains(&instruction) || isa<ExtractElementInst>(instruction)) return;
    const Taint result = isa<PHINode>(instruction) ? Taint{builder_.CreatePHI(bits_type(&instruction), 2),
                                                           builder_.CreatePHI(builder_.getInt32Ty(), 2)}
                                                   : propagate(instruction);
    taints_[&instruction] = result;
  }

  void complete(PHINode& phi) {
    for (Use& input : phi.incoming_values()) {
      cast<PHINode>(taint(&phi).bits)->addIncoming(taint(input).bits, phi.getIncomingBlock(input));
      cast<PHINode>(taint(&phi).origin)->addIncoming(taint(input).origin, phi.getIncomingBlock(input));
    }
  }

  /// Where the twin of one element of the access is.
  Value* twin_pointer(Instruction& instruction, unsigned index, uint32_t distance) {
    const Access access = *access_of(instruction);
    Value* offset = builder_.CreateZExtOrTrunc(access.address(), builder_.getInt32Ty());
    distance += index * access.type->getScalarSizeInBits() / 8;
    return builder_.CreateIntToPtr(builder_.CreateAdd(offset, builder_.getInt32(distance)),
                                   access.pointer->get()->getType());
  }

  void store_twins(StoreInst& store) {
    Value* whole = store.getValueOperand();
    const auto* vector = dyn_cast<FixedVectorType>(whole->getType());
    for (unsigned index : seq(vector ? vector->getNumElements() : 1)) {
      const auto [bits, origin] = taint(vector ? findScalarElement(whole, index) : whole);
      Type* type = bits->getType();
      const APInt units = APInt::getSplat(type->getIntegerBitWidth(), APInt(kScratchUnitBits, 1));
      Value* origins = builder_.CreateMul(builder_.CreateZExtOrTrunc(origin, type), builder_.getInt(units));
      builder_.CreateAlignedStore(bits, twin_pointer(store, index, kScratchBits), store.getAlign());
      builder_.CreateAlignedStore(origins, twin_pointer(store, index, kScratchOrigins), store.getAlign());
    }
  }

  void load_twins(LoadInst& load) {
    for (const auto [element, index] : elements_of(load)) {
      const auto twin = [&](uint32_t distance) {
        return builder_.CreateAlignedLoad(bits_type(element), twin_pointer(load, index, distance), load.getAlign());
      };
      Value* origins = builder_.CreateZExtOrTrunc(twin(kScratchOrigins), builder_.getInt32Ty());
      taints_[element] = {twin(kScratchBits), builder_.CreateAnd(origins, (1U << abi::kOriginBits) - 1)};
    }
  }

  void put(unsigned row, Value* word) { ir::call(builder_, Primitive::PutWord, {builder_.getInt32(row), word}); }

  void visit_event(Instruction& event, abi::EventType type) {
    if (any_of(words_, [&](Value* word) { return tainted_.contains(word); })) {
      Value* origin = nullptr;
      for (unsigned row = Event::kUndefined; Value* word : words_) {
        put(row++, taint(word).bits);
        origin = either(origin, taint(word).origin);
      }
      put(Event::kOrigin, origin);
      type.tainted = true;
      set_event_type(event, type);
    }
    words_.clear();
    if (tainted_.contains(event.getOperand(2))) {
      event.setOperand(3, origin_if_undefined(event.getOperand(2)));
    } else if (type.only_suspects && event.use_empty()) {
      needless_.push_back(&event);
    }
  }

  /// Makes the product of the operands' origins first. A word of two sums has one for each.
  void trace_product(CallInst& multiplication) {
    auto product = std::bit_cast<abi::Product>(ir::constant_argument<uint64_t>(multiplication, 0));
    const bool has_pairs = bits_of(product.sum) == 16;
    for (CallInst* fragment : fragments_) {
      const auto row = ir::constant_argument<unsigned>(*fragment, 0);
      Value* word = fragment->getArgOperand(1);
      const auto origin_in = [&](uint32_t part) {
        return builder_.CreateSelect(any(builder_.CreateAnd(taint(word).bits, part)), computed(taint(word).origin),
                                     builder_.getInt32(0));
      };
      Value* origins = row == abi::Tile::kKeepsSums ? word : origin_if_undefined(word);
      if (has_pairs && row >= abi::Tile::kSums) {
        origins = origin_in(0xffff);
        origins = builder_.CreateOr(builder_.CreateShl(origin_in(0xffff0000), 16), origins);
      }
      ir::call(builder_, Primitive::PutFragment, {fragment->getArgOperand(0), origins});
    }
    product.job = abi::TileJob::TraceOrigins;
    ir::call(builder_, Primitive::MultiplyTiles, {builder_.getInt64(std::bit_cast<uint64_t>(product))});
    SmallVector<Value*> results;
    for (const unsigned index : seq(product.sum_fragments()))
      results.push_back(ir::call(builder_, Primitive::GetFragment, {builder_.getInt32(abi::Tile::kSums + index)}));
    sums_.clear();
    for (Value* origins : results)
      sums_.push_back(has_pairs ? of_pair(origins) : Taint{all_if(any(origins), origins->getType()), origins});
    for (CallInst* fragment : std::exchange(fragments_, {})) fragment->moveBefore(multiplication.getIterator());
  }

  Taint of_pair(Value* origins) {
    Value* low = builder_.CreateAnd(origins, 0xffff);
    Value* high = builder_.CreateLShr(origins, 16);
    Value* bits = builder_.CreateLShr(all_if(any(low), low->getType()), 16);
    bits = builder_.CreateOr(builder_.CreateShl(all_if(any(high), high->getType()), 16), bits);
    return {bits, either(low, high)};
  }

  Taint propagate(Instruction& instruction) {
    if (is(&instruction, Primitive::GetFragment))
      return sums_[ir::constant_argument<unsigned>(cast<CallInst>(instruction), 0) - abi::Tile::kSums];
    if (is(&instruction, Primitive::GetWord)) {
      const auto get = [&](unsigned row) {
        return ir::call(builder_, Primitive::GetWord, {builder_.getInt32(row), instruction.getOperand(1)});
      };
      const auto word = ir::constant_argument<unsigned>(cast<CallInst>(instruction), 0) - Event::kValue;
      return {get(Event::kUndefined + word), get(Event::kOrigin)};
    }
    if (is_warp_sync(instruction)) return across_lanes(cast<CallInst>(instruction));
    if (auto* select = dyn_cast<SelectInst>(&instruction)) return of_select(*select);
    Value* origin = nullptr;
    for (Value* operand : inputs(instruction)) origin = either(origin, taint(operand).origin);
    if (Value* bits = moved_bits(instruction)) return {bits, origin};
    auto* comparison = dyn_cast<ICmpInst>(&instruction);
    const bool is_exact = comparison && isa<Constant>(comparison->getOperand(1));
    return {is_exact ? of_comparison(*comparison) : mixed_bits(instruction), computed(origin)};
  }

  /// For the operations with which a compiler packs a struct and its padding into an integer. Null for others.
  Value* moved_bits(Instruction& instruction) {
    Value* a = instruction.getOperand(0);
    switch (instruction.getOpcode()) {
      case Instruction::BitCast:
      case Instruction::Freeze: return taint(a).bits;
      case Instruction::Trunc:
      case Instruction::ZExt:
      case Instruction::SExt:
        return builder_.CreateCast(cast<CastInst>(instruction).getOpcode(), taint(a).bits, instruction.getType());
      case Instruction::Shl:
      case Instruction::LShr:
      case Instruction::AShr:
        if (tainted_.contains(instruction.getOperand(1))) return nullptr;
        return builder_.CreateBinOp(cast<BinaryOperator>(instruction).getOpcode(), taint(a).bits,
                                    instruction.getOperand(1));
      case Instruction::And:
      case Instruction::Or: {
        // A defined bit of one operand may decide the result alone.
        const auto lets_through = [&](Value* operand) {
          Value* open = instruction.getOpcode() == Instruction::And ? operand : builder_.CreateNot(operand);
          return builder_.CreateOr(open, taint(operand).bits);
        };
        Value* open = lets_through(a);
        open = builder_.CreateAnd(open, lets_through(instruction.getOperand(1)));
        return builder_.CreateAnd(mixed_bits(instruction), open);
      }
      case Instruction::Call: return permuted_bits(cast<IntrinsicInst>(instruction));
      default: return nullptr;
    }
  }

  Value* permuted_bits(IntrinsicInst& call) {
    const Intrinsic::ID id = call.getIntrinsicID();
    Value* first = taint(call.getOperand(0)).bits;
    if (id == Intrinsic::bswap || id == Intrinsic::bitreverse) return builder_.CreateUnaryIntrinsic(id, first);
    if ((id != Intrinsic::fshl && id != Intrinsic::fshr) || tainted_.contains(call.getOperand(2))) return nullptr;
    return builder_.CreateIntrinsic(call.getType(), id, {first, taint(call.getOperand(1)).bits, call.getOperand(2)});
  }

  /// Carries are left out, which can only miss something.
  Value* mixed_bits(Instruction& instruction) {
    Type* type = bits_type(&instruction);
    Value* result = nullptr;
    for (Value* operand : inputs(instruction)) {
      if (!tainted_.contains(operand)) continue;
      Value* bits = taint(operand).bits;
      if (bits->getType() != type) bits = all_if(any(bits), type);
      result = result ? builder_.CreateOr(result, bits) : bits;
    }
    return result;
  }

  /// LLVM compares one field of a packed struct by comparing the whole with a constant.
  Value* of_comparison(ICmpInst& comparison) {
    Value* value = comparison.getOperand(0);
    Value* bound = comparison.getOperand(1);
    Value* bits = taint(value).bits;
    if (comparison.isEquality()) {
      Value* differences = builder_.CreateAnd(builder_.CreateXor(value, bound), builder_.CreateNot(bits));
      Value* may_be_equal = builder_.CreateIsNull(differences);
      return builder_.CreateAnd(any(bits), may_be_equal);
    }
    const unsigned width = bits->getType()->getIntegerBitWidth();
    Value* sign = builder_.CreateAnd(bits, comparison.isSigned() ? APInt::getSignMask(width) : APInt(width, 0));
    Value* lowest = builder_.CreateOr(builder_.CreateAnd(value, builder_.CreateNot(bits)), sign);
    Value* at_lowest = builder_.CreateICmp(comparison.getPredicate(), lowest, bound);
    Value* at_highest = builder_.CreateICmp(comparison.getPredicate(), builder_.CreateXor(lowest, bits), bound);
    return builder_.CreateXor(at_lowest, at_highest);
  }

  Taint of_select(SelectInst& select) {
    Value* condition = select.getCondition();
    const Taint a = taint(select.getTrueValue()), b = taint(select.getFalseValue());
    const Taint chosen = {builder_.CreateSelect(condition, a.bits, b.bits),
                          builder_.CreateSelect(condition, a.origin, b.origin)};
    if (!tainted_.contains(condition)) return chosen;
    Value* doubt = taint(condition).bits;
    Value* at_stake = Constant::getAllOnesValue(a.bits->getType());
    if (select.getType()->isIntegerTy(1)) {
      at_stake = builder_.CreateXor(select.getTrueValue(), select.getFalseValue());
      at_stake = builder_.CreateOr({at_stake, a.bits, b.bits});
    }
    return {builder_.CreateSelect(doubt, at_stake, chosen.bits),
            builder_.CreateSelect(doubt, computed(taint(condition).origin), chosen.origin)};
  }

  Taint across_lanes(CallInst& call) {
    Value* members = call.getArgOperand(0);
    Value* value = call.getArgOperand(1);
    const Primitive primitive = *ir::primitive_of(&call);
    if (primitive == Primitive::Shuffle) return of_shuffle(members, value, call.getArgOperand(2));
    if (!tainted_.contains(value)) return {builder_.getInt32(0), builder_.getInt32(0)};
    Value* origin = origin_if_undefined(value);
    if (primitive != Primitive::Match) {
      origin = ir::call(builder_, Primitive::Reduce,
                        {members, origin, builder_.getInt32(static_cast<uint32_t>(abi::Reduction::MaxUnsigned))});
    }
    if (primitive == Primitive::Ballot) return {ir::call(builder_, primitive, {members, taint(value).bits}), origin};
    return {all_if(any(origin), call.getType()), origin};
  }

  /// One more shuffle carries both the origin and the lowest bit of each byte's taint.
  Taint of_shuffle(Value* members, Value* value, Value* source) {
    Taint result = taint(value);
    if (tainted_.contains(value)) {
      constexpr uint32_t kLowBits = 0x01010101, kSpread = 0x00204081;
      Value* bytes = builder_.CreateMul(builder_.CreateAnd(result.bits, kLowBits), builder_.getInt32(kSpread << 3));
      Value* packed = builder_.CreateOr(builder_.CreateAnd(bytes, 0x0F000000), result.origin);
      packed = ir::call(builder_, Primitive::Shuffle, {members, packed, source});
      bytes = builder_.CreateMul(builder_.CreateLShr(packed, 24), builder_.getInt32(kSpread));
      result = {builder_.CreateMul(builder_.CreateAnd(bytes, kLowBits), builder_.getInt32(0xFF)),
                builder_.CreateAnd(packed, (1U << abi::kOriginBits) - 1)};
    }
    if (!tainted_.contains(source)) return result;
    Value* origin = origin_if_undefined(source);
    return {builder_.CreateOr(result.bits, all_if(any(origin), origin->getType())), either(result.origin, origin)};
  }

  Function& kernel_;
  IRBuilder<> builder_;
  SetVector<Value*> tainted_;
  DenseMap<Value*, Taint> taints_;
  /// What has been put for the coming event.
  SmallVector<Value*> words_;
  /// Likewise for the coming product, and the results of the last one.
  SmallVector<CallInst*> fragments_;
  SmallVector<Taint> sums_;
  std::vector<Instruction*> needless_;
};

}  // namespace

void track_undefined_bits(Function& kernel) { Tracker(kernel).run(); }

}  // namespace lockstep::simd
