// D = finish(alpha A B + beta C), for any types and batches. All of cuBLAS's general products come here.
#pragma once

#include "cuda/libs/blas/operands.h"

namespace lockstep::libs::blas {

/// A batch of column-major matrices.
struct Operand {
  const void* data;
  cudaDataType type;
  Index stride;
  Operation operation = CUBLAS_OP_N;
  /// In elements.
  Index batch_stride = 0;
  /// The data is an array of the matrices' addresses.
  bool is_indirect = false;
};

/// What cuBLASLt does to the result, in this order.
struct Epilogue {
  enum class Activation { None, Relu, Gelu, GeluGradient };
  enum class Sum { None, OfA, OfB, OfD };

  bool adds_bias = false;
  Activation activation = Activation::None;
  /// What is summed into the bias.
  Sum sum = Sum::None;
  /// A column. With no data, neither is used.
  Operand bias{};
  /// GELU's input, which it writes and its gradient reads.
  Operand auxiliary{};
};

struct Product {
  Index m, n, k;
  Operand a, b, c, d;
  Index batch = 1;
  cudaDataType scale_type;
  cublasComputeType_t compute;
  Scalar alpha{}, beta{};
  Epilogue epilogue{};
  /// The operands may be anywhere in memory.
  bool is_unchecked = false;

  /// Whether the host can tell that the scalar is that number.
  bool is_known(const Scalar& scalar, float number) const;
  /// Refuses what cuBLAS would.
  void check() const;
  void submit(cudaStream_t stream) const;
};

/// The type of alpha and beta. Refuses types that do not go together.
cudaDataType scale_type_for(cublasComputeType_t compute, cudaDataType a, cudaDataType b, cudaDataType c);

}  // namespace lockstep::libs::blas
