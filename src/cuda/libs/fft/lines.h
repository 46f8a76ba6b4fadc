// Transforms of one length, for as many lines at a time as a vector has lanes.
#pragma once

#include <cstddef>
#include <memory>

namespace lockstep::libs::fft {

/// Distances are in real numbers, of which a complex one has two.
struct Lines {
  void* data;
  /// From one element to the next, and from one line to the next.
  size_t step, distance;
};

struct LineKind {
  size_t length;
  bool is_double, is_real;
  /// Of a longer transform that these are the first half of, or 0. Element k of line j is then turned by j k of so
  /// many parts of a circle.
  size_t whole = 0;
};

class LineTransform {
 public:
  virtual ~LineTransform() = default;

  virtual size_t lanes() const = 0;
  /// Of the lines with those numbers. A real line's spectrum has only its first half. A line's input may be its output.
  virtual void run(const Lines& input, const Lines& output, size_t first, size_t end, bool is_inverse) const = 0;
};

/// With vectors of 128 and of 256 bits.
std::unique_ptr<LineTransform> make_narrow_lines(const LineKind& kind);
std::unique_ptr<LineTransform> make_wide_lines(const LineKind& kind);

}  // namespace lockstep::libs::fft
