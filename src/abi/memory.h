// How kernels address memory.
#pragma once

#include <cstdint>

namespace lockstep::abi {

/// The LLVM address space of an access in one thread's IR. Its pointer is always an `inttoptr`.
enum class Space : unsigned {
  Generic = 0,   ///< An i64 address, which may lie in the block's shared or the thread's local memory.
  Global = 1,    ///< An i64 address: see abi/zones.h.
  Shared = 3,    ///< An i32 offset into the block's shared memory.
  Constant = 4,  ///< An i64 address of bytes that do not change during the launch.
  Local = 5,     ///< An i32 offset into the thread's local memory.
  Param = 6,     ///< An i32 offset into the kernel's arguments.
  Scratch = 7,   ///< An i32 offset from the block's shared memory to a WarpScratch.
};

constexpr bool uses_offsets(Space space) {
  return space == Space::Shared || space == Space::Local || space == Space::Param || space == Space::Scratch;
}

/// The offset of the first shared variable, as on an H100.
inline constexpr uint32_t kSharedStart = 1024;

/// Shared offsets are below this.
inline constexpr uint32_t kSharedWindow = 228 * 1024;

/// For checking, objects lie far apart, so that an address outside one still tells which one it came from. Shared
/// array N is then at (N + 1) * kSharedSpacing plus the kDescribedBits of its offset on a GPU, and dynamic shared
/// memory is the last of them.
inline constexpr uint32_t kSharedSpacing = 1 << 20;
/// Those that a matrix descriptor keeps.
inline constexpr uint32_t kDescribedBits = 0x3fff0;
inline constexpr uint32_t kSpacedSharedWindow = 1 << 30;
inline constexpr uint32_t kVariableSpacing = 1 << 16;
/// The program's allocations are then where `address >> kSpacedRangeBits` is kSpacedRange.
inline constexpr unsigned kSpacedRangeBits = 44;
inline constexpr uint64_t kSpacedRange = 3;
/// A pointer into a local array then has the array's number above these bits.
inline constexpr unsigned kAddressBits = 48;
inline constexpr uint64_t kAddressMask = (uint64_t{1} << kAddressBits) - 1;

/// Kernels load whole vectors where only some lanes are active, so this many bytes on each side of every
/// allocation must be readable. See Variant::exact_loads for memory that is not ours.
inline constexpr uint32_t kReadablePadding = 4096;

/// Follows a launch's arguments. %envreg1 and %envreg2 hold its address, or 0 unless the launch is cooperative.
struct GridWorkspace {
  uint32_t bytes;  ///< Its own size, or 0 unless the launch is cooperative.
  uint32_t barrier;

  static constexpr uint32_t offset_after(uint32_t parameter_bytes) { return (parameter_bytes + 7) / 8 * 8; }
};

}  // namespace lockstep::abi
