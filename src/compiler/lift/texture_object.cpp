#include "compiler/lift/texture_object.h"

#include <array>

#include "base/error.h"

namespace lockstep::lift {
namespace {

std::span<const ptx::Operand> parts_in_brackets(Step& step, size_t index) {
  if (step.operand(index).kind != ptx::OperandKind::Address)
    fail(Blame::User, "operand {} must be in brackets", index + 1);
  return step.parts_of(step.operand(index));
}

}  // namespace

TextureObject::TextureObject(Step& step, size_t operand)
    : handle_(step.read(parts_in_brackets(step, operand).front(), Type::U64)) {
  // Before anything is read through the handle, which may be a bad one.
  note(handle_.builder(), abi::Note::Fetch, std::array{step.constant(Type::U64, 0), handle_});
}

TextureObject TextureObject::at_level(Value level) const {
  TextureObject other = *this;
  other.level_ =
      handle_ +
      ((level.as_unsigned() + word(offsetof(abi::Texture, first_level))) * sizeof(abi::Texture)).to(Type::U64);
  return other;
}

Value TextureObject::word_in(Value texture, size_t offset, unsigned index) {
  return load_internal({abi::Space::Constant, texture + (offset + index * sizeof(uint32_t))}, Type::U32, 1).front();
}

Address TextureObject::at(Value offset) const {
  const Value data = load_internal({abi::Space::Constant, level_ + offsetof(abi::Texture, data)}, Type::U64, 1).front();
  return {abi::Space::Global, data + offset.as_unsigned().to(Type::U64)};
}

Values TextureObject::note_fetch(Value offset, Value matters, unsigned channels) const {
  const Value address = select(matters, at(offset).location, 0);
  const Value bytes = (note(handle_.builder(), abi::Note::Fetch, std::array{address, handle_}) ^ address).to(Type::S32);
  Values zeros;
  for (unsigned channel = 0; channel < channels; ++channel)
    zeros.push_back(((bytes << (24 - 8 * channel)) >> 24).as_unsigned());
  return zeros;
}

Coordinates read_coordinates(Step& step, size_t operand, Type type) {
  const auto parts = parts_in_brackets(step, operand);
  if (parts.size() == 3) fail(Blame::Gap, "a separate sampler is not implemented");
  if (parts.size() != 2) fail(Blame::User, "expected an object and its coordinates in the brackets");
  auto given = parts[1].kind == ptx::OperandKind::Vector ? step.parts_of(parts[1]) : parts.subspan(1);
  const bool layered = step.which({"a1d", "a2d", "acube"}).has_value();
  const size_t axes = step.which({"1d", "a1d"}) ? 1 : step.which({"2d", "a2d"}) ? 2 : 3;
  if (given.size() < layered + axes) fail(Blame::User, "expected {} coordinates", layered + axes);
  Coordinates coordinates;
  if (layered) coordinates.layer = step.read(given.front(), Type::U32);
  for (const ptx::Operand& each : given.subspan(layered, axes)) coordinates.axes.push_back(step.read(each, type));
  return coordinates;
}

void lift_size_query(Step& step) {
  const TextureObject object(step, 1);
  const auto axis = step.which({"width", "height", "depth"});
  step.write(axis ? object.size(*axis) : object.layers());
}

}  // namespace lockstep::lift
