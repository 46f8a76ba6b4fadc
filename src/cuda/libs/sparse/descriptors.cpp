// The generic API's descriptors of vectors and matrices.
#include "cuda/libs/sparse/operands.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::sparse;

namespace {

using SparseMatrix = cusparseSpMatDescr;

/// The Const forms differ only in their types.
template <class Descriptor>
void hand_out(Descriptor** handle, const std::remove_const_t<Descriptor>& descriptor) {
  given(handle);
  *handle = new Descriptor(descriptor);
}

SparseMatrix sparse_matrix(cusparseFormat_t format, Index rows, Index columns, Index count, const void* outer,
                           const void* inner, const void* values, cusparseIndexType_t outer_type,
                           cusparseIndexType_t inner_type, cusparseIndexBase_t base, cudaDataType type) {
  check_sizes({rows, columns, count});
  valid(static_cast<double>(count) <= 1.0 * rows * columns, "there are more entries than the matrix has room for");
  const SparseMatrix matrix = {{format, rows, columns, count, indices(outer, base, outer_type),
                                indices(inner, base, inner_type), elements(values, type)}};
  supported(outer_type == inner_type, "offsets and indices must be of one type");
  valid(matrix.inner.is_wide() || std::max({rows, columns, count}) <= INT32_MAX - Index{base},
        "a size does not fit the indices");
  return matrix;
}

template <cusparseFormat_t kFormat>
constexpr auto kCreateCompressed = [](auto handle, auto... rest) { hand_out(handle, sparse_matrix(kFormat, rest...)); };

void create_coo(auto handle, Index rows, Index columns, Index count, const void* outer, const void* inner,
                const void* values, cusparseIndexType_t width, cusparseIndexBase_t base, cudaDataType type) {
  hand_out(handle,
           sparse_matrix(CUSPARSE_FORMAT_COO, rows, columns, count, outer, inner, values, width, width, base, type));
}

void create_sparse_vector(auto handle, Index size, Index count, const void* inner, const void* values,
                          cusparseIndexType_t width, cusparseIndexBase_t base, cudaDataType type) {
  check_sizes({size, count});
  valid(count <= size, "there are more entries than the vector has room for");
  hand_out(handle, {size, count, indices(inner, base, width), elements(values, type)});
}

void create_dense_vector(auto handle, Index size, const void* values, cudaDataType type) {
  check_sizes({size});
  hand_out(handle, {{size, 1, size, elements(values, type)}});
}

void create_dense_matrix(auto handle, Index rows, Index columns, Index stride, const void* values, cudaDataType type,
                         cusparseOrder_t order) {
  check_sizes({rows, columns});
  among(order, CUSPARSE_ORDER_ROW, CUSPARSE_ORDER_COL);
  valid(stride >= (order == CUSPARSE_ORDER_ROW ? columns : rows), "the leading dimension is too small");
  hand_out(handle, {{rows, columns, stride, elements(values, type), order}});
}

template <class Matrix>
Matrix& in_format(Matrix* matrix, cusparseFormat_t format) {
  valid(given(matrix).format == format, "the matrix has another format");
  return *matrix;
}

void get_values(const auto* descriptor, auto** values) { given(values) = abi::visible(given(descriptor).values.data); }

void get_size(const SparseMatrix* matrix, Index* rows, Index* columns, Index* count) {
  given(rows) = given(matrix).rows;
  given(columns) = matrix->columns;
  given(count) = matrix->count;
}

void get_entries(const auto* descriptor, auto** inner, auto** values, cusparseIndexType_t* width,
                 cusparseIndexBase_t* base, cudaDataType* type) {
  get_values(descriptor, values);
  given(inner) = abi::visible(descriptor->inner.data);
  given(width) = descriptor->inner.type;
  given(base) = descriptor->inner.base;
  given(type) = descriptor->values.type;
}

void get_coordinates(const SparseMatrix& matrix, Index* rows, Index* columns, Index* count, auto** outer,
                     auto... entries) {
  get_size(&matrix, rows, columns, count);
  given(outer) = abi::visible(matrix.outer.data);
  get_entries(&matrix, entries...);
}

template <cusparseFormat_t kFormat>
constexpr auto kGetCompressed = [](auto matrix, auto rows, auto columns, auto count, auto outer, auto inner,
                                   auto values, auto outer_type, auto... rest) {
  get_coordinates(in_format(matrix, kFormat), rows, columns, count, outer, inner, values, rest...);
  given(outer_type) = matrix->outer.type;
};

void get_coo(const SparseMatrix* matrix, auto... rest) {
  get_coordinates(in_format(matrix, CUSPARSE_FORMAT_COO), rest...);
}

void get_sparse_vector(const cusparseSpVecDescr* vector, Index* size, Index* count, auto... entries) {
  get_entries(vector, entries...);
  given(size) = vector->size;
  given(count) = vector->count;
}

void get_dense_vector(const Dense* vector, Index* size, auto** values, cudaDataType* type) {
  get_values(vector, values);
  given(size) = vector->rows;
  given(type) = vector->values.type;
}

void get_dense_matrix(const Dense* matrix, Index* rows, Index* columns, Index* stride, auto** values,
                      cudaDataType* type, cusparseOrder_t* order) {
  get_dense_vector(matrix, rows, values, type);
  given(columns) = matrix->columns;
  given(stride) = matrix->stride;
  given(order) = matrix->order;
}

void set_values(auto* descriptor, void* values) {
  descriptor->values = elements(values, given(descriptor).values.type);
}

template <cusparseFormat_t kFormat>
void set_pointers(SparseMatrix* matrix, void* outer, void* inner, void* values) {
  set_values(&in_format(matrix, kFormat), values);
  matrix->outer.data = outer;
  matrix->inner.data = inner;
}

void check_attribute(const SparseMatrix* matrix, cusparseSpMatAttribute_t attribute, const void* value, size_t bytes) {
  among(attribute, CUSPARSE_SPMAT_DIAG_TYPE);
  valid(matrix && value && bytes == sizeof(int), "an attribute takes a matrix, and 4 bytes");
}

void get_attribute(const SparseMatrix* matrix, cusparseSpMatAttribute_t attribute, void* value, size_t bytes) {
  check_attribute(matrix, attribute, value, bytes);
  *static_cast<unsigned*>(value) = attribute == CUSPARSE_SPMAT_FILL_MODE ? +matrix->part : +matrix->diagonal;
}

void set_attribute(SparseMatrix* matrix, cusparseSpMatAttribute_t attribute, const void* value, size_t bytes) {
  check_attribute(matrix, attribute, value, bytes);
  const unsigned number = *static_cast<const unsigned*>(value);
  among(number, 1);
  if (attribute == CUSPARSE_SPMAT_FILL_MODE) {
    matrix->part = static_cast<cusparseFillMode_t>(number);
  } else {
    matrix->diagonal = static_cast<cusparseDiagType_t>(number);
  }
}

/// With a stride of 0, the items share an array.
void check_batch(int batch, Index stride, Index length) {
  valid(batch > 0, "a batch needs an item");
  valid(stride == 0 || stride >= length, "the batch's items overlap");
}

void set_sparse_batch(Sparse& matrix, int batch, Index outer_stride, Index inner_stride) {
  check_batch(batch, outer_stride, matrix.outer_count());
  check_batch(batch, inner_stride, matrix.count);
  matrix.batch = batch;
  matrix.outer_stride = outer_stride;
  matrix.inner_stride = inner_stride;
}

void set_dense_batch(Dense* matrix, int batch, Index stride) {
  const bool by_row = given(matrix).order == CUSPARSE_ORDER_ROW;
  check_batch(batch, stride, batch == 1 ? 0 : matrix->stride * (by_row ? matrix->rows : matrix->columns));
  matrix->batch = batch;
  matrix->batch_stride = stride;
}

void get_dense_batch(const Dense* matrix, int* batch, Index* stride) {
  given(batch) = given(matrix).batch;
  given(stride) = matrix->batch_stride;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ANY(function) [](auto... each) { function(each...); }
// NOLINTEND(bugprone-macro-parentheses)

#define DESCRIPTORS(K)                                                            \
  LOCKSTEP_EXPORT(cusparseCreate##K##Csr, kCreateCompressed<CUSPARSE_FORMAT_CSR>) \
  LOCKSTEP_EXPORT(cusparseCreate##K##Csc, kCreateCompressed<CUSPARSE_FORMAT_CSC>) \
  LOCKSTEP_EXPORT(cusparseCreate##K##Coo, ANY(create_coo))                        \
  LOCKSTEP_EXPORT(cusparseCreate##K##SpVec, ANY(create_sparse_vector))            \
  LOCKSTEP_EXPORT(cusparseCreate##K##DnVec, ANY(create_dense_vector))             \
  LOCKSTEP_EXPORT(cusparseCreate##K##DnMat, ANY(create_dense_matrix))             \
  LOCKSTEP_EXPORT(cusparse##K##CsrGet, kGetCompressed<CUSPARSE_FORMAT_CSR>)       \
  LOCKSTEP_EXPORT(cusparse##K##CscGet, kGetCompressed<CUSPARSE_FORMAT_CSC>)       \
  LOCKSTEP_EXPORT(cusparse##K##CooGet, ANY(get_coo))                              \
  LOCKSTEP_EXPORT(cusparse##K##SpVecGet, ANY(get_sparse_vector))                  \
  LOCKSTEP_EXPORT(cusparse##K##DnVecGet, ANY(get_dense_vector))                   \
  LOCKSTEP_EXPORT(cusparse##K##DnMatGet, ANY(get_dense_matrix))

#define VALUES(Kind)                                                                 \
  LOCKSTEP_EXPORT(cusparseDestroy##Kind, [](auto descriptor) { delete descriptor; }) \
  LOCKSTEP_EXPORT(cusparse##Kind##GetValues, ANY(get_values))                        \
  LOCKSTEP_EXPORT(cusparseConst##Kind##GetValues, ANY(get_values))                   \
  LOCKSTEP_EXPORT(cusparse##Kind##SetValues, ANY(set_values))

DESCRIPTORS()
DESCRIPTORS(Const)
VALUES(SpVec)
VALUES(DnVec)
VALUES(SpMat)
VALUES(DnMat)
LOCKSTEP_EXPORT(cusparseSpVecGetIndexBase, [](auto vector, auto base) { given(base) = given(vector).inner.base; })
LOCKSTEP_EXPORT(cusparseSpMatGetIndexBase, [](auto matrix, auto base) { given(base) = given(matrix).inner.base; })
LOCKSTEP_EXPORT(cusparseSpMatGetFormat, [](auto matrix, auto format) { given(format) = given(matrix).format; })
LOCKSTEP_EXPORT(cusparseSpMatGetStridedBatch, [](auto matrix, int* batch) { given(batch) = given(matrix).batch; })
LOCKSTEP_EXPORT(cusparseSpMatGetSize, get_size)
LOCKSTEP_EXPORT(cusparseSpMatGetAttribute, get_attribute)
LOCKSTEP_EXPORT(cusparseSpMatSetAttribute, set_attribute)
LOCKSTEP_EXPORT(cusparseCsrSetPointers, set_pointers<CUSPARSE_FORMAT_CSR>)
LOCKSTEP_EXPORT(cusparseCscSetPointers, set_pointers<CUSPARSE_FORMAT_CSC>)
LOCKSTEP_EXPORT(cusparseCooSetPointers, set_pointers<CUSPARSE_FORMAT_COO>)
LOCKSTEP_EXPORT(cusparseCsrSetStridedBatch,
                [](auto matrix, auto... rest) { set_sparse_batch(in_format(matrix, CUSPARSE_FORMAT_CSR), rest...); })
LOCKSTEP_EXPORT(cusparseCooSetStridedBatch, [](auto matrix, int batch, Index stride) {
  set_sparse_batch(in_format(matrix, CUSPARSE_FORMAT_COO), batch, stride, stride);
})
LOCKSTEP_EXPORT(cusparseDnMatSetStridedBatch, set_dense_batch)
LOCKSTEP_EXPORT(cusparseDnMatGetStridedBatch, get_dense_batch)
