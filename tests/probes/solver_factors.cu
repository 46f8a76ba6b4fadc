// flags: -x c++ -lcusolver
// cuSOLVER's LU, Cholesky and QR factors.
#include "solver_matrices.h"

static void handles() {
  cudaStream_t stream; cusolverDeterministicMode_t mode; int value;
  say_numbers({CUSOLVER_STATUS_INVALID_VALUE, CUSOLVER_STATUS_MAPPING_ERROR, CUSOLVER_STATUS_INTERNAL_ERROR, CUSOLVER_STATUS_NOT_SUPPORTED, CUSOLVER_STATUS_INVALID_LICENSE, CUSOLVER_STATUS_IRS_PARAMS_NOT_INITIALIZED, CUSOLVER_STATUS_IRS_PARAMS_INVALID_MAXITER, CUSOLVER_STATUS_IRS_INTERNAL_ERROR, CUSOLVER_STATUS_IRS_INFOS_NOT_INITIALIZED, CUSOLVER_STATUS_IRS_MATRIX_SINGULAR, CUSOLVER_STATUS_INVALID_WORKSPACE, CUSOLVER_EIG_TYPE_1, CUSOLVER_EIG_MODE_VECTOR, CUSOLVER_EIG_RANGE_ALL, CUSOLVER_EIG_RANGE_I, CUSOLVER_EIG_RANGE_V, CUSOLVER_ALG_1, CUSOLVERDN_GETRF, CUSOLVER_DETERMINISTIC_RESULTS, CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS}), say("\n");
  EDGES(cusolverDnGetStream, h, &stream); EDGES(cusolverDnGetDeterministicMode, h, &mode); say("%d\n", mode); EDGES(cusolverDnSetDeterministicMode, h, mode); cusolverDnSetDeterministicMode(h, mode); EDGES(cusolverGetProperty, MAJOR_VERSION, &value);
  TRY(cusolverDnDestroy(nullptr)); TRY(cusolverDnDestroyParams(nullptr)); TRY(cusolverDnSetAdvOptions(params, CUSOLVERDN_GETRF, CUSOLVER_ALG_0));
}

