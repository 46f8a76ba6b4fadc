#include "tools/check/memory/block_accesses.h"

#include <cstring>
#include <utility>

#include "abi/lanes.h"
#include "abi/texture.h"
#include "tools/check/memory/bad_addresses.h"
#include "tools/check/order/read_only_loads.h"

namespace lockstep::check {

using abi::Event;
using abi::EventKind;
using abi::Lanes;

BlockAccesses::BlockAccesses(State& state, KernelFacts& kernel, BlockClocks& order, const abi::BlockContext& context,
                             const abi::KernelTraits& traits, std::span<const std::byte> arguments, Event& event,
                             ClusterMemory* cluster)
    : BlockPart(state, order, event),
      objects_(*this, kernel, context, traits, arguments, cluster),
      async_(*this, kernel, objects_, copies_) {}

void BlockAccesses::start() {
  for (SharedArray& array : objects_.shared_arrays()) array.start_block();
  copies_.clear();
  async_.clear();
  objects_.start_block();
  after_block_sync();
}

void BlockAccesses::pass_barrier() {
  for (SharedArray& array : objects_.shared_arrays()) array.pass_barrier();
}

void BlockAccesses::access(Site& site, uint32_t lanes) {
  const abi::EventType type = event_.type;
  rows_are_clear_ &= !type.tainted;
  for (const unsigned lane : Lanes{event_.lanes & ~lanes}) skip_lane(lane);
  copies_.check(site, lanes);
  async_.check(site, lanes);
  const uint32_t sound = lanes;
  site.waits |= type.waiting && type.kind != EventKind::Store;
  if (lanes != 0 && type.bytes == kWordBytes && type.strength == Strength::Weak) {
    if (loads() && !std::exchange(rows_are_clear_, true))
      event_.rows[Event::kUndefined] = event_.rows[Event::kOrigin] = {};
    lanes = words_.try_access(site, lanes);
  }
  for (const unsigned lane : Lanes{lanes}) access_lane(site, lane);
  if (type.read_only) check_read_only_loads(state_, order_, site, event_, sound);
}

void BlockAccesses::order_copies() {
  copies_.order();
  if (event_.type.kind == EventKind::CopiesLanded) async_.note_landings();
}

void BlockAccesses::fetch(Site& site, uint32_t lanes) {
  const uint32_t all = event_.lanes;
  // Each lane's undefined bits and their origin, which another lane's access may clear in the rows.
  std::array<std::pair<uint32_t, abi::Origin>, abi::kWarpSize> answers;
  for (const unsigned lane : Lanes{all}) {
    const uintptr_t handle = uint64_t{event_.rows[Event::kValue + 1][lane]} << 32 | event_.rows[Event::kValue][lane];
    uint32_t undefined = 0;
    if (event_.address[lane] == 0) {
      objects_.check_texture(site, lane, handle);
    } else if (lanes >> lane & 1) {
      const auto& texture = *reinterpret_cast<const abi::Texture*>(handle);
      event_.type = {.kind = EventKind::Load, .bytes = texture.stride[0], .read_only = 1};
      event_.lanes = 1U << lane;
      access(site, event_.lanes);
      const LaneBytes bits = get_lane(Event::kUndefined, lane);
      for (unsigned byte = 0; byte < texture.stride[0]; ++byte)
        undefined |= uint32_t{bits[byte]} << 8 * (byte / texture.channel_bytes);
    }
    answers[lane] = {undefined, event_.rows[Event::kOrigin][lane]};
  }
  for (const unsigned lane : Lanes{all}) {
    event_.rows[Event::kValue][lane] = 0;
    std::tie(event_.rows[Event::kUndefined][lane], event_.rows[Event::kOrigin][lane]) = answers[lane];
  }
  rows_are_clear_ = false;
}

void BlockAccesses::skip_lane(unsigned lane) {
  set_lane(Event::kValue, lane, {});
  set_lane(Event::kUndefined, lane, {});
  event_.rows[Event::kOrigin][lane] = 0;
  event_.address[lane] = reinterpret_cast<uintptr_t>(scratch_.data());
  scratch_ = {};
}

void BlockAccesses::access_lane(Site& site, unsigned lane) {
  const abi::EventType type = event_.type;
  const bool is_atomic = type.kind != EventKind::Load && type.kind != EventKind::Store;
  Object* const object = objects_.resolve(site, lane);
  const uintptr_t address = event_.address[lane];
  const bool is_aligned = (address & (type.bytes - 1)) == 0;
  if (object && !is_aligned)
    BadAccess{state_, order_, site, thread_of(lane), type, address}.report_misaligned(type.bytes);
  if (!object || (is_atomic && !is_aligned)) return skip_lane(lane);

  auto* const memory = reinterpret_cast<uint8_t*>(address);
  const uint64_t offset = address - object->start;
  LaneBytes value = type.kind == EventKind::Load ? LaneBytes{} : get_lane(Event::kValue, lane);
  Access access = {*object, offset, type.bytes, record_for(site, *object)};
  access.record.thread = thread_of(lane);
  if (object->histories.get()) {
    access.changes_nothing = type.kind == EventKind::Store && std::equal(memory, memory + type.bytes, value.begin());
    if (object->is_shared()) {
      races_.check(*objects_.shared_array_at(address), access);
    } else {
      check_global_races(state_, order_, access);
    }
  }
  if (type.strength != Strength::Weak) {
    object->carries_signals |= site.waits || is_atomic;
    synchronize(site, *object, address, access.record);
  }

  Taint stored = type.kind != EventKind::Load ? taints_.in_event(lane) : Taint{};
  if (type.kind != EventKind::Store) {
    const Taint found = taints_.in_memory(*object, offset, site);
    const LaneBytes operand = value;
    if (type.kind == EventKind::Load) std::memcpy(value.data(), memory, type.bytes);
    set_lane(Event::kValue, lane, is_atomic ? LaneBytes{} : value);
    LaneBytes bits{};
    for (const unsigned byte : Lanes{found.bytes}) bits[byte] = UINT8_MAX;
    set_lane(Event::kUndefined, lane, bits);
    event_.rows[Event::kOrigin][lane] = found.origin;
    rows_are_clear_ &= found.bytes == 0;
    if (found.bytes != 0 || !state_.bitmaps.empty()) {
      rows_are_clear_ = false;
      if (stored.bytes == 0 && taints_.follow_bits(*object, offset, found, site, lane, operand))
        return note_writer(*object);
    }
    if (type.kind == EventKind::Load) return;
    if (type.kind != EventKind::Exchange)
      stored = {stored.bytes | found.bytes, std::max(stored.origin, found.origin) | abi::kComputed};
  } else {
    std::memcpy(memory, value.data(), type.bytes);
  }
  note_writer(*object);
  taints_.store(*object, offset, stored, site, lane);
}

void BlockAccesses::synchronize(const Site& site, const Object& object, uintptr_t address, Record record) {
  const abi::EventType type = event_.type;
  const bool is_wide = record.is(Strength::Device) || (record.is(Strength::Volatile) && !object.is_shared());
  const Scope scope = is_wide ? Scope::Device : order_.cluster() ? narrow_scope(site.instruction()) : Scope::Block;
  if (type.kind != EventKind::Store) order_.receive(record.thread, address, scope);
  if (type.acquires || type.releases) order_.fence(record.thread, scope, type.acquires, type.releases);
  if (type.kind != EventKind::Load)
    order_.send(record.thread, address, scope, /*replaces=*/type.kind == EventKind::Store);
}

void BlockAccesses::report_subscripts(const Site& site, uint32_t lanes) {
  for (const unsigned lane : Lanes{lanes}) {
    BadAccess{state_, order_, site, thread_of(lane), event_.type, event_.address[lane]}.report_subscript(
        event_.rows[Event::kValue][lane]);
  }
}

void BlockAccesses::check_alignment(const Site& site, uint32_t lanes) {
  for (const unsigned lane : Lanes{lanes}) {
    const unsigned alignment = event_.rows[Event::kValue][lane];
    if ((event_.address[lane] & (alignment - 1)) == 0) continue;
    BadAccess{state_, order_, site, thread_of(lane), event_.type, event_.address[lane]}.report_misaligned(alignment);
  }
}

}  // namespace lockstep::check
