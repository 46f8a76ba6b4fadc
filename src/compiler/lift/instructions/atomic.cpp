// atom and red.
#include <array>

#include "base/error.h"
#include "compiler/lift/addresses.h"
#include "compiler/lift/float_math.h"
#include "compiler/lift/instructions/memory.h"

namespace lockstep::lift {
namespace {

using abi::Semantics;
using abi::Space;

/// Builds the operation, given its address and the index of its first source operand.
using Operation = std::function<Values(Address, size_t, Semantics)>;

/// `red` is `atom` without the result.
void lift_atomic(Step& step, const Operation& operation) {
  const size_t address_index = step.is("atom") ? 1 : 0;
  const Address address = read_address(step, address_index);
  if (address.space != Space::Generic && address.space != Space::Global && address.space != Space::Shared) {
    fail(Blame::User, "an atomic operation needs global or shared memory");
  }
  const Semantics how = scoped_semantics_of(step);
  const Values old =
      with_ordering(step.function().builder(), how, [&] { return operation(address, address_index + 1, how); });
  skip_cache_policy(step, address_index + (step.has("cas") ? 3 : 2));
  if (step.is("atom")) step.write_all(old, step.type());
}

void lift_integer(Step& step) {
  // In the order of AtomicOperation.
  const size_t operation = *step.which({"exch", "add", "and", "or", "xor", "min", "max", "inc", "dec"});
  lift_atomic(step, [&](Address address, size_t source, Semantics how) {
    return Values{atomic_integer(static_cast<AtomicOperation>(operation), address, step.read(source), how)};
  });
}

void lift_compare_and_swap(Step& step) {
  lift_atomic(step, [&](Address address, size_t source, Semantics how) {
    return Values{atomic_compare_and_swap(address, step.read(source), step.read(source + 1), how)};
  });
}

Value update_float(const Step& step, Address address, Value operand, Semantics how, bool flushes) {
  const std::string_view operation = step.has("add") ? "add" : step.has("min") ? "min" : "max";
  const auto combine = [&](Value a, Value b) {
    if (flushes) return flush_subnormal(flush_subnormal(a) + flush_subnormal(b));
    const Value x = widen(a), y = widen(b);
    return round_to(a.type(),
                    operation == "add"   ? x + y
                    : operation == "min" ? min(x, y)
                                         : max(x, y),
                    Rounding::Nearest);
  };
  const std::string name = fmt::format("{}{}.{}", operation, flushes ? ".ftz" : "", name_of(operand.type()));
  return atomic_update(address, operand, how, name, [&](Value old, Value other) {
    Values elements = split(old, element_of(old.type()));
    const Values others = split(other, element_of(old.type()));
    for (size_t index = 0; index < elements.size(); ++index) elements[index] = combine(elements[index], others[index]);
    return join(elements, old.type());
  });
}

/// A vector is atomic only element by element.
Values update_elements(const Step& step, Address address, Values operands, Semantics how) {
  const Type type = step.type();
  const bool flushes = type == Type::F32 && address.space == Space::Global;
  how.last_element = operands.size() - 1;
  for (size_t index = 0; index < operands.size(); ++index) {
    how.element = index;
    operands[index] = update_float(step, address + index * bytes_of(type), operands[index], how, flushes);
  }
  return operands;
}

Values update_floats(const Step& step, Address address, const Values& operands, Semantics how) {
  if (step.type() == Type::F32 && address.space == Space::Generic && !step.has("shared::cluster")) {
    // Subnormal f32 values are flushed in global memory and kept in shared memory.
    const Value generic = address.location;
    const Value offset = (generic - window_start(generic.builder(), Space::Shared)).to(Type::U32);
    const Address shared = cluster_blocks(step) > 1 ? address : Address{Space::Shared, offset};
    return branch(
        is_in_cluster(step, generic), [&] { return update_elements(step, shared, operands, how); },
        [&] { return update_elements(step, {Space::Global, generic}, operands, how); });
  }
  return update_elements(step, address, operands, how);
}

void lift_float(Step& step) {
  lift_atomic(step, [&](Address address, size_t source, Semantics how) {
    return update_floats(step, address, step.read_all(source, step.type(), step.vector_size()), how);
  });
}

/// The host does these, and the operands reach it through the free part of the stack.
void lift_128_bits(Step& step) {
  constexpr unsigned kBytes = 16;
  lift_atomic(step, [&](Address address, size_t source, Semantics how) {
    const Address result{Space::Local, step.function().reserve_local(step.u32(3 * kBytes), kBytes).first};
    const Address expected = result + kBytes, desired = expected + kBytes;
    if (step.has("cas")) store_internal(expected, step.read_all(source++, Type::B128, 1));
    store_internal(desired, step.read_all(source, Type::B128, 1));
    const Value expected_or_null = step.has("cas") ? to_generic(expected) : step.constant(Type::U64, 0);
    call(step.function().builder(), abi::Service::Atomic128,
         std::array{to_generic(address), expected_or_null, to_generic(desired), to_generic(result)}, how);
    return load_internal(result, Type::B64, 2);
  });
}

constexpr auto kForms = std::to_array<Form>({
    {"atom|red{.SEMANTICS}{.SCOPE}{.global|SHARED}.add|min|max{.L2::cache_hint}.LONG", lift_integer, Guarding::Branch},
    {"atom|red{.SEMANTICS}{.SCOPE}{.global|SHARED}.inc|dec{.L2::cache_hint}.u32", lift_integer, Guarding::Branch},
    {"atom|red{.SEMANTICS}{.SCOPE}{.global|SHARED}.BOOL{.L2::cache_hint}.b32|b64", lift_integer, Guarding::Branch},
    {"atom{.SEMANTICS}{.SCOPE}{.global|SHARED}.exch{.L2::cache_hint}.b32|b64", lift_integer, Guarding::Branch},
    {"atom{.SEMANTICS}{.SCOPE}{.global|SHARED}.cas.BITS", lift_compare_and_swap, Guarding::Branch},
    {"atom{.SEMANTICS}{.SCOPE}{.global|SHARED}.cas|exch{.L2::cache_hint}.b128", lift_128_bits, Guarding::Branch},
    {"atom|red{.SEMANTICS}{.SCOPE}{.global|SHARED}.add{.L2::cache_hint}.f32|f64", lift_float, Guarding::Branch},
    {"atom|red{.SEMANTICS}{.SCOPE}{.global|SHARED}.add.noftz{.L2::cache_hint}.HALF|BRAIN", lift_float,
     Guarding::Branch},
    {"atom|red{.SEMANTICS}{.SCOPE}{.global}.add{.L2::cache_hint}.v2|v4.f32", lift_float, Guarding::Branch},
    {"atom|red{.SEMANTICS}{.SCOPE}{.global}.add|min|max.noftz{.L2::cache_hint}.VECTOR.HALF|BRAIN", lift_float,
     Guarding::Branch},
});

}  // namespace

Forms atomic_forms() { return kForms; }

}  // namespace lockstep::lift
