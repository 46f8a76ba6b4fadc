// A function's stretches as a graph, and its loops.
#pragma once

#include <vector>

#include "compiler/ptx/syntax.h"

namespace lockstep::profile {

using ptx::kNone;

struct Flow {
  struct Stretch {
    uint32_t first = 0, end = 0;
    /// These lead past any stretch that is only a jump.
    std::vector<uint32_t> successors{}, predecessors{};
    /// The innermost that holds it.
    uint32_t loop = kNone;
  };
  struct Loop {
    uint32_t header;
    uint32_t parent = kNone;
    /// Those of no inner loop.
    std::vector<uint32_t> stretches{};
  };

  explicit Flow(const ptx::Function& function);

  bool holds(uint32_t loop, uint32_t stretch) const;
  uint32_t loop_at(uint32_t position) const { return stretches[stretch_at[position]].loop; }

  std::vector<Stretch> stretches;
  /// For each instruction.
  std::vector<uint32_t> stretch_at;
  /// Each comes after all that lead to it, but for a loop's way back. A stretch that is only a jump is left out.
  std::vector<uint32_t> order;
  /// Inner ones first.
  std::vector<Loop> loops;
};

}  // namespace lockstep::profile
