#include "tools/check/memory/undefined.h"

#include <bit>
#include <cstring>
#include <utility>

namespace lockstep::check {
namespace {

constexpr unsigned kIndexShift = 1;
constexpr abi::Origin kUnknownOrigin = 1 << kIndexShift;
static_assert(abi::kComputed < kUnknownOrigin);

constexpr uint64_t kMaxAlignment = 16, kPitchAlignment = 512;

uint32_t* words_of(const Object& object) { return reinterpret_cast<uint32_t*>(object.start); }

/// Calls `visit` with each run of undefined bytes, until it returns false.
template <class Visit>
void for_each_gap(const Object& object, const Rectangle& area, const Visit& visit) {
  for (uint64_t row = 0; row < area.rows; ++row) {
    const uint64_t end = area.start + row * area.pitch + area.width;
    Gap gap{};
    for (uint64_t offset = end - area.width; offset < end; ++offset) {
      const WordState state = state_of(object, offset / kWordBytes);
      if ((state.defined >> offset % kWordBytes & 1) == 0) {
        gap = {gap.bytes ? gap.offset : offset, gap.bytes + 1, std::max<abi::Origin>(gap.origin, state.origin)};
        continue;
      }
      if (gap.bytes != 0 && !visit(std::exchange(gap, {}))) return;
      if (state.defined == kAllBytes) offset |= kWordBytes - 1;
    }
    if (gap.bytes != 0 && !visit(gap)) return;
  }
}

/// Padding follows a member, and is shorter than the alignment that it reaches.
bool could_be_padding(const Gap& gap) {
  return (gap.origin & abi::kComputed) == 0 && gap.offset != 0 && gap.bytes < kMaxAlignment &&
         (gap.offset + gap.bytes) % std::bit_ceil(gap.bytes + 1) == 0;
}

bool could_end_a_pitched_row(const Object& object, const Gap& gap) {
  return object.is_pitched && gap.origin == 0 && gap.bytes < kPitchAlignment &&
         (gap.offset + gap.bytes) % kPitchAlignment == 0;
}

}  // namespace

UndefinedSource UndefinedSource::never_written(const Object& object, uint64_t offset, unsigned element_bytes,
                                               const Site* site) {
  return {Kind::NeverWritten, site,          object.allocation_site, offset,
          object.size,        element_bytes, object.last_writer,     object.last_transfer_bytes};
}

abi::Origin Origins::of(const UndefinedSource& source) {
  const auto [entry, is_new] = numbers_.try_emplace({source.kind, source.site, source.allocation_site}, kUnknownOrigin);
  if (is_new && sources_.size() < 1U << (abi::kOriginBits - kIndexShift)) {
    entry->second = sources_.size() << kIndexShift;
    sources_.push_back(source);
  }
  return entry->second;
}

const UndefinedSource& Origins::source(abi::Origin origin) const {
  return origin >> kIndexShift < sources_.size() ? sources_[origin >> kIndexShift] : sources_.front();
}

void fill_as_undefined(const Object& object, uint64_t word) {
  words_of(object)[word] = kUndefinedFill;
  object.written[word] = false;
}

bool holds_fill(const Object& object, uint64_t word) {
  // Among very many words, real data may have that value by chance, but hardly twice in a row.
  constexpr uint64_t kFewWords = 1 << 18;
  const auto matches = [&](uint64_t index) {
    return index < object.words() && words_of(object)[index] == kUndefinedFill;
  };
  return matches(word) && !object.written[word] &&
         (object.words() < kFewWords || matches(word - 1) || matches(word + 1));
}

void define(const Object& object, uint64_t offset, uint64_t bytes) {
  if (object.written.get() && bytes != 0)
    std::fill(&object.written[offset / kWordBytes], &object.written[(offset + bytes - 1) / kWordBytes + 1], true);
  if (!object.states.get()) return;
  const auto define_part = [&](uint64_t word, unsigned mask, uint64_t) { set_state(object.states[word], mask, 0, 0); };
  const uint64_t head = std::min(bytes, -offset % kWordBytes), words = (bytes - head) / kWordBytes;
  const uint64_t tail = offset + head + words * kWordBytes;
  for_each_word(offset, head, define_part);
  std::fill_n(&object.states[(offset + head) / kWordBytes], words, WordState{kAllBytes});
  for_each_word(tail, offset + bytes - tail, define_part);
}

void for_each_undefined_stretch(const Object& object, uint64_t offset, uint64_t bytes,
                                const std::function<void(uint64_t, uint64_t)>& visit) {
  const uint64_t first = offset / kWordBytes, end = (offset + bytes + kWordBytes - 1) / kWordBytes;
  // Mostly all are alike, which these loops see with vectors.
  if (const WordState* const states = object.states.get()) {
    uint16_t in_all = UINT16_MAX, in_any = 0;
    for (uint64_t word = first; word < end; ++word) {
      uint16_t bits = 0;
      std::memcpy(&bits, &states[word], sizeof bits);
      in_all &= bits;
      in_any |= bits;
    }
    if (std::bit_cast<WordState>(in_all).defined == kAllBytes) return;
    if (std::bit_cast<WordState>(in_any).defined == 0) return visit(offset, bytes);
  } else {
    if (!object.is_filled()) return;
    uint32_t fills = 0;
    for (uint64_t word = first; word < end; ++word) fills += words_of(object)[word] == kUndefinedFill;
    if (fills == 0) return;
  }
  for_each_gap(object, {offset, bytes, bytes, 1}, [&](const Gap& gap) {
    visit(gap.offset, gap.bytes);
    return true;
  });
}

void for_each_plain_gap(const Object& object, const Rectangle& area, const std::function<void(const Gap&)>& visit) {
  for_each_gap(object, area, [&](const Gap& gap) {
    if (!could_end_a_pitched_row(object, gap) && !could_be_padding(gap)) visit(gap);
    return true;
  });
}

std::optional<Gap> find_missing_result(const Object& object, const Rectangle& area) {
  std::optional<Gap> missing, doubtful;
  uint64_t doubtful_count = 0, doubtful_bytes = 0;
  for_each_gap(object, area, [&](const Gap& gap) {
    if (could_end_a_pitched_row(object, gap)) return true;
    if (!could_be_padding(gap)) {
      missing = gap;
    } else if (gap.origin == 0 && gap.bytes >= object.widest_store) {
      // With no member wide enough to explain it, it is an element or the work of `alignas`.
      if (!doubtful) doubtful = gap;
      ++doubtful_count;
      doubtful_bytes += gap.bytes;
    }
    return !missing;
  });
  constexpr uint64_t kLargestAlignedStruct = 64;
  const uint64_t bytes = area.width * area.rows;
  const bool recurs =
      doubtful_count > 1 && doubtful_count * kLargestAlignedStruct >= bytes && 2 * doubtful_bytes < bytes;
  return missing || recurs ? missing : doubtful;
}

}  // namespace lockstep::check
