#include "gpu/time/l2_contents.h"

#include <algorithm>

namespace lockstep::gpu {

L2Contents::L2Contents(const Model& model) : capacity_(model.attribute("L2CacheSize")) {}

void L2Contents::run(LaunchWork& work) {
  for (BufferWork& buffer : work.buffers) buffer.cached = touch(buffer.id, buffer.bytes);
}

double L2Contents::touch(uint64_t buffer, double bytes) {
  const auto found = std::ranges::find(held_, buffer, &Held::buffer);
  const double cached = found == held_.end() || bytes > capacity_ ? 0 : std::min(1.0, found->bytes / bytes);
  forget(buffer);
  held_.insert(held_.begin(), {buffer, bytes});
  double room = capacity_;
  for (Held& each : held_) room -= each.bytes = std::min(each.bytes, room);
  std::erase_if(held_, [](const Held& each) { return each.bytes == 0; });
  return cached;
}

void L2Contents::forget(uint64_t buffer) {
  std::erase_if(held_, [&](const Held& each) { return each.buffer == buffer; });
}

}  // namespace lockstep::gpu
