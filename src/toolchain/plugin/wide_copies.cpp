#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "toolchain/plugin/passes.h"

namespace lockstep::plugin {

using namespace llvm;

void widen_copies(Function& function) {
  constexpr uint64_t kWidth = 16, kMaxPieces = 4;
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* bulk = dyn_cast<MemIntrinsic>(&instruction);
    auto* length = bulk && !bulk->isVolatile() ? dyn_cast<ConstantInt>(bulk->getLength()) : nullptr;
    if (!length || length->getZExtValue() % kWidth != 0 || length->getZExtValue() > kMaxPieces * kWidth) continue;
    auto* copy = dyn_cast<MemTransferInst>(bulk);
    auto* fill = dyn_cast<MemSetInst>(bulk);
    const bool has_source =
        copy ? copy->getSourceAlign().valueOrOne() >= kWidth : fill && isa<ConstantInt>(fill->getValue());
    if (!has_source || bulk->getDestAlign().valueOrOne() < kWidth) continue;

    IRBuilder<> builder(bulk);
    Type* type = FixedVectorType::get(builder.getInt32Ty(), 4);
    const auto at = [&](Value* base, uint64_t piece) { return builder.CreateConstInBoundsGEP1_64(type, base, piece); };
    SmallVector<Value*> pieces(length->getZExtValue() / kWidth);
    for (auto [index, piece] : enumerate(pieces)) {
      if (copy) {
        piece = builder.CreateAlignedLoad(type, at(copy->getRawSource(), index), Align(kWidth));
      } else {
        piece = ConstantInt::get(type, APInt::getSplat(32, cast<ConstantInt>(fill->getValue())->getValue()));
      }
    }
    for (auto [index, piece] : enumerate(pieces))
      builder.CreateAlignedStore(piece, at(bulk->getRawDest(), index), Align(kWidth));
    bulk->eraseFromParent();
  }
}

}  // namespace lockstep::plugin
