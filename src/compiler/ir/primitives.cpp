#include "compiler/ir/primitives.h"

#include <llvm/IR/Module.h>

#include <algorithm>
#include <array>

namespace lockstep::ir {
namespace {

using abi::Primitive;

constexpr llvm::StringLiteral kPrefix = "lockstep.";

enum class Result { Void, I1, I32, I64, LikeValue, LikeOperand };

enum class Effect {
  None,        ///< A fixed fact about the thread.
  Opaque,      ///< Stays where it is, but touches no memory of the program.
  Memory,      ///< May read, write or order the program's memory.
  EndsThread,  ///< Likewise, and does not return.
};

struct Declaration {
  Primitive primitive;
  llvm::StringLiteral name;
  Result result;
  Effect effect;
};

constexpr auto kDeclarations = std::to_array<Declaration>({
    {Primitive::ThreadIndex, "thread_index", Result::I32, Effect::None},
    {Primitive::BlockIndex, "block_index", Result::I32, Effect::None},
    {Primitive::BlockSize, "block_size", Result::I32, Effect::None},
    {Primitive::GridSize, "grid_size", Result::I32, Effect::None},
    {Primitive::LaneId, "lane_id", Result::I32, Effect::None},
    {Primitive::WarpId, "warp_id", Result::I32, Effect::None},
    {Primitive::DynamicSharedBytes, "dynamic_shared_bytes", Result::I32, Effect::None},
    {Primitive::DataBase, "data_base", Result::I64, Effect::None},
    {Primitive::SharedBase, "shared_base", Result::I64, Effect::None},
    {Primitive::LocalBase, "local_base", Result::I64, Effect::None},
    {Primitive::ParamBase, "param_base", Result::I64, Effect::None},
    {Primitive::LocalBytes, "local_bytes", Result::I32, Effect::None},
    {Primitive::StackLimit, "stack_limit", Result::I32, Effect::None},
    {Primitive::ActiveMask, "active_mask", Result::I32, Effect::Opaque},
    {Primitive::SyncWarp, "sync_warp", Result::Void, Effect::Memory},
    {Primitive::Shuffle, "shuffle", Result::I32, Effect::Memory},
    {Primitive::Ballot, "ballot", Result::I32, Effect::Memory},
    {Primitive::Match, "match", Result::I32, Effect::Memory},
    {Primitive::Reduce, "reduce", Result::I32, Effect::Memory},
    {Primitive::PutFragment, "put_fragment", Result::Void, Effect::Opaque},
    {Primitive::MultiplyTiles, "multiply_tiles", Result::Void, Effect::Memory},
    {Primitive::GetFragment, "get_fragment", Result::I32, Effect::Opaque},
    {Primitive::Barrier, "barrier", Result::I32, Effect::Memory},
    {Primitive::BarrierArrive, "barrier_arrive", Result::Void, Effect::Memory},
    {Primitive::AtomicCas, "atomic_cas", Result::LikeOperand, Effect::Memory},
    {Primitive::AtomicUpdate, "atomic_update", Result::LikeOperand, Effect::Memory},
    {Primitive::ReserveLocal, "reserve_local", Result::Void, Effect::Opaque},
    {Primitive::Sleep, "sleep", Result::Void, Effect::Memory},
    {Primitive::Exit, "exit", Result::Void, Effect::EndsThread},
    {Primitive::CallService, "call_service", Result::I64, Effect::Memory},
    {Primitive::Note, "note", Result::I64, Effect::Opaque},
    {Primitive::Observe, "observe", Result::I64, Effect::Memory},
    {Primitive::PutWord, "put_word", Result::Void, Effect::Opaque},
    {Primitive::GetWord, "get_word", Result::I32, Effect::Opaque},
    {Primitive::Screen, "screen", Result::Void, Effect::Opaque},
    {Primitive::Doubt, "doubt", Result::Void, Effect::Opaque},
    {Primitive::Guard, "guard", Result::Void, Effect::Opaque},
    {Primitive::Reach, "reach", Result::Void, Effect::Opaque},
    {Primitive::PresentBlocks, "present_blocks", Result::I32, Effect::Opaque},
    {Primitive::ClusterBase, "cluster_base", Result::I64, Effect::None},
    {Primitive::GangLane, "gang_lane", Result::I32, Effect::None},
    {Primitive::GangColumn, "gang_column", Result::I32, Effect::None},
    {Primitive::GangRow, "gang_row", Result::I32, Effect::None},
    {Primitive::BlockCount, "block_count", Result::I32, Effect::None},
    {Primitive::Yield, "yield", Result::Void, Effect::Memory},
    {Primitive::CountLanes, "count_lanes", Result::I32, Effect::Opaque},
    {Primitive::IsFirstLane, "is_first_lane", Result::I1, Effect::Opaque},
    {Primitive::OfFirstLane, "of_first_lane", Result::LikeValue, Effect::Opaque},
});

llvm::Type* result_type(llvm::IRBuilderBase& builder, Result result, llvm::ArrayRef<llvm::Value*> arguments) {
  switch (result) {
    case Result::Void: return builder.getVoidTy();
    case Result::I1: return builder.getInt1Ty();
    case Result::I32: return builder.getInt32Ty();
    case Result::I64: return builder.getInt64Ty();
    case Result::LikeValue: return arguments[0]->getType();
    case Result::LikeOperand: break;
  }
  return arguments[1]->getType();
}

void describe(llvm::Function& function, Effect effect) {
  function.setDoesNotThrow();
  if (effect == Effect::None) {
    function.setDoesNotAccessMemory();
    function.setWillReturn();
    function.setSpeculatable();
    return;
  }
  function.setConvergent();
  if (effect == Effect::Opaque) function.setOnlyAccessesInaccessibleMemory();
  if (effect == Effect::EndsThread) function.setDoesNotReturn();
}

}  // namespace

llvm::CallInst* call(llvm::IRBuilderBase& builder, Primitive primitive, llvm::ArrayRef<llvm::Value*> arguments) {
  const Declaration& declaration = *std::ranges::find(kDeclarations, primitive, &Declaration::primitive);
  llvm::Type* result = result_type(builder, declaration.result, arguments);
  std::string name = (kPrefix + declaration.name).str();
  if (declaration.result == Result::LikeOperand) {
    name += ".i" + std::to_string(result->getIntegerBitWidth()) + ".p" +
            std::to_string(arguments[0]->getType()->getPointerAddressSpace());
  }
  if (declaration.result == Result::LikeValue) llvm::raw_string_ostream(name) << "." << *result;
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  llvm::Function* function = module.getFunction(name);
  if (!function) {
    llvm::SmallVector<llvm::Type*> types;
    for (llvm::Value* argument : arguments) types.push_back(argument->getType());
    function = llvm::Function::Create(llvm::FunctionType::get(result, types, false), llvm::Function::ExternalLinkage,
                                      name, module);
    describe(*function, declaration.effect);
  }
  return builder.CreateCall(function, arguments);
}

llvm::CallInst* call(llvm::IRBuilderBase& builder, abi::Service service, llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::SmallVector<llvm::Value*> all = {builder.getInt32(static_cast<uint32_t>(service))};
  for (llvm::Value* argument : arguments) all.push_back(builder.CreateZExt(argument, builder.getInt64Ty()));
  all.resize(1 + abi::kServiceArguments, builder.getInt64(0));
  return call(builder, Primitive::CallService, all);
}

std::optional<Primitive> primitive_of(const llvm::Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  if (!call || !call->getCalledFunction()) return std::nullopt;
  llvm::StringRef name = call->getCalledFunction()->getName();
  if (!name.consume_front(kPrefix)) return std::nullopt;
  const auto* found = std::ranges::find(kDeclarations, name.split('.').first, &Declaration::name);
  return found == kDeclarations.end() ? std::nullopt : std::optional(found->primitive);
}

}  // namespace lockstep::ir
