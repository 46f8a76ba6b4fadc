// flags: -x c++ -lcublas -lcublasLt
// cuBLAS on banded, packed and Hermitian matrices, its rotations, and its routines for any type and for batches.
#include <cublasLt.h>
#include <cublas_v2.h>

#include "library_steps.h"

static cublasHandle_t h;
static void set_up() { cublasCreate(&h); }
static const auto N = CUBLAS_OP_N, T = CUBLAS_OP_T, H = CUBLAS_OP_C;
static const auto LOWER = CUBLAS_FILL_MODE_LOWER, UPPER = CUBLAS_FILL_MODE_UPPER;
static const auto LEFT = CUBLAS_SIDE_LEFT, RIGHT = CUBLAS_SIDE_RIGHT;
static const auto PLAIN = CUBLAS_DIAG_NON_UNIT, UNIT = CUBLAS_DIAG_UNIT;
static const double two = 2, three = 3, zero = 0, one = 1;
static const float twice = 2, thrice = 3;
static const cuComplex p = {2, 1}, q = {1, -1};

// Shows what the call makes of the array's first contents.
#define ON(array, ...) (array.restore(), SHOW(#__VA_ARGS__, __VA_ARGS__, array))

static void level_1() {
  Array x = mixed(F64, 4), y = mixed(F64, 4, 1), cx = mixed(C32, 3), cy = mixed(C32, 3, 1); int at;
  for (Numbers pair : {Numbers{3, 4}, {-4, 3}, {3, -4}, {0, 0}, {0, -2}, {2, 0}}) { double c, s; TRY(cublasDrotg(h, &pair[0], &pair[1], &c, &s)), say_numbers({pair[0], pair[1], c, s}), say("\n"); }
  for (cuComplex a : {p, cuComplex{0, 0}}) { cuComplex b = q, s; float c; TRY(cublasCrotg(h, &a, &b, &c, &s)), say_numbers({a.x, a.y, b.x, b.y, c, s.x, s.y}), say("\n"); }
  for (Numbers given : {Numbers{4, 1, 3, 2}, {1, 4, 2, 3}, {1, 1, 1, 0}}) { Numbers made(5, 7); TRY(cublasDrotmg(h, &given[0], &given[1], &given[2], &given[3], made.data())), say_numbers(given), say_numbers(made), say("\n"); }
  for (double flag : {-2, -1, 0, 1}) { const double matrix[] = {flag, 2, 3, 4, 5}; x.restore(), y.restore(), SHOW("rotm", cublasDrotm(h, 2, x, 1, y, -2, matrix), x, y); }
  SHOW("Crot", cublasCrot(h, 3, cx, 1, cy, -1, &twice, &p), cx, cy); SHOW("Csrot", cublasCsrot(h, 3, cx, 1, cy, 1, &twice, &thrice), cx, cy);
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE); Array four(F64, {3, 4, 0, 0}); double* each = four; SHOW("rotg on the device", cublasDrotg(h, each, each + 1, each + 2, each + 3), four); cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);
  for (auto type : {F16, B16, F32, F64, C32}) {
    const auto compute = type == F16 || type == B16 ? F32 : type; Array a = mixed(type, 3), b = mixed(type, 3, 1), sum = filled(type, 1), size = filled(real_of(type), 1); void* alpha = scalar(compute, 2, 1);
    SHOW("AxpyEx", cublasAxpyEx(h, 3, alpha, compute, a, type, 1, b, type, -1, compute), b); SHOW("ScalEx", cublasScalEx(h, 2, alpha, compute, a, type, 2, compute), a);
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE); SHOW("DotcEx", cublasDotcEx(h, 2, a, type, 1, b, type, 1, sum, type, compute), sum); SHOW("Nrm2Ex", cublasNrm2Ex(h, 3, a, type, 1, size, size.type, real_of(compute)), size); SHOW("Nrm2Ex", cublasNrm2Ex(h, 3, a, type, 1, size, size.type, compute));
    cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST); SHOW("AxpyEx in another precision", cublasAxpyEx(h, 3, alpha, F16, a, type, 1, b, type, 1, F16));
  }
}

