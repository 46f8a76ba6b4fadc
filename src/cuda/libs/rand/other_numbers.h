#pragma once

#include <cstdio>

namespace lockstep::libs::random_numbers {

/// For a generator that has the right distribution, but not NVIDIA's sequence.
inline void warn_of_other_numbers(const char* generators) {
  std::fprintf(stderr, "lockstep: warning: cuRAND's %s give other numbers here than on a GPU\n", generators);
}

}  // namespace lockstep::libs::random_numbers
