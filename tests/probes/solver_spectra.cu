// flags: -x c++ -lcusolver
// cuSOLVER's eigenvalues and singular values. A vector's phase is free, so each is turned until it starts with a
// positive number.
#include "solver_matrices.h"

static const auto VECTORS = CUSOLVER_EIG_MODE_VECTOR, NO_VECTORS = CUSOLVER_EIG_MODE_NOVECTOR;
static const auto ALL = CUSOLVER_EIG_RANGE_ALL, BY_INDEX = CUSOLVER_EIG_RANGE_I, BY_VALUE = CUSOLVER_EIG_RANGE_V;
static const auto FIRST = CUSOLVER_EIG_TYPE_1;

static void say_vectors(const Array& array, int count, int length, int distance, int step = 1) {
  const int width = 1 + is_complex(array.type); const Numbers all = array.read(); Numbers turned;
  for (int which = 0; which < count; ++which) for (int at = 0; at < length; ++at) {
    const double *first = &all[which * distance * width], *own = first + at * step * width, x = first[0], y = width == 2 ? first[1] : 0, norm = hypot(x, y);
    turned.push_back((own[0] * x + (width == 2 ? own[1] * y : 0)) / norm);
    if (width == 2) turned.push_back((own[1] * x - own[0] * y) / norm);
  }
  say(" "), say_numbers(turned), say("\n");
}

static void eigenvalues() {
  Array a = values(F64, kDefinite), c = values(C32, kDefinite), w = filled(F64, 3), v = filled(F32, 3), info = filled(I32, 1), b(F64, {4, 1, 0, 1, 5, 2, 0, 2, 6}); shown_info = &info; int found; int64_t wide; double low = 7, high = 12;
  QUERY(cusolverDnDsyevd_bufferSize(h, VECTORS, LOWER, 3, a, 3, w, &size)); QUERY(cusolverDnXsyevd_bufferSize(h, params, VECTORS, LOWER, 3, F64, a, 3, F64, w, F64, &device_bytes, &host_bytes));
  for (auto part : {LOWER, UPPER}) {
    a.restore(), SHOW("syevd", cusolverDnDsyevd(h, VECTORS, part, 3, a, 3, w, work, kRoom, info), w, info), say_vectors(a, 3, 3, 3);
    c.restore(), SHOW("heevd", cusolverDnCheevd(h, VECTORS, part, 3, c, 3, v, work, kRoom, info), v, info), say_vectors(c, 3, 3, 3);
  }
  a.restore(), SHOW("values only", cusolverDnDsyevd(h, NO_VECTORS, LOWER, 3, a, 3, w, work, kRoom, info), w, a);
  c.restore(), SHOW("Xsyevd", cusolverDnXsyevd(h, params, VECTORS, LOWER, 3, C32, c, 3, F32, v, C32, work, kRoom, host_work, kRoom, info), v, info), say_vectors(c, 3, 3, 3);
  for (double odd : {NAN, INFINITY}) SHOW("not finite", cusolverDnDsyevd(h, VECTORS, LOWER, 3, Array(F64, {1, odd, 2, 0, 3, 1, 0, 0, 4}), 3, w, work, kRoom, info), w, info);
  const auto say_found = [&](int count) { Numbers first = w.read(); first.resize(count), say_numbers(first); };
  for (auto range : {ALL, BY_INDEX, BY_VALUE}) {
    a.restore(), w.restore(), SHOW("syevdx", cusolverDnDsyevdx(h, VECTORS, range, LOWER, 3, a, 3, low, high, 2, 3, &found, w, work, kRoom, info), info), say_found(found), say_vectors(a, found, 3, 3);
    a.restore(), w.restore(), SHOW("Xsyevdx", cusolverDnXsyevdx(h, params, NO_VECTORS, range, UPPER, 3, F64, a, 3, &low, &high, 1, 1, &wide, F64, w, F64, work, kRoom, host_work, kRoom, info), info), say_found(wide), say("\n");
  }
  SHOW("an empty interval", cusolverDnDsyevdx(h, VECTORS, BY_VALUE, LOWER, 3, a, 3, high, low, 2, 3, &found, w, work, kRoom, info), info); SHOW("indices past the end", cusolverDnDsyevdx(h, VECTORS, BY_INDEX, LOWER, 3, a, 3, low, high, 2, 4, &found, w, work, kRoom, info), info);
  for (auto kind : {FIRST, CUSOLVER_EIG_TYPE_2, CUSOLVER_EIG_TYPE_3}) a.restore(), b.restore(), SHOW("sygvd", cusolverDnDsygvd(h, kind, VECTORS, LOWER, 3, a, 3, b, 3, w, work, kRoom, info), w, b, info), say_vectors(a, 3, 3, 3);
  c.restore(), SHOW("hegvd", cusolverDnChegvd(h, FIRST, VECTORS, UPPER, 3, c, 3, values(C32, {4, 1, 0, 1, 7, 2, 0, 2, 7}), 3, v, work, kRoom, info), v, info), say_vectors(c, 3, 3, 3);
  SHOW("B is not definite", cusolverDnDsygvd(h, FIRST, VECTORS, LOWER, 3, a, 3, Array(F64, {1, 2, 0, 2, 1, 0, 0, 0, 1}), 3, w, work, kRoom, info), info);
  EDGES(cusolverDnDsyevd, h, VECTORS, LOWER, 3, a, 3, w, work, kRoom, info); EDGES(cusolverDnDsygvd, h, FIRST, VECTORS, LOWER, 3, a, 3, b, 3, w, work, kRoom, info);
  EDGES(cusolverDnXsyevd, h, params, VECTORS, LOWER, 3, F64, a, 3, F64, w, F64, work, kRoom, host_work, kRoom, info); EDGES(cusolverDnXsyevdx, h, params, VECTORS, BY_INDEX, LOWER, 3, F64, a, 3, &low, &high, 2, 2, &wide, F64, w, F64, work, kRoom, host_work, kRoom, info);
}

