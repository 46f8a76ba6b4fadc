#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "compiler/lift/kernel_lifter.h"
#include "compiler/lift/registers.h"
#include "compiler/lift/value.h"
#include "compiler/ptx/syntax.h"

namespace lockstep::lift {

class DebugInfo;

/// The stack top is always a multiple of this.
inline constexpr uint32_t kStackAlignment = 16;

/// Walks one function's body. It owns the control flow, the frame and the guards; Step does the rest.
class FunctionLifter {
 public:
  FunctionLifter(KernelLifter& kernel, const ptx::Function& function, llvm::Function& lifted);
  ~FunctionLifter();

  /// An Error from here does not yet say where it arose.
  void lift(DebugInfo& debug_info);
  const ptx::Instruction* current_instruction() const { return instruction_; }

  KernelLifter& kernel() const { return kernel_; }
  const ptx::Module& syntax() const { return kernel_.syntax(); }
  const ptx::Function& function() const { return function_; }
  Builder& builder() const { return *builder_; }
  Registers& registers() { return registers_; }
  /// See shared_pointers.h.
  bool is_shared_pointer(uint32_t register_index) const { return shared_pointers_.contains(register_index); }

  /// The local offset of the function's frame.
  Value frame() const { return frame_; }

  /// Reserves local memory above the stack top and returns its offset and the new top, which it does not set.
  std::pair<Value, Value> reserve_local(Value bytes, uint64_t alignment);

  /// See abi::kVariableMark.
  void declare_variable(Value address, Value variable);

  void jump(uint32_t label);
  void jump_if(Value condition, uint32_t label);
  /// An index past the end goes to the last label.
  void jump_indexed(Value index, std::span<const uint32_t> labels);
  void return_to_caller();

  /// Takes and returns words, as parameters.h shapes them.
  Values call(uint32_t function, std::span<const Value> arguments);

 private:
  void receive_parameters();
  /// What the thread would have used of a GPU's stack in that callee. Reports the call that passes the limit.
  Value charge_stack(const ptx::Function& callee);
  void place_label(uint32_t label);
  void lift_instruction(const ptx::Instruction& instruction);
  void select_on(Value guard, const std::function<void()>& action);
  void branch_on(Value guard, const std::function<void()>& action);
  llvm::BasicBlock* block_of(uint32_t label);

  KernelLifter& kernel_;
  const ptx::Function& function_;
  llvm::Function& lifted_;
  std::unique_ptr<Builder> builder_;
  Registers registers_;
  std::set<uint32_t> shared_pointers_;
  DebugInfo* debug_info_ = nullptr;
  Value frame_;
  std::vector<llvm::BasicBlock*> label_blocks_;
  const ptx::Instruction* instruction_ = nullptr;
};

}  // namespace lockstep::lift
