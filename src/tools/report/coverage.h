// What `--coverage` writes.
#pragma once

#include <filesystem>

namespace lockstep::report {

/// Sums what all processes have left in the folder, writes that in lcov's format, and says how much ran. Throws an
/// Error if no code was built for coverage.
void report_coverage(const std::filesystem::path& folder, const std::filesystem::path& output);

}  // namespace lockstep::report
