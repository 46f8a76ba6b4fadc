// Conversions between dense and sparse matrices, and between CSR and CSC.
#include "cuda/libs/sparse/rows.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::sparse;

namespace {

constexpr double kCostPerElement = 8;

void check_alike(const Sparse& sparse, const Dense& dense, unsigned algorithm) {
  const cudaDataType type = sparse.values.type;
  among(algorithm, 0);
  check_types({type});
  valid(sparse.rows == dense.rows && sparse.columns == dense.columns, "the matrices differ in size");
  supported(type == dense.values.type, "the matrices differ in type");
  demand(is_number(type) || is_half(type) || type == CUDA_R_8I, CUSPARSE_STATUS_INTERNAL_ERROR,
         "it does not take this type");
  supported(sparse.batch == 1 && dense.batch == 1, "it takes no batch");
}

class Expansion {
 public:
  Expansion(Handle* handle, const Sparse* from, const Dense* to, cusparseSparseToDenseAlg_t algorithm)
      : handle_(given(handle)), from_(given(from)), to_(given(to)) {
    check_alike(from_, to_, algorithm);
  }

  void get_buffer_size(size_t* bytes) const { given(bytes) = needs_buffer() ? kBufferBytes : 0; }

  void run(void* buffer) const {
    valid(buffer || !needs_buffer(), "the buffer is null");
    enqueue(handle_, 1.0 * to_.rows * to_.columns + kCostPerElement * from_.count, needs_buffer() ? buffer : nullptr,
            [*this](const Run& run) {
              const Rows rows(run, from_);
              const Region all = to_.region();
              run.device.read(from_.values.region(from_.count));
              run.device.write(all);
              for (size_t line = 0; line < all.rows; ++line)
                std::fill_n(to_.values.address(0) + line * all.pitch, all.width, std::byte());
              for (Index row = 0; row < rows.size(); ++row) {
                for (const Index entry : rows.entries(row))
                  to_.values.copy(to_.place(row, rows.column(entry)), from_.values, rows.place(entry));
              }
            });
  }

 private:
  bool needs_buffer() const { return from_.format != CUSPARSE_FORMAT_COO && from_.count != 0; }

  Handle handle_;
  Sparse from_;
  Dense to_;
};

Index count_in_row(const Dense& matrix, Index row) {
  Index count = 0;
  for (Index column = 0; column < matrix.columns; ++column) count += !matrix.values.is_zero(matrix.place(row, column));
  return count;
}

class Compression {
 public:
  Compression(Handle* handle, const Dense* from, Sparse* to, cusparseDenseToSparseAlg_t algorithm)
      : handle_(given(handle)), from_(given(from)), to_(given(to)) {
    check_alike(to_, from_, algorithm);
    if (to_.format == CUSPARSE_FORMAT_CSC) from_ = from_.after(CUSPARSE_OPERATION_TRANSPOSE);
  }

  void get_buffer_size(size_t* bytes) const { given(bytes) = kBufferBytes; }

  /// Gives the sparse matrix its count, and its offsets if it has any.
  void analyze(void* buffer) const {
    valid(buffer != nullptr, "the buffer is null");
    const auto total = std::make_shared<Index>();
    enqueue(handle_, cost(), buffer, [total, from = from_, to = to_](const Run& run) {
      const bool has_offsets = to.format != CUSPARSE_FORMAT_COO;
      run.device.read(from.region());
      if (has_offsets) run.device.write(to.outer.region(from.rows + 1));
      for (Index row = 0; row <= from.rows; ++row) {
        if (has_offsets) to.outer.set(row, *total);
        if (row < from.rows) *total += count_in_row(from, row);
      }
    });
    wait_for(handle_);
    to_.count = *total;
  }

  void convert(void* buffer) const {
    valid(buffer != nullptr, "the buffer is null");
    enqueue(handle_, cost(), buffer, [from = from_, to = to_](const Run& run) {
      const bool has_rows = to.format == CUSPARSE_FORMAT_COO;
      run.device.read(from.region());
      run.device.write(to.inner.region(to.count));
      run.device.write(to.values.region(to.count));
      if (has_rows) run.device.write(to.outer.region(to.count));
      for (Index row = 0, entry = 0; row < from.rows; ++row) {
        for (Index column = 0; column < from.columns && entry < to.count; ++column) {
          if (from.values.is_zero(from.place(row, column))) continue;
          if (has_rows) to.outer.set(entry, row);
          to.inner.set(entry, column);
          to.values.copy(entry++, from.values, from.place(row, column));
        }
      }
    });
  }

