// flags: -x c++ -lcusparse
// cuSPARSE's calls that take bare arrays.
#include "sparse_matrices.h"

static const double two = 2, one = 1;
static cusparseMatDescr_t described(int base = 0, int type = 0) { cusparseMatDescr_t d; cusparseCreateMatDescr(&d), cusparseSetMatIndexBase(d, base ? ONE : ZERO), cusparseSetMatType(d, (cusparseMatrixType_t)type); return d; }

static void descriptions() {
  cusparseMatDescr_t d; TRY(cusparseCreateMatDescr(&d)); say("%d %d %d %d\n", cusparseGetMatType(d), cusparseGetMatFillMode(d), cusparseGetMatDiagType(d), cusparseGetMatIndexBase(d));
  EDGES(cusparseSetMatType, d, CUSPARSE_MATRIX_TYPE_TRIANGULAR); EDGES(cusparseSetMatFillMode, d, CUSPARSE_FILL_MODE_UPPER); EDGES(cusparseSetMatDiagType, d, CUSPARSE_DIAG_TYPE_UNIT); EDGES(cusparseSetMatIndexBase, d, ONE);
  say("%d %d %d %d\n", cusparseGetMatType(d), cusparseGetMatFillMode(d), cusparseGetMatDiagType(d), cusparseGetMatIndexBase(d)); TRY(cusparseCreateMatDescr(nullptr)); TRY(cusparseDestroyMatDescr(nullptr));
}

