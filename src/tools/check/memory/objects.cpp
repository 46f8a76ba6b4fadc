#include "tools/check/memory/objects.h"

#include "abi/memory.h"
#include "tools/check/memory/undefined.h"

namespace lockstep::check {
namespace {

constexpr size_t kFreedObjectsKept = 1 << 16;

bool is_spaced(uintptr_t address) { return address >> abi::kSpacedRangeBits == abi::kSpacedRange; }

}  // namespace

bool Rectangle::overlaps(uint64_t from, uint64_t to) const {
  if (to <= start || from >= end()) return false;
  if (rows == 1 || from < start + width) return true;
  const uint64_t first_row_past_from = (from - start - width) / pitch + 1;
  return start + first_row_past_from * pitch < to;
}

const AllocationSite& Objects::allocation_site_at(Storage storage, StackId stack, const abi::TensorLabel* label) {
  const AllocationSite*& allocation_site = allocation_sites_by_stack_[{storage, stack}];
  if (!allocation_site) allocation_site = &keep({.storage = storage, .stack = stack, .label = label});
  return *allocation_site;
}

Object& Objects::add(const AllocationSite& allocation_site, uintptr_t start, uint64_t size) {
  Object& object = objects_[start] = {.allocation_site = &allocation_site, .start = start, .size = size};
  object.is_read_only = allocation_site.storage == Storage::Constant;
  object.histories = ZeroedArray<History>(object.words());
  if (object.is_filled()) {
    object.written = ZeroedArray<uint8_t>(object.words());
    std::fill_n(reinterpret_cast<uint32_t*>(start), object.words(), kUndefinedFill);
  } else if (!object.is_for_host()) {
    object.states = ZeroedArray<WordState>(object.words());
    const bool starts_defined =
        allocation_site.storage == Storage::Variable || allocation_site.storage == Storage::Constant;
    if (starts_defined) define(object, 0, size);
  }
  return object;
}

void Objects::free(Object& object, AllocationSite freer) {
  ++generation_;
  // The program's own memory, and the addresses that it has reserved, have other uses afterwards.
  if (!is_spaced(object.start) || object.is_mapped) {
    objects_.erase(object.start);
    return;
  }
  object = {
      .allocation_site = object.allocation_site, .start = object.start, .size = object.size, .freer = std::move(freer)};
  freed_.push_back(object.start);
  if (freed_.size() > kFreedObjectsKept) {
    objects_.erase(freed_.front());
    freed_.pop_front();
  }
}

Object* Objects::nearest(uintptr_t address) {
  Object* best = nullptr;
  uint64_t best_distance = is_spaced(address) ? uint64_t{1} << 40 : abi::kReadablePadding;
  const auto consider = [&](Object& object, uint64_t distance) {
    if (distance < best_distance && is_spaced(object.start) == is_spaced(address))
      best = &object, best_distance = distance;
  };
  const auto next = objects_.upper_bound(address);
  if (next != objects_.begin()) {
    Object& before = std::prev(next)->second;
    consider(before, address - std::min(address, before.start + before.size - 1));
  }
  if (next != objects_.end()) consider(next->second, next->first - address);
  return best;
}

Object* Objects::holding(uintptr_t address) {
  Object* const object = nearest(address);
  return object && !object->freer && object->contains(address, 1) ? object : nullptr;
}

std::vector<Object*> Objects::live_in(uintptr_t start, uint64_t size) {
  std::vector<Object*> live;
  for (auto entry = objects_.lower_bound(start); entry != objects_.end() && entry->first - start < size; ++entry) {
    if (!entry->second.freer) live.push_back(&entry->second);
  }
  return live;
}

}  // namespace lockstep::check
