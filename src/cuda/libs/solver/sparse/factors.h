// Factorisations of sparse matrices, in double precision.
#pragma once

#include <memory>

#include "cuda/libs/solver/sparse/matrix.h"

namespace lockstep::libs::sparse_solver {

class Factors {
 public:
  virtual ~Factors() = default;

  /// In the sense of least squares, if the matrix is tall. QR leaves the side rotated.
  virtual Values solve(Values& side) const = 0;

  /// The first step whose pivot is not above the tolerance, or -1.
  int zero_pivot(double tolerance) const;

  /// The magnitudes on the triangular factor's diagonal.
  std::vector<double> pivots;
};

class LuFactors : public Factors {
 public:
  /// Without its unit diagonal.
  virtual Matrix lower() const = 0;
  virtual Matrix upper() const = 0;

  /// The matrix's row for each of theirs.
  Indices rows;
  bool is_boosted = false;
};

struct Pivoting {
  /// The diagonal is kept if it is at least this share of the largest candidate.
  double threshold = 0;
  /// If there is a boost, it replaces a pivot that is no larger than `zero`.
  double zero = 0, boost = 0;
};

std::unique_ptr<LuFactors> factor_lu(const Matrix& matrix, const Pivoting& pivoting);
/// The Hermitian matrix that has the same lower triangle.
Matrix completed(const Matrix& matrix);
/// It uses the lower triangle. A pivot that would be imaginary is 0.
std::unique_ptr<Factors> factor_cholesky(const Matrix& matrix);
std::unique_ptr<Factors> factor_qr(const Matrix& matrix);

}  // namespace lockstep::libs::sparse_solver