static void conversions() {
  const auto NUMERIC = CUSPARSE_ACTION_NUMERIC; const auto HOW = CUSPARSE_CSR2CSC_ALG1; int total = 77;
  for (int base : {0, 1}) {
    const auto from = base ? ONE : ZERO; const auto type = base ? C32 : F16; Sparse a = sparse(CSR, type, 3, 4, k3x4, base); Array rows = filled(I32, 5), offsets = filled(I32, 5), data = filled(type, 5);
    SHOW("csr2coo", cusparseXcsr2coo(h, a.outer, 5, 3, rows, from), rows); SHOW("coo2csr", cusparseXcoo2csr(h, rows, 5, 4, offsets, from), offsets); offsets.restore(); SHOW("no entries", cusparseXcoo2csr(h, rows, 0, 3, offsets, from), offsets);
    for (auto action : {CUSPARSE_ACTION_SYMBOLIC, NUMERIC}) SHOW("csr2csc", cusparseCsr2cscEx2(h, 3, 4, 5, a.data, a.outer, a.inner, data, offsets, rows, type, action, from, HOW, work), offsets, rows, data);
    offsets.restore(); SHOW("no entries", cusparseCsr2cscEx2(h, 3, 4, 0, a.data, filled(I32, 4, base), a.inner, data, offsets, rows, type, NUMERIC, from, HOW, work), offsets);
  }
  Sparse a = sparse(CSR, F64, 3, 4, k3x4); Array rows = ints({0, 0, 2, 2, 2}), offsets = filled(I32, 5), data = filled(F64, 5), order = filled(I32, 5), columns = ints({2, 0, 3, 1, 1}), full(F64, {1, 0, NAN, 9, -0., 0, 2, 9, 0, 0, 3, 9});
  EDGES(cusparseXcoo2csr, h, rows, 5, 4, offsets, ZERO); EDGES(cusparseXcsr2coo, h, a.outer, 5, 3, order, ZERO); EDGES(cusparseCreateIdentityPermutation, h, 5, order);
  EDGES(cusparseCsr2cscEx2_bufferSize, h, 3, 4, 5, a.data, a.outer, a.inner, data, offsets, order, F64, NUMERIC, ZERO, HOW, &bytes);
  SHOW("csr2csc without a buffer", cusparseCsr2cscEx2(h, 3, 4, 5, a.data, a.outer, a.inner, data, offsets, order, F64, NUMERIC, ZERO, HOW, nullptr));
  SHOW("csr2csc unsorted", cusparseCsr2cscEx2(h, 3, 4, 5, a.data, a.outer, columns, data, offsets, order, F64, NUMERIC, ZERO, HOW, work), offsets, order, data);
  SHOW("identity", cusparseCreateIdentityPermutation(h, 5, order), order); order = ints({10, 11, 12, 13, 14});
  SHOW("csrsort", cusparseXcsrsort(h, 3, 4, 5, described(), a.outer, columns, order, work), columns, order); columns = ints({3, 1, 4, 2, 2}); order.restore();
  SHOW("cscsort from 1", cusparseXcscsort(h, 4, 3, 5, described(1), ints({1, 3, 3, 6}), columns, order, work), columns, order); columns = ints({2, 3, 0, 1, 0}), rows = ints({2, 0, 2, 1, 0}); order.restore();
  SHOW("coosortByRow", cusparseXcoosortByRow(h, 3, 4, 5, rows, columns, order, work), rows, columns, order); rows.restore(), columns.restore(), order.restore();
  SHOW("coosortByColumn", cusparseXcoosortByColumn(h, 3, 4, 5, rows, columns, order, work), rows, columns, order);
  SHOW("no permutation", cusparseXcsrsort(h, 3, 4, 5, described(), a.outer, columns = ints({2, 0, 3, 1, 1}), nullptr, work), columns); TRY(cusparseXcsrsort(h, 3, 4, 5, described(), a.outer, columns, order, nullptr));
  SHOW("csr2csc without values", cusparseCsr2cscEx2(h, 3, 4, 5, nullptr, a.outer, a.inner, nullptr, offsets, columns, F64, CUSPARSE_ACTION_SYMBOLIC, ZERO, HOW, work));
  EDGES(cusparseXcsrsort_bufferSizeExt, h, 3, 4, 5, a.outer, a.inner, &bytes); tries_null_pointers = false;
  for (auto direction : {CUSPARSE_DIRECTION_ROW, CUSPARSE_DIRECTION_COLUMN}) { SHOW("nnz", cusparseDnnz(h, direction, 3, 3, described(), full, 4, order, &total), order); say("%d\n", total); }
  cusparseSetPointerMode(h, CUSPARSE_POINTER_MODE_DEVICE); SHOW("nnz to the device", cusparseCnnz(h, CUSPARSE_DIRECTION_ROW, 3, 2, described(), Array(C32, {0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 2, 2}), 3, order, rows), order, rows); cusparseSetPointerMode(h, CUSPARSE_POINTER_MODE_HOST);
  EDGES(cusparseDnnz, h, CUSPARSE_DIRECTION_ROW, 3, 3, described(), full, 3, order, &total); TRY(cusparseDnnz(h, CUSPARSE_DIRECTION_ROW, 3, 3, described(0, 1), full, 3, order, &total));
  EDGES(cusparseXcoosortByRow, h, 3, 4, 5, rows = ints({2, 0, 2, 1, 0}), columns, order, work);
}

static void sums() {
  for (int base : {0, 1}) {
    Sparse a = sparse(CSR, F64, 3, 4, k3x4, base), b = sparse(CSR, F64, 3, 4, {-2, 1, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0}, base); Array offsets = filled(I32, 4), columns = filled(I32, 8), data = filled(F64, 8); int total; auto d = described(base), e = d;
    SHOW("csrgeam2Nnz", cusparseXcsrgeam2Nnz(h, 3, 4, d, 5, a.outer, a.inner, e, 4, b.outer, b.inner, d, offsets, &total, work), offsets);
    SHOW(text("csrgeam2 %d", total), cusparseDcsrgeam2(h, 3, 4, &two, d, 5, a.data, a.outer, a.inner, &one, e, 4, b.data, b.outer, b.inner, d, data, offsets, columns, work), columns, data);
    if (base) continue;
    TRY(cusparseDcsrgeam2_bufferSizeExt(h, 3, 4, &two, d, 5, a.data, a.outer, a.inner, &one, e, 4, b.data, b.outer, b.inner, d, nullptr, nullptr, nullptr, &bytes));
    tries_null_pointers = false; EDGES(cusparseXcsrgeam2Nnz, h, 3, 4, d, 5, a.outer, a.inner, e, 4, b.outer, b.inner, d, offsets, &total, work);
    TRY(cusparseXcsrgeam2Nnz(h, 3, 4, d, 5, a.outer, a.inner, e, 4, b.outer, b.inner, d, offsets, &total, nullptr)); TRY(cusparseXcsrgeam2Nnz(h, 3, 4, d, 5, a.outer, a.inner, e, 4, b.outer, b.inner, described(1), offsets, &total, work));
    SHOW("unsorted", cusparseXcsrgeam2Nnz(h, 3, 4, d, 5, a.outer, ints({2, 0, 3, 1, 0}), e, 4, b.outer, b.inner, d, offsets, &total, work));
  }
}

