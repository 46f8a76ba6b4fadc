// flags: -x c++ -lcusparse
// cuSPARSE's descriptors, and its products of sparse and dense operands.
#include "sparse_matrices.h"

static const double two = 2, one = 1, zero = 0;
static const auto MV = CUSPARSE_SPMV_ALG_DEFAULT;
static const auto MM = CUSPARSE_SPMM_ALG_DEFAULT;
static const auto DD = CUSPARSE_SDDMM_ALG_DEFAULT;

static int spmv(cusparseOperation_t op, cusparseSpMatDescr_t a, Array x, Array y, cudaDataType type = F64, double alpha = 2, double beta = 1, int algorithm = 0) {
  void *p = scalar(type, alpha, 1), *q = scalar(type, beta);
  return cusparseSpMV_bufferSize(h, op, p, a, vec(x), q, vec(y), type, (cusparseSpMVAlg_t)algorithm, &bytes) ?: cusparseSpMV(h, op, p, a, vec(x), q, vec(y), type, (cusparseSpMVAlg_t)algorithm, work);
}
static int spmm(cusparseOperation_t op_a, cusparseOperation_t op_b, cusparseSpMatDescr_t a, cusparseDnMatDescr_t b, cusparseDnMatDescr_t c, cudaDataType type = F64, double alpha = 2, double beta = 1, int algorithm = 0) {
  void *p = scalar(type, alpha, 1), *q = scalar(type, beta);
  return cusparseSpMM_bufferSize(h, op_a, op_b, p, a, b, q, c, type, (cusparseSpMMAlg_t)algorithm, &bytes) ?: cusparseSpMM(h, op_a, op_b, p, a, b, q, c, type, (cusparseSpMMAlg_t)algorithm, work);
}
static int sddmm(cusparseOperation_t op_a, cusparseOperation_t op_b, cusparseDnMatDescr_t a, cusparseDnMatDescr_t b, cusparseSpMatDescr_t c, cudaDataType type = F64, double alpha = 2, double beta = 1) {
  void *p = scalar(type, alpha, 1), *q = scalar(type, beta);
  return cusparseSDDMM_bufferSize(h, op_a, op_b, p, a, b, q, c, type, DD, &bytes) ?: cusparseSDDMM(h, op_a, op_b, p, a, b, q, c, type, DD, work);
}

static void handles() {
  for (int status = 0; status < 13; ++status) say("%s: %s\n", cusparseGetErrorName((cusparseStatus_t)status), cusparseGetErrorString((cusparseStatus_t)status));
  say_numbers({CSR, CSC, COO, CUSPARSE_FORMAT_BLOCKED_ELL, CUSPARSE_FORMAT_BSR, CUSPARSE_FORMAT_SLICED_ELLPACK, BY_COLUMN, BY_ROW, CUSPARSE_INDEX_16U, NARROW, WIDE, CUSPARSE_SPMV_COO_ALG1, CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2, CUSPARSE_SPMV_COO_ALG2, CUSPARSE_SPMV_SELL_ALG1, CUSPARSE_SPMM_COO_ALG1, CUSPARSE_SPMM_COO_ALG2, CUSPARSE_SPMM_COO_ALG3, CUSPARSE_SPMM_COO_ALG4, CUSPARSE_SPMM_CSR_ALG1, CUSPARSE_SPMM_CSR_ALG2, CUSPARSE_SPMM_CSR_ALG3, CUSPARSE_SPMM_BLOCKED_ELL_ALG1, CUSPARSE_SPMM_BSR_ALG1, CUSPARSE_SPGEMM_CSR_ALG_DETERMINITIC, CUSPARSE_SPGEMM_CSR_ALG_NONDETERMINITIC, CUSPARSE_SPGEMM_ALG1, CUSPARSE_SPGEMM_ALG2, CUSPARSE_SPGEMM_ALG3, CUSPARSE_CSR2CSC_ALG_DEFAULT, CUSPARSE_CSR2CSC_ALG1, CUSPARSE_SPSV_UPDATE_GENERAL, CUSPARSE_SPSV_UPDATE_DIAGONAL, CUSPARSE_ACTION_NUMERIC, CUSPARSE_DIRECTION_COLUMN}), say("\n");
  int value; cudaStream_t stream; cusparsePointerMode_t mode;
  EDGES(cusparseGetVersion, h, &value); EDGES(cusparseGetProperty, MAJOR_VERSION, &value); EDGES(cusparseGetStream, h, &stream); EDGES(cusparseGetPointerMode, h, &mode);
  EDGES(cusparseSetPointerMode, h, CUSPARSE_POINTER_MODE_HOST); TRY(cusparseSetPointerMode(h, CUSPARSE_POINTER_MODE_HOST)); TRY(cusparseCreate(nullptr)); TRY(cusparseDestroy(nullptr));
  TRY(cusparseDestroySpMat(nullptr)); TRY(cusparseDestroyDnVec(nullptr)); TRY(cusparseDestroyDnMat(nullptr)); TRY(cusparseDestroySpVec(nullptr));
}