static void level_2() {
  Array a = mixed(F64, 16), x = mixed(F64, 6, 1), y = mixed(F64, 4, 2), ca = mixed(C32, 9), cx = mixed(C32, 3, 1), cy = mixed(C32, 3, 2), nans = filled(F64, 16, NAN);
  for (auto op : {N, T, H}) ON(y, cublasDgbmv(h, op, 3, 4, 1, 2, &two, a, 4, x, -1, &three, y, 1)), ON(cy, cublasCgbmv(h, op, 3, 3, 1, 0, &p, ca, 3, cx, 1, &q, cy, 1));
  for (auto part : {LOWER, UPPER}) {
    ON(y, cublasDsbmv(h, part, 4, 2, &two, a, 4, x, 1, &three, y, -1)); ON(y, cublasDspmv(h, part, 3, &two, a, x, 2, &three, y, 1));
    ON(cy, cublasChemv(h, part, 3, &p, ca, 3, cx, 1, &q, cy, 1)); ON(cy, cublasCsymv(h, part, 3, &p, ca, 3, cx, 1, &q, cy, 1)); ON(cy, cublasChbmv(h, part, 3, 1, &p, ca, 3, cx, 1, &q, cy, 1)); ON(cy, cublasChpmv(h, part, 3, &p, ca, cx, 1, &q, cy, 1));
    for (auto op : {N, H}) {
      const auto diagonal = part == UPPER && op == N ? UNIT : PLAIN;
      ON(cx, cublasCtbmv(h, part, op, diagonal, 3, 1, ca, 3, cx, 1)); ON(cx, cublasCtbsv(h, part, op, diagonal, 3, 1, ca, 3, cx, -1)); ON(x, cublasDtpmv(h, part, op, diagonal, 3, a, x, 2)); ON(x, cublasDtpsv(h, part, op, diagonal, 3, a, x, 1));
    }
    x.restore(), y.restore(), cx.restore(), cy.restore();
    ON(a, cublasDsyr(h, part, 3, &two, x, -2, a, 4)); ON(a, cublasDsyr2(h, part, 3, &two, x, 1, y, 1, a, 4)); ON(a, cublasDspr(h, part, 3, &two, x, 1, a)); ON(a, cublasDspr2(h, part, 3, &two, x, 1, y, -1, a));
    ON(ca, cublasCsyr(h, part, 3, &p, cx, 1, ca, 3)); ON(ca, cublasCher(h, part, 3, &twice, cx, 1, ca, 3)); ON(ca, cublasCher2(h, part, 3, &p, cx, 1, cy, 1, ca, 3)); ON(ca, cublasChpr(h, part, 3, &twice, cx, 1, ca)); ON(ca, cublasChpr2(h, part, 3, &p, cx, 1, cy, 1, ca));
    ON(a, cublasDtpttr(h, part, 3, x, a, 4)); a.restore(), ca.restore(); ON(x, cublasDtrttp(h, part, 3, a, 4, x)); x.restore();
  }
  ON(nans, cublasDspmv(h, LOWER, 3, &two, a, x, 1, &zero, nans, 1)); nans.restore(); ON(y, cublasDspmv(h, LOWER, 3, &zero, nans, x, 1, &two, y, 1)); ON(y, cublasDgbmv(h, N, 3, 3, 1, 1, &zero, nans, 4, x, 1, &one, y, 1)); ON(a, cublasDsyr(h, LOWER, 3, &zero, nans, 1, a, 4));
  ON(y, cublasDgemvStridedBatched(h, T, 3, 2, &two, a, 4, 8, x, 1, 3, &three, y, 1, 2, 2)); ON(y, cublasDgemvBatched(h, N, 3, 2, &two, addresses({a}), 4, addresses({x}), 2, &three, addresses({y}), -1, 1));
  EDGES(cublasDgbmv, h, N, 3, 4, 1, 2, &two, a, 4, x, 1, &three, y, 1); EDGES(cublasDsbmv, h, LOWER, 4, 2, &two, a, 3, x, 1, &three, y, 1); EDGES(cublasDspmv, h, LOWER, 3, &two, a, x, 1, &three, y, 1); EDGES(cublasChemv, h, LOWER, 3, &p, ca, 3, cx, 1, &q, cy, 1);
  EDGES(cublasDtbsv, h, LOWER, N, PLAIN, 3, 1, a, 2, x, 1); EDGES(cublasDtpmv, h, LOWER, N, PLAIN, 3, a, x, 1); EDGES(cublasDsyr2, h, LOWER, 3, &two, x, 1, y, 1, a, 3); EDGES(cublasDspr, h, LOWER, 3, &two, x, 1, a); EDGES(cublasDtpttr, h, LOWER, 3, x, a, 3);
  EDGES(cublasDgemvStridedBatched, h, T, 3, 2, &two, a, 3, 8, x, 1, 3, &three, y, 1, 2, 2);
}

