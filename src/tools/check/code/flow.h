// How values and control move through one function's PTX.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "compiler/ptx/syntax.h"

namespace lockstep::check {

/// An instruction's index in its function.
using Position = uint32_t;

/// It is a load, a store or an atomic.
bool accesses_memory(const ptx::Instruction& instruction);
/// It only moves or converts its operand.
bool copies(const ptx::Instruction& instruction);

/// A register that is written in several places is taken to hold any of those values, wherever it is read.
class Flow {
 public:
  using Test = std::function<bool(Position)>;
  enum class Path { Any, WithinTrip };

  explicit Flow(const ptx::Function& function);

  const ptx::Instruction& at(Position position) const { return function_.instructions[position]; }
  std::span<const ptx::Operand> operands(Position position) const {
    return function_.operands_in(at(position).operands);
  }

  std::span<const Position> successors(Position position) const { return successors_[position]; }
  /// The registers that it writes.
  std::span<const uint32_t> results(Position position) const { return results_[position]; }
  std::span<const Position> readers_of(uint32_t index) const;

  /// What uses the instruction's result, directly or through others that pass the test.
  std::vector<Position> uses(Position position, const Test& passes_on) const;
  /// What may have computed the operand, looking through copies.
  std::vector<Position> sources(const ptx::Operand& operand) const;
  /// For two accesses: their addresses are computed alike.
  bool same_address(Position a, Position b) const;

  /// The nearest instruction that is wanted, along paths that pass none that stops them.
  std::optional<Position> find_after(Position from, const Test& wanted, const Test& stops = nullptr,
                                     Path path = Path::Any) const;
  std::optional<Position> find_before(Position to, const Test& wanted) const;
  bool reaches(Position from, Position to, const Test& stops = nullptr, Path path = Path::Any) const {
    return find_after(from, [&](Position each) { return each == to; }, stops, path).has_value();
  }

 private:
  using Edges = std::vector<std::vector<Position>>;
  using ByRegister = std::unordered_map<uint32_t, std::vector<Position>>;

  void add_edges(Position position);
  void number_in_postorder();
  std::optional<Position> search(const Edges& edges, Position from, const Test& wanted, const Test& stops,
                                 Path path) const;
  /// Each step takes one from `budget`, and with none left the answer is no.
  bool same_value(const ptx::Operand& a, const ptx::Operand& b, unsigned& budget) const;

  const ptx::Function& function_;
  ByRegister readers_, writers_;
  std::vector<std::vector<uint32_t>> results_;
  Edges successors_, predecessors_;
  /// An edge that does not lead to a lower one starts a loop's next trip.
  std::vector<uint32_t> postorder_;
};

}  // namespace lockstep::check
