// What PTX says of an operation, beyond what a CPU needs to carry it out. Lift always states it.
#pragma once

#include <cstdint>

namespace lockstep::abi {

/// Among which threads an access is atomic, or a fence orders.
enum class Strength : uint32_t { Weak, Volatile, Block, Device };

/// Of an access, a fence or a barrier. It travels as one integer.
struct Semantics {
  Strength strength : 2 = Strength::Weak;
  uint32_t acquires : 1 = 0;
  uint32_t releases : 1 = 0;
  /// A store that is not complete until it has been waited for.
  uint32_t asynchronous : 1 = 0;
  /// A barrier at which all threads must be at this same instruction.
  uint32_t aligned : 1 = 0;
  /// For the atomic on one element of a vector, its index and the last element's.
  uint32_t element : 3 = 0;
  uint32_t last_element : 3 = 0;
  /// A load through a cache that does not see the kernel's own stores.
  uint32_t read_only : 1 = 0;
  /// It goes through the texture units, and so is no request to global memory.
  uint32_t of_surface : 1 = 0;
  uint32_t spare : 18 = 0;
};

/// What has no effect on a CPU, and so no operation to annotate. Each says what the operands of Primitive::Note are.
enum class Note : uint32_t {
  Stretch,  ///< None. The instructions from here to the next label or jump will run.
  Locate,   ///< A generic address, whose space is about to be worked out.
  Prefix,   ///< The address of a load of words, and how many of its bytes the program asks for. It drops the rest.
  Fetch,    ///< A texel's address or 0, and its abi::Texture's. In the result, byte N is as undefined as channel N.

  // Asynchronous copies.
  CommitCopies,  ///< None. The thread's asynchronous stores since the last of these are a group.
  AwaitCopies,   ///< How many of its groups may remain.
  AttachCopies,  ///< The barrier whose phase now waits for its asynchronous stores.
  CopiesLanded,  ///< A barrier whose phase has ended, or 0.

  // What only the source knows: see abi/marks.h.
  Use,         ///< A value that must be defined.
  Aligned,     ///< An address, and what it must be a multiple of.
  LocalArray,  ///< Its address and its size. The result is the address to use for it.
  Declare,     ///< Such an address, whose array becomes undefined.
  Expire,      ///< Such an address, whose array's scope ends.
  Subscript,   ///< An index that is outside its array, and that array's length.
  Undefined,   ///< None. The result is the value of a variable with no initialiser.

  /// This plus an abi::Async, for bulk copies, their barriers and `wgmma`: see abi/asynchronous.h.
  FirstAsync = 64,
};

}  // namespace lockstep::abi
