#include "tools/profile/trace/replay.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <numeric>
#include <utility>

namespace lockstep::profile {
namespace {

using gpu::Operation;
using Entry = BlockTrace::Entry;
using Piece = BlockTrace::Piece;
using Role = Step::Role;

/// The assembler spends about so many registers on loads that are under way.
constexpr size_t kLoadsInFlight = 24;

/// When a value is there, and which step is to blame for that.
struct Ready {
  double cycle = 0;
  uint32_t step = 0;
  /// It comes from beyond L1.
  bool is_far = false;

  void include(const Ready& other) {
    if (other.cycle > cycle) *this = other;
  }
};

/// The stores of the current region to one kind of memory.
struct Stores {
  double issued = 0;
  /// That of all of them, or 0.
  uint32_t base = 0;
};

struct Warp {
  const BlockTrace::Warp& trace;
  /// What its kept visits stand for.
  double weight = 1;
  size_t entry = 0, piece = 0;
  /// The steps that remain of the stretch that it is in.
  uint32_t step = 0, end = 0;
  std::vector<uint32_t> visits{};
  bool is_at_barrier = false, has_ended = false;
  /// For a round trip, in its present turn.
  bool has_waited = false;

  double clock = 0, region_start = 0;
  std::vector<Ready> registers{};
  std::array<Ready, kLoadsInFlight> loads{};
  size_t load_count = 0;
  Stores global_stores{}, other_stores{};
  Ready copies{};
  std::deque<Ready> copy_groups{};
  /// Its bulk copies, by their barrier.
  std::map<uint16_t, Ready> landings{};
};

class Replayer {
 public:
  Replayer(const MachineCode& code, const BlockTrace& trace, const Surroundings& surroundings)
      : code_(code),
        trace_(trace),
        around_(surroundings),
        speeds_(surroundings.speeds),
        trip_(0.5 * (speeds_.l2_latency + speeds_.dram_latency)),
        l1_lines_(surroundings.own_l1_bytes / gpu::kLineBytes),
        spent_(code.phases) {
    result_.steps.resize(code.steps.size());
    result_.phases.resize(code.phases);
    for (const BlockTrace::Warp& each : trace.warps) {
      Warp& warp = warps_.emplace_back(each);
      warp.visits.resize(code.stretches.size());
      warp.registers.resize(code.register_count);
      double all = 0, kept = 0;
      for (size_t stretch = 0; const uint32_t visits : each.visits) {
        const double size = code.stretches[stretch].end - code.stretches[stretch].first;
        all += size * visits;
        kept += size * std::min(visits, trace.depth);
        ++stretch;
      }
      if (kept != 0) warp.weight = all / kept;
    }
  }

  Replay run() {
    do {
      // Warps take turns by region and by round trip, which is about how their requests come to L1.
      for (bool any_ran = true; std::exchange(any_ran, false);) {
        for (Warp& warp : warps_) {
          if (warp.is_at_barrier || warp.has_ended) continue;
          run_region(warp);
          any_ran = true;
        }
      }
    } while (end_phase());
    return std::move(result_);
  }

 private:
  std::array<double, kTallies>& tallies(uint32_t step) { return result_.steps[step].tallies; }

  void run_region(Warp& warp) {
    const std::vector<Entry>& entries = warp.trace.entries;
    warp.has_waited = false;
    for (const double start = warp.region_start;
         warp.region_start == start && !warp.is_at_barrier && !warp.has_waited;) {
      if (warp.step < warp.end) {
        execute(warp, warp.step++);
      } else if (warp.entry == entries.size()) {
        warp.has_ended = true;
        return;
      } else if (const Entry& entry = entries[warp.entry]; entry.kind == Entry::Kind::Landing) {
        ++warp.entry;
        wait(warp, warp.landings[entry.barrier]);
        warp.region_start = warp.clock;
      } else if (entry.kind != Entry::Kind::Stretch) {
        // It follows a call, whose callee's stretches have come between, or its step is no plain access.
        const size_t before = warp.entry;
        execute(warp, entry.index);
        if (warp.entry == before) serve(warp, entries[warp.entry++], warp.clock);
      } else {
        ++warp.entry;
        ++warp.visits[entry.index];
        warp.step = code_.stretches[entry.index].first;
        warp.end = code_.stretches[entry.index].end;
      }
    }
  }

