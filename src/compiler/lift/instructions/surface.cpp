// suld and sust. The first coordinate counts bytes.
#include <array>

#include "compiler/lift/texture_object.h"

namespace lockstep::lift {
namespace {

/// Runs the access at the place that the coordinates name. Outside the surface it gives zeros, unless the instruction
/// clamps or traps.
Values access_surface(Step& step, size_t operand, size_t results, const std::function<Values(Address)>& access) {
  const TextureObject surface(step, operand);
  const auto [layer, axes] = read_coordinates(step, operand, Type::S32);
  const unsigned bytes = step.vector_size() * bytes_of(step.type());
  Value inside = step.truth(true), offset = step.u32(0);
  const auto add = [&](Value coordinate, Value last, Value stride) {
    inside = inside & (coordinate >= 0) & (coordinate <= last);
    offset = offset + max(min(coordinate, last), 0).as_unsigned() * stride;
  };
  add(axes[0] & -int64_t{bytes}, surface.size(0) * surface.stride(0).as_signed() - bytes, step.u32(1));
  for (unsigned axis = 1; axis < axes.size(); ++axis) add(axes[axis], surface.size(axis) - 1, surface.stride(axis));
  if (layer) add(layer->as_signed(), surface.layers().as_signed() - 1, surface.stride(2));

  const auto within = [&] { return access(surface.at(offset)); };
  return branch(step.has("clamp") ? step.truth(true) : inside, within, [&] {
    if (step.has("trap")) trap(step.function().builder(), abi::FaultKind::IllegalAddress);
    return Values(results, step.constant(step.type(), 0));
  });
}

void lift_surface_load(Step& step) {
  const unsigned count = step.vector_size();
  const auto read = [&](Address address) { return load(address, step.type(), count, {.of_surface = 1}); };
  step.write_all(access_surface(step, 1, count, read), step.type(), Fit::Wider);
}

void lift_surface_store(Step& step) {
  const Values values = step.read_all(1, step.type(), step.vector_size(), Fit::Wider);
  access_surface(step, 0, 0, [&](Address address) {
    store(address, values, {.of_surface = 1});
    return Values();
  });
}

constexpr auto kForms = std::to_array<Form>({
    {"suld.b.GEOMETRY{.ca|cg|cs|cv}{.v2|v4}.b8|BITS.trap|clamp|zero", lift_surface_load, Guarding::Branch},
    {"sust.b.GEOMETRY{.wb|cg|cs|wt}{.v2|v4}.b8|BITS.trap|clamp|zero", lift_surface_store, Guarding::Branch},
    {"suq.width|height|depth|array_size.b32", lift_size_query, Guarding::Branch},
});

}  // namespace

Forms surface_forms() { return kForms; }

}  // namespace lockstep::lift
