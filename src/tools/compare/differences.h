#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>

namespace lockstep::compare {

struct Side {
  std::filesystem::path recording;
  /// As in "on the CPU".
  std::string label;
};

struct Verdict {
  /// The first, in words. Empty if there is none.
  std::string difference;
  uint64_t steps = 0;
  /// Buffers in which reals differed, but within the tolerance.
  uint64_t close_buffers = 0;
};

struct Leeway {
  /// Two reals agree if they differ by at most this times the larger of their sizes and their buffer's typical size.
  /// Any NaN agrees with any other.
  double tolerance = 1e-4;
  /// Names of buffers.
  std::set<std::string> ignored;
};

Verdict find_difference(const Side& first, const Side& second, const Leeway& leeway);

}  // namespace lockstep::compare
