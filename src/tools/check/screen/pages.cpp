#include "tools/check/screen/pages.h"

#include <cstring>

#include "tools/check/screen/marked_accesses.h"

namespace lockstep::check {
namespace {

/// Older marks than this many launches' go into the words' histories.
constexpr unsigned kMaxDepth = 8;

abi::Range object_bytes_in(const Page& page) {
  const Object& object = *page.visit->object;
  const uintptr_t start = std::max(page.start, object.start);
  return {start, std::min(page.start + Page::kBytes, object.start + object.size) - start};
}

void add_hazard(Page& page, uintptr_t from, uintptr_t to, Units Hazards::* kind) {
  page.for_each_cell(from, to, [&](size_t cell, Units units) {
    page.hazards.resize(page.cells.size());
    page.hazards[cell].*kind |= units;
  });
}

/// Takes from a page the marks that a later launch's stand for. Returns whether any are left.
bool subtract(Page& page, const Page& later) {
  constexpr auto kRelaxed = std::memory_order_relaxed;
  uint64_t left = 0;
  for (size_t index = 0; index < page.cells.size(); ++index) {
    Cell& cell = page.cells[index];
    const uint64_t plain = later.cells[index].plain, written = plain >> kLineUnits;
    cell.plain.store(cell.plain & ~(plain | written), kRelaxed);
    cell.updated.store(cell.updated & ~(later.cells[index].updated | written), kRelaxed);
    left |= cell.plain | cell.updated;
  }
  return left != 0;
}

}  // namespace

Page& Pages::open(Visit& visit, Marks::Slot& slot, uintptr_t address) {
  const std::scoped_lock lock(attempt_.slot_mutexes[(address >> Page::kShift) % attempt_.slot_mutexes.size()]);
  if (Page* const page = find(slot)) return *page;
  std::unique_ptr<Page> page = prune(slot.newest);
  const size_t cells = Page::kBytes >> (visit.shift + kLineShift);
  if (!page) page = std::make_unique<Page>();
  if (page->cells.size() != cells) page->cells = std::vector<Cell>(cells);
  std::ranges::uninitialized_value_construct(page->cells);
  page->visit = visit.shared_from_this();
  page->start = address >> Page::kShift << Page::kShift;
  page->owner = this;
  page->guest_cells.store(nullptr, std::memory_order_relaxed);
  page->saved.store(nullptr, std::memory_order_relaxed);

  const abi::Range bytes = object_bytes_in(*page);
  find_undefined(*page, slot, bytes);
  find_rivals(*page, bytes, slot.newest.get());
  page->older = std::move(slot.newest);
  limit_depth(*page);
  lists_.opened.push_back(page.get());
  if (!page->hazards.empty()) lists_.hazardous.push_back(page.get());
  slot.newest = std::move(page);
  slot.epoch.store(attempt_.epoch, std::memory_order_release);
  return *slot.newest;
}

std::byte* Pages::room_for(size_t bytes) {
  if (room_.size() < bytes) room_ = attempt_.take_room();
  return room_.data();
}

Cell* Pages::add_guest_cells(Page& page) {
  const size_t bytes = page.cells.size() * sizeof(Cell);
  Cell *const cells = reinterpret_cast<Cell*>(room_for(bytes)), *others = nullptr;
  std::uninitialized_value_construct_n(cells, page.cells.size());
  if (!page.guest_cells.compare_exchange_strong(others, cells)) return others;
  room_ = room_.subspan(bytes);
  lists_.visited.push_back(&page);
  return cells;
}

void Pages::save(Page& page) {
  const abi::Range bytes = object_bytes_in(page);
  std::memcpy(room_for(Page::kBytes) + (bytes.start - page.start), reinterpret_cast<const void*>(bytes.start),
              bytes.size);
  // No core writes before one has won, so the winner's copy is whole.
  const std::byte* none = nullptr;
  if (page.saved.compare_exchange_strong(none, room_.data())) room_ = room_.subspan(Page::kBytes);
}

bool Pages::follows(const Visit& earlier) const {
  const Actor& actor = attempt_.actor;
  return earlier.epoch < actor.horizon || attempt_.state.order.precedes(earlier.task, actor.task, *actor.clock);
}

void Pages::find_undefined(Page& page, Marks::Slot& slot, abi::Range bytes) const {
  const Object& object = *page.visit->object;
  // The host can copy the fill unseen.
  if (slot.defined_at > page.visit->last_change && !object.is_filled()) return;
  for_each_undefined_stretch(object, bytes.start - object.start, bytes.size, [&](uint64_t offset, uint64_t size) {
    add_hazard(page, object.start + offset, object.start + offset + size, &Hazards::undefined);
  });
  if (page.hazards.empty()) slot.defined_at = attempt_.epoch;
}

void Pages::find_rivals(Page& page, abi::Range bytes, const Page* older) const {
  const auto add = [&](uintptr_t address, uint64_t size, bool writes) {
    add_hazard(page, address, address + size, writes ? &Hazards::written : &Hazards::read);
  };
  for (; older; older = older->older.get()) {
    for (size_t index = 0; index < older->cells.size() && !follows(*older->visit); ++index) {
      const Cell& cell = older->cells[index];
      older->for_each_stretch(index, cell.read(), [&](uintptr_t at, uint64_t size) { add(at, size, false); });
      older->for_each_stretch(index, cell.written() | cell.updated,
                              [&](uintptr_t at, uint64_t size) { add(at, size, true); });
    }
  }

  const Object& object = *page.visit->object;
  const Actor& actor = attempt_.actor;
  const bool has_transfers = !object.transfers.empty() && object.transfers.back().epoch >= actor.horizon;
  if (!has_transfers && !page.visit->has_rivals) return;
  const std::scoped_lock lock(attempt_.mutex);
  const Order& order = attempt_.state.order;
  const auto is_rival = [&](Epoch epoch) {
    return epoch >= actor.horizon && !order.precedes(order.time_slice_at(epoch).task, actor.task, *actor.clock);
  };
  const uint64_t from = bytes.start - object.start, to = from + bytes.size;
  object.visit_transfers(from, to, actor.horizon, [&](const Transfer& transfer) {
    const Rectangle& area = transfer.area;
    if (!area.overlaps(from, to) || !is_rival(transfer.epoch)) return;
    uint64_t row = area.rows > 1 && from > area.start ? (from - area.start) / area.pitch : 0;
    for (; row < area.rows && area.start + row * area.pitch < to; ++row)
      add(object.start + area.start + row * area.pitch, area.width, transfer.writes);
  });
  if (!page.visit->has_rivals) return;
  for_each_word(from, bytes.size, [&](uint64_t word, unsigned, uint64_t) {
    for (const Record record : object.histories[word]) {
      if (record.bytes != 0 && is_rival(record.epoch)) add(object.start + word * kWordBytes, kWordBytes, record.writes);
    }
  });
}

/// Returns one of those that it drops, if any.
std::unique_ptr<Page> Pages::prune(std::unique_ptr<Page>& pages) const {
  const Order& order = attempt_.state.order;
  const Page* const newest = pages.get();
  const auto is_needless = [&](Page& page) {
    const Visit& visit = *page.visit;
    if (visit.epoch < attempt_.state.settled) return true;
    return &page != newest && visit.shift == newest->visit->shift &&
           order.precedes_in_stream(visit.task, newest->visit->task) && !subtract(page, *newest);
  };
  std::unique_ptr<Page> dropped;
  for (std::unique_ptr<Page>* link = &pages; *link;) {
    if (is_needless(**link)) {
      dropped = std::move(*link);
      *link = std::move(dropped->older);
    } else {
      link = &(*link)->older;
    }
  }
  return dropped;
}

void Pages::limit_depth(Page& newest) const {
  Page* last = &newest;
  for (unsigned depth = 0; depth < kMaxDepth && last->older; ++depth) last = last->older.get();
  if (!last->older) return;
  const std::scoped_lock lock(attempt_.mutex);
  move_to_histories(attempt_.state, *last->older, attempt_.actor.horizon);
  last->older = std::move(last->older->older);
}

}  // namespace lockstep::check
