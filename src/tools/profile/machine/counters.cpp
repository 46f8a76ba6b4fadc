#include "tools/profile/machine/counters.h"

#include <algorithm>
#include <cstdlib>

namespace lockstep::profile {

using ptx::Operand;
using ptx::OperandKind;

LoopCounters::LoopCounters(const ptx::Function& function, const Flow& flow, const Values& values)
    : function_(function),
      flow_(flow),
      values_(values),
      motions_(function.instructions.size(), Motion::Irregular),
      exits_(flow.loops.size()) {
  for (const uint32_t stretch : flow.order) {
    for (const uint32_t successor : flow.stretches[stretch].successors) {
      for (uint32_t loop = flow.stretches[stretch].loop; loop != kNone && !flow.holds(loop, successor);
           loop = flow.loops[loop].parent)
        exits_[loop].push_back(stretch);
    }
  }
  for (uint32_t loop = 0; loop < flow.loops.size(); ++loop) {
    const auto for_each_position = [&](auto action) {
      for (const uint32_t stretch : flow.loops[loop].stretches) {
        for (uint32_t position = flow.stretches[stretch].first; position < flow.stretches[stretch].end; ++position)
          action(position);
      }
    };
    for_each_position([&](uint32_t position) { find_counter(position, loop); });
    for_each_position([&](uint32_t position) { motions_[position] = find_motion(position, loop); });
    counts_.push_back(find_count(loop));
  }
}

const LoopCounters::Counter* LoopCounters::counter(uint64_t unknown) const {
  const auto found = counters_.find(unknown);
  return found == counters_.end() ? nullptr : &found->second;
}

bool LoopCounters::is_fixed(uint64_t unknown, uint32_t loop) const {
  return unknown >= Linear::kVariable || std::ranges::none_of(values_[unknown].definitions, [&](uint32_t position) {
           return flow_.holds(loop, flow_.stretch_at[position]);
         });
}

void LoopCounters::find_counter(uint32_t position, uint32_t loop) {
  if (values_.writes(position).size() != 1) return;
  const uint32_t index = values_.writes(position)[0];
  const std::vector<uint32_t>& definitions = values_[index].definitions;
  if (definitions.size() != 2) return;
  const uint32_t other = definitions[definitions[0] == position];
  std::optional<Linear> step = values_.result_of(position);
  if (!step || step->factor_of(index) != 1 || flow_.holds(loop, flow_.stretch_at[other])) return;
  step->terms.erase(index);
  if (std::ranges::all_of(step->terms, [&](const auto& term) { return is_fixed(term.first, loop); }))
    counters_[index] = {loop, values_.result_of(other).value_or(values_[index].value), *step};
}

Motion LoopCounters::motion_of(const Operand& operand, uint32_t loop) const {
  if (operand.kind != OperandKind::Register) {
    Motion motion = Motion::Fixed;
    for (const Operand& part : function_.operands_in(operand.parts)) motion = std::max(motion, motion_of(part, loop));
    return motion;
  }
  if (const Counter* const found = counter(operand.index); found && found->loop == loop)
    return found->step.is_constant() ? Motion::ConstantStep : Motion::VariableStep;
  if (is_fixed(operand.index, loop)) return Motion::Fixed;
  const uint32_t definition = values_.definition_of(operand.index);
  return definition != kNone && flow_.loop_at(definition) == loop ? motions_[definition] : Motion::Irregular;
}

Motion LoopCounters::find_motion(uint32_t position, uint32_t loop) const {
  const ptx::Instruction& instruction = function_.instructions[position];
  if (instruction.name() == "ld" && instruction.has(".param") && function_.is_kernel)
    return motion_of(*values_.address_at(position), loop) == Motion::Fixed ? Motion::Fixed : Motion::Irregular;
  if (!is_integer_arithmetic(instruction) || values_.writes(position).size() != 1) return Motion::Irregular;
  const std::span<const Operand> in = values_.operands(position).subspan(1);
  Motion motion = Motion::Fixed;
  for (const Operand& operand : in) motion = std::max(motion, motion_of(operand, loop));
  if (motion == Motion::Fixed || values_.result_of(position)) return motion;
  if (instruction.name() != "mul" && instruction.name() != "mad") return Motion::Irregular;
  const bool first_moves = motion_of(in[0], loop) != Motion::Fixed,
             second_moves = motion_of(in[1], loop) != Motion::Fixed;
  if (first_moves && second_moves) return Motion::Irregular;
  return first_moves || second_moves ? std::max(motion, Motion::VariableStep) : motion;
}

std::optional<LoopCounters::Count> LoopCounters::find_count(uint32_t loop) const {
  if (exits_[loop].size() != 1 || flow_.stretches[exits_[loop][0]].loop != loop) return std::nullopt;
  const uint32_t jump = flow_.stretches[exits_[loop][0]].end - 1, guard = function_.instructions[jump].guard;
  if (guard == kNone) return std::nullopt;
  const uint32_t comparison = values_.definition_of(function_.operands[guard].index);
  if (comparison == kNone || function_.instructions[comparison].name() != "setp" ||
      values_.operands(comparison).size() != 3)
    return std::nullopt;
  const std::span<const Operand> sides = values_.operands(comparison).subspan(1);
  const auto [calmer, motion] = std::minmax({motion_of(sides[0], loop), motion_of(sides[1], loop)});
  if (calmer != Motion::Fixed || motion == Motion::Fixed || motion == Motion::Irregular) return std::nullopt;
  Linear difference = values_.value_of(sides[0]);
  difference.add(values_.value_of(sides[1]), -1);
  return Count{comparison, jump, motion, trips_until(difference, loop)};
}

/// Until it gets to zero.
uint64_t LoopCounters::trips_until(Linear difference, uint32_t loop) const {
  for (const auto [unknown, multiple] : difference.terms) {
    const Counter* const found = counter(unknown);
    if (!found || found->loop != loop || !found->step.is_constant()) continue;
    difference.terms.erase(unknown);
    difference.add(found->start, multiple);
    const int64_t distance = static_cast<int32_t>(difference.constant),
                  step = static_cast<int32_t>(found->step.constant * multiple);
    if (!difference.is_constant() || step == 0) return 0;
    // It may be one short, where the comparison sees the counter before its step.
    return std::max<uint64_t>(1, (std::abs(distance) + std::abs(step) - 1) / std::abs(step));
  }
  return 0;
}

}  // namespace lockstep::profile