static void descriptors() {
  Sparse a = sparse(CSR, F64, 3, 4, k3x4), coo = sparse(COO, F64, 3, 4, k3x4), csc = sparse(CSC, F64, 3, 4, k3x4);
  Array x = mixed(F64, 24);
  cusparseSpMatDescr_t m; cusparseDnVecDescr_t v; cusparseDnMatDescr_t d; cusparseSpVecDescr_t s;
  EDGES(cusparseCreateCsr, &m, 3, 4, 5, a.outer, a.inner, a.data, NARROW, NARROW, ZERO, F64);
  EDGES(cusparseCreateCsc, &m, 3, 4, 5, a.outer, a.inner, a.data, NARROW, NARROW, ZERO, F64);
  EDGES(cusparseCreateCoo, &m, 3, 4, 5, a.outer, a.inner, a.data, NARROW, ZERO, F64);
  EDGES(cusparseCreateDnVec, &v, 3, x, F64); EDGES(cusparseCreateDnMat, &d, 3, 4, 3, x, F64, BY_COLUMN); EDGES(cusparseCreateDnMat, &d, 3, 4, 4, x, F64, BY_ROW);
  EDGES(cusparseCreateSpVec, &s, 4, 4, a.inner, x, NARROW, ZERO, F64);
  TRY(cusparseCreateCsr(&m, 3, 4, 13, a.outer, a.inner, a.data, NARROW, NARROW, ZERO, F64)); TRY(cusparseCreateCsr(&m, 3, 4, 0, nullptr, nullptr, nullptr, NARROW, NARROW, ZERO, F64));
  TRY(cusparseCreateCsr(&m, 3, 4, 5, a.outer, a.inner, a.data, WIDE, NARROW, ZERO, F64)); TRY(cusparseCreateCsr(&m, 3, 4, 5, a.outer, a.inner, a.data, NARROW, WIDE, ZERO, F64));
  TRY(cusparseCreateCsr(&m, 3, 4, 5, a.outer, a.inner, a.data, CUSPARSE_INDEX_16U, CUSPARSE_INDEX_16U, ZERO, F64)); TRY(cusparseCreateCsr(&m, 3, 1ll << 32, 5, a.outer, a.inner, a.data, NARROW, NARROW, ZERO, F64));
  TRY(cusparseCreateDnVec(&v, 0, nullptr, F64)); TRY(cusparseCreateDnVec(&v, 3, (char*)x + 4, F64)); TRY(cusparseCreateDnMat(&d, 0, 4, 0, nullptr, F64, BY_COLUMN));
  int64_t r, c, n; void *p, *q, *w; cusparseIndexType_t i, j; cusparseIndexBase_t base; cudaDataType type; cusparseOrder_t order; int count; cusparseFillMode_t fill = CUSPARSE_FILL_MODE_UPPER; cusparseDiagType_t diagonal;
  EDGES(cusparseSpMatGetSize, a.it, &r, &c, &n);
  TRY(cusparseCsrGet(a.it, &r, &c, &n, &p, &q, &w, &i, &j, &base, &type)); say("%ld %ld %ld %d %d %d %d %d\n", r, c, n, p == a.outer.data && q == a.inner.data && w == a.data.data, i, j, base, type);
  TRY(cusparseCscGet(csc.it, &r, &c, &n, &p, &q, &w, &i, &j, &base, &type)); say("%ld %ld %d\n", r, c, p == csc.outer.data);
  TRY(cusparseCsrGet(coo.it, &r, &c, &n, &p, &q, &w, &i, &j, &base, &type)); TRY(cusparseCooGet(a.it, &r, &c, &n, &p, &q, &w, &i, &base, &type)); TRY(cusparseCsrSetPointers(coo.it, coo.outer, coo.inner, coo.data));
  TRY(cusparseDnMatGet(mat(x, 3, 4, BY_ROW, 1), &r, &c, &n, &p, &type, &order)); say("%ld %ld %ld %d %d\n", r, c, n, p == x.data, order);
  TRY(cusparseDnMatGetStridedBatch(mat(x, 3, 4), &count, &n)); say("%d %ld\n", count, n);
  TRY(cusparseSpMatGetAttribute(a.it, CUSPARSE_SPMAT_FILL_MODE, &fill, 4)); TRY(cusparseSpMatGetAttribute(a.it, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, 4)); say("%d %d\n", fill, diagonal);
  EDGES(cusparseSpMatSetAttribute, a.it, CUSPARSE_SPMAT_FILL_MODE, &fill, 4); EDGES(cusparseCsrSetPointers, a.it, a.outer, a.inner, a.data); EDGES(cusparseSpMatSetValues, a.it, a.data);
  EDGES(cusparseDnVecSetValues, vec(x), x); EDGES(cusparseDnMatSetValues, mat(x, 3, 4), x); EDGES(cusparseDnMatSetStridedBatch, mat(x, 3, 4), 2, 12); EDGES(cusparseCsrSetStridedBatch, a.it, 2, 4, 5); EDGES(cusparseCooSetStridedBatch, coo.it, 2, 5);
}

