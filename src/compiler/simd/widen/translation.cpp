#include "compiler/simd/widen/translation.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

#include "platform/addresses.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

/// A few of these together still have only abi::kNearOffsetBits.
constexpr unsigned kMostOffsets = 4, kOffsetBits = abi::kNearOffsetBits - 2;

/// Leaves offsets outside, so that the accesses through one pointer fold it once, before any loop.
Value* fold(IRBuilderBase& builder, Value* address, unsigned offsets_left) {
  using namespace PatternMatch;
  Value *base = nullptr, *offset = nullptr;
  if (offsets_left > 0 && match(address, m_Add(m_Value(base), m_Value(offset)))) {
    const auto is_near = [&](Value* value) {
      return ComputeMaxSignificantBits(value, builder.GetInsertBlock()->getDataLayout()) <= kOffsetBits;
    };
    if (!is_near(offset)) std::swap(base, offset);
    if (is_near(offset)) return builder.CreateAdd(fold(builder, base, offsets_left - 1), offset);
  }
  Value* folded = builder.CreateOr(builder.CreateAnd(address, ~(abi::kClearedBit | kUpperHalf)), abi::kSetBit);
  return kIgnoredBits == 0 ? folded
                           : builder.CreateOr(folded, builder.CreateLShr(builder.CreateAnd(address, kIgnoredBits), 8));
}

}  // namespace

Value* translate(IRBuilderBase& builder, Value* address, abi::Translation translation) {
  if (translation == abi::Translation::None) return address;
  if (translation == abi::Translation::Fold) return fold(builder, address, kMostOffsets);
  const auto constant = [&](uint64_t value) { return ConstantInt::get(address->getType(), value); };
  Value* within = builder.CreateSub(address, constant(abi::kDeviceZone.start));
  return builder.CreateSelect(builder.CreateICmpULT(within, constant(abi::kDeviceZone.size)), fold(builder, address, 0),
                              address);
}

}  // namespace lockstep::simd
