// The work that a launch would be after a change to its source.
#pragma once

#include <optional>

#include "gpu/time/work.h"

namespace lockstep::gpu {

enum class Change {
  Coalesce,            ///< Global accesses touch their ideal sectors.
  AvoidBankConflicts,  ///< Shared accesses take their ideal wavefronts.
  Converge,            ///< The active threads fill whole warps.
  UseFloats,           ///< Arithmetic on doubles, and the conversions around it, become arithmetic on floats.
  KeepInRegisters,     ///< Nothing goes to local memory.
  CombineAtomics,      ///< Each block adds to each global address once.
};

/// With that change at one LineWork::line, or else at all.
LaunchWork changed(LaunchWork work, Change change, std::optional<uint32_t> line = {});

/// The same threads in blocks of that many, each warp doing what it did.
LaunchWork with_block_size(LaunchWork work, uint32_t threads);

/// The same work spread over that many blocks of the same size, as a grid-stride loop allows.
LaunchWork with_blocks(LaunchWork work, uint64_t blocks);

}  // namespace lockstep::gpu
