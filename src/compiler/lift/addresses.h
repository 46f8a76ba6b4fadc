// Address operands, and the windows of the state spaces in generic addresses.
#pragma once

#include "compiler/lift/effects.h"
#include "compiler/lift/step.h"

namespace lockstep::lift {

/// The state space that the instruction's modifiers name, or Generic.
abi::Space space_of(const Step& step);

/// The variable's address in its own space, with the operand's offset.
Address variable_address(FunctionLifter& function, const ptx::Operand& variable);

/// The same as a register holds it: see abi/cluster.h.
Value address_of_variable(FunctionLifter& function, const ptx::Operand& variable);

/// What an operand `[base + offset]` adds its offset to.
ptx::Operand address_base(Step& step, size_t index);

/// The operand as an address in that space. A generic access to a named variable uses the variable's space.
Address read_address(Step& step, size_t index, abi::Space space);

/// Likewise in the space that the instruction names, which may be `.shared::cluster`.
Address read_address(Step& step, size_t index);

/// A `.shared::cluster` operand. It is generic if it may lie in another block.
Address read_cluster_address(Step& step, size_t index);

/// The same place in the shared memory of the block with that U32 rank.
Address in_block(const Step& step, Address shared, Value rank);

uint32_t cluster_blocks(const Step& step);

/// The generic address of the space's offset 0.
Value window_start(Builder& builder, abi::Space space);

/// That of the cluster's shared address 0.
Value cluster_window_start(const Step& step);

Value to_generic(Address address);

/// The shared offset that has these abi::kDescribedBits, as a matrix descriptor gives them. It has more bits only where
/// arrays lie far apart.
Value widen_shared_offset(Step& step, Value described);

/// Whether a generic address lies in the block's own shared memory, or in that of any block.
Value is_shared(const Step& step, Value generic);
Value is_in_cluster(const Step& step, Value generic);

}  // namespace lockstep::lift
