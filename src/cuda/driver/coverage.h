// The counters of modules that were built for coverage.
#pragma once

#include <memory>

namespace lockstep::driver {

struct LoadedProgram;

/// If coverage is wanted and the program has counters, keeps them past its unloading and the device's reset.
void keep_coverage(const std::shared_ptr<const LoadedProgram>& loaded);

/// Leaves them for the `lockstep` command, as the process ends.
void save_coverage();

}  // namespace lockstep::driver
