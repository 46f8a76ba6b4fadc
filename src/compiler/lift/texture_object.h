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

  /// With the elements of that level, which may differ between threads.
  TextureObject at_level(Value level) const;

  Value word(size_t offset, unsigned index = 0) const { return word_in(handle_, offset, index); }
  Value size(unsigned axis) const { return word_in(level_, offsetof(abi::Texture, size), axis).as_signed(); }
  Value stride(unsigned axis) const { return word_in(level_, offsetof(abi::Texture, stride), axis); }
  Value layers() const { return word(offsetof(abi::Texture, layers)); }
  /// That many bytes into the elements.
  Address at(Value offset) const;
  /// Notes that the element there is read, if `matters`. Gives a zero that is as undefined as each of its channels.
  Values note_fetch(Value offset, Value matters, unsigned channels) const;

 private:
  static Value word_in(Value texture, size_t offset, unsigned index);

  Value handle_, level_ = handle_;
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
