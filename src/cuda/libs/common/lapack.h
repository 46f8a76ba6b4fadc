// Calls LAPACK for a type that is known at run time. It is part of the OpenBLAS in cuBLAS's library.
#pragma once

#include <cublas_api.h>

#include <algorithm>
#include <vector>

#include "cuda/libs/common/numbers.h"
#include "cuda/libs/common/operands.h"

/// X(name for real numbers, name for complex ones).
#define LOCKSTEP_LAPACK_ROUTINES(X) \
  X(gemm, gemm)                     \
  X(symm, hemm)                     \
  X(trmm, trmm)                     \
  X(trsm, trsm)                     \
  X(lacpy, lacpy)                   \
  X(getrf, getrf)                   \
  X(getrs, getrs)                   \
  X(potrf, potrf)                   \
  X(potrs, potrs)                   \
  X(potri, potri)                   \
  X(trtri, trtri)                   \
  X(geqrf, geqrf)                   \
  X(ormqr, unmqr)                   \
  X(orgqr, ungqr)                   \
  X(syevd, heevd)                   \
  X(sygvd, hegvd)                   \
  X(gesvd, gesvd)                   \
  X(gesdd, gesdd)

namespace lockstep::libs {

#define LOCKSTEP_LAPACK_ENUMERATOR(real, complex) real,
enum class Lapack : uint8_t { LOCKSTEP_LAPACK_ROUTINES(LOCKSTEP_LAPACK_ENUMERATOR) };

}  // namespace lockstep::libs

/// No name of LAPACK's is exported, as the program may bring its own.
LOCKSTEP_API void* __cudaLockstepFindLapack(lockstep::libs::Lapack routine, cudaDataType type);

namespace lockstep::libs {

/// Fortran takes everything by address.
class FortranArgument {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  FortranArgument(const void* address) : address_(address) {}
  FortranArgument(Index number) : value_(static_cast<int>(number)) {}
  FortranArgument(int number) : value_(number) {}
  FortranArgument(char letter) : value_(letter) {}
  FortranArgument(cublasOperation_t operation) : value_("NTC"[operation]) {}
  FortranArgument(cublasFillMode_t part) : value_("LU"[part]) {}
  FortranArgument(cublasDiagType_t diagonal) : value_("NU"[diagonal]) {}
  FortranArgument(cublasSideMode_t side) : value_("LR"[side]) {}
  // NOLINTEND(google-explicit-constructor)

  const void* address() const { return address_ ? address_ : &value_; }

 private:
  const void* address_ = nullptr;
  /// A letter is its first byte.
  int value_ = 0;
};

/// Adds the argument `info`, and returns that. BLAS ignores it.
int lapack(Lapack routine, cudaDataType type, std::initializer_list<FortranArgument> arguments);

/// Room for so many elements of any type.
using Scratch = std::vector<std::complex<double>>;
inline Scratch scratch_for(cudaDataType type, Index count) {
  return Scratch(1 + count * size_of(type) / sizeof(Scratch::value_type));
}

/// Calls a routine to ask for the size of its workspace, and then with one.
int with_workspace(cudaDataType type, const std::function<int(void* work, Index size)>& routine);

/// A real number as an element of the type.
std::complex<double> constant(cudaDataType type, double value);

/// A column-major matrix.
struct Block {
  std::byte* at(Index row, Index column) const {
    return static_cast<std::byte*>(const_cast<void*>(data)) + (column * stride + row) * size_of(type);
  }
  Block part(Index row, Index column, Index height, Index width) const {
    return {type, at(row, column), height, width, stride};
  }
  /// Another of a batch, so many elements further on.
  Block moved(Index distance) const { return part(distance, 0, rows, columns); }
  Block of(const void* start) const { return {type, start, rows, columns, stride}; }
  Region region() const { return matrix_region(data, size_of(type), rows, columns, stride); }
  bool is_empty() const { return rows == 0 || columns == 0; }
  std::complex<double> get(Index row, Index column) const;
  void set(Index row, Index column, std::complex<double> value) const;
  void fill(double value) const;

  cudaDataType type;
  const void* data;
  Index rows, columns, stride;
};

/// Overwrites C with op(Q) C or C op(Q), where Q is given by reflections as geqrf leaves them.
void apply_reflections(cublasSideMode_t side, cublasOperation_t operation, const Block& reflections, const void* tau,
                       const Block& c);
void factor_qr(const Block& a, void* tau);

}  // namespace lockstep::libs
