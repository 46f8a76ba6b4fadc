#include "tools/profile/trace/whole_grid.h"

#include <algorithm>
#include <cmath>

#include "gpu/requests.h"
#include "gpu/time/estimate.h"

namespace lockstep::profile {
namespace {

using gpu::kSectorBytes;
using gpu::Operation;
using Tallies = std::array<double, kTallies>;

/// The element whose key is that, which is added if there is none.
template <class T, class Key>
T& element(std::vector<T>& list, Key T::* field, Key key) {
  const auto found = std::ranges::find(list, key, field);
  return found != list.end() ? *found : list.emplace_back(key);
}

class Scaler : TracedLaunch {
 public:
  Scaler(gpu::LaunchWork& work, const TracedLaunch& launch)
      : TracedLaunch(launch),
        work_(work),
        blocks_(work.grid.volume()),
        resident_(std::min<double>(blocks_, std::max(1U, gpu::resident_blocks(model, work)) * model.multiprocessors)),
        visits_(code.stretches.size()) {}

  void run() {
    add_up();
    for (size_t index = 0; const MachineStretch& stretch : code.stretches) {
      const BlockCounts::Visits& visits = visits_[index++];
      const double issued = stretch.predicated_by == ptx::kNone ? visits.count : visits_[stretch.predicated_by].count;
      if (issued == 0) continue;
      for (const Step& step : std::span(code.steps).subspan(stretch.first, stretch.end - stretch.first))
        add_instructions(step, visits, issued);
    }
    for (const auto& [key, tallies] : tallies_) add_tallies(code.steps[key.first], key.second, tallies);
    for (const auto& [step, seconds] : contention_of(code, surroundings.speeds, work_.grid, sample, counts)) {
      const auto found = tallies_.lower_bound({step, 0});
      traffic_of(code.steps[step], found->first.second).contention += seconds;
    }
    for (uint32_t index = 0; index < work_.buffers.size(); ++index) describe_buffer(index);
  }

 private:
  /// Sums over the lines, for one buffer.
  struct Totals {
    double sectors = 0, gathered = 0, read = 0, reread = 0, written = 0;
  };

  void add_up() {
    const double scale = blocks_ / sample.counted.size();
    std::vector<Replay::PhaseCycles> phases(code.phases);
    double longest = 0, all = 0;
    for (const uint64_t block : sample.counted) {
      // A launch that faults leaves blocks out.
      if (!counts.contains(block)) continue;
      const BlockCounts& each = counts.at(block);
      for (size_t index = 0; const auto& [count, packed] : each.visits) {
        visits_[index].count += scale * count;
        visits_[index++].packed += scale * packed;
      }
      for (const auto& [step, buffer, tallies] : each.steps) {
        Tallies& sums = tallies_[{step, buffer}];
        for (size_t index = 0; index < kTallies; ++index) sums[index] += scale * tallies[index];
      }
      for (size_t index = 0; const auto& [warps, own] : each.phases) {
        phases[index].warps += warps;
        phases[index++].block += own;
      }
      longest = std::max(longest, cycles_of(block));
      all += cycles_of(block);
    }
    for (const auto& [warps, block] : phases) work_.phases.push_back({block == 0 ? 1 : std::max(1.0, warps / block)});
    if (all == 0) return;
    const double mean = all / sample.counted.size();
    // The first block has until the last wave ends.
    const double first = cycles_of(0) / mean - (std::ceil(blocks_ / resident_) - 1);
    work_.longest_block = std::max({1.0, longest / mean, first, cycles_of(work_.grid.volume() - 1) / mean});
  }

  double cycles_of(uint64_t block) const {
    double cycles = 0;
    if (!counts.contains(block)) return 0;
    for (const Replay::PhaseCycles& phase : counts.at(block).phases) cycles += phase.block;
    return cycles;
  }

  gpu::Demand& demand_of(const Step& step) {
    const auto [entry, is_new] = lines_.try_emplace(line_of(step.site), work_.lines.size());
    if (is_new) work_.lines.push_back({entry->first});
    return element(work_.lines[entry->second].demands, &gpu::Demand::phase, step.phase);
  }

  gpu::Instructions& instructions_of(const Step& step, Operation operation) {
    return element(demand_of(step).instructions, &gpu::Instructions::operation, operation);
  }

  uint32_t number_of(uint64_t buffer) {
    const gpu::BufferWork& found = element(work_.buffers, &gpu::BufferWork::id, buffer);
    totals_.resize(work_.buffers.size());
    return &found - work_.buffers.data();
  }

