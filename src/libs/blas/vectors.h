// The routines of level 1 and 2.
#pragma once

#include "libs/blas/elements.h"
#include "libs/blas/openblas.h"
#include "libs/blas/operands.h"

namespace lockstep::libs::blas {

/// Gives 0 for no elements, or for a step that is not positive.
template <class T, class Result, class Routine>
void reduce(Handle& handle, Index n, const T* x, Index step, Result* result, Routine routine) {
  check_sizes({std::abs(n), std::abs(step)});
  give_result(handle, result, n, [=](LibraryDevice& device) -> Result {
    if (n <= 0 || step <= 0) return 0;
    device.read(vector_region(x, n, step));
    return call(routine, n, x, step);
  });
}

template <class T>
void amax(Handle& handle, Index n, const T* x, Index step, auto* result) {
  reduce(handle, n, x, step, result, pick<T>(isamax_, idamax_, icamax_, izamax_));
}

template <class T>
void amin(Handle& handle, Index n, const T* x, Index step, auto* result) {
  reduce(handle, n, x, step, result, pick<T>(isamin_, idamin_, icamin_, izamin_));
}

template <class T>
void asum(Handle& handle, Index n, const T* x, Index step, Real<T>* result) {
  reduce(handle, n, x, step, result, pick<T>(sasum_, dasum_, scasum_, dzasum_));
}

template <class T>
void nrm2(Handle& handle, Index n, const T* x, Index step, Real<T>* result) {
  reduce(handle, n, x, step, result, pick<T>(snrm2_, dnrm2_, scnrm2_, dznrm2_));
}

template <class T, class Routine>
void dot(Handle& handle, Index n, const T* x, Index x_step, const T* y, Index y_step, T* result, Routine routine) {
  check_sizes({std::abs(n), std::abs(x_step), std::abs(y_step)});
  give_result(handle, result, n, [=](LibraryDevice& device) {
    if (n <= 0) return T();
    device.read(vector_region(x, n, x_step));
    device.read(vector_region(y, n, y_step));
    return std::bit_cast<T>(call(routine, n, x, x_step, y, y_step));
  });
}

template <class T>
void dotu(Handle& handle, Index n, const T* x, Index x_step, const T* y, Index y_step, T* result) {
  dot(handle, n, x, x_step, y, y_step, result, pick<T>(sdot_, ddot_, cdotu_, zdotu_));
}

template <class T>
void dotc(Handle& handle, Index n, const T* x, Index x_step, const T* y, Index y_step, T* result) {
  dot(handle, n, x, x_step, y, y_step, result, pick<T>(sdot_, ddot_, cdotc_, zdotc_));
}

inline void dot_ex(Handle& handle, Index n, const void* x, cudaDataType type, Index x_step, const void* y,
                   cudaDataType y_type, Index y_step, void* result, cudaDataType result_type,
                   cudaDataType /*execution*/) {
  demand(y_type == type && result_type == type, CUBLAS_STATUS_NOT_SUPPORTED);
  with_element(type, [&]<class T>(T) {
    const T *const left = static_cast<const T*>(x), *const right = static_cast<const T*>(y);
    if constexpr (kIsNative<T>) {
      dotu(handle, n, left, x_step, right, y_step, static_cast<T*>(result));
    } else {
      check_sizes({std::abs(n), std::abs(x_step), std::abs(y_step)});
      give_result(handle, static_cast<T*>(result), n, [=, count = std::max<Index>(n, 0)](LibraryDevice& device) {
        const auto widened = [&](const T* data, Index step) {
          device.read(vector_region(data, count, step));
          std::vector<float> values(count);
          for (Index at = 0; at < count; ++at)
            values[step < 0 ? count - 1 - at : at] = convert<float>(data[at * std::abs(step)]);
          return values;
        };
        return convert<T>(call(sdot_, count, widened(left, x_step).data(), 1, widened(right, y_step).data(), 1));
      });
    }
  });
}

/// For a routine that changes y, and perhaps x.
template <class X, class T>
void on_vectors(Handle& handle, Index n, X* x, Index x_step, T* y, Index y_step, bool reads_y,
                std::function<void(LibraryDevice&)> run) {
  check_sizes({std::abs(n), std::abs(x_step), std::abs(y_step)});
  if (n <= 0) return;
  submit(handle.stream, n, [=, run = std::move(run)](LibraryDevice& device) {
    device.read(vector_region(x, n, x_step));
    if (!std::is_const_v<X>) device.write(vector_region(x, n, x_step));
    update(device, vector_region(y, n, y_step), reads_y);
    run(device);
  });
}

template <class T>
void axpy(Handle& handle, Index n, const T* scale, const T* x, Index x_step, T* y, Index y_step) {
  on_vectors(handle, n, x, x_step, y, y_step, true, [=, alpha = TypedScalar(handle, scale)](LibraryDevice& device) {
    call(FOR_T(axpy), n, alpha(device), x, x_step, y, y_step);
  });
}

template <class T>
void copy(Handle& handle, Index n, const T* x, Index x_step, T* y, Index y_step) {
  on_vectors(handle, n, x, x_step, y, y_step, false,
             [=](LibraryDevice&) { call(FOR_T(copy), n, x, x_step, y, y_step); });
}

template <class T>
void swap(Handle& handle, Index n, T* x, Index x_step, T* y, Index y_step) {
  on_vectors(handle, n, x, x_step, y, y_step, true,
             [=](LibraryDevice&) { call(FOR_T(swap), n, x, x_step, y, y_step); });
}

template <class T>
void rot(Handle& handle, Index n, T* x, Index x_step, T* y, Index y_step, const T* cosine, const T* sine) {
  on_vectors(handle, n, x, x_step, y, y_step, true,
             [=, c = TypedScalar(handle, cosine), s = TypedScalar(handle, sine)](LibraryDevice& device) {
               call(pick<T>(srot_, drot_, nullptr, nullptr), n, x, x_step, y, y_step, c(device), s(device));
             });
}

template <class Factor, class T>
void scal(Handle& handle, Index n, const Factor* scale, T* x, Index step) {
  if (step <= 0) return;
  on_vectors(handle, n, x, step, x, step, true, [=, alpha = TypedScalar(handle, scale)](LibraryDevice& device) {
    call(kIsComplex<Factor> ? FOR_T(scal) : pick<T>(sscal_, dscal_, csscal_, zdscal_), n, alpha(device), x, step);
  });
}

/// OpenBLAS refuses a step of 0, which cuBLAS takes as one element repeated.
template <class T>
struct Repeated {
  Repeated(LibraryDevice& device, const T* x, Index count, Index x_step) : data(x), step(x_step) {
    device.read(vector_region(x, count, step));
    if (step != 0) return;
    copies.assign(count, *x);
    data = copies.data();
    step = 1;
  }

