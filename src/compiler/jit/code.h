#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "compiler/jit/pipeline.h"

namespace llvm::orc {
class JITDylib;
}

namespace lockstep::jit {

struct HostFunction {
  const char* name;
  const void* address;
};

/// A compiled kernel, loaded and ready to call.
class Code {
 public:
  Code(Compiled compiled, std::span<const HostFunction> host_functions);
  Code(const Code&) = delete;
  ~Code();

  abi::KernelEntry entry() const { return entry_; }
  const abi::KernelTraits& traits() const { return compiled_.traits; }
  abi::Schedule schedule() const { return traits().schedule; }
  const std::string& explanation() const { return compiled_.explanation; }

  /// "file.cu:12" for an address in this code, or nothing.
  std::string source_line(uintptr_t address) const;

 private:
  Compiled compiled_;
  llvm::orc::JITDylib* library_;
  abi::KernelEntry entry_;
};

}  // namespace lockstep::jit
