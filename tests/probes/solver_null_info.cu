// flags: -x c++ -lcusolver
// Which of cuSOLVER's functions can do without an `info`.
#include "solver_matrices.h"

static void calls() {
  const Array a = values(F64, kDefinite), w = filled(F64, 3), u = filled(F64, 9), v = filled(F64, 9), pivots = ints({1, 2, 3}); const auto VECTORS = CUSOLVER_EIG_MODE_VECTOR;
  a.restore(), SHOW("gesvd", cusolverDnDgesvd(h, 'A', 'A', 3, 3, a, 3, w, u, 3, v, 3, work, kRoom, nullptr, nullptr), w);
  a.restore(), SHOW("geqrf", cusolverDnDgeqrf(h, 3, 3, a, 3, w, work, kRoom, nullptr), w);
  a.restore(), SHOW("getrf", cusolverDnDgetrf(h, 3, 3, a, 3, work, pivots, nullptr), a);
  a.restore(), w.restore(), SHOW("getrs", cusolverDnDgetrs(h, N, 3, 1, a, 3, ints({1, 2, 3}), w, 3, nullptr), w);
  a.restore(), SHOW("potrf", cusolverDnDpotrf(h, LOWER, 3, a, 3, work, kRoom, nullptr), a);
  a.restore(), w.restore(), SHOW("potrs", cusolverDnDpotrs(h, LOWER, 3, 1, a, 3, w, 3, nullptr), w);
  a.restore(), SHOW("syevd", cusolverDnDsyevd(h, VECTORS, LOWER, 3, a, 3, w, work, kRoom, nullptr), w);
  a.restore(), SHOW("orgqr", cusolverDnDorgqr(h, 3, 3, 3, a, 3, filled(F64, 3, 0), work, kRoom, nullptr), a);
  a.restore(), SHOW("ormqr", cusolverDnDormqr(h, LEFT, N, 3, 1, 3, a, 3, filled(F64, 3, 0), w, 3, work, kRoom, nullptr));
}

int main() { return run_sections(set_up, {calls}); }
