// Turns what goes wrong in a kernel into a return from FaultGuard::run.
#pragma once

#include <csetjmp>
#include <cstdint>
#include <optional>
#include <string>

#include "abi/block.h"
#include "abi/guards.h"
#include "abi/primitives.h"
#include "launch/device_runtime.h"

namespace lockstep::launch {

struct RawFault {
  abi::FaultKind kind = abi::FaultKind::Trap;
  /// Where the CPU was, and where the kernel last called the host.
  uintptr_t instruction = 0;
  uintptr_t last_call = 0;
  /// The memory that could not be reached, or the detail of the violation.
  std::optional<uint64_t> address;
  std::optional<abi::Violation> violation;
  /// What the kernel did, where its kind does not say, and what would mend it.
  const char *cause = nullptr, *advice = "";
  /// A complete message, in place of the usual one.
  std::string text;
};

/// A call for whose frame a GPU would have had no room.
struct OversizedCall {
  uint32_t callee;
  uintptr_t instruction;
  /// See jit::Code::source_line.
  uint32_t step_line;
};

/// Catches the faults of kernels on this thread. It leaves their frames without running destructors.
class FaultGuard {
 public:
  /// Each launch calls this before any of its threads runs a guard.
  static void prepare();

  /// Shows the function each bad access outside kernels, from the signal's handler, before the program hears of it.
  static void watch_host(void (*watcher)(uintptr_t address, uintptr_t instruction));

  ~FaultGuard();

  /// Returns whether the function came to its end.
  bool run(void (*function)(void*), void* argument);

  RawFault fault;
  /// The block that is running.
  const abi::BlockContext* block = nullptr;
  DeviceRuntime* runtime = nullptr;
  /// Of the first Service::OutgrowStack.
  std::optional<OversizedCall> oversized_call;

  static FaultGuard& current();
  /// Remembers where the kernel called the host, given the address that the call returns to.
  void note_call(const void* return_address) { fault.last_call = reinterpret_cast<uintptr_t>(return_address) - 1; }
  [[noreturn]] void raise(abi::FaultKind kind);

 private:
  sigjmp_buf exit_;
};

}  // namespace lockstep::launch
