#include "tools/check/screen/attempt.h"

#include <fmt/core.h>

#include <cstring>

namespace lockstep::check {
namespace {

Epoch enter(Order& order, TaskId task) {
  order.enter(task, TimeSlice::kUnknownBlock);
  return order.tick();
}

Marks::Slot& slot_of(const Page& page) {
  Object& object = *page.visit->object;
  return object.marks.slots[(page.start >> Page::kShift) - (object.start >> Page::kShift)];
}

/// Of the units that `among(cell)` gives.
template <class Among>
void define_written(const Page& page, const Among& among) {
  const Object& object = *page.visit->object;
  for (size_t cell = 0; cell < page.cells.size(); ++cell) {
    page.for_each_stretch(cell, page.cells[cell].written() & among(cell),
                          [&](uintptr_t address, uint64_t bytes) { define(object, address - object.start, bytes); });
  }
}

}  // namespace

Attempt::Attempt(const LaunchChecker& launch)
    : state(launch.state),
      kernel(launch.kernel),
      actor(launch.actor),
      arguments{reinterpret_cast<uintptr_t>(launch.arguments.data()), launch.arguments.size()},
      epoch(enter(state.order, actor.task)),
      modes(kernel.lessons.modes) {}

bool Attempt::doubt(const char* reason, const observe::Location& location) {
  const std::scoped_lock lock(mutex);
  if (!is_stopped_.exchange(true))
    reason_ = location.line != 0 ? fmt::format("{} at {}:{}", reason, location.file, location.line) : reason;
  return false;
}

bool Attempt::doubt(const char* reason, const Site* site) {
  return site ? doubt(reason, site->location) : doubt(reason);
}

bool Attempt::learn(const std::function<void(Lessons&)>& change) {
  const std::scoped_lock lock(mutex);
  change(kernel.lessons);
  return start_over();
}

bool Attempt::start_over() {
  is_stopped_ = has_learnt_ = true;
  return false;
}

bool Attempt::clash(Clash clash, bool is_shared, const Site* site) {
  if (clash == Clash::Race || state.reports_same_values || (is_shared ? modes.compares_shared : modes.compares_global))
    return doubt("threads may race", site);
  return learn([&](Lessons& lessons) {
    (is_shared ? lessons.modes.compares_shared : lessons.modes.compares_global) = true;
    lessons.modes.is_serial |= !is_shared;
  });
}

Visit& Attempt::visit(Object& object, unsigned shift) {
  std::shared_ptr<Visit>& visit = visits_[&object];
  if (visit) return *visit;
  Marks& marks = object.marks;
  if (marks.slots.empty())
    marks.slots = std::vector<Marks::Slot>(((object.start + object.size - 1) >> Page::kShift) -
                                           (object.start >> Page::kShift) + 1);
  marks.shift = std::min(marks.shift, shift);
  visit = std::make_shared<Visit>();
  visit->object = &object;
  visit->shift = marks.shift;
  visit->task = actor.task;
  visit->epoch = epoch;
  visit->has_rivals = object.last_access >= actor.horizon;
  visit->last_change = std::max(object.last_access, object.transfers.empty() ? 0 : object.transfers.back().epoch);
  return *visit;
}

void Attempt::clash_in(const Cell& cell, const Visit& visit, bool has_reads, bool has_updates) {
  if (is_stopped()) return;
  if (const std::scoped_lock lock(mutex); has_reads) {
    for (const Visit::User& user : visit.users) {
      const bool is_suspect = user.reader == Reader::Anonymous && (source_bit(*user.site) & cell.sources) != 0;
      if (is_suspect && kernel.lessons.named_readers.insert(user.site).second) start_over();
    }
  }
  if (!is_stopped()) clash(has_reads || has_updates ? Clash::Race : Clash::Writes, /*is_shared=*/false, nullptr);
}

void Attempt::adopt(PageLists pages) {
  const std::scoped_lock lock(mutex);
  pages_.push_back(std::move(pages));
}

std::span<std::byte> Attempt::take_room() {
  constexpr size_t kRoomBytes = 64 * Page::kBytes;
  const std::scoped_lock lock(mutex);
  if (rooms_taken_ == state.undo_rooms.size())
    state.undo_rooms.push_back(std::make_unique_for_overwrite<std::byte[]>(kRoomBytes));
  return {state.undo_rooms[rooms_taken_++].get(), kRoomBytes};
}

void Attempt::merge_guest_cells() {
  for (const PageLists& pages : pages_) {
    for (Page* const page : pages.visited) {
      const Cell* guest = page->guest_cells;
      for (Cell& cell : page->cells) {
        add(cell, /*is_contended=*/false, *page->visit,
            {guest->read(), guest->written(), guest->updated, guest->written()}, guest->sources);
        ++guest;
      }
    }
  }
}

void Attempt::commit() {
  for (const auto& [key, visit] : visits_) {
    visit->object->marks.epoch = epoch;
    if (visit->widest_store == 0) continue;
    visit->object->carries_signals |= std::ranges::count(visit->users, Deed::Update, &Visit::User::deed) != 0;
    visit->object->last_writer = actor.task;
    visit->object->widest_store = std::max(visit->object->widest_store, visit->widest_store);
  }
  for (const PageLists& pages : pages_) {
    for (const Page* const page : pages.opened) {
      // What has been stored there may happen to equal the fill.
      if (page->saved && page->visit->object->is_filled()) define_written(*page, [](size_t) { return UINT32_MAX; });
    }
    for (Page* const page : pages.hazardous) {
      define_written(*page, [&](size_t cell) { return page->hazards[cell].undefined; });
      page->hazards = std::vector<Hazards>();
    }
  }
}

void Attempt::undo() {
  for (const PageLists& pages : pages_) {
    for (Page* const page : pages.opened) {
      // The rest of the page may be in use by the host, or by a copy.
      for (size_t cell = 0; cell < page->cells.size(); ++cell) {
        page->for_each_stretch(
            cell, page->cells[cell].written() | page->cells[cell].updated, [&](uintptr_t address, uint64_t bytes) {
              std::memcpy(reinterpret_cast<void*>(address), page->saved + (address - page->start), bytes);
            });
      }
      slot_of(*page).newest = std::move(page->older);
    }
  }
}

}  // namespace lockstep::check
