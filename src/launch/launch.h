// Runs a kernel's grid on the CPU's cores.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "abi/dim3.h"
#include "abi/events.h"
#include "abi/primitives.h"
#include "compiler/ptx/program.h"
#include "compiler/settings/settings.h"
#include "launch/device_runtime.h"
#include "launch/reach.h"

namespace lockstep::jit {
class Code;
}

namespace lockstep::launch {

/// One launch. The caller has checked it against the device's limits.
struct Request {
  abi::Dim3 grid;
  abi::Dim3 block;
  uint32_t dynamic_shared_bytes = 0;
  /// Laid out as KernelInterface::parameters says, and followed by an abi::GridWorkspace.
  std::vector<std::byte> arguments;
  /// Where Program::initialize_data wrote.
  std::byte* data = nullptr;
  /// A GPU's limit on each thread's stack. Ours is larger.
  uint32_t stack_bytes = 1024;
  /// Without it, the kernel can reach what map_for_kernels gives, and the next two are as they are given.
  const Reach* reach = nullptr;
  abi::Translation translation = abi::Translation::Fold;
  /// The kernel may touch memory that lacks abi::kReadablePadding, such as registered host memory.
  bool exact_loads = false;
  /// See abi::Variant. The launch sets it.
  bool aligned_arguments = true;
  /// In blocks, if the launch has clusters. It divides the grid.
  std::optional<abi::Dim3> cluster = std::nullopt;
};

/// Why a launch stopped early.
struct Fault {
  abi::FaultKind kind;
  /// Whole lines for stderr, which name the kernel and the source line.
  std::string message;
};

/// A kernel and the versions of it compiled so far. Safe to share between threads.
class Kernel {
 public:
  Kernel(std::shared_ptr<const ptx::Program> program, const ptx::KernelInterface& interface, jit::Settings settings);
  ~Kernel();

  const std::shared_ptr<const ptx::Program>& program() const;
  const ptx::KernelInterface& interface() const;
  const abi::Device& device() const;
  /// As the source spells it.
  std::string readable_name() const;

  /// Compiles at the first request of its kind. Throws an Error if the kernel is malformed or unsupported.
  const jit::Code& code_for(const Request& request);

  /// Runs the launch under the screen, and returns whether that cleared it.
  bool passes(const Request& request, abi::LaunchScreen& screen);

  /// The same kernel with no events.
  Kernel& unobserved();

  /// Says, the first time only, that a call on that source line would probably overflow a GPU's stack.
  void warn_of_stack(uint32_t callee, const std::string& line, uint32_t limit) const;

 private:
  struct Versions;
  std::unique_ptr<Versions> versions_;
};

class Launch {
 public:
  /// The kernel must outlive it. Throws as Kernel::code_for does.
  Launch(Kernel& kernel, Request request);

  /// It cannot wait for anything and ends within microseconds, so handing it to another thread would cost more.
  bool is_tiny() const;
  /// It cannot wait for anything, and all its threads together run at most this many instructions.
  bool ends_within(uint64_t instructions) const;

  /// It has a loop that polls, or may have.
  bool may_wait() const;

  /// Runs every block, on the calling thread and on any idle workers, and returns when all have ended.
  /// Several threads may run launches at once.
  /// There is an observer if, and only if, the kernel's settings ask for one.
  std::optional<Fault> run(abi::LaunchObserver* observer = nullptr, DeviceRuntime* runtime = nullptr) const;

  /// Of an address in its code. Empty if unknown.
  std::string source_line(uintptr_t address) const;

  const Kernel& kernel() const { return *kernel_; }
  const Request& request() const { return request_; }

 private:
  Kernel* kernel_;
  Request request_;
  const jit::Code* code_;
};

}  // namespace lockstep::launch
