#pragma once

#include <string>

#include "abi/block.h"
#include "compiler/ptx/program.h"
#include "compiler/settings/settings.h"

namespace lockstep::jit {

class Compilation;
struct Pass;

struct Compiled {
  abi::KernelTraits traits;
  /// For LOCKSTEP_EXPLAIN: the schedule, the reason for it, the accesses that go lane by lane, and where the time went.
  std::string explanation;
  /// An ELF object that defines abi::kEntrySymbol.
  std::string object;
};

/// Throws an Error if the kernel is malformed or unsupported.
Compiled compile(const ptx::Program& program, const ptx::KernelInterface& kernel, const abi::Variant& variant,
                 const Settings& settings);

/// Runs one pass, then prints the IR if the settings ask for it, and verifies it.
void run_pass(const Pass& pass, Compilation& job);

}  // namespace lockstep::jit