  gpu::Traffic& traffic_of(const Step& step, uint64_t buffer) {
    return element(demand_of(step).traffic, &gpu::Traffic::buffer, number_of(buffer));
  }

  void add_instructions(const Step& step, const BlockCounts::Visits& visits, double issued) {
    if (step.count == 0) return;
    gpu::Instructions& executed = instructions_of(step, step.operation);
    executed.count += step.count * visits.count;
    executed.packed += step.count * visits.packed;
    if (issued > visits.count) {
      gpu::Instructions& idle = instructions_of(step, Operation::Add);
      idle.count += step.count * (issued - visits.count);
      idle.packed += step.count * (issued - visits.count);
      // An access with no active lane still takes a pass.
      if (step.operation == Operation::Shared) {
        gpu::Passes& passes = demand_of(step).shared;
        for (double* each : {&passes.actual, &passes.ideal}) *each += step.count * (issued - visits.count);
      }
    }
    if (step.operation == Operation::Local) add_local(step, visits.count);
  }

  /// A warp has a line for each word of its threads' memory. L1 passes what is written on to L2.
  void add_local(const Step& step, double visits) {
    constexpr double kLineSectors = 4, kLanes = abi::kWarpSize;
    // Of the places that so many lanes choose at random, about so many differ.
    const auto distinct = [&](double lanes) { return lanes * step.local_choices / (lanes + step.local_choices - 1); };
    const double requests = visits * step.local_words, lines = requests * distinct(kLanes),
                 sectors = requests * kLineSectors * distinct(kLanes / kLineSectors);
    demand_of(step).local_passes += std::max(requests, lines / surroundings.speeds.l1_lines_per_pass);
    const bool loads = step.role == Step::Role::Load;
    const double share = loads ? surroundings.local_misses : 1;
    gpu::Traffic& traffic = traffic_of(step, gpu::BufferWork::kLocalMemory);
    gpu::Transfers& transfers = loads ? traffic.reads : traffic.writes;
    transfers = {transfers.lines + share * lines, transfers.sectors + share * sectors};
    (loads ? totals_[traffic.buffer].read : totals_[traffic.buffer].written) += share * sectors;
  }

  void add_tallies(const Step& step, uint64_t buffer, const Tallies& tallies) {
    instructions_of(step, step.operation).waits += tallies[kWaits];
    gpu::Demand& demand = demand_of(step);
    demand.shared = {demand.shared.actual + tallies[kSharedPasses], demand.shared.ideal + tallies[kIdealSharedPasses]};
    demand.global = {demand.global.actual + tallies[kGlobalPasses], demand.global.ideal + tallies[kIdealGlobalPasses]};
    demand.constant_addresses += tallies[kConstantAddresses];
    if (step.operation == Operation::Local) traffic_of(step, gpu::BufferWork::kLocalMemory).waits += tallies[kTrips];
    if (tallies[kSectors] == 0) return;
    gpu::Traffic& traffic = traffic_of(step, buffer);
    const auto add = [&](gpu::Transfers& transfers, Tally lines, Tally sectors) {
      transfers = {transfers.lines + tallies[lines], transfers.sectors + tallies[sectors]};
    };
    add(traffic.reads, kReadLines, kReadSectors);
    add(traffic.writes, kWrittenLines, kWrittenSectors);
    add(traffic.atomics, kAtomicLines, kAtomicTurns);
    traffic.partial_sectors += tallies[kPartialSectors];
    traffic.waits += tallies[kTrips];
    traffic.efficiency = std::min(traffic.efficiency, tallies[kIdealSectors] / tallies[kSectors]);
    Totals& totals = totals_[traffic.buffer];
    totals.sectors += tallies[kSectors];
    totals.gathered += step.is_gather ? tallies[kSectors] : 0;
    totals.read += step.bypasses_l1 ? 0 : tallies[kReadSectors];
    totals.reread += tallies[kRereadSectors];
  }

