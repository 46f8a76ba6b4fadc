#include "gpu/time/l2_contents.h"

#include <algorithm>
#include <cmath>

namespace lockstep::gpu {

L2Contents::L2Contents(const Model& model) : speeds_(speeds(model)) {}

void L2Contents::run(LaunchWork& work) {
  Visit visit;
  double bytes = 0, new_bytes = 0;
  for (const BufferWork& buffer : work.buffers) {
    visit.emplace_back(buffer.id, buffer.bytes);
    bytes += buffer.bytes;
    new_bytes += std::max(0.0, buffer.bytes - known_bytes(buffer.id));
  }
  for (BufferWork& buffer : work.buffers) {
    // On average, half of what is new comes in before a byte's turn.
    buffer.cached = std::min(held_share(buffer.id, buffer.bytes, new_bytes / 2), speeds_.held_after(bytes));
    // What is only written needs nothing from DRAM, and goes there only for want of room.
    if (buffer.read.bytes == 0 && !is_full_) buffer.cached = speeds_.held_after(bytes);
  }
  double missed = 0, written = 0;
  for (const BufferWork& buffer : work.buffers) {
    missed += buffer.bytes * (1 - buffer.cached);
    written += buffer.written.bytes * (1 - buffer.cached);
  }
  // Its own writes are paid for as if they went to DRAM at once, which covers as many of the earlier ones.
  const double replaced = std::min(missed, speeds_.l2_holds_all);
  work.evicted_bytes = is_full_ && missed > 0 ? replaced * std::max(0.0, dirty_share_ - written / missed) : 0;
  bring_in(missed, written);
  add(std::move(visit));
}

void L2Contents::bring_in(double bytes, double written) {
  if (bytes > 0) dirty_share_ = std::lerp(dirty_share_, written / bytes, std::min(1.0, bytes / speeds_.l2_holds_all));
}

double L2Contents::touch(uint64_t buffer, double bytes, bool writes) {
  const double cached = held_share(buffer, bytes, 0);
  bring_in(bytes * (1 - cached), writes ? bytes * (1 - cached) : 0);
  add({{buffer, bytes}});
  return cached;
}

void L2Contents::forget(uint64_t buffer) {
  for (Visit& visit : visits_) std::erase_if(visit, [&](const auto& part) { return part.first == buffer; });
}

double L2Contents::known_bytes(uint64_t buffer) const {
  double known = 0;
  for (const Visit& visit : visits_) {
    for (const auto& [id, bytes] : visit) known += id == buffer ? bytes : 0;
  }
  return known;
}

double L2Contents::held_share(uint64_t buffer, double bytes, double new_bytes) const {
  double distance = new_bytes, wanted = bytes, held = 0;
  for (const Visit& visit : visits_) {
    double found = 0;
    for (const auto& [id, size] : visit) {
      distance += size;
      if (id == buffer) found = std::min(size, wanted);
    }
    held += found * speeds_.held_after(distance);
    wanted -= found;
  }
  return bytes == 0 ? 0 : held / bytes;
}

void L2Contents::add(Visit visit) {
  for (auto [buffer, bytes] : visit) {
    for (Visit& earlier : visits_) {
      for (auto& [id, size] : earlier) {
        const double taken = id == buffer ? std::min(size, bytes) : 0;
        size -= taken;
        bytes -= taken;
      }
      std::erase_if(earlier, [](const auto& part) { return part.second == 0; });
    }
  }
  std::erase(visits_, Visit{});
  visits_.push_front(std::move(visit));
  // Whatever lies behind a whole L2 of others is lost. Very many small parts are not worth their time either.
  constexpr size_t kMostVisits = 256;
  size_t kept = 0;
  double distance = 0;
  for (; kept < std::min(visits_.size(), kMostVisits) && distance < speeds_.l2_holds_none; ++kept) {
    for (const auto& [id, bytes] : visits_[kept]) distance += bytes;
  }
  visits_.resize(kept);
  is_full_ = distance > speeds_.l2_holds_all;
}

}  // namespace lockstep::gpu