static void matrix_vector() {
  for (auto format : {CSR, CSC, COO}) {
    for (auto op : {N, T, H}) for (auto type : {F64, C32}) {
      Array y = mixed(type, op == N ? 3 : 4, 1);
      SHOW(text("SpMV format %d op %d type %d", format, op, type), spmv(op, sparse(format, type, 3, 4, k3x4, type == C32, op == T ? I64 : I32).it, mixed(type, op == N ? 4 : 3), y, type), y);
    }
    Sparse a = sparse(format, F64, 3, 4, k3x4); Array x = mixed(F64, 4), nans = filled(F64, 4, NAN), y = filled(F64, 3, NAN), z = mixed(F64, 3);
    say("algorithms:"); for (int algorithm = 1; algorithm < 8; ++algorithm) say(" "), STEP(spmv(N, a.it, x, z, F64, 2, 1, algorithm)); say("\n");
    SHOW("beta 0 over NaN", spmv(N, a.it, x, y, F64, 2, 0), y); z.restore();
    SHOW("alpha 0 times NaN", spmv(N, a.it, nans, z, F64, 0, 2), z); z.restore();
    SHOW("no entries", spmv(N, sparse(format, F64, 3, 4, Numbers(12)).it, x, z, F64, 1, 2), z); z.restore();
    SHOW("no columns", spmv(N, sparse(format, F64, 3, 0, {}).it, filled(F64, 0), z, F64, 1, 2), z);
    SHOW("no rows", spmv(N, sparse(format, F64, 0, 4, {}).it, x, filled(F64, 0)));
    for (auto op : {N, T}) {
      cusparseSpMV_bufferSize(h, op, &two, a.it, vec(x, op == N ? 4 : 3), &one, vec(nans, op == N ? 3 : 4), F64, MV, &bytes);
      SHOW(text("op %d, needs a buffer %d, has none", op, bytes != 0), cusparseSpMV(h, op, &two, a.it, vec(x, op == N ? 4 : 3), &one, vec(nans, op == N ? 3 : 4), F64, MV, nullptr));
    }
  }
  Sparse a = sparse(CSR, F64, 3, 4, k3x4); Array x = mixed(F64, 4), y = filled(F64, 3, 0), scalars(F64, {3, 0});
  SHOW("unsorted and repeated columns", spmv(N, Sparse(CSR, 3, 4, ints({0, 2, 2, 5}), ints({2, 0, 3, 1, 3}), mixed(F64, 5)).it, x, y), y); y.restore();
  SHOW("unsorted rows", spmv(N, Sparse(COO, 3, 4, ints({2, 0, 2, 1, 0}), ints({2, 0, 3, 1, 3}), mixed(F64, 5)).it, x, y), y); y.restore();
  SHOW("offsets wider than indices", spmv(N, Sparse(CSR, 3, 4, Array(I64, {0, 2, 2, 5}), a.inner, a.data).it, x, y), y); y.restore();
  SHOW("more entries than the offsets use", spmv(N, Sparse(CSR, 3, 4, ints({0, 2, 2, 4}), a.inner, a.data).it, x, y), y); y.restore();
  SHOW("short x", spmv(N, a.it, mixed(F64, 3), y)); SHOW("long x", spmv(N, a.it, mixed(F64, 5), y)); SHOW("long y", spmv(N, a.it, x, mixed(F64, 4)));
  EDGES(cusparseSpMV_bufferSize, h, N, &two, a.it, vec(x), &one, vec(y), F64, MV, &bytes); EDGES(cusparseSpMV_preprocess, h, N, &two, sparse(CSR, F64, 3, 4, k3x4).it, vec(x), &one, vec(y), F64, MV, work);
  EDGES(cusparseSpMV, h, N, &two, a.it, vec(x), &one, vec(y), F64, MV, work);
  SHOW("scalars on the device, in host mode", cusparseSpMV(h, N, scalars, a.it, vec(x), (double*)scalars + 1, vec(y), F64, MV, work));
  cusparseSetPointerMode(h, CUSPARSE_POINTER_MODE_DEVICE);
  SHOW("scalars on the device", cusparseSpMV(h, N, scalars, a.it, vec(x), (double*)scalars + 1, vec(y), F64, MV, work), y);
  SHOW("scalars on the host, in device mode", cusparseSpMV(h, N, &two, a.it, vec(x), &one, vec(y), F64, MV, work));
  cusparseSetPointerMode(h, CUSPARSE_POINTER_MODE_HOST);
  Array on_host = x; on_host.data = x.first;
  SHOW("x on the host", spmv(N, a.it, on_host, y));
  SHOW("a column far outside", spmv(N, Sparse(CSR, 3, 4, a.outer, ints({0, 2, 0, 1, 2000000000}), a.data).it, x, y));
  cudaStream_t stream; cudaGraph_t graph; cudaGraphExec_t exec; cudaStreamCreate(&stream); cusparseSetStream(h, stream); y.restore(); cudaDeviceSynchronize();
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  const int status = cusparseSpMV(h, N, &two, a.it, vec(x), &one, vec(y), F64, MV, work);
  SHOW(text("captured %d", status), cudaStreamEndCapture(stream, &graph), y); cudaGraphInstantiate(&exec, graph, 0); cudaGraphLaunch(exec, stream);
  SHOW("launched twice", cudaGraphLaunch(exec, stream), y); cusparseSetStream(h, nullptr);
}

