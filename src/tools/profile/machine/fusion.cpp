#include <algorithm>
#include <ranges>
#include <set>

#include "tools/profile/machine/draft.h"
#include "tools/profile/machine/selection.h"

namespace lockstep::profile {
namespace {

using gpu::Operation;

std::span<const uint32_t> uses_of(const Draft& draft, uint32_t position) {
  const std::span<const uint32_t> results = draft.values.writes(position);
  return results.size() == 1 ? std::span(draft.values[results[0]].uses) : std::span<const uint32_t>();
}

/// An address in shared, local or constant memory has 32 bits. One of an array that lies in registers is not needed.
void narrow_addresses(Draft& draft) {
  enum class Need { Nothing, LowWord, All };
  std::vector<Need> needs(draft.steps.size());
  const auto need_at = [&](uint32_t use, uint32_t index) {
    const Step& step = draft.steps[use];
    const ptx::Operand* const address = draft.values.address_at(use);
    if (!address) return is_integer_arithmetic(draft.instruction(use)) ? needs[use] : Need::All;
    if (address->parts.count == 0 || draft.function.operands[address->parts.first].index != index ||
        draft.instruction(use).has(".param"))
      return Need::All;
    if (step.count == 0) return Need::Nothing;
    return step.operation == Operation::Global || step.operation == Operation::GlobalAtomic ? Need::All : Need::LowWord;
  };
  // The second pass takes in what goes round a loop.
  for (int pass = 0; pass < 2; ++pass) {
    for (const uint32_t stretch : draft.flow.order | std::views::reverse) {
      for (uint32_t position = draft.flow.stretches[stretch].end; position-- > draft.flow.stretches[stretch].first;) {
        if (draft.values.writes(position).size() != 1) needs[position] = Need::All;
        for (const uint32_t use : uses_of(draft, position))
          needs[position] = std::max(needs[position], need_at(use, draft.values.writes(position)[0]));
      }
    }
  }
  for (uint32_t position = 0; position < draft.steps.size(); ++position) {
    if (!is_integer_arithmetic(draft.instruction(position)) || needs[position] == Need::All) continue;
    draft.steps[position].count = std::min(draft.steps[position].count, needs[position] == Need::Nothing ? 0.F : 1.F);
  }
}

bool adds(const ptx::Instruction& instruction) {
  const std::string_view name = instruction.name();
  return is_integer_arithmetic(instruction) && (name == "add" || name == "sub" || name == "or");
}

bool is_logic(const ptx::Instruction& instruction) {
  const std::string_view name = instruction.name();
  return name == "and" || name == "or" || name == "xor" || name == "not";
}

/// Integer instructions take three operands: a scaled or a third term in a sum, and any logic of three.
void absorb_operands(Draft& draft) {
  std::vector<bool> is_full(draft.steps.size());
  for (uint32_t position = 0; position < draft.steps.size(); ++position) {
    const ptx::Instruction& instruction = draft.instruction(position);
    const std::span<const uint32_t> uses = uses_of(draft, position);
    if (uses.empty() || is_full[position] || draft.values.definition_of(draft.values.writes(position)[0]) == kNone)
      continue;
    const bool scales = is_integer_arithmetic(instruction) &&
                        (instruction.name() == "mul" || instruction.name() == "shl") &&
                        draft.values.result_of(position);
    const auto takes_it = [&](uint32_t use) {
      if (is_full[use] || draft.flow.loop_at(use) != draft.flow.loop_at(position)) return false;
      if (is_logic(instruction)) return uses.size() == 1 && is_logic(draft.instruction(use));
      return adds(draft.instruction(use)) && (scales || (uses.size() == 1 && adds(instruction)));
    };
    if (!std::ranges::all_of(uses, takes_it)) continue;
    draft.steps[position].count = 0;
    for (const uint32_t use : uses) {
      is_full[use] = true;
      if (instruction.has(".wide")) draft.steps[use].count = std::min(draft.steps[use].count, 1.F);
    }
  }
}

/// Most of a division goes to the divisor's reciprocal, which is made once.
void share_reciprocals(Draft& draft) {
  std::set<uint32_t> divisors;
  for (uint32_t position = 0; Step& step : draft.steps) {
    const uint32_t here = position++, loop = draft.flow.loop_at(here);
    if (step.operation != Operation::DivideSigned && step.operation != Operation::DivideUnsigned) continue;
    // A remainder that clang has made a mask of has another divisor in each trip.
    if (draft.instruction(here).name() == "and") continue;
    const ptx::Operand& divisor = draft.values.operands(here).back();
    if (divisor.kind != ptx::OperandKind::Register || !divisors.insert(divisor.index).second ||
        (loop != kNone && draft.counters.motion_of(divisor, loop) == Motion::Fixed))
      step.operation =
          step.operation == Operation::DivideSigned ? Operation::DivideSignedAgain : Operation::DivideUnsignedAgain;
  }
}

void mark_comparisons(Draft& draft) {
  for (uint32_t position = 0; position < draft.steps.size(); ++position) {
    const auto jumps = [&](uint32_t use) { return draft.steps[use].operation == Operation::Jump; };
    if (draft.steps[position].operation == Operation::Logic && std::ranges::any_of(uses_of(draft, position), jumps))
      draft.steps[position].operation = Operation::Compare;
  }
}

}  // namespace

void fuse_instructions(Draft& draft) {
  narrow_addresses(draft);
  absorb_operands(draft);
  share_reciprocals(draft);
  mark_comparisons(draft);
}

}  // namespace lockstep::profile
