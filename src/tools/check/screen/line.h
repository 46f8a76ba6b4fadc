// What one block has done to a line, for finding the races among its own threads.
#pragma once

#include <array>

#include "tools/check/screen/pieces.h"

namespace lockstep::check {

enum class Deed {
  Read,
  Write,
  /// A write of what is there already, which does not race with another write.
  Rewrite,
  Update,
};

enum class Clash {
  None,
  /// Only plain writes meet, so it may be harmless.
  Writes,
  Race,
};

/// One count for a core. Each field is what it was when the latest of those things began.
struct Moment {
  uint64_t block = 0;
  /// The time between two barriers.
  uint64_t interval = 0;
  /// In which one warp runs. It knows nothing of its own earlier turns, and under the static schedule has none.
  uint64_t turn = 0;
  /// The time between two of that warp's own barriers.
  uint64_t step = 0;

  void next_step() { ++step; }
  void next_turn() { turn = ++step; }
  void next_interval() { interval = turn = ++step; }
  void next_block() { block = interval = turn = ++step; }
};

class Line {
 public:
  /// By the block so far.
  struct Totals {
    Units read = 0, written = 0, updated = 0;
    /// Those of `written` that were not just rewritten.
    Units changed = 0;
  };

  /// Forgets what no longer matters. It must come before any other use.
  [[gnu::always_inline]] void advance_to(const Moment& now) {
    if (step_ == now.step) return;
    if (step_ < now.interval) {
      if (step_ < now.block) totals_ = {};
      others_ = warp_ = {};
      updated_ = 0;
    } else {
      warp_.add(lanes_);
      if (step_ < now.turn) others_.add(warp_);
    }
    lanes_ = {};
    shared_by_lanes_ = 0;
    step_ = now.step;
  }

  const Totals& totals() const { return totals_; }

  /// Those on which every thread may now do that.
  Units open_to(Deed deed) const {
    const Units written = others_.written | warp_.written | lanes_.written;
    return ~written & ~(deed == Deed::Read ? updated_ : others_.read | warp_.read | lanes_.read);
  }

  [[gnu::always_inline]] Clash add(Deed deed, const Piece& piece) {
    const Units units = piece.units;
    if (deed == Deed::Update) {
      updated_ |= units;
      totals_.updated |= units;
      return ((others_.all() | warp_.all() | lanes_.all()) & units) != 0 ? Clash::Race : Clash::None;
    }
    const Units of_other_lanes = claim(piece);
    const Units read = (others_.read & units) | (lanes_.read & of_other_lanes);
    const Units written = (others_.written & units) | (lanes_.written & of_other_lanes);
    if ((updated_ & units) != 0 || (deed == Deed::Read ? written : read) != 0) return Clash::Race;
    if (deed == Deed::Read) {
      lanes_.read |= units;
      totals_.read |= units;
      return Clash::None;
    }
    if (deed == Deed::Write && (written != 0 || piece.step == 0)) return Clash::Writes;
    lanes_.written |= units;
    totals_.written |= units;
    if (deed == Deed::Write) totals_.changed |= units;
    return Clash::None;
  }

 private:
  struct Accesses {
    Units read = 0, written = 0;

    Units all() const { return read | written; }
    void add(const Accesses& other) { *this = {read | other.read, written | other.written}; }
  };

  /// Unit U belongs to lane (U >> shift) - origin. Mostly one such rule holds for a whole step.
  struct Rule {
    int16_t origin, shift;

    bool operator==(const Rule&) const = default;
  };
  static constexpr Rule kNoRule = {0, -1};

  /// Returns those of its units that another lane has used in this step.
  [[gnu::always_inline]] Units claim(const Piece& piece) {
    if (piece.step == 0) return (shared_by_lanes_ |= piece.units) & piece.units;
    const uint32_t step = piece.count == 1 && !std::has_single_bit(piece.step) ? piece.width : piece.step;
    const int shift = std::countr_zero(step);
    const Rule rule = {static_cast<int16_t>((piece.first >> shift) - piece.lane), static_cast<int16_t>(shift)};
    const Units owned = lanes_.all() & ~shared_by_lanes_;
    if (std::has_single_bit(step) && (owned == 0 || rule == rule_)) {
      rule_ = rule;
    } else {
      claim_each(piece, owned);
    }
    return shared_by_lanes_ & piece.units;
  }

  void claim_each(const Piece& piece, Units owned);

  uint64_t step_ = 0;
  Totals totals_;
  /// In this interval: by atomics, in earlier turns, in earlier steps, and in this step.
  Units updated_ = 0;
  Accesses others_, warp_, lanes_;
  /// Of the units in `lanes_`, these have had several lanes. The others' is given by the rule, or else by the table.
  Units shared_by_lanes_ = 0;
  Rule rule_ = kNoRule;
  std::array<uint8_t, kLineUnits> owners_{};
};

}  // namespace lockstep::check
