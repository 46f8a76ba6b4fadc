// Any text must either be refused with an Error that is not our own bug, or lift to IR that keeps the contract.
#include <cstdlib>
#include <vector>

#include "base/error.h"
#include "compiler/lift/lift.h"
#include "lift/contract.h"

namespace lockstep {
namespace {

constexpr uint64_t kMostDataBytes = 1 << 20;

void load_and_lift(std::string text) {
  const ptx::Program program(std::move(text));
  if (program.data_bytes() <= kMostDataBytes) {
    std::vector<std::byte> data(program.data_bytes());
    program.initialize_data(data.data());
  }
  for (const ptx::KernelInterface& kernel : program.kernels()) {
    llvm::LLVMContext context;
    llvm::Module module("fuzz", context);
    lift::lift_kernel(program, kernel.name, module);
    const std::string violations = lift::contract_violations(module);
    if (!violations.empty()) fail(Blame::Bug, "{}", violations);
  }
}

}  // namespace
}  // namespace lockstep

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  try {
    lockstep::load_and_lift({data, size});
  } catch (const lockstep::Error& error) {
    if (error.blame() != lockstep::Blame::Bug) return 0;
    error.print();
    std::abort();
  }
  return 0;
}
