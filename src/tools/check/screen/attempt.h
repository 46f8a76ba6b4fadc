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
  bool doubt(const char* reason, const Site* site);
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
  /// Adds what a block has done to a line, which must clash with nothing that is there.
  void add(Cell& cell, bool is_contended, const Visit& visit, Line::Totals own, uint32_t sources) {
    // What it has used in both ways clashes with all that another block can do, as a write does.
    own.changed |= own.updated & (own.read | own.written);
    own.written |= own.changed;
    own.updated &= ~own.written;
    // Of two blocks that clash, at least one adds its own before it looks at the other's.
    set_bits(cell.sources, sources, is_contended);
    uint64_t plain = set_bits(cell.plain, own.read | uint64_t{own.written} << kLineUnits, is_contended);
    if (own.updated != 0) {
      set_bits(cell.updated, own.updated, is_contended);
      plain |= cell.plain & (own.updated | uint64_t{own.updated} << kLineUnits);
    }
    const Units read = plain, written = plain >> kLineUnits;
    const Units against_reads = (own.written | own.updated) & read, reads_against = own.read & (written | cell.updated);
    const Units mixed = (own.updated & written) | (own.written & cell.updated);
    if ((against_reads | reads_against | mixed | (own.changed & written)) != 0)
      clash_in(cell, visit, (against_reads | reads_against) != 0, mixed != 0);
  }

  /// The pages that one core has opened, those of them that have hazards, and those to which it gave guest cells.
  struct PageLists {
    std::vector<Page*> opened, hazardous, visited;
  };
  void adopt(PageLists pages);
  /// Memory that lasts as long as the attempt.
  std::span<std::byte> take_room();

  // Once no block runs: the first, and then one of the others.
  void merge_guest_cells();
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
  void clash_in(const Cell& cell, const Visit& visit, bool has_reads, bool has_updates);

  alignas(64) std::atomic<bool> is_stopped_ = false;
  alignas(64) bool has_learnt_ = false;
  std::string reason_;
  std::map<const Object*, std::shared_ptr<Visit>> visits_;
  std::vector<PageLists> pages_;
  size_t rooms_taken_ = 0;
};

}  // namespace lockstep::check
