#include "compiler/ptx/layout.h"

#include <algorithm>
#include <set>

#include "abi/memory.h"
#include "abi/rounding.h"
#include "compiler/ptx/diagnostics.h"
#include "compiler/ptx/module_limits.h"

namespace lockstep::ptx {
namespace {

constexpr uint64_t kDynamicSharedAlignment = 16;
/// A GPU gives every global variable this much, so programs read arrays of floats as `float4`.
constexpr uint64_t kGlobalAlignment = 16;

/// Places variables one after another.
struct Packer {
  uint64_t limit;
  std::string_view description;
  uint64_t end = 0;
  uint64_t alignment = 1;

  uint64_t place(const Variable& variable) {
    const uint64_t offset = abi::round_up(end, variable.alignment);
    end = offset + variable.size;
    alignment = std::max(alignment, variable.alignment);
    check_limit(end, limit, variable.line, description);
    return offset;
  }
};

void check_defined_targets(const Variable& variable, const Module& module) {
  for (const InitialAddress& address : variable.initial_addresses) {
    if (address.target.kind == OperandKind::Variable && module.variables[address.target.index].external) {
      fail_at(Blame::User, variable.line, "'{}' is declared but never defined", address.target.text);
    }
  }
}

}  // namespace

void lay_out_data(Module& module, const Spacing& spacing) {
  module.spacing = spacing;
  Packer packer{kMaxDataBytes, "the size in bytes of the module's variables"};
  for (const StateSpace space : {StateSpace::Const, StateSpace::Global}) {
    module.constant_bytes = packer.end;
    for (Variable& variable : module.variables) {
      if (variable.space != space || !is_data(variable)) continue;
      check_defined_targets(variable, module);
      packer.end += spacing.data_gap;
      if (space == StateSpace::Global) variable.alignment = std::max(variable.alignment, kGlobalAlignment);
      variable.offset = packer.place(variable);
      if (variable.managed)
        variable.cell_offset = packer.place({.size = sizeof(uint64_t), .alignment = sizeof(uint64_t)});
    }
  }
  module.data_bytes = packer.end;
  module.data_alignment = packer.alignment;
}

void lay_out_kernel_parameters(Function& kernel, Module& module) {
  Packer packer{kMaxParameterBytes, "the size in bytes of the kernel's parameters"};
  for (const Operand& parameter : kernel.operands_in(kernel.signature.parameters)) {
    if (parameter.kind != OperandKind::Variable) {
      fail_at(Blame::User, kernel.line, "a kernel's parameters must be in .param space");
    }
    Variable& variable = module.variables[parameter.index];
    variable.kernel_parameter = true;
    variable.offset = packer.place(variable);
  }
  kernel.parameter_bytes = packer.end;
}

void lay_out_frame(Function& function, std::span<Variable> variables) {
  Packer packer{kMaxFrameBytes, "the size in bytes of the function's local variables"};
  for (Variable& variable : variables) {
    if (!variable.in_frame) continue;
    // Parameters are passed in whole words.
    if (variable.space == StateSpace::Param) variable.alignment = std::max<uint64_t>(variable.alignment, 4);
    variable.offset = packer.place(variable);
    if (variable.space == StateSpace::Param) packer.end = abi::round_up(packer.end, 4);
  }
  function.frame_bytes = packer.end;
  function.frame_alignment = packer.alignment;
}

SharedPlanner::SharedPlanner(const Module& module)
    : module_(module),
      visitor_(module.functions.size(), kNone),
      has_dynamic_(std::ranges::any_of(
          module.variables, [](const Variable& each) { return each.space == StateSpace::Shared && each.external; })) {}

std::vector<uint32_t> SharedPlanner::reachable_variables(uint32_t kernel) {
  std::vector<uint32_t> variables, pending;
  const auto reach = [&](std::span<const uint32_t> functions) {
    references_ += functions.size();
    for (const uint32_t function : functions) {
      if (visitor_[function] == kernel || module_.functions[function].is_kernel) continue;
      visitor_[function] = kernel;
      pending.push_back(function);
    }
  };
  std::set<uint32_t> of_callees;
  bool reached_indirect_targets = false;
  for (pending.push_back(kernel); !pending.empty();) {
    const Function& function = module_.functions[pending.back()];
    pending.pop_back();
    reach(function.callees);
    if (function.calls_indirectly && !reached_indirect_targets) {
      reached_indirect_targets = true;
      reach(module_.indirect_targets);
    }
    variables.insert(variables.end(), function.shared_variables.begin(), function.shared_variables.end());
    for (const uint32_t index : function.shared_variables) {
      if (!function.is_kernel && module_.variables[index].line > function.line) of_callees.insert(index);
    }
    references_ += function.shared_variables.size();
    check_limit(references_, kMaxReachedReferences, module_.functions[kernel].line,
                "the number of references that the kernels reach");
  }
  std::ranges::sort(variables, {}, [&](uint32_t index) { return std::pair(of_callees.contains(index), index); });
  variables.erase(std::unique(variables.begin(), variables.end()), variables.end());
  return variables;
}

SharedLayout SharedPlanner::lay_out(uint32_t kernel) {
  const std::vector<uint32_t> variables = reachable_variables(kernel);
  SharedLayout layout;
  Packer packer{kMaxFrameBytes, "the size in bytes of the kernel's shared variables", abi::kSharedStart};
  uint64_t dynamic_alignment = kDynamicSharedAlignment;
  const Spacing& spacing = module_.spacing;
  uint64_t strides = 0;
  const auto place = [&](uint64_t packed) {
    if (spacing.shared_stride == 0) return packed;
    check_limit(++strides, spacing.shared_window / spacing.shared_stride - 1, module_.functions[kernel].line,
                "the number of the kernel's shared variables");
    return strides * spacing.shared_stride + (packed & abi::kDescribedBits);
  };
  for (const uint32_t index : variables) {
    const Variable& variable = module_.variables[index];
    if (variable.external) {
      layout.has_dynamic = true;
      dynamic_alignment = std::max(dynamic_alignment, variable.alignment);
    } else {
      layout.offsets[index] = place(packer.place(variable));
    }
  }
  // ptxas pads for dynamic shared memory in every kernel of a module that has any.
  layout.static_bytes =
      (has_dynamic_ ? abi::round_up(packer.end, kDynamicSharedAlignment) : packer.end) - abi::kSharedStart;
  layout.dynamic_offset = place(abi::round_up(packer.end, dynamic_alignment));
  for (const uint32_t index : variables) layout.offsets.try_emplace(index, layout.dynamic_offset);
  return layout;
}

}  // namespace lockstep::ptx
