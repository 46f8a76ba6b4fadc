// Singular values and vectors.
#include <cmath>

#include "cuda/libs/solver/call.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::solver;

namespace {

/// The form that gives V transposed, and may put either set of vectors in A's place.
void decompose_tall(const Call& call, char left_job, char right_job, const Block& a, void* singular, void* left,
                    Index ldu, void* right, Index ldvt) {
  const Index m = a.rows, n = a.columns;
  const cudaDataType type = a.type;
  const auto is_job = [](char job) { return job == 'A' || job == 'S' || job == 'O' || job == 'N'; };
  const auto is_apart = [](char job) { return job == 'A' || job == 'S'; };
  const Block u = {type, left, is_apart(left_job) ? m : 0, left_job == 'A' ? m : n, ldu},
              vt = {type, right, is_apart(right_job) ? n : 0, n, ldvt};
  const Block values = {real_type_of(type), singular, n, 1, n};
  call.check({{1, is_job(left_job)},
              {2, is_job(right_job) && (left_job != 'O' || right_job != 'O')},
              {3, m >= 0},
              {4, n >= 0},
              {6, holds(a)},
              {9, holds(u)},
              {11, holds(vt)}});
  if (m < n) call.set_info(0);
  demand(m >= n || m == 0, CUSOLVER_STATUS_INVALID_VALUE, "the matrix has more columns than rows");
  call.run({a, u, vt}, 8.0 * m * n * n, [=](LibraryDevice& device) {
    update(device, a.region());
    for (const Block& output : {values, u, vt}) device.write(output.region());
    if (!is_finite(a)) {
      for (const Block& output : {a, values, u, vt}) output.fill(NAN);
      return 1;
    }
    const Scratch reals = scratch_for(values.type, 5 * n);
    return with_workspace(type, [&](void* work, Index size) {
      if (!is_complex(type))
        return lapack(Lapack::gesvd, type,
                      {left_job, right_job, m, n, a.data, a.stride, singular, left, ldu, right, ldvt, work, size});
      return lapack(
          Lapack::gesvd, type,
          {left_job, right_job, m, n, a.data, a.stride, singular, left, ldu, right, ldvt, work, size, reals.data()});
    });
  });
}

/// The forms that give V itself. U and V say how many vectors are wanted.
struct Decomposition {
  Decomposition(cudaDataType type, Mode mode, bool is_economical, Index m, Index n, const void* data, Index lda,
                const void* singular, const void* left, Index ldu, const void* right, Index ldv)
      : mode(mode),
        a{type, data, m, n, lda},
        values{real_type_of(type), singular, std::min(m, n), 1, std::min(m, n)},
        u{type, left, m, is_economical ? values.rows : m, ldu},
        v{type, right, n, is_economical ? values.rows : n, ldv} {}

  bool has_vectors() const { return mode == CUSOLVER_EIG_MODE_VECTOR; }

  void check(const Call& call, int rows, int lda, int ldu, int ldv) const {
    call.check({{rows, a.rows >= 0}, {rows + 1, a.columns >= 0}, {lda, holds(a)}, {ldu, holds(u)}, {ldv, holds(v)}});
  }

  /// The distances between items are those of A, S, U and V.
  void run(const Call& call, Index batch = 1, const std::array<Index, 4>& distances = {}) const {
    const auto nth = [*this, distances](Index item) {
      Decomposition one = *this;
      one.a = a.moved(item * distances[0]);
      one.values = values.moved(item * distances[1]);
      one.u = u.moved(item * distances[2]);
      one.v = v.moved(item * distances[3]);
      return one;
    };
    call.run(
        {a, u, v}, 8.0 * a.rows * a.columns * std::min(a.rows, a.columns), batch,
        [nth](LibraryDevice& device, Index item) { nth(item).declare(device); },
        [nth](Index item) { return nth(item).solve(); });
  }

  void declare(LibraryDevice& device) const {
    device.read(a.region());
    if (!keeps_a) device.write(a.region());
    device.write(values.region());
    if (has_vectors()) device.write(u.region());
    if (works_in_u) device.write({u.data, size_of(u.type)});
    if (has_vectors()) device.write(v.region());
  }

