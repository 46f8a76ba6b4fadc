// Symmetric orderings of a square matrix. Each gives, for every new index, the old one.
#pragma once

#include "cuda/libs/solver/sparse/matrix.h"

namespace lockstep::libs::sparse_solver {

/// Keeps the entries near the diagonal.
Indices reverse_cuthill_mckee(const Matrix& matrix);
/// Keeps the factors sparse. It stands in for minimum degree and for METIS.
Indices nested_dissection(const Matrix& matrix);

}  // namespace lockstep::libs::sparse_solver
