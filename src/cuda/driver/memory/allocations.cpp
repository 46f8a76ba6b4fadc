#include "cuda/driver/memory/allocations.h"

#include <algorithm>

#include "cuda/driver/context.h"
#include "cuda/driver/handles.h"
#include "cuda/driver/observation.h"

namespace lockstep::driver {
namespace {

/// A module's data may have managed variables in it.
bool has_host_accessible_part(const Allocation& allocation) {
  return allocation.host_accessible() || abi::kOpenZone.contains(allocation.start);
}

void tell_of_readers(const Allocation& allocation) {
  if (observer()) observer()->granted(allocation.start, allocation.readers | 1U << allocation.context->ordinal);
}

}  // namespace

std::optional<Allocation> Allocation::part_at(uintptr_t address) const {
  if (!program) return *this;
  for (const ptx::DataVariable& variable : program->variables()) {
    if (address - (start + variable.offset) >= variable.size) continue;
    const MemoryKind own = variable.cell_offset ? MemoryKind::ManagedVariable : kind;
    Allocation part = {start + variable.offset, variable.size, own, context, flags, id};
    part.advice = advice;
    return part;
  }
  return std::nullopt;
}

bool Allocations::add(Allocation allocation, Block block) {
  const uintptr_t end = allocation.start + allocation.size;
  allocation.id = unique_id();
  if (allocation.is_managed() || allocation.program) allocation.advice = std::make_shared<ManagedAdvice>();
  const std::scoped_lock lock(mutex_);
  const auto next = entries_.upper_bound(allocation.start);
  if (next != entries_.end() && next->second.allocation.start < end) return false;
  entries_.emplace_hint(next, end, Entry{allocation, std::move(block)});
  unpadded_ += allocation.is_unpadded();
  mapped_ += allocation.kind == MemoryKind::Mapped;
  host_accessible_ += has_host_accessible_part(allocation);
  if (observer())
    observer()->allocated(allocation.start, allocation.size, allocation.kind, allocation.context->ordinal);
  if (observer() && allocation.is_read_only) observer()->protected_from_writes(allocation.start);
  if (allocation.kind == MemoryKind::Device && allocation.readers != 0) tell_of_readers(allocation);
  return true;
}

void Allocations::update_readers(const Pool& pool) {
  const std::scoped_lock lock(mutex_);
  for (auto& [end, entry] : entries_) {
    if (!entry.allocation.share || entry.allocation.share->pool.get() != &pool) continue;
    entry.allocation.readers = pool.readers;
    tell_of_readers(entry.allocation);
  }
}

void Allocations::set_synchronizes(uintptr_t address, bool synchronizes) {
  const std::scoped_lock lock(mutex_);
  const auto entry = entries_.upper_bound(address);
  require(entry != entries_.end() && entry->second.allocation.start <= address);
  entry->second.allocation.synchronizes = synchronizes;
}

std::optional<Allocation> Allocations::find(uintptr_t address) const {
  const std::scoped_lock lock(mutex_);
  const auto entry = entries_.upper_bound(address);
  if (entry == entries_.end() || entry->second.allocation.start > address) return std::nullopt;
  return entry->second.allocation;
}

std::optional<Allocation> Allocations::find_for_work(uintptr_t address) const {
  if (const std::optional<Allocation> allocation = find(address)) return allocation;
  const std::scoped_lock lock(mutex_);
  const auto entry = leaving_.upper_bound(address);
  if (entry == leaving_.end() || entry->second.start > address) return std::nullopt;
  return entry->second;
}

std::optional<Allocation> Allocations::find_last_before(uintptr_t address) const {
  const std::scoped_lock lock(mutex_);
  auto entry = entries_.upper_bound(address);
  if (entry != entries_.end() && entry->second.allocation.start < address) return entry->second.allocation;
  return entry == entries_.begin() ? std::nullopt : std::optional(std::prev(entry)->second.allocation);
}

std::optional<Allocation> Allocations::find_freed(uintptr_t address) const {
  const std::scoped_lock lock(mutex_);
  const auto found =
      std::ranges::find_if(freed_, [&](const Allocation& each) { return address - each.start < each.size; });
  return found == freed_.end() ? std::nullopt : std::optional(*found);
}

void Allocations::note_freed(const Allocation& allocation) {
  constexpr size_t kRemembered = 256;
  unpadded_ -= allocation.is_unpadded();
  mapped_ -= allocation.kind == MemoryKind::Mapped;
  host_accessible_ -= has_host_accessible_part(allocation);
  freed_.push_front({allocation.start, allocation.size, allocation.kind});
  if (freed_.size() > kRemembered) freed_.pop_back();
}

std::optional<Block> Allocations::remove(uintptr_t start, std::initializer_list<MemoryKind> kinds,
                                         bool in_stream_order) {
  const std::scoped_lock lock(mutex_);
  const auto entry = entries_.upper_bound(start);
  if (entry == entries_.end()) return std::nullopt;
  const Allocation& allocation = entry->second.allocation;
  if (allocation.start != start || std::ranges::count(kinds, allocation.kind) == 0) return std::nullopt;
  note_freed(allocation);
  if (observer() && !in_stream_order) observer()->freed(start, allocation.size);
  const auto removed = entries_.extract(entry);
  const Block& block = removed.mapped().block;
  if (!in_stream_order) return block;
  leaving_.insert_or_assign(removed.key(), allocation);
  return Block(block.get(), [this, block, end = removed.key()](std::byte*) {
    const std::scoped_lock release_lock(mutex_);
    leaving_.erase(end);
  });
}

void Allocations::remove_all_of(const Context* context) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_, [&](const auto& entry) {
    const Allocation& allocation = entry.second.allocation;
    if (allocation.context != context || allocation.kind == MemoryKind::Mapped) return false;
    note_freed(allocation);
    if (observer()) observer()->freed(allocation.start, allocation.size);
    return true;
  });
}

}  // namespace lockstep::driver
