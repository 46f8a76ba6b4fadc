#include "tools/profile/machine/machine_code.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "compiler/ptx/call_graph.h"
#include "gpu/time/speeds.h"
#include "tools/profile/machine/draft.h"
#include "tools/profile/machine/selection.h"

namespace lockstep::profile {
namespace {

using gpu::Operation;

/// These hold a branch, or wait.
bool halts(Operation operation) {
  using enum Operation;
  for (const Operation each : {DivideWide, FloatDivide, FloatReciprocal, FloatRoot, DoubleDivide, DoubleReciprocal,
                               DoubleRoot, DoubleInverseRoot, SharedFloatAtomic, Jump, Barrier, ClusterArrival,
                               RelaxedClusterArrival, Fence, TensorGroupEnd}) {
    if (operation == each) return true;
  }
  return false;
}

/// Of those around the stretch that are still loops once they are unrolled, or kNone.
uint32_t outermost_loop(const Draft& draft, uint32_t stretch) {
  uint32_t found = kNone;
  for (uint32_t loop = draft.flow.stretches[stretch].loop; loop != kNone; loop = draft.flow.loops[loop].parent) {
    const std::optional<LoopCounters::Count>& count = draft.counters.count(loop);
    if (!count || count->trips != draft.unrolling[loop]) found = loop;
  }
  return found;
}

}  // namespace

Draft::Draft(const ptx::Module& module, const ptx::Function& function)
    : module(module),
      function(function),
      flow(function),
      values(function, flow),
      counters(function, flow, values),
      additions(flow.stretches.size()),
      predicated_by(flow.stretches.size(), kNone),
      unrolling(flow.loops.size(), 1) {
  for (const ptx::Instruction& each : function.instructions) {
    const auto [operation, count] = select(function, each);
    steps.push_back({.operation = operation,
                     .role = halts(operation) ? Step::Role::Halt : Step::Role::Plain,
                     .count = count,
                     .latencies = operation == Operation::TensorGroup ? count : 1,
                     .site = each.line});
  }
}

double Draft::size_of(uint32_t stretch) const {
  const gpu::Speeds& speeds = gpu::speeds(gpu::h100());
  double size = 0;
  for (uint32_t position = flow.stretches[stretch].first; position < flow.stretches[stretch].end; ++position) {
    const double slots = speeds.of(steps[position].operation).slots;
    size += steps[position].count * (slots < 2 ? 1 : slots);
  }
  return size;
}

MachineCode::MachineCode(const ptx::Program& program, const ptx::KernelInterface& kernel) {
  const std::vector<ptx::CallNode> graph = ptx::call_graph(program.syntax(), program.function_of(kernel));
  // A function starts in the phase of one of its calls.
  std::vector<uint32_t> first_phases(graph.size());
  for (size_t index = graph.size(); index-- > 0;) {
    const ptx::Function& function = *graph[index].function;
    const uint32_t first = add(program.syntax(), function, first_phases[index]);
    const std::span<const Step> added = std::span(steps).subspan(first);
    for (const ptx::Call& call : graph[index].calls) {
      const auto step = std::ranges::lower_bound(added, function.instructions[call.position].line, {}, &Step::site);
      first_phases[call.callee] = step->phase;
    }
  }
  index_sites();
}

uint32_t MachineCode::add(const ptx::Module& module, const ptx::Function& function, uint32_t phase) {
  Draft draft(module, function);
  for (const auto pass : {price_routines, classify_accesses, promote_local_arrays, fuse_instructions, unroll_loops,
                          merge_accesses, predicate_branches})
    pass(draft);
  // A thread starts by reading its stack pointer and the descriptor of global memory.
  if (function.is_kernel && !draft.additions.empty())
    draft.additions[0].push_back({.operation = Operation::Add, .count = 2});
  if (draft.keeps_frame) local_bytes += function.frame_bytes;
  uint32_t last_loop = kNone;
  for (const uint32_t stretch : draft.flow.order) {
    if (const uint32_t loop = outermost_loop(draft, stretch); std::exchange(last_loop, loop) != loop) phase = phases++;
    for (uint32_t position = draft.flow.stretches[stretch].first; position < draft.flow.stretches[stretch].end;
         ++position) {
      draft.steps[position].phase = phase;
      if (draft.steps[position].operation == Operation::Barrier) phase = phases++;
    }
  }

  const uint32_t first_step = steps.size(), first_stretch = stretches.size();
  for (uint32_t position = 0; Step step : draft.steps) {
    const uint32_t stretch = draft.flow.stretch_at[position], guard = draft.predicated_by[stretch];
    step.stretch = first_stretch + stretch;
    if (step.stretch == stretches.size())
      stretches.push_back({static_cast<uint32_t>(steps.size()), 0, guard == kNone ? kNone : first_stretch + guard});
    if (position + 1 == draft.flow.stretches[stretch].end) {
      for (Step addition : draft.additions[stretch]) {
        std::tie(addition.site, addition.stretch, addition.phase) = std::tie(step.site, step.stretch, step.phase);
        steps.push_back(addition);
      }
    }
    step.first_register = registers.size();
    step.writes = draft.values.writes(position).size();
    step.reads = draft.values.reads(position).size();
    for (const std::span<const uint32_t> group : {draft.values.writes(position), draft.values.reads(position)}) {
      for (const uint32_t index : group) registers.push_back(register_count + index);
    }
    steps.push_back(step);
    stretches.back().end = steps.size();
    ++position;
  }
  register_count += draft.values.size();
  return first_step;
}

/// Inline assembly may have several instructions on a line, and then the first stands for all.
void MachineCode::index_sites() {
  if (steps.empty()) return;
  const auto [first, last] = std::ranges::minmax(steps | std::views::transform(&Step::site));
  first_site_ = first;
  places_.resize(last - first + 1);
  for (uint32_t index = steps.size(); index-- > 0;) {
    const Step& step = steps[index];
    Place& place = places_[step.site - first];
    if (stretches[step.stretch].first == index) place.stretch = step.stretch;
    if (step.operation >= Operation::Shared && step.operation <= Operation::Texture) place.access = index;
  }
}

}  // namespace lockstep::profile
