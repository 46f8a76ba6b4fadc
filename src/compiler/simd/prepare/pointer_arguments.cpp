#include "compiler/simd/prepare/pointer_arguments.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>

#include "compiler/simd/analysis/instructions.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr unsigned kWordBytes = 8;
constexpr unsigned kWords = 64;

using Accesses = SetVector<Instruction*>;

/// Adds the global accesses whose address is the value plus something.
void add_accesses_through(Value* pointer, Accesses& accesses) {
  SetVector<Value*> derived;
  derived.insert(pointer);
  for (size_t index = 0; index < derived.size(); ++index) {
    for (Use& use : derived[index]->uses()) {
      auto* user = cast<Instruction>(use.getUser());
      if (const auto access = global_access(*user); access && access->pointer == &use) {
        accesses.insert(user);
      } else if (isa<PHINode, SelectInst, IntToPtrInst, FreezeInst>(user) || user->getOpcode() == Instruction::Add ||
                 (user->getOpcode() == Instruction::Sub && use.getOperandNo() == 0)) {
        derived.insert(user);
      }
    }
  }
}

std::optional<uint64_t> constant_offset(const Value* pointer) {
  if (isa<ConstantPointerNull>(pointer)) return 0;
  if (Operator::getOpcode(pointer) != Instruction::IntToPtr) return std::nullopt;
  const auto* offset = dyn_cast<ConstantInt>(cast<User>(pointer)->getOperand(0));
  return offset ? std::optional(offset->getZExtValue()) : std::nullopt;
}

/// The bit of the arguments' word that the instruction loads, or 0.
uint64_t word_loaded_by(Instruction& instruction) {
  const auto access = access_of(instruction);
  if (!access || access->space() != abi::Space::Param || !access->type->isIntegerTy(8 * kWordBytes)) return 0;
  const auto offset = constant_offset(access->pointer->get());
  return offset && *offset < kWords * kWordBytes ? uint64_t{1} << *offset / kWordBytes : 0;
}

}  // namespace

uint64_t find_pointer_arguments(Function& kernel) {
  uint64_t words = 0;
  for (Instruction& instruction : instructions(kernel)) {
    const uint64_t word = word_loaded_by(instruction) & ~words;
    Accesses accesses;
    if (word != 0) add_accesses_through(&instruction, accesses);
    if (!accesses.empty()) words |= word;
  }
  return words;
}

void guard_pointer_arguments(Function& kernel, uint64_t words) {
  Accesses accesses;
  for (Instruction& instruction : instructions(kernel)) {
    if (word_loaded_by(instruction) & words) add_accesses_through(&instruction, accesses);
  }
  for (Instruction* access : accesses) {
    IRBuilder<> builder(access);
    ir::call(builder, abi::Service::CheckAddress, {access_of(*access)->address()});
  }
}

}  // namespace lockstep::simd
