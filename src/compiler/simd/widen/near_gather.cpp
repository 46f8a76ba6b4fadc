#include "compiler/simd/widen/near_gather.h"

#include <llvm/Analysis/VectorUtils.h>

#include "compiler/simd/widen/permute.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr unsigned kWordBytes = 4;
/// Each takes time to compile.
constexpr unsigned kMaxNearGathers = 32;

unsigned bytes_of(const Type* element) { return element->getPrimitiveSizeInBits() / 8; }
unsigned lanes_per_register(const VectorUnit& unit, const Type* element) {
  return unit.lanes(std::max(bytes_of(element), kWordBytes) * 8);
}
unsigned window_bytes(const VectorUnit& unit) { return 2 * unit.bits / 8; }

class NearGather {
 public:
  NearGather(Widener& widener, const Address& address, const Address::Indexed& indexed, Type* element)
      : widener_(widener),
        builder_(widener.builder),
        address_(address),
        indexed_(indexed),
        element_(element),
        count_(lanes_per_register(builder_.unit(), element)),
        words_(FixedVectorType::get(builder_.getInt32Ty(), builder_.unit().lanes())) {}

  Value* emit(function_ref<Value*()> far) {
    if (!indexed_.from_data || builder_.width() == count_) return test_windows(far);
    // Indices from data are mostly far apart, which two lanes show.
    Value* index = builder_.CreateFreeze(indexed_.index);
    const uint64_t reach = window_bytes(builder_.unit()) / indexed_.scale;
    Value* apart = builder_.CreateSub(builder_.CreateExtractElement(index, 1), builder_.CreateExtractElement(index, 2));
    Value* are_close = builder_.CreateICmpULE(builder_.CreateAdd(apart, ConstantInt::get(apart->getType(), reach)),
                                              ConstantInt::get(apart->getType(), 2 * reach));
    return builder_.choose(are_close, GangBuilder::Odds::Even, [&] { return test_windows(far); }, far);
  }

 private:
  Value* test_windows(function_ref<Value*()> far) {
    Type* type = indexed_.index->getType();
    const uint64_t reach = (window_bytes(builder_.unit()) - bytes_of(element_)) / indexed_.scale;
    // An inactive lane may hold anything.
    Value* index = builder_.CreateFreeze(indexed_.index);
    const auto end_of_register = [&](unsigned end) {
      return builder_.pick(index, builder_.width(), [&](unsigned lane) { return lane / count_ * count_ + end; });
    };
    Value* first = end_of_register(0);
    starts_ = builder_.CreateBinaryIntrinsic(Intrinsic::smin, first, end_of_register(count_ - 1));
    // No window may wrap round the end of the indices.
    Value* last_start = ConstantInt::get(type, APInt::getSignedMaxValue(type->getScalarSizeInBits()) - reach);
    starts_ = builder_.CreateBinaryIntrinsic(Intrinsic::smin, starts_, last_start);
    distances_ = builder_.CreateSub(index, starts_);
    // Where indices count less than elements, `reach` is a mask that also refuses a misaligned start.
    Value* outside = builder_.to_mask(
        indexed_.scale < bytes_of(element_)
            ? builder_.CreateIsNotNull(builder_.CreateAnd(distances_, ConstantInt::getSigned(type, ~reach)))
            : builder_.CreateICmpUGT(distances_, ConstantInt::get(type, reach)));
    return builder_.choose(
        builder_.CreateIsNull(builder_.CreateAnd(outside, widener_.mask)), GangBuilder::Odds::Even,
        [&] { return permute_windows(); }, far);
  }

  Value* permute_windows() {
    Value* offsets = builder_.CreateMul(builder_.CreateTrunc(distances_, builder_.vector_of(builder_.getInt32Ty())),
                                        builder_.splat(builder_.getInt32(indexed_.scale)));
    SmallVector<Value*> registers;
    for (unsigned first = 0; first < builder_.width(); first += count_)
      registers.push_back(fill_register(first, offsets));
    Value* loaded = registers.size() == 1 ? registers.front() : concatenateVectors(builder_, registers);
    if (bytes_of(element_) < kWordBytes) {
      loaded = builder_.CreateLShr(loaded, builder_.CreateShl(builder_.CreateAnd(offsets, kWordBytes - 1), 3));
      loaded = builder_.CreateTrunc(loaded, builder_.vector_of(builder_.getIntNTy(bytes_of(element_) * 8)));
    }
    return builder_.CreateBitCast(loaded, builder_.vector_of(element_));
  }

  /// Only an active lane shows that the memory around it can be read.
  Value* window_for(unsigned first) {
    Value* start = address_.pointer(indexed_, builder_.CreateExtractElement(starts_, first));
    if (count_ == builder_.width()) return start;
    Value* active = builder_.CreateTrunc(builder_.CreateLShr(widener_.mask, first), builder_.getIntNTy(count_));
    return builder_.CreateSelect(builder_.CreateIsNull(active), builder_.shared_memory(), start);
  }

  /// The words that hold the elements of the register's lanes.
  Value* fill_register(unsigned first, Value* offsets) {
    const unsigned size = words_->getNumElements(), each = size / count_;
    Value* words = builder_.CreateLShr(builder_.pick(offsets, size, [&](unsigned i) { return first + i / each; }), 2);
    SmallVector<uint32_t> within;
    for (unsigned i : seq(size)) within.push_back(i % each);
    words = builder_.CreateAdd(words, ConstantDataVector::get(builder_.getContext(), within));

    Value* window = window_for(first);
    const auto half = [&](int64_t offset) { return address_.load(words_, builder_.at(window, offset)); };
    return permute(builder_, {half(0), half(size * kWordBytes)}, words);
  }

  Widener& widener_;
  GangBuilder& builder_;
  const Address& address_;
  const Address::Indexed& indexed_;
  Type* element_;
  unsigned count_;
  FixedVectorType* words_;
  /// For each lane, the index at which its register's window starts, and how far beyond that its own is.
  Value* starts_ = nullptr;
  Value* distances_ = nullptr;
};

}  // namespace

bool may_gather_near(const Widener& widener) {
  return widener.builder.options().enabled(Optimization::NearGathers) && widener.builder.unit().can_permute() &&
         !widener.exact_loads && widener.near_gathers < kMaxNearGathers;
}

bool can_gather_near(const Widener& widener, const Address& address, const Address::Indexed& indexed, Type* element) {
  const int64_t bytes = bytes_of(element);
  // Lanes' local memories are either consecutive or far apart.
  return may_gather_near(widener) && !address.is_volatile() && address.space() != abi::Space::Local &&
         widener.builder.width() >= lanes_per_register(widener.builder.unit(), element) &&
         indexed.scale <= 2 * std::max<int64_t>(bytes, kWordBytes) &&
         (indexed.scale % bytes == 0 || bytes % indexed.scale == 0);
}

Value* gather_near(Widener& widener, const Address& address, const Address::Indexed& indexed, Type* element,
                   function_ref<Value*()> far) {
  ++widener.near_gathers;
  return NearGather(widener, address, indexed, element).emit(far);
}

}  // namespace lockstep::simd
