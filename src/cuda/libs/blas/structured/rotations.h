// Givens rotations.
#pragma once

#include "cuda/libs/blas/openblas.h"
#include "cuda/libs/blas/structured/context.h"

namespace lockstep::libs::blas::structured {

/// The routines that make a rotation take only scalars, which are on the host or on the device.
inline void on_scalars(const Context& context, const std::vector<Region>& inputs, const std::vector<Region>& outputs,
                       const std::function<void()>& compute) {
  for (const Region& scalar : outputs) valid(scalar.start != nullptr);
  if (context.handle.pointer_mode == CUBLAS_POINTER_MODE_HOST) return compute();
  submit(context.handle.stream, 1, [=](LibraryDevice& device) {
    for (const Region& input : inputs) device.read(input);
    for (const Region& output : outputs) device.write(output);
    compute();
  });
}

inline void rotg(const Context& context, void* first, void* second, void* cosine, void* sine) {
  const Block x = {context.type, first, 1, 1, 1}, y = x.of(second), s = x.of(sine),
              c = {real_type_of(context.type), cosine, 1, 1, 1};
  on_scalars(context, {x.region(), y.region()}, {x.region(), y.region(), c.region(), s.region()}, [=] {
    const Complex a = x.get(0, 0), b = y.get(0, 0);
    const double norm = std::hypot(std::abs(a), std::abs(b));
    if (is_complex(x.type)) {
      const Complex phase = a / std::abs(a);
      c.set(0, 0, a == 0. ? 0 : std::abs(a) / norm);
      s.set(0, 0, a == 0. ? 1 : phase * std::conj(b) / norm);
      return x.set(0, 0, a == 0. ? b : phase * norm);
    }
    const bool first_leads = std::abs(a) > std::abs(b);
    const double r = std::copysign(norm, (first_leads ? a : b).real());
    c.set(0, 0, norm == 0 ? 1 : a / r);
    s.set(0, 0, norm == 0 ? 0 : b / r);
    x.set(0, 0, r);
    // One number from which the rotation can be made again.
    y.set(0, 0, norm == 0 ? 0 : first_leads ? b / r : a == 0. ? 1 : r / a);
  });
}

inline constexpr Index kRotationParameters = 5;

template <class T>
void rotmg(const Context& context, T* d1, T* d2, T* x1, const T* y1, T* parameters) {
  const auto one = [](const T* scalar) { return vector_region(scalar, 1, 1); };
  valid(y1 != nullptr);
  on_scalars(context, {one(d1), one(d2), one(x1), one(y1)},
             {one(d1), one(d2), one(x1), vector_region(parameters, kRotationParameters, 1)},
             [=] { call(pick<T>(srotmg_, drotmg_, nullptr, nullptr), d1, d2, x1, *y1, parameters); });
}

/// Multiplies each pair of elements by a matrix, which is given row after row.
inline void turn(LibraryDevice& device, const Vector& x, const Vector& y, const std::array<Complex, 4>& matrix) {
  update(device, x.footprint());
  update(device, y.footprint());
  for (Index at = 0; at < x.columns; ++at) {
    const Complex a = x.get(0, at), b = y.get(0, at);
    x.set(0, at, product(matrix[0], a) + product(matrix[1], b));
    y.set(0, at, product(matrix[2], a) + product(matrix[3], b));
  }
}

inline void rotm(const Context& context, Index n, void* x, Index x_step, void* y, Index y_step,
                 const void* parameters) {
  if (n <= 0) return;
  valid(parameters != nullptr);
  std::vector<Factor> given;
  given.reserve(kRotationParameters);
  for (Index at = 0; at < kRotationParameters; ++at)
    given.emplace_back(context, static_cast<const std::byte*>(parameters) + at * size_of(context.type));
  submit(context.handle.stream, 8.0 * n, [=, type = context.type](LibraryDevice& device) {
    // The flag says which elements are 1 or -1, and so not given.
    const double flag = given[0](device).real();
    if (flag == -2) return;
    turn(device, {type, x, n, x_step}, {type, y, n, y_step},
         {flag == 0 ? 1 : given[1](device), flag > 0 ? 1 : given[3](device), flag > 0 ? -1 : given[2](device),
          flag == 0 ? 1 : given[4](device)});
  });
}

template <bool kHasRealSine>
void rot(const Context& context, Index n, void* x, Index x_step, void* y, Index y_step, const void* cosine,
         const void* sine) {
  if (n <= 0) return;
  submit(context.handle.stream, 8.0 * n,
         [=, type = context.type, c = Factor(context, cosine, true),
          s = Factor(context, sine, kHasRealSine)](LibraryDevice& device) {
           turn(device, {type, x, n, x_step}, {type, y, n, y_step},
                {c(device), s(device), -std::conj(s(device)), c(device)});
         });
}

}  // namespace lockstep::libs::blas::structured
