// The lines of global memory that one block has touched.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace lockstep::profile {

class TouchedLines {
 public:
  struct Line {
    /// Its address over gpu::kLineBytes.
    uint64_t number;
    /// As BlockTrace numbers them.
    uint16_t buffer;
    uint32_t read_words = 0, written_words = 0;

    // In L1.
    bool is_in_l1 = false;
    uint8_t sectors = 0;
    /// How many lines had come in when it was last used.
    uint32_t used = 0;
    /// The cycle at which its last sector comes.
    double ready = 0;
  };

  /// Adds it if it is new. The reference holds until the next call.
  Line& touch(uint64_t number, uint16_t buffer);
  const Line* find(uint64_t number) const;
  /// In the order of their first touch.
  const std::vector<Line>& all() const { return lines_; }

 private:
  size_t slot_of(uint64_t number) const;

  std::vector<Line> lines_;
  /// Open addressing. Each is one more than an index, or 0.
  std::vector<uint32_t> slots_ = std::vector<uint32_t>(64);
};

/// A bit for each group of so many words that has any.
constexpr unsigned groups_of(uint32_t words, unsigned group) {
  unsigned groups = 0;
  for (unsigned index = 0; index < 32 / group; ++index)
    groups |= unsigned{(words >> index * group & ((uint64_t{1} << group) - 1)) != 0} << index;
  return groups;
}
constexpr unsigned sectors_of(uint32_t words) { return groups_of(words, 8); }

}  // namespace lockstep::profile
