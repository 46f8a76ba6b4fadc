#include "tools/check/code/idioms.h"

#include <algorithm>
#include <array>
#include <set>

namespace lockstep::check {
namespace {

using ptx::Instruction;
using std::ranges::any_of;

constexpr const char* kRetryLoop = "a loop around atomicCAS";

bool is_one_of(const Instruction& instruction, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, instruction.name()) != 0;
}

bool is_ordered(const Instruction& access) {
  return access.has(".volatile") || access.has(".relaxed") || access.has(".acquire") || access.has(".release");
}

bool tests_equality(const Instruction& instruction) {
  return instruction.name() == "setp" && (instruction.has(".eq") || instruction.has(".ne"));
}

/// Another function gets the value, and may do anything with it.
bool passes_out(const Instruction& instruction) { return instruction.name() == "st" && instruction.has(".param"); }

std::vector<Position> uses_in_registers(const Flow& flow, Position load) {
  return flow.uses(load, [&](Position each) { return !accesses_memory(flow.at(each)); });
}

bool is_compared_with_constant(const Flow& flow, Position load) {
  const auto picks_bits = [&](Position each) { return is_one_of(flow.at(each), {"mov", "cvt", "and", "shr", "bfe"}); };
  return any_of(flow.uses(load, picks_bits), [&](Position use) {
    return tests_equality(flow.at(use)) && flow.operands(use).back().kind == ptx::OperandKind::Literal;
  });
}

/// It is the first try of a loop that reads the same variable again.
bool is_retried(const Flow& flow, Position load) {
  const auto is_copy = [&](Position each) { return copies(flow.at(each)); };
  const auto is_retry = [&](Position other) {
    return other != load && is_strong_read(flow.at(other)) && flow.same_address(load, other) &&
           flow.reaches(other, other);
  };
  return any_of(flow.uses(load, is_copy),
                [&](Position use) { return is_copy(use) && any_of(flow.sources(flow.operands(use)[0]), is_retry); });
}

/// The load of the store's own place among the instructions that its value comes from, through those that pass.
std::optional<Position> own_load(const Flow& flow, Position store,
                                 const std::function<std::span<const ptx::Operand>(Position)>& inputs_of) {
  constexpr size_t kMaxInstructions = 256;
  std::vector<Position> pending = flow.sources(flow.operands(store)[1]);
  for (std::set<Position> seen; !pending.empty() && seen.size() < kMaxInstructions;) {
    const Position next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second) continue;
    if (flow.at(next).name() == "ld" && flow.same_address(next, store)) return next;
    if (accesses_memory(flow.at(next))) continue;
    for (const ptx::Operand& input : inputs_of(next)) std::ranges::copy(flow.sources(input), back_inserter(pending));
  }
  return std::nullopt;
}

/// The inputs that the instruction passes on with only that operation applied to them.
std::span<const ptx::Operand> terms_of(const Flow& flow, Position position, std::string_view operation) {
  const auto inputs = flow.operands(position).subspan(1);
  if (flow.at(position).name() == operation) return inputs;
  if (operation == "add" && flow.at(position).name() == "sub") return inputs.first(1);
  return inputs.last(operation == "add" && is_one_of(flow.at(position), {"fma", "mad"}) ? 1 : 0);
}

/// As in `if (value > *best) *best = value`.
std::optional<Update> guarded_update_by(const Flow& flow, Position store) {
  const auto load = flow.find_before(
      store, [&](Position each) { return flow.at(each).name() == "ld" && flow.same_address(each, store); });
  const auto is_barrier = [&](Position each) { return is_one_of(flow.at(each), {"bar", "barrier"}); };
  if (!load || !flow.reaches(*load, store, is_barrier, Flow::Path::WithinTrip)) return std::nullopt;
  for (const Position use : flow.uses(*load, [&](Position each) { return copies(flow.at(each)); })) {
    const Instruction& test = flow.at(use);
    if (test.name() != "setp") continue;
    return Update{*load, tests_equality(test) ? "atomicCAS" : test.has(".f") ? kRetryLoop : "atomicMax or atomicMin"};
  }
  return std::nullopt;
}

}  // namespace

bool only_bypasses_cache(const Instruction& instruction) {
  return is_one_of(instruction, {"ld", "st"}) && (instruction.has(".cg") || instruction.has(".cv"));
}

bool is_strong_read(const Instruction& instruction) {
  return instruction.name() == "atom" ||
         (instruction.name() == "ld" && (is_ordered(instruction) || only_bypasses_cache(instruction)));
}

bool is_strong_write(const Instruction& instruction) {
  return is_one_of(instruction, {"atom", "red"}) ||
         (instruction.name() == "st" && (is_ordered(instruction) || only_bypasses_cache(instruction)));
}

bool compares_and_swaps(const Instruction& instruction) {
  return instruction.name() == "atom" && instruction.has(".cas");
}

bool is_kept_value(const Instruction& instruction) { return instruction.opcode == "ld.weak.L1::no_allocate.b8"; }

bool reads_signal(const Flow& flow, Position load) {
  if (is_retried(flow, load)) return true;
  if (only_bypasses_cache(flow.at(load))) return false;
  const std::vector<Position> uses = uses_in_registers(flow, load);
  if (is_compared_with_constant(flow, load) || any_of(uses, [&](Position use) { return passes_out(flow.at(use)); }))
    return true;
  const auto overwrites = [&](Position each) { return flow.at(each).name() == "st" && flow.same_address(load, each); };
  return std::ranges::none_of(uses, [&](Position use) { return accesses_memory(flow.at(use)); }) &&
         !flow.find_after(load, overwrites);
}

bool is_guess(const Flow& flow, Position load) {
  const auto may_swap = [&](Position each) {
    return compares_and_swaps(flow.at(each)) || flow.at(each).name() == "call";
  };
  return any_of(uses_in_registers(flow, load), [&](Position use) {
    const Instruction& user = flow.at(use);
    return compares_and_swaps(user) || passes_out(user) || (user.name() == "bra" && flow.find_after(use, may_swap));
  });
}

std::optional<Update> update_by(const Flow& flow, Position store) {
  static constexpr auto kAtomics = std::to_array<std::pair<std::string_view, const char*>>({{"add", "atomicAdd"},
                                                                                            {"max", "atomicMax"},
                                                                                            {"min", "atomicMin"},
                                                                                            {"or", "atomicOr"},
                                                                                            {"and", "atomicAnd"},
                                                                                            {"xor", "atomicXor"}});
  if (flow.at(store).name() != "st") return std::nullopt;
  const bool is_real =
      any_of(flow.sources(flow.operands(store)[1]), [&](Position each) { return flow.at(each).has(".f"); });
  for (const auto& [operation, atomic] : kAtomics) {
    if (const auto load = own_load(flow, store, [&](Position each) { return terms_of(flow, each, operation); }))
      return Update{*load, is_real && operation != "add" ? kRetryLoop : atomic};
  }
  if (const auto load = own_load(flow, store, [&](Position each) { return flow.operands(each).subspan(1); }))
    return Update{*load, is_real ? kRetryLoop : "an atomic function, or a loop around atomicCAS"};
  return guarded_update_by(flow, store);
}

}  // namespace lockstep::check
