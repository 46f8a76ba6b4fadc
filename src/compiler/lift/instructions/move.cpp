// Moves between registers, conversions of addresses, and the stack.
#include <algorithm>
#include <array>
#include <bit>

#include "base/error.h"
#include "compiler/lift/addresses.h"
#include "compiler/lift/step.h"
#include "compiler/ptx/module_limits.h"

namespace lockstep::lift {
namespace {

using abi::Space;
using ptx::OperandKind;

/// The type of each element of a vector operand that stands for one whole value.
Type piece_type(const Step& step, const ptx::Operand& vector) {
  const unsigned count = vector.parts.count;
  if (is_untyped(step.type()) && (count == 1 || count == 2 || count == 4)) {
    for (const Type type : {Type::B8, Type::B16, Type::B32, Type::B64}) {
      if (bits_of(type) * count == bits_of(step.type())) return type;
    }
  }
  fail(Blame::User, "{} elements do not make up a .{}", count, name_of(step.type()));
}

void lift_mov(Step& step) {
  const Type type = step.type();
  const Type word = type == Type::B128 ? Type::B64 : type;
  Values words;
  if (const ptx::Operand& source = step.operand(1); source.kind == OperandKind::Vector) {
    const Values pieces = step.read_all(1, piece_type(step, source), source.parts.count);
    const size_t per_word = bits_of(word) / pieces.front().bits();
    for (size_t first = 0; first < pieces.size(); first += per_word) {
      words.push_back(join(std::span(pieces).subspan(first, per_word), word));
    }
  } else {
    words = step.read_all(1, type, 1);
  }
  if (step.operand(0).kind != OperandKind::Vector) {
    step.write_all(words, type);
    return;
  }
  const Type piece = piece_type(step, step.operand(0));
  Values pieces;
  for (const Value& whole : words) std::ranges::copy(split(whole, piece), std::back_inserter(pieces));
  step.write_all(pieces, piece);
}

void lift_vector_mov(Step& step) { step.write_all(step.read_all(1, step.type(), step.vector_size()), step.type()); }

void lift_cvta(Step& step) {
  const Space space = space_of(step);
  const Value address = step.read(1);
  const Value start = space == Space::Shared ? cluster_window_start(step) : window_start(address.builder(), space);
  step.write(step.has("to") ? address - start : start + address);
}

Value lies_in(const Step& step, Value address, Space space) {
  const ptx::Module& syntax = step.function().syntax();
  const auto offset = [&] { return address - window_start(address.builder(), space); };
  switch (space) {
    case Space::Shared: return step.has("shared::cluster") ? is_in_cluster(step, address) : is_shared(step, address);
    case Space::Local: return offset() < step.call(abi::Primitive::LocalBytes).to(Type::U64);
    case Space::Param: return offset() < step.function().kernel().parameter_bytes();
    case Space::Constant: return address - step.call(abi::Primitive::DataBase) < syntax.constant_bytes;
    default:
      return !(is_in_cluster(step, address) | lies_in(step, address, Space::Local) |
               lies_in(step, address, Space::Constant));
  }
}

void lift_isspacep(Step& step) {
  step.write(lies_in(step, step.note(abi::Note::Locate, {step.read(1, Type::U64)}), space_of(step)));
}

void lift_alloca(Step& step) {
  const uint64_t alignment = step.operand_count() > 2 ? step.read_constant(2) : 8;
  if (!std::has_single_bit(alignment) || alignment > ptx::kMaxAlignment) fail(Blame::User, "an invalid alignment");
  // No stack is this large, so the reservation fails instead of wrapping around.
  const Value bytes = min(step.read(1), ptx::kMaxFrameBytes).to(Type::U32);
  const auto [start, end] = step.function().reserve_local(bytes, alignment);
  step.function().registers().write(kStackTop, end);
  step.write(start.to(step.type()));
}

void lift_stacksave(Step& step) { step.write(step.function().registers().read(kStackTop, Type::U32).to(step.type())); }
void lift_stackrestore(Step& step) { step.function().registers().write(kStackTop, step.read(0).to(Type::U32)); }

constexpr auto kForms = std::to_array<Form>({
    {"mov.pred|BITS|b128|INT|f32|f64", lift_mov},
    {"mov.v2|v4.BITS|INT|f32|f64", lift_vector_mov},
    {"cvta{.to}.SPACE.u64", lift_cvta},
    {"isspacep.SPACE", lift_isspacep},
    {"alloca.u32|u64", lift_alloca, Guarding::Branch},
    {"stacksave.u32|u64", lift_stacksave},
    {"stackrestore.u32|u64", lift_stackrestore},
});

}  // namespace

Forms move_forms() { return kForms; }

}  // namespace lockstep::lift
