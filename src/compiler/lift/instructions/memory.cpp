// Loads, stores and cache hints.
#include "compiler/lift/instructions/memory.h"

#include <array>

#include "abi/rounding.h"
#include "base/error.h"
#include "compiler/lift/addresses.h"
#include "compiler/lift/parameters.h"

namespace lockstep::lift {
namespace {

using abi::Space;
using abi::Strength;
using ptx::OperandKind;

constexpr unsigned kLargestAccess = 32;

/// An access as the IR makes it, where a .b128 is two B64.
struct Elements {
  Type type;
  unsigned count;

  explicit Elements(const Step& step)
      : type(step.type() == Type::B128 ? Type::B64 : step.type()),
        count(step.vector_size() * bits_of(step.type()) / bits_of(type)) {
    if (bytes() > kLargestAccess) fail(Blame::User, "an access has at most {} bytes", kLargestAccess);
  }

  unsigned bytes() const { return count * bytes_of(type); }
};

/// The address operand's base, if that is a parameter that lives in registers.
std::optional<ptx::Operand> register_parameter(Step& step, size_t index, unsigned bytes) {
  const ptx::Operand base = address_base(step, index);
  if (base.kind != OperandKind::Variable) return std::nullopt;
  const ptx::Variable& variable = step.function().syntax().variables[base.index];
  const bool in_registers =
      variable.space == ptx::StateSpace::Param && !variable.in_frame && !variable.kernel_parameter;
  if (!in_registers || space_of(step) != Space::Param) return std::nullopt;
  const uint64_t size = abi::round_up(variable.size, 4);
  if (base.value > size || base.value + bytes > size) fail(Blame::User, "the access is outside '{}'", variable.name);
  return base;
}

void lift_load(Step& step) {
  const Elements elements(step);
  Values values;
  if (const auto parameter = register_parameter(step, 1, elements.bytes())) {
    for (unsigned offset = 0; offset < elements.bytes(); offset += bytes_of(elements.type)) {
      values.push_back(read_parameter(step.function(), parameter->index, parameter->value + offset, elements.type));
    }
  } else {
    const Address address = read_address(step, 1);
    const abi::Semantics how = semantics_of(step);
    values = with_ordering(step.function().builder(), how,
                           [&] { return load(address, elements.type, elements.count, how); });
  }
  skip_cache_policy(step, 2);
  step.write_all(values, step.type(), Fit::Wider);
}

void lift_store(Step& step) {
  const Elements elements(step);
  const Values values = step.read_all(1, step.type(), step.vector_size(), Fit::Wider);
  skip_cache_policy(step, 2);
  if (const auto parameter = register_parameter(step, 0, elements.bytes())) {
    for (size_t index = 0; index < values.size(); ++index) {
      const uint32_t offset = parameter->value + index * bytes_of(elements.type);
      write_parameter(step.function(), parameter->index, offset, values[index]);
    }
    return;
  }
  const Address address = read_address(step, 0);
  if (address.space == Space::Constant || address.space == Space::Param) {
    fail(Blame::User, "constants and a kernel's parameters are read-only");
  }
  const abi::Semantics how = semantics_of(step);
  with_ordering(step.function().builder(), how, [&] {
    store(address, values, how);
    return Values();
  });
}

void lift_cache_hint(Step& step) {
  read_address(step, 0, space_of(step));
  if (step.is("applypriority") || step.is("discard")) step.read_constant(1);
}

void lift_createpolicy(Step& step) {
  if (step.has("range")) {
    read_address(step, 1, space_of(step));
    step.read(2, Type::B32);
    step.read(3, Type::B32);
  } else if (step.has("cvt") || step.operand_count() > 1) {
    step.read(1, step.has("cvt") ? Type::B64 : Type::F32);
  }
  step.write(step.constant(Type::B64, 0));
}

constexpr auto kForms = std::to_array<Form>({
    {"ld{.weak|volatile}{.SPACE}{.ca|cg|cs|lu|cv}{.nc}{.EVICT1}{.EVICT2}{.L2::cache_hint}{.PREFETCH}{.VECTOR}.DATA",
     lift_load, Guarding::Branch},
    {"ld{.mmio}.relaxed|acquire.SCOPE{.global|SHARED}{.EVICT1}{.EVICT2}{.L2::cache_hint}{.PREFETCH}{.VECTOR}.DATA",
     lift_load, Guarding::Branch},
    {"ldu{.global}{.VECTOR}.DATA", lift_load, Guarding::Branch},
    {"st{.weak|volatile}{.SPACE}{.wb|cg|cs|wt}{.EVICT1}{.EVICT2}{.L2::cache_hint}{.VECTOR}.DATA", lift_store,
     Guarding::Branch},
    {"st{.mmio}.relaxed|release.SCOPE{.global|SHARED}{.EVICT1}{.EVICT2}{.L2::cache_hint}{.VECTOR}.DATA", lift_store,
     Guarding::Branch},
    {"prefetch{.global|local}.L1|L2|EVICT2", lift_cache_hint},
    {"prefetchu.L1", lift_cache_hint},
    {"applypriority{.global}.L2::evict_normal", lift_cache_hint},
    {"discard{.global}.L2", lift_cache_hint},
    {"createpolicy.range|fractional{.global}.EVICT2{.EVICT2}.b64", lift_createpolicy},
    {"createpolicy.cvt.L2.b64", lift_createpolicy},
});

}  // namespace

abi::Semantics semantics_of(const Step& step) {
  if (step.which({"relaxed", "acquire", "release"})) return scoped_semantics_of(step);
  return {.strength = step.which({"volatile", "cg", "cv"}) ? Strength::Volatile : Strength::Weak,
          .read_only = step.has("nc") || step.is("ldu")};
}

abi::Semantics scoped_semantics_of(const Step& step) {
  // A cluster stays on one core, as a block does.
  return {.strength = step.which({"cta", "cluster"}) ? Strength::Block : Strength::Device,
          .acquires = step.which({"acquire", "acq_rel"}).has_value(),
          .releases = step.which({"release", "acq_rel"}).has_value()};
}

void skip_cache_policy(Step& step, size_t index) {
  if (step.has("L2::cache_hint")) step.read(index, Type::B64);
}

Forms memory_forms() { return kForms; }

}  // namespace lockstep::lift
