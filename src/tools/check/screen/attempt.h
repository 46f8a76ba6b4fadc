#pragma once

#include <mutex>
#include <optional>

#include "tools/check/launch_checker.h"

namespace lockstep::check {

/// One run of a launch under the screen, and what its cores share. Whoever makes it holds the checker's lock until it
/// is gone, so nothing else reads or changes what is known of memory.
class Attempt {
 public:
  explicit Attempt(const LaunchChecker& launch);

  // Each stops the attempt and returns false, for the caller to pass on.
  bool doubt(const char* reason, const observe::Location& location = {});
  bool doubt(const char* reason, const Site* site) { return site ? doubt(reason, site->location) : doubt(reason); }
  bool learn(const std::function<void(Lessons&)>& change);
  /// Its caller holds `mutex`, and has learnt something.
  bool start_over();
  /// For two writes, or worse.
  bool clash(Clash clash, bool is_shared, const Site* site);

  bool is_stopped() const { return is_stopped_.load(std::memory_order_relaxed); }
  bool has_learnt() const { return has_learnt_; }
  const std::string& reason() const { return reason_; }

  /// With `mutex`. It starts with units of at most that size.
  Visit& visit(Object& object, unsigned shift);
  /// Keeps the pages that a core has opened, for the end.
  void adopt(std::vector<Page*> hazardous, std::vector<Page*> all);
  /// Memory in which to save pages.
  std::span<std::byte> take_room();

  // Once no block runs.
  void commit();
  void undo();

  State& state;
  KernelFacts& kernel;
  const Actor& actor;
  const abi::Range arguments;
  const Epoch epoch;
  const Lessons::Modes modes;
  /// For the kernel's facts, the visits, and the searches of State::order.
  std::mutex mutex;
  /// For Marks::Slot, by the page's number.
  std::array<std::mutex, 61> slot_mutexes;

 private:
  alignas(64) std::atomic<bool> is_stopped_ = false;
  alignas(64) bool has_learnt_ = false;
  std::string reason_;
  std::map<const Object*, std::shared_ptr<Visit>> visits_;
  std::vector<std::vector<Page*>> hazardous_pages_, pages_;
  size_t rooms_taken_ = 0;
};

}  // namespace lockstep::check
