// LU factors, and solutions from them.
#include <fmt/format.h>

#include <numeric>

#include "cuda/libs/solver/call.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::solver;

namespace {

/// LAPACK has no such routine. It halves the matrix, so that BLAS does the work.
int factor_without_pivots(const Block& a) {
  const std::complex one = constant(a.type, 1), minus_one = constant(a.type, -1);
  const Index half = std::min(a.rows, a.columns) / 2;
  if (half == 0) {
    const Block below = a.part(1, 0, a.rows - 1, 1);
    // As on a GPU, a pivot of 0 eliminates nothing.
    if (a.get(0, 0) == 0.) return below.fill(0), 1;
    return lapack(Lapack::trsm, a.type,
                  {'R', 'U', 'N', 'N', below.rows, 1, &one, a.data, a.stride, below.data, a.stride});
  }
  const Block rest = a.part(half, half, a.rows - half, a.columns - half);
  const int first = factor_without_pivots(a.part(0, 0, a.rows, half));
  lapack(Lapack::trsm, a.type,
         {'L', 'L', 'N', 'U', half, rest.columns, &one, a.data, a.stride, a.at(0, half), a.stride});
  lapack(Lapack::gemm, a.type,
         {'N', 'N', rest.rows, rest.columns, half, &minus_one, a.at(half, 0), a.stride, a.at(0, half), a.stride, &one,
          rest.data, a.stride});
  const int second = factor_without_pivots(rest);
  return first != 0 || second == 0 ? first : static_cast<int>(half) + second;
}

template <class Pivot>
void factor_lu(const Call& call, const Block& a, Pivot* pivots) {
  call.check({{1, a.rows >= 0}, {2, a.columns >= 0}});
  if (!holds(a)) {
    // Only `info` tells of it.
    complain("parameter 4 is illegal");
    return call.set_info(-4);
  }
  const Index count = std::min(a.rows, a.columns);
  call.run({a}, 1.0 * a.rows * a.columns * count, [=](LibraryDevice& device) {
    update(device, a.region());
    if (!pivots) return factor_without_pivots(a);
    device.write(vector_region(pivots, count, 1));
    std::vector<int> exchanges(count);
    const int info = lapack(Lapack::getrf, a.type, {a.rows, a.columns, a.data, a.stride, exchanges.data()});
    std::ranges::copy(exchanges, pivots);
    return info;
  });
}

template <class Pivot>
void solve_lu(const Call& call, cublasOperation_t operation, const Block& a, const Pivot* pivots, const Block& b) {
  const Index n = a.rows;
  call.check({{0, is_legal(operation) && n >= 0 && b.columns >= 0 && holds(a) && holds(b)}});
  call.run({b, a}, 1.0 * n * n * b.columns, [=, function = current_function](LibraryDevice& device) {
    std::vector<int> exchanges(n);
    std::iota(exchanges.begin(), exchanges.end(), 1);
    device.read(a.region());
    update(device, b.region());
    if (pivots) device.read(vector_region(pivots, n, 1));
    for (Index row = 0; pivots && row < n; ++row) {
      if (pivots[row] < 1 || pivots[row] > n)
        fault(function, fmt::format("pivot {} is {}, but they go from 1 to {}", row, pivots[row], n));
      exchanges[row] = static_cast<int>(pivots[row]);
    }
    return lapack(Lapack::getrs, a.type,
                  {operation, n, b.columns, a.data, a.stride, exchanges.data(), b.data, b.stride});
  });
}

void getrf(cudaDataType type, Handle* handle, Index m, Index n, void* a, Index lda, void* work, int* pivots,
           int* info) {
  factor_lu({handle, type, work, info}, {type, a, m, n, lda}, pivots);
}

void getrs(cudaDataType type, Handle* handle, cublasOperation_t operation, Index n, Index sides, const void* a,
           Index lda, const int* pivots, void* b, Index ldb, int* info) {
  solve_lu(Call(handle, info).with_optional_info(), operation, {type, a, n, n, lda}, pivots, {type, b, n, sides, ldb});
}

void wide_getrf(Handle* handle, cusolverDnParams*, Index m, Index n, cudaDataType type, void* a, Index lda,
                Index* pivots, cudaDataType, void* work, size_t, void*, size_t, int* info) {
  check_types(type, {});
  factor_lu({handle, work, info}, {type, a, m, n, lda}, pivots);
}

void wide_getrs(Handle* handle, cusolverDnParams*, cublasOperation_t operation, Index n, Index sides, cudaDataType type,
                const void* a, Index lda, const Index* pivots, cudaDataType b_type, void* b, Index ldb, int* info) {
  check_types(type, {b_type});
  solve_lu({handle, info}, operation, {type, a, n, n, lda}, pivots, {type, b, n, sides, ldb});
}

}  // namespace

#define LU(P, type)                                                \
  LOCKSTEP_EXPORT_WITH_QUERY(cusolverDn##P##getrf, 0, getrf, type) \
  LOCKSTEP_EXPORT_TYPED(cusolverDn##P##getrs, getrs, type)

LOCKSTEP_FOR_EACH_NUMBER(LU)
LOCKSTEP_EXPORT_WIDE(cusolverDnXgetrf, 0, wide_getrf)
LOCKSTEP_EXPORT(cusolverDnXgetrs, wide_getrs)