static void jacobi() {
  Numbers twice = kDefinite; for (double value : {9., 2., 1., 2., 3., 1., 1., 1., 6.}) twice.push_back(value);
  Array a = values(F64, twice), c = values(C32, kDefinite), w = filled(F64, 6), v = filled(F32, 3), info = filled(I32, 2), b(F64, {4, 1, 0, 1, 5, 2, 0, 2, 6}); shown_info = &info; syevjInfo_t j; cusolverDnCreateSyevjInfo(&j); int sweeps = -1; double residual = -1;
  TRY(cusolverDnXsyevjGetSweeps(h, j, &sweeps)); say("%d\n", sweeps); QUERY(cusolverDnDsyevj_bufferSize(h, VECTORS, LOWER, 3, a, 3, w, &size, j)); QUERY(cusolverDnDsyevjBatched_bufferSize(h, VECTORS, LOWER, 3, a, 3, w, &size, j, 2));
  SHOW("syevj", cusolverDnDsyevj(h, VECTORS, LOWER, 3, a, 3, w, work, kRoom, info, j), w, info), say_vectors(a, 3, 3, 3); TRY(cusolverDnXsyevjGetSweeps(h, j, &sweeps)); TRY(cusolverDnXsyevjGetResidual(h, j, &residual)); say("%d %d\n", sweeps > 0, residual >= 0 && residual < 1e-12);
  SHOW("heevj", cusolverDnCheevj(h, VECTORS, UPPER, 3, c, 3, v, work, kRoom, info, j), v, info), say_vectors(c, 3, 3, 3);
  a.restore(), SHOW("values only", cusolverDnDsyevj(h, NO_VECTORS, LOWER, 3, a, 3, w, work, kRoom, info, j), w), say("A is kept: %d\n", a.read() == twice);
  a.restore(), SHOW("sygvj", cusolverDnDsygvj(h, FIRST, VECTORS, LOWER, 3, a, 3, b, 3, w, work, kRoom, info, j), w, info), say_vectors(a, 3, 3, 3);
  a.restore(), SHOW("batched", cusolverDnDsyevjBatched(h, VECTORS, LOWER, 3, a, 3, w, work, kRoom, info, j, 2), w, info), say_vectors(a, 6, 3, 3); TRY(cusolverDnXsyevjGetSweeps(h, j, &sweeps)); TRY(cusolverDnXsyevjGetResidual(h, j, &residual));
  a.restore(), SHOW("XsyevBatched", cusolverDnXsyevBatched(h, params, VECTORS, UPPER, 3, F64, a, 3, F64, w, F64, work, kRoom * 16, host_work, kRoom, info, 2), w, info), say_vectors(a, 6, 3, 3);
  SHOW("NaN", cusolverDnDsyevj(h, VECTORS, LOWER, 3, Array(F64, {1, NAN, 2, 0, 3, 1, 0, 0, 4}), 3, w, work, kRoom, info, j), w, info);
  EDGES(cusolverDnDsyevj, h, VECTORS, LOWER, 3, a, 3, w, work, kRoom, info, j); EDGES(cusolverDnDsyevjBatched, h, VECTORS, LOWER, 3, a, 3, w, work, kRoom, info, j, 2); EDGES(cusolverDnXsyevBatched, h, params, VECTORS, UPPER, 3, F64, a, 3, F64, w, F64, work, kRoom * 16, host_work, kRoom, info, 2);
  TRY(cusolverDnXsyevjSetSortEig(j, 0)); a.restore(), SHOW("unsorted", cusolverDnDsyevjBatched(h, VECTORS, LOWER, 3, a, 3, w, work, kRoom, info, j, 2), w, info); a.restore(), SHOW("unsorted, alone", cusolverDnDsyevj(h, VECTORS, LOWER, 3, (double*)a + 9, 3, w, work, kRoom, info, j), w);
  TRY(cusolverDnXsyevjSetMaxSweeps(j, 1)); a.restore(), SHOW("one sweep", cusolverDnDsyevjBatched(h, VECTORS, LOWER, 3, a, 3, w, work, kRoom, info, j, 2), info); TRY(cusolverDnXsyevjSetMaxSweeps(j, -1)); TRY(cusolverDnXsyevjSetTolerance(j, -1)); TRY(cusolverDnXsyevjSetTolerance(nullptr, 1));
}

