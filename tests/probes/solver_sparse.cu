// flags: -x c++ -lcusolver -lcusparse
// cuSOLVER's sparse solvers, orderings and refactorisation.
#include <cusolverRf.h>
#include <cusolverSp.h>
#include <cusolverSp_LOWLEVEL_PREVIEW.h>

#include "library_steps.h"

static cusolverSpHandle_t h;
static cusparseMatDescr_t zero_based, one_based, symmetric;
static void *work, *host_work;
static size_t inner, outer;
static void set_up() {
  cusolverSpCreate(&h), cusparseCreateMatDescr(&zero_based), cusparseCreateMatDescr(&one_based), cusparseCreateMatDescr(&symmetric);
  cusparseSetMatIndexBase(one_based, CUSPARSE_INDEX_BASE_ONE), cusparseSetMatType(symmetric, CUSPARSE_MATRIX_TYPE_SYMMETRIC);
  cudaMalloc(&work, 1 << 24), host_work = malloc(1 << 24);
}

struct Csr {
  Csr(cudaDataType type, int n, const Numbers& rows, int base = 0) : v(values(type, part(n, rows, base, 0))), o(ints(part(n, rows, base, 1))), c(ints(part(n, rows, base, 2))), nnz(c.count) {}
  static Numbers part(int n, const Numbers& rows, int base, int which) {
    Numbers parts[3] = {{}, {(double)base}, {}};
    for (size_t at = 0; at < rows.size(); ++at) {
      if (rows[at] != 0) parts[0].push_back(rows[at]), parts[2].push_back(at % n + base);
      if (at % n == n - 1) parts[1].push_back(parts[0].size() + base);
    }
    return parts[which];
  }
  Array v, o, c;
  int nnz;
};
template <class T = double> static T* host(const Array& array) { return (T*)array.first; }
#define DEVICE(a) a.nnz, zero_based, a.v, a.o, a.c
#define HOST(a) a.nnz, zero_based, host(a.v), host<int>(a.o), host<int>(a.c)
#define PATTERN(a) a.nnz, zero_based, host<int>(a.o), host<int>(a.c)
static void say_host(const Array& array) { array.restore(), say_arrays({array}); }
static void say_ints(const int* all, int count) { say_numbers(Numbers(all, all + count)); }

