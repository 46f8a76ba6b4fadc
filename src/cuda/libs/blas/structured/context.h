// The routines that lockstep/blas_structured.h lists take their elements' type, and are compiled once for all four.
#pragma once

#include <optional>

#include "cuda/libs/blas/operands.h"
#include "cuda/libs/blas/parameters.h"
#include "cuda/libs/common/lapack.h"

namespace lockstep::libs::blas::structured {

using Part = cublasFillMode_t;
using Diagonal = cublasDiagType_t;
using Side = cublasSideMode_t;
using Complex = std::complex<double>;

struct Context {
  Handle& handle;
  cudaDataType type;
};

/// alpha, beta and the like.
class Factor {
 public:
  Factor(const Context& context, const void* value, bool is_real = false)
      : type_(is_real ? real_type_of(context.type) : context.type), scalar_(context.handle, value, size_of(type_)) {}

  Complex operator()(LibraryDevice& device) const { return Block{type_, scalar_.read(device), 1, 1, 1}.get(0, 0); }

 private:
  cudaDataType type_;
  Scalar scalar_;
};

/// A real factor must not turn an infinity into NaN by way of the imaginary parts.
inline Complex product(Complex a, Complex b) {
  if (a.imag() == 0 && b.imag() == 0) return a.real() * b.real();
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// Only a beta of 0 hides a NaN.
inline void blend(Complex sum, Complex beta, const Block& result, Index row, Index column) {
  result.set(row, column, beta == 0. ? sum : sum + product(beta, result.get(row, column)));
}

/// A vector, as a matrix of one row. With a negative step, its first element is the last in memory.
struct Vector : Block {
  Vector(cudaDataType type, const void* start, Index count, Index step)
      : Block(Block{type, start, 1, count, step}.moved(step < 0 ? (1 - count) * step : 0)), start(start) {}

  Region footprint() const {
    return matrix_region(start, size_of(type), 1, stride == 0 ? 1 : columns, std::max<Index>(std::abs(stride), 1));
  }

  std::vector<Complex> load() const {
    std::vector<Complex> values(columns);
    for (Index at = 0; at < columns; ++at) values[at] = get(0, at);
    return values;
  }

  const void* start;
};

/// The part of a matrix that is kept: in full columns, as a band, or packed.
struct Stored {
  enum class Layout : uint8_t { Full, Band, Packed };

  static Stored triangle(Layout layout, cudaDataType type, const void* data, Part part, Index n, Index stride,
                         Index width = INT32_MAX) {
    const bool is_lower = part == CUBLAS_FILL_MODE_LOWER;
    return {layout, {type, data, n, n, stride}, is_lower ? width : 0, is_lower ? 0 : width};
  }

  Index first_row(Index column) const { return std::clamp<Index>(column - above, 0, all.rows); }
  Index end_row(Index column) const { return std::min(all.rows, column + below + 1); }

  /// Its rows have the matrix's numbers.
  Block column_at(Index column) const {
    if (layout == Layout::Full) return all.part(0, column, all.rows, 1);
    if (layout == Layout::Band) return all.part(above - column, column, all.rows, 1);
    return all.part(below != 0 ? (2 * all.rows - column - 1) * column / 2 : column * (column + 1) / 2, 0, all.rows, 1);
  }

  void use(LibraryDevice& device, void (LibraryDevice::*access)(const Region&),
           Diagonal diagonal = CUBLAS_DIAG_NON_UNIT) const {
    const bool is_unit = diagonal == CUBLAS_DIAG_UNIT;
    for (Index column = 0; column < all.columns; ++column) {
      const Index first = first_row(column) + (is_unit && above == 0), end = end_row(column) - (is_unit && above != 0);
      (device.*access)(column_at(column).part(first, 0, end - first, 1).region());
    }
  }

  /// Calls visit(row, column, column's block) for each element.
  void for_each(const std::function<void(Index, Index, const Block&)>& visit) const {
    for (Index column = 0; column < all.columns; ++column) {
      const Block line = column_at(column);
      for (Index row = first_row(column); row < end_row(column); ++row) visit(row, column, line);
    }
  }

  Layout layout;
  Block all;
  /// How many diagonals on each side.
  Index below, above;
};

}  // namespace lockstep::libs::blas::structured