static void matrix_matrix() {
  for (auto format : {CSR, CSC, COO}) {
    for (auto op_a : {N, T, H}) for (auto op_b : {N, T, H}) {
      const auto type = op_a == H || op_b == H ? C32 : F64; const int m = op_a == N ? 3 : 4, k = 7 - m; Array c = mixed(type, 12, 1);
      SHOW(text("SpMM format %d ops %d %d", format, op_a, op_b), spmm(op_a, op_b, sparse(format, type, 3, 4, k3x4, op_b == T).it, mat(mixed(type, 20), op_b == N ? k : 2, op_b == N ? 2 : k, op_a == T ? BY_ROW : BY_COLUMN, 1), mat(c, m, 2, format == CSC ? BY_ROW : BY_COLUMN, 1), type), c);
    }
    Sparse a = sparse(format, F64, 3, 4, k3x4); Array b = mixed(F64, 16), c = filled(F64, 6, NAN), d = mixed(F64, 12);
    for (auto op : {N, T}) { say("algorithms:"); for (int algorithm : {1, 2, 3, 4, 5, 6, 7, 12, 13, 14}) say(" "), STEP(spmm(op, N, a.it, mat(b, op == N ? 4 : 3, 2), mat(d, op == N ? 3 : 4, 2), F64, 2, 1, algorithm)); say("\n"); }
    d.restore(); SHOW("beta 0 over NaN", spmm(N, N, a.it, mat(b, 4, 2), mat(c, 3, 2), F64, 2, 0), c);
    SHOW("alpha 0 times NaN", spmm(N, N, a.it, mat(filled(F64, 8, NAN), 4, 2), mat(c, 3, 2), F64, 0, 2), c); c = mixed(F64, 6);
    SHOW("no entries", spmm(N, N, sparse(format, F64, 3, 4, Numbers(12)).it, mat(b, 4, 2), mat(c, 3, 2), F64, 1, 2), c);
    SHOW("real, conjugated", spmm(H, N, a.it, mat(b, 3, 2), mat(mixed(F64, 8), 4, 2))); SHOW("no columns of C", spmm(N, N, a.it, mat(b, 4, 0), mat(c, 3, 0)));
    auto many_b = mat(b, 4, 2), many_c = mat(d, 3, 2); cusparseDnMatSetStridedBatch(many_b, 2, 8);
    SHOW("a batch of B alone", spmm(N, N, a.it, many_b, many_c)); cusparseDnMatSetStridedBatch(many_c, 2, 6);
    SHOW("batches of B and C", spmm(N, N, a.it, many_b, many_c), d); SHOW("a batch of C alone", spmm(N, N, a.it, mat(b, 4, 2), many_c));
    spmm(N, N, a.it, mat(b, 4, 2), mat(c, 3, 2));
    SHOW(text("needs a buffer %d, has none", bytes != 0), cusparseSpMM(h, N, N, &two, a.it, mat(b, 4, 2), &one, mat(c, 3, 2), F64, MM, nullptr));
  }
  Sparse a = sparse(CSR, F64, 3, 4, k3x4), many(CSR, 3, 4, a.outer, ints({0, 2, 0, 1, 3, 1, 3, 0, 2, 3}), mixed(F64, 10), 0, 5); Array b = mixed(F64, 16), c = mixed(F64, 12);
  auto many_c = mat(c, 3, 2); cusparseCsrSetStridedBatch(many.it, 2, 0, 5); cusparseDnMatSetStridedBatch(many_c, 2, 6);
  SHOW("batches of A and C", spmm(N, N, many.it, mat(b, 4, 2), many_c), c); SHOW("a batch in SpMV", spmv(N, many.it, mixed(F64, 4), mixed(F64, 3)));
  SHOW("real B, conjugated", spmm(N, H, a.it, mat(b, 2, 4), mat(c, 3, 2))); SHOW("SpMV real, conjugated", spmv(H, a.it, mixed(F64, 3), mixed(F64, 4)));
  SHOW("wrong k", spmm(N, N, a.it, mat(b, 5, 2), mat(c, 3, 2))); SHOW("wrong n", spmm(N, N, a.it, mat(b, 4, 3), mat(c, 3, 2)));
  EDGES(cusparseSpMM, h, N, N, &two, a.it, mat(b, 4, 2), &one, mat(c, 3, 2), F64, MM, work);
}

