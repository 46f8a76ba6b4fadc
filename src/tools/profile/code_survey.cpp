#include "tools/profile/code_survey.h"

#include <algorithm>

#include "compiler/ptx/call_graph.h"
#include "compiler/ptx/liveness.h"
#include "tools/profile/machine/routines.h"

namespace lockstep::profile {
namespace {

/// The axes of the indices and of the block's size that a value is made of.
struct Indices {
  unsigned thread = 0, block = 0, size = 0;

  Indices operator|(const Indices& other) const {
    return {thread | other.thread, block | other.block, size | other.size};
  }
  bool operator==(const Indices&) const = default;
};

Indices named_by(const ptx::Function& function, const ptx::Instruction& instruction) {
  Indices named;
  for (const ptx::Operand& operand : function.operands_in(instruction.operands)) {
    if (operand.kind != ptx::OperandKind::Special) continue;
    const unsigned axis = operand.text.ends_with(".x") ? 1 : operand.text.ends_with(".y") ? 2 : 4;
    if (operand.text.starts_with("%tid")) named.thread |= axis;
    if (operand.text.starts_with("%ctaid")) named.block |= axis;
    if (operand.text.starts_with("%ntid")) named.size |= axis;
  }
  return named;
}

/// A few words, such as a flag or a sum, are the same for any block. More may be a tile.
constexpr uint32_t kSharedScalarBytes = 16;

}  // namespace

CodeSurvey::CodeSurvey(const ptx::Program& program, const ptx::KernelInterface& kernel)
    : is_tied_to_block_(kernel.required_block || kernel.static_shared_bytes > kSharedScalarBytes) {
  for (const ptx::CallNode& node : ptx::call_graph(program.syntax(), program.function_of(kernel))) {
    follow_indices(*node.function);
    note_doubles(program.syntax(), *node.function);
  }
}

bool CodeSurvey::fixes_block_size(const abi::Dim3& block) const {
  const unsigned axes = 1U | (block.y > 1) << 1 | (block.z > 1) << 2;
  return is_tied_to_block_ || (axes & ~scaled_axes_) != 0 || (axes & unscaled_axes_) != 0;
}

void CodeSurvey::follow_indices(const ptx::Function& function) {
  const ptx::Liveness registers(function);
  std::vector<Indices> made_of(registers.declared().size());
  // The second round takes in what loops carry.
  for (int round = 0; round < 2; ++round) {
    for (uint32_t position = 0; position < function.instructions.size(); ++position) {
      const ptx::Instruction& instruction = function.instructions[position];
      const std::string_view name = instruction.name();
      if (name == "ld" || name == "atom" || name == "setp") continue;
      Indices result = named_by(function, instruction);
      read_block_axes_ |= result.block;
      std::span<const uint32_t> sources = registers.reads(position);
      if ((name == "mul" || name == "mad") && sources.size() >= 2) {
        const Indices a = made_of[sources[0]], b = made_of[sources[1]];
        // With a constant factor, a `mad` has only two registers, and the second is no factor.
        const bool is_product = name == "mul" || sources.size() > 2 ||
                                function.operands_in(instruction.operands).back().kind != ptx::OperandKind::Register;
        if (is_product && ((a.block && b.size) || (a.size && b.block))) {
          scaled_axes_ |= (a | b).size;
          result = {a.thread | b.thread, 0, 0};
          sources = sources.subspan(2);
        }
      }
      for (const uint32_t source : sources) result = result | made_of[source];
      for (const uint32_t target : registers.writes(position)) {
        made_of[target] = made_of[target] | result;
        unscaled_axes_ |= result.thread & result.block;
      }
    }
  }
}

void CodeSurvey::note_doubles(const ptx::Module& module, const ptx::Function& function) {
  for (const ptx::Instruction& instruction : function.instructions) {
    // Some of our routines for floats use doubles, where NVIDIA's do not.
    if (routine_of(module, function, instruction)) continue;
    const std::string_view name = instruction.name(), opcode = instruction.opcode;
    widens_ |= name == "cvt" && opcode.ends_with(".f64.f32");
    narrows_ |= name == "cvt" && opcode.ends_with(".f32.f64");
    // clang's accesses have no types, so any of 64 bits may be of a double.
    const bool is_elsewhere = std::ranges::any_of(std::array{".local", ".param", ".shared", ".const"},
                                                  [&](const char* space) { return instruction.has(space); });
    if (is_elsewhere || !opcode.ends_with("64")) continue;
    loads_doubles_ |= name == "ld";
    stores_doubles_ |= name == "st" || ((name == "atom" || name == "red") && opcode.ends_with(".f64"));
  }
}

}  // namespace lockstep::profile
