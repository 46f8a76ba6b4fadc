#include "compiler/simd/widen/address.h"

#include <llvm/IR/PatternMatch.h>

#include "base/error.h"
#include "compiler/simd/widen/translation.h"
#include "compiler/simd/widen/weak_order.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

/// Scalar code for each group costs less than a gather as long as groups average this many lanes.
constexpr unsigned kLanesPerGroup = 4;
/// Up to here a 32-bit offset that is valid in one lane cannot have wrapped in another of its group.
constexpr int64_t kMaxOffsetSpan = 1 << 30;
/// Up to here a 32-bit index, with its bias, has abi::kNearOffsetBits.
constexpr uint64_t kMostNearScale = uint64_t{1} << (abi::kNearOffsetBits - 33);

bool comes_from_data(const Value* value, const LaneValues& values, unsigned depth = 6) {
  if (!values.shape(value).is_varying()) return false;
  if (const auto* load = dyn_cast<LoadInst>(value)) return !isa<AllocaInst>(load->getPointerOperand());
  if (isa<ExtractElementInst>(value)) return true;
  return depth > 0 && isa<BinaryOperator, CastInst>(value) &&
         any_of(cast<User>(value)->operands(),
                [&](const Value* each) { return comes_from_data(each, values, depth - 1); });
}

bool must_move_whole(const GangBuilder& builder, const Instruction& instruction, const Access& access, Type* moved) {
  return builder.unit().is_weakly_ordered && needs_order(instruction, access.space()) && is_16_bytes(access.type) &&
         is_16_bytes(moved);
}

}  // namespace

Address::Address(Widener& widener, Instruction& instruction)
    : widener_(widener),
      instruction_(instruction),
      access_(*access_of(instruction)),
      value_(access_.address()),
      layout_(widener.layouts.of(value_)) {
  if (!layout_) return;
  const auto groups = layout_->groups();
  const bool quad = access_.type->isVectorTy();
  if ((groups.size() > std::max(widener.builder.width() / (quad ? 2 : kLanesPerGroup), 1U)) ||
      any_of(groups, [&](const Layout::Group& group) { return layout_->span(group) > kMaxOffsetSpan; })) {
    layout_.reset();
  }
}

bool Address::is_from_data() const { return comes_from_data(value_, widener_.values); }

Value* Address::layout_holds() const { return widener_.layouts.holds(*layout_, widener_.builder, widener_.values); }

Value* Address::to_pointer(Value* address) const {
  GangBuilder& builder = widener_.builder;
  Value* base = nullptr;
  switch (space()) {
    case abi::Space::Scratch:
    case abi::Space::Shared: base = builder.shared_memory(); break;
    case abi::Space::Local: base = builder.load_context(builder.getPtrTy(), offsetof(abi::BlockContext, local)); break;
    case abi::Space::Param: base = builder.arguments(); break;
    default: return builder.CreateIntToPtr(translate(builder, address, widener_.translation), builder.getPtrTy());
  }
  return builder.CreatePtrAdd(base, builder.CreateSExt(address, builder.getInt64Ty()));
}

Value* Address::lane_pointer(unsigned lane, int64_t displacement) {
  using namespace PatternMatch;
  GangBuilder& builder = widener_.builder;
  // Accesses that differ by a constant then share one base.
  Value* rest = value_;
  ConstantInt* constant = nullptr;
  if (Value* left = nullptr;
      match(value_, m_Add(m_Value(left), m_ConstantInt(constant))) && constant->getValue().isSignedIntN(24)) {
    rest = left;
    displacement += constant->getSExtValue();
  }
  const unsigned leader = layout_->leaders[lane];
  Value*& base = bases_[{builder.GetInsertBlock(), leader}];
  if (!base) base = to_pointer(widener_.values.lane(rest, builder.getInt32(leader)));
  return builder.at(base, layout_->offsets[lane] + displacement);
}

Address::Indexed Address::indexed() const {
  using namespace PatternMatch;
  GangBuilder& builder = widener_.builder;
  LaneValues& values = widener_.values;
  const auto vector = [&](Value* value) {
    return widener_.layouts.of(value) ? values.recompute(value) : values.vector(value);
  };
  const bool from_data = is_from_data();
  if (value_->getType()->isIntegerTy(32)) return {to_pointer(builder.getInt32(0)), vector(value_), 1, from_data};

  Value* base = builder.getInt64(0);
  Value* rest = value_;
  uint64_t scale = 1;
  for (;;) {
    Value* left = nullptr;
    Value* right = nullptr;
    uint64_t constant = 0;
    if (match(rest, m_Add(m_Value(left), m_Value(right)))) {
      if (values.shape(left).is_uniform()) std::swap(left, right);
      if (!values.shape(right).is_uniform()) break;
      base = builder.CreateAdd(builder.CreateMul(values.scalar(right), builder.getInt64(scale)), base);
    } else if (scale == 1 && match(rest, m_Shl(m_Value(left), m_ConstantInt(constant))) && constant < 16) {
      scale <<= constant;
    } else if (scale == 1 && match(rest, m_Mul(m_Value(left), m_ConstantInt(constant))) && constant - 1 < 65536) {
      scale = constant;
    } else {
      break;
    }
    rest = left;
  }

  Indexed indexed = {.scale = static_cast<int64_t>(scale), .from_data = from_data};
  Value* narrow = nullptr;
  if (!match(rest, m_ZExtOrSExt(m_Value(narrow))) || narrow->getType()->getIntegerBitWidth() > 32) {
    indexed.index = vector(rest);
  } else {
    const bool is_word = narrow->getType()->isIntegerTy(32);
    const uint32_t bias = isa<ZExtInst>(rest) && is_word ? 1U << 31 : 0;
    base = builder.CreateAdd(base, builder.getInt64(scale * bias));
    indexed.index = builder.CreateIntCast(vector(narrow), builder.vector_of(builder.getInt32Ty()), isa<SExtInst>(rest));
    if (bias) indexed.index = builder.CreateXor(indexed.index, bias);
    Value *own = nullptr, *shared = nullptr;
    if (is_word && match(narrow, m_Add(m_Value(own), m_Value(shared)))) {
      if (values.shape(own).is_uniform()) std::swap(own, shared);
      if (values.shape(shared).is_uniform()) {
        indexed.unshifted = vector(own);
        indexed.shift = builder.CreateXor(values.scalar(shared), bias);
      }
    }
  }
  const bool is_near = indexed.index->getType()->getScalarSizeInBits() == 32 && scale <= kMostNearScale;
  indexed.is_untranslated =
      widener_.translation != abi::Translation::None && (widener_.translation != abi::Translation::Fold || !is_near);
  indexed.base = indexed.is_untranslated ? builder.CreateIntToPtr(base, builder.getPtrTy()) : to_pointer(base);
  return indexed;
}

