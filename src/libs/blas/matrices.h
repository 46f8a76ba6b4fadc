// The routines of level 3, and the batched solvers.
#pragma once

#include <algorithm>
#include <span>

#include "libs/blas/product.h"
#include "libs/blas/vectors.h"

namespace lockstep::libs::blas {

inline Product product_of(Handle& handle, Index m, Index n, Index k, const void* alpha, const Operand& a,
                          const Operand& b, const void* beta, const Operand& c, Index batch, cudaDataType scale) {
  return {m, n, k, a, b, c, c, batch, scale, {handle, alpha, bytes_of(scale)}, {handle, beta, bytes_of(scale)}, {}};
}

inline void gemm_strided_ex(Handle& handle, Operation op_a, Operation op_b, Index m, Index n, Index k,
                            const void* alpha, const void* a, cudaDataType a_type, Index lda, Index a_step,
                            const void* b, cudaDataType b_type, Index ldb, Index b_step, const void* beta, void* c,
                            cudaDataType c_type, Index ldc, Index c_step, Index batch, cublasComputeType_t compute,
                            cublasGemmAlgo_t) {
  product_of(handle, m, n, k, alpha, {a, a_type, lda, op_a, a_step}, {b, b_type, ldb, op_b, b_step}, beta,
             {c, c_type, ldc, CUBLAS_OP_N, c_step}, batch, scale_type_for(compute, a_type, b_type, c_type))
      .submit(handle.stream);
}

inline void gemm_batched_ex(Handle& handle, Operation op_a, Operation op_b, Index m, Index n, Index k,
                            const void* alpha, const void* a, cudaDataType a_type, Index lda, const void* b,
                            cudaDataType b_type, Index ldb, const void* beta, const void* c, cudaDataType c_type,
                            Index ldc, Index batch, cublasComputeType_t compute, cublasGemmAlgo_t) {
  product_of(handle, m, n, k, alpha, {a, a_type, lda, op_a, 0, true}, {b, b_type, ldb, op_b, 0, true}, beta,
             {c, c_type, ldc, CUBLAS_OP_N, 0, true}, batch, scale_type_for(compute, a_type, b_type, c_type))
      .submit(handle.stream);
}

inline void gemm_ex(Handle& handle, Operation op_a, Operation op_b, Index m, Index n, Index k, const void* alpha,
                    const void* a, cudaDataType a_type, Index lda, const void* b, cudaDataType b_type, Index ldb,
                    const void* beta, void* c, cudaDataType c_type, Index ldc, cublasComputeType_t compute,
                    cublasGemmAlgo_t algorithm) {
  gemm_strided_ex(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, 0, b, b_type, ldb, 0, beta, c, c_type, ldc, 0, 1,
                  compute, algorithm);
}

void sgemm_ex(Handle& handle, auto... rest) { gemm_ex(handle, rest..., CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT); }

template <class T>
void gemm_strided(Handle& handle, Operation op_a, Operation op_b, Index m, Index n, Index k, const T* alpha, const T* a,
                  Index lda, Index a_step, const T* b, Index ldb, Index b_step, const T* beta, T* c, Index ldc,
                  Index c_step, Index batch) {
  constexpr cudaDataType kType = kTypeOf<T>;
  gemm_strided_ex(handle, op_a, op_b, m, n, k, alpha, a, kType, lda, a_step, b, kType, ldb, b_step, beta, c, kType, ldc,
                  c_step, batch, __lockstep_compute_type(kType), CUBLAS_GEMM_DEFAULT);
}

template <class T>
void gemm_batched(Handle& handle, Operation op_a, Operation op_b, Index m, Index n, Index k, const T* alpha,
                  const void* a, Index lda, const void* b, Index ldb, const T* beta, const void* c, Index ldc,
                  Index batch) {
  constexpr cudaDataType kType = kTypeOf<T>;
  gemm_batched_ex(handle, op_a, op_b, m, n, k, alpha, a, kType, lda, b, kType, ldb, beta, c, kType, ldc, batch,
                  __lockstep_compute_type(kType), CUBLAS_GEMM_DEFAULT);
}

template <class T>
void gemm(Handle& handle, Operation op_a, Operation op_b, Index m, Index n, Index k, const T* alpha, const T* a,
          Index lda, const T* b, Index ldb, const T* beta, T* c, Index ldc) {
  gemm_strided(handle, op_a, op_b, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1);
}

inline Index order_on(cublasSideMode_t side, Index m, Index n) {
  valid(side <= CUBLAS_SIDE_RIGHT);
  return side == CUBLAS_SIDE_LEFT ? m : n;
}

template <class T>
void symm(Handle& handle, cublasSideMode_t side, cublasFillMode_t part, Index m, Index n, const T* scale, const T* a,
          Index lda, const T* b, Index ldb, const T* c_scale, T* c, Index ldc) {
  const Index order = order_on(side, m, n);
  const Matrix left(a, order, order, lda), right(b, m, n, ldb);
  const Matrix result(c, m, n, ldc);
  check_triangle(part);
  submit(handle.stream, 1.0 * m * n * order,
         [=, alpha = TypedScalar(handle, scale), beta = TypedScalar(handle, c_scale)](LibraryDevice& device) {
           read_triangle(device, part, order, left.data, lda);
           device.read(right.region);
           update(device, result.region, !is_zero(beta(device)));
           call(FOR_T(symm), side, part, m, n, alpha(device), a, lda, b, ldb, beta(device), c, ldc);
         });
}

template <class T>
void syrk(Handle& handle, cublasFillMode_t part, Operation operation, Index n, Index k, const T* scale, const T* a,
          Index lda, const T* c_scale, T* c, Index ldc) {
  const Matrix factor(a, n, k, lda, operation);
  const Matrix result(c, n, n, ldc);
  check_triangle(part);
  submit(handle.stream, 1.0 * n * n * k,
         [=, alpha = TypedScalar(handle, scale), beta = TypedScalar(handle, c_scale)](LibraryDevice& device) {
           device.read(factor.region);
           if (!is_zero(beta(device))) read_triangle(device, part, n, c, ldc);
           device.write(result.region);
           call(FOR_T(syrk), part, std::min(operation, CUBLAS_OP_T), n, k, alpha(device), a, lda, beta(device), c, ldc);
         });
}

/// A batch's addresses, which are themselves in device memory.
template <class T>
std::span<T* const> read_batch(LibraryDevice& device, T* const* addresses, Index count) {
  device.read({static_cast<const void*>(addresses), sizeof(void*) * count});
  return {addresses, static_cast<size_t>(count)};
}

/// `locate` gives the addresses of the triangles and of the right-hand sides.
template <class T, class Locate>
void solve(Handle& handle, cublasSideMode_t side, cublasFillMode_t part, Operation operation, cublasDiagType_t diagonal,
           Index m, Index n, const T* scale, Index lda, Index ldb, Index batch, Locate locate) {
  const Index order = order_on(side, m, n);
  const Matrix<T> triangle(nullptr, order, order, lda), sides(nullptr, m, n, ldb);
  check_triangle(part, operation, diagonal);
  check_sizes({batch});
  submit(handle.stream, 1.0 * batch * m * n * order, [=, alpha = TypedScalar(handle, scale)](LibraryDevice& device) {
    const auto [a, b] = locate(device);
    for (Index item = 0; item < batch; ++item) {
      read_triangle(device, part, order, a[item], triangle.stride, diagonal);
      update(device, sides.at(b[item]));
    }
    device.for_each(batch, [&, factor = alpha(device)](size_t item) {
      call(FOR_T(trsm), side, part, operation, diagonal, m, n, factor, a[item], lda, b[item], ldb);
    });
  });
}

template <class T>
void trsm(Handle& handle, cublasSideMode_t side, cublasFillMode_t part, Operation operation, cublasDiagType_t diagonal,
          Index m, Index n, const T* alpha, const T* a, Index lda, T* b, Index ldb) {
  solve(handle, side, part, operation, diagonal, m, n, alpha, lda, ldb, 1,
        [=](LibraryDevice&) { return std::pair(std::array{a}, std::array{b}); });
}

template <class T>
void trsm_batched(Handle& handle, cublasSideMode_t side, cublasFillMode_t part, Operation operation,
                  cublasDiagType_t diagonal, Index m, Index n, const T* alpha, const T* const* a, Index lda,
                  T* const* b, Index ldb, Index batch) {
  solve(handle, side, part, operation, diagonal, m, n, alpha, lda, ldb, batch,
        [=](LibraryDevice& device) { return std::pair(read_batch(device, a, batch), read_batch(device, b, batch)); });
}

// BLAS has nothing like the next two.

template <class T>
void geam(Handle& handle, Operation op_a, Operation op_b, Index m, Index n, const T* a_scale, const T* a, Index lda,
          const T* b_scale, const T* b, Index ldb, T* c, Index ldc) {
  const Matrix left(a, m, n, lda, op_a), right(b, m, n, ldb, op_b);
  const Matrix result(c, m, n, ldc);
  valid((c != a || (op_a == CUBLAS_OP_N && lda == ldc)) && (c != b || (op_b == CUBLAS_OP_N && ldb == ldc)));
  submit(handle.stream, 4.0 * m * n,
         [=, alpha = TypedScalar(handle, a_scale), beta = TypedScalar(handle, b_scale)](LibraryDevice& device) {
           const auto term = [&](const Matrix<const T>& matrix, Operation operation, T scale) {
             if (!is_zero(scale)) device.read(matrix.region);
             return [=](Index row, Index column) {
               if (is_zero(scale)) return Number<T>();
               auto value = std::bit_cast<Number<T>>(
                   matrix.data[operation == CUBLAS_OP_N ? column * matrix.stride + row : row * matrix.stride + column]);
               if constexpr (kIsComplex<T>) value = operation == CUBLAS_OP_C ? std::conj(value) : value;
               return std::bit_cast<Number<T>>(scale) * value;
             };
           };
           const auto first = term(left, op_a, alpha(device)), second = term(right, op_b, beta(device));
           device.write(result.region);
           constexpr Index kBand = 16;
           device.for_each((n + kBand - 1) / kBand, [&](Index band) {
             for (Index row = 0; row < m; ++row) {
               for (Index column = band * kBand; column < std::min(n, (band + 1) * kBand); ++column)
                 c[column * ldc + row] = std::bit_cast<T>(first(row, column) + second(row, column));
             }
           });
         });
}

template <class T>
void dgmm(Handle& handle, cublasSideMode_t side, Index m, Index n, const T* a, Index lda, const T* x, Index step, T* c,
          Index ldc) {
  const Index length = order_on(side, m, n);
  const Matrix input(a, m, n, lda);
  const Matrix result(c, m, n, ldc);
  submit(handle.stream, 1.0 * m * n, [=](LibraryDevice& device) {
    device.read(input.region);
    device.read(vector_region(x, length, step));
    device.write(result.region);
    const T* const first = step < 0 ? x - (length - 1) * step : x;
    for (Index column = 0; column < n; ++column) {
      for (Index row = 0; row < m; ++row) {
        const T factor = first[(side == CUBLAS_SIDE_LEFT ? row : column) * step];
        c[column * ldc + row] =
            std::bit_cast<T>(std::bit_cast<Number<T>>(a[column * lda + row]) * std::bit_cast<Number<T>>(factor));
      }
    }
  });
}

/// Gaussian elimination with no exchange of rows, which LAPACK does not offer. Returns where a pivot is 0, from 1.
template <class T>
int factorize_in_order(Index n, T* a, Index lda) {
  for (Index step = 0; step < n; ++step) {
    T* const pivot = a + step * (lda + 1);
    if (is_zero(*pivot)) return step + 1;
    const Index rest = n - step - 1;
    call(FOR_T(scal), rest, Number<T>(1) / std::bit_cast<Number<T>>(*pivot), pivot + 1, 1);
    call(pick<T>(sger_, dger_, cgeru_, zgeru_), rest, rest, Number<T>(-1), pivot + 1, 1, pivot + lda, lda,
         pivot + lda + 1, lda);
  }
  return 0;
}

template <class T>
void getrf_batched(Handle& handle, Index n, T* const* a, Index lda, int* pivots, int* info, Index batch) {
  const Matrix<T> shape(nullptr, n, n, lda);
  check_sizes({batch});
  submit(handle.stream, 1.0 * batch * n * n * n, [=](LibraryDevice& device) {
    for (const T* matrix : read_batch(device, a, batch)) update(device, shape.at(matrix));
    if (pivots) device.write(vector_region(pivots, n * batch, 1));
    if (info) device.write(vector_region(info, batch, 1));
    device.for_each(batch, [&](size_t item) {
      int status = pivots ? 0 : factorize_in_order(n, a[item], lda);
      if (pivots) call(FOR_T(getrf), n, n, a[item], lda, pivots + item * n, &status);
      if (info) info[item] = status;
    });
  });
}

/// Solves for B, or for the identity if there is an `info` to say which matrices are singular.
template <class T>
void solve_factorized(Handle& handle, Operation operation, Index n, Index sides, const T* const* a, Index lda,
                      const int* pivots, T* const* b, Index ldb, int* info, Index batch) {
  const Matrix<const T> factors(nullptr, n, n, lda, operation), result(nullptr, n, sides, ldb);
  check_sizes({batch});
  submit(handle.stream, 1.0 * batch * n * n * sides, [=](LibraryDevice& device) {
    for (const T* matrix : read_batch(device, a, batch)) device.read(factors.at(matrix));
    for (const T* matrix : read_batch(device, b, batch)) update(device, result.at(matrix), info == nullptr);
    if (pivots) device.read(vector_region(pivots, n * batch, 1));
    if (info) device.write(vector_region(info, batch, 1));
    device.for_each(batch, [&](size_t item) {
      std::vector<int> exchanges(n);
      if (info) info[item] = 0;
      for (Index row = n - 1; row >= 0; --row) {
        exchanges[row] = pivots ? std::clamp<int>(pivots[item * n + row], 1, n) : row + 1;
        if (!info) continue;
        if (is_zero(a[item][row * (lda + 1)])) info[item] = row + 1;
        std::fill_n(b[item] + row * ldb, n, T());
        b[item][row * (ldb + 1)] = std::bit_cast<T>(Number<T>(1));
      }
      int status = 0;
      call(FOR_T(getrs), operation, n, sides, a[item], lda, exchanges.data(), b[item], ldb, &status);
    });
  });
}

template <class T>
void getrs_batched(Handle& handle, Operation operation, Index n, Index sides, const T* const* a, Index lda,
                   const int* pivots, T* const* b, Index ldb, int* info_on_host, Index batch) {
  pointee(info_on_host) = 0;
  solve_factorized(handle, operation, n, sides, a, lda, pivots, b, ldb, nullptr, batch);
}

template <class T>
void getri_batched(Handle& handle, Index n, const T* const* a, Index lda, const int* pivots, T* const* c, Index ldc,
                   int* info, Index batch) {
  solve_factorized(handle, CUBLAS_OP_N, n, n, a, lda, pivots, c, ldc, &pointee(info), batch);
}

}  // namespace lockstep::libs::blas
