#pragma once

#include <cstdint>

#include "abi/memory.h"

namespace lockstep::ptx {

/// How far apart a module's variables lie. By default they are packed, as on a GPU.
struct Spacing {
  /// The bytes left free before each global or constant variable.
  uint32_t data_gap = 0;
  /// Unless it is zero, a kernel's shared variable N is just past N + 1 times this, and dynamic shared memory comes
  /// last.
  uint32_t shared_stride = 0;
  /// Shared offsets are below this.
  uint32_t shared_window = abi::kSharedWindow;
};

}  // namespace lockstep::ptx
