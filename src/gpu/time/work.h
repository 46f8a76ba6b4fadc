// What a launch asks of a GPU. The profiler counts it, and `estimate` turns it into a time.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "abi/dim3.h"

namespace lockstep::gpu {

/// The kinds of machine instruction, by the unit that carries them out.
enum class Unit { Float, Integer, Double, Special, Tensor, Memory, Other };
inline constexpr size_t kUnits = static_cast<size_t>(Unit::Other) + 1;

/// What one source line asks for, over the whole grid.
struct LineWork {
  /// In the numbering of whoever counted.
  uint32_t line = 0;
  /// By warp and by Unit, as the GPU's compiler would leave them.
  std::array<double, kUnits> instructions{};
  double shared_wavefronts = 0, global_sectors = 0;
};

/// What a launch touches of one allocation.
struct BufferWork {
  /// Tells it from the others, from launch to launch.
  uint64_t id = 0;
  double bytes = 0;
  /// The share of those bytes that L2 holds when the launch starts.
  double cached = 0;
};

struct LaunchWork {
  abi::Dim3 grid, block;
  uint32_t registers_per_thread = 32;
  /// Static and dynamic together.
  uint64_t shared_bytes = 0;
  std::vector<LineWork> lines;
  std::vector<BufferWork> buffers;
};

}  // namespace lockstep::gpu
