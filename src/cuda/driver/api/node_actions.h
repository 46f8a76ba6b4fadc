// From the program's description of a graph's node to what the node does, and back.
#pragma once

#include <cuda.h>

#include "cuda/driver/streams/graph.h"

namespace lockstep::driver {

/// Refuses one whose unused bytes are not zeros.
void check_reserved_bytes(const CUgraphNodeParams& params);

/// For a new node of that graph. It writes the members that the caller is to read.
Action new_action(CUgraphNodeParams& params, const Graph& graph);

/// For a node that exists, and keeps its type.
Action changed_action(const CUgraphNodeParams& params, const Node& node);

/// Its arguments are kept in the node. A library's call has no function.
CUDA_KERNEL_NODE_PARAMS describe_kernel(Node& node);

/// The node's kernel, prepared anew.
KernelRun as_cooperative(Node& node, bool is_cooperative);

}  // namespace lockstep::driver
