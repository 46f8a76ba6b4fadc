// Arithmetic on elements as a GPU's kernels do it, with none of the shortcuts that BLAS takes for 0 and 1.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "cuda/libs/blas/openblas.h"
#include "cuda/libs/blas/operands.h"

namespace lockstep::libs::blas {

template <class T>
inline constexpr T kOne = T(1);
template <>
inline constexpr cuComplex kOne<cuComplex> = {1, 0};
template <>
inline constexpr cuDoubleComplex kOne<cuDoubleComplex> = {1, 0};

template <class T>
bool is_one(T value) {
  return std::bit_cast<Number<T>>(value) == Number<T>(1);
}

template <class T>
T conjugate(T value) {
  if constexpr (kIsComplex<T>) value.y = -value.y;
  return value;
}

template <class T>
T plus(T a, T b) {
  return std::bit_cast<T>(std::bit_cast<Number<T>>(a) + std::bit_cast<Number<T>>(b));
}

template <class T>
T negated(T value) {
  return std::bit_cast<T>(-std::bit_cast<Number<T>>(value));
}

/// a b + c, with the product not rounded.
template <class T>
T fused(T a, T b, T c) {
  if constexpr (kIsComplex<T>) {
    return {fused(-a.y, b.y, fused(a.x, b.x, c.x)), fused(a.y, b.x, fused(a.x, b.y, c.y))};
  } else if constexpr (std::is_same_v<T, float>) {
    // Unlike a call of fmaf, this can be vectorised on any CPU.
    return static_cast<float>(static_cast<double>(a) * b + c);
  } else {
    return std::fma(a, b, c);
  }
}

/// Unlike std::complex, it does not rescue infinities from NaN.
template <class T>
T times(T a, T b) {
  if constexpr (kIsComplex<T>) {
    return {fused(a.x, b.x, -(a.y * b.y)), fused(a.x, b.y, a.y * b.x)};
  } else {
    return a * b;
  }
}

/// result = alpha sum + beta result. Only a beta of 0 hides a NaN.
template <class T>
void blend(T alpha, T sum, T beta, T& result) {
  const auto product = [](T a, T b) -> T {
    if constexpr (kIsComplex<T>) {
      return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
    } else {
      return a * b;
    }
  };
  result = plus(product(alpha, sum), is_zero(beta) ? T() : product(beta, result));
}

/// A vector by index. With a negative step, its first element is the last in memory.
template <class T>
struct Strided {
  Strided(T* data, Index count, Index step) : first(step < 0 ? data - (count - 1) * step : data), step(step) {}
  T& operator[](Index index) const { return first[index * step]; }

  T* first;
  Index step;
};

template <class T>
std::vector<T> gathered(const T* data, Index count, Index step) {
  const Strided source(data, count, step);
  std::vector<T> values(count);
  for (Index index = 0; index < count; ++index) values[index] = source[index];
  return values;
}

/// The real and imaginary parts of the elements, in turn.
template <class T>
std::span<Real<T>> parts_of(std::span<T> values) {
  return {reinterpret_cast<Real<T>*>(values.data()), values.size_bytes() / sizeof(Real<T>)};
}

/// Long sums without the drift of adding term after term, which a GPU avoids by sharing them among threads.
/// `partial(first, count)` sets `sums` to those of a stretch of the terms.
template <class T, class Partial>
void sum_in_stretches(std::span<T> sums, Index length, Index stretch, const Partial& partial) {
  if (length == 0) return std::fill(sums.begin(), sums.end(), T());
  if (length <= stretch) return partial(0, length);
  const auto parts = parts_of(sums);
  std::vector<double> totals(parts.size());
  for (Index first = 0; first < length; first += stretch) {
    partial(first, std::min(stretch, length - first));
    std::ranges::transform(totals, parts, totals.begin(), std::plus());
  }
  std::ranges::copy(totals, parts.begin());
}

}  // namespace lockstep::libs::blas
