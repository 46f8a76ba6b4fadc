#include "tools/check/memory/block_accesses.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <utility>

#include "abi/lanes.h"
#include "tools/check/memory/bad_addresses.h"
#include "tools/check/wording.h"

namespace lockstep::check {
namespace {

using abi::Event;
using abi::EventKind;
using abi::kWarpSize;
using abi::Lanes;

using Bytes = std::array<uint8_t, Event::kMaxWords * kWordBytes>;

unsigned words_in(unsigned bytes) { return (bytes + kWordBytes - 1) / kWordBytes; }

Bytes get_lane(const Event& event, unsigned first_row, unsigned lane) {
  std::array<uint32_t, Event::kMaxWords> words{};
  for (unsigned word = 0; word < words_in(event.type.bytes); ++word) words[word] = event.rows[first_row + word][lane];
  return std::bit_cast<Bytes>(words);
}

void set_lane(Event& event, unsigned first_row, unsigned lane, const Bytes& bytes) {
  const auto words = std::bit_cast<std::array<uint32_t, Event::kMaxWords>>(bytes);
  for (unsigned word = 0; word < words_in(event.type.bytes); ++word) event.rows[first_row + word][lane] = words[word];
}

uint32_t& word_at(uintptr_t address) { return *reinterpret_cast<uint32_t*>(address); }

/// The index of the word, or a huge number if the offset is not that of one.
uint64_t word_index(uint64_t offset) { return std::rotr(offset, std::countr_zero(kWordBytes)); }

bool is_shared(const Object& object) {
  return object.allocation_site->storage == Storage::Shared ||
         object.allocation_site->storage == Storage::DynamicShared;
}

/// Whether an earlier block has read the word, and none has written it. Any write races with that read already.
bool has_foreign_reader(const History& history, Epoch horizon, Epoch block_start) {
  bool read = false, written = false;
  for (const Record record : history) {
    written |= record.writes && record.epoch >= horizon;
    read |=
        record.epoch >= horizon && record.epoch < block_start && record.bytes == kAllBytes && record.is(Strength::Weak);
  }
  return read && !written;
}

const AllocationSite& unnamed_locals() {
  static const AllocationSite& allocation_site = *new AllocationSite{Storage::Local};
  return allocation_site;
}

}  // namespace

BlockAccesses::BlockAccesses(State& state, KernelFacts& kernel, BlockClocks& order, const abi::BlockContext& context,
                             const abi::KernelTraits& traits, std::span<const std::byte> arguments, Event& event)
    : state_(state),
      kernel_(kernel),
      order_(order),
      event_(event),
      shared_start_(reinterpret_cast<uintptr_t>(context.shared)),
      frame_bytes_(traits.local_bytes_per_thread),
      locals_{&unnamed_locals(), reinterpret_cast<uintptr_t>(context.local), traits.local_bytes_per_block},
      arguments_{&unnamed_locals(), reinterpret_cast<uintptr_t>(arguments.data()), arguments.size()} {
  for (const auto& [allocation_site, size] : kernel.shared_arrays()) {
    shared_.emplace_back(allocation_site, shared_start_ + (shared_.size() + 1) * abi::kSharedSpacing,
                         allocation_site.storage == Storage::DynamicShared ? context.dynamic_shared_bytes : size);
  }
  // Only a declaration makes local memory undefined, since the compiler's own use of it is not all seen.
  locals_.states = ZeroedArray<WordState>(locals_.words());
  define(locals_, 0, locals_.size);
}

void BlockAccesses::start() {
  for (SharedArray& array : shared_) array.start_block();
  copies_.clear();
  after_block_sync();
}

void BlockAccesses::pass_barrier() {
  for (SharedArray& array : shared_) array.pass_barrier();
}

inline SharedArray* BlockAccesses::shared_array_at(uintptr_t address) {
  if (address - shared_start_ >= abi::kSpacedSharedWindow) return nullptr;
  // An overrun is far more often forwards.
  const size_t slot = (address - shared_start_ + abi::kSharedSpacing / 8) / abi::kSharedSpacing;
  return &shared_[std::clamp<size_t>(slot, 1, shared_.size()) - 1];
}

inline Record BlockAccesses::record_for(const Site& site, const Object& object) const {
  Strength strength = event_.type.strength;
  // CUDA's memory model makes a volatile access atomic. But in shared memory it nearly always stands in for a barrier,
  // unless it polls.
  if (strength == Strength::Volatile && !is_shared(object)) strength = Strength::Device;
  if (strength == Strength::Volatile && event_.type.waiting && event_.type.kind == EventKind::Load)
    strength = Strength::Block;
  return {.bytes = kAllBytes,
          .writes = event_.type.kind != EventKind::Load,
          .strength = static_cast<uint64_t>(strength),
          .place = site.place,
          .epoch = state_.order.now()};
}

void BlockAccesses::access(Site& site, uint32_t lanes) {
  const abi::EventType type = event_.type;
  const bool loads = type.kind == EventKind::Load;
  rows_are_clear_ &= !type.tainted;
  for (const unsigned lane : Lanes{event_.lanes & ~lanes}) skip_lane(lane);
  if (type.asynchronous || !copies_.empty()) check_against_copies(site, lanes);
  if (lanes != 0 && type.bytes == kWordBytes && type.strength == Strength::Weak) {
    if (loads && !std::exchange(rows_are_clear_, true))
      event_.rows[Event::kUndefined] = event_.rows[Event::kOrigin] = {};
    if (SharedArray* const array = shared_array_at(event_.address[*Lanes{lanes}])) {
      const Record record = {kAllBytes, !loads, 0, thread_of(0), site.place, state_.order.now()};
      if (lanes == event_.lanes && (loads ? array->try_load(event_, record) : array->try_store(event_, record))) return;
      lanes = move_shared_words(*array, site, lanes);
    } else if (site.generation == state_.objects.generation()) {
      lanes = move_global_words(*site.object, site, lanes);
    }
  }
  for (const unsigned lane : Lanes{lanes}) access_lane(site, lane);
}

void BlockAccesses::check_shared_races(SharedArray& array, const Access& access) {
  array.stop_logging(order_.last_barrier());
  for_each_word(access.offset, access.bytes, [&](uint64_t word, unsigned bytes, uint64_t) {
    Record record = access.record;
    record.bytes = bytes;
    add_shared_record(array, word, record, [&] { return access; });
  });
}

template <class MakeAccess>
[[gnu::always_inline]] inline void BlockAccesses::add_shared_record(SharedArray& array, uint64_t word, Record record,
                                                                    const MakeAccess& make_access) {
  History& history = array.object.histories[word];
  const Epoch barrier = order_.last_barrier();
  add_to_history(
      history, record, barrier, [&](Record earlier) { return order_.follows_in_block(earlier, record.thread); },
      [&](Record earlier) { return judge_conflict(state_, order_, make_access(), earlier); });
  uint32_t stamp = 0;
  if (!record.writes && record.bytes == kAllBytes && array.object.states[word].defined == kAllBytes) {
    for (const Record other : history) {
      if (other.epoch < barrier) continue;
      if (other.writes) return;
      if (other.bytes != kAllBytes || other.thread == record.thread || stamp == block_stamp_) continue;
      stamp = (other.thread ^ record.thread) >= kWarpSize ? block_stamp_ : warp_stamps_[event_.warp];
    }
  }
  array.settled[word] = stamp;
}

[[gnu::noinline]] uint32_t BlockAccesses::move_shared_words(SharedArray& array, const Site& site, uint32_t lanes) {
  array.stop_logging(order_.last_barrier());
  const uintptr_t start = array.object.start;
  const uint64_t words = array.object.size / kWordBytes;
  const uint32_t* const settled = array.settled.data();
  const uint32_t block_stamp = block_stamp_, warp_stamp = warp_stamps_[event_.warp];
  const bool loads = event_.type.kind == EventKind::Load;
  Event::Row& values = event_.rows[Event::kValue];
  Record record = record_for(site, array.object);
  uint32_t left = 0;
  for (const unsigned lane : Lanes{lanes}) {
    const uintptr_t address = event_.address[lane];
    const uint64_t word = word_index(address - start);
    if (loads && word < words && (settled[word] == block_stamp || settled[word] == warp_stamp)) [[likely]] {
      values[lane] = word_at(address);
    } else if (word >= words || !is_all_defined(array.object, word, lane)) {
      left |= 1U << lane;
    } else {
      record.thread = thread_of(lane);
      add_shared_record(array, word, record, [&] { return word_access(array.object, word, record, lane); });
      move_word(array.object, word, lane);
    }
  }
  return left;
}

[[gnu::noinline]] uint32_t BlockAccesses::move_global_words(Object& object, const Site& site, uint32_t lanes) {
  const Epoch horizon = order_.actor().horizon;
  if (!object.transfers.empty() && object.transfers.back().epoch >= horizon) return lanes;
  Record record = record_for(site, object);
  object.last_access = record.epoch;
  if (record.writes) note_writer(object);
  uint32_t left = 0;
  for (const unsigned lane : Lanes{lanes}) {
    const uint64_t word = word_index(event_.address[lane] - object.start);
    if (word >= object.size / kWordBytes || !is_all_defined(object, word, lane)) {
      left |= 1U << lane;
      continue;
    }
    if (!record.writes && has_foreign_reader(object.histories[word], horizon, order_.first_epoch())) {
      move_word(object, word, lane);
      continue;
    }
    record.thread = thread_of(lane);
    add_to_history(
        object.histories[word], record, horizon,
        [&](Record earlier) { return order_.surely_follows(earlier, record.thread); },
        [&](Record earlier) {
          return judge_conflict(state_, order_, word_access(object, word, record, lane), earlier);
        });
    move_word(object, word, lane);
  }
  return left;
}

[[gnu::always_inline]] inline bool BlockAccesses::is_all_defined(const Object& object, uint64_t word,
                                                                 unsigned lane) const {
  if (event_.type.kind == EventKind::Load) return state_of(object, word).defined == kAllBytes;
  return !event_.type.tainted || event_.rows[Event::kUndefined][lane] == 0;
}

Access BlockAccesses::word_access(Object& object, uint64_t word, Record record, unsigned lane) const {
  return {object, word * kWordBytes, kWordBytes, record,
          record.writes && word_at(event_.address[lane]) == event_.rows[Event::kValue][lane]};
}

inline void BlockAccesses::move_word(Object& object, uint64_t word, unsigned lane) {
  if (event_.type.kind == EventKind::Load) {
    event_.rows[Event::kValue][lane] = word_at(event_.address[lane]);
    return;
  }
  word_at(event_.address[lane]) = event_.rows[Event::kValue][lane];
  if (object.states.get()) object.states[word] = {kAllBytes};
}

void BlockAccesses::note_writer(Object& object) const {
  object.last_writer = order_.actor().task;
  object.widest_store = std::max<unsigned>(object.widest_store, event_.type.bytes);
}

Object* BlockAccesses::resolve(Site& site, unsigned lane) {
  uintptr_t& address = event_.address[lane];
  const unsigned bytes = event_.type.bytes;
  const KernelFacts::LocalArray* const local = kernel_.local_array(address >> abi::kAddressBits);
  if (local) address &= abi::kAddressMask;
  const BadAccess bad = {state_, order_, site, thread_of(lane), event_.type, address};
  if (local || locals_.contains(address, 1)) {
    const uintptr_t start = frame_of(bad.thread) + (local ? local->offset : 0);
    const uint64_t size = local ? local->size : frame_bytes_;
    if (address - start <= size && bytes <= size - (address - start)) return &locals_;
    bad.report_out_of_bounds(local ? *local->allocation_site : unnamed_locals(), start, size);
    return nullptr;
  }
  Object* object = site.generation == state_.objects.generation() ? site.object : nullptr;
  if (object && object->contains(address, bytes)) return object;
  if (SharedArray* const array = shared_array_at(address)) {
    object = &array->object;
  } else if (arguments_.contains(address, bytes)) {
    return &arguments_;
  } else if (object = state_.objects.nearest(address); !object) {
    bad.report_invalid_pointer();
    return nullptr;
  } else if (object->freer) {
    bad.report_use_after_free(*object);
    return nullptr;
  } else if ((object->owner & state_.order.task(order_.actor().task).reachable_devices) == 0) {
    bad.report_foreign_device(*object);
    return nullptr;
  } else {
    site.object = object;
    site.generation = state_.objects.generation();
  }
  if (object->contains(address, bytes)) return object;
  bad.report_out_of_bounds(*object->allocation_site, object->start, object->size);
  return nullptr;
}

void BlockAccesses::skip_lane(unsigned lane) {
  set_lane(event_, Event::kValue, lane, {});
  set_lane(event_, Event::kUndefined, lane, {});
  event_.rows[Event::kOrigin][lane] = 0;
  event_.address[lane] = reinterpret_cast<uintptr_t>(scratch_.data());
  scratch_ = {};
}

void BlockAccesses::access_lane(Site& site, unsigned lane) {
  const abi::EventType type = event_.type;
  const bool is_atomic = type.kind != EventKind::Load && type.kind != EventKind::Store;
  Object* const object = resolve(site, lane);
  const uintptr_t address = event_.address[lane];
  const bool is_aligned = (address & (type.bytes - 1)) == 0;
  if (object && !is_aligned)
    BadAccess{state_, order_, site, thread_of(lane), type, address}.report_misaligned(type.bytes);
  if (!object || (is_atomic && !is_aligned)) return skip_lane(lane);

  auto* const memory = reinterpret_cast<uint8_t*>(address);
  const uint64_t offset = address - object->start;
  Bytes value = type.kind == EventKind::Load ? Bytes{} : get_lane(event_, Event::kValue, lane);
  Access access = {*object, offset, type.bytes, record_for(site, *object)};
  access.record.thread = thread_of(lane);
  if (object->histories.get()) {
    access.changes_nothing = type.kind == EventKind::Store && std::equal(memory, memory + type.bytes, value.begin());
    if (is_shared(*object)) {
      check_shared_races(*shared_array_at(address), access);
    } else {
      check_global_races(state_, order_, access);
    }
  }
  if (type.strength != Strength::Weak) synchronize(address, access.record);

  Taint stored = type.kind != EventKind::Load ? stored_taint(lane) : Taint{};
  if (type.kind != EventKind::Store) {
    const Taint found = taint_of(*object, offset, site);
    if (type.kind == EventKind::Load) std::memcpy(value.data(), memory, type.bytes);
    set_lane(event_, Event::kValue, lane, is_atomic ? Bytes{} : value);
    Bytes bits{};
    for (const unsigned byte : Lanes{found.bytes}) bits[byte] = UINT8_MAX;
    set_lane(event_, Event::kUndefined, lane, bits);
    event_.rows[Event::kOrigin][lane] = found.origin;
    rows_are_clear_ &= found.bytes == 0;
    if (type.kind == EventKind::Load) return;
    if (type.kind != EventKind::Exchange)
      stored = {stored.bytes | found.bytes, std::max(stored.origin, found.origin) | abi::kComputed};
  } else {
    std::memcpy(memory, value.data(), type.bytes);
  }
  note_writer(*object);
  set_taint(*object, offset, stored, site, lane);
}

void BlockAccesses::synchronize(uintptr_t address, Record record) {
  const abi::EventType type = event_.type;
  const Strength scope = record.is(Strength::Device) ? Strength::Device : Strength::Block;
  if (type.kind != EventKind::Store) order_.receive(record.thread, address, scope);
  if (type.acquires || type.releases) order_.fence(record.thread, scope, type.acquires, type.releases);
  if (type.kind != EventKind::Load)
    order_.send(record.thread, address, scope, /*replaces=*/type.kind == EventKind::Store);
}

BlockAccesses::Taint BlockAccesses::stored_taint(unsigned lane) const {
  if (!event_.type.tainted) return {};
  const Bytes bits = get_lane(event_, Event::kUndefined, lane);
  const abi::Origin origin = event_.rows[Event::kOrigin][lane];
  // Memory keeps only whole bytes. One that was merely moved may hold a bit field that has been set.
  const uint32_t bytes = abi::lanes_where(~0U >> (kWarpSize - event_.type.bytes), [&](unsigned byte) {
    return origin & abi::kComputed ? bits[byte] != 0 : bits[byte] == UINT8_MAX;
  });
  return {bytes, bytes != 0 ? origin : 0};
}

BlockAccesses::Taint BlockAccesses::taint_of(const Object& object, uint64_t offset, const Site& site) {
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

void BlockAccesses::set_taint(Object& object, uint64_t offset, Taint taint, const Site& site, unsigned lane) {
  if (taint.bytes != 0 && object.is_for_host() && (taint.origin & abi::kComputed) != 0) {
    state_.findings.add({Kind::Uninitialized, reinterpret_cast<uintptr_t>(&site), taint.origin, 0}, [&] {
      return describe_undefined(
          state_, state_.origins.source(taint.origin), "goes into a result for the host",
          thread_note(state_.order.task(order_.actor().task), &site, order_.block(), thread_of(lane), "stored"));
    });
    return;
  }
  for_each_word(offset, event_.type.bytes, [&](uint64_t word, unsigned bytes, uint64_t done) {
    const unsigned undefined = (taint.bytes >> done << std::countr_zero(bytes)) & bytes;
    if (object.states.get()) set_state(object.states[word], bytes, undefined, taint.origin);
    if (undefined == kAllBytes && object.is_filled() && event_.type.kind == EventKind::Store)
      fill_as_undefined(object, word, 1);
  });
}

void BlockAccesses::check_against_copies(const Site& site, uint32_t lanes) {
  for (const unsigned lane : Lanes{lanes}) {
    const uintptr_t address = event_.address[lane];
    if (const PendingCopies::Copy* const copy = copies_.overlapping(address, event_.type.bytes)) {
      state_.findings.add(
          {Kind::Race, reinterpret_cast<uintptr_t>(copy->site), reinterpret_cast<uintptr_t>(&site), 1}, [&] {
            const Object& array = shared_array_at(address)->object;
            const Task& task = state_.order.task(order_.actor().task);
            const char* const deed = event_.type.kind == EventKind::Load ? "read" : "write";
            return Finding{
                Kind::Race,
                fmt::format("a {} of {} comes before the wait for its asynchronous copy", deed,
                            position_in(*array.allocation_site, array.size, address - array.start, event_.type.bytes)),
                "the thread that started the copy must wait for it, and other threads need a barrier after that",
                {thread_note(task, &site, order_.block(), thread_of(lane), deed),
                 thread_note(task, copy->site, order_.block(), copy->thread, "copy")},
                /*identifying_notes=*/2};
          });
    }
    const SharedArray* const array = shared_array_at(address);
    if (event_.type.asynchronous && array && array->object.contains(address, event_.type.bytes))
      copies_.add({address, event_.type.bytes, thread_of(lane), &site});
  }
}

/// It counts as a write that its thread makes now.
void BlockAccesses::finish_copy(const PendingCopies::Copy& copy) {
  SharedArray& array = *shared_array_at(copy.address);
  const Record record = {kAllBytes, true, 0, copy.thread, copy.site->place, state_.order.now()};
  check_shared_races(array, {array.object, copy.address - array.object.start, copy.bytes, record});
}

void BlockAccesses::order_copies() {
  for (const unsigned lane : Lanes{event_.lanes}) {
    const uint64_t detail = event_.address[lane];
    switch (event_.type.kind) {
      case EventKind::CommitCopies: copies_.commit(thread_of(lane)); break;
      case EventKind::AttachCopies: copies_.attach(thread_of(lane), detail); break;
      case EventKind::CopiesLanded: copies_.land(detail); break;
      default:
        for (const PendingCopies::Copy& copy : copies_.await(thread_of(lane), detail)) finish_copy(copy);
    }
  }
}

void BlockAccesses::check_alignment(const Site& site, uint32_t lanes) {
  for (const unsigned lane : Lanes{lanes}) {
    const unsigned alignment = event_.rows[Event::kValue][lane];
    if ((event_.address[lane] & (alignment - 1)) == 0) continue;
    BadAccess{state_, order_, site, thread_of(lane), event_.type, event_.address[lane]}.report_misaligned(alignment);
  }
}

void BlockAccesses::number_local_array(Site& site) {
  uint64_t offset = UINT64_MAX, number = 0;
  for (const unsigned lane : Lanes{event_.lanes}) {
    // Lanes differ only if they are at different depths of a recursion.
    if (const uint64_t own = event_.address[lane] - frame_of(thread_of(lane)); std::exchange(offset, own) != own) {
      number = kernel_.number_of(site, offset, event_.rows[Event::kValue][lane]);
    }
    event_.address[lane] |= number << abi::kAddressBits;
  }
}

void BlockAccesses::declare_local_array(Site& site) {
  if (site.origin == 0) site.origin = state_.origins.of({UndefinedSource::Kind::Variable, &site});
  for (const unsigned lane : Lanes{event_.lanes}) {
    const KernelFacts::LocalArray* const array = kernel_.local_array(event_.address[lane] >> abi::kAddressBits);
    if (!array) continue;
    for_each_word(
        frame_of(thread_of(lane)) - locals_.start + array->offset, array->size,
        [&](uint64_t word, unsigned bytes, uint64_t) { set_state(locals_.states[word], bytes, bytes, site.origin); });
  }
}

}  // namespace lockstep::check