static void lu() {
  Array a = values(F64, kGeneral), c = values(C32, kGeneral), pivots = filled(I32, 4), wide = filled(I64, 4), info = filled(I32, 1), b = mixed(F64, 8), d = mixed(C32, 3); shown_info = &info;
  QUERY(cusolverDnDgetrf_bufferSize(h, 4, 3, a, 4, &size)); QUERY(cusolverDnDgetrf_bufferSize(h, 400, 300, a, 400, &size));
  SHOW("getrf tall", cusolverDnDgetrf(h, 4, 3, a, 4, work, pivots, info), a, pivots, info); a.restore(); SHOW("wide", cusolverDnDgetrf(h, 3, 4, a, 3, work, pivots, info), a, pivots); a.restore();
  SHOW("without pivots", cusolverDnDgetrf(h, 4, 3, a, 4, work, nullptr, info), a, info); SHOW("getrs", cusolverDnDgetrs(h, N, 3, 2, a, 4, nullptr, b, 4, info), b, info); a.restore();
  cusolverDnDgetrf(h, 3, 3, a, 4, work, pivots, info);
  for (auto op : {N, T, H}) b.restore(), SHOW("getrs", cusolverDnDgetrs(h, op, 3, 2, a, 4, pivots, b, 4, info), b, info);
  SHOW("complex", cusolverDnCgetrf(h, 3, 3, c, 4, work, pivots, info) ?: cusolverDnCgetrs(h, H, 3, 1, c, 4, pivots, d, 3, info), c, pivots, d);
  for (Numbers odd : {Numbers{1, 2, 4, 2, 4, 8, 3, 1, 5}, {0, 0, 0, 1, 2, 3, 4, 5, 7}, {0, 1, 2, 1, 2, 3, 4, 5, 7}, {1, NAN, 2, 1, 2, 3, 4, 5, 7}}) for (int has_pivots : {1, 0}) {
    Array m(F64, odd); SHOW("singular or NaN", cusolverDnDgetrf(h, 3, 3, m, 3, work, has_pivots ? (int*)pivots : nullptr, info), m, pivots, info);
  }
  SHOW("getrs singular", cusolverDnDgetrs(h, N, 2, 1, Array(F64, {1, 1, 2, 0}), 2, ints({1, 2}), b, 2, info), b, info);
  a.restore(), b.restore(); QUERY(cusolverDnXgetrf_bufferSize(h, params, 3, 3, F64, a, 4, F64, &device_bytes, &host_bytes));
  SHOW("Xgetrf", cusolverDnXgetrf(h, params, 3, 3, F64, a, 4, wide, F64, work, kRoom, host_work, kRoom, info) ?: cusolverDnXgetrs(h, params, T, 3, 2, F64, a, 4, wide, F64, b, 4, info), a, wide, b, info);
  TRY(cusolverDnXgetrf(h, nullptr, 3, 3, F64, a, 4, wide, F64, work, kRoom, nullptr, 0, info)); TRY(cusolverDnXgetrf(h, params, 3, 3, F64, a, 4, wide, F32, work, kRoom, host_work, kRoom, info));
  EDGES(cusolverDnDgetrf_bufferSize, h, 4, 3, a, 4, &size); EDGES(cusolverDnDgetrs, h, N, 3, 2, a, 3, ints({1, 2, 3}), b, 3, info);
  EDGES(cusolverDnXgetrs, h, params, N, 3, 2, F64, a, 3, Array(I64, {1, 2, 3}), F64, b, 3, info); EDGES(cusolverDnDgetrf, h, 4, 3, a, 4, work, pivots, info);
  TRY(cusolverDnDgetrf(h, 3, 3, a, 3, nullptr, pivots, info)); TRY(cusolverDnDgetrf(h, 3, 3, a, 3, work, pivots, nullptr)); TRY(cusolverDnDgetrf(h, 3, 3, a, 3, work, pivots, &size)); TRY(cusolverDnDgetrf(h, 3, 3, (double*)a.first, 3, work, pivots, info));
}

