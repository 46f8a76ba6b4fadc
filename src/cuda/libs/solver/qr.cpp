// QR factors, and Q from its reflections.
#include "cuda/libs/solver/call.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::solver;

namespace {

void reflect(const Call& call, const Block& a, void* tau) {
  call.check({{1, a.rows >= 0}, {2, a.columns >= 0}, {4, holds(a)}});
  const Index count = std::min(a.rows, a.columns);
  call.run({a}, 2.0 * a.rows * a.columns * count, [=](LibraryDevice& device) {
    update(device, a.region());
    device.write({tau, count * size_of(a.type)});
    factor_qr(a, tau);
    return 0;
  });
}

void read_reflections(LibraryDevice& device, const Block& reflections, const void* tau) {
  use_triangle(device, &LibraryDevice::read, CUBLAS_FILL_MODE_LOWER, reflections, /*has_diagonal=*/false);
  device.read({tau, reflections.columns * size_of(reflections.type)});
}

void geqrf(cudaDataType type, Handle* handle, Index m, Index n, void* a, Index lda, void* tau, void* work, int,
           int* info) {
  reflect(Call(handle, type, work, info).with_optional_info(), {type, a, m, n, lda}, tau);
}

void wide_geqrf(Handle* handle, cusolverDnParams*, Index m, Index n, cudaDataType type, void* a, Index lda,
                cudaDataType tau_type, void* tau, cudaDataType compute, void* work, size_t, void*, size_t, int* info) {
  check_types(type, {tau_type, compute});
  reflect({handle, work, info}, {type, a, m, n, lda}, tau);
}

void ormqr(cudaDataType type, Handle* handle, cublasSideMode_t side, cublasOperation_t operation, Index m, Index n,
           Index k, const void* a, Index lda, const void* tau, void* result, Index ldc, void* work, int, int* info) {
  const Call call = Call(handle, type, work, info).with_optional_info();
  const Block reflections = {type, a, side == CUBLAS_SIDE_LEFT ? m : n, k, lda}, c = {type, result, m, n, ldc};
  call.check({{1, side <= CUBLAS_SIDE_RIGHT},
              {2, operation == CUBLAS_OP_N || operation == (is_complex(type) ? CUBLAS_OP_C : CUBLAS_OP_T)},
              {3, m >= 0},
              {4, n >= 0},
              {5, k >= 0 && k <= reflections.rows},
              {7, holds(reflections)},
              {10, holds(c)}});
  call.run({c}, 2.0 * m * n * k, [=](LibraryDevice& device) {
    read_reflections(device, reflections, tau);
    update(device, c.region());
    apply_reflections(side, operation, reflections, tau, c);
    return 0;
  });
}

void orgqr(cudaDataType type, Handle* handle, Index m, Index n, Index k, void* data, Index lda, const void* tau,
           void* work, int, int* info) {
  const Call call = Call(handle, type, work, info).with_optional_info();
  const Block a = {type, data, m, n, lda};
  call.check({{1, m >= 0}, {2, n >= 0 && n <= m}, {3, k >= 0 && k <= n}, {5, holds(a)}});
  call.run({a}, 2.0 * m * n * (k + 1), [=](LibraryDevice& device) {
    read_reflections(device, a.part(0, 0, m, k), tau);
    device.write(a.region());
    return with_workspace(type, [&](void* scratch, Index size) {
      return lapack(Lapack::orgqr, type, {m, n, k, data, lda, tau, scratch, size});
    });
  });
}

}  // namespace

#define QR(P, Q, type)                                              \
  LOCKSTEP_EXPORT_WITH_QUERY(cusolverDn##P##geqrf, 0, geqrf, type)  \
  LOCKSTEP_EXPORT_WITH_QUERY(cusolverDn##P##Q##mqr, 0, ormqr, type) \
  LOCKSTEP_EXPORT_WITH_QUERY(cusolverDn##P##Q##gqr, 0, orgqr, type)

QR(S, or, CUDA_R_32F)
QR(D, or, CUDA_R_64F)
QR(C, un, CUDA_C_32F)
QR(Z, un, CUDA_C_64F)
LOCKSTEP_EXPORT_WIDE(cusolverDnXgeqrf, 0, wide_geqrf)
