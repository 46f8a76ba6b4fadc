#include "compiler/simd/widen/narrow_index.h"

#include <llvm/IR/PatternMatch.h>

#include <deque>
#include <numeric>

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr unsigned kMaxDepth = 8;
constexpr size_t kMaxIndices = 3;
constexpr int64_t kMaxFactor = 256;
static_assert(kMaxFactor <= int64_t{1} << (abi::kNearOffsetBits - 33));

}  // namespace

std::optional<NarrowIndex> NarrowIndex::find(Widener& widener, const Address& address) {
  const bool folds = widener.translation == abi::Translation::Fold || widener.translation == abi::Translation::None;
  if (!folds || address.layout() || !address.value()->getType()->isIntegerTy(64) ||
      !widener.builder.options().enabled(Optimization::RunTimeTests)) {
    return std::nullopt;
  }
  NarrowIndex sum(widener, address);
  if (!sum.add_terms(address.value(), 1, 0) || sum.indices_.size() < 2 || sum.indices_.size() > kMaxIndices)
    return std::nullopt;
  for (const Term& index : sum.indices_) sum.scale_ = std::gcd(sum.scale_, index.factor);
  return sum;
}

bool NarrowIndex::add_terms(Value* value, int64_t factor, unsigned depth) {
  using namespace PatternMatch;
  if (widener_.values.shape(value).is_uniform()) {
    uniform_.push_back({value, factor});
    return true;
  }
  if (depth == kMaxDepth || factor > kMaxFactor) return false;
  Value *left = nullptr, *right = nullptr;
  uint64_t constant = 0;
  if (match(value, m_Add(m_Value(left), m_Value(right))))
    return add_terms(left, factor, depth + 1) && add_terms(right, factor, depth + 1);
  if (match(value, m_Shl(m_Value(left), m_ConstantInt(constant))) && constant < 16)
    return add_terms(left, factor << constant, depth + 1);
  if (match(value, m_Mul(m_Value(left), m_ConstantInt(constant))) && constant - 1 < kMaxFactor)
    return add_terms(left, factor * static_cast<int64_t>(constant), depth + 1);
  if (!match(value, m_ZExtOrSExt(m_Value(left))) || left->getType()->getIntegerBitWidth() > 32) return false;
  indices_.push_back({value, factor});
  return true;
}

Value* NarrowIndex::base() const {
  GangBuilder& builder = widener_.builder;
  Value* sum = builder.getInt64(0);
  for (const Term& term : uniform_)
    sum = builder.CreateAdd(builder.CreateMul(widener_.values.scalar(term.value), builder.getInt64(term.factor)), sum);
  return sum;
}

Value* NarrowIndex::words(const Term& index) const {
  GangBuilder& builder = widener_.builder;
  return builder.CreateIntCast(widener_.values.vector(cast<User>(index.value)->getOperand(0)),
                               builder.vector_of(builder.getInt32Ty()), isa<SExtInst>(index.value));
}

Value* NarrowIndex::fits() const {
  GangBuilder& builder = widener_.builder;
  uint32_t weight = 0;
  for (const Term& index : indices_) weight += index.factor / scale_;
  // Signed indices may lie from -limit to limit - 1, and the others from 0.
  const uint32_t limit = bit_floor((1U << 31) / weight);
  Value* bits = nullptr;
  for (const Term& index : indices_) {
    Value* each = words(index);
    if (isa<SExtInst>(index.value)) each = builder.CreateXor(each, builder.CreateAShr(each, 31));
    bits = bits ? builder.CreateOr(bits, each) : each;
  }
  Value* large = builder.to_mask(builder.CreateIsNotNull(builder.CreateAnd(bits, ~(limit - 1))));
  return builder.CreateIsNull(builder.CreateAnd(large, widener_.mask));
}

Address::Indexed NarrowIndex::indexed() const {
  GangBuilder& builder = widener_.builder;
  Value* sum = nullptr;
  for (const Term& index : indices_) {
    Value* each = builder.CreateMul(words(index), builder.splat(builder.getInt32(index.factor / scale_)));
    sum = sum ? builder.CreateAdd(sum, each) : each;
  }
  return {address_.to_pointer(base()), sum, scale_, address_.is_from_data()};
}

void NarrowIndex::for_each(function_ref<void(Value*, Value*)> body, GangBuilder::Order order) const {
  GangBuilder& builder = widener_.builder;
  std::deque<GangBuilder::Scratch> scratches;
  for (const Term& index : indices_) scratches.emplace_back(builder, words(index));
  Value* start = base();
  const auto one = [&](Value* lane) {
    Value* sum = start;
    for (auto [index, scratch] : zip_equal(indices_, scratches)) {
      Value* wide = builder.CreateIntCast(scratch.get(lane), builder.getInt64Ty(), isa<SExtInst>(index.value));
      sum = builder.CreateAdd(sum, builder.CreateMul(wide, builder.getInt64(index.factor)));
    }
    body(lane, address_.to_pointer(sum));
  };
  builder.for_each_lane(widener_.mask, one, order);
}

}  // namespace lockstep::simd
