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

/// Those of a node's attributes that its launch depends on.
struct KernelMode {
  bool is_cooperative = false;
  abi::Dim3 cluster = {0, 0, 0};

  bool operator==(const KernelMode&) const = default;
};

KernelMode mode_of(const Node& node);

/// The node's kernel, prepared anew.
KernelRun in_mode(Node& node, const KernelMode& mode);

}  // namespace lockstep::driver
