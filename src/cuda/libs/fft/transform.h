// Transforms arrays of one to three dimensions one axis after another.
#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "cuda/libs/common/library.h"

namespace lockstep::libs::fft {

/// The last is the fastest. Unused ones come first, and are 1.
using Shape = std::array<size_t, 3>;

/// Where an array's elements are. Distances are in elements.
struct Array {
  void* data;
  bool is_real, is_double;
  Shape room;
  size_t stride, distance;
};

/// What is left of a number without its prime factors up to the largest.
size_t without_factors(size_t number, size_t largest);

class Axis;

class Transform {
 public:
  Transform(const Shape& shape, bool is_real, bool is_double, size_t batch);

  /// A real array's spectrum has only the first half of its last dimension.
  void run(LibraryDevice& device, const Array& input, const Array& output, size_t batch, bool is_inverse) const;

  /// A GPU transforms a spectrum's columns where they are, and so overwrites the input.
  bool overwrites(const Array& input, const Array& output) const {
    return output.is_real && shape[0] * shape[1] > 1 && input.data != output.data;
  }

  const Shape shape;

 private:
  /// The first two are null where their length is 1.
  std::array<std::shared_ptr<const Axis>, 3> axes_;
};

}  // namespace lockstep::libs::fft
