#include "compiler/lift/step.h"

#include <algorithm>

#include "base/error.h"
#include "compiler/lift/addresses.h"
#include "compiler/lift/special_registers.h"
#include "compiler/ptx/constants.h"

namespace lockstep::lift {
namespace {

using ptx::Operand;
using ptx::OperandKind;

/// Checks that the operand is a plain register that can hold the type.
void check_register(const Operand& operand, Type type, Fit fit) {
  if (operand.kind == OperandKind::Special) fail(Blame::User, "'{}' is not a declared register", operand.text);
  if (operand.kind != OperandKind::Register) fail(Blame::User, "expected a register of type .{}", name_of(type));
  if (operand.text.find('.') != std::string_view::npos) fail(Blame::User, "unexpected selector in '{}'", operand.text);
  const unsigned width = bits_of(operand.type);
  const bool width_fits = width == bits_of(type) || (fit == Fit::Wider && width > bits_of(type) && width <= 64);
  const bool kind_fits = is_untyped(operand.type) || is_untyped(type) || is_real(operand.type) == is_real(type);
  if (!width_fits || !kind_fits) {
    fail(Blame::User, "'{}' has type .{}, where .{} is needed", operand.text, name_of(operand.type), name_of(type));
  }
}

void check_not_negated(const Operand& operand) {
  if (operand.negated) fail(Blame::User, "'{}' cannot be negated here", operand.text);
}

}  // namespace

Step::Step(FunctionLifter& function, const ptx::Instruction& instruction, const Opcode& opcode)
    : function_(function),
      instruction_(instruction),
      opcode_(opcode),
      operands_(function.function().operands_in(instruction.operands)) {}

std::optional<Value> Step::guard() {
  if (instruction_.guard == ptx::kNone) return std::nullopt;
  return read_register(function_.function().operands[instruction_.guard], Type::Pred, Fit::Exact);
}

bool Step::has(std::string_view modifier) const {
  return std::ranges::find(opcode_.modifiers, modifier) != opcode_.modifiers.end();
}

std::optional<size_t> Step::which(std::initializer_list<std::string_view> modifiers) const {
  const auto* found = std::ranges::find_first_of(modifiers, opcode_.modifiers);
  return found == modifiers.end() ? std::nullopt : std::optional<size_t>(found - modifiers.begin());
}

Rounding Step::rounding() const {
  if (which({"rz", "rzi"})) return Rounding::Zero;
  if (which({"rm", "rmi"})) return Rounding::Down;
  return which({"rp", "rpi"}) ? Rounding::Up : Rounding::Nearest;
}

unsigned Step::vector_size() const {
  const auto index = which({"v2", "v4", "v8"});
  return index ? 2U << *index : 1;
}

const Operand& Step::operand(size_t index) {
  if (index >= operands_.size()) fail(Blame::User, "too few operands");
  operands_used_ = std::max(operands_used_, index + 1);
  return operands_[index];
}

std::span<const Operand> Step::parts_of(const Operand& operand) const {
  return function_.function().operands_in(operand.parts);
}

void Step::check_all_operands_used() const {
  if (operands_used_ < operands_.size()) fail(Blame::User, "too many operands");
}

Value Step::read_register(const Operand& operand, Type type, Fit fit) {
  check_register(operand, type, fit);
  Registers& registers = function_.registers();
  if (operand.negated && type == Type::Pred) return !registers.read(operand.index, type);
  check_not_negated(operand);
  if (bits_of(operand.type) == bits_of(type)) return registers.read(operand.index, type);
  const Value whole = registers.read(operand.index, integer_type(bits_of(operand.type), false));
  return whole.to(integer_type(bits_of(type), false)).as(type);
}

Value Step::read(const Operand& operand, Type type, Fit fit) {
  if (operand.kind == OperandKind::Literal) {
    const auto bits = ptx::bits_as({operand.type, operand.value}, type);
    if (!bits) fail(Blame::User, "a constant does not suit the type .{}", name_of(type));
    return constant(type, *bits);
  }
  const bool is_number = operand.kind == OperandKind::Special || operand.kind == OperandKind::Variable ||
                         operand.kind == OperandKind::Function;
  if (!is_number) return read_register(operand, type, fit);
  check_not_negated(operand);
  const Value number = operand.kind == OperandKind::Special ? read_special_register(*this, operand.text)
                       : operand.kind == OperandKind::Variable
                           ? address_of_variable(function_, operand)
                           : constant(Type::U32, function_.syntax().function_address(operand.index));
  if (type == Type::Pred && number.type() == type) return number;
  if (is_float(type) || type == Type::Pred || (number.bits() == 64 && bits_of(type) < 64 && fit == Fit::Exact)) {
    fail(Blame::User, "'{}' does not suit the type .{}", operand.text, name_of(type));
  }
  return number.to(type);
}

uint64_t Step::read_constant(size_t index) {
  const Operand& literal = operand(index);
  if (literal.kind != OperandKind::Literal || is_float(literal.type)) {
    fail(Blame::User, "operand {} must be an integer constant", index + 1);
  }
  return literal.value;
}

std::span<const Operand> Step::elements_of(const Operand& operand, size_t count) const {
  const auto elements = operand.kind == OperandKind::Vector ? parts_of(operand) : std::span(&operand, 1);
  if (elements.size() != count) fail(Blame::User, "expected {} element(s), but found {}", count, elements.size());
  return elements;
}

Values Step::read_all(size_t index, Type type, unsigned count, Fit fit) {
  Values values;
  for (const Operand& element : elements_of(operand(index), count)) {
    if (type != Type::B128) {
      values.push_back(read(element, type, fit));
      continue;
    }
    check_register(element, type, Fit::Exact);
    for (const uint32_t half : {0, 1}) values.push_back(function_.registers().read(element.index + half, Type::B64));
  }
  return values;
}

void Step::write(const Operand& operand, Value value, Fit fit) {
  if (operand.kind == OperandKind::Sink) return;
  check_register(operand, value.type(), fit);
  check_not_negated(operand);
  if (bits_of(operand.type) > value.bits()) {
    if (is_float(value.type())) value = value.as_unsigned();
    value = value.to(integer_type(bits_of(operand.type), false));
  }
  function_.registers().write(operand.index, value);
}

void Step::write_pair(Value first, Value second) {
  if (operand(0).kind != OperandKind::Pair) {
    write(first);
    return;
  }
  write(parts_of(operand(0))[0], first);
  write(parts_of(operand(0))[1], second);
}

void Step::write_all(std::span<const Value> values, Type type, Fit fit) {
  if (operand(0).kind == OperandKind::Sink) return;
  const size_t per_element = type == Type::B128 ? 2 : 1;
  for (const Operand& element : elements_of(operand(0), values.size() / per_element)) {
    if (type != Type::B128) {
      write(element, values.front(), fit);
    } else if (element.kind != OperandKind::Sink) {
      check_register(element, type, Fit::Exact);
      for (const uint32_t half : {0, 1}) function_.registers().write(element.index + half, values[half]);
    }
    values = values.subspan(per_element);
  }
}

void Step::map_elements(size_t sources, const std::function<Value(const Values&)>& operation) {
  const Type element = element_of(type());
  std::vector<Values> inputs(bits_of(type()) / bits_of(element));
  for (size_t source = 1; source <= sources; ++source) {
    const Values elements = split(read(source), element);
    for (size_t index = 0; index < inputs.size(); ++index) inputs[index].push_back(elements[index]);
  }
  Values results;
  for (const Values& input : inputs) results.push_back(operation(input));
  write(join(results, type()));
}

}  // namespace lockstep::lift
