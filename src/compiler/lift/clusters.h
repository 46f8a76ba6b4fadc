// Where a block is in its cluster. The cluster's shape is known when a kernel is lifted.
#pragma once

#include "abi/cluster.h"
#include "compiler/lift/function_lifter.h"

namespace lockstep::lift {

/// One block, if the launch has no clusters.
abi::Dim3 cluster_size(const FunctionLifter& function);

/// These are U32.
Value index_in_cluster(const FunctionLifter& function, unsigned axis);
Value rank_in_cluster(const FunctionLifter& function);

unsigned rank_shift(const FunctionLifter& function);

/// What the address of the block's own shared offset 0 is in the cluster.
Value own_shared_start(const FunctionLifter& function);

/// See abi::kRanksFlag.
void mark_as_naming_blocks(const FunctionLifter& function);

}  // namespace lockstep::lift
