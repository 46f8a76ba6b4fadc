#include "tools/check/order/races.h"

#include <fmt/core.h>

#include "tools/check/code/idioms.h"
#include "tools/check/screen/marked_accesses.h"
#include "tools/check/wording.h"

namespace lockstep::check {
namespace {

/// Older ones go to an index.
constexpr size_t kRecentTransfers = 16;

Party party_of(const State& state, Record record) {
  const TimeSlice& time_slice = state.order.time_slice_at(record.epoch);
  const Task& task = state.order.task(time_slice.task);
  return {record, time_slice.task, time_slice.block, &task, task.kernel ? task.kernel->site_at(record.place) : nullptr};
}

Party party_of(const State& state, const Transfer& transfer) {
  return party_of(state, Record{.writes = transfer.writes, .epoch = transfer.epoch});
}

/// Equal for accesses from the same place.
uintptr_t identity_of(const Party& party) {
  if (party.task->kernel) return reinterpret_cast<uintptr_t>(party.site);
  return party.task->kind == Task::Kind::Host ? party.record.place : kUnknownPlace + 1 + party.task->from.stack;
}

const char* deed_of(const Party& party) {
  if (party.task->kind == Task::Kind::Allocate) return "the allocation";
  if (party.task->kind == Task::Kind::Free) return "the free";
  return party.record.writes ? "a write" : "a read";
}

void report(State& state, const Object& object, uint64_t offset, unsigned element_bytes, const Party& earlier,
            const Party& later) {
  constexpr uintptr_t kFirstDistance = 4;
  const uintptr_t distance = kFirstDistance + static_cast<uintptr_t>(distance_between(earlier, later));
  state.findings.add({Kind::Race, identity_of(earlier), identity_of(later), distance}, [&] {
    Finding finding = {Kind::Race,
                       fmt::format("nothing orders {} and {} of {}", deed_of(later), deed_of(earlier),
                                   position_in(*object.allocation_site, object.size, offset, element_bytes)),
                       "",
                       {record_note(state, later.record), record_note(state, earlier.record)},
                       /*identifying_notes=*/2};
    finding.element = {name_of(*object.allocation_site), object.size, static_cast<int64_t>(offset), element_bytes};
    if (const Site* const site = earlier.site) {
      for (const observe::Location& other : site->alternatives) finding.notes.push_back({other, "or else here"});
    }
    for (const Party* party : {&later, &earlier}) {
      if (party->task->kernel && earlier.task_id != later.task_id)
        finding.notes.push_back(task_note(state, *party->task));
    }
    add_allocation_site_note(state, finding, *object.allocation_site, object.size);
    return state.race_cures.revise(std::move(finding), earlier, later, state.stacks);
  });
}

void report(State& state, const Access& access, const Party& earlier, const Party& later) {
  const bool is_bulk = access.bytes > 16;
  report(state, access.object, access.offset, is_bulk ? 1 : access.bytes, earlier, later);
}

/// CUDA's own guide starts a compare-and-swap loop with a plain read, which is only a guess.
bool is_guess_for(const Party& read, const Party& swap) {
  if (read.record.writes || !read.site || !swap.site || !compares_and_swaps(swap.site->instruction())) return false;
  if (!read.site->guesses) read.site->guesses = is_guess(*read.site->flow, read.site->position);
  return *read.site->guesses;
}

/// `__ldcg` and `__stcg` are weak, though they serve for a flag that is polled.
bool is_weak_after_all(const State& state, Record hinted, Record other) {
  if (!hinted.is(Strength::Volatile)) return false;
  const Site *const site = party_of(state, hinted).site, *const partner = party_of(state, other).site;
  return site && partner && only_bypasses_cache(site->instruction()) && !partner->waits && !partner->is_signal;
}

bool are_both_atomic(const State& state, const BlockClocks& order, const Object& object, Record a, Record b) {
  if (a.is(Strength::Weak) || b.is(Strength::Weak)) return false;
  if (a.is(Strength::Volatile) && b.is(Strength::Volatile))
    return a.writes && b.writes && object.carries_signals && !object.is_shared();
  if (is_weak_after_all(state, a, b) || is_weak_after_all(state, b, a)) return false;
  if ((!a.is(Strength::Block) && !b.is(Strength::Block)) || order.is_own(a.epoch)) return true;
  const auto spans_cluster = [&](Record record) {
    const Site* const site = party_of(state, record).site;
    return !record.is(Strength::Block) || !site || narrow_scope(site->instruction()) == Scope::Cluster;
  };
  return order.is_of_cluster(a.epoch) && spans_cluster(a) && spans_cluster(b);
}

void keep_transfer(State& state, const Actor& actor, Object& object, const Transfer& transfer) {
  std::erase_if(object.transfers, [&](const Transfer& other) {
    return other.area == transfer.area && transfer.writes >= other.writes && other.epoch < actor.horizon;
  });
  object.transfers.push_back(transfer);
  if (object.older_transfers.latest() < state.settled) object.older_transfers = {};
  if (object.transfers.size() <= kRecentTransfers) return;
  const Transfer oldest = object.transfers.front();
  object.transfers.erase(object.transfers.begin());
  if (oldest.epoch < state.settled) return;
  const Task& task = *party_of(state, oldest).task;
  object.older_transfers.add(oldest, [&](const Transfer& other) {
    const Task& earlier = *party_of(state, other).task;
    return oldest.writes >= other.writes && earlier.agent == task.agent && !earlier.from.is_of_same_graph(task.from);
  });
}

}  // namespace

bool judge_conflict(State& state, BlockClocks& order, const Access& access, Record earlier) {
  if (are_both_atomic(state, order, access.object, earlier, access.record)) return false;
  if (earlier.writes && access.changes_nothing && !state.reports_same_values) return false;
  if (order.follows(earlier.epoch, earlier.thread, access.record)) return true;
  // A release does not cover the atomic that carries it. But the last block has seen every ticket, and may reset them.
  if (earlier.writes && earlier.is(Strength::Device) &&
      order.has_observed(earlier, access.object.start + access.offset, access.record.thread)) {
    return false;
  }
  const Party first = party_of(state, earlier), second = party_of(state, access.record);
  // How the host's threads share memory is no matter of CUDA's.
  if (Clock::is_host(first.task->agent) && Clock::is_host(second.task->agent)) return false;
  if (!is_guess_for(first, second) && !is_guess_for(second, first)) report(state, access, first, second);
  return false;
}

void check_against_transfers(State& state, BlockClocks& order, const Access& access) {
  // A kernel may poll for what a copy in another stream brings.
  if (!access.record.writes && !access.record.is(Strength::Weak)) return;
  const uint64_t end = access.offset + access.bytes;
  access.object.visit_transfers(access.offset, end, order.actor().horizon, [&](const Transfer& transfer) {
    if (transfer.epoch < order.actor().horizon || !(transfer.writes || access.record.writes) ||
        !transfer.area.overlaps(access.offset, end) || order.follows(transfer.epoch, 0, access.record))
      return;
    report(state, access, party_of(state, transfer), party_of(state, access.record));
  });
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
    const Party first = party_of(state, earlier);
    if (first.task_id == actor.task || state.order.precedes(first.task_id, actor.task, *actor.clock)) return;
    report(state, object, offset, 1, first, party_of(state, transfer));
  };
  object.visit_transfers(area.start, area.end(), actor.horizon, [&](const Transfer& other) {
    for (uint64_t row = 0; row < area.rows && other.epoch >= actor.horizon; ++row) {
      const uint64_t start = area.start + row * area.pitch;
      if (!other.area.overlaps(start, start + area.width)) continue;
      judge({.writes = other.writes, .epoch = other.epoch}, std::max(start, other.area.start));
      break;
    }
  });
  for (uint64_t row = 0; row < area.rows && object.last_access >= actor.horizon; ++row) {
    for_each_word(area.start + row * area.pitch, area.width, [&](uint64_t word, unsigned bytes, uint64_t) {
      for (const Record earlier : object.histories[word]) {
        if ((earlier.bytes & bytes) != 0) judge(earlier, word * kWordBytes);
      }
    });
  }
  for (uint64_t row = 0; row < area.rows && object.marks.epoch >= actor.horizon; ++row)
    for_each_marked_conflict(state, actor, object, area.start + row * area.pitch, area.width, writes, judge);
  keep_transfer(state, actor, object, transfer);
}

}  // namespace lockstep::check
