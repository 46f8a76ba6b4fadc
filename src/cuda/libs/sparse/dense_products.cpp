// Products of a sparse and a dense operand, and that of two dense ones at a sparse matrix's entries.
#include "cuda/libs/sparse/rows.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::sparse;

namespace {

/// C = alpha op(A) op(B) + beta C, where A is sparse.
class DenseProduct {
 public:
  DenseProduct(Handle* handle, Operation op_a, const void* alpha, const Sparse* a, const Dense* x, const void* beta,
               const Dense* y, cudaDataType type, cusparseSpMVAlg_t algorithm)
      : DenseProduct(handle, op_a, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, a, x, beta, y, type) {
    supported(a_.batch == 1, "it takes no batch");
    const bool is_coo = a_.format == CUSPARSE_FORMAT_COO;
    valid(algorithm == CUSPARSE_SPMV_ALG_DEFAULT ||
              algorithm == (is_coo ? CUSPARSE_SPMV_COO_ALG1 : CUSPARSE_SPMV_CSR_ALG1) ||
              algorithm == (is_coo ? CUSPARSE_SPMV_COO_ALG2 : CUSPARSE_SPMV_CSR_ALG2),
          "the algorithm is not for this format");
    check_precisions(/*widens=*/true);
    needs_buffer_ = a_.count != 0 && (!is_coo || is_plain(op_a));
    status_without_buffer_ = CUSPARSE_STATUS_INVALID_VALUE;
  }

  DenseProduct(Handle* handle, Operation op_a, Operation op_b, const void* alpha, const Sparse* a, const Dense* b,
               const void* beta, const Dense* c, cudaDataType type, cusparseSpMMAlg_t algorithm)
      : DenseProduct(handle, op_a, op_b, alpha, a, b, beta, c, type) {
    valid(a_.batch == c_.batch && b_.batch == c_.batch, "the three batches must be of one size");
    const bool is_coo = a_.format == CUSPARSE_FORMAT_COO;
    switch (algorithm) {
      case CUSPARSE_SPMM_ALG_DEFAULT: break;
      case CUSPARSE_SPMM_CSR_ALG1:
      case CUSPARSE_SPMM_CSR_ALG2: valid(!is_coo, "the algorithm is not for this format"); break;
      case CUSPARSE_SPMM_CSR_ALG3:
        valid(a_.format == CUSPARSE_FORMAT_CSR, "the algorithm is not for this format");
        supported(is_plain(op_a) && !conjugates(op_b), "the algorithm is not for these operations");
        break;
      default: valid(is_coo && algorithm <= CUSPARSE_SPMM_COO_ALG4, "the algorithm is not for this format");
    }
    check_precisions(/*widens=*/false);
    needs_buffer_ = a_.count != 0 && !is_coo;
  }

  void get_buffer_size(size_t* bytes) const { given(bytes) = needs_buffer_ ? kBufferBytes : 0; }
  void prepare(void* buffer) const { check_buffer(buffer, CUSPARSE_STATUS_INTERNAL_ERROR); }

  void run(void* buffer) const {
    check_buffer(buffer, status_without_buffer_);
    if (c_.rows == 0 || c_.columns == 0) return;
    enqueue(handle_, 8.0 * c_.batch * (a_.count + c_.rows) * c_.columns, needs_buffer_ ? buffer : nullptr,
            [*this, alpha = Factor(handle_, alpha_, type_), beta = Factor(handle_, beta_, type_)](const Run& run) {
              with_number(type_, [&]<class T>(T) {
                for (int item = 0; item < c_.batch; ++item)
                  multiply(run, alpha.get<T>(run.device), a_.item(item), b_.item(item), beta.get<T>(run.device),
                           c_.item(item));
              });
            });
  }

