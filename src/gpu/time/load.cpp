#include "gpu/time/load.h"

#include <algorithm>

#include "gpu/requests.h"

namespace lockstep::gpu {
namespace {

void add_instructions(Load& load, const Speeds& speeds, const Instructions& instructions) {
  static constexpr std::array<Resource, kUnits> kResourceOf = {
      Resource::FloatUnit,  Resource::IntegerUnit, Resource::DoubleUnit, Resource::SpecialUnit,
      Resource::TensorUnit, Resource::Issue,       Resource::LoadStore,  Resource::Side};
  const OperationCost& cost = speeds.of(instructions.operation);
  load[Resource::Issue] += instructions.count * cost.slots;
  if (cost.unit != Unit::Any) load[kResourceOf[static_cast<size_t>(cost.unit)]] += instructions.count * cost.interval;
  if (cost.unit == Unit::LoadStore) load.shared += instructions.count * cost.interval;
  if (instructions.operation == Operation::Barrier) load.barriers += instructions.count;
  load.alone += instructions.count * cost.slots + instructions.waits * cost.latency;
}

double l2_seconds(const Curve& line_seconds, const Transfers& transfers) {
  return transfers.lines == 0 ? 0
                              : transfers.lines * line_seconds.at(kSectorBytes * transfers.sectors / transfers.lines);
}

void add_traffic(Load& load, const Speeds& speeds, const Traffic& traffic, const DramUse& dram) {
  const auto& [buffer, reads, writes, atomics, partial_sectors, efficiency, contention, waits] = traffic;
  const double l2_hertz = speeds.hertz / speeds.ratios.l2;
  const double atomic_seconds = std::max(atomics.sectors * speeds.atomic_sector,
                                         std::min(atomics.lines, atomics.sectors / 2) * speeds.atomic_request);
  const double sending =
      (writes.sectors + atomics.sectors) * speeds.port_sector + partial_sectors * speeds.port_partial_sector;
  load[Resource::Port] +=
      std::max(reads.lines * speeds.port_request + sending, reads.sectors * speeds.port_read_sector);
  // L1 writes through, so a store holds up those behind it until the port has taken its data.
  load[Resource::LoadStore] +=
      reads.sectors * speeds.fill_passes + std::max(0.0, sending - writes.lines - atomics.lines);
  load[Resource::FromL2] += l2_hertz * l2_seconds(speeds.l2_read, reads);
  load[Resource::ToL2] += l2_hertz * (l2_seconds(speeds.l2_write, writes) + partial_sectors * speeds.l2_partial_sector +
                                      reads.lines * speeds.l2_read_request + atomic_seconds);
  const double writing = speeds.hertz * (writes.sectors + atomics.sectors) * dram.write_seconds;
  load[Resource::Dram] +=
      speeds.hertz * (reads.sectors + atomics.sectors + partial_sectors) * dram.read_seconds + writing;
  load.dram_writing += writing + speeds.hertz * reads.sectors * dram.evicting_seconds;
  load.dram_lines += reads.lines * dram.misses;
  load[Resource::Atomics] += speeds.hertz * std::max(contention, atomic_seconds / speeds.ratios.l2);
  if (dram.on_host) {
    load[Resource::FromHost] += speeds.hertz * (reads.sectors + atomics.sectors) * speeds.host_read_sector;
    load[Resource::ToHost] += speeds.hertz * (writes.sectors + atomics.sectors) * speeds.host_write_sector;
    load.alone += waits * speeds.host_latency;
    return;
  }
  // A warp waits for the slowest of the sectors that it has asked for, which are seldom fewer than two.
  const double slow = 1 - (1 - dram.misses) * (1 - dram.misses);
  load.dram_waits += waits * slow;
  load.alone += waits * ((reads.lines == 0 ? speeds.atomic_latency : speeds.l2_latency) +
                         slow * (speeds.dram_latency - speeds.l2_latency));
}

}  // namespace

Station station_of(Resource resource) {
  switch (resource) {
    case Resource::LoadStore: return Station::LoadStore;
    case Resource::Side: return Station::Side;
    case Resource::Port: return Station::Port;
    case Resource::FromL2:
    case Resource::ToL2: return Station::L2;
    case Resource::Dram: return Station::Dram;
    case Resource::Atomics: return Station::Atomics;
    case Resource::FromHost:
    case Resource::ToHost: return Station::Bus;
    default: return Station::Scheduler;
  }
}

Load::Load(const Speeds& speeds, const Demand& demand, std::span<const DramUse> dram) : shared(demand.shared.actual) {
  (*this)[Resource::LoadStore] = demand.shared.actual + demand.global.actual + demand.local_passes;
  (*this)[Resource::Side] = demand.constant_addresses * speeds.constant_address_interval;
  for (const Instructions& instructions : demand.instructions) add_instructions(*this, speeds, instructions);
  for (const Traffic& traffic : demand.traffic) add_traffic(*this, speeds, traffic, dram[traffic.buffer]);
}

void Load::add(const Load& other, double factor) {
  for (size_t index = 0; index < kResources; ++index) busy[index] += factor * other.busy[index];
  shared += factor * other.shared;
  alone += factor * other.alone;
  dram_waits += factor * other.dram_waits;
  dram_lines += factor * other.dram_lines;
  dram_writing += factor * other.dram_writing;
  barriers += factor * other.barriers;
}

Resource Load::busiest(Station station) const {
  Resource found{};
  double most = -1;
  for (size_t index = 0; index < kResources; ++index) {
    if (station_of(static_cast<Resource>(index)) != station || busy[index] <= most) continue;
    found = static_cast<Resource>(index);
    most = busy[index];
  }
  return found;
}

}  // namespace lockstep::gpu
