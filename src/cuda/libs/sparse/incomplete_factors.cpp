// LU and Cholesky factors that keep a matrix's pattern.
#include <optional>

#include "cuda/libs/sparse/rows.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::sparse;

namespace {

constexpr int kNoPivot = -1;

struct FactorInfo {
  /// Null until the analysis. The first row whose pivot is missing or 0, which work on a stream finds.
  std::shared_ptr<int> zero_pivot;
  /// A pivot that is no larger than the first is replaced by the second.
  std::optional<std::pair<Factor, Factor>> boost;
};

}  // namespace

struct csrilu02Info : FactorInfo {};
struct csric02Info : FactorInfo {};

namespace {

/// Where each row's diagonal entry is, or -1.
std::vector<Index> diagonal_of(const Rows& rows) {
  std::vector<Index> diagonal(rows.size(), -1);
  for (Index row = 0; row < rows.size(); ++row) {
    for (const Index entry : rows.entries(row)) {
      if (rows.column(entry) == row) diagonal[row] = entry;
    }
  }
  return diagonal;
}

/// Calls visit(entry, other) for each column that two runs of entries share.
void for_common_columns(const Rows& rows, Index entry, Index end, Index other, Index other_end, const auto& visit) {
  while (entry < end && other < other_end) {
    const Index first = rows.column(entry), second = rows.column(other);
    if (first == second) visit(entry, other);
    entry += first <= second;
    other += second <= first;
  }
}

/// Both return the first row with a bad pivot, or else the count of rows.
template <class T>
Index factor_lu(const Rows& rows, T* a, double tolerance, T boost) {
  const std::vector<Index> diagonal = diagonal_of(rows);
  Index bad = rows.size();
  for (Index row = 0; row < rows.size(); ++row) {
    const Index end = rows.start(row + 1);
    for (Index entry = rows.start(row); entry < end && rows.column(entry) < row; ++entry) {
      const Index above = rows.column(entry), pivot = diagonal[above];
      if (pivot < 0) continue;
      const T multiple = a[entry] /= a[pivot];
      for_common_columns(rows, entry + 1, end, pivot + 1, rows.start(above + 1),
                         [&](Index own, Index other) { a[own] -= multiple * a[other]; });
    }
    if (diagonal[row] >= 0 && std::abs(a[diagonal[row]]) <= tolerance) a[diagonal[row]] = boost;
    if (diagonal[row] < 0 || a[diagonal[row]] == T()) bad = std::min(bad, row);
  }
  return bad;
}

template <class T>
Index factor_cholesky(const Rows& rows, T* a) {
  const std::vector<Index> diagonal = diagonal_of(rows);
  Index bad = rows.size();
  for (Index row = 0; row < rows.size(); ++row) {
    if (diagonal[row] < 0) bad = std::min(bad, row);
    for (Index entry = rows.start(row); entry < rows.start(row + 1) && rows.column(entry) <= row; ++entry) {
      const Index above = rows.column(entry), pivot = diagonal[above];
      if (pivot < 0) continue;
      T rest = a[entry];
      for_common_columns(rows, rows.start(row), entry, rows.start(above), pivot,
                         [&](Index own, Index other) { rest -= a[own] * conjugated(a[other]); });
      if (above == row && std::real(rest) <= 0) bad = std::min(bad, row);
      a[entry] = above == row ? std::sqrt(std::abs(std::real(rest))) : rest / a[pivot];
    }
  }
  return bad;
}

class IncompleteFactors {
 public:
  template <class Info>
  IncompleteFactors(cudaDataType type, Handle* handle, Index m, Index count, const cusparseMatDescr* description,
                    const void* values, const int* offsets, const int* columns, Info* info)
      : handle_(created(handle)),
        a_(general_csr(m, m, count, description, type, values, offsets, columns)),
        info_(given(info)),
        is_cholesky_(std::is_same_v<Info, csric02Info>) {
    valid(m > 0 && count > 0, "the matrix is empty");
  }

  template <class Size>
  void get_buffer_size(Size* bytes) const {
    given(bytes) = kBufferBytes;
  }

  void analyze(cusparseSolvePolicy_t policy, void* buffer) const {
    check(policy, buffer);
    info_.zero_pivot = std::make_shared<int>(kNoPivot);
    enqueue(handle_, 8.0 * a_.count, buffer, [a = a_, pivot = info_.zero_pivot](const Run& run) {
      const Rows rows(run, a);
      rows.check_order(run);
      const std::vector<Index> diagonal = diagonal_of(rows);
      *pivot = position_of(a, std::ranges::find(diagonal, -1) - diagonal.begin());
    });
  }

