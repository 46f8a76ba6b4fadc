#include "simd/pointer_arguments.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>

#include "simd/instructions.h"

namespace lockstep::simd {
namespace {

using namespace llvm;

constexpr unsigned kWordBytes = 8;
constexpr unsigned kWords = 64;

class Uses {
 public:
  explicit Uses(Value* argument) {
    derived_.insert(argument);
    for (size_t index = 0; index < derived_.size() && !escapes; ++index) {
      for (Use& use : derived_[index]->uses()) classify(use);
    }
  }

  bool addresses = false;
  bool escapes = false;

 private:
  void classify(Use& use) {
    auto* user = cast<Instruction>(use.getUser());
    if (const auto access = global_access(*user); access && access->pointer == &use) {
      addresses = true;
    } else if (isa<PHINode, SelectInst, IntToPtrInst, FreezeInst>(user) || user->getOpcode() == Instruction::Add ||
               (user->getOpcode() == Instruction::Sub && use.getOperandNo() == 0)) {
      derived_.insert(user);
    } else {
      // A test for null, or of alignment, does not see the move.
      const auto* constant = isa<ICmpInst>(user) ? dyn_cast<Constant>(user->getOperand(1)) : nullptr;
      escapes |= !isa<TruncInst>(user) && !(constant && constant->isNullValue());
    }
  }

  SetVector<Value*> derived_;
};

std::optional<uint64_t> constant_offset(const Value* pointer) {
  if (isa<ConstantPointerNull>(pointer)) return 0;
  if (Operator::getOpcode(pointer) != Instruction::IntToPtr) return std::nullopt;
  const auto* offset = dyn_cast<ConstantInt>(cast<User>(pointer)->getOperand(0));
  return offset ? std::optional(offset->getZExtValue()) : std::nullopt;
}

}  // namespace

uint64_t find_pointer_arguments(Function& kernel) {
  uint64_t addressing = 0;
  uint64_t escaping = 0;
  for (Instruction& instruction : instructions(kernel)) {
    if (is(&instruction, Primitive::ParamBase)) return 0;
    const auto access = access_of(instruction);
    if (!access || access->space() != abi::Space::Param) continue;
    const auto offset = constant_offset(access->pointer->get());
    if (!offset) return 0;
    if (*offset >= kWords * kWordBytes) continue;
    const uint64_t word = uint64_t{1} << *offset / kWordBytes;
    if (!access->type->isIntegerTy(8 * kWordBytes)) {
      escaping |= access->type->getPrimitiveSizeInBits() > 8 * kWordBytes ? word | word << 1 : word;
      continue;
    }
    const Uses uses(&instruction);
    if (uses.addresses) addressing |= word;
    if (uses.escapes) escaping |= word;
  }
  return addressing & ~escaping;
}

}  // namespace lockstep::simd