static void cholesky() {
  Array info = filled(I32, 1), infos = filled(I32, 2), a = values(F64, kDefinite), b = mixed(F64, 6); shown_info = &info;
  QUERY(cusolverDnDpotrf_bufferSize(h, LOWER, 3, a, 3, &size)); QUERY(cusolverDnDpotrf_bufferSize(h, LOWER, 300, a, 300, &size)); QUERY(cusolverDnDpotri_bufferSize(h, LOWER, 3, a, 3, &size));
  for (auto part : {LOWER, UPPER}) {
    Array c = values(C32, kDefinite), d = mixed(C32, 3), bad(F64, {4, 2, 1, 2, 1, 3, 1, 3, 9}), nan(F64, {4, 2, 1, 2, NAN, 3, 1, 3, 9}); a.restore(), b.restore();
    SHOW("potrf", cusolverDnDpotrf(h, part, 3, a, 3, work, kRoom, info), a, info); SHOW("potrs", cusolverDnDpotrs(h, part, 3, 2, a, 3, b, 3, info), b, info); SHOW("potri", cusolverDnDpotri(h, part, 3, a, 3, work, kRoom, info), a, info);
    SHOW("complex", cusolverDnCpotrf(h, part, 3, c, 3, work, kRoom, info) ?: cusolverDnCpotrs(h, part, 3, 1, c, 3, d, 3, info), c, d);
    SHOW("not definite", cusolverDnDpotrf(h, part, 3, bad, 3, work, kRoom, info), info); SHOW("NaN", cusolverDnDpotrf(h, part, 3, nan, 3, work, kRoom, info), info); a.restore(), b.restore(), bad.restore();
    SHOW("batched", cusolverDnDpotrfBatched(h, part, 3, addresses({a, bad}), 3, infos, 2), a, infos); SHOW("potrsBatched", cusolverDnDpotrsBatched(h, part, 3, 1, addresses({a}), 3, addresses({b}), 3, info, 1), b, info); a.restore(), b.restore();
    SHOW("Xpotrf", cusolverDnXpotrf(h, params, part, 3, F64, a, 3, F64, work, kRoom, host_work, kRoom, info) ?: cusolverDnXpotrs(h, params, part, 3, 2, F64, a, 3, F64, b, 3, info), a, b, info);
    for (auto diagonal : {CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT}) a.restore(), SHOW("Xtrtri", cusolverDnXtrtri(h, part, diagonal, 3, F64, a, 3, work, kRoom, host_work, kRoom, info), a, info);
  }
  SHOW("Xtrtri singular", cusolverDnXtrtri(h, LOWER, CUBLAS_DIAG_NON_UNIT, 2, F64, Array(F64, {1, 1, 1, 0}), 2, work, kRoom, host_work, kRoom, info), info); SHOW("potri singular", cusolverDnDpotri(h, LOWER, 2, Array(F64, {1, 1, 1, 0}), 2, work, kRoom, info), info);
  QUERY(cusolverDnXpotrf_bufferSize(h, params, LOWER, 3, F64, a, 3, F64, &device_bytes, &host_bytes)); QUERY(cusolverDnXtrtri_bufferSize(h, LOWER, CUBLAS_DIAG_UNIT, 3, F64, a, 3, &device_bytes, &host_bytes));
  EDGES(cusolverDnDpotrf, h, LOWER, 3, a, 3, work, kRoom, info); EDGES(cusolverDnDpotrs, h, LOWER, 3, 2, a, 3, b, 3, info); EDGES(cusolverDnDpotri, h, LOWER, 3, a, 3, work, kRoom, info);
  EDGES(cusolverDnDpotrfBatched, h, LOWER, 3, addresses({a}), 3, info, 1); EDGES(cusolverDnDpotrsBatched, h, LOWER, 3, 1, addresses({a}), 3, addresses({b}), 3, info, 1); TRY(cusolverDnDpotrsBatched(h, LOWER, 3, 2, addresses({a}), 3, addresses({b}), 3, info, 1));
  EDGES(cusolverDnXpotrf, h, params, LOWER, 3, F64, a, 3, F64, work, kRoom, host_work, kRoom, info); EDGES(cusolverDnXpotrs, h, params, LOWER, 3, 2, F64, a, 3, F64, b, 3, info); EDGES(cusolverDnXtrtri, h, LOWER, CUBLAS_DIAG_UNIT, 3, F64, a, 3, work, kRoom, host_work, kRoom, info);
  cudaStream_t stream; cudaGraph_t graph; cudaGraphExec_t exec; cudaStreamCreate(&stream); cusolverDnSetStream(h, stream); a.restore(); cudaDeviceSynchronize(); cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  const int status = cusolverDnDpotrf(h, LOWER, 3, a, 3, work, kRoom, info);
  SHOW(text("captured %d", status), cudaStreamEndCapture(stream, &graph), a); SHOW("launched", cudaGraphInstantiate(&exec, graph, 0) ?: cudaGraphLaunch(exec, stream), a); cusolverDnSetStream(h, nullptr);
}

