#include "compiler/simd/prepare/local_memory.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "base/error.h"
#include "compiler/simd/analysis/instructions.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr uint32_t kMaxLocalBytes = 512 * 1024;
/// Our frames are not those of NVIDIA's assembler, so a stack that is enough there needs room to spare here.
constexpr uint32_t kStackAllowance = 16;
constexpr uint32_t kFrameAlignment = 16;
constexpr unsigned kWordBytes = 4;

/// The end of a frame if it were the first on the stack.
Constant* end_from_zero(Value* value, const DataLayout& layout, unsigned depth = 8) {
  if (auto* constant = dyn_cast<ConstantInt>(value)) return constant;
  auto* operation = dyn_cast<BinaryOperator>(value);
  if (!operation || depth == 0) return Constant::getNullValue(value->getType());
  return ConstantFoldBinaryOpOperands(operation->getOpcode(),
                                      end_from_zero(operation->getOperand(0), layout, depth - 1),
                                      end_from_zero(operation->getOperand(1), layout, depth - 1), layout);
}

/// Doubles stay whole, if most accesses are to those and none is to a word.
unsigned word_bytes_for(ArrayRef<Instruction*> accesses) {
  size_t doubles = 0;
  for (Instruction* each : accesses) {
    Type* type = access_of(*each)->type;
    if (type->getPrimitiveSizeInBits() == 8 * kWordBytes) return kWordBytes;
    doubles += type->getScalarSizeInBits() == 16 * kWordBytes;
  }
  return 2 * doubles > accesses.size() ? 2 * kWordBytes : kWordBytes;
}

class Interleaver {
 public:
  Interleaver(unsigned width, unsigned word_bytes, Value* origin)
      : width_(width), word_bytes_(word_bytes), origin_(origin) {}

  /// Replaces the access by one per word. Accesses are aligned, so a smaller one lies within a word.
  void rewrite(Instruction& instruction, const Access& access) const {
    IRBuilder<> builder(&instruction);
    Value* offset = builder.CreateZExtOrTrunc(access.address(), builder.getInt32Ty());
    const unsigned bytes = instruction.getDataLayout().getTypeStoreSize(access.type);
    Value* within = builder.getInt32(0);
    if (bytes < word_bytes_) {
      within = builder.CreateAnd(offset, word_bytes_ - 1);
      offset = builder.CreateAnd(offset, -word_bytes_);
    }
    Value* start =
        builder.CreateAdd(builder.CreateAdd(builder.CreateMul(offset, builder.getInt32(width_)), within), origin_);
    const auto word = [&](unsigned index) {
      return builder.CreateIntToPtr(builder.CreateAdd(start, builder.getInt32(index * word_bytes_ * width_)),
                                    access.pointer->get()->getType());
    };
    if (bytes <= word_bytes_) return access.pointer->set(word(0));

    auto* words = FixedVectorType::get(builder.getIntNTy(8 * word_bytes_), bytes / word_bytes_);
    if (auto* store = dyn_cast<StoreInst>(&instruction)) {
      Value* value = builder.CreateBitCast(store->getValueOperand(), words);
      for (unsigned i = 0; i < words->getNumElements(); ++i) {
        builder.CreateStore(builder.CreateExtractElement(value, i), word(i));
      }
    } else {
      Value* value = PoisonValue::get(words);
      for (unsigned i = 0; i < words->getNumElements(); ++i) {
        value = builder.CreateInsertElement(value, builder.CreateLoad(words->getElementType(), word(i)), i);
      }
      instruction.replaceAllUsesWith(builder.CreateBitCast(value, access.type));
    }
    instruction.eraseFromParent();
  }

 private:
  unsigned width_;
  unsigned word_bytes_;
  /// Where this lane's word 0 is.
  Value* origin_;
};

}  // namespace

