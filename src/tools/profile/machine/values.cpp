#include "tools/profile/machine/values.h"

#include <algorithm>
#include <array>
#include <utility>

#include "compiler/ptx/liveness.h"

namespace lockstep::profile {

using ptx::Instruction;
using ptx::Operand;
using ptx::OperandKind;

void Linear::add(const Linear& other, uint64_t factor) {
  constant += other.constant * factor;
  for (const auto& [unknown, multiple] : other.terms) {
    if ((terms[unknown] += multiple * factor) == 0) terms.erase(unknown);
  }
}

bool is_integer_arithmetic(const Instruction& instruction) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"mov", "cvt", "cvta", "add", "sub", "neg", "mul", "mad", "shl", "or"});
  return std::ranges::count(kNames, instruction.name()) && !instruction.has(".f") && !instruction.has(".bf") &&
         !instruction.has(".hi") && !instruction.has(".pred");
}

Values::Values(const ptx::Function& function, const Flow& flow)
    : function_(function), reads_(function.instructions.size()), writes_(function.instructions.size()) {
  const ptx::Liveness liveness(function);
  for (uint32_t position = 0; position < function.instructions.size(); ++position) {
    const size_t results = liveness.writes(position).empty() ? 0 : 1;
    collect(operands(position).first(results), writes_[position]);
    collect(operands(position).subspan(results), reads_[position]);
    if (const uint32_t guard = function.instructions[position].guard; guard != kNone)
      collect({&function.operands[guard], 1}, reads_[position]);
    for (const uint32_t index : writes(position)) registers_[index].definitions.push_back(position);
    for (const uint32_t index : reads(position)) registers_[index].uses.push_back(position);
  }
  for (uint32_t index = 0; index < size(); ++index) registers_[index].value.terms[index] = 1;

  // Variation goes once more round a loop in each pass. A few are enough for an estimate.
  constexpr int kMostPasses = 4, kMostTerms = 8;
  bool changed = true;
  for (int pass = 0; pass < kMostPasses && std::exchange(changed, false); ++pass) {
    for (const uint32_t stretch : flow.order) {
      for (uint32_t position = flow.stretches[stretch].first; position < flow.stretches[stretch].end; ++position) {
        changed |= spread_variation(position);
        if (pass > 0 || writes(position).size() != 1 || definition_of(writes(position)[0]) == kNone) continue;
        if (const auto result = result_of(position); result && result->terms.size() <= kMostTerms)
          registers_[writes(position)[0]].value = *result;
      }
    }
  }
}

void Values::collect(std::span<const Operand> operands, std::vector<uint32_t>& indices) {
  for (const Operand& operand : operands) {
    collect(function_.operands_in(operand.parts), indices);
    if (operand.kind != OperandKind::Register) continue;
    if (operand.index >= size()) registers_.resize(operand.index + 1);
    indices.push_back(operand.index);
  }
}

bool Values::spread_variation(uint32_t position) {
  const Instruction& instruction = function_.instructions[position];
  const std::string_view name = instruction.name();
  const bool is_argument = name == "ld" && instruction.has(".param");
  bool varies = name == "atom" || name == "call" || instruction.has(".local") || (is_argument && !function_.is_kernel);
  bool is_gathered = false;
  for (const Operand& operand : operands(position)) {
    varies |=
        operand.kind == OperandKind::Special && (operand.text.starts_with("%tid") || operand.text.starts_with("%lane"));
  }
  for (const uint32_t index : reads(position)) {
    varies |= registers_[index].varies;
    is_gathered |= registers_[index].is_gathered;
  }
  is_gathered |= varies && name == "ld" && instruction.has(".global");
  bool changed = false;
  for (const uint32_t index : writes(position)) {
    Register& result = registers_[index];
    changed |= varies > result.varies || is_gathered > result.is_gathered;
    result.varies |= varies;
    result.is_gathered |= is_gathered;
  }
  return changed;
}

Linear Values::value_of(const Operand& operand) const {
  Linear value = {operand.value};
  if (operand.kind == OperandKind::Register) return registers_[operand.index].value;
  if (operand.kind == OperandKind::Variable) value.terms[Linear::kVariable + operand.index] = 1;
  if (operand.kind == OperandKind::Address && operand.parts.count > 0)
    value.add(value_of(function_.operands[operand.parts.first]));
  return value;
}

std::optional<Linear> Values::result_of(uint32_t position) const {
  const Instruction& instruction = function_.instructions[position];
  if (!is_integer_arithmetic(instruction) || instruction.guard != kNone || writes(position).size() != 1)
    return std::nullopt;
  std::array<Linear, 3> in;
  for (size_t count = 0; const Operand& operand : operands(position).subspan(1)) {
    if (operand.kind > OperandKind::Variable || count == in.size()) return std::nullopt;
    in[count++] = value_of(operand);
  }
  auto& [a, b, sum] = in;
  const std::string_view name = instruction.name();
  if (name == "mul" || name == "mad") {
    if (a.is_constant()) std::swap(a, b);
    if (!b.is_constant()) return std::nullopt;
    sum.add(a, b.constant);
  } else if (name == "shl") {
    if (!b.is_constant()) return std::nullopt;
    sum.add(a, uint64_t{1} << b.constant % 64);
  } else {
    // clang writes `or` for a sum whose terms have no bit in common, as most sums in an index into a tile do.
    sum.add(a, name == "neg" ? -1 : 1);
    sum.add(b, name == "sub" ? -1 : 1);
  }
  return sum;
}

const Operand* Values::address_at(uint32_t position) const {
  const std::span<const Operand> all = operands(position);
  const auto found = std::ranges::find(all, OperandKind::Address, &Operand::kind);
  return found == all.end() ? nullptr : &*found;
}

bool Values::any_in(const Operand& operand, bool Register::* property) const {
  return (operand.kind == OperandKind::Register && registers_[operand.index].*property) ||
         std::ranges::any_of(function_.operands_in(operand.parts),
                             [&](const Operand& part) { return any_in(part, property); });
}

uint32_t Values::definition_of(uint32_t index) const {
  const std::vector<uint32_t>& definitions = registers_[index].definitions;
  return definitions.size() == 1 ? definitions.front() : kNone;
}

}  // namespace lockstep::profile