  void execute(Warp& warp, uint32_t index) {
    const Step& step = code_.steps[index];
    const gpu::OperationCost& cost = speeds_.of(step.operation);
    const double before = warp.clock;
    Ready start = {warp.region_start};
    for (const uint32_t each : code_.reads(step)) start.include(warp.registers[each]);
    Ready result = start;
    if (step.role == Role::Plain) {
      // What unrolling folds away delays nothing.
      if (step.count >= 1 || step.latencies != 1 || step.operation >= Operation::TensorHalf) {
        wait(warp, start);
        result = {start.cycle + step.latencies * cost.latency, index};
      }
    } else if (step.role == Role::Halt) {
      if (step.period != 0 && warp.visits[step.stretch] % step.period == 0) result = halt(warp, index, start);
    } else if (step.role == Role::CommitCopies) {
      warp.copy_groups.push_back(std::exchange(warp.copies, {}));
    } else if (step.role == Role::AwaitCopies) {
      if (step.period == 0) wait(warp, warp.copies);
      for (; warp.copy_groups.size() > step.period; warp.copy_groups.pop_front()) wait(warp, warp.copy_groups.front());
      warp.region_start = warp.clock;
    } else {
      result = access(warp, index, start);
    }
    for (const uint32_t each : code_.writes(step)) warp.registers[each] = result;
    warp.clock += step.count * cost.slots;
    spent_[step.phase] += (warp.clock - before) * warp.weight;
  }

  void wait(Warp& warp, const Ready& until) {
    const double cycles = until.cycle - warp.clock;
    if (cycles <= 0) return;
    tallies(until.step)[until.is_far ? kTrips : kWaits] +=
        cycles / (until.is_far ? trip_ : speeds_.of(code_.steps[until.step].operation).latency);
    warp.clock = until.cycle;
    warp.has_waited |= until.is_far;
  }

  Ready halt(Warp& warp, uint32_t index, const Ready& start) {
    const Step& step = code_.steps[index];
    const gpu::OperationCost& cost = speeds_.of(step.operation);
    wait(warp, start);
    double latency = step.latencies * cost.latency;
    if (step.operation == Operation::Barrier) latency += speeds_.barrier_warp_latency * (warps_.size() - 1);
    for (; is_next(warp, index); ++warp.entry) {
      const Entry& entry = warp.trace.entries[warp.entry];
      latency = std::max(latency, cost.latency * entry.passes);
      serve(warp, entry, warp.clock);
    }
    wait(warp, {warp.clock + std::max(0.0, latency - step.count * cost.slots), index});
    warp.region_start = warp.clock + step.count * cost.slots;
    warp.is_at_barrier = step.operation == Operation::Barrier;
    return {warp.clock, index};
  }

  static bool is_next(const Warp& warp, uint32_t index) {
    const std::vector<Entry>& entries = warp.trace.entries;
    return warp.entry < entries.size() && entries[warp.entry].kind != Entry::Kind::Stretch &&
           entries[warp.entry].index == index;
  }

  Ready access(Warp& warp, uint32_t index, Ready start) {
    const Step& step = code_.steps[index];
    const bool is_global = step.operation == Operation::Global || step.operation == Operation::GlobalAtomic;
    Stores& stores = is_global ? warp.global_stores : warp.other_stores;
    const bool has_stores = stores.issued > warp.region_start, is_apart = step.base != 0 && step.base == stores.base;
    Ready& oldest = warp.loads[warp.load_count % kLoadsInFlight];
    if (step.role == Role::Load) start.include(oldest);
    wait(warp, start);
    if (step.role == Role::Store) {
      stores = {std::max(stores.issued, warp.clock + 1), !has_stores || is_apart ? step.base : 0};
    } else if (step.role == Role::Load && has_stores && !is_apart && !step.is_read_only) {
      start.cycle = std::max(start.cycle, std::min(stores.issued, warp.clock));
    }
    Ready result = {start.cycle + speeds_.of(step.operation).latency, index};
    if (step.operation == Operation::Local && around_.local_misses > 0.5) result = {start.cycle + trip_, index, true};
    const uint16_t barrier = is_next(warp, index) ? warp.trace.entries[warp.entry].barrier : 0;
    for (; is_next(warp, index); ++warp.entry) result.include(serve(warp, warp.trace.entries[warp.entry], start.cycle));
    if (step.role == Role::AsynchronousCopy) (barrier != 0 ? warp.landings[barrier] : warp.copies).include(result);
    if (step.role == Role::Load) oldest = result, ++warp.load_count;
    return result;
  }

  Ready serve(Warp& warp, const Entry& entry, double start) {
    std::array<double, kTallies>& counts = tallies(entry.index);
    const bool is_constant = entry.kind == Entry::Kind::Constant;
    start += std::max(0, entry.passes - 1) * (is_constant ? speeds_.constant_address_latency : speeds_.pass_latency);
    Ready result = {start + speeds_.of(code_.steps[entry.index].operation).latency, entry.index};
    if (is_constant) {
      counts[kConstantAddresses] += entry.passes;
      return result;
    }
    if (entry.kind == Entry::Kind::RemoteShared) {
      const Step& step = code_.steps[entry.index];
      const bool is_atomic = step.operation != Operation::Shared && step.operation != Operation::Global;
      const double factor = is_atomic                 ? speeds_.remote_atomic_passes
                            : step.role == Role::Load ? speeds_.remote_load_passes
                                                      : speeds_.remote_store_passes;
      counts[kSharedPasses] += entry.passes * factor;
      counts[kIdealSharedPasses] += entry.ideal_passes * factor;
      return {result.cycle + speeds_.remote_latency, entry.index};
    }
    const bool is_shared = entry.kind == Entry::Kind::Shared;
    counts[is_shared ? kSharedPasses : kGlobalPasses] += entry.passes;
    counts[is_shared ? kIdealSharedPasses : kIdealGlobalPasses] += entry.ideal_passes;
    if (is_shared) return result;
    counts[kIdealSectors] += entry.ideal_sectors;
    result_.steps[entry.index].buffer = entry.buffer;
    for (const Piece& piece : std::span(warp.trace.pieces).subspan(warp.piece, entry.pieces))
      result.include({pass_through_l1(entry, piece, start), entry.index, true});
    warp.piece += entry.pieces;
    return result;
  }