uint32_t size_local_memory(Module& module, uint32_t stack_bytes, bool for_debugger) {
  uint64_t fixed = 0;
  uint64_t frames = 0;
  std::vector<CallInst*> checks;
  for (Function& function : module) {
    for (CallInst* call : calls_of(function, Primitive::ReserveLocal)) {
      const auto* end = dyn_cast<ConstantInt>(end_from_zero(call->getArgOperand(0), module.getDataLayout()));
      const uint64_t bytes = end ? end->getZExtValue() : 0;
      if (isa<Constant>(call->getArgOperand(0))) {
        fixed = std::max(fixed, bytes);
        call->eraseFromParent();
      } else {
        frames += bytes + kFrameAlignment;
        checks.push_back(call);
      }
    }
  }
  if (fixed > kMaxLocalBytes) {
    fail(Blame::User, "a thread needs {} bytes of local memory, and a GPU allows {}", fixed, kMaxLocalBytes);
  }
  const uint64_t stack = checks.empty() ? 0 : frames + uint64_t{stack_bytes} * kStackAllowance;
  const uint32_t bytes = alignTo(fixed + std::min<uint64_t>(stack, 2 * kMaxLocalBytes), kFrameAlignment);
  for (CallInst* check : checks) {
    // A debugger finds the end of a prologue, which has line 0, only in a function's first block.
    const auto is_in_prologue = [](const Instruction& each) {
      return !each.getDebugLoc() || each.getDebugLoc().getLine() == 0;
    };
    if (for_debugger && is_in_prologue(*check)) {
      Instruction* body = check;
      while (is_in_prologue(*body) && !body->isTerminator()) body = body->getNextNode();
      check->moveBefore(body->getIterator());
      check->setDebugLoc(body->getDebugLoc());
    }
    IRBuilder<> builder(check);
    trap_if(builder.CreateICmpUGT(check->getArgOperand(0), builder.getInt32(bytes)), abi::FaultKind::StackOverflow,
            *check);
    check->eraseFromParent();
  }
  for (Function& function : module) {
    replace_calls(function, Primitive::LocalBytes,
                  [&](IRBuilder<>& builder, auto&) { return builder.getInt32(bytes); });
    replace_calls(function, Primitive::StackLimit,
                  [&](IRBuilder<>& builder, auto&) { return builder.getInt32(stack_bytes); });
  }
  return bytes;
}

uint32_t place_local_memory(Function& kernel, const Survey& survey, const Gangs& gangs, uint32_t thread_bytes,
                            const Options& options) {
  if (thread_bytes == 0) return 0;
  std::vector<Instruction*> accesses;
  for (Instruction& instruction : instructions(kernel)) {
    const auto access = access_of(instruction);
    if (access && access->space() == abi::Space::Local) accesses.push_back(&instruction);
  }
  const std::vector<CallInst*> bases = calls_of(kernel, Primitive::LocalBase);

  // Gangs that run from start to end one after another can use the same memory.
  const bool concurrent = survey.has_barriers || survey.may_poll || survey.needs_warps;
  const bool interleave =
      !survey.local_address_escapes && !survey.has_local_atomics && options.enabled(Optimization::InterleaveLocals);
  const unsigned word_bytes = word_bytes_for(accesses);
  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value* origin = builder.CreateMul(ir::call(builder, Primitive::GangLane),
                                    builder.getInt32(interleave ? word_bytes : thread_bytes));
  if (concurrent) {
    Value* gang = builder.CreateMul(ir::call(builder, Primitive::GangRow), builder.getInt32(gangs.max_columns()));
    gang = builder.CreateAdd(gang, ir::call(builder, Primitive::GangColumn));
    origin = builder.CreateAdd(builder.CreateMul(gang, builder.getInt32(gangs.width * thread_bytes)), origin);
  }

  for (Instruction* instruction : accesses) {
    const Access access = *access_of(*instruction);
    if (interleave) {
      Interleaver(gangs.width, word_bytes, origin).rewrite(*instruction, access);
    } else {
      builder.SetInsertPoint(instruction);
      Value* offset = builder.CreateAdd(builder.CreateZExtOrTrunc(access.address(), builder.getInt32Ty()), origin);
      access.pointer->set(builder.CreateIntToPtr(offset, access.pointer->get()->getType()));
    }
  }
  for (CallInst* base : bases) {
    builder.SetInsertPoint(base);
    base->replaceAllUsesWith(
        builder.CreateAdd(ir::call(builder, Primitive::LocalBase), builder.CreateZExt(origin, base->getType())));
    base->eraseFromParent();
  }
  return (concurrent ? gangs.max_gangs() : 1) * gangs.width * thread_bytes;
}

}  // namespace lockstep::simd
