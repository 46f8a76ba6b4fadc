#include "compiler/ptx/register_estimate.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace lockstep::ptx {
namespace {

constexpr int kOverhead = 6, kFewest = 16, kMost = 255;

struct Lifetime {
  uint32_t first, last;
  int words;
};

void note_uses(const Function& function, OperandRange range, uint32_t position,
               std::unordered_map<uint32_t, Lifetime>& lifetimes) {
  for (const Operand& operand : function.operands_in(range)) {
    if (operand.kind == OperandKind::Register && operand.type != Type::Pred) {
      const int words = (bits_of(operand.type) + 31) / 32;
      lifetimes.try_emplace(operand.index, position, position, words).first->second.last = position;
    }
    note_uses(function, operand.parts, position, lifetimes);
  }
}

}  // namespace

uint32_t estimate_registers(const Function& kernel) {
  std::unordered_map<uint32_t, Lifetime> lifetimes;
  std::map<uint32_t, uint32_t> loop_ends;
  for (uint32_t position = 0; const Instruction& instruction : kernel.instructions) {
    // An argument is read from the constant bank where it is used.
    if (!instruction.opcode.starts_with("ld.param")) note_uses(kernel, instruction.operands, position, lifetimes);
    for (const Operand& operand : kernel.operands_in(instruction.operands)) {
      const uint32_t target = operand.kind == OperandKind::Label ? kernel.labels[operand.index].position : kNone;
      if (target <= position) loop_ends[target] = position;
    }
    ++position;
  }
  std::vector<int> changes(kernel.instructions.size() + 1);
  for (auto& [index, lifetime] : lifetimes) {
    // What comes into a loop lives through all of it.
    for (auto loop = loop_ends.upper_bound(lifetime.first); loop != loop_ends.end() && loop->first <= lifetime.last;
         ++loop) {
      lifetime.last = std::max(lifetime.last, loop->second);
    }
    changes[lifetime.first] += lifetime.words;
    changes[lifetime.last] -= lifetime.words;
  }
  int live = 0, most = 0;
  for (const int change : changes) most = std::max(most, live += change);
  return std::clamp(most + kOverhead, kFewest, kMost);
}

}  // namespace lockstep::ptx
