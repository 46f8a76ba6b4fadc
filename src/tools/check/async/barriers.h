#pragma once

#include "abi/mbarrier.h"
#include "tools/check/async/part.h"

namespace lockstep::check {

/// Follows the phases of mbarriers, and finds counts that are wrong.
class Barriers : AsyncPart {
 public:
  explicit Barriers(const AsyncPart& part) : AsyncPart(part) {}

  // For the events of those names.
  void initialize(const Site& site, unsigned lane);
  void change(const Site& site, unsigned lane);
  void note_landings();

  /// The phase that is under way, or null if no barrier is there.
  BarrierPhase* phase_at(uintptr_t address);

 private:
  Ledger::Barrier* find(uintptr_t address);
  void report_misuse(const Site& site, unsigned lane, const Ledger::Barrier& barrier, abi::mbarrier::Misuse misuse);
};

/// For a barrier with that word, at which threads wait for ever: what it lacks, and the likely cause.
std::string lack_of_barrier(uint64_t word);
std::string cause_of_stuck_barriers(std::span<const uint64_t> words);

}  // namespace lockstep::check
