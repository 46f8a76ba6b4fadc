// One function on its way to machine code, and the passes that do to it what nvcc and its assembler would.
//
// Their rules are read off the output of CUDA 13.0 for small kernels. None is fitted to a time.
#pragma once

#include "tools/profile/machine/counters.h"
#include "tools/profile/machine/machine_code.h"

namespace lockstep::profile {

struct Draft {
  Draft(const ptx::Module& module, const ptx::Function& function);

  const ptx::Instruction& instruction(uint32_t position) const { return function.instructions[position]; }
  /// Its machine instructions, with a routine at about its length.
  double size_of(uint32_t stretch) const;

  const ptx::Module& module;
  const ptx::Function& function;
  const Flow flow;
  const Values values;
  const LoopCounters counters;

  /// One for each instruction.
  std::vector<Step> steps;
  /// For each stretch, what comes before its last instruction. These need no registers.
  std::vector<std::vector<Step>> additions;
  std::vector<uint32_t> predicated_by;
  /// For each loop, how many trips make one.
  std::vector<uint32_t> unrolling;
  bool keeps_frame = false;
};

// In the order in which they run.

/// Gives each call of the math library the cost that was measured of NVIDIA's.
void price_routines(Draft& draft);
/// Finds each access's space, what it may overlap and whether its lanes are combined.
void classify_accesses(Draft& draft);
/// A local array whose every index is known once its loops are unrolled lies in registers.
void promote_local_arrays(Draft& draft);
/// Drops what a machine instruction does by the way, such as a product that goes into a sum.
void fuse_instructions(Draft& draft);
/// Also folds the arithmetic of counters and addresses that unrolling makes needless.
void unroll_loops(Draft& draft);
/// Makes one access of neighbouring words in shared, local or constant memory, where it is known to be aligned.
void merge_accesses(Draft& draft);
void predicate_branches(Draft& draft);

}  // namespace lockstep::profile