  /// Gives the cycle at which the piece is there, if it has to come.
  double pass_through_l1(const Entry& entry, const Piece& piece, double start) {
    std::array<double, kTallies>& counts = tallies(entry.index);
    const uint64_t buffer_bytes = trace_.buffers[entry.buffer].range.size;
    const unsigned sectors = sectors_of(piece.words);
    // Of two that come together, the one from the larger buffer is the likelier to come from DRAM, so it gets the
    // blame.
    const double back = start + trip_ + std::bit_width(buffer_bytes) - std::bit_width(uint64_t{1} << 20);
    TouchedLines::Line& line = result_.lines.touch(piece.line, entry.buffer);
    if (lines_in_ - line.used > l1_lines_) line.sectors = 0, line.is_in_l1 = false;
    counts[kSectors] += std::popcount(sectors);
    counts[kNewLines] += (piece.words & ~(line.read_words | line.written_words)) != 0;
    if (entry.kind != Entry::Kind::Load) {
      line.written_words |= piece.words;
      if (entry.kind == Entry::Kind::Store) {
        // A store takes a line, in which the sectors that it fills can be read.
        lines_in_ += !std::exchange(line.is_in_l1, true);
        line.sectors |= sectors & ~sectors_of(~piece.words);
        line.used = lines_in_;
        ++counts[kWrittenLines];
        counts[kWrittenSectors] += std::popcount(sectors);
        counts[kPartialSectors] += std::popcount(sectors & sectors_of(~piece.words));
        return 0;
      }
      line.read_words |= piece.words;
      ++counts[kAtomicLines];
      for (uint64_t sector = 0; const uint8_t turns : piece.turns) {
        counts[kAtomicTurns] += turns;
        if (turns != 0) result_.atomic_turns[{entry.index, piece.line * gpu::kLineBytes + 32 * sector}] += turns;
        ++sector;
      }
      return back;
    }
    const bool bypasses = code_.steps[entry.index].bypasses_l1;
    if (const unsigned missing = bypasses ? sectors : sectors & ~line.sectors) {
      ++counts[kReadLines];
      counts[kReadSectors] += std::popcount(missing);
      counts[kRereadSectors] += std::popcount(missing & sectors_of(line.read_words));
      lines_in_ += !bypasses && !std::exchange(line.is_in_l1, true);
      // Earlier blocks have left a small table there. What that saves of the traffic is known only at the end.
      line.ready = around_.is_warm && !bypasses && buffer_bytes < around_.l1_bytes / 2 ? 0 : back;
    }
    if (!bypasses) line.sectors |= sectors;
    line.used = lines_in_;
    line.read_words |= piece.words;
    return std::min(line.ready, back);
  }

  /// Lets the warps at a barrier go on, and says whether there were any.
  bool end_phase() {
    double latest = 0, longest = 0;
    for (const Warp& warp : warps_) {
      latest = std::max(latest, warp.clock);
      longest = std::max(longest, (warp.clock - phase_start_) * warp.weight);
    }
    const double all = std::accumulate(spent_.begin(), spent_.end(), 0.0);
    for (size_t phase = 0; double& cycles : spent_) {
      Replay::PhaseCycles& sums = result_.phases[phase++];
      if (cycles == 0) continue;
      sums.warps += cycles;
      sums.block += std::exchange(cycles, 0) * longest / all;
    }
    phase_start_ = latest;
    bool any = false;
    for (Warp& warp : warps_) {
      any |= std::exchange(warp.is_at_barrier, false);
      warp.clock = warp.region_start = latest;
    }
    return any;
  }

  const MachineCode& code_;
  const BlockTrace& trace_;
  const Surroundings& around_;
  const gpu::Speeds& speeds_;
  /// Whether it ends in L2 or in DRAM is known only later. Meanwhile this is a round trip's length.
  const double trip_;
  const uint32_t l1_lines_;

  std::vector<Warp> warps_;
  uint32_t lines_in_ = 0;
  double phase_start_ = 0;
  /// Since the last barrier, by the phase that the steps belong to.
  std::vector<double> spent_;
  Replay result_;
};

}  // namespace

Replay replay(const MachineCode& code, const BlockTrace& trace, const Surroundings& surroundings) {
  return Replayer(code, trace, surroundings).run();
}

}  // namespace lockstep::profile
