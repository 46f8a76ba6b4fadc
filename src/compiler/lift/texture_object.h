// What texture and surface instructions share: the object, and the operand that names a place in it.
#pragma once

#include <cstddef>
#include <optional>

#include "abi/texture.h"
#include "compiler/lift/step.h"

namespace lockstep::lift {

/// Reads an abi::Texture. It is nearly always the same for all threads, so branches on it cost little.
class TextureObject {
 public:
  /// From an operand `[handle, ...]`.
  TextureObject(Step& step, size_t operand);

  Value word(size_t offset, unsigned index = 0) const;
  Value size(unsigned axis) const { return word(offsetof(abi::Texture, size), axis).as_signed(); }
  Value stride(unsigned axis) const { return word(offsetof(abi::Texture, stride), axis); }
  Value layers() const { return word(offsetof(abi::Texture, layers)); }
  /// That many bytes into the elements.
  Address at(Value offset) const;
  /// Notes that the element there is read, if `matters`. Gives a zero that is as undefined as each of its channels.
  Values note_fetch(Value offset, Value matters, unsigned channels) const;

 private:
  Value handle_;
};

struct Coordinates {
  std::optional<Value> layer;
  Values axes;
};

/// As many as the instruction's geometry has.
Coordinates read_coordinates(Step& step, size_t operand, Type type);

/// For `txq` and `suq`.
void lift_size_query(Step& step);

}  // namespace lockstep::lift
