#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/lift/instruction_set.h"
#include "compiler/lift/lift.h"
#include "compiler/ptx/layout.h"
#include "compiler/ptx/stack_use.h"
#include "compiler/ptx/syntax.h"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace lockstep::lift {

/// Words of parameters and targets of indirect jumps and calls, summed over a kernel. Nothing else makes the IR
/// grow faster than the text.
inline constexpr uint64_t kMaxExpansion = uint64_t{1} << 20;

/// What the functions of one kernel share while they are lifted.
class KernelLifter {
 public:
  KernelLifter(const ptx::Program& program, uint32_t kernel, llvm::Module& module, const Options& options);

  llvm::Function* lift();

  const ptx::Module& syntax() const { return syntax_; }
  bool cpu_flushes() const { return options_.cpu_flushes; }
  bool host_moves_matrices() const { return options_.host_moves_matrices; }
  const abi::Device& device() const { return options_.device; }
  const std::optional<abi::Dim3>& cluster() const { return options_.cluster; }
  uint32_t shared_offset(uint32_t variable) const { return shared_.offsets.at(variable); }
  const ptx::SharedLayout& shared_layout() const { return shared_; }
  uint32_t dynamic_shared_offset() const { return shared_.dynamic_offset; }
  uint32_t parameter_bytes() const { return syntax_.functions[kernel_].parameter_bytes; }
  const ptx::RecursiveFrames& recursion() const { return recursion_; }

  /// Declares the function at its first use, and lifts it later.
  llvm::Function* lifted_function(uint32_t function);

  const Opcode& decode(std::string_view opcode);

  /// Counts towards kMaxExpansion.
  void expand_by(uint64_t amount);

 private:
  const ptx::Module& syntax_;
  uint32_t kernel_;
  llvm::Module& module_;
  Options options_;
  ptx::SharedLayout shared_;
  ptx::RecursiveFrames recursion_;
  std::unordered_map<uint32_t, llvm::Function*> functions_;
  std::vector<uint32_t> waiting_;
  std::unordered_map<std::string_view, Opcode> opcodes_;
  uint64_t expansion_ = 0;
};

}  // namespace lockstep::lift
