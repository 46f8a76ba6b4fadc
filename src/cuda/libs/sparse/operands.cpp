#include "cuda/libs/sparse/operands.h"

#include <cuda_bf16.h>

#include <algorithm>
#include <cmath>

namespace lockstep::libs::sparse {

void check_sizes(std::initializer_list<Index> sizes) { valid(std::min(sizes) >= 0, "a size is negative"); }

double Elements::widened(Index at) const {
  switch (type) {
    case CUDA_R_8I: return static_cast<const int8_t*>(data)[at];
    case CUDA_R_32I: return static_cast<const int32_t*>(data)[at];
    case CUDA_R_16F: return static_cast<float>(static_cast<const __half*>(data)[at]);
    case CUDA_R_16BF: return static_cast<float>(static_cast<const __nv_bfloat16*>(data)[at]);
    case CUDA_R_32F: return static_cast<const float*>(data)[at];
    default: return static_cast<const double*>(data)[at];
  }
}

void Elements::narrow(Index at, double value) const {
  switch (type) {
    case CUDA_R_16F: static_cast<__half*>(data)[at] = static_cast<float>(value); break;
    case CUDA_R_16BF: static_cast<__nv_bfloat16*>(data)[at] = static_cast<float>(value); break;
    // Sums of integers wrap.
    default: static_cast<int32_t*>(data)[at] = static_cast<int32_t>(std::llrint(value));
  }
}

bool Elements::is_zero(Index at) const {
  if (type == CUDA_C_32F) return get<std::complex<float>>(at) == 0.F;
  return get<std::complex<double>>(at) == 0.;
}

Elements elements(const void* data, cudaDataType type) {
  valid(size_of(type) != 0, "there is no such type of value");
  valid(reinterpret_cast<uintptr_t>(data) % size_of(type) == 0, "the values are not aligned to their size");
  return {const_cast<void*>(data), type};
}

Indices indices(const void* data, cusparseIndexBase_t base, cusparseIndexType_t type) {
  among(base, CUSPARSE_INDEX_BASE_ONE);
  among(type, CUSPARSE_INDEX_64I, CUSPARSE_INDEX_16U);
  if (type == CUSPARSE_INDEX_16U) refuse_unsupported("cuSPARSE with indices of 16 bits");
  return {const_cast<void*>(data), type, base};
}

Region Dense::region() const {
  const bool by_row = order == CUSPARSE_ORDER_ROW;
  return matrix_region(values.data, size_of(values.type), by_row ? columns : rows, by_row ? rows : columns, stride);
}

Dense Dense::item(Index number) const {
  return {rows, columns, stride, {values.address(number * batch_stride), values.type}, order};
}

Dense Dense::after(Operation operation) const {
  if (is_plain(operation)) return *this;
  return {columns, rows,        stride, values, order == CUSPARSE_ORDER_ROW ? CUSPARSE_ORDER_COL : CUSPARSE_ORDER_ROW,
          batch,   batch_stride};
}

Sparse Sparse::item(Index number) const {
  Sparse one = *this;
  one.outer.data = static_cast<std::byte*>(outer.data) + number * outer_stride * outer.width();
  one.inner.data = static_cast<std::byte*>(inner.data) + number * inner_stride * inner.width();
  one.values.data = values.address(number * inner_stride);
  return one;
}

Sparse general_csr(Index rows, Index columns, Index count, const cusparseMatDescr* description, cudaDataType type,
                   const void* values, const int* offsets, const int* column_indices) {
  check_sizes({rows, columns, count});
  const cusparseIndexBase_t base = given(description).base;
  demand(description->type == CUSPARSE_MATRIX_TYPE_GENERAL, CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED,
         "the matrix must be described as general");
  return {CUSPARSE_FORMAT_CSR,   rows, columns, count, indices(offsets, base), indices(column_indices, base),
          elements(values, type)};
}

Factor::Factor(const Handle& handle, const void* value, cudaDataType type) : type_(type) {
  valid(value != nullptr, "a scalar's pointer is null");
  scalar_ = {handle.pointer_mode == CUSPARSE_POINTER_MODE_DEVICE, value, size_of(type)};
}

void check_operation(Operation operation, cudaDataType type) {
  among(operation, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
  valid(!conjugates(operation) || is_complex(type), "only complex numbers can be conjugated");
}

void check_types(std::initializer_list<cudaDataType> types) {
  for (const cudaDataType type : types) {
    valid(size_of(type) != 0, "there is no such type of value");
    if (type == CUDA_C_16F || type == CUDA_C_16BF) refuse_unsupported("cuSPARSE on complex numbers of 16-bit parts");
  }
}

void enqueue(const Handle& handle, double cost, const void* buffer, std::function<void(const Run&)> work) {
  submit(handle.stream, cost, [buffer, work = std::move(work), function = current_function](LibraryDevice& device) {
    if (buffer) device.write({buffer, kBufferBytes});
    work({device, function});
  });
}

void wait_for(const Handle& handle) {
  demand(cudaStreamSynchronize(handle.stream) == cudaSuccess, CUSPARSE_STATUS_INTERNAL_ERROR);
}

}  // namespace lockstep::libs::sparse