  int solve() const {
    const cudaDataType type = a.type;
    const Index m = a.rows, n = a.columns, least = std::min(m, n), most = std::max(m, n);
    if (!is_finite(a)) {
      values.fill(NAN);
      if (has_vectors()) u.fill(NAN), v.fill(NAN);
      return static_cast<int>(least) + 1;
    }
    const bool is_full = u.columns > least || v.columns > least;
    const char job = !has_vectors() ? 'N' : is_full ? 'A' : 'S';
    const Index left_count = !has_vectors() ? 1
                             : is_full      ? m
                                            : least,
                right_count = !has_vectors() ? 1
                              : is_full      ? n
                                             : least;
    const Scratch copy = scratch_for(type, keeps_a ? m * n : 0), singular = scratch_for(values.type, least),
                  integers = scratch_for(CUDA_R_32I, 8 * least);
    const Scratch left = scratch_for(type, m * left_count), right = scratch_for(type, right_count * n);
    const Scratch reals = scratch_for(values.type, !is_complex(type) ? 0
                                                   : has_vectors()   ? least * (3 * least + 2 * most + 7)
                                                                     : 7 * least);
    const Block input = keeps_a ? Block{type, copy.data(), m, n, m} : a;
    if (keeps_a) lapack(Lapack::lacpy, type, {'A', m, n, a.data, a.stride, input.data, m});
    const int info = with_workspace(type, [&](void* work, Index size) {
      if (!is_complex(type))
        return lapack(Lapack::gesdd, type,
                      {job, m, n, input.data, input.stride, singular.data(), left.data(), m, right.data(), right_count,
                       work, size, integers.data()});
      return lapack(Lapack::gesdd, type,
                    {job, m, n, input.data, input.stride, singular.data(), left.data(), m, right.data(), right_count,
                     work, size, reals.data(), integers.data()});
    });
    std::memcpy(values.at(0, 0), singular.data(), values.region().width);
    if (!has_vectors()) return info;
    lapack(Lapack::lacpy, type, {'A', m, u.columns, left.data(), m, u.data, u.stride});
    const Block vt = {type, right.data(), right_count, n, right_count};
    for (Index column = 0; column < v.columns; ++column) {
      for (Index row = 0; row < n; ++row) v.set(row, column, std::conj(vt.get(column, row)));
    }
    return info;
  }

