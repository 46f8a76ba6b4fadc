#include "tools/check/api/host_checker.h"

#include <fmt/core.h>

#include <cstring>
#include <thread>

#include "abi/marks.h"
#include "tools/check/order/races.h"
#include "tools/check/wording.h"

namespace lockstep::check {
namespace {

/// The objects that this thread used last, at times when that could not race.
struct Recent {
  uintptr_t start = 0;
  uint64_t size = 0;
  uint64_t generation = UINT64_MAX;
  /// See Object::written.
  uint8_t* written = nullptr;
};
thread_local std::array<Recent, 4> recent;
thread_local unsigned recent_count = 0;

constexpr const char* kDevicePointerCure =
    "the host cannot follow a device pointer; use cudaMemcpy, or allocate with cudaMallocManaged";

bool is_plain_read(unsigned how) { return (how & (abi::kHostWrite | abi::kHostBulk)) == 0; }

bool may_read_gap(uintptr_t address, uint64_t size, unsigned how) {
  if ((how & (abi::kHostWrite | abi::kHostVague | abi::kHostFree)) != 0) return false;
  const auto* const bytes = reinterpret_cast<const uint8_t*>(address);
  return (how & abi::kHostBulk) != 0 || bytes[0] == abi::kUnwrittenByte || bytes[size - 1] == abi::kUnwrittenByte;
}

bool may_read_fill(uintptr_t address, uint64_t size) {
  for (uintptr_t word = address / kWordBytes * kWordBytes; word < address + size; word += kWordBytes) {
    if (*reinterpret_cast<const uint32_t*>(word) == kUndefinedFill) return true;
  }
  return false;
}

}  // namespace

PlaceId HostChecker::place_of(uintptr_t code) {
  const auto [entry, is_new] = places_.try_emplace(code, kUnknownPlace);
  if (is_new && state_.host_places.size() < kUnknownPlace) {
    entry->second = state_.host_places.size();
    state_.host_places.push_back(state_.stacks.capture());
  }
  return entry->second;
}

void HostChecker::access(uintptr_t address, uint64_t size, unsigned how, uintptr_t code, const Actor* function) {
  if (size == 0) return;
  const uint64_t generation = generation_.load(std::memory_order_relaxed);
  const auto harmless = std::ranges::find_if(recent, [&](const Recent& each) {
    return each.generation == generation && address - each.start < each.size &&
           size <= each.size - (address - each.start) && (how & (abi::kHostFree | abi::kHostVague)) == 0;
  });
  const bool writes = (how & abi::kHostWrite) != 0;
  if (harmless != recent.end() || (how & abi::kHostPageable) != 0) {
    if (gaps.may_overlap(address, size) && may_read_gap(address, size, how)) {
      const std::scoped_lock lock(state_.mutex);
      gaps.check_read(state_, address, size, how & abi::kHostBulk ? 1 : size);
    }
    if (harmless == recent.end()) return;
    const uint64_t offset = address - harmless->start;
    if (writes && harmless->written)
      std::fill(harmless->written + offset / kWordBytes, harmless->written + (offset + size - 1) / kWordBytes + 1,
                true);
    if (!is_plain_read(how) || !may_read_fill(address, size)) return;
  }

  const std::scoped_lock lock(state_.mutex);
  Object* const object = state_.objects.nearest(address);
  if (object && !object->is_for_host()) device_memory.open();
  if ((how & abi::kHostFree) != 0)
    return object && state_.addresses.contains(address) ? check_free(*object, code) : void();
  if (writes && object && !object->freer && object->contains(address, 1) &&
      (object->is_filled() || (how & abi::kHostMessage) != 0))
    define(*object, address - object->start, std::min(size, object->start + object->size - address));
  if ((how & abi::kHostVague) != 0 || !check_pointer(object, address, size, how, code)) return;
  const uint64_t offset = address - object->start;
  const bool knows_all = state_.order.caller_knows_all();
  if (!knows_all || (state_.order.hosts.has_spawned() && spare_records_ != 0)) {
    spare_records_ -= knows_all ? std::min(spare_records_, 1 + size / kWordBytes) : 0;
    check_races(*object, offset, size, how, code, function);
  } else if (object->is_for_host()) {
    recent[recent_count++ % recent.size()] = {object->start, object->size, generation, object->written.get()};
  }
  if (may_read_gap(address, size, how)) gaps.check_read(state_, address, size, how & abi::kHostBulk ? 1 : size);
  // While work is under way, it may be what has yet to write the value, and that is a race instead.
  if (knows_all && is_plain_read(how) && object->is_filled()) check_defined(*object, offset, size, code);
}

void HostChecker::check_races(Object& object, uint64_t offset, uint64_t size, unsigned how, uintptr_t code,
                              const Actor* function) {
  const bool writes = (how & abi::kHostWrite) != 0, is_atomic = (how & abi::kHostAtomic) != 0;
  order_.continue_as(function ? *function : state_.order.host());
  const Record record = {.writes = writes,
                         .strength = static_cast<uint64_t>(is_atomic ? Strength::Device : Strength::Weak),
                         .place = place_of(code),
                         .epoch = state_.order.now()};
  check_global_races(state_, order_, {object, offset, size, record});
  if (is_atomic) {
    // The host's atomics are taken to be sequentially consistent, as they are by default.
    order_.receive(0, object.start + offset, Scope::Device);
    order_.fence(0, Scope::Device, /*acquires=*/true, /*releases=*/writes);
    if (writes) order_.send(0, object.start + offset, Scope::Device, /*replaces=*/false);
  }
  if (writes) ++state_.progress;
}

void HostChecker::fault(uintptr_t address, uintptr_t instruction) {
  if (!state_.addresses.contains(address)) return;
  // No work runs while memory is closed, so whoever has the lock has faulted with it.
  const std::unique_lock lock(state_.mutex, std::try_to_lock);
  const Object* const object = lock ? state_.objects.nearest(address) : nullptr;
  if (!object) return;
  const StackId stack = state_.stacks.capture_interrupted(instruction);
  // The handler may be on a small stack.
  std::thread([&] {
    state_.findings.add({Kind::InvalidPointer, instruction, 0, 0}, [&] {
      Finding finding = {Kind::InvalidPointer,
                         "the host's use of " + name_of(*object->allocation_site),
                         kDevicePointerCure,
                         {host_note(state_, stack, "used by the host")}};
      add_allocation_site_note(state_, finding, *object->allocation_site, object->size);
      return finding;
    });
  }).join();
}

void HostChecker::check_free(const Object& object, uintptr_t code) {
  state_.findings.add({Kind::InvalidFree, code, 0, 0}, [&] {
    const bool is_pinned = object.allocation_site->storage == Storage::Pinned;
    Finding finding = {Kind::InvalidFree,
                       name_of(*object.allocation_site) + " is given to the host's free or delete",
                       fmt::format("free it with {}", is_pinned ? "cudaFreeHost" : "cudaFree"),
                       {host_note(state_, state_.stacks.capture(), "freed here")}};
    add_allocation_site_note(state_, finding, *object.allocation_site, object.size);
    return finding;
  });
}

bool HostChecker::check_pointer(const Object* object, uintptr_t address, uint64_t size, unsigned how, uintptr_t code) {
  if (!state_.addresses.contains(address)) return object && object->contains(address, size);
  if (!object) return false;
  const Kind kind = object->freer                                              ? Kind::UseAfterFree
                    : !object->is_for_host() && (how & abi::kHostMessage) == 0 ? Kind::InvalidPointer
                                                                               : Kind::OutOfBounds;
  if (kind == Kind::OutOfBounds && object->contains(address, size)) return true;
  state_.findings.add({kind, code, reinterpret_cast<uintptr_t>(object->allocation_site), 0}, [&] {
    const std::string deed = how & abi::kHostWrite ? "write" : "read";
    const std::string name = name_of(*object->allocation_site);
    Finding finding = {.kind = kind, .notes = {host_note(state_, state_.stacks.capture(), deed + " by the host")}};
    if (kind == Kind::UseAfterFree) {
      finding.message = fmt::format("the host's {} of {} that has been freed", deed, name);
      finding.cause = kFreedTooEarly;
      add_freer_note(state_, finding, *object);
    } else if (kind == Kind::InvalidPointer) {
      finding.message = fmt::format("the host's {} of {}", deed, name);
      finding.cause = kDevicePointerCure;
    } else {
      const bool starts_inside = object->contains(address, 1);
      const auto offset = static_cast<int64_t>(starts_inside ? object->size : address - object->start);
      finding.message =
          fmt::format("the host's {} of {}", deed,
                      position_in(*object->allocation_site, object->size, offset, how & abi::kHostBulk ? 1 : size));
      finding.element = {name, object->size, offset, static_cast<unsigned>(how & abi::kHostBulk ? 1 : size)};
      finding.cause = "the index or the allocation's size is wrong; sizes are in bytes";
    }
    add_allocation_site_note(state_, finding, *object->allocation_site, object->size);
    return finding;
  });
  return false;
}

void HostChecker::check_defined(const Object& object, uint64_t offset, uint64_t size, uintptr_t code) {
  // A wider read may be of a small struct with its padding.
  bool all_undefined = true;
  for_each_word(offset, size, [&](uint64_t word, unsigned, uint64_t) { all_undefined &= holds_fill(object, word); });
  if (!all_undefined) return;
  state_.findings.add({Kind::Uninitialized, code, 0, reinterpret_cast<uintptr_t>(object.allocation_site)}, [&] {
    return describe_undefined(state_, UndefinedSource::never_written(object, offset, size, nullptr),
                              "is read by the host", host_note(state_, state_.stacks.capture(), "read here"));
  });
}

}  // namespace lockstep::check
