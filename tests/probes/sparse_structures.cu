// flags: -x c++ -lcusparse
// cuSPARSE's calls that take several steps: conversions, products of sparse matrices and triangular solves.
#include "sparse_matrices.h"

static const double two = 2, one = 1, zero = 0;

static void conversions() {
  const auto TO = CUSPARSE_SPARSETODENSE_ALG_DEFAULT; const auto FROM = CUSPARSE_DENSETOSPARSE_ALG_DEFAULT; int64_t r, c, n;
  for (auto format : {CSR, CSC, COO}) for (auto order : {BY_ROW, BY_COLUMN}) {
    const auto type = order == BY_ROW ? F16 : C64; const int base = order == BY_ROW; Array full = filled(type, 16); auto d = mat(full, 3, 4, order, 1); Sparse a = sparse(format, type, 3, 4, k3x4, base);
    cusparseSparseToDense_bufferSize(h, a.it, d, TO, &bytes);
    SHOW(text("to dense, format %d order %d", format, order), cusparseSparseToDense(h, a.it, d, TO, work), full);
    Sparse b(format, 3, 4, filled(I32, 6), filled(I32, 6), filled(type, 6), base, 0);
    cusparseDenseToSparse_bufferSize(h, d, b.it, FROM, &bytes);
    SHOW("analysis", cusparseDenseToSparse_analysis(h, d, b.it, FROM, work), b.outer); cusparseSpMatGetSize(b.it, &r, &c, &n);
    SHOW(text("convert %ld", n), cusparseDenseToSparse_convert(h, d, b.it, FROM, work), b.outer, b.inner, b.data);
  }
  Array full = filled(F64, 12), odd(F64, {NAN, -0., 1e-310, 0, INFINITY, 0}); Sparse a = sparse(CSR, F64, 3, 4, k3x4), b(CSR, 3, 2, filled(I32, 4), filled(I32, 4), filled(F64, 4), 0, 0);
  SHOW("unsorted", cusparseSparseToDense(h, Sparse(COO, 3, 4, ints({2, 0, 1}), ints({2, 3, 0}), mixed(F64, 3)).it, mat(full, 3, 4), TO, work), full);
  SHOW("no entries", cusparseSparseToDense(h, sparse(CSR, F64, 3, 4, Numbers(12)).it, mat(full, 3, 4), TO, work), full);
  SHOW("another shape", cusparseSparseToDense(h, a.it, mat(full, 4, 3), TO, work)); SHOW("another type", cusparseSparseToDense(h, a.it, mat(filled(F32, 12), 3, 4), TO, work));
  for (auto type : {I8, I32, B16}) SHOW(text("type %d", type), cusparseSparseToDense(h, sparse(CSR, type, 3, 4, k3x4).it, mat(filled(type, 12), 3, 4), TO, work));
  SHOW("COO without a buffer", cusparseSparseToDense(h, sparse(COO, F64, 3, 4, k3x4).it, mat(full, 3, 4), TO, nullptr));
  EDGES(cusparseSparseToDense, h, a.it, mat(full, 3, 4), TO, work);
  SHOW("convert before analysis", cusparseDenseToSparse_convert(h, mat(odd, 3, 2), b.it, FROM, work), b.inner);
  SHOW("special values", cusparseDenseToSparse_analysis(h, mat(odd, 3, 2), b.it, FROM, work) ?: cusparseDenseToSparse_convert(h, mat(odd, 3, 2), b.it, FROM, work), b.outer, b.inner, b.data);
  cusparseSpMatDescr_t bare; cusparseCreateCsr(&bare, 3, 2, 0, nullptr, nullptr, nullptr, NARROW, NARROW, ZERO, F64);
  SHOW("analysis without offsets", cusparseDenseToSparse_analysis(h, mat(odd, 3, 2), bare, FROM, work)); cusparseCreateCsr(&bare, 3, 2, 0, b.outer, nullptr, nullptr, NARROW, NARROW, ZERO, F64);
  SHOW("convert without arrays", cusparseDenseToSparse_analysis(h, mat(odd, 3, 2), bare, FROM, work) ?: cusparseDenseToSparse_convert(h, mat(odd, 3, 2), bare, FROM, work));
  EDGES(cusparseDenseToSparse_analysis, h, mat(odd, 3, 2), b.it, FROM, work);
}

