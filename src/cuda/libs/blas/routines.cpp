// Exports the routines that lockstep/blas_functions.h lists.
#include <cublasXt.h>

#include "cuda/libs/blas/any_type.h"
#include "cuda/libs/blas/factors.h"
#include "cuda/libs/blas/general_products.h"
#include "cuda/libs/blas/matrices.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::blas;

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define ROUTINE(routine) [](Handle* handle, auto... rest) { libs::blas::routine(handle_of(handle), rest...); }
#define EXPORT(name, routine, ...) LOCKSTEP_EXPORT(cublas##name, ROUTINE(routine))
#define EXPORT_64(name, routine, ...) LOCKSTEP_EXPORT(cublas##name##_64, ROUTINE(routine))

// NOLINTBEGIN(bugprone-multi-level-implicit-pointer-conversion): an operand is a matrix or an array of their addresses.
__LOCKSTEP_BLAS_FUNCTIONS(EXPORT, int)
__LOCKSTEP_BLAS_FUNCTIONS(EXPORT_64, int64_t)
__LOCKSTEP_BLAS_PRODUCTS(EXPORT, int, H, __half)
__LOCKSTEP_BLAS_PRODUCTS(EXPORT_64, int64_t, H, __half)
// NOLINTEND(bugprone-multi-level-implicit-pointer-conversion)

struct cublasXtContext : Handle {};

namespace {

template <class T>
void gemm_anywhere(cublasXtHandle_t xt, Operation op_a, Operation op_b, Index m, Index n, Index k, const T* alpha,
                   const T* a, Index lda, const T* b, Index ldb, const T* beta, T* c, Index ldc) {
  constexpr cudaDataType kType = kTypeOf<T>;
  const Operand result = {c, kType, ldc};
  Product product = {m,      n, k,     {a, kType, lda, op_a},         {b, kType, ldb, op_b}, result,
                     result, 1, kType, __lockstep_compute_type(kType)};
  product.alpha = {handle_of(xt), alpha, sizeof(T)};
  product.beta = {*xt, beta, sizeof(T)};
  product.is_unchecked = true;
  product.check();
  if (product.is_known(product.alpha, 0)) product.k = 0;
  product.submit(nullptr);
  require_success(cudaStreamSynchronize(nullptr));
}

}  // namespace

LOCKSTEP_EXPORT(cublasXtCreate, [](auto handle) { pointee(handle) = new cublasXtContext; })
LOCKSTEP_EXPORT(cublasXtDestroy, [](auto handle) { delete &handle_of(handle); })
LOCKSTEP_EXPORT(cublasXtDeviceSelect, [](auto handle, int count, const int*) { handle_of(handle), valid(count > 0); })
LOCKSTEP_EXPORT(cublasXtSetBlockDim, [](auto handle, int size) { handle_of(handle), valid(size > 0); })
LOCKSTEP_EXPORT(cublasXtSgemm, gemm_anywhere<float>)
LOCKSTEP_EXPORT(cublasXtDgemm, gemm_anywhere<double>)
LOCKSTEP_EXPORT(cublasXtCgemm, gemm_anywhere<cuComplex>)
LOCKSTEP_EXPORT(cublasXtZgemm, gemm_anywhere<cuDoubleComplex>)
