// Turns what goes wrong in a kernel into a return from FaultGuard::run.
#pragma once

#include <csetjmp>
#include <cstdint>
#include <string>

#include "abi/block.h"
#include "abi/primitives.h"
#include "launch/device_runtime.h"

namespace lockstep::launch {

struct RawFault {
  abi::FaultKind kind = abi::FaultKind::Trap;
  /// Where the CPU was, and where the kernel last called the host.
  uintptr_t instruction = 0;
  uintptr_t last_call = 0;
  /// The memory that could not be reached.
  uintptr_t address = 0;
  /// A complete message, in place of the usual one.
  std::string text;
};

/// Catches the faults of kernels on this thread. It leaves their frames without running destructors.
class FaultGuard {
 public:
  /// Each launch calls this before any of its threads runs a guard.
  static void prepare();

  ~FaultGuard();

  /// Returns whether the function came to its end.
  bool run(void (*function)(void*), void* argument);

  RawFault fault;
  /// The block that is running.
  const abi::BlockContext* block = nullptr;
  DeviceRuntime* runtime = nullptr;

  static FaultGuard& current();
  [[noreturn]] void raise(abi::FaultKind kind);

 private:
  sigjmp_buf exit_;
};

}  // namespace lockstep::launch
