// What screened launches have done to global memory: a few bits for each unit, in place of its words' histories.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "tools/check/order/order.h"
#include "tools/check/screen/line.h"

namespace lockstep::check {

struct Object;
struct Site;

/// How an access to global memory is followed. All but reads are named.
enum class Reader {
  Named,
  /// Its block takes no note of it, so any write of the launch clashes with it. It is then named.
  Anonymous,
  /// Likewise, but it stays so, as it may miss a write however well that is ordered.
  ReadOnly,
};

/// One attempt's use of one object.
struct Visit : std::enable_shared_from_this<Visit> {
  struct User {
    const Site* site;
    Deed deed;
    Reader reader;

    bool operator==(const User&) const = default;
  };

  Object* object = nullptr;
  /// The base 2 logarithm of a unit's bytes.
  unsigned shift = 0;
  TaskId task = 0;
  Epoch epoch = 0;
  std::vector<User> users;
  unsigned widest_store = 0;
  /// The object's histories may hold accesses that the launch does not follow.
  bool has_rivals = false;
  /// Of the latest transfer, or access by the checker. Nothing else makes memory undefined.
  Epoch last_change = 0;
};

/// What a launch's blocks have done to one line. A block adds its own at once as it ends, so what it finds there is
/// from others, in whichever order they run.
struct Cell {
  /// The units that were read, and above them those that were written.
  std::atomic<uint64_t> plain;
  std::atomic<Units> updated;
  /// See source_bit.
  std::atomic<uint32_t> sources;

  Units read() const { return plain; }
  Units written() const { return plain >> kLineUnits; }
};

/// Sets bits in a field of a cell, and returns those that it had.
template <class T>
T set_bits(std::atomic<T>& field, T bits, bool is_contended) {
  const T old = field;
  if (!is_contended) {
    field.store(old | bits, std::memory_order_relaxed);
  } else if ((bits & ~old) != 0) {
    return field.fetch_or(bits);
  }
  return old;
}

/// Stands for the site's line in the source.
uint32_t source_bit(const Site& site);

/// The units of a line that a launch may not simply use.
struct Hazards {
  Units undefined = 0;
  /// By work that the launch does not follow.
  Units read = 0, written = 0;
};

/// One visit's cells for a page of the object.
struct Page {
  static constexpr unsigned kShift = 12, kBytes = 1 << kShift;

  std::shared_ptr<Visit> visit;
  uintptr_t start = 0;
  std::vector<Cell> cells;
  std::unique_ptr<Page> older;

  // Only while the launch runs.
  /// The core that opened it has `cells` to itself, which spares it atomic instructions. The others share these.
  const void* owner = nullptr;
  std::atomic<Cell*> guest_cells = nullptr;
  /// For each cell, unless there are none.
  std::vector<Hazards> hazards;
  /// What the page held, once it has been written.
  std::atomic<const std::byte*> saved = nullptr;

  uintptr_t address_of(size_t cell, unsigned unit = 0) const {
    return start + ((cell * kLineUnits + unit) << visit->shift);
  }

  /// Calls `use(address, bytes)` for each stretch of those units.
  template <class Use>
  void for_each_stretch(size_t cell, Units units, const Use& use) const {
    while (units != 0) {
      const unsigned first = std::countr_zero(units), count = std::countr_one(units >> first);
      use(address_of(cell, first), uint64_t{count} << visit->shift);
      units &= ~units_from(first, count);
    }
  }

  /// Calls `use(cell, units)` for the units that hold any of those bytes.
  template <class Use>
  void for_each_cell(uintptr_t from, uintptr_t to, const Use& use) const {
    if (to <= start || from >= start + kBytes || from == to) return;
    const uint64_t end = ((std::min(to, start + kBytes) - 1 - start) >> visit->shift) + 1;
    for (uint64_t unit = (std::max(from, start) - start) >> visit->shift; unit < end;) {
      const unsigned first = unit % kLineUnits, count = std::min<uint64_t>(end - unit, kLineUnits - first);
      use(unit / kLineUnits, units_from(first, count));
      unit += count;
    }
  }
};

/// An object's.
struct Marks {
  struct Slot {
    /// That of the attempt that opened `newest`.
    std::atomic<Epoch> epoch;
    std::unique_ptr<Page> newest;
    /// The last at which all of the page was seen to be defined.
    Epoch defined_at = 0;
  };

  /// For each page that the object touches, once it has been visited.
  std::vector<Slot> slots;
  /// The narrowest unit that it has needed.
  unsigned shift = kWidestUnitShift;
  /// Of the latest visit that was not undone.
  Epoch epoch = 0;
};

}  // namespace lockstep::check
