#pragma once

#include <bit>
#include <map>

#include "tools/check/order/order.h"

namespace lockstep::check {

/// Equal rows of bytes, by their offsets in an object.
struct Rectangle {
  uint64_t start, width, pitch, rows;

  uint64_t end() const { return start + (rows - 1) * pitch + width; }
  bool overlaps(uint64_t from, uint64_t to) const;
  bool operator==(const Rectangle&) const = default;
};

/// A copy or a fill, which is remembered whole and not in each word.
struct Transfer {
  Rectangle area;
  bool writes;
  Epoch epoch;
};

/// Any number of an object's transfers, found by where they lie.
class TransferIndex {
 public:
  /// They come in the order of their epochs. It takes the place of those with the same area that it `supersedes`.
  template <class Supersedes>
  void add(const Transfer& transfer, const Supersedes& supersedes) {
    auto& by_start = by_span_[std::bit_width(transfer.area.end() - transfer.area.start)];
    for (auto [each, end] = by_start.equal_range(transfer.area.start); each != end;)
      each = each->second.area == transfer.area && supersedes(each->second) ? by_start.erase(each) : std::next(each);
    by_start.emplace(transfer.area.start, transfer);
    latest_ = transfer.epoch;
  }

  /// Zero if there is none.
  Epoch latest() const { return latest_; }

  /// Visits at least those that overlap the range and are not from before the horizon.
  template <class Visit>
  void visit_near(uint64_t from, uint64_t to, Epoch horizon, const Visit& visit) const {
    if (latest_ < horizon) return;
    for (const auto& [bits, by_start] : by_span_) {
      const auto end = by_start.lower_bound(to);
      for (auto each = by_start.lower_bound(from - std::min(from, uint64_t{1} << bits)); each != end; ++each)
        visit(each->second);
    }
  }

 private:
  /// By the bits that their spans need, which bounds how far before a range one can start, and then by their starts.
  std::map<unsigned, std::multimap<uint64_t, Transfer>> by_span_;
  Epoch latest_ = 0;
};

}  // namespace lockstep::check