static void sampled() {
  Array a = mixed(F64, 12), b = mixed(F64, 16, 1);
  for (auto op_a : {N, T, H}) for (auto op_b : {N, T, H}) {
    const auto type = op_a == op_b ? C32 : F64; Sparse c = sparse(CSR, type, 3, 4, k3x4, op_b == T);
    SHOW(text("SDDMM ops %d %d", op_a, op_b), sddmm(op_a, op_b, mat(mixed(type, 6), op_a == N ? 3 : 2, op_a == N ? 2 : 3), mat(mixed(type, 8, 1), op_b == N ? 2 : 4, op_b == N ? 4 : 2, BY_ROW), c.it, type), c.data);
  }
  for (auto format : {CSC, COO}) SHOW("SDDMM format", sddmm(N, N, mat(a, 3, 2), mat(b, 2, 4), sparse(format, F64, 3, 4, k3x4).it));
  Sparse c = sparse(CSR, F64, 3, 4, k3x4), nans(CSR, 3, 4, c.outer, c.inner, filled(F64, 5, NAN)), many(CSR, 3, 4, c.outer, ints({0, 2, 0, 1, 3, 1, 3, 0, 2, 3}), mixed(F64, 10), 0, 5);
  SHOW("beta 0 over NaN", sddmm(N, N, mat(a, 3, 2), mat(b, 2, 4), nans.it, F64, 1, 0), nans.data);
  SHOW("wrong k", sddmm(N, N, mat(a, 3, 2), mat(b, 3, 4), c.it));
  auto many_a = mat(a, 3, 2), many_b = mat(b, 2, 4); cusparseDnMatSetStridedBatch(many_a, 2, 6); cusparseDnMatSetStridedBatch(many_b, 2, 8); cusparseCsrSetStridedBatch(many.it, 2, 0, 5);
  SHOW("batches", sddmm(N, N, many_a, many_b, many.it), many.data);
  EDGES(cusparseSDDMM, h, N, N, &two, mat(a, 3, 2), mat(b, 2, 4), &one, c.it, F64, DD, work);
}

