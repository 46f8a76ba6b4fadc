// How cuBLAS refuses a bad parameter: by its number in BLAS, on stdout.
#pragma once

#include <cublas_api.h>

#include <algorithm>
#include <initializer_list>

namespace lockstep::libs::blas {

struct Parameter {
  int number;
  bool is_legal;
};

/// Refuses the first that is illegal.
void check_parameters(std::initializer_list<Parameter> parameters);

inline bool is_legal(cublasOperation_t operation) { return static_cast<unsigned>(operation) <= CUBLAS_OP_C; }
inline bool is_legal(cublasFillMode_t part) { return static_cast<unsigned>(part) <= CUBLAS_FILL_MODE_UPPER; }
inline bool is_legal(cublasDiagType_t diagonal) { return static_cast<unsigned>(diagonal) <= CUBLAS_DIAG_UNIT; }
inline bool is_legal(cublasSideMode_t side) { return static_cast<unsigned>(side) <= CUBLAS_SIDE_RIGHT; }

/// Whether a leading dimension has room for a column.
inline bool holds(int64_t stride, int64_t rows) { return stride >= std::max<int64_t>(rows, 1); }

/// For a matrix that is rows by columns once the operation has been applied.
inline bool holds(int64_t stride, int64_t rows, int64_t columns, cublasOperation_t operation) {
  return holds(stride, operation == CUBLAS_OP_N ? rows : columns);
}

}  // namespace lockstep::libs::blas
