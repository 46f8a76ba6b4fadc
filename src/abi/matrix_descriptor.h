// Where `wgmma` finds an operand in shared memory.
#pragma once

#include <cstdint>

namespace lockstep::abi {

/// An operand is made of units of 16 bytes. A unit lies along k, or across it if the operand is transposed. Eight of
/// them side by side are a core matrix, which is what one register of all lanes would hold.
class MatrixDescriptor {
 public:
  static constexpr uint32_t kUnitBytes = 16, kUnits = 8;

  /// The offsets of one core matrix's units.
  struct CoreMatrix {
    uint32_t first, step, swizzled_bits, base;

    constexpr uint32_t unit(unsigned index) const {
      const uint32_t plain = first + index * step;
      return plain ^ (((plain >> 7) - base) << 4 & swizzled_bits);
    }
  };

  explicit constexpr MatrixDescriptor(uint64_t bits) : bits_(bits) {}

  constexpr uint32_t start() const { return field(0); }

  /// The one for that group of 8 rows of A or columns of B, and that many units along k, or else eights of k.
  constexpr CoreMatrix core_matrix(unsigned group, unsigned depth, bool is_transposed) const {
    const uint32_t leading = field(16), stride = field(32);
    // The swizzle's width is 2 to this power in units.
    const unsigned mode = bits_ >> 62, order = mode == 0 ? 0 : 4 - mode, last = (1U << order) - 1;
    const bool swaps = is_transposed && mode != 0;
    const unsigned along = swaps ? group : depth, across = swaps ? depth : group;
    return {start() + (along & last) * kUnitBytes + (along >> order) * leading + across * stride, kUnitBytes << order,
            last * kUnitBytes, static_cast<uint32_t>(bits_ >> 49 & 7)};
  }

 private:
  static constexpr uint32_t kWindow = 1 << 18;

  constexpr uint32_t field(unsigned position) const { return (bits_ >> position) * kUnitBytes % kWindow; }

  uint64_t bits_;
};

}  // namespace lockstep::abi
