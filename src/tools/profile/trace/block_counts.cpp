#include "tools/profile/trace/block_counts.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace lockstep::profile {

std::array<uint32_t, kGrains> pieces_of(const TouchedLines::Line& line, Direction direction) {
  const uint32_t words = (direction == kWritten ? 0 : line.read_words) | (direction == kRead ? 0 : line.written_words);
  // A miss brings two sectors, and a sector is written back alone.
  return {words, direction == kWritten ? sectors_of(words) : groups_of(words, 16), words != 0};
}

BlockCounts::BlockCounts(const MachineCode& code, const BlockTrace& trace, const Surroundings& surroundings,
                         bool keeps_lines)
    : visits(code.stretches.size()) {
  Replay replayed = replay(code, trace, surroundings);
  phases = std::move(replayed.phases);

  std::vector<double> scales(code.stretches.size());
  for (size_t stretch = 0; stretch < visits.size(); ++stretch) {
    double all = 0, kept = 0, most = 0;
    for (const BlockTrace::Warp& warp : trace.warps) {
      all += warp.visits[stretch];
      kept += std::min(warp.visits[stretch], trace.depth);
      most = std::max<double>(most, warp.visits[stretch]);
    }
    scales[stretch] = kept == 0 ? 0 : all / kept;
    // Each time that the block comes here, its last warp may be nearly empty.
    visits[stretch] = {all, std::min(all, (trace.lanes[stretch] + most * (abi::kWarpSize - 1)) / abi::kWarpSize)};
  }

  double float_atomic_passes = 0;
  for (size_t index = 0; const Step& step : code.steps) {
    if (step.operation == gpu::Operation::SharedFloatAtomic)
      float_atomic_passes += replayed.steps[index].tallies[kSharedPasses];
    ++index;
  }
  // Each that wins a word makes the other warps that want it try again. The microbenchmark has 32 warps.
  const gpu::Speeds& speeds = surroundings.speeds;
  const double rivals =
      (trace.warps.size() - 1) / 31.0 * trace.most_on_a_shared_float() / std::max(1.0, float_atomic_passes);
  const double tries = std::lerp(speeds.float_atomic_passes, speeds.contended_float_atomic_passes, rivals);

  std::vector<double> new_lines(trace.buffers.size()), kept_new_lines(trace.buffers.size());
  for (uint32_t index = 0; index < code.steps.size(); ++index) {
    auto [tallies, buffer] = replayed.steps[index];
    if (tallies == decltype(tallies){}) continue;
    const bool has_buffer = tallies[kSectors] != 0;
    if (has_buffer) kept_new_lines[buffer] += tallies[kNewLines];
    for (double& tally : tallies) tally *= scales[code.steps[index].stretch];
    if (has_buffer) new_lines[buffer] += tallies[kNewLines];
    if (code.steps[index].operation == gpu::Operation::SharedFloatAtomic)
      tallies[kSharedPasses] *= tries, tallies[kIdealSharedPasses] *= tries;
    steps.push_back({index, has_buffer ? trace.buffers[buffer].range.start : 0, tallies});
  }
  for (const auto& [place, turns] : replayed.atomic_turns)
    atomic_turns.emplace_hint(atomic_turns.end(), place, turns * scales[code.steps[place.first].stretch]);

  for (const BlockTrace::Buffer& buffer : trace.buffers) buffers.push_back({buffer});
  for (const TouchedLines::Line& line : replayed.lines.all()) {
    const double scale = kept_new_lines[line.buffer] == 0 ? 1 : new_lines[line.buffer] / kept_new_lines[line.buffer];
    for (const Direction direction : {kRead, kWritten, kEither}) {
      for (size_t grain = 0; const uint32_t bits : pieces_of(line, direction))
        buffers[line.buffer].pieces[direction][grain++] += scale * std::popcount(bits);
    }
  }
  if (keeps_lines) lines = std::move(replayed.lines);
}

}  // namespace lockstep::profile