  void describe_buffer(uint32_t index) {
    gpu::BufferWork& buffer = work_.buffers[index];
    const Totals& totals = totals_[index];
    if (buffer.id == gpu::BufferWork::kLocalMemory) {
      // Each block takes over the memory of the one that was in its place.
      const double bytes = resident_ * work_.block.volume() * code.local_bytes;
      const auto first_time = [&](double sectors) {
        const double touched = std::min(bytes, sectors * kSectorBytes);
        return gpu::Footprint{touched, touched / gpu::kLineBytes};
      };
      buffer = {buffer.id, first_time(totals.written).bytes, 0, first_time(totals.read), first_time(totals.written)};
      buffer.bytes_read_again = totals.read * kSectorBytes - buffer.read.bytes;
      buffer.bytes_written_again = totals.written * kSectorBytes - buffer.written.bytes;
      buffer.reuse_distance = buffer.bytes;
      return;
    }
    const BufferFootprint footprint = footprint_of(buffer.id, work_.grid, sample, counts);
    buffer = footprint.work;
    buffer.scattered = totals.gathered / totals.sectors;
    // A gather comes back to a place at random. Other blocks that share data are taken to run close together.
    const double gathered_again = buffer.scattered * std::max(0.0, footprint.unbounded_read - buffer.read.bytes);
    buffer.bytes_read_again = std::max(gathered_again, totals.reread * kSectorBytes);
    buffer.bytes_written_again = buffer.scattered * std::max(0.0, footprint.unbounded_written - buffer.written.bytes);
    buffer.reuse_distance = gathered_again + buffer.bytes_written_again > 0
                                ? buffer.bytes
                                : std::min(buffer.bytes, resident_ * footprint.block_bytes);
    share_l1_among_blocks(index);
    crowd_atomics(index, footprint);
  }

  /// Atomics that cover much in all may still meet in a few slices of L2, if the blocks that run together lie close.
  void crowd_atomics(uint32_t index, const BufferFootprint& whole) {
    double turns = 0, contention = 0;
    for_each_traffic(index,
                     [&](const gpu::Traffic& each) { turns += each.atomics.sectors, contention += each.contention; });
    if (turns == 0 || whole.written_words == 0) return;
    abi::Dim3 together = work_.grid;
    together.x = std::min<double>(together.x, resident_);
    together.y = std::min<double>(together.y, std::ceil(resident_ / together.x));
    together.z = std::min<double>(together.z, std::ceil(resident_ / together.x / together.y));
    const double words = footprint_of(whole.work.id, together, sample, counts).written_words;
    const double bytes =
        std::min(whole.work.written.bytes, std::max(4 * words, whole.work.written.bytes * words / whole.written_words));
    const double each_turn = surroundings.speeds.atomic_turn / (1 + bytes / surroundings.speeds.slice_bytes);
    if (turns * each_turn <= contention) return;
    for_each_traffic(index, [&](gpu::Traffic& each) { each.contention = each.atomics.sectors * each_turn; });
  }

  /// Once a multiprocessor has read a whole buffer, its later blocks find there as much as L1 can hold.
  void share_l1_among_blocks(uint32_t index) {
    const gpu::Footprint& footprint = work_.buffers[index].read;
    const double read = totals_[index].read - totals_[index].reread,
                 once = std::min<double>(blocks_, model.multiprocessors) * footprint.bytes / kSectorBytes;
    if (read <= once || once == 0) return;
    const double saved = (read - once) * std::min(1.0, surroundings.l1_bytes / (footprint.lines * gpu::kLineBytes));
    double all = 0;
    for_each_traffic(index, [&](const gpu::Traffic& traffic) { all += traffic.reads.sectors; });
    const double left = 1 - saved / all;
    for_each_traffic(index, [&](gpu::Traffic& traffic) {
      traffic.reads = {traffic.reads.lines * left, traffic.reads.sectors * left};
    });
  }

  template <class Action>
  void for_each_traffic(uint32_t buffer, Action action) {
    for (gpu::LineWork& line : work_.lines) {
      for (gpu::Demand& demand : line.demands) {
        for (gpu::Traffic& traffic : demand.traffic) {
          if (traffic.buffer == buffer) action(traffic);
        }
      }
    }
  }

  gpu::LaunchWork& work_;
  /// In the grid, and on the whole GPU at once.
  const double blocks_, resident_;
  std::vector<BlockCounts::Visits> visits_;
  /// By step and buffer.
  std::map<std::pair<uint32_t, uint64_t>, Tallies> tallies_;
  /// Where each is in the work.
  std::map<uint32_t, size_t> lines_;
  std::vector<Totals> totals_;
};

}  // namespace

gpu::LaunchWork whole_grid(gpu::LaunchWork work, const TracedLaunch& launch) {
  Scaler(work, launch).run();
  return work;
}

}  // namespace lockstep::profile
