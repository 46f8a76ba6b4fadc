#include "tools/check/code/flow.h"

#include <algorithm>
#include <set>

#include "compiler/ptx/liveness.h"

namespace lockstep::check {
namespace {

using ptx::Operand;
using ptx::OperandKind;

template <class Map>
std::span<const Position> listed(const Map& map, uint32_t key) {
  const auto found = map.find(key);
  return found == map.end() ? std::span<const Position>() : found->second;
}

void collect_registers(const ptx::Function& function, std::span<const Operand> operands, std::vector<uint32_t>& all) {
  for (const Operand& operand : operands) {
    if (operand.kind == OperandKind::Register) all.push_back(operand.index);
    collect_registers(function, function.operands_in(operand.parts), all);
  }
}

}  // namespace

bool accesses_memory(const ptx::Instruction& instruction) {
  const std::string_view name = instruction.name();
  return name == "ld" || name == "st" || name == "atom" || name == "red";
}

bool copies(const ptx::Instruction& instruction) { return instruction.name() == "mov" || instruction.name() == "cvt"; }

Flow::Flow(const ptx::Function& function)
    : function_(function),
      results_(function.instructions.size()),
      successors_(results_.size()),
      predecessors_(results_.size()) {
  const ptx::Liveness liveness(function);
  for (Position position = 0; position < results_.size(); ++position) {
    const size_t results = liveness.writes(position).empty() ? 0 : 1;
    std::vector<uint32_t> inputs;
    collect_registers(function, operands(position).first(results), results_[position]);
    collect_registers(function, operands(position).subspan(results), inputs);
    if (at(position).name() == "wgmma")
      inputs.insert(inputs.end(), results_[position].begin(), results_[position].end());
    if (at(position).guard != ptx::kNone) inputs.push_back(function.operands[at(position).guard].index);
    for (const uint32_t each : results_[position]) writers_[each].push_back(position);
    for (const uint32_t each : inputs) readers_[each].push_back(position);
    add_edges(position);
  }
  number_in_postorder();
}

void Flow::add_edges(Position position) {
  const auto add = [&](Position next) {
    if (next >= successors_.size()) return;
    successors_[position].push_back(next);
    predecessors_[next].push_back(position);
  };
  const std::string_view name = at(position).name();
  const bool jumps = name == "bra" || name == "brx";
  if (at(position).guard != ptx::kNone || !(jumps || name == "ret" || name == "exit" || name == "trap"))
    add(position + 1);
  for (const Operand& operand : operands(position)) {
    if (!jumps || operand.kind != OperandKind::Label) continue;
    const ptx::Label& label = function_.labels[operand.index];
    if (label.kind == ptx::Label::Kind::Position) add(label.position);
    for (const Operand& target : function_.operands_in(label.targets)) add(function_.labels[target.index].position);
  }
}

void Flow::number_in_postorder() {
  postorder_.resize(successors_.size());
  std::vector<bool> seen(successors_.size());
  std::vector<std::pair<Position, size_t>> stack = {{0, 0}};
  seen[0] = true;
  for (uint32_t number = 0; !stack.empty();) {
    auto& [position, done] = stack.back();
    if (done == successors_[position].size()) {
      postorder_[position] = ++number;
      stack.pop_back();
    } else if (const Position next = successors_[position][done++]; !seen[next]) {
      seen[next] = true;
      stack.emplace_back(next, 0);
    }
  }
}

std::span<const Position> Flow::readers_of(uint32_t index) const { return listed(readers_, index); }

std::vector<Position> Flow::uses(Position position, const Test& passes_on) const {
  std::set<Position> found;
  for (std::vector<Position> pending = {position}; !pending.empty();) {
    const Position next = pending.back();
    pending.pop_back();
    for (const uint32_t result : results_[next]) {
      for (const Position reader : listed(readers_, result)) {
        if (found.insert(reader).second && passes_on(reader)) pending.push_back(reader);
      }
    }
  }
  return {found.begin(), found.end()};
}

std::vector<Position> Flow::sources(const Operand& operand) const {
  std::vector<Position> found;
  std::vector<uint32_t> pending;
  collect_registers(function_, {&operand, 1}, pending);
  for (std::set<Position> seen; !pending.empty();) {
    const uint32_t next = pending.back();
    pending.pop_back();
    for (const Position writer : listed(writers_, next)) {
      if (!seen.insert(writer).second) continue;
      copies(at(writer)) ? collect_registers(function_, operands(writer).subspan(1), pending) : found.push_back(writer);
    }
  }
  return found;
}

bool Flow::same_address(Position a, Position b) const {
  const auto address_of = [&](Position access) -> const Operand* {
    const auto all = operands(access);
    const auto found = std::ranges::find(all, OperandKind::Address, &Operand::kind);
    return found == all.end() ? nullptr : &*found;
  };
  unsigned budget = 256;
  return address_of(a) && address_of(b) && same_value(*address_of(a), *address_of(b), budget);
}

bool Flow::same_value(const Operand& a, const Operand& b, unsigned& budget) const {
  if (budget == 0 || a.kind != b.kind) return false;
  if (a.kind == OperandKind::Special) return a.text == b.text;
  if (a.value != b.value) return false;
  --budget;
  const auto all_same = [&](std::span<const Operand> these, std::span<const Operand> those) {
    return std::ranges::equal(these, those,
                              [&](const Operand& x, const Operand& y) { return same_value(x, y, budget); });
  };
  if (a.kind == OperandKind::Literal) return true;
  if (a.parts.count != 0) return all_same(function_.operands_in(a.parts), function_.operands_in(b.parts));
  if (a.kind != OperandKind::Register) return a.index == b.index;
  if (a.index == b.index) return true;
  const auto first = listed(writers_, a.index), second = listed(writers_, b.index);
  if (first.size() != 1 || second.size() != 1 || first[0] == second[0]) return false;
  return at(first[0]).opcode == at(second[0]).opcode && at(first[0]).name() != "atom" &&
         all_same(operands(first[0]).subspan(1), operands(second[0]).subspan(1));
}

std::optional<Position> Flow::find_after(Position from, const Test& wanted, const Test& stops, Path path) const {
  return search(successors_, from, wanted, stops, path);
}

std::optional<Position> Flow::find_before(Position to, const Test& wanted) const {
  return search(predecessors_, to, wanted, nullptr, Path::Any);
}

std::optional<Position> Flow::search(const Edges& edges, Position from, const Test& wanted, const Test& stops,
                                     Path path) const {
  std::vector<bool> seen(edges.size());
  std::vector<Position> queue = {from};
  for (size_t done = 0; done < queue.size(); ++done) {
    const Position last = queue[done];
    for (const Position next : edges[last]) {
      if (seen[next] || (path == Path::WithinTrip && postorder_[next] >= postorder_[last])) continue;
      seen[next] = true;
      if (wanted(next)) return next;
      if (!stops || !stops(next)) queue.push_back(next);
    }
  }
  return std::nullopt;
}

}  // namespace lockstep::check
