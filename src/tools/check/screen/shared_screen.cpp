#include "tools/check/screen/shared_screen.h"

#include "abi/rounding.h"

namespace lockstep::check {
namespace {

constexpr unsigned kMaxHalvings = 2;
constexpr size_t kMaxLeases = 8;
/// Seeking a lease looks at each line, which must not cost much more than the runs before it did.
constexpr size_t kLinesPerRun = 16;

}  // namespace

SharedScreen::SharedScreen(Attempt& attempt, const abi::BlockContext& context, const abi::Event& event,
                           const Moment& now)
    : attempt_(attempt), event_(event), now_(now), start_(reinterpret_cast<uintptr_t>(context.shared)) {
  for (const auto& [allocation_site, size] : attempt.kernel.shared_arrays()) {
    arrays_.push_back({{start_ + (arrays_.size() + 1) * abi::kSharedSpacing,
                        allocation_site.storage == Storage::DynamicShared ? context.dynamic_shared_bytes : size}});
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
  for (const Lease& lease : array.leases) {
    if (lease.deed == access.deed || run.address >= lease.bytes.end() || run.address + run.span() <= lease.bytes.start)
      continue;
    return attempt_.learn([&](Lessons& lessons) {
      unsigned& halvings = lessons.lease_halvings[lease.site];
      halvings = std::max(halvings, lease.halvings + 1);
    });
  }
  if (access.deed == Deed::Write) {
    if (attempt_.modes.compares_shared && run.bytes <= abi::kMaxToldBytes)
      return store_each(event_, run, [&](Deed deed, const Run& own) { return add_to_lines(array, access, deed, own); });
  } else if (const Lease* const lease = lease_for(array, access, run)) {
    if (!access.window) return true;
    if (std::exchange(access.leased_in, now_.interval) != now_.interval) open_windows_.push_back(access.window);
    *access.window = window_over(lease->bytes, run.bytes);
    return true;
  }
  return add_to_lines(array, access, access.deed, run);
}

bool SharedScreen::prepare(Array& array, const Run& run) {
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

inline const SharedScreen::Lease* SharedScreen::lease_for(Array& array, const ScreenedAccess& access,
                                                          const Run& run) const {
  for (const Lease& lease : array.leases) {
    if (run.is_within(lease.bytes)) return &lease;
  }
  if (access.lease_halvings > kMaxHalvings || array.leases.size() == kMaxLeases ||
      ++array.unleased * kLinesPerRun < array.lines.size()) {
    return nullptr;
  }
  array.unleased = 0;
  const uint64_t unit = (run.address - array.bytes.start) >> array.shift;
  const uint64_t units = array.bytes.size >> array.shift;
  const uint64_t part = abi::divide_up(units, uint64_t{1} << access.lease_halvings), first = unit / part * part;
  abi::Range limits = {first, std::min(part, units - first)};
  for (const Lease& other : array.leases) {
    const uint64_t start = (other.bytes.start - array.bytes.start) >> array.shift;
    const uint64_t end = start + (other.bytes.size >> array.shift);
    if (other.deed != access.deed && start < limits.end() && end > limits.start) return nullptr;
  }
  const abi::Range open =
      stretch_around(unit, limits, [&](uint64_t line) { return line_at(array, line).open_to(access.deed); });
  const abi::Range bytes = {array.bytes.start + (open.start << array.shift), open.size << array.shift};
  if (!run.is_within(bytes)) return nullptr;
  return &array.leases.emplace_back(bytes, access.deed, access.site, access.lease_halvings);
}

inline bool SharedScreen::add_to_lines(Array& array, const ScreenedAccess& access, Deed deed, const Run& run) {
  Run within = run;
  within.address -= array.bytes.start;
  return for_each_piece(within, array.shift, [&](const Piece& piece) {
    Line& line = line_at(array, piece.line);
    if ((deed == Deed::Read || deed == Deed::Update) && (piece.units & ~line.totals().written) != 0)
      return attempt_.doubt("memory that may be undefined is read", access.site);
    const Clash clash = line.add(deed, piece);
    return clash == Clash::None || attempt_.clash(clash, /*is_shared=*/true, access.site);
  });
}

}  // namespace lockstep::check
