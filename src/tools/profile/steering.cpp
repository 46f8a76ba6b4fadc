#include "tools/profile/steering.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "compiler/ptx/syntax.h"

namespace lockstep::profile {
namespace {

using ptx::Instruction;
using ptx::Operand;
using ptx::OperandKind;

/// Follows registers back from where they steer, whatever the order of the instructions.
class Slice {
 public:
  Slice(const ptx::Module& module, const ptx::Function& kernel) : module_(module), kernel_(kernel) {
    for (const Instruction& instruction : kernel.instructions) {
      if (has_result(instruction)) note_writer(operands_of(instruction).front(), instruction);
      add_roots(instruction);
    }
    while (is_known && !waiting_.empty()) {
      const uint32_t index = waiting_.back();
      waiting_.pop_back();
      for (const Instruction* writer : writers_[index]) add_inputs(*writer);
    }
  }

  bool is_known = true;
  /// Their offsets.
  std::set<uint64_t> parameters;

 private:
  std::span<const Operand> operands_of(const Instruction& instruction) const {
    return kernel_.operands_in(instruction.operands);
  }

  bool has_result(const Instruction& instruction) const {
    return instruction.operands.count != 0 && operands_of(instruction).front().kind != OperandKind::Address &&
           instruction.name() != "brx";
  }

  bool touches_memory(const Instruction& instruction) const {
    return std::ranges::count(operands_of(instruction), OperandKind::Address, &Operand::kind) != 0 &&
           !instruction.has(".param");
  }

  void note_writer(const Operand& result, const Instruction& instruction) {
    if (result.kind == OperandKind::Register) writers_[result.index].push_back(&instruction);
    for (const Operand& part : kernel_.operands_in(result.parts)) note_writer(part, instruction);
  }

  void add_roots(const Instruction& instruction) {
    const std::string_view name = instruction.name();
    const std::span<const Operand> operands = operands_of(instruction);
    if (instruction.guard != ptx::kNone && (touches_memory(instruction) || !has_result(instruction) || name == "bra"))
      add(kernel_.operands[instruction.guard]);
    // A tensor map is data.
    is_known &= !instruction.has(".tensor");
    if (name == "call") {
      is_known &= std::ranges::any_of(operands, [&](const Operand& callee) {
        return callee.kind == OperandKind::Function && !module_.functions[module_.resolve_alias(callee.index)].defined;
      });
    } else if (name == "brx" || instruction.has(".cc")) {
      // A carry goes to another instruction by no register.
      for (const Operand& operand : operands) add(operand);
    } else if (touches_memory(instruction)) {
      // Other instructions also take sizes and strides.
      const bool is_plain = name == "ld" || name == "st" || name == "atom" || name == "red";
      for (const Operand& operand : operands.subspan(has_result(instruction))) {
        if (operand.kind == OperandKind::Address || (!is_plain && operand.kind != OperandKind::Vector)) add(operand);
      }
    }
  }

  void add_inputs(const Instruction& writer) {
    is_known &= !touches_memory(writer) && writer.name() != "call" && !writer.has(".red");
    if (writer.guard != ptx::kNone) add(kernel_.operands[writer.guard]);
    for (const Operand& operand : operands_of(writer).subspan(1)) add(operand);
  }

  void add(const Operand& operand) {
    for (const Operand& part : kernel_.operands_in(operand.parts)) add(part);
    if (operand.kind == OperandKind::Register) {
      if (seen_.insert(operand.index).second) waiting_.push_back(operand.index);
    } else if (operand.kind == OperandKind::Special) {
      is_known &= !operand.text.starts_with("%clock") && !operand.text.starts_with("%globaltimer");
    } else if (operand.kind == OperandKind::Variable) {
      const ptx::Variable& variable = module_.variables[operand.index];
      if (variable.kernel_parameter) parameters.insert(variable.offset);
      is_known &= variable.kernel_parameter || variable.space != ptx::StateSpace::Param;
    }
  }

  const ptx::Module& module_;
  const ptx::Function& kernel_;
  std::unordered_map<uint32_t, std::vector<const Instruction*>> writers_;
  std::unordered_set<uint32_t> seen_;
  std::vector<uint32_t> waiting_;
};

}  // namespace

std::optional<std::vector<ptx::Parameter>> steering_parameters(const ptx::Program& program,
                                                               const ptx::KernelInterface& kernel) {
  const Slice slice(program.syntax(), program.function_of(kernel));
  if (!slice.is_known) return std::nullopt;
  std::vector<ptx::Parameter> steering = kernel.parameters;
  std::erase_if(steering, [&](const ptx::Parameter& each) { return !slice.parameters.contains(each.offset); });
  return steering;
}

}  // namespace lockstep::profile
