#include "compiler/lift/clusters.h"

#include <llvm/IR/Module.h>

#include "base/error.h"
#include "compiler/lift/builder.h"
#include "compiler/lift/effects.h"

namespace lockstep::lift {

abi::Dim3 cluster_size(const FunctionLifter& function) { return function.kernel().cluster().value_or(abi::Dim3{}); }

Value index_in_cluster(const FunctionLifter& function, unsigned axis) {
  Builder& builder = function.builder();
  const uint32_t side = cluster_size(function)[axis];
  if (side == 1) return constant(builder, Type::U32, 0);
  return call(builder, abi::Primitive::BlockIndex, {constant(builder, Type::U32, axis)}) % side;
}

Value rank_in_cluster(const FunctionLifter& function) {
  Value rank = constant(function.builder(), Type::U32, 0);
  for (const unsigned axis : {2, 1, 0}) rank = rank * cluster_size(function)[axis] + index_in_cluster(function, axis);
  return rank;
}

unsigned rank_shift(const FunctionLifter& function) {
  return abi::rank_shift(function.kernel().dynamic_shared_offset());
}

Value own_shared_start(const FunctionLifter& function) {
  if (cluster_size(function).volume() == 1) return constant(function.builder(), Type::U32, 0);
  const uint32_t most = (1U << rank_shift(function)) / abi::kSharedSpacing - 2;
  if (function.kernel().dynamic_shared_offset() / abi::kSharedSpacing > most + 1)
    fail(Blame::Gap, "in a cluster, at most {} shared variables can be checked", most);
  mark_as_naming_blocks(function);
  return rank_in_cluster(function) << rank_shift(function);
}

void mark_as_naming_blocks(const FunctionLifter& function) {
  llvm::Module& module = *function.builder().GetInsertBlock()->getModule();
  if (!module.getModuleFlag(abi::kRanksFlag))
    module.addModuleFlag(llvm::Module::Error, abi::kRanksFlag, (1U << cluster_size(function).volume()) - 1);
}

}  // namespace lockstep::lift