// Each letter is a call: e and E ask for and do the estimate, m and M that of memory, c and C the computation, p sets
// the pointers and y copies. n, o and k are the steps that come before computing (u) with a pattern that is reused.
static void multiply(const char* label, const char* calls, Sparse a, Sparse b, int algorithm = 0, double beta = 0, cusparseOperation_t op = N, int base = 0) {
  const auto type = a.data.type; const auto how = (cusparseSpGEMMAlg_t)algorithm; int64_t m, n, count; void *p = scalar(type, 2, 1), *q = scalar(type, beta);
  cusparseSpMatGetSize(b.it, &m, &n, &count), cusparseSpMatGetSize(a.it, &m, &count, &count);
  Sparse c(CSR, m, n, filled(a.outer.type, 4), filled(a.inner.type, 7), filled(type, 7, 10), base, 0);
  cusparseSpGEMMDescr_t d; cusparseSpGEMM_createDescr(&d); size_t sizes[5]; for (size_t& size : sizes) size = 1 << 20;
  const auto buffer = [&](int which, bool is_given) { return is_given ? (char*)work + (which << 21) : nullptr; };
  say("%s:", label);
  for (const char* call = calls; *call; ++call) {
    const bool is_given = *call < 'a'; say(" %c", *call);
    switch (*call | 32) {
      case 'e': STEP(cusparseSpGEMM_workEstimation(h, op, N, p, a.it, b.it, q, c.it, type, how, d, &sizes[0], buffer(0, is_given))); break;
      case 'm': STEP(cusparseSpGEMM_estimateMemory(h, op, N, p, a.it, b.it, q, c.it, type, how, d, 0.5, &sizes[2], buffer(2, is_given), is_given ? &sizes[1] : nullptr)); break;
      case 'c': STEP(cusparseSpGEMM_compute(h, op, N, p, a.it, b.it, q, c.it, type, how, d, &sizes[1], buffer(1, is_given))); break;
      case 'p': STEP(cusparseCsrSetPointers(c.it, c.outer, c.inner, c.data)); break;
      case 'y': STEP(cusparseSpGEMM_copy(h, op, N, p, a.it, b.it, q, c.it, type, how, d)); break;
      case 'n': STEP(cusparseSpGEMMreuse_workEstimation(h, op, N, a.it, b.it, c.it, how, d, &sizes[0], buffer(0, is_given))); break;
      case 'o': STEP(cusparseSpGEMMreuse_nnz(h, op, N, a.it, b.it, c.it, how, d, &sizes[1], buffer(1, is_given), &sizes[2], buffer(2, is_given), &sizes[3], buffer(3, is_given))); break;
      case 'k': STEP(cusparseSpGEMMreuse_copy(h, op, N, a.it, b.it, c.it, how, d, &sizes[4], buffer(4, is_given))); break;
      case 'u': STEP(cusparseSpGEMMreuse_compute(h, op, N, p, a.it, b.it, q, c.it, type, how, d)); break;
    }
  }
  cusparseSpMatGetSize(c.it, &m, &n, &count), say(", %ld entries", count), say_arrays({c.outer, c.inner, c.data}), say("\n");
}

static void sparse_products() {
  const char* usual = "eEcCpy"; Sparse a = sparse(CSR, F64, 3, 4, k3x4), b = sparse(CSR, F64, 4, 3, k4x3);
  for (auto type : {F64, C32, F16, I32}) multiply("SpGEMM", usual, sparse(CSR, type, 3, 4, k3x4), sparse(CSR, type, 4, 3, k4x3));
  multiply("from 1", usual, sparse(CSR, F64, 3, 4, k3x4, 1), sparse(CSR, F64, 4, 3, k4x3, 1), 0, 0, N, 1); multiply("mixed bases", usual, sparse(CSR, F64, 3, 4, k3x4, 1), b);
  multiply("wide indices", usual, sparse(CSR, F64, 3, 4, k3x4, 0, I64), sparse(CSR, F64, 4, 3, k4x3, 0, I64));
  multiply("beta 1", usual, a, b, 0, 1); multiply("transposed", "e", sparse(CSR, F64, 3, 3, k3x3), sparse(CSR, F64, 3, 3, k3x3), 0, 0, T); multiply("COO", "e", sparse(COO, F64, 3, 4, k3x4), b); multiply("wrong k", "e", a, a);
  multiply("no entries", usual, sparse(CSR, F64, 3, 4, Numbers(12)), b); multiply("unsorted B", usual, a, Sparse(CSR, 4, 3, b.outer, ints({1, 0, 2, 1, 0}), b.data));
  multiply("before the copy", "eEcC", a, b); multiply("no estimate", "cC", a, b); multiply("no computation", "eEy", a, b); multiply("only queries", "ecy", a, b); multiply("no queries", "ECpy", a, b); multiply("copied twice", "eEcCyy", a, b);
  for (int algorithm : {3, 4, 5}) multiply("with an estimate of memory", "eEmMCpy", a, b, algorithm);
  multiply("reused", "nNoOpkKu", a, b); multiply("reused, with beta", "nNoOpkKuu", a, b, 0, 1); multiply("reused, before computing", "nNoOpkK", a, b);
}

