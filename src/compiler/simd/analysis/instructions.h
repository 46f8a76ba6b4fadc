// Questions about the instructions of one thread's IR.
#pragma once

#include <llvm/IR/Instructions.h>

#include <optional>
#include <string>
#include <vector>

#include "abi/block.h"
#include "abi/events.h"
#include "abi/memory.h"
#include "compiler/ir/primitives.h"

namespace lockstep::simd {

using abi::Primitive;

inline bool is(const llvm::Value* value, Primitive primitive) { return ir::primitive_of(value) == primitive; }

std::vector<llvm::CallInst*> calls_of(llvm::Function& function, Primitive primitive);

/// Replaces each call of the primitive by what `make` builds in its place, which is null for no value.
void replace_calls(llvm::Function& function, Primitive primitive,
                   llvm::function_ref<llvm::Value*(llvm::IRBuilder<>&, llvm::CallInst&)> make);

/// A load, store or atomic operation on the program's memory.
struct Access {
  llvm::Use* pointer;
  /// What is read or written.
  llvm::Type* type;

  abi::Space space() const { return static_cast<abi::Space>(pointer->get()->getType()->getPointerAddressSpace()); }
  /// The integer under the pointer.
  llvm::Value* address() const;
};

std::optional<Access> access_of(llvm::Instruction& instruction);

/// Likewise, if it may be in global memory.
std::optional<Access> global_access(llvm::Instruction& instruction);

bool is_atomic(const llvm::Instruction& instruction);

/// The service that the instruction calls, if any.
std::optional<abi::Service> service_of(const llvm::Instruction& instruction);

bool reads_clock(const llvm::Instruction& instruction);

/// A service through which threads can signal to one another, as they do through memory.
bool is_shared_service(const llvm::Instruction& instruction);

/// It waits for the lanes that it names.
bool is_warp_sync(const llvm::Instruction& instruction);

/// A barrier or warp operation, in the terms of abi::Warp.
struct Exchange {
  abi::Stop stop;
  llvm::Value* key;
  llvm::Value* value;
  llvm::Value* detail;
};

/// Widens the operands at the builder's position.
std::optional<Exchange> exchange_of(llvm::IRBuilderBase& builder, llvm::Instruction& instruction);

/// The type of a call of Primitive::Observe.
std::optional<abi::EventType> event_of(const llvm::Instruction& instruction);
void set_event_type(llvm::Instruction& event, abi::EventType type);

/// Calls Service::Trap before the instruction if the condition holds.
void trap_if(llvm::Value* condition, abi::FaultKind kind, llvm::Instruction& before);

/// "file.cu:12"
std::string source_line(const llvm::Instruction& instruction);

}  // namespace lockstep::simd