static void incomplete_factors() {
  const auto LEVELS = CUSPARSE_SOLVE_POLICY_USE_LEVEL; int size, at;
  const Numbers cases[] = {{4, 1, 0, 1, 1, 5, 2, 0, 0, 2, 6, 1, 1, 0, 1, 7}, {4, 1, 2, 1, 3, 5, 2, 1, 1, 2, 6, 1, 2, 1, 1, 7}, {4, 1, 0, 0, 1, 0, 2, 0, 0, 2, 6, 0, 0, 0, 0, 7}, {1, 2, 0, 0, 2, 4, 1, 0, 0, 1, 6, 0, 0, 0, 0, 7}, {1, 2, 0, 0, 2, 1, 1, 0, 0, 1, 6, 0, 0, 0, 0, 7}};
  for (int which = 0; which < 5; ++which) for (int kind : {0, 1, 2}) {
    const int base = which % 2; Sparse a = sparse(CSR, F64, 4, 4, cases[which], base); const int n = a.inner.count; auto d = described(base); csrilu02Info_t lu; csric02Info_t ic; cusparseCreateCsrilu02Info(&lu), cusparseCreateCsric02Info(&ic); double tolerance = 3, boost = 10;
    const auto pivot = [&] { at = 77, say(" pivot "), STEP(kind == 1 ? cusparseXcsric02_zeroPivot(h, ic, &at) : cusparseXcsrilu02_zeroPivot(h, lu, &at)), say(" at %d ", at); };
    if (kind == 2) cusparseDcsrilu02_numericBoost(h, lu, 1, &tolerance, &boost);
    kind == 1 ? cusparseDcsric02_bufferSize(h, 4, n, d, a.data, a.outer, a.inner, ic, &size) : cusparseDcsrilu02_bufferSize(h, 4, n, d, a.data, a.outer, a.inner, lu, &size);
    say("case %d kind %d: ", which, kind), STEP(kind == 1 ? cusparseDcsric02_analysis(h, 4, n, d, a.data, a.outer, a.inner, ic, LEVELS, work) : cusparseDcsrilu02_analysis(h, 4, n, d, a.data, a.outer, a.inner, lu, LEVELS, work)), pivot();
    STEP(kind == 1 ? cusparseDcsric02(h, 4, n, d, a.data, a.outer, a.inner, ic, LEVELS, work) : cusparseDcsrilu02(h, 4, n, d, a.data, a.outer, a.inner, lu, LEVELS, work)), pivot();
    // Without a diagonal entry, there are no factors.
    if (which != 2) say_arrays({a.data});
    say("\n");
  }
  Sparse c = sparse(CSR, C32, 4, 4, cases[1]), a = sparse(CSR, F64, 4, 4, cases[0]); auto d = described(); csrilu02Info_t lu; csric02Info_t ic; cusparseCreateCsrilu02Info(&lu), cusparseCreateCsric02Info(&ic);
  SHOW("before the analysis", cusparseDcsrilu02(h, 4, 12, d, a.data, a.outer, a.inner, lu, LEVELS, work)); TRY(cusparseXcsrilu02_zeroPivot(h, lu, &at));
  SHOW("complex LU", cusparseCcsrilu02_analysis(h, 4, 16, d, c.data, c.outer, c.inner, lu, LEVELS, work) ?: cusparseCcsrilu02(h, 4, 16, d, c.data, c.outer, c.inner, lu, LEVELS, work), c.data); c.data.restore();
  SHOW("complex Cholesky", cusparseCcsric02_analysis(h, 4, 16, d, c.data, c.outer, c.inner, ic, LEVELS, work) ?: cusparseCcsric02(h, 4, 16, d, c.data, c.outer, c.inner, ic, LEVELS, work), c.data);
  tries_null_pointers = false; EDGES(cusparseDcsrilu02_bufferSize, h, 4, 12, d, a.data, a.outer, a.inner, lu, &size); TRY(cusparseDcsrilu02_analysis(h, 4, 12, d, a.data, a.outer, a.inner, lu, LEVELS, nullptr));
  TRY(cusparseDcsrilu02_analysis(h, 4, 12, described(0, 1), a.data, a.outer, a.inner, lu, LEVELS, work)); TRY(cusparseDcsric02_analysis(h, 4, 12, described(0, 1), a.data, a.outer, a.inner, ic, LEVELS, work));
}

