#include "tools/check/memory/pending_copies.h"

#include <algorithm>
#include <utility>

namespace lockstep::check {

void PendingCopies::add(Copy copy) {
  Thread& thread = threads_[copy.thread];
  copy.group = thread.groups;
  thread.copies.push_back(copy);
  by_address_.insert_or_assign(copy.address, copy);
}

const PendingCopies::Copy* PendingCopies::overlapping(uintptr_t address, uint32_t bytes) const {
  const auto after = by_address_.lower_bound(address + bytes);
  if (after == by_address_.begin()) return nullptr;
  const Copy& copy = std::prev(after)->second;
  return copy.address + copy.bytes > address ? &copy : nullptr;
}

std::vector<PendingCopies::Copy> PendingCopies::await(uint32_t thread, uint64_t groups_left) {
  auto& [copies, groups] = threads_[thread];
  const auto end = std::ranges::find_if(copies, [&](const Copy& copy) { return copy.group + groups_left >= groups; });
  std::vector<Copy> ended(copies.begin(), end);
  copies.erase(copies.begin(), end);
  for (const Copy& copy : ended) by_address_.erase(copy.address);
  return ended;
}

void PendingCopies::attach(uint32_t thread, uintptr_t barrier) {
  for (const Copy& copy : std::exchange(threads_[thread].copies, {})) attached_[barrier].push_back(copy.address);
}

void PendingCopies::land(uintptr_t barrier) {
  const auto found = attached_.find(barrier);
  if (found == attached_.end()) return;
  for (const uintptr_t address : found->second) by_address_.erase(address);
  attached_.erase(found);
}

}  // namespace lockstep::check
