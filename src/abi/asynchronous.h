// What observers are told of the work that goes on beside a thread: bulk copies, `wgmma`, and the barriers and fences
// that order them.
#pragma once

#include <cstdint>

#include "abi/annotations.h"

namespace lockstep::abi {

/// Each says what a note's two operands are, which become an event's address and value. Addresses are generic.
enum class Async : uint32_t {
  InitBarrier,    ///< The barrier, and its count.
  ChangeBarrier,  ///< The barrier, and what is about to be added to its word: see abi/mbarrier.h.
};

constexpr Note note_for(Async what) {
  return static_cast<Note>(static_cast<uint32_t>(Note::FirstAsync) + static_cast<uint32_t>(what));
}

}  // namespace lockstep::abi
