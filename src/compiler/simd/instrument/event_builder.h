// What the events of all observers are built with.
#pragma once

#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/IR/IRBuilder.h>

#include <optional>

#include "abi/asynchronous.h"
#include "compiler/ir/annotations.h"
#include "compiler/simd/analysis/instructions.h"

namespace lockstep::simd {

/// Builds just before an operation.
class EventBuilder : public llvm::IRBuilder<llvm::InstSimplifyFolder> {
 public:
  EventBuilder(llvm::Instruction& operation, uint32_t line);

  /// Packs the values into the coming event's words.
  void put(llvm::ArrayRef<llvm::Value*> values);
  llvm::SmallVector<llvm::Value*> stored_by(llvm::StoreInst& store);

  /// Puts the values. Returns the event, which is the address as the observer leaves it.
  llvm::Value* tell(abi::EventType type, llvm::Value* address, llvm::ArrayRef<llvm::Value*> values = {});

  /// The values that the observer leaves in the words of the last event.
  llvm::SmallVector<llvm::Value*> answers(llvm::Value* event, llvm::Type* type, unsigned count);
  llvm::Value* answer(llvm::Value* event, llvm::Type* type) { return answers(event, type, 1).front(); }

 private:
  uint32_t line_;
};

/// A load, a store or an atomic, in whichever form the IR has it.
struct Request {
  abi::EventKind kind;
  abi::Space space;
  /// A generic one.
  llvm::Value* address;
  unsigned bytes;

  abi::EventType event_type(abi::Semantics how, unsigned size) const;
};

/// Builds the address. The kernel's arguments are of no interest to any observer, so reading them is no request.
std::optional<Request> request_of(EventBuilder& builder, llvm::Instruction& operation);

inline abi::EventType async_event(abi::Async what) {
  return {.kind = abi::EventKind::Async, .bytes = static_cast<uint32_t>(what)};
}

/// For the call of a bulk copy's service.
llvm::Value* tell_of_copy(EventBuilder& builder, llvm::Instruction& copy);

std::optional<abi::Note> note_of(const llvm::Value& value);

}  // namespace lockstep::simd
