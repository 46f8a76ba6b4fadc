// Eigenvalues and eigenvectors of symmetric and Hermitian matrices. All forms use divide and conquer.
#include <cmath>

#include "cuda/libs/solver/call.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::solver;

namespace {

struct Eigenproblem {
  Eigenproblem(cudaDataType type, Mode mode, Part part, Index n, const void* data, Index stride,
               const void* eigenvalues)
      : mode(mode), part(part), a{type, data, n, n, stride}, values{real_type_of(type), eigenvalues, n, 1, n} {}

  Eigenproblem item(Index number) const {
    return {a.type, mode, part, a.rows, a.at(0, number * a.columns), a.stride, values.at(0, number)};
  }

  double cost() const { return 8.0 * a.rows * a.rows * a.rows; }
  bool has_vectors() const { return mode == CUSOLVER_EIG_MODE_VECTOR; }

  void declare(LibraryDevice& device) const {
    update_triangle(device, part, a);
    if (has_vectors()) device.write(a.region());
    if (kind != 0) update_triangle(device, part, b);
    device.write(values.region());
  }

  int solve() const {
    const Index n = a.rows;
    if (!is_finite(a, part) || (kind != 0 && !is_finite(b, part))) {
      values.fill(NAN);
      if (has_vectors()) a.fill(NAN);
      return is_jacobi ? static_cast<int>(n) + 1 : 1;
    }
    const cudaDataType type = a.type;
    const char job = has_vectors() ? 'V' : 'N';
    const Index integers = 3 + 5 * n, reals = !is_complex(type) ? 0 : has_vectors() ? 1 + 5 * n + 2 * n * n : n;
    const Scratch i = scratch_for(CUDA_R_32I, integers), r = scratch_for(values.type, reals);
    return with_workspace(type, [&](void* work, Index size) {
      if (kind == 0 && reals == 0)
        return lapack(Lapack::syevd, type,
                      {job, part, n, a.data, a.stride, values.data, work, size, i.data(), integers});
      if (kind == 0)
        return lapack(Lapack::syevd, type,
                      {job, part, n, a.data, a.stride, values.data, work, size, r.data(), reals, i.data(), integers});
      if (reals == 0)
        return lapack(
            Lapack::sygvd, type,
            {kind, job, part, n, a.data, a.stride, b.data, b.stride, values.data, work, size, i.data(), integers});
      return lapack(Lapack::sygvd, type,
                    {kind, job, part, n, a.data, a.stride, b.data, b.stride, values.data, work, size, r.data(), reals,
                     i.data(), integers});
    });
  }

  /// The two are the numbers of the mode and of A's leading dimension.
  void check(const Call& call, int first, int stride) const {
    call.check({{first, is_legal(mode)}, {first + 1, is_legal(part)}, {first + 2, a.rows >= 0}, {stride, holds(a)}});
  }

  void run(const Call& call, Index batch = 1) const {
    const auto nth = [*this, batch](Index number) {
      Eigenproblem one = batch == 1 ? *this : item(number);
      one.is_jacobi = is_jacobi;
      return one;
    };
    call.run(
        {a}, cost(), batch, [nth](LibraryDevice& device, Index number) { nth(number).declare(device); },
        [nth](Index number) { return nth(number).solve(); });
  }

