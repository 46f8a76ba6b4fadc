#pragma once

#include "tools/check/screen/attempt.h"

namespace lockstep::check {

/// One core's way to an attempt's pages.
class Pages {
 public:
  explicit Pages(Attempt& attempt) : attempt_(attempt) {}
  Pages(const Pages&) = delete;
  ~Pages() { attempt_.adopt(std::move(lists_)); }

  /// Null unless some core has opened it.
  Page* find(const Marks::Slot& slot) const {
    return slot.epoch.load(std::memory_order_acquire) == attempt_.epoch ? slot.newest.get() : nullptr;
  }

  /// Finds the page's hazards, and drops the older marks that can tell of no race any more.
  Page& open(Visit& visit, Marks::Slot& slot, uintptr_t address);

  bool is_guest_of(const Page& page) const { return page.owner != this; }
  /// Those that this core is to use.
  Cell* cells_of(Page& page) {
    if (!is_guest_of(page)) return page.cells.data();
    Cell* const cells = page.guest_cells.load(std::memory_order_acquire);
    return cells ? cells : add_guest_cells(page);
  }

  /// Before the first write.
  void save(Page& page);

 private:
  Cell* add_guest_cells(Page& page);
  /// It is taken by cutting it off `room_`.
  std::byte* room_for(size_t bytes);
  bool follows(const Visit& earlier) const;
  void find_undefined(Page& page, Marks::Slot& slot, abi::Range bytes) const;
  void find_rivals(Page& page, abi::Range bytes, const Page* older) const;
  std::unique_ptr<Page> prune(std::unique_ptr<Page>& pages) const;
  void limit_depth(Page& newest) const;

  Attempt& attempt_;
  Attempt::PageLists lists_;
  std::span<std::byte> room_;
};

}  // namespace lockstep::check