Value* Address::pointer(const Indexed& indexed, Value* index) const {
  GangBuilder& builder = widener_.builder;
  Value* place = builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), indexed.scale), indexed.base, index);
  if (!indexed.is_untranslated) return place;
  Value* address = builder.CreatePtrToInt(place, index->getType()->getWithNewBitWidth(64));
  return builder.CreateIntToPtr(translate(builder, address, widener_.translation), place->getType());
}

Value* Address::first_of(Value* indices, int64_t step) const {
  GangBuilder& builder = widener_.builder;
  Value* lane = builder.first_lane(widener_.mask);
  Value* index = builder.CreateFreeze(builder.CreateExtractElement(indices, lane));
  return builder.CreateSub(index, builder.CreateMul(builder.CreateZExtOrTrunc(lane, index->getType()),
                                                    ConstantInt::get(index->getType(), step)));
}

Value* Address::first_index(const Indexed& indexed, int64_t step) const {
  if (!indexed.shift) return first_of(indexed.index, step);
  return widener_.builder.CreateAdd(first_of(indexed.unshifted, step), indexed.shift);
}

Value* Address::steps_by(const Indexed& indexed, int64_t step) const {
  GangBuilder& builder = widener_.builder;
  Value* indices = indexed.shift ? indexed.unshifted : indexed.index;
  Type* type = indices->getType()->getScalarType();
  Value* expected = builder.CreateAdd(builder.splat(first_of(indices, step)),
                                      builder.per_lane(type, [&](unsigned lane) { return lane * step; }));
  Value* strays = builder.CreateAnd(builder.to_mask(builder.CreateICmpNE(indices, expected)), widener_.mask);
  Value* first = first_index(indexed, step);
  const APInt last_start = APInt::getSignedMaxValue(type->getIntegerBitWidth()) - step * (builder.width() - 1);
  return builder.CreateAnd(builder.CreateIsNull(strays), builder.CreateICmpSLE(first, builder.getInt(last_start)));
}

Value* Address::seldom_steps_by(const Indexed& indexed, int64_t step) const {
  GangBuilder& builder = widener_.builder;
  const uint64_t last = builder.width() - 1;
  Value* span = builder.CreateFreeze(builder.CreateSub(builder.CreateExtractElement(indexed.index, last),
                                                       builder.CreateExtractElement(indexed.index, uint64_t{0})));
  return builder.choose(
      builder.CreateICmpEQ(span, ConstantInt::get(span->getType(), step * last)), GangBuilder::Odds::Even,
      [&] { return steps_by(indexed, step); }, [&] { return builder.getFalse(); });
}

void Address::for_each(function_ref<void(Value*, Value*)> body, GangBuilder::Order order) const {
  GangBuilder& builder = widener_.builder;
  if (layout_) {
    return builder.for_each_lane(
        widener_.mask, [&](Value* lane) { body(lane, to_pointer(widener_.values.lane(value_, lane))); }, order);
  }
  const Indexed parts = indexed();
  const GangBuilder::Scratch indices(builder, parts.index);
  builder.for_each_lane(widener_.mask, [&](Value* lane) { body(lane, pointer(parts, indices.get(lane))); }, order);
}

Value* Address::load(Type* type, Value* pointer) const {
  if (must_move_whole(widener_.builder, instruction_, access_, type))
    return load_whole(widener_.builder, type, pointer);
  return tag(widener_.builder.CreateAlignedLoad(type, pointer, kUnaligned, is_volatile()));
}

void Address::store(Value* value, Value* pointer) const {
  if (must_move_whole(widener_.builder, instruction_, access_, value->getType()))
    return store_whole(widener_.builder, value, pointer);
  tag(widener_.builder.CreateAlignedStore(value, pointer, kUnaligned, is_volatile()));
}

void Address::note(std::string_view kind) const {
  widener_.notes.insert(fmt::format("{} at {}", kind, source_line(instruction_)));
}

void Address::store_masked(Value* vector, Value* pointer, Value* flags, bool has_active_lane) const {
  GangBuilder& builder = widener_.builder;
  if (is_private() && has_active_lane && !builder.unit().mask_registers) {
    // Nothing else runs on this memory meanwhile, so writing back what is there cannot be seen.
    return store(builder.CreateSelect(flags, vector, load(vector->getType(), pointer)), pointer);
  }
  tag(builder.CreateMaskedStore(vector, pointer, kUnaligned, flags));
}

}  // namespace lockstep::simd