  Mode mode;
  Part part;
  Block a, values, b{};
  /// Of a generalised problem, or 0.
  int kind = 0;
  bool is_jacobi = false;
};

void syevj_batched(cudaDataType type, Handle* handle, Mode mode, Part part, Index n, void* a, Index lda, void* values,
                   void* work, int, int* info, JacobiInfo* jacobi, Index batch) {
  const Call call = jacobi ? Call(handle, type, work, info) : Call(handle, type, work, info).with_optional_info();
  Eigenproblem problem(type, mode, part, n, a, lda, values);
  problem.check(call, 1, 5);
  problem.is_jacobi = jacobi != nullptr;
  if (jacobi) *jacobi = {true, true};
  problem.run(call, std::max<Index>(batch, 0));
}

void syevd(cudaDataType type, auto... rest) { syevj_batched(type, rest..., nullptr, 1); }

void syevj(cudaDataType type, Handle* handle, Mode mode, Part part, Index n, void* a, Index lda, void* values,
           void* work, int size, int* info, JacobiInfo* jacobi) {
  syevj_batched(type, handle, mode, part, n, a, lda, values, work, size, info, &pointee(jacobi), 1);
  jacobi->was_batched = false;
}

void sygvd(cudaDataType type, Handle* handle, cusolverEigType_t kind, Mode mode, Part part, Index n, void* a, Index lda,
           void* b, Index ldb, void* values, void* work, int, int* info, JacobiInfo* jacobi = nullptr) {
  const Call call(handle, type, work, info);
  Eigenproblem problem(type, mode, part, n, a, lda, values);
  problem.b = {type, b, n, n, ldb};
  problem.kind = kind;
  call.check({{1, kind >= CUSOLVER_EIG_TYPE_1 && kind <= CUSOLVER_EIG_TYPE_3}});
  problem.check(call, 2, 6);
  call.check({{8, holds(problem.b)}});
  if (jacobi) *jacobi = {true, false};
  problem.run(call);
}

struct Selection {
  cusolverEigRange_t range;
  double low, high;
  Index first, last;
};

/// Finds them all, and moves those that are wanted to the front. The parameters' numbers differ between the forms.
Index select_eigenvalues(const Call& call, const Eigenproblem& problem, const Selection& wanted,
                         const std::array<int, 8>& numbers) {
  const auto [range, low, high, first, last] = wanted;
  const Index n = problem.a.rows;
  const bool by_value = range == CUSOLVER_EIG_RANGE_V, by_index = range == CUSOLVER_EIG_RANGE_I;
  call.check({{numbers[0], is_legal(problem.mode)},
              {numbers[1], by_value || by_index || range == CUSOLVER_EIG_RANGE_ALL},
              {numbers[2], is_legal(problem.part)},
              {numbers[3], n >= 0},
              {numbers[4], holds(problem.a)},
              {numbers[5], !by_value || n == 0 || low < high},
              {numbers[6], !by_index || (first >= 1 && first <= std::max<Index>(n, 1))},
              {numbers[7], !by_index || (last >= std::min(first, n) && last <= n)}});
  const auto found = std::make_shared<Index>(0);
  call.run({problem.a}, problem.cost(), [=](LibraryDevice& device) {
    problem.declare(device);
    const int info = problem.solve();
    for (Index at = 0; at < n; ++at) {
      const double value = problem.values.get(at, 0).real();
      if ((by_value && !(value > low && value <= high)) || (by_index && (at + 1 < first || at + 1 > last))) continue;
      if (problem.has_vectors())
        std::memmove(problem.a.at(0, *found), problem.a.at(0, at), n * size_of(problem.a.type));
      problem.values.set((*found)++, 0, value);
    }
    return info;
  });
  if (!by_value) return by_index && n != 0 ? last - first + 1 : n;
  call.wait();
  return *found;
}

void syevdx(cudaDataType type, Handle* handle, Mode mode, cusolverEigRange_t range, Part part, Index n, void* a,
            Index lda, double low, double high, Index first, Index last, int* found, void* values, void* work, int,
            int* info) {
  pointee(abi::visible(found)) =
      static_cast<int>(select_eigenvalues({handle, type, work, info}, {type, mode, part, n, a, lda, values},
                                          {range, low, high, first, last}, {1, 2, 3, 4, 6, 8, 9, 10}));
}

void wide_syevdx(Handle* handle, cusolverDnParams*, Mode mode, cusolverEigRange_t range, Part part, Index n,
                 cudaDataType type, void* a, Index lda, void* low, void* high, Index first, Index last, Index* found,
                 cudaDataType values_type, void* values, cudaDataType compute, void* work, size_t, void*, size_t,
                 int* info) {
  check_types(type, {compute}, {values_type});
  const auto bound = [&](void* value) {
    if (range != CUSOLVER_EIG_RANGE_V) return 0.;
    require(value != nullptr);
    return Block{values_type, abi::visible(value), 1, 1, 1}.get(0, 0).real();
  };
  pointee(abi::visible(found)) =
      select_eigenvalues({handle, work, info}, {type, mode, part, n, a, lda, values},
                         {range, bound(low), bound(high), first, last}, {2, 3, 4, 5, 8, 10, 11, 12});
}

void wide_syev_batched(Handle* handle, cusolverDnParams*, Mode mode, Part part, Index n, cudaDataType type, void* a,
                       Index lda, cudaDataType values_type, void* values, cudaDataType compute, void* work, size_t,
                       void*, size_t, int* info, Index batch) {
  const Call call(handle, work, info);
  const Eigenproblem problem(type, mode, part, n, a, lda, values);
  check_types(type, {compute}, {values_type});
  problem.check(call, 2, 7);
  call.check({{16, batch > 0}});
  problem.run(call, batch);
}

}  // namespace

#define EIGENVALUES(P, H, type)                                       \
  LOCKSTEP_EXPORT_WITH_QUERY(cusolverDn##P##H##evd, 0, syevd, type)   \
  LOCKSTEP_EXPORT_WITH_QUERY(cusolverDn##P##H##evdx, 0, syevdx, type) \
  LOCKSTEP_EXPORT_WITH_QUERY(cusolverDn##P##H##gvd, 0, sygvd, type)   \
  LOCKSTEP_EXPORT_WITH_QUERY(cusolverDn##P##H##evj, 1, syevj, type)   \
  LOCKSTEP_EXPORT_WITH_QUERY(cusolverDn##P##H##gvj, 1, sygvd, type)   \
  LOCKSTEP_EXPORT_WITH_QUERY(cusolverDn##P##H##evjBatched, 2, syevj_batched, type)

EIGENVALUES(S, sy, CUDA_R_32F)
EIGENVALUES(D, sy, CUDA_R_64F)
EIGENVALUES(C, he, CUDA_C_32F)
EIGENVALUES(Z, he, CUDA_C_64F)
LOCKSTEP_EXPORT_WIDE(cusolverDnXsyevd, 0, [](auto... each) { wide_syev_batched(each..., 1); })
LOCKSTEP_EXPORT_WIDE(cusolverDnXsyevBatched, 1, wide_syev_batched)
LOCKSTEP_EXPORT_WIDE(cusolverDnXsyevdx, 0, wide_syevdx)
