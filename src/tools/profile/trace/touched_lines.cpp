#include "tools/profile/trace/touched_lines.h"

namespace lockstep::profile {

size_t TouchedLines::slot_of(uint64_t number) const {
  size_t slot = number * 0x9E3779B97F4A7C15 >> 32;
  while (slots_[slot &= slots_.size() - 1] != 0 && lines_[slots_[slot] - 1].number != number) ++slot;
  return slot;
}

TouchedLines::Line& TouchedLines::touch(uint64_t number, uint16_t buffer) {
  uint32_t& slot = slots_[slot_of(number)];
  if (slot != 0) return lines_[slot - 1];
  lines_.push_back({number, buffer});
  slot = lines_.size();
  if (2 * lines_.size() > slots_.size()) {
    slots_.assign(4 * slots_.size(), 0);
    for (uint32_t index = 0; const Line& line : lines_) slots_[slot_of(line.number)] = ++index;
  }
  return lines_.back();
}

const TouchedLines::Line* TouchedLines::find(uint64_t number) const {
  const uint32_t slot = slots_[slot_of(number)];
  return slot == 0 ? nullptr : &lines_[slot - 1];
}

}  // namespace lockstep::profile
