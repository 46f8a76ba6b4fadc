#pragma once

#include <array>
#include <string_view>

namespace lockstep::jit {

/// Those of passes(), for code that must not load LLVM.
inline constexpr auto kPassNames = std::to_array<std::string_view>({"lift",
                                                                    "instrument",
                                                                    "inline",
                                                                    "simplify",
                                                                    "undefined-bits",
                                                                    "size-locals",
                                                                    "screen",
                                                                    "chain-products",
                                                                    "survey",
                                                                    "guard-alignment",
                                                                    "narrow-offsets",
                                                                    "guard-locals",
                                                                    "unroll-tiles",
                                                                    "swap-axes",
                                                                    "choose-gangs",
                                                                    "place-locals",
                                                                    "bind-coordinates",
                                                                    "canonical",
                                                                    "mark-waits",
                                                                    "yield-in-waits",
                                                                    "exits-first",
                                                                    "static-safety",
                                                                    "split-inductions",
                                                                    "split-choices",
                                                                    "skip-rare",
                                                                    "keep-sums",
                                                                    "interleave-loops",
                                                                    "register-tiles",
                                                                    "merge-loads",
                                                                    "lone-lanes",
                                                                    "guard-bounds",
                                                                    "merge-fields",
                                                                    "widen",
                                                                    "optimize",
                                                                    "assembly"});

}  // namespace lockstep::jit
