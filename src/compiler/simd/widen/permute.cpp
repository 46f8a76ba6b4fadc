#include "compiler/simd/widen/permute.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

/// The result takes its lanes from every register in turn.
Value* permute_words(GangBuilder& builder, ArrayRef<Value*> table, Value* indices) {
  Value* result = nullptr;
  for (auto [number, words] : enumerate(table)) {
    Value* picked = builder.CreateIntrinsic(Intrinsic::lookupIntrinsicID(builder.unit().permute), {words, indices});
    Value* first = ConstantInt::get(indices->getType(), number * builder.unit().lanes());
    result = result ? builder.CreateSelect(builder.CreateICmpSLT(indices, first), result, picked) : picked;
  }
  return result;
}

Value* look_up_bytes(GangBuilder& builder, ArrayRef<Value*> table, Value* indices) {
  constexpr size_t kMostRegisters = 4;
  const unsigned register_bytes = builder.unit().lanes(8);
  Type *words = indices->getType(), *bytes = FixedVectorType::get(builder.getInt8Ty(), register_bytes);
  if (table.size() == 1) indices = builder.CreateAnd(indices, builder.unit().lanes() - 1);
  // Word N is bytes 4N to 4N + 3.
  Value* places =
      builder.CreateBitCast(builder.CreateAdd(builder.CreateMul(indices, ConstantInt::get(words, 0x0404'0404)),
                                              ConstantInt::get(words, 0x0302'0100)),
                            bytes);
  Value* result = nullptr;
  for (size_t first = 0; first < table.size(); first += kMostRegisters) {
    SmallVector<Value*> operands;
    for (Value* each : table.drop_front(first).take_front(kMostRegisters))
      operands.push_back(builder.CreateBitCast(each, bytes));
    const Intrinsic::ID look_up =
        Intrinsic::lookupIntrinsicID(builder.unit().byte_table + std::to_string(operands.size()));
    operands.push_back(builder.CreateSub(places, ConstantInt::get(bytes, first * register_bytes)));
    Value* found = builder.CreateIntrinsic(look_up, {bytes}, operands);
    result = result ? builder.CreateOr(result, found) : found;
  }
  return builder.CreateBitCast(result, words);
}

}  // namespace

Value* permute(GangBuilder& builder, ArrayRef<Value*> table, Value* indices) {
  return (builder.unit().permute ? permute_words : look_up_bytes)(builder, table, indices);
}

}  // namespace lockstep::simd
