// How PTX says which of its instructions stand for a routine whose cost on a GPU is not theirs. Their source position
// is in a file named after the routine, which is inlined at the user's line.
#pragma once

#include <string_view>

namespace lockstep::abi {

/// Followed by a name, such as `expf`. The position's line is the number of fused multiply-adds in one call.
inline constexpr std::string_view kRoutineFolder = "/lib/lockstep/routines/";

/// The name for `%` by a variable. clang makes a mask of some of those that NVIDIA's compiler leaves as they are.
inline constexpr std::string_view kRemainderRoutine = "remainder_of_integers";

}  // namespace lockstep::abi
