#include "compiler/simd/guard/guard.h"

#include <bit>

namespace lockstep::simd {

using namespace llvm;

abi::Violation violation_by(Instruction& instruction, abi::Violation::Kind kind) {
  const Access access = *access_of(instruction);
  const uint32_t bytes = isa<LoadInst, StoreInst>(instruction)
                             ? getLoadStoreAlignment(&instruction).value()
                             : instruction.getDataLayout().getTypeStoreSize(access.type).getFixedValue();
  const bool is_arrival =
      is(&instruction, Primitive::AtomicUpdate) && instruction.getOperand(2)->getName().contains("mbarrier");
  return {kind, access.space(), abi::alignment_for(access.space(), bytes), !isa<LoadInst>(instruction),
          is_atomic(instruction) && !is_arrival};
}

void add_guard(IRBuilderBase& builder, Value* value, Value* bound, abi::Violation violation, int32_t bias) {
  ir::call(builder, Primitive::Guard,
           {value, bound, builder.getInt32(std::bit_cast<uint32_t>(violation)), builder.getInt32(bias)});
}

}  // namespace lockstep::simd
