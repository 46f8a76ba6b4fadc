#include "tools/check/order/races.h"

#include <fmt/core.h>

#include "tools/check/screen/marked_accesses.h"
#include "tools/check/wording.h"

namespace lockstep::check {
namespace {

/// A race with an older transfer than this goes unseen.
constexpr size_t kTransfersKept = 64;

struct Party {
  Record record;
  const TimeSlice& time_slice;
  const Task& task;

  Party(const State& state, Record record)
      : record(record), time_slice(state.order.time_slice_at(record.epoch)), task(state.order.task(time_slice.task)) {}

  const Site* site() const { return task.kernel ? task.kernel->site_at(record.place) : nullptr; }
  bool compares_and_swaps() const { return site() && site()->compares_and_swaps; }
  bool is_atomic() const { return record.is(Strength::Block) || record.is(Strength::Device); }
  /// Equal for accesses from the same place.
  uintptr_t identity() const {
    if (task.kernel) return reinterpret_cast<uintptr_t>(site());
    return task.kind == Task::Kind::Host ? record.place : kUnknownPlace + 1 + task.stack;
  }
};

const char* likely_cause(const Object& object, const Party& a, const Party& b) {
  if (a.task.kind == Task::Kind::Host || b.task.kind == Task::Kind::Host) {
    return "launches and asynchronous copies return at once; the host must wait first, as with cudaStreamSynchronize "
           "or "
           "cudaDeviceSynchronize";
  }
  if (a.time_slice.task != b.time_slice.task)
    return "they are in different streams; use one stream, or order them with an event";
  if (a.is_atomic() && b.is_atomic()) return "an atomic with block scope is not atomic for other blocks";
  if (a.is_atomic() || b.is_atomic()) {
    return "a plain access meets an atomic one; make both atomic, or do the plain one before a barrier or in another "
           "launch";
  }
  const bool is_update =
      a.site() && b.site() && a.site()->location.line == b.site()->location.line && object.size <= sizeof(double);
  if (is_update) return "several threads update one variable; use an atomic such as atomicAdd";
  if (a.time_slice.block != b.time_slice.block) {
    return "blocks run in no fixed order; use an atomic or another launch, and put a __threadfence() on both sides of "
           "a "
           "flag, a ticket or a lock";
  }
  if (a.record.thread / abi::kWarpSize == b.record.thread / abi::kWarpSize) {
    return "a __syncthreads() or a __syncwarp() is missing between them, as even one warp's lanes need not keep in "
           "step";
  }
  return "a __syncthreads() is missing between them";
}

void report(State& state, const Object& object, uint64_t offset, unsigned element_bytes, const Party& earlier,
            const Party& later) {
  state.findings.add({Kind::Race, earlier.identity(), later.identity(), 0}, [&] {
    const auto deed = [](const Party& party) { return party.record.writes ? "write" : "read"; };
    Finding finding = {Kind::Race,
                       fmt::format("nothing orders a {} and a {} of {}", deed(later), deed(earlier),
                                   position_in(*object.allocation_site, object.size, offset, element_bytes)),
                       likely_cause(object, earlier, later),
                       {record_note(state, later.record), record_note(state, earlier.record)},
                       /*identifying_notes=*/2};
    finding.element = {name_of(*object.allocation_site), object.size, static_cast<int64_t>(offset), element_bytes};
    if (const Site* const site = earlier.site()) {
      for (const observe::Location& other : site->alternatives) finding.notes.push_back({other, "or else here"});
    }
    for (const Party* party : {&later, &earlier}) {
      if (party->task.kernel && earlier.time_slice.task != later.time_slice.task)
        finding.notes.push_back(task_note(state, party->task));
    }
    add_allocation_site_note(state, finding, *object.allocation_site, object.size);
    return finding;
  });
}

void report(State& state, const Access& access, const Party& earlier, const Party& later) {
  const bool is_bulk = access.bytes > 16;
  report(state, access.object, access.offset, is_bulk ? 1 : access.bytes, earlier, later);
}

bool are_both_atomic(const BlockClocks& order, Record a, Record b) {
  if (a.is(Strength::Weak) || b.is(Strength::Weak) || (a.is(Strength::Volatile) && b.is(Strength::Volatile)))
    return false;
  return (!a.is(Strength::Block) && !b.is(Strength::Block)) || order.is_own(a.epoch);
}

}  // namespace

bool judge_conflict(State& state, BlockClocks& order, const Access& access, Record earlier) {
  if (are_both_atomic(order, earlier, access.record)) return false;
  if (earlier.writes && access.changes_nothing && !state.reports_same_values) return false;
  if (order.follows(earlier.epoch, earlier.thread, access.record)) return true;
  // A release does not cover the atomic that carries it. But the last block has seen every ticket, and may reset them.
  if (earlier.writes && earlier.is(Strength::Device) &&
      order.has_observed(earlier, access.object.start + access.offset, access.record.thread)) {
    return false;
  }
  const Party first(state, earlier), second(state, access.record);
  // CUDA's own guide starts a compare-and-swap loop with a plain read, which is only a guess.
  if ((first.compares_and_swaps() && !access.record.writes) || (second.compares_and_swaps() && !earlier.writes))
    return false;
  report(state, access, first, second);
  return false;
}

void check_against_transfers(State& state, BlockClocks& order, const Access& access) {
  for (auto transfer = access.object.transfers.rbegin(); transfer != access.object.transfers.rend(); ++transfer) {
    if (transfer->epoch < order.actor().horizon) return;
    if (!(transfer->writes || access.record.writes) ||
        !transfer->area.overlaps(access.offset, access.offset + access.bytes))
      continue;
    // A kernel may poll for what a copy in another stream brings.
    const bool may_poll = !access.record.writes && !access.record.is(Strength::Weak);
    if (may_poll || order.follows(transfer->epoch, 0, access.record)) continue;
    report(state, access, Party(state, {.writes = transfer->writes, .epoch = transfer->epoch}),
           Party(state, access.record));
  }
}

void check_against_marks(State& state, BlockClocks& order, const Access& access) {
  for_each_marked_conflict(state, order.actor(), access.object, access.offset, access.bytes, access.record.writes,
                           [&](Record earlier, uint64_t) { judge_conflict(state, order, access, earlier); });
}

void check_transfer_races(State& state, const Actor& actor, Object& object, const Rectangle& area, bool writes) {
  state.order.enter(actor.task, 0);
  const Transfer transfer = {area, writes, state.order.now()};
  const auto judge = [&](Record earlier, uint64_t offset) {
    const bool may_poll = !earlier.writes && !earlier.is(Strength::Weak);
    if (earlier.epoch < actor.horizon || !(earlier.writes || writes) || may_poll) return;
    const Party first(state, earlier);
    if (first.time_slice.task == actor.task || state.order.precedes(first.time_slice.task, actor.task, *actor.clock))
      return;
    report(state, object, offset, 1, first, Party(state, {.writes = writes, .epoch = transfer.epoch}));
  };
  for (const Transfer& other : object.transfers) {
    for (uint64_t row = 0; row < area.rows && other.epoch >= actor.horizon; ++row) {
      const uint64_t start = area.start + row * area.pitch;
      if (!other.area.overlaps(start, start + area.width)) continue;
      judge({.writes = other.writes, .epoch = other.epoch}, std::max(start, other.area.start));
      break;
    }
  }
  for (uint64_t row = 0; row < area.rows && object.last_access >= actor.horizon; ++row) {
    for_each_word(area.start + row * area.pitch, area.width, [&](uint64_t word, unsigned bytes, uint64_t) {
      for (const Record earlier : object.histories[word]) {
        if ((earlier.bytes & bytes) != 0) judge(earlier, word * kWordBytes);
      }
    });
  }
  for (uint64_t row = 0; row < area.rows && object.marks.epoch >= actor.horizon; ++row)
    for_each_marked_conflict(state, actor, object, area.start + row * area.pitch, area.width, writes, judge);
  std::erase_if(object.transfers, [&](const Transfer& other) {
    return other.area == area && writes >= other.writes && other.epoch < actor.horizon;
  });
  if (object.transfers.size() == kTransfersKept) object.transfers.erase(object.transfers.begin());
  object.transfers.push_back(transfer);
}

}  // namespace lockstep::check
