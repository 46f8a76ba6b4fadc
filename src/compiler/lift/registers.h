#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "compiler/lift/value.h"

namespace llvm {
class AllocaInst;
class BasicBlock;
}  // namespace llvm

namespace lockstep::lift {

/// A PTX register's index, or one of the keys below for other state that lives like a register.
using RegisterKey = uint64_t;

inline constexpr RegisterKey kCarryFlag = uint64_t{1} << 32;
/// The offset of the thread's first free byte of local memory.
inline constexpr RegisterKey kStackTop = kCarryFlag + 1;

constexpr RegisterKey parameter_word(uint32_t variable, uint32_t word) { return (variable + uint64_t{2}) << 32 | word; }

/// One function's registers. From one label to the next their values are tracked directly. Only a register that is
/// read before it is written in such a stretch gets an `alloca`.
class Registers {
 public:
  /// The builder is in the function's empty entry block.
  explicit Registers(Builder& builder);

  /// The type has the register's width.
  Value read(RegisterKey key, Type type);
  void write(RegisterKey key, Value value);

  /// Makes the writes so far visible to wherever the current block's terminator leads.
  void publish();

  /// Starts a stretch in the current block, which other blocks may jump to.
  void enter_label();

  /// A register written under a guard, and its value where the guard is false.
  struct Change {
    RegisterKey key;
    Value before;
    Value after;
  };

  /// Runs the action and reports its writes, which the caller must replace with guarded ones.
  std::vector<Change> record_changes(const std::function<void()>& action);

  /// Adds the stores that turned out to be needed. Every block must have its terminator.
  void finish();

 private:
  struct Slot {
    Value value;
    /// The stretch in which `value` is current.
    uint32_t stretch = 0;
    bool unpublished = false;
    llvm::AllocaInst* home = nullptr;
    Type home_type = Type::B32;
  };

  struct Publication {
    const Slot* slot;
    Value value;
    llvm::BasicBlock* block;
  };

  /// In whichever type it was last held. `type` serves for a register that has none yet.
  Value current(Slot& slot, Type type);
  Value load(Slot& slot, Type type);

  Builder& builder_;
  llvm::BasicBlock* entry_;
  llvm::BasicBlock* stretch_start_;
  uint32_t stretch_ = 1;
  std::unordered_map<RegisterKey, Slot> slots_;
  std::vector<Slot*> unpublished_;
  std::vector<Publication> publications_;
  std::optional<std::vector<Change>> changes_;
};

}  // namespace lockstep::lift
