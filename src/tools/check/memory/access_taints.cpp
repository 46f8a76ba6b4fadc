#include "tools/check/memory/access_taints.h"

#include "abi/lanes.h"
#include "tools/check/wording.h"

namespace lockstep::check {

using abi::Event;

Taint AccessTaints::in_rows(unsigned lane) const {
  const LaneBytes bits = get_lane(Event::kUndefined, lane);
  const abi::Origin origin = event_.rows[Event::kOrigin][lane];
  // Memory keeps only whole bytes. One that was merely moved may hold a bit field that has been set.
  const uint32_t bytes = abi::lanes_where(~0U >> (abi::kWarpSize - event_.type.bytes), [&](unsigned byte) {
    return origin & abi::kComputed ? bits[byte] != 0 : bits[byte] == UINT8_MAX;
  });
  return {bytes, bytes != 0 ? origin : 0};
}

Taint AccessTaints::in_memory(const Object& object, uint64_t offset, const Site& site) const {
  Taint taint;
  for_each_word(offset, event_.type.bytes, [&](uint64_t word, unsigned bytes, uint64_t done) {
    const WordState state = state_of(object, word);
    const unsigned undefined = bytes & ~state.defined;
    if (undefined == 0) return;
    taint.bytes |= undefined >> std::countr_zero(bytes) << done;
    const abi::Origin origin =
        state.origin != 0 ? state.origin
                          : state_.origins.of(UndefinedSource::never_written(object, offset, event_.type.bytes, &site));
    taint.origin = std::max(taint.origin, origin);
  });
  return taint;
}

bool AccessTaints::follow_bits(Object& object, uint64_t offset, Taint found, const Site& site, unsigned lane,
                               const LaneBytes& operand) const {
  if (event_.type.bytes < kWordBytes || offset % kWordBytes != 0) return false;
  const bool is_atomic = event_.type.kind == abi::EventKind::Atomic;
  const bool sets = is_atomic && site.instruction().has(".or."), clears = is_atomic && site.instruction().has(".and.");
  const auto operands = std::bit_cast<std::array<uint32_t, Event::kMaxWords>>(operand);
  abi::Origin& origin = event_.rows[Event::kOrigin][lane];
  for_each_word(offset, event_.type.bytes, [&](uint64_t word, unsigned, uint64_t done) {
    const uint32_t undefined = state_.bitmaps.undefined_bits(object, word, found.bytes >> done & kAllBytes);
    const uint32_t mask = operands[done / kWordBytes];
    event_.rows[Event::kUndefined + done / kWordBytes][lane] = undefined;
    origin = std::max(origin, state_.bitmaps.origin_at(object.start + word * kWordBytes));
    if (sets || clears) state_.bitmaps.leave(object, word, undefined & (sets ? ~mask : mask), origin, clears);
  });
  return sets || clears;
}

void AccessTaints::store(Object& object, uint64_t offset, Taint taint, const Site& site, unsigned lane) const {
  if (taint.bytes != 0 && object.is_for_host() && (taint.origin & abi::kComputed) != 0) {
    state_.findings.add({Kind::Uninitialized, reinterpret_cast<uintptr_t>(&site), taint.origin, 0}, [&] {
      return describe_undefined(state_, state_.origins.source(taint.origin), "goes into a result for the host",
                                thread_note(task(), &site, order_.block(), thread_of(lane), "stored"));
    });
    return;
  }
  for_each_word(offset, event_.type.bytes, [&](uint64_t word, unsigned bytes, uint64_t done) {
    if (!state_.bitmaps.empty()) state_.bitmaps.forget(object.start + word * kWordBytes);
    const unsigned undefined = (taint.bytes >> done << std::countr_zero(bytes)) & bytes;
    if (object.states.get()) set_state(object.states[word], bytes, undefined, taint.origin);
    if (!object.is_filled() || event_.type.kind != abi::EventKind::Store) return;
    if (undefined == kAllBytes) return fill_as_undefined(object, word);
    if (holds_fill(object, word)) object.written[word] = true;
  });
}

}  // namespace lockstep::check
