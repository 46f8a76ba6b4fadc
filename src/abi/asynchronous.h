// What observers are told of the work that goes on beside a thread: bulk copies, `wgmma`, and the barriers and fences
// that order them.
#pragma once

#include <cstdint>
#include <optional>

#include "abi/annotations.h"

namespace lockstep::abi {

/// Each says what a note's two operands are, which become an event's address and value. Addresses are generic.
enum class Async : uint32_t {
  // No notes, but Service::Copy and TensorCopy. The first argument is the address, the next four are the value, and
  // a checker replaces the address by the result.
  Copy,
  TensorCopy,

  AttachCopy,    ///< The barrier that hears of the copy just before.
  CommitCopies,  ///< None. The thread's bulk stores since the last of these are a group.
  AwaitCopies,   ///< How many of its groups may remain.

  InitBarrier,    ///< The barrier, and its count.
  ChangeBarrier,  ///< The barrier, and what is about to be added to its word: see abi/mbarrier.h.

  FenceProxy,  ///< None. It covers shared memory.
  AcquireMap,  ///< The tensor map.

  // A warp's part in `wgmma`.
  FenceProducts,   ///< None.
  Multiply,        ///< The abi::Product. Its operands in shared memory follow.
  ReadA,           ///< The address of its start, and its descriptor.
  ReadB,           ///< Likewise.
  CommitProducts,  ///< None.
  AwaitProducts,   ///< How many groups may remain.
};

constexpr Note note_for(Async what) {
  return static_cast<Note>(static_cast<uint32_t>(Note::FirstAsync) + static_cast<uint32_t>(what));
}

constexpr std::optional<Async> async_of(Note note) {
  if (note < Note::FirstAsync) return std::nullopt;
  return static_cast<Async>(static_cast<uint32_t>(note) - static_cast<uint32_t>(Note::FirstAsync));
}

}  // namespace lockstep::abi
