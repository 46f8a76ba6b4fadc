// What cuBLAS's routines take: a handle, scalars, vectors and matrices.
#pragma once

#include <cublas_api.h>

#include <array>
#include <span>
#include <vector>

#include "cuda/libs/common/operands.h"

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomics = CUBLAS_ATOMICS_NOT_ALLOWED;
  int multiprocessors = 0;
};

namespace lockstep::libs::blas {

using Handle = cublasContext;
using Operation = cublasOperation_t;

template <class T>
T& handle_of(T* handle) {
  demand(handle != nullptr, CUBLAS_STATUS_NOT_INITIALIZED);
  return *handle;
}

inline void valid(bool condition) { demand(condition, CUBLAS_STATUS_INVALID_VALUE); }

/// OpenBLAS counts in 32 bits.
inline void check_sizes(std::initializer_list<Index> sizes) {
  for (const Index size : sizes) {
    valid(size >= 0);
    if (size > INT32_MAX) refuse_unsupported("cuBLAS with a dimension of 2^31 or more");
  }
}

struct Scalar : libs::Scalar {
  Scalar() = default;
  Scalar(const Handle& handle, const void* value, size_t bytes)
      : libs::Scalar(handle.pointer_mode == CUBLAS_POINTER_MODE_DEVICE, (valid(value != nullptr), value), bytes) {}
};

template <class T>
struct TypedScalar : Scalar {
  TypedScalar(const Handle& handle, const T* value) : Scalar(handle, value, sizeof(T)) {}
  T operator()(LibraryDevice& device) const { return *static_cast<const T*>(read(device)); }
};

/// A column-major matrix, which is rows by columns once its operation has been applied.
template <class T>
struct Matrix {
  Matrix(T* data, Index rows, Index columns, Index stride, Operation operation = CUBLAS_OP_N)
      : data(data),
        stride(stride),
        region(operation == CUBLAS_OP_N ? matrix_region(data, sizeof(T), rows, columns, stride)
                                        : matrix_region(data, sizeof(T), columns, rows, stride)) {
    check_sizes({rows, columns, stride});
    valid(operation >= CUBLAS_OP_N && operation <= CUBLAS_OP_C);
    valid(stride >= std::max<Index>(1, operation == CUBLAS_OP_N ? rows : columns));
  }

  /// Another of the same shape.
  Region at(const T* start) const { return {start, region.width, region.rows, region.pitch}; }

  T* data;
  Index stride;
  Region region;
};

}  // namespace lockstep::libs::blas
