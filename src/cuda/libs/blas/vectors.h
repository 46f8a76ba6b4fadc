// The routines of level 1 that change vectors.
#pragma once

#include "cuda/libs/blas/arithmetic.h"

namespace lockstep::libs::blas {

/// y += alpha x.
template <class T>
void add_multiple(Index n, T alpha, const T* x, Index x_step, T* y, Index y_step) {
  // OpenBLAS fuses the multiplication only in its vector loop, so it gets whole trips of that.
  constexpr Index kTrip = 64;
  const Index bulk = x_step == 1 && y_step == 1 && !is_zero(alpha) ? n / kTrip * kTrip : 0;
  if (bulk != 0) call(FOR_T(axpy), bulk, alpha, x, 1, y, 1);
  const Strided source(x, n, x_step);
  const Strided target(y, n, y_step);
  for (Index index = bulk; index < n; ++index) target[index] = fused(alpha, source[index], target[index]);
}

template <class T>
void scale(Index n, T alpha, T* x, Index step = 1) {
  for (Index index = 0; index < n; ++index) x[index * step] = times(alpha, x[index * step]);
}

template <class T>
void axpy(Handle& handle, Index n, const T* factor, const T* x, Index x_step, T* y, Index y_step) {
  if (n <= 0) return;
  check_sizes({n});
  submit(handle.stream, n, [=, alpha = TypedScalar(handle, factor)](LibraryDevice& device) {
    if (is_zero(alpha(device))) return;
    device.read(vector_region(x, n, x_step));
    update(device, vector_region(y, n, y_step));
    add_multiple(n, alpha(device), x, x_step, y, y_step);
  });
}

template <class T>
void copy(Handle& handle, Index n, const T* x, Index x_step, T* y, Index y_step) {
  if (n <= 0) return;
  check_sizes({n, std::abs(x_step), std::abs(y_step)});
  submit(handle.stream, n, [=](LibraryDevice& device) {
    device.read(vector_region(x, n, x_step));
    device.write(vector_region(y, n, y_step));
    call(FOR_T(copy), n, x, x_step, y, y_step);
  });
}

template <class T>
void swap(Handle& handle, Index n, T* x, Index x_step, T* y, Index y_step) {
  if (n <= 0) return;
  check_sizes({n, std::abs(x_step), std::abs(y_step)});
  submit(handle.stream, n, [=](LibraryDevice& device) {
    update(device, vector_region(x, n, x_step));
    update(device, vector_region(y, n, y_step));
    call(FOR_T(swap), n, x, x_step, y, y_step);
  });
}

template <class T>
void rot(Handle& handle, Index n, T* x, Index x_step, T* y, Index y_step, const T* cosine, const T* sine) {
  if (n <= 0) return;
  submit(handle.stream, n,
         [=, cosine = TypedScalar(handle, cosine), sine = TypedScalar(handle, sine)](LibraryDevice& device) {
           update(device, vector_region(x, n, x_step));
           update(device, vector_region(y, n, y_step));
           const T c = cosine(device), s = sine(device);
           const Strided left(x, n, x_step), right(y, n, y_step);
           for (Index index = 0; index < n; ++index) {
             const T a = left[index], b = right[index];
             left[index] = fused(c, a, s * b);
             right[index] = fused(c, b, -(s * a));
           }
         });
}

/// A real factor of complex elements counts as complex.
template <class Factor, class T>
void scal(Handle& handle, Index n, const Factor* factor, T* x, Index step) {
  if (n <= 0 || step <= 0) return;
  submit(handle.stream, n, [=, alpha = TypedScalar(handle, factor)](LibraryDevice& device) {
    update(device, vector_region(x, n, step));
    scale(n, std::bit_cast<T>(Number<T>(std::bit_cast<Number<Factor>>(alpha(device)))), x, step);
  });
}

}  // namespace lockstep::libs::blas
