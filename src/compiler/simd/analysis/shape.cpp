#include "compiler/simd/analysis/shape.h"

#include <llvm/IR/Constants.h>

namespace lockstep::simd {

using namespace llvm;

Shape Shape::pattern(KnownBits base, Offsets offsets) {
  if (base.getBitWidth() > 64) return varying();
  const uint64_t origin = offsets.front();
  for (int64_t& offset : offsets) offset = SignExtend64(offset - origin, base.getBitWidth());
  if (all_equal(offsets)) offsets.clear();
  return {std::move(base), std::move(offsets)};
}

APInt Shape::constant(unsigned lane) const { return base_->getConstant() + static_cast<uint64_t>(offset(lane)); }

bool Shape::never_wraps(bool is_signed) const {
  if (offsets_.empty()) return true;
  const unsigned bits = base_->getBitWidth();
  const auto wide = [&](const APInt& value) { return is_signed ? value.sext(128) : value.zext(128); };
  const APInt lowest = wide(is_signed ? base_->getSignedMinValue() : base_->getMinValue()) +
                       APInt(128, *min_element(offsets_), /*isSigned=*/true);
  const APInt highest = wide(is_signed ? base_->getSignedMaxValue() : base_->getMaxValue()) +
                        APInt(128, *max_element(offsets_), /*isSigned=*/true);
  return is_signed ? lowest.isSignedIntN(bits) && highest.isSignedIntN(bits)
                   : lowest.isIntN(bits) && highest.isIntN(bits);
}

Shape Shape::join(const Shape& other) const {
  if (is_varying() || other.is_varying() || offsets_ != other.offsets_) return varying();
  return {base_->intersectWith(*other.base_), offsets_};
}

Shape Shape::with_low_bits(unsigned count) const {
  Shape shape = *this;
  if (shape.base_) {
    const APInt kept = APInt::getLowBitsSet(base_->getBitWidth(), count);
    shape.base_->Zero &= kept;
    shape.base_->One &= kept;
  }
  return shape;
}

Shape uniform_shape(const Value& value) {
  if (const auto* constant = dyn_cast<ConstantInt>(&value)) {
    return Shape::uniform(KnownBits::makeConstant(constant->getValue()));
  }
  return Shape::uniform(KnownBits(value.getType()->isIntegerTy() ? value.getType()->getIntegerBitWidth() : 1));
}

}  // namespace lockstep::simd
