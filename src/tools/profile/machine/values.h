// What can be said of a function's registers without running it.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "tools/profile/machine/flow.h"

namespace lockstep::profile {

/// A sum of multiples of unknowns. Widths and wrapping are ignored, as they matter little to a time.
struct Linear {
  /// An unknown is a register's index, or else this plus a variable's.
  static constexpr uint64_t kVariable = uint64_t{1} << 32;

  void add(const Linear& other, uint64_t factor = 1);
  bool is_constant() const { return terms.empty(); }
  uint64_t factor_of(uint64_t unknown) const { return terms.contains(unknown) ? terms.at(unknown) : 0; }

  uint64_t constant = 0;
  std::map<uint64_t, uint64_t> terms{};
};

bool is_integer_arithmetic(const ptx::Instruction& instruction);

/// Registers go by Operand::index.
class Values {
 public:
  struct Register {
    /// Positions.
    std::vector<uint32_t> definitions, uses;
    /// Itself, if nothing better is known.
    Linear value;
    /// It may differ between the lanes of a warp.
    bool varies = false;
    /// It does so because of what they loaded from global memory.
    bool is_gathered = false;
  };

  Values(const ptx::Function& function, const Flow& flow);

  std::span<const ptx::Operand> operands(uint32_t position) const {
    return function_.operands_in(function_.instructions[position].operands);
  }
  /// The guard is among them.
  std::span<const uint32_t> reads(uint32_t position) const { return reads_[position]; }
  std::span<const uint32_t> writes(uint32_t position) const { return writes_[position]; }
  const Register& operator[](uint32_t index) const { return registers_[index]; }
  uint32_t size() const { return registers_.size(); }

  Linear value_of(const ptx::Operand& operand) const;
  /// Of the instruction's one result.
  std::optional<Linear> result_of(uint32_t position) const;
  /// Its first address operand, or null.
  const ptx::Operand* address_at(uint32_t position) const;
  /// Whether a register of the operand's has that property.
  bool any_in(const ptx::Operand& operand, bool Register::* property) const;
  /// The position of its only definition, or kNone.
  uint32_t definition_of(uint32_t index) const;

 private:
  void collect(std::span<const ptx::Operand> operands, std::vector<uint32_t>& indices);
  /// Says whether anything changed.
  bool spread_variation(uint32_t position);

  const ptx::Function& function_;
  std::vector<std::vector<uint32_t>> reads_, writes_;
  std::vector<Register> registers_;
};

}  // namespace lockstep::profile