static void level_3() {
  Array a = mixed(F64, 9), b = mixed(F64, 9, 1), c = mixed(F64, 9, 2), ca = mixed(C32, 9), cb = mixed(C32, 9, 1), cc = mixed(C32, 9, 2), nans = filled(F64, 9, NAN);
  for (auto part : {LOWER, UPPER}) {
    const auto side = part == LOWER ? LEFT : RIGHT;
    for (auto op : {N, T, H}) {
      ON(c, cublasDsyr2k(h, part, op, 3, 2, &two, a, 3, b, 3, &three, c, 3)); ON(cc, cublasCsyrkx(h, part, op, 3, 2, &p, ca, 3, cb, 3, &q, cc, 3)); ON(cc, cublasCherk(h, part, op, 3, 2, &twice, ca, 3, &thrice, cc, 3));
      ON(cc, cublasCher2k(h, part, op, 3, 2, &p, ca, 3, cb, 3, &thrice, cc, 3)); ON(cc, cublasCherkx(h, part, op, 3, 2, &p, ca, 3, cb, 3, &thrice, cc, 3)); ON(cc, cublasCtrmm(h, side, part, op, op == T ? UNIT : PLAIN, 3, 2, &p, ca, 3, cb, 3, cc, 3));
    }
    ON(cc, cublasChemm(h, side, part, 3, 2, &p, ca, 3, cb, 3, &q, cc, 3));
  }
  ON(b, cublasDtrmm(h, LEFT, LOWER, N, PLAIN, 3, 3, &two, a, 3, b, 3, b, 3)); b.restore(); ON(cc, cublasCgemm3m(h, H, N, 2, 3, 3, &p, ca, 3, cb, 3, &q, cc, 3));
  ON(c, cublasDtrmm(h, LEFT, LOWER, N, PLAIN, 3, 3, &zero, nans, 3, b, 3, c, 3)); ON(c, cublasDsyr2k(h, LOWER, N, 3, 2, &zero, nans, 3, b, 3, &two, c, 3)); ON(nans, cublasDsyr2k(h, LOWER, N, 3, 2, &two, a, 3, b, 3, &zero, nans, 3)); ON(c, cublasDsyr2k(h, LOWER, N, 3, 0, &two, a, 3, b, 3, &two, c, 3));
  EDGES(cublasDsyr2k, h, LOWER, N, 3, 2, &two, a, 3, b, 3, &three, c, 3); EDGES(cublasCherk, h, LOWER, N, 3, 2, &twice, ca, 3, &thrice, cc, 3); EDGES(cublasChemm, h, LEFT, LOWER, 3, 2, &p, ca, 3, cb, 3, &q, cc, 3); EDGES(cublasDtrmm, h, LEFT, LOWER, N, PLAIN, 3, 2, &two, a, 3, b, 3, c, 3);
  const cublasOperation_t ops[] = {N, T}; const int sizes[] = {3, 2}, strides[] = {3, 3}, groups[] = {1, 1}; const double scales[] = {2, 3}; Array d = mixed(F64, 9, 3);
  SHOW("grouped", cublasDgemmGroupedBatched(h, ops, ops, sizes, sizes, sizes, scales, addresses({a, b}), strides, addresses({b, a}), strides, scales, addresses({c, d}), strides, 2, groups), c, d);
}

