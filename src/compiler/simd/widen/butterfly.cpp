#include "compiler/simd/widen/butterfly.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/simd/widen/permute.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using namespace PatternMatch;

constexpr unsigned kWordBytes = 4;

/// An address that is `(index ^ distance) * scale` and a uniform rest, if its one extension meets no wrap-around.
struct Parts {
  Value* index;
  Value* distance;
  uint64_t scale;
};

std::optional<Parts> take_apart(Value* address, const LaneValues& values) {
  uint64_t scale = 1;
  bool is_extended = false;
  for (Value* rest = address; values.shape(rest).is_varying();) {
    Value *left = nullptr, *right = nullptr;
    uint64_t shift = 0;
    if (match(rest, m_ZExtOrSExt(m_Value(left))) && !std::exchange(is_extended, true)) {
      if (!left->getType()->isIntegerTy(32)) break;
    } else if (match(rest, m_Shl(m_Value(left), m_ConstantInt(shift))) && shift < 8 && scale <= 8) {
      scale <<= shift;
    } else if (match(rest, m_Add(m_Value(left), m_Value(right))) || match(rest, m_Xor(m_Value(left), m_Value(right)))) {
      if (values.shape(left).is_uniform()) std::swap(left, right);
      if (!values.shape(right).is_uniform()) break;
      if (match(rest, m_Xor(m_Value(), m_Value()))) return Parts{left, right, scale};
    } else {
      break;
    }
    rest = left;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Butterfly> Butterfly::find(Widener& widener, const Address& address, Type* element) {
  GangBuilder& builder = widener.builder;
  const uint64_t bytes = element->getPrimitiveSizeInBits() / 8;
  if (!builder.options().enabled(Optimization::Butterflies) || !builder.unit().can_permute() || address.is_volatile() ||
      builder.width() < builder.unit().lanes() || (bytes != kWordBytes && bytes != 2 * kWordBytes)) {
    return std::nullopt;
  }
  const auto parts = take_apart(address.value(), widener.values);
  if (!parts || parts->scale > bytes) return std::nullopt;
  const int64_t step = bytes / parts->scale;
  const Shape index = widener.values.shape(parts->index);
  if (index.is_varying() ||
      !all_of(seq(builder.width()), [&](unsigned lane) { return index.offset(lane) == lane * step; }))
    return std::nullopt;

  const uint64_t lane_bits = (builder.width() - 1) * step;
  Value* distance =
      builder.CreateLShr(builder.CreateAnd(widener.values.scalar(parts->distance), lane_bits), Log2_64(step));
  Value* is_aligned = builder.CreateIsNull(builder.CreateAnd(widener.values.scalar(parts->index), lane_bits));
  return Butterfly(widener, address, element, builder.CreateZExtOrTrunc(distance, builder.getInt32Ty()), is_aligned);
}

Butterfly::Butterfly(Widener& widener, const Address& address, Type* element, Value* distance, Value* holds)
    : widener_(widener),
      builder_(widener.builder),
      address_(address),
      element_(element),
      words_(element->getPrimitiveSizeInBits() / 8 / kWordBytes),
      distance_(builder_.CreateMul(distance, builder_.getInt32(words_))) {
  const unsigned last = builder_.width() - 1;
  Value* lowest = widener.values.lane(address.value(), distance);
  Value* highest = widener.values.lane(address.value(), builder_.CreateXor(distance, last));
  Value* span = ConstantInt::get(lowest->getType(), uint64_t{last} * words_ * kWordBytes);
  start_ = address.to_pointer(lowest);
  holds_ = builder_.CreateAnd(builder_.CreateICmpEQ(builder_.CreateSub(highest, lowest), span), holds);
}

Value* Butterfly::part(Value* vector, unsigned number) const {
  const unsigned count = builder_.unit().lanes();
  Value* words = builder_.CreateBitCast(vector, FixedVectorType::get(builder_.getInt32Ty(), builder_.width() * words_));
  return builder_.pick(words, count, [&](unsigned i) { return static_cast<int>(number * count + i); });
}

Value* Butterfly::place(unsigned number) const {
  const unsigned count = builder_.unit().lanes();
  Value* first = builder_.CreateXor(builder_.CreateAnd(distance_, -count), uint64_t{number} * count);
  return builder_.CreateGEP(builder_.getInt32Ty(), start_, builder_.CreateZExt(first, builder_.getInt64Ty()));
}

Value* Butterfly::exchange(Value* words) const {
  // A permutation looks only at the low bits of its indices.
  Value* distances = builder_.CreateVectorSplat(builder_.unit().lanes(), distance_);
  return permute(builder_, words, builder_.CreateXor(builder_.CreateStepVector(words->getType()), distances));
}

Value* Butterfly::load(int64_t displacement) const {
  Type* type = FixedVectorType::get(builder_.getInt32Ty(), builder_.unit().lanes());
  SmallVector<Value*> parts;
  for (unsigned number : seq(registers()))
    parts.push_back(exchange(address_.load(type, builder_.at(place(number), displacement))));
  return builder_.CreateBitCast(parts.size() == 1 ? parts.front() : concatenateVectors(builder_, parts),
                                builder_.vector_of(element_));
}

void Butterfly::store(Value* vector) const {
  Type* integers = builder_.vector_of(builder_.getIntNTy(8 * kWordBytes * words_));
  Value* flags = builder_.CreateSExt(builder_.to_flags(widener_.mask), integers);
  for (unsigned number : seq(registers())) {
    Value* words = exchange(part(vector, number));
    Value* active = builder_.CreateIsNeg(exchange(part(flags, number)));
    address_.store_masked(words, place(number), active, /*has_active_lane=*/true);
  }
}

}  // namespace lockstep::simd
