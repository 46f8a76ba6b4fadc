// Random statements. Each function but block() may be called only where that function chooses it.
#pragma once

#include "generator/kernels/scope.h"

namespace lockstep::generator {

using StatementMaker = Node (*)(const Scope&);

/// One or more statements of any kind that the scope allows.
Node block(const Scope& scope);

/// Mixes the Word into a variable.
Node accumulate(const Scope& scope, Node value);

// control_flow.cpp
Node branch(const Scope& scope);
Node multiway_branch(const Scope& scope);
Node counted_loop(const Scope& scope);
Node strided_loop(const Scope& scope);
Node goto_region(const Scope& scope);
Node jump(const Scope& scope);
Node early_exit(const Scope& scope);

/// The targets that the threads here may jump to.
std::vector<Target> reachable_targets(const Scope& scope);

// cooperation.cpp
Node barrier(const Scope& scope);
Node block_exchange(const Scope& scope);
Node warp_exchange(const Scope& scope);
Node warp_operation(const Scope& scope);
Node masked_region(const Scope& scope);

// functions.cpp
Node call(const Scope& scope);

/// The kernel's function. The plan must be complete but for what statements add to it.
Node entry_function(Plan& plan);

}  // namespace lockstep::generator