  void factor(cusparseSolvePolicy_t policy, void* buffer) const {
    check(policy, buffer);
    demand(info_.zero_pivot != nullptr, CUSPARSE_STATUS_INTERNAL_ERROR, "the matrix has not been analysed");
    enqueue(handle_, 64.0 * a_.count, buffer, [a = a_, info = info_, is_cholesky = is_cholesky_](const Run& run) {
      const Rows rows(run, a);
      update(run.device, a.values.region(a.count));
      with_number(a.values.type, [&]<class T>(T) {
        T* const values = static_cast<T*>(a.values.data);
        const double tolerance = info.boost ? info.boost->first.get<double>(run.device) : -1;
        const T boost = info.boost ? info.boost->second.get<T>(run.device) : T();
        *info.zero_pivot =
            position_of(a, is_cholesky ? factor_cholesky(rows, values) : factor_lu(rows, values, tolerance, boost));
      });
    });
  }

 private:
  static void check(cusparseSolvePolicy_t policy, const void* buffer) {
    among(policy, CUSPARSE_SOLVE_POLICY_USE_LEVEL);
    valid(buffer != nullptr, "the buffer is null");
  }

  static int position_of(const Sparse& a, Index row) {
    return row == a.rows ? kNoPivot : static_cast<int>(row + a.inner.base);
  }

  Handle handle_;
  Sparse a_;
  FactorInfo& info_;
  bool is_cholesky_;
};

void set_boost(cudaDataType type, Handle* handle, FactorInfo* info, int is_enabled, const double* tolerance,
               const void* value) {
  created(handle);
  given(info).boost.reset();
  if (is_enabled) info->boost = {{*handle, tolerance, CUDA_R_64F}, {*handle, value, type}};
}

void get_zero_pivot(Handle* handle, FactorInfo* info, int* position) {
  const bool for_host = created(handle).pointer_mode == CUSPARSE_POINTER_MODE_HOST;
  const std::shared_ptr<int> pivot = given(info).zero_pivot;
  valid(pivot != nullptr, "the matrix has not been analysed");
  if (position && !for_host) {
    enqueue(*handle, 0, nullptr, [=](const Run& run) {
      run.device.write({position, sizeof *position});
      *position = *pivot;
    });
  }
  wait_for(*handle);
  if (position && for_host) *position = *pivot;
  require(*pivot == kNoPivot, kAnswer | CUSPARSE_STATUS_ZERO_PIVOT);
}

}  // namespace

#define FACTORS(name, type)                                                                          \
  LOCKSTEP_EXPORT_TYPED_STEP(name##_bufferSize, IncompleteFactors, get_buffer_size<int>, type)       \
  LOCKSTEP_EXPORT_TYPED_STEP(name##_bufferSizeExt, IncompleteFactors, get_buffer_size<size_t>, type) \
  LOCKSTEP_EXPORT_TYPED_STEP(name##_analysis, IncompleteFactors, analyze, type)                      \
  LOCKSTEP_EXPORT_TYPED_STEP(name, IncompleteFactors, factor, type)

#define BOTH_FACTORS(P, type)          \
  FACTORS(cusparse##P##csrilu02, type) \
  FACTORS(cusparse##P##csric02, type)  \
  LOCKSTEP_EXPORT_TYPED(cusparse##P##csrilu02_numericBoost, set_boost, type)

LOCKSTEP_FOR_EACH_NUMBER(BOTH_FACTORS)
LOCKSTEP_EXPORT(cusparseCreateCsrilu02Info, [](auto info) { given(info), *info = new csrilu02Info; })
LOCKSTEP_EXPORT(cusparseCreateCsric02Info, [](auto info) { given(info), *info = new csric02Info; })
LOCKSTEP_EXPORT(cusparseDestroyCsrilu02Info, [](auto info) { delete info; })
LOCKSTEP_EXPORT(cusparseDestroyCsric02Info, [](auto info) { delete info; })
LOCKSTEP_EXPORT(cusparseXcsrilu02_zeroPivot, get_zero_pivot)
LOCKSTEP_EXPORT(cusparseXcsric02_zeroPivot, get_zero_pivot)
