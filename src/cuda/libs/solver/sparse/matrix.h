// A sparse matrix of the library's own, and how it gets there from the program's memory.
#pragma once

#include <cusolverSp.h>

#include <span>
#include <vector>

#include "cuda/libs/common/numbers.h"
#include "cuda/libs/common/operands.h"

struct cusolverSpContext {
  cudaStream_t stream = nullptr;
};

namespace lockstep::libs::sparse_solver {

using Values = std::vector<std::complex<double>>;
using Indices = std::vector<int>;

template <class T>
T narrowed(std::complex<double> value) {
  if constexpr (std::is_class_v<T>) {
    return T(value);
  } else {
    return static_cast<T>(value.real());
  }
}

struct Element {
  int row, column;
  std::complex<double> value{};
};

/// Indices count from 0. The entries are in any order, and those at one place add up.
struct Matrix {
  int rows = 0, columns = 0;
  bool is_complex = false;
  std::vector<Element> entries{};
};

/// Row i of the result is row `rows[i]` of the matrix, and likewise its columns.
Matrix permuted(Matrix matrix, const Indices& rows, const Indices& columns);
Values gathered(const Values& values, const Indices& order);
Values scattered(const Values& values, const Indices& order);

/// The host's memory, or the device's as a stream finds it. Each transfer waits for that stream.
class Memory {
 public:
  Memory(bool is_on_host, cudaStream_t stream) : is_on_host_(is_on_host), stream_(stream) {}
  Memory(bool is_on_host, const cusolverSpContext* handle);

  Indices read(const int* from, size_t count) const;
  Values read(cudaDataType type, const void* from, size_t count) const;
  Indices read_permutation(const int* from, int count) const;
  void write(int* to, const Indices& indices) const;
  void write(cudaDataType type, void* to, const Values& values) const;

  /// Of compressed rows. Its values are 0.
  Matrix read_pattern(int rows, int columns, int count, int base, const int* offsets, const int* indices) const;
  Matrix with_values(Matrix pattern, cudaDataType type, const void* values) const;
  /// Sorts the entries, and writes all but their values.
  void write_pattern(Matrix& matrix, int base, int* offsets, int* indices) const;

 private:
  void copy(void* to, const void* from, size_t bytes, bool writes) const;

  bool is_on_host_;
  cudaStream_t stream_;
};

Values values_of(const Matrix& matrix);

/// Refuses any but a general matrix.
int base_of(cusparseMatDescr_t description);

}  // namespace lockstep::libs::sparse_solver