static void set_triangle(cusparseSpMatDescr_t a, int upper, int unit) { cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &upper, 4), cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_DIAG_TYPE, &unit, 4); }
static const auto SV = CUSPARSE_SPSV_ALG_DEFAULT;
static const auto SM = CUSPARSE_SPSM_ALG_DEFAULT;

static int spsv(cusparseOperation_t op, cusparseSpMatDescr_t a, Array x, Array y) {
  cusparseSpSVDescr_t d; cusparseSpSV_createDescr(&d); void* alpha = scalar(x.type, 2, 1);
  return cusparseSpSV_bufferSize(h, op, alpha, a, vec(x), vec(y), x.type, SV, d, &bytes) ?: cusparseSpSV_analysis(h, op, alpha, a, vec(x), vec(y), x.type, SV, d, work) ?: cusparseSpSV_solve(h, op, alpha, a, vec(x), vec(y), x.type, SV, d);
}
static int spsm(cusparseOperation_t op_a, cusparseOperation_t op_b, cusparseSpMatDescr_t a, cusparseDnMatDescr_t b, cusparseDnMatDescr_t c, cudaDataType type) {
  cusparseSpSMDescr_t d; cusparseSpSM_createDescr(&d); void* alpha = scalar(type, 2, 1);
  return cusparseSpSM_bufferSize(h, op_a, op_b, alpha, a, b, c, type, SM, d, &bytes) ?: cusparseSpSM_analysis(h, op_a, op_b, alpha, a, b, c, type, SM, d, work) ?: cusparseSpSM_solve(h, op_a, op_b, alpha, a, b, c, type, SM, d);
}