 private:
  DenseProduct(Handle* handle, Operation op_a, Operation op_b, const void* alpha, const Sparse* a, const Dense* b,
               const void* beta, const Dense* c, cudaDataType type)
      : handle_(given(handle)),
        op_a_(op_a),
        op_b_(op_b),
        alpha_(alpha),
        beta_(beta),
        a_(given(a)),
        b_(given(b).after(op_b)),
        c_(given(c)),
        type_(type) {
    valid(alpha && beta, "a scalar's pointer is null");
    check_types({a_.values.type, type});
    check_operation(op_a, a_.values.type);
    check_operation(op_b, b_.values.type);
    valid((is_plain(op_a) ? a_.columns : a_.rows) == b_.rows && (is_plain(op_a) ? a_.rows : a_.columns) == c_.rows &&
              b_.columns == c_.columns,
          "the operands' sizes do not fit each other");
  }

  void check_precisions(bool widens) const {
    const cudaDataType a = a_.values.type, b = b_.values.type, c = c_.values.type;
    const bool is_usual =
        is_number(type_) && b == type_ && c == type_ &&
        (a == type_ || a == real_type_of(type_) || (widens && a == CUDA_R_32F && type_ == CUDA_R_64F));
    const bool is_of_halves = is_half(a) && b == a && type_ == CUDA_R_32F && (c == a || c == type_);
    const bool is_of_bytes = a == CUDA_R_8I && b == a && c == type_ && (c == CUDA_R_32I || c == CUDA_R_32F);
    supported(is_usual || is_of_halves || is_of_bytes, "the types do not go together");
  }

  void check_buffer(const void* buffer, cusparseStatus_t status) const {
    demand(buffer || !needs_buffer_, status, "the buffer is null");
  }

  /// A GPU deals the entries out evenly, and relies on these to tell their rows.
  void check_layout(const Run& run, const Sparse& a) const {
    const bool is_coo = a.format == CUSPARSE_FORMAT_COO;
    for (Index entry = 1; is_coo && is_plain(op_a_) && entry < a.count; ++entry) {
      if (a.outer[entry] < a.outer[entry - 1]) fault(run.function, "the entries are not sorted by row");
    }
    for (Index entry = is_coo ? a.count : a.outer[a.lines()]; entry < a.count; ++entry) {
      if (!a.values.is_zero(entry)) fault(run.function, "the last offset is less than the number of entries");
    }
  }

  template <class T>
  void multiply(const Run& run, T alpha, Sparse a, const Dense& b, T beta, const Dense& c) const {
    if (alpha == T()) a.count = 0;
    const Rows rows(run, a, !is_plain(op_a_));
    run.device.read(a.values.region(a.count));
    if (a.count != 0) check_layout(run, a), run.device.read(b.region());
    update(run.device, c.region(), beta != T());
    const auto left = [&](Index entry) { return conjugated(a.values.get<T>(rows.place(entry)), conjugates(op_a_)); };
    const auto right = [&](Index place) { return conjugated(b.values.get<T>(place), conjugates(op_b_)); };
    const Index row_step = b.row_step();
    for_bands(run, c.rows, [&](Index first, Index end) {
      // The innermost loop stays within a row of B, or within a column.
      if (b.order == CUSPARSE_ORDER_COL) {
        for (Index column = 0; column < c.columns; ++column) {
          for (Index row = first, top = b.place(0, column); row < end; ++row) {
            Total<T> sum{};
            for (const Index entry : rows.entries(row)) sum += Total<T>(left(entry) * right(top + rows.column(entry)));
            blend(alpha, T(sum), beta, c.values, c.place(row, column));
          }
        }
        return;
      }
      std::vector<Total<T>> sums;
      for (Index row = first; row < end; ++row) {
        sums.assign(c.columns, {});
        for (const Index entry : rows.entries(row)) {
          const T factor = left(entry);
          for (Index column = 0, start = rows.column(entry) * row_step; column < c.columns; ++column)
            sums[column] += Total<T>(factor * right(start + column));
        }
        for (Index column = 0; column < c.columns; ++column)
          blend(alpha, T(sums[column]), beta, c.values, c.place(row, column));
      }
    });
  }