static void singular_values() {
  Array a = values(F64, kGeneral), c = values(C32, kGeneral), s = filled(F64, 4), t = filled(F32, 3), u = filled(F64, 16), v = filled(F64, 16), cu = filled(C32, 16), cv = filled(C32, 16), info = filled(I32, 2), rest = filled(F64, 3); shown_info = &info; double error = -1;
  const auto restore = [&] { for (const Array& array : {a, c, s, u, v, info}) array.restore(); };
  QUERY(cusolverDnDgesvd_bufferSize(h, 4, 3, &size)); QUERY(cusolverDnXgesvd_bufferSize(h, params, 'A', 'A', 4, 3, F64, a, 4, F64, s, F64, u, 4, F64, v, 3, F64, &device_bytes, &host_bytes));
  for (const char* jobs : {"AA", "SS", "NN", "ON", "SO", "OO", "aa"}) {
    restore(), SHOW(text("gesvd %s", jobs), cusolverDnDgesvd(h, jobs[0], jobs[1], 4, 3, a, 4, s, u, 4, v, 3, work, kRoom, rest, info), s, info);
    say_vectors(jobs[0] == 'O' ? a : u, jobs[0] == 'O' ? 3 : 4, 4, 4), jobs[1] == 'O' ? say_vectors(a, 3, 3, 1, 4) : say_vectors(v, 3, 3, 1, 3);
  }
  SHOW("complex", cusolverDnCgesvd(h, 'S', 'A', 4, 3, c, 4, t, cu, 4, cv, 3, work, kRoom, nullptr, info), t, info), say_vectors(cu, 3, 4, 4), say_vectors(cv, 3, 3, 1, 3);
  restore(), SHOW("wide", cusolverDnDgesvd(h, 'A', 'A', 3, 4, a, 3, s, u, 3, v, 4, work, kRoom, rest, info), s, info); SHOW("unused leading dimensions", cusolverDnDgesvd(h, 'N', 'N', 4, 3, a, 4, s, nullptr, 1, nullptr, 1, work, kRoom, nullptr, info), s, info);
  restore(), SHOW("Xgesvd", cusolverDnXgesvd(h, params, 'S', 'S', 4, 3, F64, a, 4, F64, s, F64, u, 4, F64, v, 3, F64, work, kRoom, host_work, kRoom, info), s, info), say_vectors(u, 4, 4, 4), say_vectors(v, 3, 3, 1, 3);
  restore(), SHOW("Xgesvd wide", cusolverDnXgesvd(h, params, 'S', 'S', 3, 4, F64, a, 3, F64, s, F64, u, 3, F64, v, 4, F64, work, kRoom, host_work, kRoom, info), s, info);
  SHOW("NaN", cusolverDnDgesvd(h, 'A', 'A', 2, 2, Array(F64, {1, NAN, 2, 3}), 2, s, u, 2, v, 2, work, kRoom, rest, info), s, info);
  EDGES(cusolverDnDgesvd, h, 'A', 'A', 4, 3, a, 4, s, u, 4, v, 3, work, kRoom, rest, info); EDGES(cusolverDnXgesvd, h, params, 'A', 'A', 4, 3, F64, a, 4, F64, s, F64, u, 4, F64, v, 3, F64, work, kRoom, host_work, kRoom, info);
  gesvdjInfo_t j; cusolverDnCreateGesvdjInfo(&j); QUERY(cusolverDnDgesvdj_bufferSize(h, VECTORS, 0, 4, 3, a, 4, s, u, 4, v, 3, &size, j));
  for (int m : {4, 3}) for (int is_economical : {0, 1}) {
    const int n = 7 - m;
    restore(), SHOW("gesvdj", cusolverDnDgesvdj(h, VECTORS, is_economical, m, n, a, m, s, u, m, v, n, work, kRoom, info, j), s, info), say_vectors(u, m, m, m), say_vectors(v, n, n, n);
    restore(), SHOW("Xgesvdp", cusolverDnXgesvdp(h, params, VECTORS, is_economical, m, n, F64, a, m, F64, s, F64, u, m, F64, v, n, F64, work, kRoom * 16, host_work, kRoom, info, &error), s, info), say("%d", error >= 0 && error < 1e-9), say_vectors(u, m, m, m), say_vectors(v, n, n, n);
  }
  SHOW("complex", cusolverDnCgesvdj(h, VECTORS, 1, 4, 3, c, 4, t, cu, 4, cv, 3, work, kRoom, info, j), t, info), say_vectors(cu, 3, 4, 4), say_vectors(cv, 3, 3, 3);
  restore(), SHOW("values only", cusolverDnDgesvdj(h, NO_VECTORS, 0, 4, 3, a, 4, s, u, 4, v, 3, work, kRoom, info, j), s), say("A is kept: %d\n", a.read() == kGeneral); SHOW("and no room for vectors", cusolverDnDgesvdj(h, NO_VECTORS, 0, 4, 3, a, 4, s, nullptr, 4, nullptr, 3, work, kRoom, info, j));
  SHOW("wide, and no room for vectors", cusolverDnDgesvdj(h, NO_VECTORS, 1, 3, 4, a, 3, s, nullptr, 3, nullptr, 4, work, kRoom, info, j)); SHOW("gesvda without vectors", cusolverDnDgesvdaStridedBatched(h, NO_VECTORS, 2, 3, 2, a, 3, 6, s, 2, nullptr, 1, 0, nullptr, 1, 0, work, kRoom, info, nullptr, 2));
  restore(), SHOW("batched", cusolverDnDgesvdjBatched(h, VECTORS, 2, 2, a, 3, s, u, 2, v, 2, work, kRoom, info, j, 2), s, info), say_vectors(u, 4, 2, 2), say_vectors(v, 4, 2, 2);
  SHOW("batched, too large", cusolverDnDgesvdjBatched(h, VECTORS, 33, 2, mixed(F64, 66), 33, s, filled(F64, 33 * 33), 33, v, 2, work, kRoom, info, j, 1), info); double norms[2] = {-1, -1};
  restore(), SHOW("gesvda", cusolverDnDgesvdaStridedBatched(h, VECTORS, 2, 3, 2, a, 3, 6, s, 2, u, 3, 6, v, 2, 4, work, kRoom, info, norms, 2), s, a, info), say_numbers({norms[0], norms[1]}), say_vectors(u, 4, 3, 3), say_vectors(v, 4, 2, 2);
  restore(), SHOW("of rank 1", cusolverDnDgesvdaStridedBatched(h, VECTORS, 1, 3, 2, a, 3, 6, s, 2, u, 3, 6, v, 2, 4, work, kRoom, info, norms, 2), s, info), say_numbers({norms[0], norms[1]}), say_vectors(u, 4, 3, 3), say_vectors(v, 4, 2, 2);
  EDGES(cusolverDnDgesvdj, h, VECTORS, 0, 4, 3, a, 4, s, u, 4, v, 3, work, kRoom, info, j); EDGES(cusolverDnDgesvdjBatched, h, VECTORS, 2, 2, a, 2, s, u, 2, v, 2, work, kRoom, info, j, 2);
  EDGES(cusolverDnDgesvdaStridedBatched, h, VECTORS, 2, 3, 2, a, 3, 600, s, 200, u, 3, 600, v, 2, 400, work, kRoom, info, norms, 1); EDGES(cusolverDnXgesvdp, h, params, VECTORS, 0, 4, 3, F64, a, 4, F64, s, F64, u, 4, F64, v, 3, F64, work, kRoom * 16, host_work, kRoom, info, &error);
}

static void larger_cases() {
  const int n = 150; Array a = dominant(n), w = filled(F64, n), u = filled(F64, n * n), v = filled(F64, n * n), info = filled(I32, 1); gesvdjInfo_t j; cusolverDnCreateGesvdjInfo(&j);
  // Squares have no sign.
  const auto digest = [&](const Array& vectors) { Numbers squares = vectors.read(); for (double& part : squares) part *= part; say_digest(w), say_digest(Array(F64, squares)), say_arrays({info}), say("\n"), a.restore(); };
  STEP(cusolverDnDsyevd(h, VECTORS, LOWER, n, a, n, w, work, kRoom, info)), digest(a);
  STEP(cusolverDnDgesvd(h, 'S', 'S', n, n, a, n, w, u, n, v, n, work, kRoom, nullptr, info)), digest(v);
  STEP(cusolverDnDgesvdj(h, VECTORS, 1, n, n, a, n, w, u, n, v, n, work, kRoom, info, j)), digest(v);
}

int main() { return run_sections(set_up, {eigenvalues, jacobi, singular_values, larger_cases}); }
