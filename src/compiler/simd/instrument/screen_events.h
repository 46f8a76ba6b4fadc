#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

#include "abi/memory.h"
#include "abi/screen.h"

namespace lockstep::simd {

/// Where a screened kernel takes each thread's local memory to be. Nothing can be mapped there, so an access that is
/// not traced to it is in doubt.
inline constexpr uint64_t kNominalLocalBase = uint64_t{1} << (abi::kAddressBits - 1);

/// Does for abi::Observation::Screen what `instrument` does for the others. What it does not know becomes a doubt. It
/// leaves the notes on local arrays and undefined values, for the pass `screen`. A Note::Use then has its line as its
/// second operand.
void add_screen_events(llvm::Function& function);

/// Of a call of Primitive::Screen or Primitive::Doubt.
std::optional<abi::ScreenEvent> screen_event_of(const llvm::Instruction& instruction);
void set_screen_event(llvm::Instruction& call, abi::ScreenEvent event);

/// The calls of Primitive::PutWord that belong to the event.
llvm::SmallVector<llvm::Instruction*> words_of(llvm::Instruction& event);

void doubt_if(llvm::IRBuilderBase& builder, llvm::Value* condition, abi::ScreenKind kind, uint32_t line);
void require_defined(llvm::IRBuilderBase& builder, llvm::Value* integer, uint32_t line);

}  // namespace lockstep::simd
