#include "gpu/time/dram.h"

#include <algorithm>

#include "gpu/requests.h"

namespace lockstep::gpu {
namespace {

/// Of one buffer, in one direction.
struct Movement {
  double sectors = 0, bytes = 0, seconds = 0;
};

void move(Movement& movement, const Speeds& speeds, const Speeds::DramCost& cost, const BufferWork& buffer,
          const Footprint& footprint, double bytes_again) {
  if (footprint.bytes == 0 || buffer.on_host) return;
  const double kept = buffer.reuse_distance > speeds.l2_holds_all ? speeds.l2_holds_all / buffer.reuse_distance : 1;
  const double wanted = footprint.bytes * (1 - buffer.cached) + bytes_again * (1 - kept);
  // A change to the work may have left fewer requests than the footprint needs. A miss brings two sectors.
  movement.bytes = std::min(wanted, 2 * movement.sectors * kSectorBytes);
  const double lines = footprint.lines * movement.bytes / footprint.bytes;
  const double sparse = cost.sparse + buffer.scattered * (cost.scattered - cost.sparse);
  movement.seconds = std::max(movement.bytes / kLineBytes * cost.line, lines * sparse) / speeds.ratios.dram;
}

}  // namespace

std::vector<DramUse> dram_use(const Speeds& speeds, const LaunchWork& work) {
  std::vector<Movement> reads(work.buffers.size()), writes(work.buffers.size());
  for (const LineWork& line : work.lines) {
    for (const Demand& demand : line.demands) {
      for (const Traffic& traffic : demand.traffic) {
        reads[traffic.buffer].sectors += traffic.reads.sectors + traffic.atomics.sectors + traffic.partial_sectors;
        writes[traffic.buffer].sectors += traffic.writes.sectors + traffic.atomics.sectors;
      }
    }
  }
  double reading = 0, writing = 0;
  for (size_t index = 0; const BufferWork& buffer : work.buffers) {
    move(reads[index], speeds, speeds.dram_read, buffer, buffer.read, buffer.bytes_read_again);
    move(writes[index], speeds, speeds.dram_write, buffer, buffer.written, buffer.bytes_written_again);
    reading += reads[index].seconds;
    writing += writes[index++].seconds;
  }
  const double evicting =
      reading == 0 ? 0 : work.evicted_bytes / kLineBytes * speeds.dram_write.line / speeds.ratios.dram;
  writing += evicting;
  const double mixed = reading * writing == 0 ? 0 : 4 * reading * writing / ((reading + writing) * (reading + writing));
  const auto per_sector = [&](const Movement& movement) {
    return movement.sectors == 0 ? 0 : (1 + mixed * speeds.dram_turnaround) * movement.seconds / movement.sectors;
  };
  std::vector<DramUse> uses;
  uses.reserve(work.buffers.size());
  for (size_t index = 0; index < work.buffers.size(); ++index) {
    const Movement& read = reads[index];
    const double pushed_out = evicting == 0 ? 0 : per_sector(read) * evicting / reading;
    uses.push_back({.read_seconds = per_sector(read) + pushed_out,
                    .write_seconds = per_sector(writes[index]),
                    .evicting_seconds = pushed_out,
                    .misses = read.sectors == 0 ? 0 : std::min(1.0, read.bytes / kSectorBytes / read.sectors),
                    .on_host = work.buffers[index].on_host});
  }
  return uses;
}

}  // namespace lockstep::gpu
