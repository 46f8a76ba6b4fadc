#include "compiler/simd/analysis/survey.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/simd/analysis/barriers.h"
#include "compiler/simd/analysis/instructions.h"

namespace lockstep::simd {

using namespace llvm;

Survey survey(Function& kernel) {
  Survey found;
  bool observes = false;
  bool fences = false;
  for (Instruction& instruction : instructions(kernel)) {
    ++found.instructions;
    fences |= isa<FenceInst>(instruction);
    observes |= is_atomic(instruction) || instruction.isVolatile() || is_shared_service(instruction) ||
                reads_clock(instruction);
    if (const auto access = access_of(instruction)) {
      const bool local = access->space() == abi::Space::Local;
      found.needs_blocks |= access->space() == abi::Space::Shared || access->space() == abi::Space::Scratch;
      // Old code leans on a warp's lockstep and marks that with `volatile`.
      found.needs_warps |= instruction.isVolatile() && !local;
      found.has_local_atomics |= local && is_atomic(instruction);
    }
    found.needs_warps |= is_warp_sync(instruction) || is_named_barrier(instruction);
    const auto primitive = ir::primitive_of(&instruction);
    if (!primitive) continue;
    switch (*primitive) {
      case Primitive::Observe:
      case Primitive::Screen:
      case Primitive::Doubt:
      case Primitive::ActiveMask: found.needs_warps = true; break;
      case Primitive::Barrier:
      case Primitive::BarrierArrive: found.has_barriers = found.needs_blocks = true; break;
      case Primitive::SharedBase: found.needs_blocks = true; break;
      case Primitive::LocalBase: found.local_address_escapes = true; break;
      case Primitive::Sleep: observes = true; break;
      case Primitive::CallService: {
        const auto service = service_of(instruction);
        found.calls_services |= service != abi::Service::Trap && service != abi::Service::AssertFail;
        found.needs_warps |= service == abi::Service::Printf || service == abi::Service::LaunchChild;
        break;
      }
      default: break;
    }
  }
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(kernel, back_edges);
  found.has_loops = !back_edges.empty();
  found.may_poll = found.has_loops && (observes || fences);
  // Other old code puts a fence between the steps of a warp.
  found.needs_warps |= fences && found.needs_blocks;
  found.needs_blocks |= found.needs_warps;
  return found;
}

}  // namespace lockstep::simd
