// The passes over loads, stores and atomics.
#include <algorithm>
#include <bit>

#include "tools/profile/machine/draft.h"
#include "tools/profile/machine/selection.h"

namespace lockstep::profile {
namespace {

using gpu::Operation;
using ptx::StateSpace;
using Terms = std::map<uint64_t, uint64_t>;

constexpr unsigned kWidestAccess = 16;

bool lies_in(const Draft& draft, const Linear& address, StateSpace space) {
  return std::ranges::any_of(address.terms, [&](const auto& term) {
    return term.first >= Linear::kVariable && draft.module.variables[term.first - Linear::kVariable].space == space;
  });
}

void classify_copy(const Draft& draft, uint32_t position, Step& step) {
  const ptx::Instruction& instruction = draft.instruction(position);
  if (instruction.has(".commit_group")) {
    step.role = Step::Role::CommitCopies;
  } else if (instruction.has(".wait_")) {
    step.role = Step::Role::AwaitCopies;
    step.period = draft.values.operands(position).empty() ? 0 : draft.values.operands(position)[0].value;
  } else if (instruction.has(".global")) {
    step.role = Step::Role::AsynchronousCopy;
    step.bypasses_l1 = !instruction.has(".ca");
    step.is_bulk = instruction.has(".bulk");
  }
}

void classify_atomic(const Draft& draft, uint32_t position, Step& step) {
  const ptx::Instruction& instruction = draft.instruction(position);
  const Values& values = draft.values;
  const ptx::Operand& operand = values.operands(position).back();
  const bool is_used =
      std::ranges::any_of(values.writes(position), [&](uint32_t index) { return !values[index].uses.empty(); });
  step.adds_reals = instruction.has(".f") || instruction.has(".bf");
  if (step.adds_reals || instruction.has(".cas") || instruction.has(".exch")) return;
  // The compiler sums a warp's integers for one address. Shared memory itself counts the lanes that add one.
  const bool counts = step.operation == Operation::SharedAtomic && instruction.has(".add") && !is_used &&
                      values.value_of(operand).is_constant() && values.value_of(operand).constant == 1;
  step.combines_lanes = counts || !values.any_in(*values.address_at(position), &Values::Register::varies);
}

/// The greatest power of two, up to the widest access, that divides it. The assembler aligns what it lays out.
uint64_t alignment_of(const Draft& draft, const Terms& terms, uint64_t constant = 0, int depth = 0) {
  constexpr int kDeepest = 3;
  constexpr size_t kMostDefinitions = 4;
  uint64_t bits = kWidestAccess | constant;
  for (const auto [unknown, multiple] : terms) {
    if (unknown >= Linear::kVariable) continue;
    const std::vector<uint32_t>& definitions = draft.values[unknown].definitions;
    uint64_t known =
        definitions.empty() || definitions.size() > kMostDefinitions || depth == kDeepest ? 1 : kWidestAccess;
    for (const uint32_t position : definitions) {
      if (known == 1) break;
      if (std::optional<Linear> value = draft.values.result_of(position)) {
        // A counter is as aligned as its start and its step.
        value->terms.erase(unknown);
        known = std::min(known, alignment_of(draft, value->terms, value->constant, depth + 1));
      } else if (draft.instruction(position).name() == "and") {
        const Linear mask = draft.values.value_of(draft.values.operands(position).back());
        known = mask.is_constant() ? std::min(known, mask.constant & -mask.constant) : 1;
      } else {
        known = 1;
      }
    }
    bits |= known * multiple;
  }
  return bits & -bits;
}

bool may_merge(const Draft& draft, uint32_t position) {
  const Operation operation = draft.steps[position].operation;
  const ptx::Instruction& instruction = draft.instruction(position);
  return (operation == Operation::Shared || operation == Operation::Local || operation == Operation::Constant) &&
         (instruction.name() == "ld" || instruction.name() == "st") && !instruction.has(".volatile") &&
         instruction.guard == kNone && draft.steps[position].count == 1;
}

void merge(Draft& draft, uint32_t position, unsigned merged_bytes) {
  Step& step = draft.steps[position];
  const unsigned bytes = access_bytes(draft.instruction(position));
  if (merged_bytes <= bytes) return;
  step.merged_bytes = merged_bytes;
  step.count = static_cast<float>(bytes) / merged_bytes;
}

/// With the same access in the next trips of an unrolled loop.
void merge_across_trips(Draft& draft, uint32_t position, Linear address) {
  const uint32_t loop = draft.flow.loop_at(position);
  if (loop == kNone || draft.flow.loops[loop].stretches.size() > 1) return;
  const unsigned bytes = access_bytes(draft.instruction(position));
  for (const auto [unknown, multiple] : address.terms) {
    const LoopCounters::Counter* const counter = draft.counters.counter(unknown);
    if (!counter || counter->loop != loop || !counter->step.is_constant()) continue;
    if (counter->step.constant * multiple != bytes || counter->start.terms.contains(unknown)) return;
    address.terms.erase(unknown);
    address.add(counter->start, multiple);
    const uint64_t run = std::bit_floor(uint64_t{draft.unrolling[loop]} * bytes);
    return merge(draft, position, std::min(alignment_of(draft, address.terms), run));
  }
}

/// Accesses of one kind and size, by the constant parts of addresses that are otherwise the same.
using Neighbours = std::multimap<uint64_t, uint32_t>;

void merge_neighbours(Draft& draft, const Neighbours& neighbours, unsigned bytes, unsigned alignment) {
  for (const auto [offset, position] : neighbours) {
    for (unsigned width = alignment; width > bytes && draft.steps[position].count == 1; width /= 2) {
      bool is_whole = true;
      for (uint64_t each = 0; each < width; each += bytes)
        is_whole &= neighbours.contains(offset / width * width + each);
      if (is_whole) merge(draft, position, width);
    }
  }
}

}  // namespace

void classify_accesses(Draft& draft) {
  std::map<Terms, uint32_t> bases;
  for (uint32_t position = 0; position < draft.steps.size(); ++position) {
    const ptx::Instruction& instruction = draft.instruction(position);
    Step& step = draft.steps[position];
    if (instruction.name() == "cp") classify_copy(draft, position, step);
    const ptx::Operand* const operand = draft.values.address_at(position);
    if (!operand || instruction.name() == "cp" || instruction.has(".param")) continue;
    const Linear address = draft.values.value_of(*operand);
    if (step.operation == Operation::Global && lies_in(draft, address, StateSpace::Shared))
      step.operation = Operation::Shared;
    if (step.operation == Operation::Global && lies_in(draft, address, StateSpace::Local))
      step.operation = Operation::Local;
    const bool is_atomic = instruction.name() == "atom" || instruction.name() == "red";
    const bool loads = !is_atomic && !draft.values.writes(position).empty();
    if (step.role == Step::Role::Plain) step.role = loads ? Step::Role::Load : Step::Role::Store;
    step.is_read_only =
        instruction.has(".nc") || step.operation == Operation::Constant || step.operation == Operation::Texture;
    step.is_gather = draft.values.any_in(*operand, &Values::Register::is_gathered);
    for (const std::string_view modifier : {".cg", ".cv", ".volatile", ".relaxed", ".acquire"})
      step.bypasses_l1 |= instruction.has(modifier);
    const uint32_t loop = draft.flow.loop_at(position);
    if (is_atomic) {
      classify_atomic(draft, position, step);
    } else if (loop == kNone || draft.counters.motion_of(*operand, loop) <= Motion::ConstantStep) {
      step.base = bases.try_emplace(address.terms, bases.size() + 1).first->second;
    }
    // An address that is known is an operand.
    if (step.operation == Operation::Constant && address.terms.size() == 1 &&
        lies_in(draft, address, StateSpace::Const))
      step = {.operation = Operation::Add, .count = 0.5, .site = step.site};
  }
}

void promote_local_arrays(Draft& draft) {
  std::vector<uint32_t> accesses, loops;
  for (uint32_t position = 0; position < draft.steps.size(); ++position) {
    if (draft.steps[position].operation != Operation::Local) continue;
    accesses.push_back(position);
    const ptx::Operand& address = *draft.values.address_at(position);
    for (const auto [unknown, multiple] : draft.values.value_of(address).terms) {
      if (unknown >= Linear::kVariable) continue;
      const LoopCounters::Counter* const counter = draft.counters.counter(unknown);
      if (counter && draft.counters.count(counter->loop) && draft.counters.count(counter->loop)->trips != 0) {
        loops.push_back(counter->loop);
      } else {
        draft.keeps_frame = true;
      }
    }
    Step& step = draft.steps[position];
    const unsigned bytes = std::max(4U, access_bytes(draft.instruction(position)));
    step.local_words = bytes / 4;
    if (draft.values.any_in(address, &Values::Register::varies))
      step.local_choices = std::clamp<uint32_t>(draft.function.frame_bytes / bytes, 1, UINT16_MAX);
  }
  constexpr uint32_t kMostRegisterBytes = 200 * 4;
  if (!accesses.empty() && draft.function.frame_bytes > kMostRegisterBytes) draft.keeps_frame = true;
  if (draft.keeps_frame) return;
  for (const uint32_t position : accesses)
    draft.steps[position] = {.operation = Operation::Add, .count = 0, .site = draft.steps[position].site};
  for (const uint32_t loop : loops) draft.unrolling[loop] = draft.counters.count(loop)->trips;
}

void merge_accesses(Draft& draft) {
  for (const Flow::Stretch& stretch : draft.flow.stretches) {
    std::map<std::tuple<Terms, Step::Role, unsigned, uint32_t>, Neighbours> groups;
    uint32_t barriers = 0;
    for (uint32_t position = stretch.first; position < stretch.end; ++position) {
      barriers += draft.steps[position].operation == Operation::Barrier;
      if (!may_merge(draft, position)) continue;
      const Linear address = draft.values.value_of(*draft.values.address_at(position));
      groups[{address.terms, draft.steps[position].role, access_bytes(draft.instruction(position)), barriers}].emplace(
          address.constant, position);
    }
    for (const auto& [key, neighbours] : groups) {
      const auto& [terms, role, bytes, phase] = key;
      merge_neighbours(draft, neighbours, bytes, alignment_of(draft, terms));
      for (const auto [offset, position] : neighbours) {
        if (barriers == 0 && draft.steps[position].count == 1) merge_across_trips(draft, position, {offset, terms});
      }
    }
  }
}

}  // namespace lockstep::profile