  Mode mode;
  Block a, values, u, v;
  bool keeps_a = false;
  /// A GPU writes there even if no vectors are wanted.
  bool works_in_u = false;
};

void gesvd(cudaDataType type, Handle* handle, char left_job, char right_job, Index m, Index n, void* a, Index lda,
           void* s, void* u, Index ldu, void* vt, Index ldvt, void* work, int, void*, int* info) {
  decompose_tall(Call(handle, type, work, info).with_optional_info(), left_job, right_job, {type, a, m, n, lda}, s, u,
                 ldu, vt, ldvt);
}

void wide_gesvd(Handle* handle, cusolverDnParams*, char left_job, char right_job, Index m, Index n, cudaDataType type,
                void* a, Index lda, cudaDataType s_type, void* s, cudaDataType u_type, void* u, Index ldu,
                cudaDataType vt_type, void* vt, Index ldvt, cudaDataType compute, void* work, size_t, void*, size_t,
                int* info) {
  check_types(type, {u_type, vt_type, compute}, {s_type});
  decompose_tall({handle, work, info}, left_job, right_job, {type, a, m, n, lda}, s, u, ldu, vt, ldvt);
}

void gesvdj(cudaDataType type, Handle* handle, Mode mode, int is_economical, Index m, Index n, void* a, Index lda,
            void* s, void* u, Index ldu, void* v, Index ldv, void* work, int, int* info, JacobiInfo* jacobi) {
  const Call call(handle, type, work, info);
  Decomposition problem(type, mode, is_economical != 0, m, n, a, lda, s, u, ldu, v, ldv);
  problem.works_in_u = true;
  call.check({{1, is_legal(mode)}});
  problem.check(call, 3, 6, 9, 11);
  pointee(jacobi) = {true, false};
  problem.run(call);
}

void gesvdj_batched(cudaDataType type, Handle* handle, Mode mode, Index m, Index n, void* a, Index lda, void* s,
                    void* u, Index ldu, void* v, Index ldv, void* work, int size, int* info, JacobiInfo* jacobi,
                    Index batch) {
  constexpr Index kLargest = 32;
  const Call call(handle, type, work, info);
  const Decomposition problem(type, mode, false, m, n, a, lda, s, u, ldu, v, ldv);
  call.check({{1, is_legal(mode)}, {2, m <= kLargest}, {3, n <= kLargest}});
  problem.check(call, 2, 5, 8, 10);
  call.check({{12, size > 0}, {15, batch >= 0}});
  pointee(jacobi) = {true, true};
  problem.run(call, batch, {lda * n, std::min(m, n), ldu * m, ldv * n});
}

/// LAPACK is exact to rounding, so the residuals that the host is given are 0.
void gesvda(cudaDataType type, Handle* handle, Mode mode, Index rank, Index m, Index n, const void* a, Index lda,
            Index a_step, void* s, Index s_step, void* u, Index ldu, Index u_step, void* v, Index ldv, Index v_step,
            void* work, int size, int* info, double* residuals, Index batch) {
  demand(handle != nullptr, CUSOLVER_STATUS_INVALID_VALUE, "the handle is null");
  const Call call(handle, type, work, info);
  Decomposition problem(type, mode, true, m, n, a, lda, s, u, ldu, v, ldv);
  problem.values.rows = problem.u.columns = problem.v.columns = rank;
  problem.keeps_a = true;
  call.check({{1, is_legal(mode)},
              {2, rank >= 0 && rank <= n},
              {3, m >= n},
              {6, holds(problem.a)},
              {7, a_step >= lda * n},
              {9, s_step >= rank},
              {11, holds(problem.u)},
              {12, u_step >= ldu * rank},
              {14, holds(problem.v)},
              {15, v_step >= ldv * rank},
              {17, size > 0},
              {20, batch >= 0}});
  problem.run(call, batch, {a_step, s_step, u_step, v_step});
  if (!residuals) return;
  call.wait();
  std::fill_n(abi::visible(residuals), batch, 0);
}

void wide_gesvdp(Handle* handle, cusolverDnParams*, Mode mode, int is_economical, Index m, Index n, cudaDataType type,
                 void* a, Index lda, cudaDataType s_type, void* s, cudaDataType u_type, void* u, Index ldu,
                 cudaDataType v_type, void* v, Index ldv, cudaDataType compute, void* work, size_t, void*, size_t,
                 int* info, double* error) {
  const Call call(handle, work, info);
  const Decomposition problem(type, mode, is_economical != 0, m, n, a, lda, s, u, ldu, v, ldv);
  check_types(type, {u_type, v_type, compute}, {s_type});
  call.check({{1, is_legal(mode)}, {0, m >= 0 && n >= 0}});
  problem.check(call, 3, 6, 9, 11);
  problem.run(call);
  if (error) *abi::visible(error) = 0;
}

}  // namespace

#define SINGULAR_VALUES(P, type)                                                    \
  LOCKSTEP_EXPORT_WITH_QUERY(cusolverDn##P##gesvd, 0, gesvd, type)                  \
  LOCKSTEP_EXPORT_WITH_QUERY(cusolverDn##P##gesvdj, 1, gesvdj, type)                \
  LOCKSTEP_EXPORT_WITH_QUERY(cusolverDn##P##gesvdjBatched, 2, gesvdj_batched, type) \
  LOCKSTEP_EXPORT_WITH_QUERY(cusolverDn##P##gesvdaStridedBatched, 1, gesvda, type)

LOCKSTEP_FOR_EACH_NUMBER(SINGULAR_VALUES)
LOCKSTEP_EXPORT_WIDE(cusolverDnXgesvd, 0, wide_gesvd)
LOCKSTEP_EXPORT_WIDE(cusolverDnXgesvdp, 0, wide_gesvdp)
