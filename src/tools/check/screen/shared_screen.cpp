#include "tools/check/screen/shared_screen.h"

#include "abi/rounding.h"

namespace lockstep::check {
namespace {

constexpr const char* kUndefined = "memory that may be undefined is read";

constexpr unsigned kMaxHalvings = 2;
constexpr size_t kMaxLeases = 8;
/// Seeking a lease looks at each line, which must not cost much more than the runs before it did.
constexpr size_t kLinesPerRun = 16;

}  // namespace

SharedScreen::SharedScreen(Attempt& attempt, const abi::BlockContext& context, const abi::Event& event,
                           const Moment& now)
    : attempt_(attempt), event_(event), now_(now), start_(reinterpret_cast<uintptr_t>(context.shared)) {
  for (const auto& [allocation_site, size, offset] : attempt.kernel.shared_arrays()) {
    arrays_.push_back(
        {{start_ + offset, allocation_site.storage == Storage::DynamicShared ? context.dynamic_shared_bytes : size}});
  }
}

bool SharedScreen::add(ScreenedAccess& access, const Run& run) {
  const size_t index = (run.address - start_) / abi::kSharedSpacing - 1;
  if (index >= arrays_.size() || !run.is_within(arrays_[index].bytes))
    return attempt_.doubt("an address may be bad", access.site);
  Array& array = arrays_[index];
  if ((array.lines.empty() || run.unit_shift() < array.shift) && !prepare(array, run)) return false;
  if (array.interval != now_.interval) {
    array.interval = now_.interval;
    array.leases.clear();
    array.unleased = 0;
  }
  for (Lease& lease : array.leases) {
    if (run.address >= lease.bytes.end() || run.address + run.span() <= lease.bytes.start) continue;
    if (lease.deed != access.deed) return break_lease(lease);
    if (run.is_within(lease.bytes)) return use_lease(array, lease, access, run);
  }
  if (access.deed == Deed::Write) {
    if (attempt_.modes.compares_shared && run.bytes <= abi::kMaxToldBytes) return compare_and_store(array, access, run);
  } else if (access.lease_halvings <= kMaxHalvings && ++array.unleased * kLinesPerRun >= array.lines.size() &&
             take_lease(array, access, run)) {
    return use_lease(array, array.leases.back(), access, run);
  }
  return add_to_lines(array, access, access.deed, run);
}

[[gnu::noinline]] bool SharedScreen::prepare(Array& array, const Run& run) {
  const std::scoped_lock lock(attempt_.mutex);
  unsigned& shift =
      attempt_.kernel.lessons.shared_shifts.try_emplace(&array - arrays_.data(), kWidestUnitShift).first->second;
  shift = std::min(shift, run.unit_shift());
  if (!array.lines.empty()) return attempt_.start_over();
  array.shift = shift;
  array.lines.resize(abi::divide_up(array.bytes.size, uint64_t{kLineUnits} << shift));
  return true;
}

/// Lines are counted from the array's start.
inline Line& SharedScreen::line_at(Array& array, uint64_t line) const {
  array.lines[line].advance_to(now_);
  return array.lines[line];
}

/// Of the array's bytes around the run's first, and within the limits, those whose units are among `units_of(line)`.
template <class UnitsOf>
abi::Range SharedScreen::bytes_around(Array& array, const Run& run, abi::Range limits, const UnitsOf& units_of) const {
  const uintptr_t start = array.bytes.start;
  const unsigned shift = array.shift;
  const abi::Range units =
      stretch_around((run.address - start) >> shift, {(limits.start - start) >> shift, limits.size >> shift},
                     [&](uint64_t line) { return units_of(line_at(array, line)); });
  return {start + (units.start << shift), units.size << shift};
}

[[gnu::noinline]] bool SharedScreen::take_lease(Array& array, const ScreenedAccess& access, const Run& run) const {
  array.unleased = 0;
  const uint64_t part = abi::divide_up(array.bytes.size >> array.shift, uint64_t{1} << access.lease_halvings)
                        << array.shift;
  uint64_t start = array.bytes.start;
  while (start + part <= run.address) start += part;
  const abi::Range limits = {start, std::min(part, array.bytes.end() - start)};
  const auto is_in_the_way = [&](const Lease& other) {
    return other.deed != access.deed && other.bytes.start < limits.end() && other.bytes.end() > limits.start;
  };
  if (array.leases.size() == kMaxLeases || std::ranges::any_of(array.leases, is_in_the_way)) return false;
  Units defined = UINT32_MAX;
  const abi::Range bytes = bytes_around(array, run, limits, [&](const Line& line) {
    defined &= line.totals().written;
    return line.open_to(access.deed);
  });
  if (!run.is_within(bytes)) return false;
  array.leases.push_back(
      {bytes, defined == UINT32_MAX ? bytes : abi::Range{}, access.deed, access.site, access.lease_halvings});
  return true;
}

[[gnu::noinline]] bool SharedScreen::break_lease(const Lease& lease) {
  return attempt_.learn([&](Lessons& lessons) {
    unsigned& halvings = lessons.lease_halvings[lease.site];
    halvings = std::max(halvings, lease.halvings + 1);
  });
}

bool SharedScreen::use_lease(Array& array, Lease& lease, ScreenedAccess& access, const Run& run) {
  if (!run.is_within(lease.defined)) {
    if (!is_defined(array, run)) return attempt_.doubt(kUndefined, access.site);
    const abi::Range defined =
        bytes_around(array, run, lease.bytes, [](const Line& line) { return line.totals().written; });
    if (!run.is_within(defined)) return true;
    lease.defined = defined;
  }
  if (!access.window) return true;
  if (std::exchange(access.leased_in, now_.interval) != now_.interval) open_windows_.push_back(access.window);
  *access.window = window_over(lease.defined, run.bytes);
  return true;
}

/// For a run within a lease, whose lines have been brought up to date.
bool SharedScreen::is_defined(const Array& array, const Run& run) {
  const uint64_t step = run.stride >> array.shift;
  const Units own = units_from(0, run.bytes >> array.shift);
  Units missing = 0;
  for (uint64_t unit = (run.address - array.bytes.start) >> array.shift, left = run.count; left != 0;
       --left, unit += step)
    missing |= own << unit % kLineUnits & ~array.lines[unit / kLineUnits].totals().written;
  return missing == 0;
}

[[gnu::noinline]] bool SharedScreen::compare_and_store(Array& array, const ScreenedAccess& access, const Run& run) {
  return store_each(event_, run, [&](Deed deed, const Run& own) { return add_to_lines(array, access, deed, own); });
}

bool SharedScreen::add_to_lines(Array& array, const ScreenedAccess& access, Deed deed, const Run& run) {
  Run within = run;
  within.address -= array.bytes.start;
  return for_each_piece(within, array.shift, [&](const Piece& piece) __attribute__((always_inline)) {
    Line& line = line_at(array, piece.line);
    if ((deed == Deed::Read || deed == Deed::Update) && (piece.units & ~line.totals().written) != 0)
      return attempt_.doubt(kUndefined, access.site);
    const Clash clash = line.add(deed, piece);
    return clash == Clash::None || attempt_.clash(clash, /*is_shared=*/true, access.site);
  });
}

}  // namespace lockstep::check
