#pragma once

#include <chrono>
#include <map>
#include <unordered_map>

#include "abi/screen.h"
#include "tools/check/kernel_facts.h"
#include "tools/check/state.h"

namespace lockstep::check {

struct CheckedCluster;

/// Checks one launch. Its blocks run on one thread, so that a report is the same each time.
class LaunchChecker : public abi::LaunchObserver {
 public:
  /// A thread in a loop that only others can end.
  struct Spinner {
    uint64_t block;
    uint32_t thread;
    uintptr_t address;
    unsigned bytes;
  };

  /// Needs the lock.
  LaunchChecker(State& state, KernelFacts& kernel, Actor actor, std::span<const std::byte> arguments);
  ~LaunchChecker() override;

  std::unique_ptr<abi::BlockObserver> watch(const abi::BlockContext& context, const abi::KernelTraits& traits) override;
  bool is_parallel() const override { return false; }
  bool is_deadlocked() override;
  abi::LaunchScreen* screen() override { return screen_.get(); }

  /// Counts it as progress if what the thread polls has changed.
  void note_poll(const Site& site, const Spinner& spinner);

  State& state;
  KernelFacts& kernel;
  const Actor actor;
  const std::span<const std::byte> arguments;
  /// A cluster's blocks come to `watch` together, in the order of their ranks.
  std::shared_ptr<CheckedCluster> newest_cluster;

 private:
  Finding describe_deadlock() const;

  std::unique_ptr<abi::LaunchScreen> screen_;
  std::unordered_map<uintptr_t, uint64_t> polled_values_;
  /// The first at each site since there was last progress.
  std::map<const Site*, Spinner> spinners_;
  uint64_t last_progress_ = 0;
  std::chrono::steady_clock::time_point quiet_since_;
};

}  // namespace lockstep::check
