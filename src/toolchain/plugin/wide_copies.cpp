#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "toolchain/plugin/passes.h"

namespace lockstep::plugin {
namespace {

using namespace llvm;

constexpr uint64_t kWidth = 16, kMaxPieces = 4;
/// From this length on, the back end makes a loop over bytes.
constexpr uint64_t kLoopedBytes = 128;

void loop_over_words(MemIntrinsic& bulk) {
  auto* length = dyn_cast<ConstantInt>(bulk.getLength());
  auto* copy = dyn_cast<MemCpyInst>(&bulk);
  auto* byte = isa<MemSetInst>(bulk) ? dyn_cast<ConstantInt>(bulk.getArgOperand(1)) : nullptr;
  if (bulk.isVolatile() || !length || length->getZExtValue() < kLoopedBytes || (!copy && !byte)) return;
  Align word = commonAlignment(bulk.getDestAlign().valueOrOne(), length->getZExtValue() | sizeof(uint64_t));
  if (copy) word = std::min(word, copy->getSourceAlign().valueOrOne());
  if (word == 1) return;

  const auto [body, index] = SplitBlockAndInsertSimpleForLoop(
      ConstantInt::get(length->getType(), length->getZExtValue() / word.value()), bulk.getIterator());
  IRBuilder<> builder(body);
  builder.SetCurrentDebugLocation(bulk.getDebugLoc());
  IntegerType* type = builder.getIntNTy(8 * word.value());
  Value* value = nullptr;
  if (copy) {
    value = builder.CreateAlignedLoad(type, builder.CreateInBoundsGEP(type, copy->getRawSource(), index), word);
  } else {
    value = builder.getInt(APInt::getSplat(type->getBitWidth(), byte->getValue()));
  }
  builder.CreateAlignedStore(value, builder.CreateInBoundsGEP(type, bulk.getRawDest(), index), word);
  bulk.eraseFromParent();
}

}  // namespace

void widen_copies(Function& function) {
  for (Instruction* bulk :
       to_vector(make_pointer_range(make_filter_range(instructions(function), IsaPred<MemIntrinsic>))))
    loop_over_words(*cast<MemIntrinsic>(bulk));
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
