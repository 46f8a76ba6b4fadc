#pragma once

#include <string>

#include "abi/block.h"
#include "jit/settings.h"
#include "ptx/program.h"

namespace lockstep::jit {

struct Compiled {
  abi::KernelTraits traits;
  /// For LOCKSTEP_EXPLAIN: the schedule, the reason for it, and the accesses that go lane by lane.
  std::string explanation;
  /// An ELF object that defines abi::kEntrySymbol.
  std::string object;
};

/// Throws an Error if the kernel is malformed or unsupported.
Compiled compile(const ptx::Program& program, const ptx::KernelInterface& kernel, const abi::Variant& variant,
                 const Settings& settings);

}  // namespace lockstep::jit
