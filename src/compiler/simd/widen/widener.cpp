#include "compiler/simd/widen/widener.h"

#include <llvm/IR/Module.h>

#include <deque>

#include "base/error.h"
#include "compiler/simd/optimize/rows.h"
#include "compiler/simd/widen/weak_order.h"
#include "compiler/simd/widen/widen_deferred.h"

namespace lockstep::simd {
namespace {

using namespace llvm;
using abi::BlockContext;

void widen_service(Widener& widener, CallInst& call) {
  GangBuilder& builder = widener.builder;
  const FunctionCallee service = call.getModule()->getOrInsertFunction(abi::kServiceSymbol, call.getFunctionType());
  std::deque<GangBuilder::Scratch> arguments;
  for (Value* argument : call.args()) arguments.emplace_back(builder, widener.values.scalar_or_vector(argument));
  const GangBuilder::Scratch results(builder, call.getType());
  builder.for_each_lane(widener.mask, [&](Value* lane) {
    SmallVector<Value*> scalars;
    for (const auto& argument : arguments) scalars.push_back(argument.get(lane));
    results.set(lane, builder.CreateCall(service, scalars));
  });
  widener.values.set(&call, results.vector());
}

/// No gang may stop between the value and this use of it.
Value* of_first_lane(Widener& widener, Value* value) {
  GangBuilder& builder = widener.builder;
  LaneValues& values = widener.values;
  if (values.shape(value).is_uniform()) return values.scalar(value);
  Value* lane = builder.first_lane(widener.mask);
  if (value->getType()->isIntegerTy(1)) {
    Value* mask = builder.CreateLShr(values.mask(value), builder.CreateZExt(lane, builder.mask_type()));
    return builder.CreateTrunc(mask, value->getType());
  }
  if (widener.layouts.of(value)) return values.lane(value, lane);
  auto* vector = dyn_cast<Instruction>(values.vector(value));
  if (!vector) return builder.CreateExtractElement(values.vector(value), lane);
  AllocaInst* memory = builder.new_variable(vector->getType());
  memory->setAlignment(kVectorAlign);
  new StoreInst(vector, memory, /*isVolatile=*/false, kVectorAlign, *vector->getInsertionPointAfterDef());
  return builder.CreateLoad(value->getType(), builder.CreateGEP(value->getType(), memory, lane));
}

/// The stored form of a primitive that only reports something.
Value* read_primitive(Widener& widener, CallInst& call, Primitive primitive) {
  GangBuilder& builder = widener.builder;
  const auto field = [&](size_t offset) { return builder.load_context(call.getType(), offset); };
  const auto axis = [&](size_t offset) {
    return field(offset + ir::constant_argument<size_t>(call, 0) * sizeof(uint32_t));
  };
  switch (primitive) {
    case Primitive::BlockIndex: return axis(offsetof(BlockContext, block_index));
    case Primitive::BlockSize: return axis(offsetof(BlockContext, block_size));
    case Primitive::GridSize: return axis(offsetof(BlockContext, grid_size));
    case Primitive::DynamicSharedBytes: return field(offsetof(BlockContext, dynamic_shared_bytes));
    case Primitive::BlockCount: return field(offsetof(BlockContext, block_count));
    case Primitive::PresentBlocks: return field(offsetof(BlockContext, present_blocks));
    case Primitive::ClusterBase: return field(offsetof(BlockContext, cluster_window));
    case Primitive::DataBase: return field(offsetof(BlockContext, data));
    case Primitive::SharedBase: return field(offsetof(BlockContext, shared));
    case Primitive::LocalBase: return field(offsetof(BlockContext, local));
    case Primitive::ParamBase: return builder.CreatePtrToInt(builder.arguments(), call.getType());
    case Primitive::GangColumn: return widener.column;
    case Primitive::GangRow: return widener.row;
    case Primitive::ActiveMask: return widener.mask;
    case Primitive::CountLanes: return builder.count_lanes(widener.mask);
    case Primitive::IsFirstLane: return builder.CreateAnd(widener.mask, builder.CreateNeg(widener.mask));
    case Primitive::OfFirstLane: return of_first_lane(widener, call.getArgOperand(0));
    default: fail(Blame::Bug, "`{}` is left for widening", call.getCalledFunction()->getName().str());
  }
}

void widen_primitive(Widener& widener, CallInst& call, Primitive primitive) {
  GangBuilder& builder = widener.builder;
  if (is_warp_sync(call)) return widen_warp_sync(widener, call);
  if (primitive == Primitive::PutFragment || primitive == Primitive::MultiplyTiles ||
      primitive == Primitive::GetFragment)
    return widen_product(widener, call);
  if (primitive == Primitive::Guard) return widen_guard(widener, call);
  if (primitive == Primitive::Screen || primitive == Primitive::Doubt) return widen_screen(widener, call);
  if (primitive == Primitive::Reach) return widen_reach(widener, call);
  if (primitive == Primitive::CallService) return widen_service(widener, call);
  if (primitive == Primitive::Observe || primitive == Primitive::PutWord || primitive == Primitive::GetWord) {
    widen_event(widener, call);
  } else if (primitive == Primitive::Sleep) {
    builder.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
  } else if (primitive == Primitive::GangLane) {
    // As a pattern it is a constant, so this is read only where patterns are switched off.
    widener.values.set(&call, builder.per_lane(call.getType(), [](unsigned lane) { return lane; }));
  } else {
    widener.values.set(&call, read_primitive(widener, call, primitive));
  }
}

void widen_access(Widener& widener, Instruction& instruction, const Access& access) {
  if (is_atomic(instruction)) return widen_atomic(widener, instruction);
  if (widener.deferral.watched.contains(&instruction)) settle_before(widener, access);
  // Masked accesses cannot be marked volatile, so this is what keeps them all in place.
  const auto pin = [&] {
    if (instruction.isVolatile()) {
      widener.builder.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
    }
  };
  const bool fences = widener.builder.unit().is_weakly_ordered && needs_order(instruction, access.space());
  if (fences) fence_before(widener.builder, instruction);
  pin();
  const bool quad = access.type->isVectorTy();
  if (auto* load = dyn_cast<LoadInst>(&instruction)) {
    (quad ? widen_quad_load : widen_load)(widener, *load);
  } else {
    (quad ? widen_quad_store : widen_store)(widener, cast<StoreInst>(instruction));
  }
  pin();
  if (fences) fence_after(widener.builder, instruction);
}

}  // namespace

void Widener::widen(Instruction& instruction) {
  // These are read by the access that they belong to.
  if (isa<IntToPtrInst, InsertElementInst, ExtractElementInst>(instruction)) return;
  if (is_row_mark(instruction)) return widen_row_mark(*this, instruction);
  if (const auto access = access_of(instruction)) return widen_access(*this, instruction, *access);
  if (const auto primitive = ir::primitive_of(&instruction)) {
    return widen_primitive(*this, cast<CallInst>(instruction), *primitive);
  }
  if (auto* fence = dyn_cast<FenceInst>(&instruction)) {
    builder.CreateFence(fence->getOrdering(), fence->getSyncScopeID());
    return;
  }
  widen_arithmetic(*this, instruction);
}

}  // namespace lockstep::simd