 private:
  double cost() const { return kCostPerElement * from_.rows * from_.columns; }

  Handle handle_;
  Dense from_;
  Sparse& to_;
};

void count_entries(cudaDataType type, Handle* handle, cusparseDirection_t direction, Index m, Index n,
                   const cusparseMatDescr* description, const void* a, Index stride, int* counts, int* total) {
  const bool for_host = created(handle).pointer_mode == CUSPARSE_POINTER_MODE_HOST;
  const Elements values = general_csr(m, n, 0, description, type, a, nullptr, nullptr).values;
  among(direction, CUSPARSE_DIRECTION_COLUMN);
  valid(stride >= std::max<Index>(m, 1), "the leading dimension is too small");
  const Dense matrix = Dense{m, n, stride, values}.after(static_cast<Operation>(direction));
  enqueue(*handle, kCostPerElement * m * n, nullptr, [=](const Run& run) {
    run.device.read(matrix.region());
    run.device.write(vector_region(counts, matrix.rows, 1));
    if (total && !for_host) run.device.write({total, sizeof *total});
    int sum = 0;
    for (Index row = 0; row < matrix.rows; ++row) sum += counts[row] = static_cast<int>(count_in_row(matrix, row));
    if (total) *total = sum;
  });
  if (total && for_host) require_success(cudaStreamSynchronize(handle->stream));
}

class Transposition {
 public:
  Transposition(Handle* handle, Index m, Index n, Index count, const void* values, const int* offsets,
                const int* columns, void* new_values, int* new_offsets, int* rows, cudaDataType type,
                cusparseAction_t action, cusparseIndexBase_t base, cusparseCsr2CscAlg_t algorithm)
      : handle_(given(handle)),
        from_{CUSPARSE_FORMAT_CSR, m, n, count, indices(offsets, base), indices(columns, base), elements(values, type)},
        to_{CUSPARSE_FORMAT_CSC,       m, n, count, indices(new_offsets, base), indices(rows, base),
            elements(new_values, type)},
        moved_(action == CUSPARSE_ACTION_NUMERIC ? count : 0) {
    check_sizes({m, n, count});
    among(action, CUSPARSE_ACTION_NUMERIC);
    among(algorithm, CUSPARSE_CSR2CSC_ALG1, CUSPARSE_CSR2CSC_ALG1);
    valid((count == 0 || (offsets && columns && new_offsets && rows)) && (moved_ == 0 || (values && new_values)),
          "an array is null");
  }

  void get_buffer_size(size_t* bytes) const { given(bytes) = kBufferBytes; }

  void run(void* buffer) const {
    valid(buffer || from_.count == 0, "the buffer is null");
    if (from_.rows == 0 || from_.columns == 0) return;
    enqueue(handle_, 4 * kCostPerElement * (from_.count + from_.columns), buffer, [*this](const Run& run) {
      const Rows columns(run, from_, /*is_transposed=*/true);
      run.device.read(from_.values.region(moved_));
      run.device.write(to_.values.region(moved_));
      run.device.write(to_.outer.region(to_.outer_count()));
      run.device.write(to_.inner.region(to_.count));
      for (Index column = 0; column <= columns.size(); ++column) to_.outer.set(column, columns.start(column));
      for (Index entry = 0; entry < columns.start(columns.size()); ++entry) {
        to_.inner.set(entry, columns.column(entry));
        if (moved_ != 0) to_.values.copy(entry, from_.values, columns.place(entry));
      }
    });
  }

 private:
  Handle handle_;
  Sparse from_, to_;
  /// How many values.
  Index moved_;
};

}  // namespace

LOCKSTEP_EXPORT_STEP(cusparseSparseToDense_bufferSize, Expansion, get_buffer_size)
LOCKSTEP_EXPORT_STEP(cusparseSparseToDense, Expansion, run)
LOCKSTEP_EXPORT_STEP(cusparseDenseToSparse_bufferSize, Compression, get_buffer_size)
LOCKSTEP_EXPORT_STEP(cusparseDenseToSparse_analysis, Compression, analyze)
LOCKSTEP_EXPORT_STEP(cusparseDenseToSparse_convert, Compression, convert)
LOCKSTEP_EXPORT_STEP(cusparseCsr2cscEx2_bufferSize, Transposition, get_buffer_size)
LOCKSTEP_EXPORT_STEP(cusparseCsr2cscEx2, Transposition, run)

#define COUNTS(P, type) LOCKSTEP_EXPORT_TYPED(cusparse##P##nnz, count_entries, type)
LOCKSTEP_FOR_EACH_NUMBER(COUNTS)