  Handle handle_;
  Operation op_a_, op_b_;
  const void *alpha_, *beta_;
  Sparse a_;
  Dense b_, c_;
  cudaDataType type_;
  bool needs_buffer_ = false;
  cusparseStatus_t status_without_buffer_ = CUSPARSE_STATUS_INTERNAL_ERROR;
};

/// The same where C is the sparse one.
class SampledProduct {
 public:
  SampledProduct(Handle* handle, Operation op_a, Operation op_b, const void* alpha, const Dense* a, const Dense* b,
                 const void* beta, const Sparse* c, cudaDataType type, cusparseSDDMMAlg_t algorithm)
      : handle_(given(handle)),
        alpha_(alpha),
        beta_(beta),
        a_(given(a).after(op_a)),
        b_(given(b).after(op_b)),
        c_(given(c)),
        type_(type) {
    const cudaDataType input = a_.values.type, output = c_.values.type;
    valid(alpha && beta, "a scalar's pointer is null");
    check_types({input, type});
    among(algorithm, CUSPARSE_SDDMM_ALG_DEFAULT);
    check_operation(op_a, input);
    check_operation(op_b, b_.values.type);
    supported(!conjugates(op_a) && !conjugates(op_b), "it conjugates nothing");
    supported(c_.format == CUSPARSE_FORMAT_CSR, "C must be in CSR");
    valid(a_.columns == b_.rows && a_.rows == c_.rows && b_.columns == c_.columns,
          "the operands' sizes do not fit each other");
    valid(a_.batch == c_.batch && b_.batch == c_.batch, "the three batches must be of one size");
    supported(
        b_.values.type == input && (input == CUDA_R_16F ? type == CUDA_R_32F && (output == input || output == type)
                                                        : is_number(type) && input == type && output == type),
        "the types do not go together");
  }

  void get_buffer_size(size_t* bytes) const { given(bytes) = kBufferBytes; }
  void prepare(void* buffer) const { valid(buffer || c_.count == 0, "the buffer is null"); }

  void run(void* buffer) const {
    prepare(buffer);
    enqueue(handle_, 4.0 * c_.batch * c_.count * (a_.columns + 1), buffer,
            [*this, alpha = Factor(handle_, alpha_, type_), beta = Factor(handle_, beta_, type_)](const Run& run) {
              with_number(type_, [&]<class T>(T) {
                for (int item = 0; item < c_.batch; ++item)
                  multiply(run, alpha.get<T>(run.device), a_.item(item), b_.item(item), beta.get<T>(run.device),
                           c_.item(item));
              });
            });
  }

 private:
  template <class T>
  void multiply(const Run& run, T alpha, const Dense& a, const Dense& b, T beta, const Sparse& c) const {
    const Rows rows(run, c);
    run.device.read(a.region());
    run.device.read(b.region());
    update(run.device, c.values.region(c.count), beta != T());
    for_bands(run, c.rows, [&](Index first, Index end) {
      for (Index row = first; row < end; ++row) {
        for (const Index entry : rows.entries(row)) {
          Total<T> sum{};
          for (Index term = 0, column = rows.column(entry); term < a.columns; ++term) {
            sum += Total<T>(a.values.get<T>(a.place(row, term)) * b.values.get<T>(b.place(term, column)));
          }
          blend(alpha, T(sum), beta, c.values, entry);
        }
      }
    });
  }

  Handle handle_;
  const void *alpha_, *beta_;
  Dense a_, b_;
  Sparse c_;
  cudaDataType type_;
};

}  // namespace

#define PRODUCT(name, Class)                                      \
  LOCKSTEP_EXPORT_STEP(name##_bufferSize, Class, get_buffer_size) \
  LOCKSTEP_EXPORT_STEP(name##_preprocess, Class, prepare)         \
  LOCKSTEP_EXPORT_STEP(name, Class, run)

PRODUCT(cusparseSpMV, DenseProduct)
PRODUCT(cusparseSpMM, DenseProduct)
PRODUCT(cusparseSDDMM, SampledProduct)
