// flags: -lcublas
// cuBLAS's routines on small integers, and what they refuse.
#include <cublasXt.h>
#include <cublas_v2.h>
#include <unistd.h>

#include "../common.h"

constexpr int ld = 40, size = ld * ld;

#define TRY(routine, out, ...)                                                              \
  if (const int status = cublas##routine(handle, __VA_ARGS__)) printf("status %d\n", status); \
  show_numbers(#routine, out, 3 * size, 4)

template <class T>
T** batch_of(T* data) {
  T** pointers;
  cudaMallocManaged(&pointers, 3 * sizeof(T*));
  for (int index = 0; index < 3; ++index) pointers[index] = data + (2 - index) * size;
  return pointers;
}

int main() {
  cublasHandle_t handle;
  cublasCreate(&handle);
  const auto N = CUBLAS_OP_N, T = CUBLAS_OP_T, C = CUBLAS_OP_C;
  const auto lower = CUBLAS_FILL_MODE_LOWER, upper = CUBLAS_FILL_MODE_UPPER;
  const auto left = CUBLAS_SIDE_LEFT, right = CUBLAS_SIDE_RIGHT;
  double *a = managed<double>(3 * size, -3, 3), *b = managed<double>(3 * size, -1, 1), *c = managed<double>(3 * size, -9, 9);
  const double two = 2, half_of = 0.5, minus = -1;
  TRY(Dscal, c, 50, &half_of, c, 3);
  TRY(Dcopy, c, 30, a, -2, c, 5);
  TRY(Dswap, c, 30, c + 100, 1, c + 200, -1);
  TRY(Drot, c, 30, c, 1, c + 100, 2, &two, &minus);
  TRY(Dger, c, 7, 9, &two, a, 2, b, -1, c, ld);
  TRY(Dgemv, c, N, 7, 9, &two, a, ld, b, -2, &minus, c, -1);
  TRY(Dsymv, c, upper, 9, &two, a, ld, b, 1, &minus, c, 2);
  TRY(Dtrmv, c, lower, T, CUBLAS_DIAG_NON_UNIT, 9, a, ld, c, 1);
  TRY(Dtrsv, c, upper, N, CUBLAS_DIAG_UNIT, 6, b, ld, c, 2);
  TRY(Dsymm, c, right, lower, 7, 9, &two, a, ld, b, ld, &minus, c, ld);
  TRY(Dsyrk, c, upper, T, 7, 9, &two, a, ld, &minus, c, ld);
  TRY(Dtrsm, c, right, lower, T, CUBLAS_DIAG_UNIT, 7, 5, &two, b, ld, c, ld);
  TRY(DtrsmBatched, c, left, upper, N, CUBLAS_DIAG_UNIT, 5, 7, &minus, batch_of(b), ld, batch_of(c), ld, 3);
  TRY(Dgeam, c, T, N, 7, 9, &two, a, ld, &minus, c, ld, c, ld);
  TRY(Ddgmm, c, right, 7, 9, a, ld, b, 2, c, ld);
  TRY(DgemmBatched, c, T, T, 7, 9, 11, &two, batch_of(a), ld, batch_of(b), ld, &minus, batch_of(c), ld, 3);
  TRY(Dgemm_64, c, N, N, 7, 9, 0, &two, a, ld, b, ld, &minus, c, ld);
  double sum, norm;
  int least;
  cublasDasum(handle, 99, a, 2, &sum), cublasDnrm2(handle, 99, a, 1, &norm), cublasIdamin(handle, 99, a, 3, &least);
  printf("asum %g nrm2 %.9f amin %d\n", sum, norm, least);

  for (int index = 0; index < 3 * size; index += ld + 1) a[index] += 20;
  int *pivots = managed<int>(3 * 6), *info = managed<int>(3, 5, 5), host_info = 5;
  cublasDgetrfBatched(handle, 6, batch_of(a), ld, pivots, info, 3);
  show_numbers("getrf", a, 3 * size, 997), show_bits("pivots", pivots, 18), show_bits("info", info, 3);
  cublasDgetrsBatched(handle, T, 6, 2, batch_of(a), ld, pivots, batch_of(c), ld, &host_info, 3);
  show_numbers("getrs", c, 3 * size, 997);
  cublasDgetriBatched(handle, 6, batch_of(a), ld, pivots, batch_of(c), ld, info, 3);
  show_numbers("getri", c, 3 * size, 997);

  float *x = managed<float>(3 * size, -3, 3), *y = managed<float>(3 * size, -3, 3);
  cuComplex *u = (cuComplex*)x, *v = (cuComplex*)y, unit = {1, -2}, dot;
  const float three = 3, none = 0;
  TRY(Caxpy, y, 20, &unit, u, 2, v, 1);
  TRY(Csscal, y, 20, &three, v, 2);
  TRY(Cgerc, y, 5, 6, &unit, u, 1, u + 9, 2, v, ld);
  TRY(Cgemm, y, C, T, 7, 9, 11, &unit, u, ld, u + 5, ld, &unit, v, ld);
  TRY(Cgeam, y, C, T, 7, 9, &unit, u, ld, &unit, u + 3, ld, v, ld);
  cublasCdotc(handle, 50, u, 1, v, -2, &dot), cublasScasum(handle, 50, u, 1, x + 200), cublasIcamax(handle, 50, v, 1, &least);
  printf("dotc %g %g asum %g amax %d\n", dot.x, dot.y, x[200], least);
  x[200] = 1;

  half *p = managed<half>(3 * size, -2, 2), *q = managed<half>(3 * size, -2, 2), h_one = 1, h_dot;
  TRY(HgemmStridedBatched, q, T, N, 7, 9, 11, &h_one, p, ld, size, p, ld, 0, &h_one, q, ld, size, 3);
  cublasDotEx(handle, 99, p, CUDA_R_16F, 1, p + 1, CUDA_R_16F, 2, &h_dot, CUDA_R_16F, CUDA_R_32F);
  printf("DotEx %g\n", float(h_dot));
  nv_bfloat16* r = managed<nv_bfloat16>(3 * size, -2, 2);
  TRY(GemmStridedBatchedEx, y, N, T, 8, 16, 24, &three, r, CUDA_R_16BF, ld, size, r, CUDA_R_16BF, ld, 8, &none, y,
      CUDA_R_32F, ld, size, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  signed char* bytes = managed<signed char>(size, -128, 127);
  int *sums = managed<int>(3 * size, -9, 9), one = 1;
  TRY(GemmEx, sums, T, N, 8, 12, 32, &one, bytes, CUDA_R_8I, ld, bytes + 160, CUDA_R_8I, ld, &one, sums, CUDA_R_32I, ld,
      CUDA_R_32I, CUBLAS_GEMM_DEFAULT);
  // Large enough to be shared among threads, either way round.
  float *big = managed<float>(400 * 400, -2, 2), *product = managed<float>(400 * 400, -2, 2);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  cublasSgemm(handle, T, N, 399, 101, 300, x + 200, big, 400, big + 7, 400, x + 200, product, 400);
  cublasSgemm(handle, N, T, 101, 399, 300, x + 200, big, 400, big + 1, 400, x + 200, product, 400);
  show_numbers("large", product, 400 * 400);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);

  std::vector<float> host(3 * size), result(3 * size);
  cublasGetMatrix(9, 7, sizeof(float), x, ld, host.data(), 11);
  cublasSetVector(20, sizeof(float), host.data(), 3, y, 2);
  show_numbers("copied", y, size);
  cublasXtHandle_t xt;
  int device = 0;
  cublasXtCreate(&xt), cublasXtDeviceSelect(xt, 1, &device);
  cublasXtSgemm(xt, N, T, 9, 9, 7, &three, host.data(), 11, host.data(), 11, &none, result.data(), 9);
  show_numbers("XtSgemm", result.data(), 81);

  // NVIDIA's library also prints its refusals.
  fflush(stdout);
  const int saved = dup(1);
  dup2(2, 1);
  const cublasStatus_t statuses[] = {
      cublasSgemm(nullptr, N, N, 1, 1, 1, &three, x, 1, x, 1, &three, y, 1),
      cublasSgemm(handle, N, N, -1, 1, 1, &three, x, 1, x, 1, &three, y, 1),
      cublasSgemm(handle, T, N, 2, 2, 3, &three, x, 2, x, 3, &three, y, 2),
      cublasSgemm(handle, N, N, 0, 1, 1, &three, x, 0, x, 1, &three, y, 1),
      cublasSgemm(handle, N, N, 0, 1, 1, &three, x, 1, x, 1, &three, y, 1),
      cublasSgemm(handle, (cublasOperation_t)9, N, 1, 1, 1, &three, x, 1, x, 1, &three, y, 1),
      cublasSgemmStridedBatched(handle, N, N, 1, 1, 1, &three, x, 1, 0, x, 1, 0, &three, y, 1, 1, -1),
      cublasSgemv(handle, N, 4, 4, &three, x, 3, x, 1, &three, y, 1),
      cublasSaxpy(handle, -1, &three, x, 1, y, 1),
      cublasStrsm(handle, right, lower, N, CUBLAS_DIAG_UNIT, 2, 5, &three, x, 4, y, 2),
      cublasSetVector(4, 4, host.data(), 0, y, 1),
      cublasGemmEx(handle, N, N, 8, 8, 8, &three, p, CUDA_R_16F, 8, x, CUDA_R_32F, 8, &three, y, CUDA_R_32F, 8,
                   CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
      cublasSetPointerMode(handle, (cublasPointerMode_t)5),
  };
  fflush(stdout);
  dup2(saved, 1);
  for (const cublasStatus_t status : statuses) printf("%s: %s\n", cublasGetStatusName(status), cublasGetStatusString(status));
}
