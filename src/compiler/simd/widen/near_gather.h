#pragma once

#include "compiler/simd/widen/address.h"

namespace lockstep::simd {

/// Whether gather_near may still be used in this kernel, and whether it can load such elements.
bool may_gather_near(const Widener& widener);
bool can_gather_near(const Widener& widener, const Address& address, const Address::Indexed& indexed,
                     llvm::Type* element);

/// Where the active lanes of each register lie within two registers' worth of memory, as after a clamp, a halving or a
/// table of neighbours, loads that memory and permutes it. Otherwise gives what `far` does.
llvm::Value* gather_near(Widener& widener, const Address& address, const Address::Indexed& indexed, llvm::Type* element,
                         llvm::function_ref<llvm::Value*()> far);

}  // namespace lockstep::simd
