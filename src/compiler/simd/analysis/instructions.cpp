#include "compiler/simd/analysis/instructions.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <bit>

#include "base/error.h"

#include "compiler/simd/analysis/bulk_copies.h"

namespace lockstep::simd {

using namespace llvm;

std::vector<CallInst*> calls_of(Function& function, Primitive primitive) {
  std::vector<CallInst*> calls;
  for (Instruction& instruction : instructions(function)) {
    if (is(&instruction, primitive)) calls.push_back(cast<CallInst>(&instruction));
  }
  return calls;
}

void replace_calls(Function& function, Primitive primitive, function_ref<Value*(IRBuilder<>&, CallInst&)> make) {
  for (CallInst* call : calls_of(function, primitive)) {
    IRBuilder<> builder(call);
    Value* value = make(builder, *call);
    if (!call->use_empty()) call->replaceAllUsesWith(value);
    call->eraseFromParent();
  }
}

Value* Access::address() const {
  if (isa<Constant>(pointer->get()) && !isa<ConstantExpr>(pointer->get())) {
    return ConstantInt::get(Type::getInt64Ty(type->getContext()), 0);
  }
  auto* cast = dyn_cast<Operator>(pointer->get());
  if (!cast || cast->getOpcode() != Instruction::IntToPtr) fail(Blame::Bug, "a pointer does not come from an integer");
  return cast->getOperand(0);
}

std::optional<Access> global_access(Instruction& instruction) {
  const auto access = access_of(instruction);
  const bool global = access && (access->space() == abi::Space::Global || access->space() == abi::Space::Generic);
  return global ? access : std::nullopt;
}

bool is_atomic(const Instruction& instruction) {
  return isa<AtomicRMWInst>(instruction) || is(&instruction, Primitive::AtomicCas) ||
         is(&instruction, Primitive::AtomicUpdate);
}

std::optional<Access> access_of(Instruction& instruction) {
  if (isa<LoadInst, StoreInst>(instruction)) {
    Use& pointer = instruction.getOperandUse(isa<LoadInst>(instruction) ? 0 : 1);
    if (isa<AllocaInst>(pointer)) return std::nullopt;
    return Access{&pointer, getLoadStoreType(&instruction)};
  }
  if (is_atomic(instruction)) return Access{&instruction.getOperandUse(0), instruction.getType()};
  return std::nullopt;
}

std::optional<abi::Service> service_of(const Instruction& instruction) {
  if (!is(&instruction, Primitive::CallService)) return std::nullopt;
  return ir::constant_argument<abi::Service>(cast<CallInst>(instruction), 0);
}

bool reads_clock(const Instruction& instruction) {
  const auto service = service_of(instruction);
  return service == abi::Service::Clock || service == abi::Service::GlobalTimer;
}

bool is_shared_service(const Instruction& instruction) {
  const auto service = service_of(instruction);
  return service == abi::Service::Atomic128 || is_bulk_copy(instruction) || service == abi::Service::Malloc ||
         service == abi::Service::Free;
}

bool is_warp_sync(const Instruction& instruction) {
  const auto primitive = ir::primitive_of(&instruction);
  return primitive == Primitive::SyncWarp || primitive == Primitive::Shuffle || primitive == Primitive::Ballot ||
         primitive == Primitive::Match || primitive == Primitive::Reduce;
}

std::optional<Exchange> exchange_of(IRBuilderBase& builder, Instruction& instruction) {
  const auto primitive = ir::primitive_of(&instruction);
  if (!primitive) return std::nullopt;
  const auto make = [&](abi::Stop stop, unsigned value, unsigned detail) {
    return Exchange{
        stop, instruction.getOperand(0),
        value ? builder.CreateZExt(instruction.getOperand(value), builder.getInt64Ty()) : builder.getInt64(0),
        detail ? instruction.getOperand(detail) : builder.getInt32(0)};
  };
  switch (*primitive) {
    case Primitive::Barrier: return make(abi::Stop::Barrier, 2, 1);
    case Primitive::BarrierArrive: return make(abi::Stop::BarrierArrive, 0, 1);
    case Primitive::SyncWarp: return make(abi::Stop::SyncWarp, 0, 0);
    case Primitive::Shuffle: return make(abi::Stop::Shuffle, 1, 2);
    case Primitive::Ballot: return make(abi::Stop::Ballot, 1, 0);
    case Primitive::Match: return make(abi::Stop::Match, 1, 0);
    case Primitive::Reduce: return make(abi::Stop::Reduce, 1, 2);
    default: return std::nullopt;
  }
}

std::optional<abi::EventType> event_of(const Instruction& instruction) {
  if (!is(&instruction, Primitive::Observe)) return std::nullopt;
  return std::bit_cast<abi::EventType>(ir::constant_argument<uint32_t>(cast<CallInst>(instruction), 1));
}

void set_event_type(Instruction& event, abi::EventType type) {
  event.setOperand(1, ConstantInt::get(event.getOperand(1)->getType(), std::bit_cast<uint32_t>(type)));
}

void trap_if(Value* condition, abi::FaultKind kind, Instruction& before) {
  IRBuilder<> builder(SplitBlockAndInsertIfThen(condition, &before, /*Unreachable=*/false));
  builder.SetCurrentDebugLocation(before.getDebugLoc());
  ir::call(builder, abi::Service::Trap, {builder.getInt32(static_cast<uint32_t>(kind))});
}

std::string source_line(const Instruction& instruction) {
  const DILocation* location = instruction.getDebugLoc();
  if (!location) return "an unknown line";
  return fmt::format("{}:{}", location->getFilename().str(), location->getLine());
}

}  // namespace lockstep::simd
