#include "tools/profile/machine/routines.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "abi/routines.h"
#include "compiler/ptx/source_positions.h"
#include "gpu/time/speeds.h"
#include "tools/profile/machine/draft.h"

namespace lockstep::profile {
namespace {

using gpu::Operation;

/// Like all those for doubles, these branch to their rare cases, and so overlap with nothing.
constexpr auto kBranchingFloats =
    std::to_array<std::string_view>({"sinf", "cosf", "sincosf", "tanf", "powf", "atan2f"});

/// Whether the register is a power of two that a loop doubles or halves, give or take a constant. NVIDIA's compiler
/// sees a power of two only in a shift of a constant.
bool is_carried_power(const Draft& draft, const ptx::Operand& operand) {
  if (operand.kind != ptx::OperandKind::Register) return false;
  for (const auto [unknown, multiple] : draft.values.value_of(operand).terms) {
    if (unknown < Linear::kVariable && draft.values[unknown].definitions.size() > 1) return true;
  }
  return false;
}

void restore_remainder(Draft& draft, uint32_t position) {
  if (draft.instruction(position).name() != "and" || draft.flow.loop_at(position) == kNone) return;
  const std::span<const ptx::Operand> in = draft.values.operands(position).subspan(1);
  const auto is_mask = [&](const ptx::Operand& operand) {
    return is_carried_power(draft, operand) && !draft.values[operand.index].varies;
  };
  if (std::ranges::count(in, ptx::OperandKind::Register, &ptx::Operand::kind) == 2 && std::ranges::any_of(in, is_mask))
    draft.steps[position].operation = Operation::DivideUnsigned;
}

}  // namespace

std::optional<Routine> routine_of(const ptx::Module& module, const ptx::Function& function,
                                  const ptx::Instruction& instruction) {
  const std::vector<ptx::SourcePosition> positions = ptx::source_positions(module, function, instruction.location);
  for (const auto& [file, line, column] : positions | std::views::reverse) {
    if (file.starts_with(abi::kRoutineFolder)) return Routine{file.substr(abi::kRoutineFolder.size()), line};
  }
  return std::nullopt;
}

// The optimiser copies a call's instructions, mixes them with others and drops some. So each multiply-add that is left
// stands for its share of the call.
void price_routines(Draft& draft) {
  const gpu::Speeds& speeds = gpu::speeds(gpu::h100());
  std::vector<std::pair<uint32_t, Routine>> parts;
  // Fast math leaves none, and then the instructions are the GPU's own.
  std::set<std::string_view> with_multiply_adds;
  bool is_fast = false;
  for (uint32_t position = 0; position < draft.steps.size(); ++position) {
    const std::optional<Routine> routine = routine_of(draft.module, draft.function, draft.instruction(position));
    is_fast |=
        !routine && draft.steps[position].operation == Operation::Float && draft.instruction(position).has(".ftz");
    if (!routine) continue;
    if (routine->name == abi::kRemainderRoutine) restore_remainder(draft, position);
    parts.emplace_back(position, *routine);
    if (draft.instruction(position).name() == "fma") with_multiply_adds.insert(routine->name);
  }
  for (const auto& [position, routine] : parts) {
    const std::optional<gpu::RoutineCost> cost = gpu::routine_cost(routine.name);
    Step& step = draft.steps[position];
    if (!cost || !with_multiply_adds.contains(routine.name) || step.operation >= Operation::Shared) continue;
    if (draft.instruction(position).name() != "fma") {
      step = {.operation = Operation::Add, .count = 0, .site = step.site};
      continue;
    }
    const double share = 1.0 / std::max(routine.multiply_adds, 1U);
    if (is_fast && routine.name == "tanhf") {
      // Only NVIDIA's library takes the approximate instruction for this.
      step.operation = Operation::Special;
      step.count = step.latencies = share;
      continue;
    }
    const gpu::OperationCost& each = speeds.of(step.operation = cost->operation);
    step.count = share * cost->slots / std::max(each.slots, each.interval);
    step.latencies = share * cost->latency / each.latency;
    if (cost->operation == Operation::Double || std::ranges::count(kBranchingFloats, routine.name))
      step.role = Step::Role::Halt;
  }
}

}  // namespace lockstep::profile
