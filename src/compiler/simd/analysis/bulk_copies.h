#pragma once

#include "compiler/simd/analysis/instructions.h"

namespace lockstep::simd {

inline bool is_bulk_copy(const llvm::Instruction& instruction) {
  const auto service = service_of(instruction);
  return service == abi::Service::Copy || service == abi::Service::TensorCopy;
}

}  // namespace lockstep::simd