static void batches() {
  Array a(F64, {1, 4, -7, 2, 2, 5, 8, -1, 3, -6, 10, 4}), flat(F64, {1, 2, 0, 0, 0, 0, 0, 0, 3, 1, 5, 0}), c = filled(F64, 9), d = filled(F64, 9), tau = filled(F64, 3), b = mixed(F64, 8), e = mixed(F64, 8), infos = filled(I32, 2); int info = 77;
  SHOW("matinv", cublasDmatinvBatched(h, 3, addresses({a, flat}), 4, addresses({c, d}), 3, infos, 2), c, infos); TRY(cublasDmatinvBatched(h, 33, addresses({a}), 33, addresses({c}), 33, infos, 1));
  SHOW("geqrf", cublasDgeqrfBatched(h, 4, 3, addresses({a}), 4, addresses({tau}), &info, 1), a, tau); say("%d\n", info); a.restore();
  SHOW("gels", cublasDgelsBatched(h, N, 4, 3, 2, addresses({a, flat}), 4, addresses({b, e}), 4, &info, infos, 2), a, b, infos); say("%d\n", info);
  TRY(cublasDgelsBatched(h, T, 4, 3, 2, addresses({a}), 4, addresses({b}), 4, &info, infos, 1)); TRY(cublasDgelsBatched(h, N, 3, 4, 2, addresses({a}), 3, addresses({b}), 4, &info, infos, 1)); TRY(cublasDgelsBatched(h, N, 4, 3, 2, addresses({a}), 4, addresses({b}), 4, &info, nullptr, 1));
  TRY(cublasDgelsBatched(h, N, 4, 3, 2, addresses({a}), 3, addresses({b}), 4, &info, infos, 1)); say("%d\n", info); TRY(cublasDgeqrfBatched(h, 4, 3, addresses({a}), 3, addresses({tau}), &info, 1)); say("%d\n", info);
  EDGES(cublasDmatinvBatched, h, 3, addresses({a}), 3, addresses({c}), 3, infos, 1); EDGES(cublasDgeqrfBatched, h, 4, 3, addresses({a}), 4, addresses({tau}), &info, 1); EDGES(cublasDgelsBatched, h, N, 4, 3, 2, addresses({a}), 4, addresses({b}), 4, &info, infos, 1);
  int target = 7; TRY(cublasGetSmCountTarget(h, &target)); say("%d\n", target); EDGES(cublasSetSmCountTarget, h, 4); TRY(cublasSetSmCountTarget(h, 100000));
}

static void enumerators() {
  say_numbers({CUBLASLT_ORDER_COL32_2R_4R4, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST, CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET, CUBLASLT_MATMUL_DESC_FILL_MODE, CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET, CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, CUBLASLT_MATMUL_DESC_FAST_ACCUM, CUBLASLT_MATMUL_DESC_A_SCALE_MODE, CUBLASLT_MATMUL_DESC_D_OUT_SCALE_MODE, CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT, CUBLASLT_MATMUL_PREF_IMPL_MASK});
  say_numbers({CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID, CUBLASLT_ALGO_CAP_CUSTOM_OPTION_MAX, CUBLASLT_ALGO_CAP_CUSTOM_MEMORY_ORDER, CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_D_BYTES, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSB, CUBLASLT_REDUCTION_SCHEME_OUTPUT_TYPE, CUBLASLT_SEARCH_LIMITED_BY_ALGO_ID, CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F, CUBLASLT_MATMUL_TILE_512x64, CUBLAS_COMPUTE_32F_EMULATED_16BFX9, CUBLAS_FP32_EMULATED_BF16X9_MATH, CUBLAS_GEMM_ALGO22, CUBLAS_GEMM_AUTOTUNE, CUBLAS_OP_CONJG, CUBLAS_EMULATION_STRATEGY_EAGER});
  say_numbers({CUDA_R_4I, CUDA_R_16I, CUDA_R_64I, CUDA_C_64U, CUDA_R_8F_UE4M3, CUDA_R_8F_UE8M0, CUDA_R_4F_E2M1, CUDA_EMULATION_STRATEGY_EAGER}), say("\n");
}

int main() { return run_sections(set_up, {level_1, level_2, level_3, batches, enumerators}); }
