#include "compiler/simd/widen/weak_order.h"

namespace lockstep::simd {

using namespace llvm;

constexpr Align kWhole = Align::Constant<16>();

void fence_before(IRBuilderBase& builder, const Instruction& access) {
  if (isa<StoreInst>(access)) builder.CreateFence(AtomicOrdering::Release);
}

void fence_after(IRBuilderBase& builder, const Instruction& access) {
  if (isa<LoadInst>(access)) builder.CreateFence(AtomicOrdering::Acquire);
}

Value* load_whole(IRBuilderBase& builder, Type* type, Value* pointer) {
  LoadInst* load = builder.CreateAlignedLoad(builder.getInt128Ty(), pointer, kWhole, /*isVolatile=*/true);
  load->setAtomic(AtomicOrdering::Monotonic);
  return builder.CreateBitCast(load, type);
}

void store_whole(IRBuilderBase& builder, Value* value, Value* pointer) {
  builder.CreateAlignedStore(builder.CreateBitCast(value, builder.getInt128Ty()), pointer, kWhole, /*isVolatile=*/true)
      ->setAtomic(AtomicOrdering::Monotonic);
}

}  // namespace lockstep::simd
