#include "compiler/lift/flushing.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Regex.h>

#include <algorithm>

#include "compiler/ptx/syntax.h"

namespace lockstep::lift {
namespace {

bool is_unharmed(llvm::StringRef opcode) {
  static const llvm::Regex has_reals(R"(^(tex|tld4|cp\.reduce)|\.([bt]?f[0-9]|e[45]m))");
  // These only move bits, or flush and have no subnormal step on the way.
  static const llvm::Regex harmless(
      R"(^(ld|ldu|st|mov|selp|copysign)\.|^(add|sub|mul|fma|min|max|abs|neg)(\.rn)?\.ftz(\.sat)?\.f32$)"
      R"(|^setp\..*\.ftz\.f32$|\.(approx|full)\.ftz\.f32$|^(atom|red)\..*global\.add\.f32$)"
      R"(|^cvt\.rn\.f32\.[su][0-9]+$|^cvt(\.r.i)?\.ftz(\.sat)?\.([su][0-9]+|f32)\.f32$)");
  return !has_reals.match(opcode) || harmless.match(opcode);
}

}  // namespace

bool suits_flushing_cpu(const ptx::Program& program, std::string_view kernel) {
  const std::vector<ptx::Function>& functions = program.syntax().functions;
  llvm::SetVector<uint32_t> reached;
  const auto found = std::ranges::find(functions, kernel, &ptx::Function::name);
  if (found != functions.end()) reached.insert(found - functions.begin());
  llvm::StringSet<> opcodes;
  for (size_t next = 0; next < reached.size(); ++next) {
    const ptx::Function& function = functions[reached[next]];
    if (function.calls_indirectly) return false;
    reached.insert_range(function.callees);
    for (const ptx::Instruction& instruction : function.instructions) opcodes.insert(instruction.opcode);
  }
  const auto gains = [](llvm::StringRef opcode) {
    return (opcode.starts_with("fma") || opcode.starts_with("mul")) && opcode.contains(".ftz");
  };
  return llvm::any_of(opcodes.keys(), gains) && llvm::all_of(opcodes.keys(), is_unharmed);
}

}  // namespace lockstep::lift
