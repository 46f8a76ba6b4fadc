#include "compiler/lift/shared_pointers.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace lockstep::lift {
namespace {

using ptx::OperandKind;

/// A difference is Doubtful, since adding it to a pointer may cancel that.
enum class Kind : uint8_t { Unset, Number, Pointer, Doubtful };

Kind either(Kind a, Kind b) { return a == Kind::Unset || a == b ? b : b == Kind::Unset ? a : Kind::Doubtful; }

Kind sum(Kind a, Kind b) {
  if (a == Kind::Unset || b == Kind::Unset) return Kind::Unset;
  return a == Kind::Number ? b : b == Kind::Number ? a : Kind::Doubtful;
}

bool makes_pointer(const ptx::Instruction& instruction) { return instruction.opcode.starts_with("cvta.shared"); }

}  // namespace

std::set<uint32_t> find_shared_pointers(const ptx::Function& function) {
  if (std::ranges::none_of(function.instructions, makes_pointer)) return {};
  std::unordered_map<uint32_t, Kind> kinds;
  bool has_changed = true;
  const auto assign = [&](const ptx::Operand& target, Kind kind) {
    if (target.kind != OperandKind::Register) return;
    Kind& known = kinds[target.index];
    has_changed |= either(known, kind) != known;
    known = either(known, kind);
  };
  for (const ptx::Operand& parameter : function.operands_in(function.signature.parameters))
    assign(parameter, Kind::Doubtful);
  while (std::exchange(has_changed, false)) {
    for (const ptx::Instruction& instruction : function.instructions) {
      const std::span operands = function.operands_in(instruction.operands);
      if (operands.empty()) continue;
      const auto source = [&](size_t at) {
        return at < operands.size() && operands[at].kind == OperandKind::Register ? kinds[operands[at].index]
                                                                                  : Kind::Number;
      };
      const std::string_view name = instruction.name();
      Kind kind = makes_pointer(instruction) ? Kind::Pointer : Kind::Number;
      if (name == "mov" || name == "cvt") kind = source(1);
      if (name == "add") kind = sum(source(1), source(2));
      if (name == "mad") kind = source(3);
      if (name == "selp") kind = either(source(1), source(2));
      if (name == "sub" || name == "neg" || name == "not") kind = Kind::Doubtful;
      assign(operands[0], kind);
      if (operands[0].kind == OperandKind::Address) continue;
      for (const ptx::Operand& part : function.operands_in(operands[0].parts)) assign(part, Kind::Number);
    }
  }
  std::set<uint32_t> pointers;
  for (const auto [index, kind] : kinds) {
    if (kind == Kind::Pointer) pointers.insert(index);
  }
  return pointers;
}

}  // namespace lockstep::lift
