// The host's code is built for any CPU of its architecture. A source file that needs wide vectors is built once more
// for each kind that has them, by lockstep_vector_versions() in CMakeLists.txt, and uses platform/vectors.h.
#pragma once

#include "platform/cpu.h"

namespace lockstep {

#if defined(__x86_64__)
inline constexpr unsigned kVectorVersions = 4;
#else
inline constexpr unsigned kVectorVersions = 1;
#endif

/// The best that this CPU can run, among those of that kind.
unsigned vector_version(Isa isa);

}  // namespace lockstep
