// A parsed module. Every name is resolved, and every string_view points into the module's text.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "abi/build_facts.h"
#include "abi/dim3.h"
#include "compiler/ptx/cluster_bounds.h"
#include "compiler/ptx/spacing.h"
#include "compiler/ptx/types.h"

namespace lockstep::ptx {

/// In place of an index.
inline constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();

enum class StateSpace : uint8_t { Global, Const, Shared, Local, Param };

/// Consecutive elements of Function::operands.
struct OperandRange {
  uint32_t first = 0;
  uint32_t count = 0;
};

enum class OperandKind : uint8_t {
  Register,  ///< `index` is unique in the function. A .b128 register also owns the next index.
  Literal,   ///< `value` holds the bits of a `type`: S64, F32 or F64.
  Variable,  ///< `index` is in Module::variables, and `value` is a byte offset.
  Function,  ///< `index` is in Module::functions.
  Label,     ///< `index` is in Function::labels, and `value` is the line of this use.
  Special,   ///< A name such as %tid.x, in `text`.
  Sink,      ///< _
  Vector,    ///< {a, b}
  List,      ///< (a, b)
  Pair,      ///< a|b
  Address,   ///< [a + value]
};

struct Operand {
  OperandKind kind = OperandKind::Sink;
  Type type = Type::B32;
  /// Written after `!` or `-`.
  bool negated = false;
  uint32_t index = 0;
  OperandRange parts;
  uint64_t value = 0;
  /// A register's name with any selector such as `.b0`, or another operand's name.
  std::string_view text;
};

struct Instruction {
  /// With its modifiers, as in `ld.global.f32`.
  std::string_view opcode;
  OperandRange operands;
  /// The predicate after `@`, in Function::operands.
  uint32_t guard = kNone;
  uint32_t line = 0;
  /// In Function::locations.
  uint32_t location = kNone;

  /// The opcode without its modifiers.
  std::string_view name() const { return opcode.substr(0, opcode.find('.')); }
  /// Whether a modifier starts with that text, which has its dot.
  bool has(std::string_view modifier) const { return opcode.find(modifier) != std::string_view::npos; }
};

/// A `.loc` directive.
struct Location {
  uint32_t file = 0;
  uint32_t line = 0;
  uint32_t column = 0;
  /// The earlier location that this one is inlined at.
  uint32_t caller = kNone;
  /// The rest of the line, where clang writes the chain of callers.
  std::string_view comment;
};

/// A function's parameters and results are each a Register, a Variable or a Vector of registers.
struct Signature {
  OperandRange results;
  OperandRange parameters;
};

struct Label {
  enum class Kind : uint8_t {
    Position,
    BranchTargets,
    CallSite,  ///< A prototype or a list of callees. The call's own operands say enough.
  };
  Kind kind = Kind::Position;
  /// Some operand names it. Labels that serve only debug information have none.
  bool referenced = false;
  /// The instruction that follows.
  uint32_t position = 0;
  /// At least one Label, for BranchTargets.
  OperandRange targets;
};

struct Function {
  std::string_view name;
  uint32_t line = 0;
  bool is_kernel = false;
  bool defined = false;
  bool address_taken = false;
  bool calls_indirectly = false;
  /// The function that `.alias` makes this one stand for.
  uint32_t aliasee = kNone;
  Signature signature;
  std::optional<abi::Dim3> max_block;
  std::optional<abi::Dim3> required_block;
  /// From `.maxnreg` and `.minnctapersm`, or 0.
  uint32_t max_registers = 0, min_blocks = 0;
  ClusterBounds cluster = {};

  std::vector<Instruction> instructions;
  std::vector<Operand> operands;
  /// In the order of their positions.
  std::vector<Label> labels;
  std::vector<Location> locations;

  /// What the body names, possibly more than once.
  std::vector<uint32_t> callees;
  std::vector<uint32_t> shared_variables;

  /// Of a kernel.
  uint32_t parameter_bytes = 0;
  uint32_t frame_bytes = 0;
  uint32_t frame_alignment = 1;

  std::span<const Operand> operands_in(OperandRange range) const {
    return std::span(operands).subspan(range.first, range.count);
  }
};

struct InitialBytes {
  uint64_t offset = 0;
  std::string bytes;
};

/// `size` bytes of an address, from its byte `first_byte` up, in a variable's initial value.
struct InitialAddress {
  uint64_t offset = 0;
  /// A Variable or a Function.
  Operand target;
  unsigned first_byte = 0;
  unsigned size = 0;
};

struct Variable {
  std::string_view name;
  uint32_t line = 0;
  StateSpace space = StateSpace::Global;
  Type type = Type::B8;
  bool external = false;
  bool kernel_parameter = false;
  /// It may be moved into the host's memory, so code finds it through the address at `cell_offset` in the data.
  bool managed = false;
  uint64_t cell_offset = 0;
  /// A local variable, or a device function's parameter whose address is taken.
  bool in_frame = false;
  uint64_t size = 0;
  uint64_t alignment = 1;
  /// In the module's data, the function's frame or the kernel's arguments. Shared offsets depend on the kernel.
  uint64_t offset = 0;
  std::vector<InitialBytes> initial_bytes;
  std::vector<InitialAddress> initial_addresses;
};

struct Module {
  /// The number in `.target sm_NN`.
  uint32_t architecture = 0;
  /// Of linked modules, the last architecture, and whatever else holds for any.
  abi::BuildFacts build;
  std::vector<Function> functions;
  /// Those of every scope and state space.
  std::vector<Variable> variables;
  std::map<uint32_t, std::string> files;
  /// The functions whose address is taken.
  std::vector<uint32_t> indirect_targets;

  // Set by lay_out_data(). Constant variables come first in the data.
  Spacing spacing;
  uint64_t constant_bytes = 0;
  uint64_t data_bytes = 0;
  uint64_t data_alignment = 1;

  uint32_t resolve_alias(uint32_t function) const {
    return functions[function].aliasee == kNone ? function : functions[function].aliasee;
  }

  /// Even, because C++ marks pointers to virtual functions with the lowest bit.
  uint64_t function_address(uint32_t function) const {
    return (uint64_t{resolve_alias(function)} + 1) * kFunctionSpacing;
  }
  static constexpr uint64_t kFunctionSpacing = 16;
};

}  // namespace lockstep::ptx