static void types() {
  const cudaDataType all[] = {I8, I32, F16, B16, F32, F64, C32, C64};
  Sparse shape = sparse(CSR, F64, 3, 4, k3x4); std::vector<Array> inputs, outputs;
  for (auto type : all) inputs.push_back(mixed(type, 8)), outputs.push_back(mixed(type, 5, 1));
  for (int kind = 0; kind < 3; ++kind) for (Array& a : inputs) for (Array& x : inputs) for (Array& y : outputs) for (auto type : all) {
    if (x.type != a.type && (x.type != y.type || type != y.type)) continue;
    Sparse m(CSR, 3, 4, shape.outer, shape.inner, kind == 2 ? y : a); double unused[2] = {};
    if (kind == 0 ? cusparseSpMV_bufferSize(h, N, unused, m.it, vec(x, 4), unused, vec(y, 3), type, MV, &bytes) : kind == 1 ? cusparseSpMM_bufferSize(h, N, N, unused, m.it, mat(x, 4, 1), unused, mat(y, 3, 1), type, MM, &bytes) : cusparseSDDMM_bufferSize(h, N, N, unused, mat(a, 3, 2), mat(x, 2, 4), unused, m.it, type, DD, &bytes)) continue;
    void *p = scalar(type, 2), *q = scalar(type, 1); y.restore();
    SHOW(text("kind %d types %d %d %d %d", kind, a.type, x.type, y.type, type), kind == 0 ? cusparseSpMV(h, N, p, m.it, vec(x, 4), q, vec(y, 3), type, MV, work) : kind == 1 ? cusparseSpMM(h, N, N, p, m.it, mat(x, 4, 1), q, mat(y, 3, 1), type, MM, work) : cusparseSDDMM(h, N, N, p, mat(a, 3, 2), mat(x, 2, 4), q, m.it, type, DD, work), y);
  }
  SHOW("floats as doubles", spmv(N, sparse(CSR, F32, 3, 4, k3x4).it, mixed(F32, 4), mixed(F32, 3), F64));
}

static void vectors() {
  for (auto type : {F64, C32, F16}) {
    const auto compute = type == F16 ? F32 : type; Array at = ints({4, 1, 2}), x = mixed(type, 3), y = mixed(type, 5, 1), result = filled(compute, 1); cusparseSpVecDescr_t s; cusparseCreateSpVec(&s, 5, 3, at, x, NARROW, ONE, type);
    for (auto op : {N, T, H}) { SHOW("SpVV", cusparseSpVV(h, op, s, vec(y), result.first, compute, work)); result.restore(), say_arrays({result}), say("\n"); }
    cusparseSetPointerMode(h, CUSPARSE_POINTER_MODE_DEVICE); SHOW("SpVV to the device", cusparseSpVV(h, N, s, vec(y), result, compute, work), result); cusparseSetPointerMode(h, CUSPARSE_POINTER_MODE_HOST);
    SHOW("Axpby", cusparseAxpby(h, scalar(compute, 2, 1), s, scalar(compute, 3), vec(y)), y); SHOW("Rot", cusparseRot(h, scalar(compute, 2), scalar(compute, 3, 1), s, vec(y)), x, y);
    SHOW("Gather", cusparseGather(h, vec(y), s), x); y.restore(); SHOW("Scatter", cusparseScatter(h, s, vec(y)), y);
  }
  Array at = ints({3, 0, 1}), x = mixed(F64, 3), y = filled(F64, 5, NAN); cusparseSpVecDescr_t s, none; cusparseCreateSpVec(&s, 5, 3, at, x, NARROW, ZERO, F64); cusparseCreateSpVec(&none, 5, 0, at, x, NARROW, ZERO, F64); double result = 7;
  SHOW("beta 0 over NaN", cusparseAxpby(h, &two, s, &zero, vec(y)), y); y = mixed(F64, 5); SHOW("no entries", cusparseAxpby(h, &two, none, &two, vec(y)), y); TRY(cusparseSpVV(h, N, none, vec(y), &result, F64, work)); say("%g\n", result);
  TRY(cusparseGather(h, vec(y, 4), s)); TRY(cusparseGather(h, vec(mixed(F64, 6)), s)); TRY(cusparseScatter(h, s, vec(mixed(F32, 5)))); TRY(cusparseAxpby(h, &two, s, &two, vec(y, 4))); TRY(cusparseAxpby(h, &two, s, &two, vec(mixed(F32, 5))));
  EDGES(cusparseAxpby, h, &two, s, &two, vec(y)); EDGES(cusparseGather, h, vec(y), s); EDGES(cusparseSpVV, h, N, s, vec(y), &result, F64, work);
}

