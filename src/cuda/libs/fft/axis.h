// The transforms along one axis of an array, shared among the cores.
#pragma once

#include <complex>
#include <vector>

#include "cuda/libs/common/library.h"
#include "cuda/libs/fft/lines.h"

namespace lockstep::libs::fft {

/// One dimension of the input and the output. Steps are in real numbers.
struct Extent {
  size_t count, input_step, output_step;
};

struct Cores {
  ForEach for_each;
  size_t count;
};

class Axis {
 public:
  /// `lines` is how many there will be.
  Axis(const LineKind& kind, size_t lines);

  void run(const Cores& cores, void* input, void* output, const Extent& along, std::vector<Extent> across,
           bool is_inverse) const;

 private:
  void run_long(const Cores& cores, const Lines& input, const Lines& output, bool is_inverse) const;
  template <class T>
  void run_long_real(const Cores& cores, const Lines& input, const Lines& output, bool is_inverse) const;
  size_t bytes() const { return kind_.is_double ? sizeof(double) : sizeof(float); }

  LineKind kind_;
  /// For lines that are many and short.
  std::unique_ptr<LineTransform> lines_;
  /// Any other is taken alone, as complex. It is folded into a matrix, whose columns and then rows are transformed.
  /// Without the second, its length has no use for that.
  std::unique_ptr<LineTransform> columns_, rows_;
  size_t height_ = 0, width_ = 1;
  /// For a real line of even length, which is taken as half as many complex numbers: the roots of unity that untangle
  /// its spectrum, as pairs of its type.
  std::vector<std::byte> roots_;
};

}  // namespace lockstep::libs::fft
