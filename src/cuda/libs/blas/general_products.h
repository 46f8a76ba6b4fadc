// The many forms of gemm.
#pragma once

#include "cuda/libs/blas/elements.h"
#include "cuda/libs/blas/parameters.h"
#include "cuda/libs/blas/product.h"

namespace lockstep::libs::blas {

/// The numbers by which a form's messages name its parameters. The Ex forms have none for the batch's size.
struct Numbering {
  int lda, ldb, ldc, batch = 0;
};

inline constexpr Numbering kTyped = {8, 10, 13, 14}, kEx = {9, 12, 16}, kStridedEx = {9, 13, 18};

/// The math mode lets a product of floats use tensor cores.
inline cublasComputeType_t in_math_mode(const Handle& handle, cublasComputeType_t compute, cudaDataType type) {
  const unsigned mode = handle.math & CUBLAS_TF32_TENSOR_OP_MATH;
  const bool is_fast = mode == CUBLAS_TF32_TENSOR_OP_MATH || (mode == CUBLAS_TENSOR_OP_MATH && type == CUDA_R_32F);
  return compute == CUBLAS_COMPUTE_32F && is_fast ? CUBLAS_COMPUTE_32F_FAST_TF32 : compute;
}

inline bool is_legal(cublasGemmAlgo_t algorithm) {
  return (algorithm >= CUBLAS_GEMM_DEFAULT && algorithm <= CUBLAS_GEMM_ALGO23) || algorithm == CUBLAS_GEMM_AUTOTUNE ||
         (algorithm >= CUBLAS_GEMM_DEFAULT_TENSOR_OP && algorithm <= CUBLAS_GEMM_ALGO15_TENSOR_OP);
}

inline void general_product(Handle& handle, Numbering numbers, Index m, Index n, Index k, const void* alpha,
                            const Operand& a, const Operand& b, const void* beta, const Operand& c, Index batch,
                            cublasComputeType_t compute, cublasGemmAlgo_t algorithm = CUBLAS_GEMM_DEFAULT) {
  const cudaDataType scale = scale_type_for(compute, a.type, b.type, c.type);
  check_parameters({{1, is_legal(a.operation)},
                    {2, is_legal(b.operation)},
                    {3, m >= 0},
                    {4, n >= 0},
                    {5, k >= 0},
                    {numbers.lda, holds(a.stride, m, k, a.operation)},
                    {numbers.ldb, holds(b.stride, k, n, b.operation)},
                    {numbers.ldc, holds(c.stride, m)},
                    {numbers.batch, batch >= 0 || numbers.batch == 0},
                    {18, is_legal(algorithm)}});
  demand(batch >= 0, CUBLAS_STATUS_EXECUTION_FAILED);
  if (m == 0 || n == 0 || batch == 0) return;
  Product product = {m, n, k, a, b, c, c, batch, scale, in_math_mode(handle, compute, a.type)};
  product.alpha = {handle, alpha, bytes_of(scale)};
  product.beta = {handle, beta, bytes_of(scale)};
  // Only the host looks for an alpha of 0. A kernel multiplies by it, and so a NaN gets through.
  if (k == 0 || (!a.is_indirect && product.is_known(product.alpha, 0))) {
    if (product.is_known(product.beta, 1)) return;
    product.k = 0;
    product.a.is_indirect = product.b.is_indirect = false;
  }
  valid(c.data && (product.k == 0 || (a.data && b.data)));
  product.submit(handle.stream);
}

inline void gemm_strided_ex(Handle& handle, Operation op_a, Operation op_b, Index m, Index n, Index k,
                            const void* alpha, const void* a, cudaDataType a_type, Index lda, Index a_step,
                            const void* b, cudaDataType b_type, Index ldb, Index b_step, const void* beta, void* c,
                            cudaDataType c_type, Index ldc, Index c_step, Index batch, cublasComputeType_t compute,
                            cublasGemmAlgo_t algorithm) {
  general_product(handle, kStridedEx, m, n, k, alpha, {a, a_type, lda, op_a, a_step}, {b, b_type, ldb, op_b, b_step},
                  beta, {c, c_type, ldc, CUBLAS_OP_N, c_step}, batch, compute, algorithm);
}

inline void gemm_batched_ex(Handle& handle, Operation op_a, Operation op_b, Index m, Index n, Index k,
                            const void* alpha, const void* a, cudaDataType a_type, Index lda, const void* b,
                            cudaDataType b_type, Index ldb, const void* beta, const void* c, cudaDataType c_type,
                            Index ldc, Index batch, cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
  general_product(handle, kEx, m, n, k, alpha, {a, a_type, lda, op_a, 0, true}, {b, b_type, ldb, op_b, 0, true}, beta,
                  {c, c_type, ldc, CUBLAS_OP_N, 0, true}, batch, compute, algorithm);
}

inline void gemm_ex(Handle& handle, Operation op_a, Operation op_b, Index m, Index n, Index k, const void* alpha,
                    const void* a, cudaDataType a_type, Index lda, const void* b, cudaDataType b_type, Index ldb,
                    const void* beta, void* c, cudaDataType c_type, Index ldc, cublasComputeType_t compute,
                    cublasGemmAlgo_t algorithm) {
  general_product(handle, kEx, m, n, k, alpha, {a, a_type, lda, op_a}, {b, b_type, ldb, op_b}, beta, {c, c_type, ldc},
                  1, compute, algorithm);
}

inline void sgemm_ex(Handle& handle, Operation op_a, Operation op_b, Index m, Index n, Index k, const float* alpha,
                     const void* a, cudaDataType a_type, Index lda, const void* b, cudaDataType b_type, Index ldb,
                     const float* beta, void* c, cudaDataType c_type, Index ldc) {
  general_product(handle, kTyped, m, n, k, alpha, {a, a_type, lda, op_a}, {b, b_type, ldb, op_b}, beta,
                  {c, c_type, ldc}, 1, CUBLAS_COMPUTE_32F);
}

template <class T>
void gemm_strided(Handle& handle, Operation op_a, Operation op_b, Index m, Index n, Index k, const T* alpha, const T* a,
                  Index lda, Index a_step, const T* b, Index ldb, Index b_step, const T* beta, T* c, Index ldc,
                  Index c_step, Index batch) {
  constexpr cudaDataType kType = kTypeOf<T>;
  general_product(handle, kTyped, m, n, k, alpha, {a, kType, lda, op_a, a_step}, {b, kType, ldb, op_b, b_step}, beta,
                  {c, kType, ldc, CUBLAS_OP_N, c_step}, batch, __lockstep_compute_type(kType));
}

template <class T>
void gemm_batched(Handle& handle, Operation op_a, Operation op_b, Index m, Index n, Index k, const T* alpha,
                  const void* a, Index lda, const void* b, Index ldb, const T* beta, const void* c, Index ldc,
                  Index batch) {
  constexpr cudaDataType kType = kTypeOf<T>;
  general_product(handle, kTyped, m, n, k, alpha, {a, kType, lda, op_a, 0, true}, {b, kType, ldb, op_b, 0, true}, beta,
                  {c, kType, ldc, CUBLAS_OP_N, 0, true}, batch, __lockstep_compute_type(kType));
}

/// All but the matrices' addresses are on the host.
template <class T, class I>
void gemm_grouped(Handle& handle, const Operation* op_a, const Operation* op_b, const I* m, const I* n, const I* k,
                  const T* alpha, const T* const* a, const I* lda, const T* const* b, const I* ldb, const T* beta,
                  T* const* c, const I* ldc, Index groups, const I* sizes) {
  demand(handle.pointer_mode == CUBLAS_POINTER_MODE_HOST, CUBLAS_STATUS_NOT_SUPPORTED);
  valid(groups == 0 || (groups > 0 && op_a && op_b && m && n && k && alpha && lda && ldb && beta && ldc && sizes));
  for (Index at = 0, first = 0; at < groups; first += sizes[at++])
    gemm_batched(handle, op_a[at], op_b[at], m[at], n[at], k[at], alpha + at, static_cast<const void*>(a + first),
                 lda[at], static_cast<const void*>(b + first), ldb[at], beta + at, static_cast<const void*>(c + first),
                 ldc[at], sizes[at]);
}

template <class T>
void gemm(Handle& handle, Operation op_a, Operation op_b, Index m, Index n, Index k, const T* alpha, const T* a,
          Index lda, const T* b, Index ldb, const T* beta, T* c, Index ldc) {
  gemm_strided(handle, op_a, op_b, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1);
}

}  // namespace lockstep::libs::blas