static void larger_cases() {
  const int n = 20000; Sparse a = banded(n); Array x = mixed(F64, 3 * n), y = mixed(F64, 3 * n, 1);
  for (auto op : {N, T}) STEP(spmv(op, a.it, values(F64, Numbers(n, 2)), y = mixed(F64, n, 1))), say_digest(y), say("\n");
  for (auto order : {BY_ROW, BY_COLUMN}) y = mixed(F64, 3 * n, 1), STEP(spmm(N, N, a.it, mat(x, n, 3, order), mat(y, n, 3, order))), say_digest(y), say("\n");
  STEP(sddmm(N, T, mat(x, n, 3), mat(x, n, 3), a.it)), say_digest(a.data), say("\n");
  Array b = mixed(F64, 16), c = mixed(F64, 12);
  for (auto format : {CSR, COO}) {
    Sparse shared = sparse(format, F64, 3, 4, k3x4), empty = sparse(format, F64, 3, 4, Numbers(12)); auto many_b = mat(b, 4, 2), many_c = mat(c, 3, 2); c.restore();
    format == CSR ? cusparseCsrSetStridedBatch(shared.it, 2, 0, 0) : cusparseCooSetStridedBatch(shared.it, 2, 0); cusparseDnMatSetStridedBatch(many_b, 2, 8), cusparseDnMatSetStridedBatch(many_c, 2, 6);
    SHOW("a batch that shares A", spmm(N, N, shared.it, many_b, many_c), c);
    SHOW("no entries and no buffer", cusparseSpMV(h, N, &two, empty.it, vec(b, 4), &one, vec(c, 3), F64, MV, nullptr));
    for (auto op : {N, T}) SHOW("by rows, and no buffer", cusparseSpMM(h, op, N, &two, sparse(format, F64, 3, 4, k3x4).it, mat(b, op == N ? 4 : 3, 2, BY_ROW), &one, mat(c, op == N ? 3 : 4, 2, BY_ROW), F64, MM, nullptr));
  }
  Sparse many(CSR, 3, 4, ints({0, 2, 2, 5}), ints({0, 2, 0, 1, 3, 1, 3, 0, 2, 3}), mixed(F64, 10), 0, 5); auto one_b = mat(b, 4, 2), many_c = mat(c, 3, 2), many_a = mat(c, 3, 2); c.restore();
  cusparseCsrSetStridedBatch(many.it, 2, 0, 5), cusparseDnMatSetStridedBatch(one_b, 2, 0), cusparseDnMatSetStridedBatch(many_c, 2, 6), cusparseDnMatSetStridedBatch(many_a, 2, 6);
  SHOW("a batch that shares B", spmm(N, N, many.it, one_b, many_c), c); SHOW("SDDMM with one B", sddmm(N, N, many_a, mat(b, 2, 4), many.it), many.data);
  TRY(cusparseDnMatSetStridedBatch(one_b, 1, 3)); TRY(cusparseCsrSetStridedBatch(many.it, 1, 1, 1));
}

int main() { return run_sections(set_up, {handles, descriptors, matrix_vector, matrix_matrix, sampled, types, vectors, larger_cases}); }