static void tridiagonal() {
  Array below(F64, {0, 1, 2, 1, 0, 3, 1, 1}), on(F64, {4, 5, 6, 7, 5, 8, 4, 3}), above(F64, {1, 2, 1, 0, 2, 1, 1, 0}), b = mixed(F64, 10), c = mixed(C32, 4);
  SHOW("gtsv2", cusparseDgtsv2(h, 4, 2, below, on, above, b, 5, work), b, on); b.restore(); SHOW("without pivots", cusparseDgtsv2_nopivot(h, 4, 2, below, on, above, b, 5, work), b); b.restore();
  SHOW("complex", cusparseCgtsv2(h, 4, 1, values(C32, {0, 1, 2, 1}), values(C32, {4, 5, 6, 7}), values(C32, {1, 2, 3, 0}), c, 4, work), c);
  SHOW("needs a pivot", cusparseDgtsv2(h, 4, 1, below, Array(F64, {0, 5, 6, 7}), above, b, 4, work), b); b.restore();
  SHOW("corners that are not 0", cusparseDgtsv2(h, 4, 1, Array(F64, {9, 1, 2, 1}), on, Array(F64, {1, 2, 1, 9}), b, 4, work), b); b.restore();
  SHOW("singular", cusparseDgtsv2(h, 3, 1, filled(F64, 3, 0), Array(F64, {1, 0, 1}), filled(F64, 3, 0), b, 3, work), b); b.restore();
  SHOW("strided batch", cusparseDgtsv2StridedBatch(h, 4, below, on, above, b, 2, 4, work), b);
  for (int algorithm : {0, 1, 2}) { Array l(F64, {0, 0, 1, 3, 2, 1, 1, 1}), d(F64, {4, 5, 5, 8, 6, 4, 7, 3}), u(F64, {1, 2, 2, 1, 1, 1, 0, 0}); b.restore(); SHOW("interleaved batch", cusparseDgtsvInterleavedBatch(h, algorithm, 4, l, d, u, b, 2, work), b, l, d, u); }
  TRY(cusparseDgtsv2(h, 4, 1, below, on, above, b, 4, nullptr)); TRY(cusparseDgtsvInterleavedBatch(h, 1, 4, below, on, above, b, 2, nullptr));
  TRY(cusparseDgtsv2(h, 2, 1, below, on, above, b, 2, work)); TRY(cusparseDgtsv2StridedBatch(h, 2, below, on, above, b, 2, 4, work));
  tries_null_pointers = false; TRY(cusparseDgtsv2_bufferSizeExt(h, 4, 2, below, on, above, b, 4, &bytes)); EDGES(cusparseDgtsv2, h, 4, 2, below, on, above, b, 4, work); EDGES(cusparseDgtsv2StridedBatch, h, 4, below, on, above, b, 2, 4, work); EDGES(cusparseDgtsvInterleavedBatch, h, 1, 4, below, on, above, b, 2, work);
}

int main() { return run_sections(set_up, {descriptions, conversions, sums, incomplete_factors, tridiagonal}); }