static void solves() {
  for (auto format : {CSR, COO, CSC}) for (auto op : {N, T, H}) for (int upper : {0, 1}) {
    const auto type = op == H ? C32 : F64; Sparse a = sparse(format, type, 3, 3, k3x3, upper); Array y = filled(type, 3), c = filled(type, 6); set_triangle(a.it, upper, format == COO && op == N);
    SHOW(text("SpSV format %d op %d upper %d", format, op, upper), spsv(op, a.it, mixed(type, 3), y), y);
    SHOW("SpSM", spsm(op, upper ? T : N, a.it, mat(mixed(type, 6), 3 - upper, 2 + upper, op == T ? BY_ROW : BY_COLUMN), mat(c, 3, 2, format == COO ? BY_ROW : BY_COLUMN), type), c);
  }
  Sparse a = sparse(CSR, F64, 3, 3, k3x3), gap = sparse(CSR, F64, 3, 3, {2, 0, 0, 3, 0, 0, 5, 1, 8}); Array x = mixed(F64, 3), y = filled(F64, 3), c = mixed(F64, 6), other = mixed(F64, 7, 2), diagonal(F64, {1, 2, 4});
  SHOW("a diagonal entry is missing", spsv(N, gap.it, x, y), y); SHOW("in SpSM", spsm(N, N, gap.it, mat(x, 3, 1), mat(y, 3, 1), F64), y); set_triangle(gap.it, 0, 1); SHOW("and is taken as 1", spsv(N, gap.it, x, y), y);
  SHOW("a diagonal entry is 0", spsv(N, Sparse(CSR, 3, 3, a.outer, a.inner, Array(F64, {2, 1, 3, 0, -1, 5, 8})).it, x, y), y);
  SHOW("unsorted", spsv(N, Sparse(CSR, 3, 3, a.outer, ints({1, 0, 2, 1, 0, 2, 0}), a.data).it, x, y), y);
  SHOW("in place", spsv(N, a.it, x, x), x); x.restore(); SHOW("SpSM in place", spsm(N, N, a.it, mat(c, 3, 2), mat(c, 3, 2), F64), c); SHOW("B conjugated", spsm(N, H, sparse(CSR, C32, 3, 3, k3x3).it, mat(mixed(C32, 6), 2, 3), mat(mixed(C32, 6), 3, 2), C32));
  SHOW("not square", spsv(N, sparse(CSR, F64, 3, 4, k3x4).it, mixed(F64, 4), y)); SHOW("long x", spsv(N, a.it, mixed(F64, 4), y)); SHOW("halves", spsv(N, sparse(CSR, F16, 3, 3, k3x3).it, mixed(F16, 3), mixed(F16, 3))); SHOW("real, conjugated", spsv(H, a.it, x, y));
  SHOW("no rows", spsv(N, sparse(CSR, F64, 0, 0, {}).it, mixed(F64, 0), mixed(F64, 0))); y.restore(); Sparse empty = sparse(CSR, F64, 3, 3, Numbers(9)); set_triangle(empty.it, 0, 1); SHOW("no entries", spsv(N, empty.it, x, y), y);
  for (auto format : {CSR, COO}) for (auto op : {N, T}) {
    Sparse m = sparse(format, F64, 3, 3, k3x3); cusparseSpSVDescr_t d; cusparseSpSV_createDescr(&d); cusparseSpSMDescr_t e; cusparseSpSM_createDescr(&e); Array z = filled(F64, 3); void* second = (char*)work + (1 << 20);
    const auto solve = [&] { return cusparseSpSV_solve(h, op, &one, m.it, vec(x), vec(y), F64, SV, d) ?: cusparseSpSM_solve(h, op, N, &one, m.it, mat(x, 3, 1), mat(z, 3, 1), F64, SM, e); };
    cusparseSpSV_bufferSize(h, op, &one, m.it, vec(x), vec(y), F64, SV, d, &bytes), cusparseSpSM_bufferSize(h, op, N, &one, m.it, mat(x, 3, 1), mat(z, 3, 1), F64, SM, e, &bytes);
    if (format == CSR && op == N) SHOW("before the analysis", solve());
    cusparseSpSV_analysis(h, op, &one, m.it, vec(x), vec(y), F64, SV, d, work), cusparseSpSM_analysis(h, op, N, &one, m.it, mat(x, 3, 1), mat(z, 3, 1), F64, SM, e, second);
    cudaMemcpy(m.data, other, 56, cudaMemcpyDeviceToDevice); SHOW("values changed after the analysis", solve(), y, z);
    SHOW("updated", cusparseSpSV_updateMatrix(h, d, other, CUSPARSE_SPSV_UPDATE_GENERAL) ?: cusparseSpSM_updateMatrix(h, e, other, CUSPARSE_SPSM_UPDATE_GENERAL) ?: solve(), y, z);
    SHOW("diagonal updated", cusparseSpSV_updateMatrix(h, d, diagonal, CUSPARSE_SPSV_UPDATE_DIAGONAL) ?: cusparseSpSM_updateMatrix(h, e, diagonal, CUSPARSE_SPSM_UPDATE_DIAGONAL) ?: solve(), y, z);
    set_triangle(m.it, 1, 0); SHOW("the other triangle, without an analysis", solve(), y, z);
  }
  cusparseSpSVDescr_t d; cusparseSpSV_createDescr(&d);
  SHOW("analysis without a query", cusparseSpSV_analysis(h, N, &one, a.it, vec(x), vec(y), F64, SV, d, work));
  EDGES(cusparseSpSV_bufferSize, h, N, &one, a.it, vec(x), vec(y), F64, SV, d, &bytes); EDGES(cusparseSpSV_analysis, h, N, &one, a.it, vec(x), vec(y), F64, SV, d, work);
  cusparseSpSV_analysis(h, N, &one, a.it, vec(x), vec(y), F64, SV, d, work); EDGES(cusparseSpSV_solve, h, N, &one, a.it, vec(x), vec(y), F64, SV, d);
  SHOW("another operation than was analysed", cusparseSpSV_solve(h, T, &one, a.it, vec(x), vec(y), F64, SV, d), y);
}

static void larger_cases() {
  const int n = 20000; Sparse a = banded(n), c(CSR, n, n, filled(I32, n + 1), filled(I32, 30 * n), filled(F64, 30 * n), 0, 0); Array y = filled(F64, n); cusparseSpGEMMDescr_t d; cusparseSpGEMM_createDescr(&d); size_t sizes[2]; void* buffers[2] = {}; int64_t count, products;
  for (auto op : {N, T}) STEP(spsv(op, a.it, mixed(F64, n), y)), say_digest(y), say("\n");
  for (int step = 0; step < 4; ++step) {
    if (step % 2) cudaMalloc(&buffers[step / 2], sizes[step / 2]);
    STEP((step < 2 ? cusparseSpGEMM_workEstimation : cusparseSpGEMM_compute)(h, N, N, &two, a.it, a.it, &zero, c.it, F64, CUSPARSE_SPGEMM_DEFAULT, d, &sizes[step / 2], buffers[step / 2]));
  }
  STEP(cusparseSpGEMM_copy(h, N, N, &two, a.it, a.it, &zero, c.it, F64, CUSPARSE_SPGEMM_DEFAULT, d)); cusparseSpMatGetSize(c.it, &count, &count, &count), cusparseSpGEMM_getNumProducts(d, &products);
  say(" %ld %ld", count, products), say_digest(c.outer), say_digest(c.inner, count), say_digest(c.data, count), say("\n");
}

int main() { return run_sections(set_up, {conversions, sparse_products, solves, larger_cases}); }
