#include "tools/check/memory/bitmaps.h"

#include <bit>
#include <utility>

#include "abi/lanes.h"
#include "tools/check/wording.h"

namespace lockstep::check {

uint32_t Bitmaps::undefined_bits(const Object& object, uint64_t word, unsigned bytes) const {
  uint32_t bits = 0;
  for (const unsigned byte : abi::Lanes{bytes}) bits |= uint32_t{UINT8_MAX} << 8 * byte;
  const auto found = words_.find(object.start + word * kWordBytes);
  if (found == words_.end()) return bits;
  // Shared memory starts anew with each block, whose words have no origin until they are touched.
  if (object.states.get()) return object.states[word].origin == 0 ? bits : bits & found->second.undefined;
  return found->second.undefined;
}

abi::Origin Bitmaps::origin_at(uintptr_t address) const {
  const auto found = words_.find(address);
  return found == words_.end() ? 0 : found->second.origin;
}

void Bitmaps::leave(Object& object, uint64_t word, uint32_t undefined, abi::Origin origin, bool clears) {
  const uintptr_t address = object.start + word * kWordBytes;
  (clears ? cleared_ : set_).insert(object.allocation_site);
  const unsigned bytes =
      abi::lanes_where(kAllBytes, [&](unsigned byte) { return uint8_t(undefined >> 8 * byte) != 0; });
  if (object.states.get()) set_state(object.states[word], kAllBytes, bytes, origin | abi::kComputed);
  if (undefined == 0) {
    words_.erase(address);
    changed_.erase(address);
    return;
  }
  words_[address] = {undefined, origin | abi::kComputed};
  changed_.insert(address);
}

void Bitmaps::settle(State& state) {
  for (const uintptr_t address : std::exchange(changed_, {})) {
    const auto found = words_.find(address);
    const Object* const object = state.objects.holding(address);
    if (found == words_.end() || !object) continue;
    const auto [undefined, origin] = found->second;
    // A program that both sets and clears bits means to give each a value, and the last word may have some to spare.
    const bool has_spare_bits = cleared_.contains(object->allocation_site) && set_.contains(object->allocation_site) &&
                                undefined != UINT32_MAX && std::has_single_bit(-undefined);
    if (has_spare_bits) {
      define(*object, address - object->start, kWordBytes);
    } else if (object->is_for_host()) {
      state.findings.add({Kind::Uninitialized, 0, origin, 0}, [&] {
        return describe_undefined(state, state.origins.source(origin), "goes into a result for the host",
                                  task_note(state, state.order.task(*object->last_writer)));
      });
    }
    if (has_spare_bits || object->is_for_host()) words_.erase(found);
  }
}

}  // namespace lockstep::check
