// The table of supported instructions. It checks modifiers, dispatches to the families and feeds docs/ptx.md.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ptx/types.h"

namespace lockstep::lift {

class Step;

/// How an instruction obeys `@p`.
enum class Guarding {
  Select,  ///< It has no effect but its results, so it always runs.
  Branch,
  Own,  ///< Its function looks at the guard.
};

struct Form {
  /// As in `add|sub{.ftz}.f32`. Braces mark what is optional, and a name in capitals is a set of modifiers.
  /// Types must keep their order; other modifiers may come in any.
  std::string_view pattern;
  void (*lift)(Step&);
  Guarding guarding = Guarding::Select;
};

using Forms = std::span<const Form>;

// Each family is defined in the file of its name, in instructions/.
Forms integer_forms();
Forms bit_forms();
Forms float_forms();
Forms approximate_forms();
Forms compare_forms();
Forms convert_forms();
Forms move_forms();
Forms memory_forms();
Forms asynchronous_forms();
Forms bulk_copy_forms();
Forms tensor_map_forms();
Forms mbarrier_forms();
Forms matrix_forms();
Forms matrix_move_forms();
Forms wmma_forms();
Forms warpgroup_forms();
Forms texture_forms();
Forms surface_forms();
Forms atomic_forms();
Forms warp_forms();
Forms synchronize_forms();
Forms cluster_forms();
Forms control_forms();
Forms video_forms();

struct Opcode {
  const Form* form = nullptr;
  std::string_view name;
  /// Without their dots.
  std::vector<std::string_view> modifiers;
  std::vector<ptx::Type> types;
};

/// Throws an Error if no form fits.
Opcode decode_opcode(std::string_view text);

/// Whether the opcode starts with the name of a PTX instruction, supported or not.
bool names_an_instruction(std::string_view opcode);

/// The table as Markdown.
std::string describe_instruction_set();

}  // namespace lockstep::lift
