#include "tools/check/async/tiles.h"

#include <fmt/core.h>

#include "abi/lanes.h"
#include "tools/check/order/races.h"
#include "tools/check/wording.h"

namespace lockstep::check {
namespace {

using abi::kBulkUnit;
using abi::kWarpSize;

constexpr unsigned kUnitWords = kBulkUnit / kWordBytes, kWarpgroup = 4 * kWarpSize;
/// Older ones are taken to be fenced.
constexpr size_t kMaxOpenWrites = 1 << 14;

const char* name_of(const Operation& operation) {
  return operation.kind == Operation::Kind::Product ? "wgmma" : "bulk copy";
}

}  // namespace

void Tiles::clear() {
  plain_writes_.clear();
  latest_writes_.clear();
  open_writes_.clear();
}

template <class Visit>
void Tiles::for_each_recent(SharedArray& array, uintptr_t address, uint32_t thread, const Visit& visit) {
  array.stop_logging(order_.last_barrier());
  const Epoch horizon = order_.cluster() ? order_.cluster()->first_epoch : order_.last_barrier();
  const uint64_t first = (address - array.object.start) / kWordBytes;
  for (uint64_t word = first; word < first + kUnitWords; ++word) {
    for (const Record record : array.object.histories[word]) {
      if (record.bytes != 0 && record.epoch >= horizon && !order_.surely_follows(record, thread)) visit(record);
    }
  }
}

void Tiles::require_ended(const Operation* earlier, bool wrote, const User& user, SharedArray& array,
                          uintptr_t address) {
  if (!earlier || earlier == user.operation || (earlier->end && earlier->end->is_known(order_, user.thread))) return;
  report_race(user_of(*earlier, wrote), user, array, address);
  if (earlier->end) earlier->end->excuse(order_, user.thread);
}

void Tiles::read(Operation& operation, SharedArray& array, uintptr_t address) {
  Ledger::Unit& unit = unit_at(array, address);
  require_ended(unit.writer, /*wrote=*/true, user_of(operation, false), array, address);
  if (const uint32_t warp = 1U << operation.thread / kWarpSize; unit.plain_site && (unit.cleared & warp) == 0) {
    unit.cleared |= warp;
    const Record own = {kAllBytes, false, 0, operation.thread, operation.site->place, state_.order.now()};
    bool is_ordered = true;
    for_each_recent(array, address, operation.thread, [&](Record earlier) {
      if (!earlier.writes || order_.follows(earlier.epoch, earlier.thread, own)) return;
      is_ordered = false;
      report_race({task().kernel->site_at(earlier.place), state_.order.time_slice_at(earlier.epoch).block,
                   static_cast<uint32_t>(earlier.thread), true},
                  user_of(operation, false), array, address);
    });
    if (is_ordered) require_fence(unit, operation, array, address);
  }
  // The warps of a warpgroup meet in their wait, so one stands for all.
  auto* const slot = std::ranges::find_if(unit.readers, [&](const Operation* other) {
    return !other || (other->kind == operation.kind && other->thread / kWarpgroup == operation.thread / kWarpgroup);
  });
  (slot != unit.readers.end() ? *slot : unit.readers.back()) = &operation;
}

void Tiles::write(Operation& operation, SharedArray& array, uintptr_t address, bool reduces) {
  Ledger::Unit& unit = unit_at(array, address);
  const User user = user_of(operation, true);
  if (!reduces || !unit.is_reduced) require_ended(unit.writer, /*wrote=*/true, user, array, address);
  for (const Operation* reader : unit.readers) require_ended(reader, /*wrote=*/false, user, array, address);
  for_each_recent(array, address, operation.thread, [&](Record earlier) {
    if (order_.follows(earlier.epoch, earlier.thread, {.writes = 1, .thread = operation.thread})) return;
    report_race({task().kernel->site_at(earlier.place), state_.order.time_slice_at(earlier.epoch).block,
                 static_cast<uint32_t>(earlier.thread), earlier.writes != 0},
                user, array, address);
  });
  const uint64_t first = (address - array.object.start) / kWordBytes;
  std::fill_n(&array.object.histories[first], kUnitWords, History{});
  std::fill_n(&array.settled[first], kUnitWords, 0);
  unit = {.writer = &operation, .is_reduced = reduces};
}

void Tiles::check_plain(const Site& site, uint32_t lanes) {
  for (const unsigned lane : abi::Lanes{lanes}) {
    const uintptr_t address = event_.address[lane];
    SharedArray* const array = objects_.shared_array_at(address);
    if (!array || !array->object.contains(address, event_.type.bytes)) continue;
    Ledger::Unit& unit = unit_at(*array, address);
    const User user = {&site, order_.block(), thread_of(lane), !loads()};
    require_ended(unit.writer, /*wrote=*/true, user, *array, address);
    if (loads()) continue;
    for (const Operation* reader : unit.readers) require_ended(reader, /*wrote=*/false, user, *array, address);
    // CUTLASS puts no fence after `cp.async`.
    const bool needs_fence = !event_.type.asynchronous && objects_.is_own(*array);
    unit.plain_write = needs_fence ? &current_write(user.thread) : nullptr;
    unit.plain_site = &site;
    unit.cleared = 0;
  }
}

PlainWrite& Tiles::current_write(uint32_t thread) {
  if (thread >= latest_writes_.size()) latest_writes_.resize(thread + 1);
  PlainWrite*& latest = latest_writes_[thread];
  if (latest && latest->epoch == state_.order.now() && !latest->is_settled && !latest->fence.has_witness())
    return *latest;
  if (open_writes_.size() == kMaxOpenWrites) {
    for (PlainWrite* old : std::span(open_writes_).first(kMaxOpenWrites / 2)) old->is_settled = true;
    std::erase_if(open_writes_, [](const PlainWrite* each) { return each->is_settled; });
  }
  latest = open_writes_.emplace_back(&plain_writes_.emplace_back(thread, state_.order.now()));
  return *latest;
}

/// It may be the writer's, or that of any thread on the way from there to the reader.
void Tiles::fence() {
  std::erase_if(open_writes_, [](const PlainWrite* each) { return each->is_settled; });
  const uint32_t first = thread_of(*abi::Lanes{event_.lanes});
  for (PlainWrite* write : open_writes_) {
    uint32_t lanes = write->thread / kWarpSize == event_.warp ? event_.lanes & 1U << write->thread % kWarpSize : 0;
    if (write->thread != first && order_.follows(write->epoch, write->thread, {.writes = 1, .thread = first}))
      lanes = event_.lanes;
    if (lanes != 0) write->fence.add_witnesses(order_, state_.order.now(), event_.warp, lanes);
  }
}

void Tiles::require_fence(const Ledger::Unit& unit, const Operation& operation, SharedArray& array, uintptr_t address) {
  PlainWrite* const write = unit.plain_write;
  if (!write || std::exchange(write->is_settled, true) || write->fence.is_known(order_, operation.thread)) return;
  state_.findings.add({Kind::Race, key(unit.plain_site), key(operation.site), 3}, [&] {
    return describe(Kind::Race,
                    fmt::format("a {} reads {}, with no proxy fence since the write", name_of(operation),
                                byte_of(array.object, address)),
                    "a barrier does not order plain stores for bulk copies and wgmma; put fence.proxy.async after the "
                    "writes, before the barrier",
                    {{operation.site, fmt::format("read by {}", name_of(operation)), operation.thread},
                     {unit.plain_site, "write", write->thread}});
  });
}

std::string Tiles::cure(const User& earlier, const User& later, bool is_first_copy) {
  constexpr const char* kWaitForCopy =
      "wait on the copy's mbarrier before using the tile, with the parity of this trip";
  const Operation* const operation = earlier.operation;
  if (operation && earlier.writes) {
    const BarrierPhase* const phase = operation->phase;
    if (phase && phase->previous && phase->previous->expected_bytes != 0 &&
        phase->brought_bytes > phase->expected_bytes) {
      return fmt::format(
          "the barrier's phase ended before this copy, after the {} that it expected; expect_tx must name the bytes of "
          "all the phase's copies",
          counted(phase->previous->expected_bytes, "byte"));
    }
    if (!later.operation || !later.writes) return kWaitForCopy;
  }
  if (later.operation && later.writes && is_first_copy && !earlier.writes) return kWaitForCopy;
  if (operation && !earlier.writes && !(operation->end && operation->end->has_witness())) {
    if (operation->kind == Operation::Kind::Product) {
      return operation->end ? "wgmma reads its tiles until a wgmma.wait_group has let its group end; wait before the "
                              "tile is released or written"
                            : "call wgmma.commit_group and wgmma.wait_group before the tile is released or written";
    }
    return operation->end ? "a bulk copy reads its source until cp.async.bulk.wait_group.read has let its group end; "
                            "its thread must wait for that, and the others at a barrier after it"
                          : "its thread must call cp.async.bulk.commit_group and cp.async.bulk.wait_group.read before "
                            "the source is written, and the others need a barrier after that";
  }
  if (later.operation && later.writes) {
    return "the buffer is refilled too early; its users must arrive at a barrier once they are done with it, and the "
           "copy must wait for that";
  }
  if (later.operation || !operation->end)
    return "after the writes put fence.proxy.async and then a barrier, and only then let the tile be read";
  return "only some threads have waited for it; put a barrier between that wait and the write";
}

void Tiles::report_race(const User& earlier, const User& later, SharedArray& array, uintptr_t address) {
  state_.findings.add({Kind::Race, key(earlier.site), key(later.site), 2}, [&] {
    const auto deed = [](const User& user) {
      const std::string verb = user.writes ? "write" : "read";
      return user.operation ? fmt::format("{} by {}", verb, name_of(*user.operation)) : verb;
    };
    const auto side = [&](const User& user) { return Side{user.site, deed(user), user.thread, user.block}; };
    const std::string position = byte_of(array.object, address);
    Finding finding = describe(
        Kind::Race,
        earlier.operation
            ? fmt::format("a {} {}s {} before the wait for the {} that {} it",
                          later.operation ? name_of(*later.operation) : "thread", later.writes ? "write" : "read",
                          position, name_of(*earlier.operation), earlier.writes ? "writes" : "reads")
            : fmt::format("nothing orders a {}'s {} and a thread's {} of {}", name_of(*later.operation),
                          later.writes ? "write" : "read", deed(earlier), position),
        cure(earlier, later, !unit_at(array, address).writer), {side(later), side(earlier)});
    finding.element = {check::name_of(*array.object.allocation_site), array.object.size,
                       static_cast<int64_t>(address - array.object.start), 1};
    return finding;
  });
}

}  // namespace lockstep::check
