// The largest modules accepted. docs/ptx.md states these for users.
#pragma once

#include <cstdint>

namespace lockstep::ptx {

inline constexpr uint64_t kMaxTextBytes = uint64_t{256} << 20;

/// Of blocks, of constant expressions and of array dimensions.
inline constexpr unsigned kMaxNesting = 256;

/// Declared in one function. Only those in use cost anything.
inline constexpr uint64_t kMaxRegisters = uint64_t{1} << 28;

/// Of all the module's global and constant variables.
inline constexpr uint64_t kMaxDataBytes = uint64_t{1} << 40;

/// Of one function's local variables, and of one kernel's shared variables.
inline constexpr uint64_t kMaxFrameBytes = uint64_t{1} << 30;

/// Of one parameter, and of all those of a kernel.
inline constexpr uint64_t kMaxParameterBytes = uint64_t{1} << 16;

inline constexpr uint64_t kMaxPathBytes = uint64_t{1} << 13;

inline constexpr uint64_t kMaxAlignment = uint64_t{1} << 24;

/// References to functions and shared variables, counted once for each kernel that reaches them.
inline constexpr uint64_t kMaxReachedReferences = uint64_t{1} << 26;

}  // namespace lockstep::ptx
