#include "compiler/lift/addresses.h"

#include <set>

#include "base/error.h"
#include "compiler/lift/clusters.h"

namespace lockstep::lift {

using abi::Primitive;
using abi::Space;
using ptx::OperandKind;

Space space_of(const Step& step) {
  if (step.has("global")) return Space::Global;
  if (step.which({"shared", "shared::cta", "shared::cluster"})) return Space::Shared;
  if (step.has("local")) return Space::Local;
  if (step.has("const")) return Space::Constant;
  return step.which({"param", "param::entry", "param::func"}) ? Space::Param : Space::Generic;
}

Address variable_address(FunctionLifter& function, const ptx::Operand& operand) {
  const ptx::Variable& variable = function.syntax().variables[operand.index];
  Builder& builder = function.builder();
  const uint64_t offset = variable.offset + operand.value;
  if (variable.in_frame) return {Space::Local, function.frame() + offset};
  if (variable.kernel_parameter) return {Space::Param, constant(builder, Type::U32, offset)};
  if (variable.space == ptx::StateSpace::Shared) {
    return {Space::Shared, constant(builder, Type::U32, function.kernel().shared_offset(operand.index) + offset)};
  }
  if (variable.space == ptx::StateSpace::Param) {
    fail(Blame::User, "'{}' can only be reached by ld.param and st.param", variable.name);
  }
  if (variable.external) fail(Blame::User, "'{}' is declared but never defined", variable.name);
  if (variable.managed) {
    const Address cell = {Space::Constant, call(builder, Primitive::DataBase) + variable.cell_offset};
    return {Space::Global, load_internal(cell, Type::U64, 1).front() + operand.value};
  }
  return {variable.space == ptx::StateSpace::Const ? Space::Constant : Space::Global,
          call(builder, Primitive::DataBase) + offset};
}

Value address_of_variable(FunctionLifter& function, const ptx::Operand& variable) {
  const auto [space, location] = variable_address(function, variable);
  return space == Space::Shared ? location + own_shared_start(function) : location;
}

ptx::Operand address_base(Step& step, size_t index) {
  const ptx::Operand& operand = step.operand(index);
  if (operand.kind == OperandKind::Variable) return operand;
  if (operand.kind != OperandKind::Address || operand.parts.count != 1) {
    fail(Blame::User, "operand {} must be an address in brackets", index + 1);
  }
  ptx::Operand base = step.parts_of(operand).front();
  base.value += operand.value;
  return base;
}

Address read_address(Step& step, size_t index, Space space) {
  const ptx::Operand base = address_base(step, index);
  if (base.kind == OperandKind::Variable) {
    const Address address = variable_address(step.function(), base);
    const bool is_parameter = step.function().syntax().variables[base.index].space == ptx::StateSpace::Param;
    if (space != Space::Generic && space != address.space && !(space == Space::Param && is_parameter)) {
      fail(Blame::User, "'{}' is in another state space", base.text);
    }
    return address;
  }
  // A device function's parameter moves to its frame when its address is taken.
  if (space == Space::Param && !step.function().function().is_kernel && !step.has("param::entry")) space = Space::Local;
  const Type type = uses_offsets(space) ? Type::U32 : Type::U64;
  const bool is_register = base.kind == OperandKind::Register;
  const Value location = is_register ? step.read(base, type, Fit::Wider) + base.value : step.read(base, type);
  if (space != Space::Shared) return {space, location};
  const bool is_pointer = is_register && step.function().is_shared_pointer(base.index);
  return {space, location - (is_pointer ? window_start(location.builder(), space).to(type)
                                        : own_shared_start(step.function()))};
}

Address read_address(Step& step, size_t index) {
  return step.has("shared::cluster") ? read_cluster_address(step, index) : read_address(step, index, space_of(step));
}

Address read_cluster_address(Step& step, size_t index) {
  const ptx::Operand base = address_base(step, index);
  if (!step.function().kernel().cluster() || base.kind != OperandKind::Register)
    return read_address(step, index, Space::Shared);
  mark_as_naming_blocks(step.function());
  Value address = step.read(base, Type::U32, Fit::Wider) + base.value;
  if (step.function().is_shared_pointer(base.index)) address = address - cluster_window_start(step).to(Type::U32);
  return {Space::Generic, cluster_window_start(step) + address.to(Type::U64)};
}

Address in_block(const Step& step, Address shared, Value rank) {
  mark_as_naming_blocks(step.function());
  const unsigned shift = rank_shift(step.function());
  const Value start = cluster_window_start(step), offset = (to_generic(shared) - start) & ((uint64_t{1} << shift) - 1);
  return {Space::Generic, start + ((rank & UINT8_MAX).to(Type::U64) << shift) + offset};
}

uint32_t cluster_blocks(const Step& step) { return cluster_size(step.function()).volume(); }

Value window_start(Builder& builder, Space space) {
  switch (space) {
    case Space::Shared: return call(builder, Primitive::SharedBase);
    case Space::Local: return call(builder, Primitive::LocalBase);
    case Space::Param: return call(builder, Primitive::ParamBase);
    default: return constant(builder, Type::U64, 0);
  }
}

Value cluster_window_start(const Step& step) {
  return window_start(step.function().builder(), Space::Shared) - own_shared_start(step.function()).to(Type::U64);
}

Value to_generic(Address address) {
  return window_start(address.location.builder(), address.space) + address.location.to(Type::U64);
}

Value widen_shared_offset(Step& step, Value described) {
  described = described.to(Type::U32);
  if (step.function().syntax().spacing.shared_stride == 0) return described;
  std::set<uint32_t> starts;
  for (const auto& [variable, start] : step.function().kernel().shared_layout().offsets) starts.insert(start);
  Value high = step.u32(0);
  for (const uint32_t start : starts)
    high = replace_if(described >= (start & abi::kDescribedBits), start & ~abi::kDescribedBits, high);
  return high | described;
}

Value is_shared(const Step& step, Value generic) {
  uint32_t window = step.function().syntax().spacing.shared_window;
  if (cluster_blocks(step) > 1) window = std::min(window, 1U << rank_shift(step.function()));
  return generic - window_start(generic.builder(), Space::Shared) < window;
}

Value is_in_cluster(const Step& step, Value generic) {
  if (cluster_blocks(step) == 1) return is_shared(step, generic);
  return generic - cluster_window_start(step) < uint64_t{cluster_blocks(step)} << rank_shift(step.function());
}

}  // namespace lockstep::lift
