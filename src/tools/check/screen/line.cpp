#include "tools/check/screen/line.h"

#include "abi/lanes.h"

namespace lockstep::check {

void Line::claim_each(const Piece& piece, Units owned) {
  if (rule_ != kNoRule) {
    for (const unsigned unit : abi::Lanes{owned}) owners_[unit] = (unit >> rule_.shift) - rule_.origin;
    rule_ = kNoRule;
  }
  for (uint32_t index = 0; index < piece.count; ++index) {
    const uint8_t lane = piece.lane + index;
    for (uint32_t unit = piece.first + index * piece.step, end = unit + piece.width; unit < end; ++unit) {
      shared_by_lanes_ |= owned & (Units{owners_[unit] != lane} << unit);
      owners_[unit] = lane;
    }
  }
}

}  // namespace lockstep::check
