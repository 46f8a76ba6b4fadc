#include "tools/profile/machine/flow.h"

#include <algorithm>
#include <ranges>

#include "compiler/ptx/stretches.h"

namespace lockstep::profile {
namespace {

/// The positions at which a thread may go on after this one.
std::vector<uint32_t> positions_after(const ptx::Function& function, uint32_t position) {
  const ptx::Instruction& instruction = function.instructions[position];
  const std::string_view name = instruction.name();
  const bool jumps = name == "bra" || name == "brx";
  std::vector<uint32_t> next;
  if (instruction.guard != kNone || (!jumps && name != "ret" && name != "exit" && name != "trap"))
    next.push_back(position + 1);
  for (const ptx::Operand& operand : function.operands_in(instruction.operands)) {
    if (!jumps || operand.kind != ptx::OperandKind::Label) continue;
    const ptx::Label& label = function.labels[operand.index];
    if (label.kind == ptx::Label::Kind::Position) next.push_back(label.position);
    for (const ptx::Operand& target : function.operands_in(label.targets))
      next.push_back(function.labels[target.index].position);
  }
  return next;
}

void link(Flow& flow, const ptx::Function& function) {
  constexpr int kMostJumps = 4;
  const uint32_t size = function.instructions.size();
  const auto only_jumps = [&](uint32_t position) {
    return position < size && function.instructions[position].name() == "bra" &&
           function.instructions[position].guard == kNone;
  };
  for (Flow::Stretch& stretch : flow.stretches) {
    for (uint32_t position : positions_after(function, stretch.end - 1)) {
      for (int jumps = 0; jumps < kMostJumps && only_jumps(position); ++jumps)
        position = positions_after(function, position).front();
      if (position < size) stretch.successors.push_back(flow.stretch_at[position]);
    }
  }
}

void put_in_order(Flow& flow) {
  std::vector<bool> seen(flow.stretches.size());
  std::vector<std::pair<uint32_t, size_t>> path = {{0, 0}};
  seen[0] = true;
  while (!path.empty()) {
    auto& [stretch, next] = path.back();
    const std::vector<uint32_t>& successors = flow.stretches[stretch].successors;
    if (next == successors.size()) {
      flow.order.push_back(stretch);
      path.pop_back();
      continue;
    }
    // The last is taken first, so that the order follows the text where it can.
    const uint32_t successor = successors[successors.size() - ++next];
    flow.stretches[successor].predecessors.push_back(stretch);
    if (!seen[successor]) path.emplace_back(successor, 0);
    seen[successor] = true;
  }
  std::ranges::reverse(flow.order);
}

void find_loops(Flow& flow) {
  std::vector<uint32_t> ranks(flow.stretches.size());
  for (uint32_t rank = 0; const uint32_t stretch : flow.order) ranks[stretch] = rank++;
  for (const uint32_t header : flow.order | std::views::reverse) {
    std::vector<uint32_t> pending;
    const auto go_back_from = [&](uint32_t stretch) {
      std::ranges::copy_if(flow.stretches[stretch].predecessors, std::back_inserter(pending),
                           [&](uint32_t each) { return ranks[each] >= ranks[header]; });
    };
    go_back_from(header);
    if (pending.empty()) continue;
    const uint32_t loop = flow.loops.size();
    flow.loops.push_back({header});
    flow.stretches[header].loop = loop;
    while (!pending.empty()) {
      const uint32_t stretch = pending.back();
      pending.pop_back();
      uint32_t outermost = flow.stretches[stretch].loop;
      if (outermost == kNone) {
        flow.stretches[stretch].loop = loop;
        go_back_from(stretch);
        continue;
      }
      while (flow.loops[outermost].parent != kNone) outermost = flow.loops[outermost].parent;
      if (outermost == loop) continue;
      flow.loops[outermost].parent = loop;
      go_back_from(flow.loops[outermost].header);
    }
  }
  for (const uint32_t stretch : flow.order) {
    if (const uint32_t loop = flow.stretches[stretch].loop; loop != kNone)
      flow.loops[loop].stretches.push_back(stretch);
  }
}

}  // namespace

Flow::Flow(const ptx::Function& function) {
  const std::vector<bool> starts = ptx::stretch_starts(function);
  for (uint32_t position = 0; position < function.instructions.size(); ++position) {
    if (starts[position]) stretches.push_back({.first = position});
    stretches.back().end = position + 1;
    stretch_at.push_back(stretches.size() - 1);
  }
  if (stretches.empty()) return;
  link(*this, function);
  put_in_order(*this);
  find_loops(*this);
}

bool Flow::holds(uint32_t loop, uint32_t stretch) const {
  uint32_t each = stretches[stretch].loop;
  while (each != kNone && each != loop) each = loops[each].parent;
  return each != kNone;
}

}  // namespace lockstep::profile