  const T* data;
  Index step;
  std::vector<T> copies;
};

template <class T>
void gemv(Handle& handle, Operation operation, Index m, Index n, const T* scale, const T* a, Index stride, const T* x,
          Index x_step, const T* y_scale, T* y, Index y_step) {
  const Matrix matrix(a, m, n, stride);
  valid(operation <= CUBLAS_OP_C && y_step != 0);
  if (m == 0 || n == 0) return;
  const bool is_plain = operation == CUBLAS_OP_N;
  submit(handle.stream, 1.0 * m * n,
         [=, alpha = TypedScalar(handle, scale), beta = TypedScalar(handle, y_scale)](LibraryDevice& device) {
           device.read(matrix.region);
           const Repeated input(device, x, is_plain ? n : m, x_step);
           update(device, vector_region(y, is_plain ? m : n, y_step), !is_zero(beta(device)));
           call(FOR_T(gemv), operation, m, n, alpha(device), a, stride, input.data, input.step, beta(device), y,
                y_step);
         });
}

/// Reads the triangle that is used, a column at a time.
template <class T>
void read_triangle(LibraryDevice& device, cublasFillMode_t part, Index n, const T* a, Index stride,
                   cublasDiagType_t diagonal = CUBLAS_DIAG_NON_UNIT) {
  const Index skipped = diagonal == CUBLAS_DIAG_UNIT;
  for (Index column = 0; column < n; ++column) {
    const bool is_lower = part == CUBLAS_FILL_MODE_LOWER;
    device.read(vector_region(a + column * stride + (is_lower ? column + skipped : 0),
                              (is_lower ? n - column : column + 1) - skipped, 1));
  }
}

inline void check_triangle(cublasFillMode_t part, Operation operation = CUBLAS_OP_N, cublasDiagType_t diagonal = {}) {
  valid(part <= CUBLAS_FILL_MODE_UPPER && operation <= CUBLAS_OP_C && diagonal <= CUBLAS_DIAG_UNIT);
}

template <class T>
void symv(Handle& handle, cublasFillMode_t part, Index n, const T* scale, const T* a, Index stride, const T* x,
          Index x_step, const T* y_scale, T* y, Index y_step) {
  const Matrix matrix(a, n, n, stride);
  check_triangle(part);
  valid(x_step != 0 && y_step != 0);
  submit(handle.stream, 1.0 * n * n,
         [=, alpha = TypedScalar(handle, scale), beta = TypedScalar(handle, y_scale)](LibraryDevice& device) {
           read_triangle(device, part, n, matrix.data, stride);
           device.read(vector_region(x, n, x_step));
           update(device, vector_region(y, n, y_step), !is_zero(beta(device)));
           call(pick<T>(ssymv_, dsymv_, nullptr, nullptr), part, n, alpha(device), a, stride, x, x_step, beta(device),
                y, y_step);
         });
}

template <class T, class Routine>
void triangular(Routine routine, Handle& handle, cublasFillMode_t part, Operation operation, cublasDiagType_t diagonal,
                Index n, const T* a, Index stride, T* x, Index step) {
  const Matrix matrix(a, n, n, stride);
  check_triangle(part, operation, diagonal);
  valid(step != 0);
  submit(handle.stream, 1.0 * n * n, [=](LibraryDevice& device) {
    read_triangle(device, part, n, matrix.data, stride, diagonal);
    update(device, vector_region(x, n, step));
    call(routine, part, operation, diagonal, n, a, stride, x, step);
  });
}

template <class T>
void trsv(Handle& handle, cublasFillMode_t part, Operation operation, cublasDiagType_t diagonal, Index n, const T* a,
          auto... rest) {
  triangular(FOR_T(trsv), handle, part, operation, diagonal, n, a, rest...);
}

template <class T>
void trmv(Handle& handle, cublasFillMode_t part, Operation operation, cublasDiagType_t diagonal, Index n, const T* a,
          auto... rest) {
  triangular(FOR_T(trmv), handle, part, operation, diagonal, n, a, rest...);
}

template <class T, class Routine>
void ger(Routine routine, Handle& handle, Index m, Index n, const T* scale, const T* x, Index x_step, const T* y,
         Index y_step, T* a, Index stride) {
  const Matrix matrix(a, m, n, stride);
  valid(x_step != 0 && y_step != 0);
  submit(handle.stream, 1.0 * m * n, [=, alpha = TypedScalar(handle, scale)](LibraryDevice& device) {
    device.read(vector_region(x, m, x_step));
    device.read(vector_region(y, n, y_step));
    update(device, matrix.region);
    call(routine, m, n, alpha(device), x, x_step, y, y_step, a, stride);
  });
}

template <class T>
void geru(Handle& handle, Index m, Index n, const T* scale, auto... rest) {
  ger(pick<T>(sger_, dger_, cgeru_, zgeru_), handle, m, n, scale, rest...);
}

template <class T>
void gerc(Handle& handle, Index m, Index n, const T* scale, auto... rest) {
  ger(pick<T>(sger_, dger_, cgerc_, zgerc_), handle, m, n, scale, rest...);
}

}  // namespace lockstep::libs::blas
