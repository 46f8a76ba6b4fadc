// Products of two sparse matrices. The result's pattern is found first, and kept in the descriptor.
#include <algorithm>

#include "cuda/libs/sparse/rows.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::sparse;

namespace {

struct ProductState {
  bool is_estimated = false;
  Index products = 0;
  /// Empty until the pattern is found.
  std::vector<Index> starts, columns;
  /// Before alpha scales them.
  std::vector<std::complex<double>> sums;
};

}  // namespace

/// Work on a stream may outlive it.
struct cusparseSpGEMMDescr {
  std::shared_ptr<ProductState> state = std::make_shared<ProductState>();
};

namespace {

class SparseProduct {
 public:
  SparseProduct(Handle* handle, Operation op_a, Operation op_b, const Sparse* a, const Sparse* b, Sparse* c,
                cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr* descriptor)
      : handle_(given(handle)),
        a_(given(a)),
        b_(given(b)),
        c_(given(c)),
        result_(c),
        algorithm_(algorithm),
        state_(given(descriptor).state) {
    const cudaDataType type = c_.values.type;
    among(std::max(op_a, op_b), CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
    among(algorithm, CUSPARSE_SPGEMM_ALG3);
    check_types({type});
    supported(is_plain(op_a) && is_plain(op_b), "it transposes nothing");
    for (const Sparse& matrix : {a_, b_, c_}) {
      supported(matrix.format == CUSPARSE_FORMAT_CSR && matrix.batch == 1, "each operand must be one matrix in CSR");
      supported(matrix.inner.base == c_.inner.base && matrix.inner.type == c_.inner.type,
                "the indices differ in base or type");
      supported(matrix.values.type == type && (is_number(type) || is_half(type)), "the types do not go together");
    }
    valid(a_.columns == b_.rows && a_.rows == c_.rows && b_.columns == c_.columns,
          "the operands' sizes do not fit each other");
  }

  SparseProduct(Handle* handle, Operation op_a, Operation op_b, const void* alpha, const Sparse* a, const Sparse* b,
                const void* beta, Sparse* c, cudaDataType type, cusparseSpGEMMAlg_t algorithm,
                cusparseSpGEMMDescr* descriptor)
      : SparseProduct(handle, op_a, op_b, a, b, c, algorithm, descriptor) {
    valid(alpha && beta, "a scalar's pointer is null");
    supported(type == c_.values.type, "the types do not go together");
    alpha_ = alpha;
    beta_ = beta;
  }

  void estimate_work(size_t* bytes, void* buffer) const {
    if (is_query(bytes, buffer)) return;
    enqueue(handle_, 4.0 * (a_.count + b_.count), buffer, [*this](const Run& run) {
      const Rows left(run, a_), right(run, b_);
      *state_ = {.is_estimated = true};
      for (Index entry = left.start(0); entry < left.start(left.size()); ++entry)
        state_->products += std::ssize(right.entries(left.column(entry)));
    });
    wait_for(handle_);
  }

  void estimate_memory(float fraction, size_t* bytes, void* buffer, size_t* bytes_to_compute) const {
    valid(algorithm_ >= CUSPARSE_SPGEMM_ALG2, "it is only for ALG2 and ALG3");
    valid(algorithm_ == CUSPARSE_SPGEMM_ALG2 || (fraction > 0 && fraction <= 1),
          "the fraction must be above 0, and at most 1");
    if (!is_query(bytes, buffer)) given(bytes_to_compute) = kBufferBytes;
  }

  void compute(size_t* bytes, void* buffer) const {
    if (is_query(bytes, buffer) || !find_pattern(buffer)) return;
    enqueue(handle_, cost(), buffer, [*this](const Run& run) { add_products(run); });
  }

  void copy() const {
    if (state_->starts.empty()) complain("cusparseSpGEMM_compute was not given a buffer, so the product is empty");
    write_pattern();
    write_values(/*computes=*/false);
  }

  void count(size_t* bytes, void* buffer, size_t* second_bytes, void*, size_t* third_bytes, void*) const {
    if (!is_query(bytes, buffer)) return static_cast<void>(find_pattern(buffer));
    given(second_bytes) = given(third_bytes) = kBufferBytes;
  }

  void copy_pattern(size_t* bytes, void* buffer) const {
    if (!is_query(bytes, buffer)) write_pattern();
  }

  void compute_again() const { write_values(/*computes=*/true); }

 private:
  /// Each step is called twice: with no buffer, to ask for its size, and then with it.
  static bool is_query(size_t* bytes, const void* buffer) {
    if (!buffer) given(bytes) = kBufferBytes;
    return !buffer;
  }

  double cost() const { return 16.0 * (state_->products + c_.rows); }

  bool find_pattern(void* buffer) const {
    if (!state_->is_estimated) {
      complain("the step that estimates the work was not given a buffer, so the product is empty");
      return false;
    }
    enqueue(handle_, cost(), buffer, [*this](const Run& run) {
      const Rows left(run, a_), right(run, b_);
      std::vector<std::vector<Index>> found(left.size());
      for_bands(run, left.size(), [&](Index first, Index end) {
        std::vector<Index> all;
        for (Index row = first; row < end; ++row) {
          all.clear();
          for (const Index entry : left.entries(row)) {
            for (const Index other : right.entries(left.column(entry))) all.push_back(right.column(other));
          }
          std::ranges::sort(all);
          found[row].assign(all.begin(), std::unique(all.begin(), all.end()));
        }
      });
      state_->starts = {0};
      state_->columns.clear();
      for (const std::vector<Index>& row : found) {
        state_->columns.insert(state_->columns.end(), row.begin(), row.end());
        state_->starts.push_back(std::ssize(state_->columns));
      }
    });
    wait_for(handle_);
    demand(c_.inner.is_wide() || state_->columns.size() < INT32_MAX, CUSPARSE_STATUS_INSUFFICIENT_RESOURCES);
    result_->count = std::ssize(state_->columns);
    return true;
  }

  void add_products(const Run& run) const {
    const Rows left(run, a_), right(run, b_);
    run.device.read(a_.values.region(a_.count));
    run.device.read(b_.values.region(b_.count));
    ProductState& state = *state_;
    state.sums.assign(state.columns.size(), 0);
    with_number(c_.values.type, [&]<class T>(T) {
      for_bands(run, std::min(left.size(), std::ssize(state.starts) - 1), [&](Index first, Index end) {
        for (Index row = first; row < end; ++row) {
          const auto begin = state.columns.begin() + state.starts[row],
                     last = state.columns.begin() + state.starts[row + 1];
          for (const Index entry : left.entries(row)) {
            for (const Index other : right.entries(left.column(entry))) {
              // The program may have changed the pattern since.
              const auto at = std::lower_bound(begin, last, right.column(other));
              if (at != last)
                state.sums[at - state.columns.begin()] += a_.values.get<T>(entry) * b_.values.get<T>(other);
            }
          }
        }
      });
    });
  }

  void write_pattern() const {
    enqueue(handle_, 4.0 * (c_.count + c_.rows), nullptr, [*this](const Run& run) {
      const auto& [is_estimated, products, starts, columns, sums] = *state_;
      run.device.write(c_.outer.region(c_.rows + 1));
      run.device.write(c_.inner.region(std::ssize(columns)));
      for (Index row = 0; row <= c_.rows; ++row) c_.outer.set(row, row < std::ssize(starts) ? starts[row] : 0);
      for (Index entry = 0; entry < std::ssize(columns); ++entry) c_.inner.set(entry, columns[entry]);
    });
  }

  /// With a beta, C must have had the product's pattern.
  void write_values(bool computes) const {
    const cudaDataType type = c_.values.type;
    enqueue(handle_, cost(), nullptr,
            [*this, computes, type, alpha = Factor(handle_, alpha_, type),
             beta = Factor(handle_, beta_, type)](const Run& run) {
              if (computes && !state_->starts.empty()) add_products(run);
              with_number(type, [&]<class T>(T) {
                const T a = alpha.get<T>(run.device), b = beta.get<T>(run.device);
                update(run.device, c_.values.region(std::ssize(state_->sums)), b != T());
                for (Index entry = 0; entry < std::ssize(state_->sums); ++entry) {
                  const std::complex<double> sum = state_->sums[entry];
                  if constexpr (std::is_class_v<T>) {
                    blend(a, T(sum), b, c_.values, entry);
                  } else {
                    blend(a, T(sum.real()), b, c_.values, entry);
                  }
                }
              });
            });
  }

  Handle handle_;
  Sparse a_, b_, c_;
  /// The program's own descriptor of C.
  Sparse* result_;
  cusparseSpGEMMAlg_t algorithm_;
  std::shared_ptr<ProductState> state_;
  const void *alpha_ = nullptr, *beta_ = nullptr;
};

}  // namespace

LOCKSTEP_EXPORT(cusparseSpGEMM_createDescr,
                [](auto descriptor) { given(descriptor), *descriptor = new cusparseSpGEMMDescr; })
LOCKSTEP_EXPORT(cusparseSpGEMM_destroyDescr, [](auto descriptor) { delete descriptor; })
LOCKSTEP_EXPORT(cusparseSpGEMM_getNumProducts,
                [](auto descriptor, Index* count) { given(count) = given(descriptor).state->products; })
LOCKSTEP_EXPORT_STEP(cusparseSpGEMM_workEstimation, SparseProduct, estimate_work)
LOCKSTEP_EXPORT_STEP(cusparseSpGEMM_estimateMemory, SparseProduct, estimate_memory)
LOCKSTEP_EXPORT_STEP(cusparseSpGEMM_compute, SparseProduct, compute)
LOCKSTEP_EXPORT_STEP(cusparseSpGEMM_copy, SparseProduct, copy)
LOCKSTEP_EXPORT_STEP(cusparseSpGEMMreuse_workEstimation, SparseProduct, estimate_work)
LOCKSTEP_EXPORT_STEP(cusparseSpGEMMreuse_nnz, SparseProduct, count)
LOCKSTEP_EXPORT_STEP(cusparseSpGEMMreuse_copy, SparseProduct, copy_pattern)
LOCKSTEP_EXPORT_STEP(cusparseSpGEMMreuse_compute, SparseProduct, compute_again)
