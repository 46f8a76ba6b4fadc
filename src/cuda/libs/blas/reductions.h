// The routines that make one number of vectors.
#pragma once

#include <limits>

#include "cuda/libs/blas/arithmetic.h"
#include "cuda/libs/blas/elements.h"

namespace lockstep::libs::blas {

/// Adds term(index) over a range in a tree, as a GPU does, so that a long sum does not drift.
template <class Total = double, class Term>
Total tree_sum(Index first, Index count, const Term& term) {
  constexpr Index kLanes = 8, kLeaf = 64 * kLanes;
  if (count > kLeaf) {
    const Index half = count / 2 / kLanes * kLanes;
    return tree_sum<Total>(first, half, term) + tree_sum<Total>(first + half, count - half, term);
  }
  std::array<Total, kLanes> lanes{};
  Index done = 0;
  for (; done + kLanes <= count; done += kLanes) {
#pragma unroll
    for (Index lane = 0; lane < kLanes; ++lane) lanes[lane] += term(first + done + lane);
  }
  Total total{};
  for (; done < count; ++done) total += term(first + done);
  for (const Total lane : lanes) total += lane;
  return total;
}

/// Runs `compute` in stream order. A result for the host is waited for, unless there is nothing to compute.
template <class T, class Compute>
void give_result(const Handle& handle, T* result, Index count, Compute compute) {
  valid(result != nullptr);
  const bool for_host = handle.pointer_mode == CUBLAS_POINTER_MODE_HOST;
  if (for_host && count <= 0) {
    *result = T();
    return;
  }
  submit(handle.stream, count, [=](LibraryDevice& device) {
    const T value = count > 0 ? compute(device) : T();
    if (!for_host) device.write({result, sizeof(T)});
    *result = value;
  });
  if (!for_host) return;
  const cudaError_t error = cudaStreamSynchronize(handle.stream);
  demand(error != cudaErrorStreamCaptureUnsupported, CUBLAS_STATUS_INTERNAL_ERROR);
  require_success(error);
}

/// Gives 0 for no elements, or for a step that is not positive.
template <class T, class Result, class Compute>
void reduce(Handle& handle, Index n, const T* x, Index step, Result* result, Compute compute) {
  give_result(handle, result, step > 0 ? n : 0, [=](LibraryDevice& device) -> Result {
    device.read(vector_region(x, n, step));
    // The first call can be vectorised.
    return step == 1 ? compute(x) : compute(Strided(x, n, step));
  });
}

/// BLAS's measure of size.
template <class T>
Real<T> magnitude(T value) {
  if constexpr (kIsComplex<T>) {
    return std::abs(value.x) + std::abs(value.y);
  } else {
    return std::abs(value);
  }
}

/// The first element, from 1, whose magnitude is the best. NaN is passed over.
template <class T, class Better>
void find_extreme(Handle& handle, Index n, const T* x, Index step, auto* result, Real<T> worst, Better better) {
  reduce(handle, n, x, step, result, [=](auto values) {
    Real<T> best = worst;
    Index place = 0;
    for (Index index = 0; index < n; ++index) {
      if (better(magnitude(values[index]), best)) [[unlikely]] {
        best = magnitude(values[index]);
        place = index;
      }
    }
    return place + 1;
  });
}

template <class T>
void amax(Handle& handle, Index n, const T* x, Index step, auto* result) {
  find_extreme(handle, n, x, step, result, 0, std::greater());
}

template <class T>
void amin(Handle& handle, Index n, const T* x, Index step, auto* result) {
  find_extreme(handle, n, x, step, result, std::numeric_limits<Real<T>>::infinity(), std::less());
}

template <class T>
void asum(Handle& handle, Index n, const T* x, Index step, Real<T>* result) {
  reduce(handle, n, x, step, result,
         [=](auto values) { return tree_sum(0, n, [&](Index index) { return magnitude(values[index]); }); });
}

/// The root of the sum of the squares of what `change` makes of each real and imaginary part.
template <class T>
double norm_of(const auto& values, Index n, const auto& change) {
  return std::sqrt(tree_sum(0, n, [&](Index index) {
    const auto square = [&](double part) { return change(part) * change(part); };
    if constexpr (kIsComplex<T>) {
      return square(values[index].x) + square(values[index].y);
    } else {
      return square(values[index]);
    }
  }));
}

template <class T>
void nrm2(Handle& handle, Index n, const T* x, Index step, Real<T>* result) {
  reduce(handle, n, x, step, result, [=](auto values) -> double {
    constexpr double kLeastNormal = std::numeric_limits<Real<T>>::min();
    const auto scaled = [&](double scale) {
      return norm_of<T>(values, n, [=](double part) { return part * scale; }) / scale;
    };
    double norm = norm_of<T>(values, n, std::identity());
    if constexpr (std::is_same_v<Real<T>, double>) {
      // The squares may have overflowed or underflowed.
      if (std::isinf(norm)) return scaled(0x1p-600);
      if (norm < 0x1p-450) norm = scaled(0x1p600);
    } else if (std::isnan(norm)) {
      for (Index index = 0; index < n; ++index) {
        if (std::isinf(magnitude(values[index]))) return magnitude(values[index]);
      }
    }
    if (!(norm > 0 && norm < kLeastNormal * 0x1p32)) return norm;
    // cuBLAS cannot scale by a subnormal number. As measured, one counts as its square, in units of the least normal
    // number, and the same befalls the result.
    const auto shrunk = [](double units) { return std::abs(units) < 1 ? units * units : units; };
    return shrunk(norm_of<T>(values, n, [&](double part) { return shrunk(part / kLeastNormal); })) * kLeastNormal;
  });
}

/// Products are rounded to single precision, unless the elements are of double.
template <bool kConjugates, class T>
void dot(Handle& handle, Index n, const T* x, Index x_step, const T* y, Index y_step, T* result) {
  give_result(handle, result, n, [=](LibraryDevice& device) {
    device.read(vector_region(x, n, x_step));
    device.read(vector_region(y, n, y_step));
    const auto sum = [&](auto left, auto right) -> T {
      if constexpr (!kIsNative<T>) {
        return convert<T>(static_cast<float>(
            tree_sum(0, n, [&](Index index) { return convert<float>(left[index]) * convert<float>(right[index]); })));
      } else if constexpr (kIsComplex<T>) {
        return std::bit_cast<T>(Number<T>(tree_sum<std::complex<double>>(0, n, [&](Index index) {
          const T a = kConjugates ? conjugate(left[index]) : left[index], b = right[index];
          return std::complex<double>(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
        })));
      } else {
        return tree_sum(0, n, [&](Index index) { return left[index] * right[index]; });
      }
    };
    return x_step == 1 && y_step == 1 ? sum(x, y) : sum(Strided(x, n, x_step), Strided(y, n, y_step));
  });
}

void dotu(Handle& handle, auto... rest) { dot<false>(handle, rest...); }
void dotc(Handle& handle, auto... rest) { dot<true>(handle, rest...); }

}  // namespace lockstep::libs::blas
