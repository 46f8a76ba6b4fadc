// Cholesky factors, solutions and inverses from them, and the inverse of a triangle.
#include <cmath>

#include "cuda/libs/solver/call.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::solver;

namespace {

double cube(Index n) { return 1.0 * n * n * n; }

int factor_cholesky(Part part, const Block& a) {
  const int info = lapack(Lapack::potrf, a.type, {part, a.rows, a.data, a.stride});
  // OpenBLAS takes NaN to be positive.
  for (int row = 0; row < (info == 0 ? a.rows : info); ++row) {
    if (std::isnan(a.get(row, row).real())) return row + 1;
  }
  return info;
}

void change_triangle(const Call& call, Part part, const Block& a, int (*change)(Part, const Block&)) {
  call.check({{1, is_legal(part)}, {2, a.rows >= 0}, {4, holds(a)}});
  call.run({a}, cube(a.rows), [=](LibraryDevice& device) {
    update_triangle(device, part, a);
    return change(part, a);
  });
}

void potrf(cudaDataType type, Handle* handle, Part part, Index n, void* a, Index lda, void* work, int, int* info) {
  change_triangle({handle, type, work, info}, part, {type, a, n, n, lda}, factor_cholesky);
}

void potri(cudaDataType type, Handle* handle, Part part, Index n, void* data, Index lda, void* work, int, int* info) {
  change_triangle({handle, type, work, info}, part, {type, data, n, n, lda}, [](Part which, const Block& a) {
    return lapack(Lapack::potri, a.type, {which, a.rows, a.data, a.stride});
  });
}

int solve_cholesky(Part part, const Block& a, const Block& b) {
  return lapack(Lapack::potrs, a.type, {part, a.rows, b.columns, a.data, a.stride, b.data, b.stride});
}

void potrs(cudaDataType type, Handle* handle, Part part, Index n, Index sides, const void* factor, Index lda,
           void* solution, Index ldb, int* info) {
  const Call call = Call(handle, info).with_optional_info();
  const Block a = {type, factor, n, n, lda}, b = {type, solution, n, sides, ldb};
  call.check({{1, is_legal(part)}, {2, n >= 0}, {3, sides >= 0}, {5, holds(a)}, {7, holds(b)}});
  call.run({b, a}, 2.0 * n * n * sides, [=](LibraryDevice& device) {
    use_triangle(device, &LibraryDevice::read, part, a);
    update(device, b.region());
    return solve_cholesky(part, a, b);
  });
}

// The two for batches give an illegal parameter's number without a minus sign.

void potrf_batched(cudaDataType type, Handle* handle, Part part, Index n, const void* addresses, Index lda, int* infos,
                   Index batch) {
  const Call call(handle, infos);
  const Block shape = {type, nullptr, n, n, lda};
  call.check({{0, batch > 0}, {-1, is_legal(part)}, {-2, n >= 0}, {-4, holds(shape)}});
  const bool is_upper = part == CUBLAS_FILL_MODE_UPPER;
  const auto declare = [=](LibraryDevice& device, Index item) {
    const Block a = shape.of(address_in(device, addresses, item));
    update_triangle(device, part, a);
    if (is_upper) device.write(a.region());
  };
  call.run({shape}, cube(n), batch, declare, [=](Index item) {
    const Block a = shape.of(abi::backing(static_cast<void* const*>(addresses)[item]));
    const int info = factor_cholesky(part, a);
    // A GPU works in the lower triangle.
    for (Index column = 0; is_upper && column < n; ++column) {
      for (Index row = column + 1; row < n; ++row) a.set(row, column, std::conj(a.get(column, row)));
    }
    return info;
  });
}

void potrs_batched(cudaDataType type, Handle* handle, Part part, Index n, Index sides, const void* factors, Index lda,
                   const void* solutions, Index ldb, int* info, Index batch) {
  const Call call(handle, info);
  const Block a = {type, nullptr, n, n, lda}, b = {type, nullptr, n, sides, ldb};
  call.check({{-1, is_legal(part)}, {-2, n >= 0}, {-3, sides == 1}, {-5, holds(a)}, {-7, holds(b)}, {-9, batch > 0}});
  call.run({b, a}, 2.0 * n * n * batch, [=](LibraryDevice& device) {
    const std::vector left = read_batch(device, static_cast<void* const*>(factors), batch);
    const std::vector right = read_batch(device, static_cast<void* const*>(solutions), batch);
    for (const void* const factor : left) use_triangle(device, &LibraryDevice::read, part, a.of(factor));
    for (const void* const solution : right) update(device, b.of(solution).region());
    device.for_each(batch, [&](size_t item) { solve_cholesky(part, a.of(left[item]), b.of(right[item])); });
    return 0;
  });
}

void wide_potrf(Handle* handle, cusolverDnParams*, Part part, Index n, cudaDataType type, void* a, Index lda,
                cudaDataType, void* work, size_t, void*, size_t, int* info) {
  check_types(type, {});
  change_triangle({handle, work, info}, part, {type, a, n, n, lda}, factor_cholesky);
}

void wide_potrs(Handle* handle, cusolverDnParams*, Part part, Index n, Index sides, cudaDataType type, const void* a,
                Index lda, cudaDataType b_type, void* b, Index ldb, int* info) {
  check_types(type, {b_type});
  potrs(type, handle, part, n, sides, a, lda, b, ldb, info);
}

void wide_trtri(Handle* handle, Part part, cublasDiagType_t diagonal, Index n, cudaDataType type, void* data, Index lda,
                void* work, size_t, void*, size_t, int* info) {
  demand(handle != nullptr, CUSOLVER_STATUS_INVALID_VALUE, "the handle is null");
  demand(is_number(type), CUSOLVER_STATUS_NOT_SUPPORTED, "it does not take this type");
  const Call call(handle, work, info);
  const Block a = {type, data, n, n, lda};
  call.check({{1, is_legal(part)}, {2, diagonal <= CUBLAS_DIAG_UNIT}, {3, n >= 0}, {6, holds(a)}});
  call.run({a}, cube(n), [=](LibraryDevice& device) {
    update_triangle(device, part, a, diagonal == CUBLAS_DIAG_NON_UNIT);
    // Unlike LAPACK, a GPU writes a unit diagonal.
    for (Index row = 0; diagonal == CUBLAS_DIAG_UNIT && row < n; ++row) {
      device.write(a.part(row, row, 1, 1).region());
      a.set(row, row, 1);
    }
    return lapack(Lapack::trtri, type, {part, diagonal, n, data, lda});
  });
}

}  // namespace

#define CHOLESKY(P, type)                                                 \
  LOCKSTEP_EXPORT_WITH_QUERY(cusolverDn##P##potrf, 0, potrf, type)        \
  LOCKSTEP_EXPORT_WITH_QUERY(cusolverDn##P##potri, 0, potri, type)        \
  LOCKSTEP_EXPORT_TYPED(cusolverDn##P##potrs, potrs, type)                \
  LOCKSTEP_EXPORT_TYPED(cusolverDn##P##potrfBatched, potrf_batched, type) \
  LOCKSTEP_EXPORT_TYPED(cusolverDn##P##potrsBatched, potrs_batched, type)

// NOLINTNEXTLINE(bugprone-multi-level-implicit-pointer-conversion): a batch is an array of addresses of any type.
LOCKSTEP_FOR_EACH_NUMBER(CHOLESKY)
LOCKSTEP_EXPORT_WIDE(cusolverDnXpotrf, 0, wide_potrf)
LOCKSTEP_EXPORT(cusolverDnXpotrs, wide_potrs)
LOCKSTEP_EXPORT_WIDE(cusolverDnXtrtri, 0, wide_trtri)
