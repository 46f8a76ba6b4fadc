#include "tools/check/screen/global_screen.h"

namespace lockstep::check {
namespace {

using abi::ScreenKind;

constexpr const char* kBadAddress = "an address may be bad";
constexpr const char* kRival = "other work may race with an access";

Marks::Slot& slot_at(const ScreenedAccess& access, uintptr_t address) {
  return access.slots[(address >> Page::kShift) - (access.bytes.start >> Page::kShift)];
}

size_t cell_of(uint64_t line, unsigned shift) { return line & ((Page::kBytes >> (shift + kLineShift)) - 1); }

}  // namespace

bool GlobalScreen::add_elsewhere(ScreenedAccess& access, abi::ScreenEvent what, const Run& run) {
  if (access.deed == Deed::Read && run.is_within(attempt_.arguments)) {
    if (access.window) *access.window = window_over(attempt_.arguments, run.bytes);
    return true;
  }
  if (!find_object(access, what, run)) return false;
  if (run.is_within(access.bytes)) return add(access, what, run);
  if (run.count == 1) return attempt_.doubt(kBadAddress, access.site);
  // Each lane may have an object of its own.
  for (uint32_t index = 0; index < run.count; ++index) {
    if (!add(access, what, run.part(index))) return false;
  }
  return true;
}

bool GlobalScreen::compare_and_store(const ScreenedAccess& access, const Run& run) {
  return store_each(event_, run, [&](Deed deed, const Run& own) { return add_to_lines(access, deed, own); });
}

bool GlobalScreen::find_object(ScreenedAccess& access, abi::ScreenEvent what, const Run& run) {
  const auto known = known_.upper_bound({uint32_t{what.number}, run.address});
  if (known != known_.end() && known->first.first == what.number && known->second->object->start <= run.address) {
    access.visit = known->second;
  } else if (!meet_object(access, what, run)) {
    return false;
  }
  access.bytes = {access.visit->object->start, access.visit->object->size};
  known_.try_emplace({uint32_t{what.number}, access.bytes.end()}, access.visit);
  access.slots = access.visit->object->marks.slots.data();
  return true;
}

/// Makes the tests that are the same for all of the object.
bool GlobalScreen::meet_object(ScreenedAccess& access, abi::ScreenEvent what, const Run& run) {
  State& state = attempt_.state;
  Object* const object = state.objects.holding(run.address);
  if (!object || (object->owner & state.order.task(attempt_.actor.task).reachable_devices) == 0)
    return attempt_.doubt(kBadAddress, access.site);
  const Storage storage = object->allocation_site->storage;
  if (access.deed != Deed::Read && object->is_read_only) return attempt_.doubt(kBadAddress, access.site);
  if (state.bitmaps.has_words_in(*object)) return attempt_.doubt("bits may be undefined", access.site);
  // Whoever hears of these may act on it before it is undone, or learn of more than the marks can tell.
  const bool may_signal = access.deed == Deed::Update ? what.strength != Strength::Device ||
                                                            storage == Storage::Pinned || storage == Storage::Registered
                                                      : what.strength != Strength::Weak;
  if (may_signal) return attempt_.doubt("an access may be a signal", access.site);

  const std::scoped_lock lock(attempt_.mutex);
  Visit& visit = attempt_.visit(*object, run.unit_shift());
  if (run.unit_shift() < visit.shift) {
    object->marks.shift = std::min(object->marks.shift, run.unit_shift());
    return attempt_.start_over();
  }
  if (access.deed == Deed::Update && what.kind != ScreenKind::Reduction && !attempt_.modes.is_serial) {
    attempt_.kernel.lessons.modes.is_serial = true;
    return attempt_.start_over();
  }
  const Visit::User user = {access.site, access.deed, access.reader};
  if (std::ranges::count(visit.users, user) == 0) visit.users.push_back(user);
  if (access.deed != Deed::Read) visit.widest_store = std::max(visit.widest_store, run.bytes);
  access.visit = &visit;
  return true;
}

[[gnu::always_inline]] inline Page& GlobalScreen::page_at(const ScreenedAccess& access, uintptr_t address) {
  Marks::Slot& slot = slot_at(access, address);
  Page* const page = pages_.find(slot);
  return page ? *page : pages_.open(*access.visit, slot, address);
}

[[gnu::noinline]] bool GlobalScreen::name_reader(const ScreenedAccess& access) {
  if (access.reader == Reader::ReadOnly)
    return attempt_.doubt("a read-only load may be stale or undefined", access.site);
  return attempt_.learn([&](Lessons& lessons) { lessons.named_readers.insert(access.site); });
}

bool GlobalScreen::read_anonymously(ScreenedAccess& access, const Run& run) {
  const unsigned shift = access.visit->shift;
  const bool goes_on = for_each_piece(run, shift, [&](const Piece& piece) __attribute__((always_inline)) {
    Page& page = page_at(access, piece.line << (shift + kLineShift));
    const size_t index = cell_of(piece.line, shift);
    if (!page.hazards.empty()) {
      if ((page.hazards[index].written & piece.units) != 0) return attempt_.doubt(kRival, access.site);
      // Its own block may have written them.
      if ((page.hazards[index].undefined & piece.units) != 0) return name_reader(access);
    }
    Cell& cell = pages_.cells_of(page)[index];
    const bool is_contended = pages_.is_guest_of(page);
    // These come first, so that whoever clashes with the units knows whose they may be.
    set_bits(cell.sources, access.source_bit, is_contended);
    const uint64_t plain = set_bits<uint64_t>(cell.plain, piece.units, is_contended);
    access.idle += (piece.units & ~plain) == 0;
    return ((plain >> kLineUnits | cell.updated) & piece.units) == 0 || name_reader(access);
  });
  if (goes_on && access.idle >= access.patience && access.window) seek_window(access, run);
  return goes_on;
}

/// It looks as far as the idle pieces have paid for. A later write clashes with the marks, so the window stays open.
void GlobalScreen::seek_window(ScreenedAccess& access, const Run& run) {
  constexpr uint64_t kUnitsPerPiece = 2 * kLineUnits;
  constexpr uint32_t kMaxPatience = 1 << 24;
  const unsigned shift = access.visit->shift;
  const uint64_t unit = run.address >> shift, reach = access.patience * kUnitsPerPiece;
  const uint64_t first = unit - std::min(reach, unit - (access.bytes.start >> shift));
  const abi::Range limits = {first, std::min(unit + reach, access.bytes.end() >> shift) - first};
  const abi::Range marked = stretch_around(unit, limits, [&](uint64_t line) -> Units {
    Page* const page = pages_.find(slot_at(access, line << (shift + kLineShift)));
    if (!page) return 0;
    const size_t index = cell_of(line, shift);
    const Cell& cell = pages_.cells_of(*page)[index];
    const uint64_t plain = cell.plain;
    const Units undefined = page->hazards.empty() ? 0 : page->hazards[index].undefined;
    return (cell.sources & access.source_bit) != 0 ? plain & ~(plain >> kLineUnits | cell.updated | undefined) : 0;
  });
  *access.window = window_over({marked.start << shift, marked.size << shift}, run.bytes);
  access.idle = 0;
  if (marked.size >= reach) access.patience = std::min(2 * access.patience, kMaxPatience);
}

bool GlobalScreen::add_to_lines(const ScreenedAccess& access, Deed deed, const Run& run) {
  Visit& visit = *access.visit;
  const unsigned shift = visit.shift;
  return for_each_piece(run, shift, [&](const Piece& piece) __attribute__((always_inline)) {
    Page& page = page_at(access, piece.line << (shift + kLineShift));
    const size_t index = cell_of(piece.line, shift);
    BlockLines::Entry& entry = lines_.at(pages_.cells_of(page)[index], pages_.is_guest_of(page), visit);
    entry.line.advance_to(now_);
    if (!page.hazards.empty()) {
      const Hazards& hazards = page.hazards[index];
      if (((hazards.written | (deed == Deed::Read ? 0 : hazards.read)) & piece.units) != 0)
        return attempt_.doubt(kRival, access.site);
      if (access.deed != Deed::Write && (hazards.undefined & piece.units & ~entry.line.totals().written) != 0)
        return attempt_.doubt("memory that may be undefined is read", access.site);
    }
    if (deed != Deed::Read && !page.saved.load(std::memory_order_acquire)) pages_.save(page);
    entry.sources |= access.source_bit;
    const Clash clash = entry.line.add(deed, piece);
    return clash == Clash::None || attempt_.clash(clash, /*is_shared=*/false, access.site);
  });
}

void GlobalScreen::end_block() {
  for (const BlockLines::Entry& entry : lines_.take_all())
    attempt_.add(*entry.cell, entry.is_contended, *entry.visit, entry.line.totals(), entry.sources);
}

}  // namespace lockstep::check
