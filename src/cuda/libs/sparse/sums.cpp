// The sum of two matrices in CSR.
#include "cuda/libs/sparse/rows.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::sparse;

namespace {

constexpr Index kAbsent = -1;

/// Calls visit(row, column, entry of A, entry of B) for each entry of the sum, in order.
void merge(const Run& run, const Sparse& a, const Sparse& b,
           const std::function<void(Index, Index, Index, Index)>& visit) {
  const Rows left(run, a), right(run, b);
  left.check_order(run);
  right.check_order(run);
  for (Index row = 0; row < a.rows; ++row) {
    for (Index i = left.start(row), j = right.start(row);;) {
      const Index first = i < left.start(row + 1) ? left.column(i) : a.columns;
      const Index second = j < right.start(row + 1) ? right.column(j) : a.columns;
      const Index column = std::min(first, second);
      if (column == a.columns) break;
      visit(row, column, first == column ? i++ : kAbsent, second == column ? j++ : kAbsent);
    }
  }
}

void check_bases(const Sparse& a, const Sparse& b, const Sparse& c) {
  valid(a.inner.base == c.inner.base && b.inner.base == c.inner.base,
        "the matrices differ in base, which a GPU overlooks, and so adds the wrong columns");
}

void count_sum(Handle* handle, Index m, Index n, const cusparseMatDescr* a_description, Index a_count,
               const int* a_offsets, const int* a_columns, const cusparseMatDescr* b_description, Index b_count,
               const int* b_offsets, const int* b_columns, const cusparseMatDescr* c_description, int* c_offsets,
               int* total, void* buffer) {
  const bool for_host = created(handle).pointer_mode == CUSPARSE_POINTER_MODE_HOST;
  const Sparse a = general_csr(m, n, a_count, a_description, CUDA_R_32F, nullptr, a_offsets, a_columns);
  const Sparse b = general_csr(m, n, b_count, b_description, CUDA_R_32F, nullptr, b_offsets, b_columns);
  const Sparse c = general_csr(m, n, 0, c_description, CUDA_R_32F, nullptr, c_offsets, nullptr);
  check_bases(a, b, c);
  valid(buffer != nullptr, "the buffer is null");
  enqueue(*handle, 16.0 * (a_count + b_count + m), buffer, [=](const Run& run) {
    run.device.write(c.outer.region(m + 1));
    if (total && !for_host) run.device.write({total, sizeof *total});
    int count = 0;
    Index started = 0;
    const auto start_rows = [&](Index last) {
      for (; started <= last; ++started) c.outer.set(started, count);
    };
    if (n != 0) merge(run, a, b, [&](Index row, Index, Index, Index) { start_rows(row), ++count; });
    start_rows(m);
    if (total) *total = count;
  });
  if (total && for_host) wait_for(*handle);
}

class SparseSum {
 public:
  SparseSum(cudaDataType type, Handle* handle, Index m, Index n, const void* alpha,
            const cusparseMatDescr* a_description, Index a_count, const void* a_values, const int* a_offsets,
            const int* a_columns, const void* beta, const cusparseMatDescr* b_description, Index b_count,
            const void* b_values, const int* b_offsets, const int* b_columns, const cusparseMatDescr* c_description,
            const void* c_values, const int* c_offsets, const int* c_columns)
      : handle_(created(handle)),
        alpha_(alpha),
        beta_(beta),
        a_(general_csr(m, n, a_count, a_description, type, a_values, a_offsets, a_columns)),
        b_(general_csr(m, n, b_count, b_description, type, b_values, b_offsets, b_columns)),
        c_(general_csr(m, n, 0, c_description, type, c_values, c_offsets, c_columns)) {}

  void get_buffer_size(size_t* bytes) const { given(bytes) = kBufferBytes; }

  void run(void* buffer) const {
    const cudaDataType type = c_.values.type;
    check_bases(a_, b_, c_);
    if (c_.rows == 0 || c_.columns == 0) return;
    enqueue(handle_, 16.0 * (a_.count + b_.count + c_.rows), buffer,
            [*this, type, alpha = Factor(handle_, alpha_, type), beta = Factor(handle_, beta_, type)](const Run& run) {
              check_offsets(run, c_.outer, c_.rows, a_.count + b_.count);
              const Index count = c_.outer[c_.rows];
              run.device.read(a_.values.region(a_.count));
              run.device.read(b_.values.region(b_.count));
              run.device.write(c_.values.region(count));
              run.device.write(c_.inner.region(count));
              with_number(type, [&]<class T>(T) {
                const T p = alpha.get<T>(run.device), q = beta.get<T>(run.device);
                Index entry = 0;
                merge(run, a_, b_, [&](Index row, Index column, Index left, Index right) {
                  if (entry >= c_.outer[row + 1])
                    fault(run.function, "C's offsets are not those that cusparseXcsrgeam2Nnz gave");
                  c_.inner.set(entry, column);
                  c_.values.set(entry++, (left == kAbsent ? T() : p * a_.values.get<T>(left)) +
                                             (right == kAbsent ? T() : q * b_.values.get<T>(right)));
                });
              });
            });
  }

 private:
  Handle handle_;
  const void *alpha_, *beta_;
  Sparse a_, b_, c_;
};

}  // namespace

#define SUMS(P, type)                                                                               \
  LOCKSTEP_EXPORT_TYPED_STEP(cusparse##P##csrgeam2_bufferSizeExt, SparseSum, get_buffer_size, type) \
  LOCKSTEP_EXPORT_TYPED_STEP(cusparse##P##csrgeam2, SparseSum, run, type)

LOCKSTEP_EXPORT(cusparseXcsrgeam2Nnz, count_sum)
LOCKSTEP_FOR_EACH_NUMBER(SUMS)