static void qr() {
  Array a = values(F64, kGeneral), c = values(C32, kGeneral), tau = filled(F64, 4), ctau = filled(C32, 3), info = filled(I32, 1), b = mixed(F64, 8), d = mixed(C32, 4); shown_info = &info;
  QUERY(cusolverDnDgeqrf_bufferSize(h, 4, 3, a, 4, &size)); QUERY(cusolverDnDormqr_bufferSize(h, LEFT, T, 4, 2, 3, a, 4, tau, b, 4, &size)); QUERY(cusolverDnDorgqr_bufferSize(h, 4, 3, 3, a, 4, tau, &size)); QUERY(cusolverDnXgeqrf_bufferSize(h, params, 4, 3, F64, a, 4, F64, tau, F64, &device_bytes, &host_bytes));
  SHOW("geqrf wide", cusolverDnDgeqrf(h, 3, 4, a, 3, tau, work, kRoom, info), a, tau, info); a.restore(); SHOW("Xgeqrf", cusolverDnXgeqrf(h, params, 3, 3, F64, a, 4, F64, tau, F64, work, kRoom, host_work, kRoom, info), a, tau, info); a.restore();
  SHOW("tall", cusolverDnDgeqrf(h, 4, 3, a, 4, tau, work, kRoom, info), a, tau, info);
  for (auto op : {N, T, H}) { b.restore(), SHOW("ormqr left", cusolverDnDormqr(h, LEFT, op, 4, 2, 3, a, 4, tau, b, 4, work, kRoom, info), b, info); b.restore(), SHOW("right", cusolverDnDormqr(h, RIGHT, op, 2, 4, 3, a, 4, tau, b, 2, work, kRoom, info), b); }
  SHOW("orgqr", cusolverDnDorgqr(h, 4, 3, 2, a, 4, tau, work, kRoom, info), a, info);
  SHOW("complex", cusolverDnCgeqrf(h, 4, 3, c, 4, ctau, work, kRoom, info) ?: cusolverDnCunmqr(h, LEFT, H, 4, 1, 3, c, 4, ctau, d, 4, work, kRoom, info), c, ctau, d); TRY(cusolverDnCunmqr(h, LEFT, T, 4, 1, 3, c, 4, ctau, d, 4, work, kRoom, info)); SHOW("ungqr", cusolverDnCungqr(h, 4, 3, 3, c, 4, ctau, work, kRoom, info), c);
  Array flat(F64, {0, 0, 0, 1, 2, 0, 3, 4, 5}); SHOW("columns that need no reflection", cusolverDnDgeqrf(h, 3, 3, flat, 3, tau, work, kRoom, info), flat, tau);
  EDGES(cusolverDnDgeqrf, h, 4, 3, a, 4, tau, work, kRoom, info); EDGES(cusolverDnDormqr, h, LEFT, T, 4, 2, 3, a, 4, tau, b, 4, work, kRoom, info); EDGES(cusolverDnDorgqr, h, 4, 3, 3, a, 4, tau, work, kRoom, info); EDGES(cusolverDnXgeqrf, h, params, 4, 3, F64, a, 4, F64, tau, F64, work, kRoom, host_work, kRoom, info);
}

static void larger_cases() {
  const int n = 150; Array a = dominant(n), b = mixed(F64, n), tau = filled(F64, n), pivots = filled(I32, n), info = filled(I32, 1);
  const auto digest = [&](const char* name) { say(" %s", name), say_digest(a), say_digest(b), say_arrays({info}), say("\n"), a.restore(), b.restore(); };
  for (int* exchanges : {(int*)pivots, (int*)nullptr}) STEP(cusolverDnDgetrf(h, n, n, a, n, work, exchanges, info) ?: cusolverDnDgetrs(h, N, n, 1, a, n, exchanges, b, n, info)), digest("LU");
  STEP(cusolverDnDpotrf(h, LOWER, n, a, n, work, kRoom, info) ?: cusolverDnDpotrs(h, LOWER, n, 1, a, n, b, n, info)), digest("Cholesky");
  STEP(cusolverDnDgeqrf(h, n, n - 9, a, n, tau, work, kRoom, info) ?: cusolverDnDormqr(h, LEFT, T, n, 1, n - 9, a, n, tau, b, n, work, kRoom, info)), digest("QR");
}

int main() { return run_sections(set_up, {handles, lu, cholesky, qr, larger_cases}); }
