#include "tools/check/async/barriers.h"

#include <fmt/core.h>

#include "abi/lanes.h"
#include "tools/check/wording.h"

namespace lockstep::check {
namespace {

using namespace abi::mbarrier;

int64_t bytes_in(uint64_t word) { return static_cast<int64_t>(word) >> kBytesShift; }
uint32_t pending_in(uint64_t word) { return word >> kPendingShift & kMaxCount; }
uint32_t count_in(uint64_t word) { return word >> kExpectedShift & kMaxCount; }

Misuse misuse_in(uint64_t word) {
  if ((word & kOverdrawn) != 0) return Misuse::TooManyArrivals;
  if (std::abs(bytes_in(word)) > kMaxCount) return Misuse::BytesOutOfRange;
  return bytes_in(word) < 0 && pending_in(word) == 0 ? Misuse::TooManyBytes : Misuse::None;
}

}  // namespace

Ledger::Barrier* Barriers::find(uintptr_t address) {
  SharedArray* const array = objects_.shared_array_at(address);
  if (!array) return nullptr;
  const auto found = array->ledger().barriers.find(address);
  return found == array->ledger().barriers.end() ? nullptr : &found->second;
}

BarrierPhase* Barriers::phase_at(uintptr_t address) {
  const Ledger::Barrier* const barrier = find(address);
  return barrier ? barrier->phase : nullptr;
}

void Barriers::initialize(const Site& site, unsigned lane) {
  SharedArray* const array = objects_.shared_array_at(event_.address[lane]);
  if (!array) return;
  Ledger& ledger = array->ledger();
  const uint64_t count = operand(lane);
  ledger.barriers.insert_or_assign(
      event_.address[lane],
      Ledger::Barrier{count << kExpectedShift | count << kPendingShift, &site, &ledger.phases.emplace_back()});
}

void Barriers::change(const Site& site, unsigned lane) {
  const uintptr_t address = event_.address[lane];
  Ledger::Barrier* const barrier = find(address);
  SharedArray* const array = objects_.shared_array_at(address);
  if (!barrier) {
    if (!array || !array->object.contains(address, sizeof(uint64_t)) || address % sizeof(uint64_t) != 0) return;
    return state_.findings.add({Kind::Barrier, key(&site), 0, 3}, [&] {
      return describe(Kind::Barrier, "use of an mbarrier that has not been initialised",
                      "one thread must call mbarrier.init, and a __syncthreads() must follow that, or a cluster.sync() "
                      "if other blocks use it",
                      {{&site, "used", thread_of(lane)}});
    });
  }
  BarrierPhase& phase = *barrier->phase;
  // An arrival borrows from the bytes in a change.
  const int64_t bytes = bytes_in(operand(lane) + kOverdrawn);
  (bytes > 0 ? phase.expected_bytes : phase.brought_bytes) += std::abs(bytes);
  if (bytes > 0) phase.expecter = &site;
  barrier->word += operand(lane);
  if (const Misuse misuse = misuse_in(barrier->word); misuse != Misuse::None)
    return report_misuse(site, lane, *barrier, misuse);
  if (barrier->word >> kPendingShift != 0) return;
  barrier->word |= uint64_t{count_in(barrier->word)} << kPendingShift;
  barrier->last_phase = &phase;
  barrier->phase = &array->ledger().phases.emplace_back(BarrierPhase{.previous = &phase});
  phase.end.next = &barrier->phase->end;
}

void Barriers::note_landings() {
  for (uint32_t left = event_.lanes; left != 0;) {
    const uintptr_t address = event_.address[*abi::Lanes{left}];
    const uint32_t lanes = abi::lanes_where(left, [&](unsigned lane) { return event_.address[lane] == address; });
    left &= ~lanes;
    const Ledger::Barrier* const barrier = address != 0 ? find(address) : nullptr;
    if (barrier && barrier->last_phase)
      barrier->last_phase->end.add_witnesses(order_, state_.order.now(), event_.warp, lanes);
  }
}

void Barriers::report_misuse(const Site& site, unsigned lane, const Ledger::Barrier& barrier, Misuse misuse) {
  state_.findings.add({Kind::Barrier, key(&site), static_cast<uintptr_t>(misuse), 3}, [&] {
    const auto [what, advice] = kMisuses[static_cast<size_t>(misuse)];
    const BarrierPhase& phase = *barrier.phase;
    const Side here = {&site, "counted", thread_of(lane)};
    if (misuse == Misuse::TooManyArrivals) {
      const std::string count = fmt::format("initialised with a count of {}", count_in(barrier.word));
      return describe(Kind::Barrier, what, advice, {here, {barrier.initializer, count}});
    }
    return describe(Kind::Barrier,
                    misuse == Misuse::BytesOutOfRange
                        ? what
                        : fmt::format("a phase of an mbarrier expects {}, and its copies bring {} or more",
                                      counted(phase.expected_bytes, "byte"), phase.brought_bytes),
                    advice, {here, {phase.expecter, "expected here"}});
  });
}

std::string lack_of_barrier(uint64_t word) {
  std::string arrivals = fmt::format("{} of {}", pending_in(word), counted(count_in(word), "arrival"));
  if (bytes_in(word) <= 0) return arrivals;
  return counted(bytes_in(word), "byte") + (pending_in(word) != 0 ? " and " + arrivals : "");
}

std::string cause_of_stuck_barriers(std::span<const uint64_t> words) {
  for (const uint64_t word : words) {
    if (pending_in(word) != 0 || bytes_in(word) <= 0) continue;
    return fmt::format("expect_tx names {} more than the phase's copies bring; it must be their sum",
                       counted(bytes_in(word), "byte"));
  }
  for (const uint64_t word : words) {
    if (pending_in(word) == count_in(word)) continue;
    return fmt::format("an mbarrier has a count of {}, but only {} came in this phase; the two must be equal",
                       count_in(word), counted(count_in(word) - pending_in(word), "arrival"));
  }
  return "nothing arrives in the phase that is waited for: an arrival is missing, the parity does not flip each time "
         "that the barrier is used again, or the barrier was reused before all had seen its last phase end";
}

}  // namespace lockstep::check
