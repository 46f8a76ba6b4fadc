// No gang stops within a product, so all use one abi::Tile on the stack. The whole warp takes part, so no mask applies.
#include <llvm/IR/Module.h>

#include <bit>

#include "abi/matrix.h"
#include "compiler/simd/widen/widener.h"

namespace lockstep::simd {

using namespace llvm;

void widen_product(Widener& widener, CallInst& call) {
  GangBuilder& builder = widener.builder;
  Type* fragment = ArrayType::get(builder.getInt32Ty(), abi::kWarpSize);
  if (!widener.tile) {
    widener.tile = builder.new_variable(ArrayType::get(fragment, 0));
    widener.tile->setAlignment(kVectorAlign);
  }
  if (is(&call, Primitive::MultiplyTiles)) {
    const auto product = std::bit_cast<abi::Product>(ir::constant_argument<uint64_t>(call, 0));
    const uint64_t rows = std::max({product.a_row() + product.a_fragments(),
                                    product.of_warpgroup ? 0 : product.b_row() + product.b_fragments(),
                                    product.sum_row() + product.sum_fragments()});
    if (rows > widener.tile->getAllocatedType()->getArrayNumElements())
      widener.tile->setAllocatedType(ArrayType::get(fragment, rows));
    builder.CreateCall(call.getModule()->getOrInsertFunction(abi::kMultiplySymbol, builder.getVoidTy(),
                                                             builder.getPtrTy(), builder.getInt64Ty()),
                       {widener.tile, call.getArgOperand(0)});
    return;
  }
  Value* row = builder.at(widener.tile, ir::constant_argument<size_t>(call, 0) * sizeof(abi::Fragment));
  if (is(&call, Primitive::PutFragment)) {
    builder.in_state(builder.CreateAlignedStore(widener.values.vector(call.getArgOperand(1)), row, kVectorAlign));
  } else {
    widener.values.set(
        &call, builder.in_state(builder.CreateAlignedLoad(builder.vector_of(call.getType()), row, kVectorAlign)));
  }
}

}  // namespace lockstep::simd