// Row after row. The lower triangle of the first is definite, and differs from its upper one.
static const Numbers kGeneral = {4, 0, 3, 0, 1, 10, 0, 2, -1, 0, 7, 0, 0, 3, 2, 13}, kNeedsPivots = {0, 2, 0, 1, 3, 0, 0, 0, 0, 1, 0, 5, 1, 0, 4, 0};
static const Numbers kSingular = {1, 0, 0, 0, 0, 4, 2, 0, 0, 2, 1, 0, 0, 0, 0, 3}, kIndefinite = {1, 2, 0, 0, 2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
static const Numbers kSmall = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0.01, 0, 0, 0, 0, 1}, kEmptyRow = {1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
static const Numbers kTall = {1, 0, 2, 0, 3, 0, 4, 0, -1, 0, 1, 1, 2, 0, 0}, kSides = {10, -20, 30, 40, 5};

static void solve_all(const char* label, const Numbers& rows, double tolerance, int reorder, bool shows = true) {
  const Csr a(F64, 4, rows); const Array b(F64, kSides);
  for (int form = 0; form < 5; ++form) {
    const Array x = filled(F64, 4); int singular = 77;
    say("%s, %s: ", label, std::initializer_list<const char*>{"qr", "chol", "qr on the host", "chol on the host", "lu"}.begin()[form]);
    if (form < 2) STEP((form ? cusolverSpDcsrlsvchol : cusolverSpDcsrlsvqr)(h, 4, DEVICE(a), b, tolerance, reorder, x, &singular));
    else STEP((form == 2 ? cusolverSpDcsrlsvqrHost : form == 3 ? cusolverSpDcsrlsvcholHost : cusolverSpDcsrlsvluHost)(h, 4, HOST(a), host(b), tolerance, reorder, host(x), &singular)), x.restore();
    say(" at %d", singular);
    if (shows && singular == -1) say_arrays({x});
    say("\n");
  }
}

static void solvers() {
  solve_all("general", kGeneral, 1e-9, 0), solve_all("needs pivots", kNeedsPivots, 1e-9, 0), solve_all("singular", kSingular, 1e-9, 0), solve_all("indefinite", kIndefinite, 1e-9, 0);
  solve_all("an empty row", kEmptyRow, 1e-9, 0), solve_all("small, 0.005", kSmall, 0.005, 0), solve_all("small, 0.05", kSmall, 0.05, 0), solve_all("small, 0.5", kSmall, 0.5, 0);
  for (int reorder = 1; reorder < 4; ++reorder) solve_all(text("reordered %d", reorder), {4, 0, -1, 1, 0, 10, 0, 3, -1, 0, 7, 0, 1, 3, 0, 13}, 1e-9, reorder);
  solve_all("reordered general", kGeneral, 1e-9, 1), solve_all("reordered lower triangle", {4, 0, 0, 0, 0, 10, 0, 0, -1, 0, 7, 0, 1, 3, 0, 13}, 1e-9, 1);
  solve_all("reordering 4", kGeneral, 1e-9, 4, false), solve_all("negative tolerance", kSmall, -1, 0);
  int at;
  { const Csr a(F32, 4, kGeneral, 1); const Array b(F32, kSides), x = filled(F32, 4); SHOW("from 1", cusolverSpScsrlsvqr(h, 4, a.nnz, one_based, a.v, a.o, a.c, b, 0, 0, x, &at), x, b); }
  { const Csr a(C32, 4, kGeneral); const Array b = values(C32, kSides), x = filled(C32, 4); SHOW("complex qr", cusolverSpCcsrlsvqr(h, 4, DEVICE(a), b, 0, 0, x, &at), x); }
  { const Csr a(C64, 4, kGeneral); const Array b = values(C64, kSides), x = filled(C64, 4); SHOW("complex chol", cusolverSpZcsrlsvchol(h, 4, DEVICE(a), b, 0, 0, x, &at), x); }
  const Csr a(F64, 4, kGeneral); const Array b(F64, kSides), x = filled(F64, 4);
  SHOW("in place", cusolverSpDcsrlsvqr(h, 4, DEVICE(a), b, 0, 0, b, &at), b);
  TRY(cusolverSpDcsrlsvqr(nullptr, 4, DEVICE(a), b, 0, 0, x, &at)); TRY(cusolverSpDcsrlsvqr(h, 0, DEVICE(a), b, 0, 0, x, &at)); TRY(cusolverSpDcsrlsvchol(h, -1, DEVICE(a), b, 0, 0, x, &at));
  TRY(cusolverSpDcsrlsvqr(h, 4, 0, zero_based, a.v, a.o, a.c, b, 0, 0, x, &at)); TRY(cusolverSpDcsrlsvchol(h, 4, a.nnz, symmetric, a.v, a.o, a.c, b, 0, 0, x, &at));
}

static void orderings() {
  const Csr a(F64, 4, kGeneral), s(F64, 4, kSingular), shifted(F64, 4, kGeneral, 1); int answer = 77;
  for (const Csr& each : {a, s}) say("symmetric: "), STEP(cusolverSpXcsrissymHost(h, 4, each.nnz, zero_based, host<int>(each.o), host<int>(each.o) + 1, host<int>(each.c), &answer)), say(" %d\n", answer);
  int order[4];
  const auto say_sorted = [&] { int seen = 0; for (int each : order) seen |= 1 << each; say(" %x\n", seen); };
  for (auto function : {cusolverSpXcsrsymrcmHost, cusolverSpXcsrsymmdqHost, cusolverSpXcsrsymamdHost}) STEP(function(h, 4, shifted.nnz, one_based, host<int>(shifted.o), host<int>(shifted.c), order)), say_sorted();
  STEP(cusolverSpXcsrmetisndHost(h, 4, PATTERN(s), nullptr, order)), say_sorted();
  const int p[] = {2, 0, 3, 1}, q[] = {3, 2, 0, 1};
  for (const Csr* each : {&a, &shifted}) {
    int map[10]; for (int at = 0; at < 10; ++at) map[at] = 100 + at;
    const auto description = each == &a ? zero_based : one_based;
    STEP(cusolverSpXcsrperm_bufferSizeHost(h, 4, 4, a.nnz, description, host<int>(each->o), host<int>(each->c), p, q, &outer)), say(" %d permuted: ", outer > 0);
    STEP(cusolverSpXcsrpermHost(h, 4, 4, a.nnz, description, host<int>(each->o), host<int>(each->c), p, q, map, host_work)), say_host(each->o), say_host(each->c), say_ints(map, a.nnz), say("\n");
  }
}

static void steps() {
  const Csr a(F64, 4, kGeneral), tall(F64, 3, kTall); const Array b(F64, kSides), x = filled(F64, 4); int at = 77;
  csrcholInfo_t cholesky; cusolverSpCreateCsrcholInfo(&cholesky);
  TRY(cusolverSpDcsrcholBufferInfo(h, 4, DEVICE(a), cholesky, &inner, &outer)); TRY(cusolverSpXcsrcholAnalysis(h, 4, a.nnz, zero_based, a.o, a.c, cholesky));
  TRY(cusolverSpDcsrcholBufferInfo(h, 4, DEVICE(a), cholesky, &inner, &outer)); TRY(cusolverSpDcsrcholFactor(h, 4, DEVICE(a), cholesky, work));
  for (double tolerance : {0., 1.9, 2.1, 4.1}) STEP(cusolverSpDcsrcholZeroPivot(h, cholesky, tolerance, &at)), say(" at %d\n", at);
  SHOW("chol", cusolverSpDcsrcholSolve(h, 4, b, x, cholesky, work), x); TRY(cusolverSpDestroyCsrcholInfo(cholesky));
  csrqrInfo_t qr; cusolverSpCreateCsrqrInfo(&qr);
  TRY(cusolverSpXcsrqrAnalysis(h, 5, 3, tall.nnz, zero_based, tall.o, tall.c, qr)); TRY(cusolverSpDcsrqrBufferInfo(h, 5, 3, DEVICE(tall), qr, &inner, &outer));
  for (double shift : {0., 2.}) {
    TRY(cusolverSpDcsrqrSetup(h, 5, 3, DEVICE(tall), shift, qr)); b.restore(), x.restore(), SHOW("factor and solve", cusolverSpDcsrqrFactor(h, 5, 3, tall.nnz, b, x, qr, work), x);
    b.restore(), x.restore(), SHOW("least squares", cusolverSpDcsrqrSolve(h, 5, 3, b, x, qr, work), x); say("b is kept: %d\n", b.read() == kSides);
    STEP(cusolverSpDcsrqrZeroPivot(h, qr, 3.5, &at)), say(" at %d\n", at);
  }
  cusolverSpCreateCsrqrInfo(&qr); TRY(cusolverSpXcsrqrAnalysis(h, 3, 5, tall.nnz, zero_based, tall.o, tall.c, qr));
  const Array many = mixed(F64, 2 * tall.nnz), sides = mixed(F64, 10, 1), solutions = filled(F64, 7); cusolverSpCreateCsrqrInfo(&qr);
  TRY(cusolverSpXcsrqrAnalysisBatched(h, 5, 3, tall.nnz, zero_based, tall.o, tall.c, qr)); TRY(cusolverSpDcsrqrBufferInfoBatched(h, 5, 3, tall.nnz, zero_based, many, tall.o, tall.c, 2, qr, &inner, &outer));
  SHOW("a batch", cusolverSpDcsrqrsvBatched(h, 5, 3, tall.nnz, zero_based, many, tall.o, tall.c, sides, solutions, 2, qr, work), solutions, sides);
  TRY(cusolverSpDcsrqrsvBatched(h, 5, 3, tall.nnz, zero_based, many, tall.o, tall.c, sides, solutions, 0, qr, work));
}

static void refactorisation() {
  for (const Numbers& rows : {kGeneral, kNeedsPivots}) {
    const Csr a(F64, 4, rows); const Array b(F64, kSides), x = filled(F64, 4); int lower = 0, upper = 0, p[4], q[4], lo[5], lc[16], uo[5], uc[16]; double lv[16], uv[16];
    csrluInfoHost_t lu; cusolverSpCreateCsrluInfoHost(&lu);
    STEP(cusolverSpXcsrluAnalysisHost(h, 4, PATTERN(a), lu)), STEP(cusolverSpDcsrluBufferInfoHost(h, 4, HOST(a), lu, &inner, &outer)), STEP(cusolverSpDcsrluFactorHost(h, 4, HOST(a), lu, 1, host_work));
    STEP(cusolverSpDcsrluSolveHost(h, 4, host(b), host(x), lu, host_work)), say_host(x), STEP(cusolverSpXcsrluNnzHost(h, &lower, &upper, lu)), say(" %d %d\n", lower, upper);
    STEP(cusolverSpDcsrluExtractHost(h, p, q, zero_based, lv, lo, lc, zero_based, uv, uo, uc, lu, host_work)), say_ints(p, 4), say_ints(q, 4);
    say_ints(lo, 5), say_ints(lc, lower), say_numbers(Numbers(lv, lv + lower)), say_ints(uo, 5), say_ints(uc, upper), say_numbers(Numbers(uv, uv + upper)), say("\n");
    cusolverRfHandle_t rf; cusolverRfCreate(&rf); cusolverRfMatrixFormat_t format; cusolverRfUnitDiagonal_t diagonal; cusolverRfFactorization_t factoring; cusolverRfTriangularSolve_t solving; cusolverRfResetValuesFastMode_t fast; double zero, boost;
    cusolverRfGetMatrixFormat(rf, &format, &diagonal), cusolverRfGetAlgs(rf, &factoring, &solving), cusolverRfGetResetValuesFastMode(rf, &fast), cusolverRfGetNumericProperties(rf, &zero, &boost);
    say("defaults: %d %d %d %d %d %g %g\n", format, diagonal, factoring, solving, fast, zero, boost);
    cusolverRfSetMatrixFormat(rf, CUSOLVERRF_MATRIX_FORMAT_CSR, CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_L);
    SHOW("set up", cusolverRfSetupHost(4, a.nnz, host<int>(a.o), host<int>(a.c), host(a.v), lower, lo, lc, lv, upper, uo, uc, uv, p, q, rf)); TRY(cusolverRfAnalyze(rf));
    const Array dp = ints(Numbers(p, p + 4)), dq = ints(Numbers(q, q + 4));
    const auto refactor = [&](const char* label, const Array& entries) {
      cusolverRfNumericBoostReport_t report; int status = 0; b.restore();
      say("%s: ", label), STEP(cusolverRfResetValues(4, a.nnz, a.o, a.c, entries, dp, dq, rf)), say(" "), STEP(status = cusolverRfRefactor(rf));
      if (status == 0) cusolverRfGetNumericBoostReport(rf, &report), say(" boosted %d ", report), STEP(cusolverRfSolve(rf, dp, dq, 1, (double*)work, 4, b, 4)), say_arrays({b});
      say("\n");
    };
    refactor("the same", a.v), refactor("other values", mixed(F64, a.nnz)), refactor("zeros", filled(F64, a.nnz, 0));
    cusolverRfSetNumericProperties(rf, 0.5, 2), refactor("zeros with a boost", filled(F64, a.nnz, 0)), refactor("the same again", a.v);
    TRY(cusolverRfSolve(rf, dp, dq, 2, (double*)work, 4, filled(F64, 8), 4)); TRY(cusolverRfSolve(rf, dp, dq, 1, (double*)work, 3, b, 4)); TRY(cusolverRfDestroy(rf));
  }
}

int main() { return run_sections(set_up, {solvers, orderings, steps, refactorisation}); }
