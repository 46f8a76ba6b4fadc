#include "tools/profile/trace/footprints.h"

#include <algorithm>
#include <bit>

#include "abi/lanes.h"
#include "abi/rounding.h"
#include "gpu/requests.h"

namespace lockstep::profile {
namespace {

using gpu::kLineBytes;
using gpu::kSectorBytes;

/// The share of a block's pieces that are its own. One that the next block along an axis touches too is taken to be
/// touched by all along that axis. That is exact where each block does the same, a fixed distance further on.
Pieces own_shares(uint64_t buffer, const abi::Dim3& grid, const Sample& sample, const SampleCounts& counts) {
  Pieces all{}, own{};
  const auto anchor = counts.find(sample.anchor);
  for (const TouchedLines::Line& line :
       anchor == counts.end() ? std::span<const TouchedLines::Line>() : anchor->second.lines.all()) {
    if (anchor->second.buffers[line.buffer].touched.range.start != buffer) continue;
    std::array<const TouchedLines::Line*, 3> next{};
    for (size_t axis = 0; const std::optional<uint64_t>& neighbour : sample.neighbours) {
      if (neighbour && counts.contains(*neighbour)) next[axis] = counts.at(*neighbour).lines.find(line.number);
      ++axis;
    }
    for (const Direction direction : {kRead, kWritten, kEither}) {
      const std::array<uint32_t, kGrains> mine = pieces_of(line, direction);
      std::array<std::array<uint32_t, kGrains>, 3> theirs{};
      for (unsigned axis = 0; axis < 3; ++axis) {
        if (next[axis]) theirs[axis] = pieces_of(*next[axis], direction);
      }
      for (size_t grain = 0; grain < kGrains; ++grain) {
        all[direction][grain] += std::popcount(mine[grain]);
        for (unsigned axes = 0; axes < 8 && mine[grain] != 0; ++axes) {
          uint32_t bits = mine[grain];
          for (unsigned axis = 0; axis < 3; ++axis)
            bits &= axes >> axis & 1 ? theirs[axis][grain] : ~theirs[axis][grain];
          if (bits == 0) continue;
          double blocks = 1;
          for (const unsigned axis : abi::Lanes{axes}) blocks *= grid[axis];
          own[direction][grain] += std::popcount(bits) / blocks;
        }
      }
    }
  }
  for (size_t direction = 0; direction < kDirections; ++direction) {
    for (size_t grain = 0; grain < kGrains; ++grain)
      own[direction][grain] = all[direction][grain] == 0 ? 1 : own[direction][grain] / all[direction][grain];
  }
  return own;
}

struct Busiest {
  double seconds = 0;
  std::map<uint32_t, double> by_step;
};

/// Of the places of that size, the one whose atomics take longest.
template <class Seconds>
Busiest busiest_place(uint64_t place_bytes, Seconds seconds_of_turn, double scale, const Sample& sample,
                      const SampleCounts& counts) {
  struct Place {
    double seconds = 0;
    uint64_t last_block = 0, blocks = 0;
  };
  const auto for_each_turns = [&](auto action) {
    for (const uint64_t block : sample.counted) {
      if (!counts.contains(block)) continue;
      const BlockCounts& each = counts.at(block);
      for (const auto& [key, turns] : each.atomic_turns) {
        // Only an offset in its buffer is the same in every run.
        const auto buffer =
            std::ranges::find_if(each.buffers, [&](const auto& one) { return one.touched.range.contains(key.second); });
        const uint64_t start = buffer == each.buffers.end() ? 0 : buffer->touched.range.start;
        action(block, key.first, start + (key.second - start) / place_bytes * place_bytes,
               turns * seconds_of_turn(key.first));
      }
    }
  };
  std::map<uint64_t, Place> places;
  for_each_turns([&](uint64_t block, uint32_t, uint64_t address, double seconds) {
    Place& place = places[address];
    place.seconds += seconds;
    place.blocks += place.blocks == 0 || place.last_block != block;
    place.last_block = block;
  });
  // A place that only one block of the sample goes to is taken to be that block's own.
  const auto scale_of = [&](const Place& place) { return place.blocks > 1 ? scale : 1; };
  const auto found = std::ranges::max_element(
      places, {}, [&](const auto& each) { return each.second.seconds * scale_of(each.second); });
  Busiest busiest;
  for_each_turns([&](uint64_t, uint32_t step, uint64_t address, double seconds) {
    if (address != found->first) return;
    busiest.seconds += seconds * scale_of(found->second);
    busiest.by_step[step] += seconds * scale_of(found->second);
  });
  return busiest;
}

}  // namespace

BufferFootprint footprint_of(uint64_t buffer, const abi::Dim3& grid, const Sample& sample, const SampleCounts& counts) {
  Pieces pieces{};
  BlockTrace::Buffer all;
  for (const auto& [block, each] : counts) {
    const auto found = std::ranges::find(each.buffers, buffer, [](const auto& one) { return one.touched.range.start; });
    if (found == each.buffers.end()) continue;
    all = {found->touched.range, found->touched.is_stray, std::min(all.lowest, found->touched.lowest),
           std::max(all.highest, found->touched.highest)};
    if (!std::ranges::binary_search(sample.counted, block)) continue;
    for (size_t direction = 0; direction < kDirections; ++direction) {
      for (size_t grain = 0; grain < kGrains; ++grain)
        pieces[direction][grain] += found->pieces[direction][grain] / sample.counted.size();
    }
  }
  // The ends of the buffer may be those of no block in the sample.
  const double widening = counts.size() == grid.volume() ? 1 : 1 + 3.0 / sample.counted.size();
  const double extent =
      std::min<double>(abi::round_up(all.range.size, kLineBytes), widening * (all.highest - all.lowest + kLineBytes));
  const Pieces own = own_shares(buffer, grid, sample, counts);
  const auto of_grid = [&](Direction direction, Grain grain) {
    return pieces[direction][grain] * own[direction][grain] * grid.volume();
  };
  const auto burst_of = [](Direction direction) { return direction == kWritten ? kSectorBytes : 2.0 * kSectorBytes; };
  // Where blocks are narrower than a piece, what two neighbours share of those is chance. That of words is not.
  const auto bytes_of = [&](Direction direction) {
    return std::max(of_grid(direction, kBurst) * burst_of(direction), of_grid(direction, kWord) * 4);
  };
  const auto bounded = [&](Direction direction) {
    const double bytes = std::min(bytes_of(direction), extent);
    return gpu::Footprint{
        bytes, std::max(bytes / kLineBytes,
                        std::min({of_grid(direction, kLine), bytes / burst_of(direction), extent / kLineBytes}))};
  };
  gpu::BufferWork work = {
      .id = buffer, .bytes = bounded(kEither).bytes, .read = bounded(kRead), .written = bounded(kWritten)};
  // A sector that is written only in part must be read first.
  if (of_grid(kWritten, kWord) * 4 < 0.75 * work.written.bytes && work.read.bytes < work.written.bytes)
    work.read = work.written;
  return {work, bytes_of(kRead), bytes_of(kWritten), pieces[kEither][kBurst] * burst_of(kEither),
          of_grid(kWritten, kWord)};
}

std::map<uint32_t, double> contention_of(const MachineCode& code, const gpu::Speeds& speeds, const abi::Dim3& grid,
                                         const Sample& sample, const SampleCounts& counts) {
  const double scale = static_cast<double>(grid.volume()) / sample.counted.size();
  Busiest slice = busiest_place(
      std::bit_floor(static_cast<uint64_t>(1.5 * speeds.slice_bytes)), [&](uint32_t) { return speeds.atomic_turn; },
      scale, sample, counts);
  Busiest sector = busiest_place(
      kSectorBytes, [&](uint32_t step) { return code.steps[step].adds_reals ? speeds.float_atomic_turn : 0; }, scale,
      sample, counts);
  return std::move(slice.seconds > sector.seconds ? slice : sector).by_step;
}

}  // namespace lockstep::profile
