// How a build for coverage describes its source, and counts what runs.
#pragma once

#include <string_view>

namespace lockstep::abi {

/// i64 (i64 global address, i64 amount): an atomic addition that no observer sees.
inline constexpr std::string_view kCountMark = "__lockstep_count";

/// Starts the name of a source's array of 64-bit counters, which goes on with a digest of its map. There is one for
/// each function's entry and for each way out of a branch.
inline constexpr std::string_view kCountersPrefix = "__lockstep_counters_";
inline constexpr size_t kCountersNameSize = kCountersPrefix.size() + 16;

/// Starts a comment in the PTX, which goes on with that name, a space, and the map as one line of JSON. The map lists
/// functions, whose files' names are percent-encoded:
///   {"name", "file", "line", "entry": COUNTER,
///    "blocks": [{"counters": [those whose sum is its count], "lines": [[FILE, LINE]]}],
///    "branches": [{"file", "line", "column", "ways": [COUNTER]}]}
inline constexpr std::string_view kCoverageComment = "// lockstep coverage ";

// In LOCKSTEP_COVERAGE_FOLDER, a file whose name starts with that of the counters has their map, or their bytes.
inline constexpr std::string_view kMapExtension = ".map", kCountsExtension = ".counts";

}  // namespace lockstep::abi
