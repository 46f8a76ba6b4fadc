// What one traced block adds to a launch's work.
#pragma once

#include <map>

#include "tools/profile/trace/replay.h"

namespace lockstep::profile {

/// How a buffer was touched.
enum Direction { kRead, kWritten, kEither, kDirections };
/// Distinct pieces of a buffer: its words, what DRAM moves at once, and lines.
enum Grain { kWord, kBurst, kLine, kGrains };
using Pieces = std::array<std::array<double, kGrains>, kDirections>;

/// For each Grain, a bit for each piece of the line that was touched.
std::array<uint32_t, kGrains> pieces_of(const TouchedLines::Line& line, Direction direction);

/// With the visits that were only counted scaled in. Buffers go by their start.
struct BlockCounts {
  BlockCounts(const MachineCode& code, const BlockTrace& trace, const Surroundings& surroundings, bool keeps_lines);

  struct StepCounts {
    uint32_t step;
    uint64_t buffer;
    std::array<double, kTallies> tallies;
  };
  struct Visits {
    /// See gpu::Instructions.
    double count = 0, packed = 0;
  };
  struct Buffer {
    BlockTrace::Buffer touched;
    Pieces pieces{};
  };

  /// Of those that have any.
  std::vector<StepCounts> steps;
  /// For each stretch.
  std::vector<Visits> visits;
  std::vector<Replay::PhaseCycles> phases;
  /// As the lines number them.
  std::vector<Buffer> buffers;
  /// As in Replay.
  std::map<std::pair<uint32_t, uint64_t>, double> atomic_turns;
  /// Empty unless they are kept.
  TouchedLines lines;
};

}  // namespace lockstep::profile
