// A bulk copy, as kernels hand it to the host's code and to observers. What is refused was measured on an H200.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include "abi/primitives.h"
#include "abi/tensor_map.h"

namespace lockstep::abi {

/// A copy moves whole units, from and to multiples of this.
inline constexpr uint32_t kBulkUnit = 16;

enum class BulkReduction : uint16_t { None, Add, Min, Max, Increment, Decrement, And, Or, Xor };

/// What its instruction says of it. It travels as one integer.
struct BulkCopy {
  enum Route : uint16_t { Load, Store, WithinCluster, Prefetch };

  Route route : 2;
  BulkReduction reduction : 4 = BulkReduction::None;
  /// The TensorElement of a reduction that has no map.
  uint16_t element : 4 = 0;
  /// Only with a map.
  uint16_t rank : 3 = 0, is_im2col : 1 = 0;
  /// It is a multicast's second or a later one, for which a GPU reads nothing.
  uint16_t repeats : 1 = 0;
  uint16_t spare : 1 = 0;
};

struct TensorCopy {
  std::array<int32_t, TensorMap::kMaxRank> coordinates;
  /// See TensorMap::corner_bits.
  uint16_t offsets;
  BulkCopy how;

  static TensorCopy from(uint64_t first, uint64_t second, uint64_t third) {
    return std::bit_cast<TensorCopy>(std::array{first, second, third});
  }
};

/// Why a GPU ends a kernel at a copy.
struct CopyFault {
  FaultKind kind;
  const char* what;
  const char* advice;
};

constexpr std::optional<CopyFault> fault_of_bulk_copy(uint64_t to, uint64_t from) {
  if ((to | from) % kBulkUnit == 0) return std::nullopt;
  return CopyFault{FaultKind::MisalignedAddress, "misaligned address in a bulk copy",
                   "both addresses must be multiples of 16 bytes"};
}

/// For the address of the map itself.
constexpr std::optional<CopyFault> fault_of_map(uint64_t address, bool is_shared_or_local) {
  if (is_shared_or_local) {
    return CopyFault{FaultKind::IllegalAddress, "use of a tensor map in local or shared memory",
                     "declare the kernel's parameter `const __grid_constant__` and pass it on by reference, or keep "
                     "the map in constant or global memory"};
  }
  if (address % TensorMap::kAlignment == 0) return std::nullopt;
  return CopyFault{FaultKind::MisalignedAddress, "misaligned tensor map", "it must lie at a multiple of 64 bytes"};
}

constexpr bool can_reduce(BulkReduction reduction, TensorElement element) {
  using enum TensorElement;
  if (element == U8 || element == U16) return reduction == BulkReduction::None;
  switch (reduction) {
    case BulkReduction::None: return true;
    case BulkReduction::Add: return element != S64;
    case BulkReduction::Min:
    case BulkReduction::Max: return is_integer(element) || bytes_of(element) == 2;
    case BulkReduction::Increment:
    case BulkReduction::Decrement: return element == U32;
    case BulkReduction::And:
    case BulkReduction::Or:
    case BulkReduction::Xor: break;
  }
  return is_integer(element) && element != S64;
}

}  // namespace lockstep::abi
