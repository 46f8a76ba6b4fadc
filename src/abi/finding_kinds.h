#pragma once

#include <array>
#include <string_view>

namespace lockstep::abi {

/// As reports and suppressions spell them, in the order of check::Kind.
inline constexpr auto kFindingKinds = std::to_array<std::string_view>(
    {"out-of-bounds", "misaligned", "use-after-free", "invalid-free", "leak", "invalid-pointer", "uninitialized",
     "race", "barrier", "warp-mask", "api-error", "deadlock"});

}  // namespace lockstep::abi
