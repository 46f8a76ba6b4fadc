#include "tools/check/screen/marked_accesses.h"

#include "tools/check/kernel_facts.h"

namespace lockstep::check {
namespace {

Record record_of(State& state, const Visit& visit, const Cell& cell, Deed deed) {
  std::vector<const Site*> sites;
  // A unit also counts as written where one block has both read and updated it.
  for (const Deed wanted : {deed, Deed::Update}) {
    for (const Visit::User& user : visit.users) {
      if (user.deed == wanted && (source_bit(*user.site) & cell.sources) != 0) sites.push_back(user.site);
    }
    if (!sites.empty()) break;
  }
  return {.bytes = kAllBytes,
          .writes = deed != Deed::Read,
          .strength = static_cast<uint64_t>(deed == Deed::Update ? Strength::Device : Strength::Weak),
          .place = state.order.task(visit.task).kernel->place_for_any_of(sites),
          .epoch = visit.epoch};
}

/// A write stands for the other accesses to its unit.
std::array<std::pair<Deed, Units>, 3> deeds_in(const Cell& cell) {
  return {{{Deed::Write, cell.written()},
           {Deed::Update, cell.updated & ~cell.written()},
           {Deed::Read, cell.read() & ~cell.written()}}};
}

}  // namespace

uint32_t source_bit(const Site& site) { return 1U << site.location.line % 32; }

void for_each_marked_conflict(State& state, const Actor& actor, const Object& object, uint64_t offset, uint64_t bytes,
                              bool writes, const std::function<void(Record, uint64_t)>& meet) {
  if (object.marks.epoch < actor.horizon || object.marks.slots.empty() || bytes == 0) return;
  const uintptr_t from = object.start + offset, to = from + bytes;
  for (uint64_t number = from >> Page::kShift; number <= (to - 1) >> Page::kShift; ++number) {
    const Marks::Slot& slot = object.marks.slots[number - (object.start >> Page::kShift)];
    for (const Page* page = slot.newest.get(); page && page->visit->epoch >= actor.horizon; page = page->older.get()) {
      if (state.order.precedes(page->visit->task, actor.task, *actor.clock)) continue;
      page->for_each_cell(from, to, [&](size_t index, Units used) {
        for (const auto& [deed, units] : deeds_in(page->cells[index])) {
          if ((units & used) == 0 || (deed == Deed::Read && !writes)) continue;
          meet(record_of(state, *page->visit, page->cells[index], deed),
               std::max(page->address_of(index, std::countr_zero(units & used)), from) - object.start);
        }
      });
    }
  }
}

void move_to_histories(State& state, const Page& page, Epoch horizon) {
  Object& object = *page.visit->object;
  object.last_access = std::max(object.last_access, page.visit->epoch);
  for (size_t index = 0; index < page.cells.size(); ++index) {
    for (const auto& [deed, units] : deeds_in(page.cells[index])) {
      if (units == 0) continue;
      Record record = record_of(state, *page.visit, page.cells[index], deed);
      page.for_each_stretch(index, units, [&](uintptr_t address, uint64_t size) {
        for_each_word(address - object.start, size, [&](uint64_t word, unsigned bytes, uint64_t) {
          const auto never = [](Record) { return false; };
          record.bytes = bytes;
          add_to_history(object.histories[word], record, horizon, never, never);
        });
      });
    }
  }
}

}  // namespace lockstep::check
