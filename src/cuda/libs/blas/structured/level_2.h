// Products and solutions with a vector, and updates by one.
#pragma once

#include "cuda/libs/blas/structured/context.h"

namespace lockstep::libs::blas::structured {

using enum Stored::Layout;

/// What the stored elements stand for.
struct Reading {
  Operation operation = CUBLAS_OP_N;
  bool is_mirrored = false, is_hermitian = false;
  Diagonal diagonal = CUBLAS_DIAG_NON_UNIT;
};

inline double cost_of(const Stored& a) { return 8.0 * a.all.columns * std::min(a.all.rows, a.below + a.above + 1); }

inline std::vector<Complex> times_vector(const Stored& a, const Reading& reading, const std::vector<Complex>& x) {
  const bool is_plain = reading.operation == CUBLAS_OP_N,
             conjugates = reading.is_hermitian || reading.operation == CUBLAS_OP_C;
  std::vector<Complex> sums(is_plain ? a.all.rows : a.all.columns);
  with_number(a.all.type, [&]<class T>(T) {
    for (Index column = 0; column < a.all.columns; ++column) {
      const auto* const line = static_cast<const T*>(a.column_at(column).data);
      for (Index row = a.first_row(column), end = a.end_row(column); row < end; ++row) {
        Complex value = row == column && reading.diagonal == CUBLAS_DIAG_UNIT ? T(1) : line[row];
        if (row == column && reading.is_hermitian) value.imag(0);
        if (is_plain) sums[row] += product(value, x[column]);
        if (!is_plain || (reading.is_mirrored && row != column))
          sums[column] += product(conjugated(value, conjugates), x[row]);
      }
    }
  });
  return sums;
}

inline void accumulate(const Stored& a, const Reading& reading, Complex alpha, const Vector& x, Complex beta,
                       const Vector& y) {
  const std::vector<Complex> sums = times_vector(a, reading, x.load());
  for (Index at = 0; at < y.columns; ++at) blend(product(alpha, sums[at]), beta, y, 0, at);
}

/// y = alpha op(A) x + beta y.
inline void multiply(const Context& context, const Stored& a, const Reading& reading, const void* factor,
                     const void* input, Index x_step, const void* y_factor, void* output, Index y_step) {
  if (a.all.is_empty()) return;
  const bool is_plain = reading.operation == CUBLAS_OP_N;
  const Vector x(context.type, input, is_plain ? a.all.columns : a.all.rows, x_step),
      y(context.type, output, is_plain ? a.all.rows : a.all.columns, y_step);
  submit(context.handle.stream, cost_of(a),
         [=, alpha = Factor(context, factor), beta = Factor(context, y_factor)](LibraryDevice& device) {
           if (alpha(device) == 0. && beta(device) == 1.) return;
           a.use(device, &LibraryDevice::read);
           device.read(x.footprint());
           update(device, y.footprint(), beta(device) != 0.);
           accumulate(a, reading, alpha(device), x, beta(device), y);
         });
}

inline void gbmv(const Context& context, Operation operation, Index m, Index n, Index below, Index above,
                 const void* alpha, const void* a, Index lda, const void* x, Index x_step, const void* beta, void* y,
                 Index y_step) {
  check_parameters({{1, is_legal(operation)},
                    {2, m >= 0},
                    {3, n >= 0},
                    {4, below >= 0},
                    {5, above >= 0},
                    {8, lda > below + above},
                    {10, x_step != 0},
                    {13, y_step != 0}});
  multiply(context, {Band, {context.type, a, m, n, lda}, below, above}, {operation}, alpha, x, x_step, beta, y, y_step);
}

inline void hbmv(const Context& context, Part part, Index n, Index k, const void* alpha, const void* a, Index lda,
                 const void* x, Index x_step, const void* beta, void* y, Index y_step) {
  check_parameters({{1, is_legal(part)}, {2, n >= 0}, {3, k >= 0}, {6, lda > k}, {8, x_step != 0}, {11, y_step != 0}});
  multiply(context, Stored::triangle(Band, context.type, a, part, n, lda, k), {CUBLAS_OP_N, true, true}, alpha, x,
           x_step, beta, y, y_step);
}

inline void hpmv(const Context& context, Part part, Index n, const void* alpha, const void* a, const void* x,
                 Index x_step, const void* beta, void* y, Index y_step) {
  check_parameters({{1, is_legal(part)}, {2, n >= 0}, {6, x_step != 0}, {9, y_step != 0}});
  multiply(context, Stored::triangle(Packed, context.type, a, part, n, n), {CUBLAS_OP_N, true, true}, alpha, x, x_step,
           beta, y, y_step);
}

template <bool kIsHermitian>
void symv(const Context& context, Part part, Index n, const void* alpha, const void* a, Index lda, const void* x,
          Index x_step, const void* beta, void* y, Index y_step) {
  valid(is_legal(part) && n >= 0 && holds(lda, n) && x_step != 0 && y_step != 0);
  multiply(context, Stored::triangle(Full, context.type, a, part, n, lda), {CUBLAS_OP_N, true, kIsHermitian}, alpha, x,
           x_step, beta, y, y_step);
}

/// Gives the addresses of an item's A, x and y.
using Locate = std::function<std::array<const void*, 3>(LibraryDevice&, Index)>;

/// As in gemv, few of the arguments are checked.
inline void multiply_batch(const Context& context, Operation operation, Index m, Index n, const void* factor, Index lda,
                           Index x_step, const void* y_factor, Index y_step, Index batch, const Locate& locate) {
  if (m <= 0 || n <= 0 || batch == 0) return;
  valid(holds(lda, m));
  demand(batch > 0, CUBLAS_STATUS_EXECUTION_FAILED);
  const bool is_plain = operation == CUBLAS_OP_N;
  submit(context.handle.stream, 8.0 * m * n * batch,
         [=, type = context.type, a_scalar = Factor(context, factor),
          y_scalar = Factor(context, y_factor)](LibraryDevice& device) {
           const Complex alpha = a_scalar(device), beta = y_scalar(device);
           std::vector<std::tuple<Stored, Vector, Vector>> items;
           for (Index item = 0; item < batch; ++item) {
             const auto [matrix, input, output] = locate(device, item);
             const auto& [a, x, y] = items.emplace_back(Stored{Full, {type, matrix, m, n, lda}, m, n},
                                                        Vector(type, input, is_plain ? n : m, x_step),
                                                        Vector(type, output, is_plain ? m : n, y_step));
             device.read(a.all.region());
             device.read(x.footprint());
             update(device, y.footprint(), beta != 0.);
           }
           device.for_each(batch, [&](size_t item) {
             const auto& [a, x, y] = items[item];
             accumulate(a, {operation}, alpha, x, beta, y);
           });
         });
}

inline void gemv_batched(const Context& context, Operation operation, Index m, Index n, const void* alpha,
                         const void* a, Index lda, const void* x, Index x_step, const void* beta, const void* y,
                         Index y_step, Index batch) {
  multiply_batch(
      context, operation, m, n, alpha, lda, x_step, beta, y_step, batch, [=](LibraryDevice& device, Index item) {
        return std::array{address_in(device, a, item), address_in(device, x, item), address_in(device, y, item)};
      });
}

inline void gemv_strided(const Context& context, Operation operation, Index m, Index n, const void* alpha,
                         const void* a, Index lda, Index a_distance, const void* x, Index x_step, Index x_distance,
                         const void* beta, void* y, Index y_step, Index y_distance, Index batch) {
  multiply_batch(context, operation, m, n, alpha, lda, x_step, beta, y_step, batch,
                 [=, type = context.type](LibraryDevice&, Index item) {
                   const auto nth = [&](const void* first, Index distance) {
                     return Block{type, first, 1, 1, 1}.moved(item * distance).data;
                   };
                   return std::array{nth(a, a_distance), nth(x, x_distance), nth(y, y_distance)};
                 });
}

inline void substitute(const Stored& a, const Reading& reading, std::vector<Complex>& x) {
  const bool is_plain = reading.operation == CUBLAS_OP_N, goes_down = (a.above == 0) == is_plain;
  const Index n = a.all.rows;
  for (Index step = 0; step < n; ++step) {
    const Index column = goes_down ? step : n - 1 - step, first = a.first_row(column), end = a.end_row(column);
    const Block line = a.column_at(column);
    const auto element = [&](Index row) { return conjugated(line.get(row, 0), reading.operation == CUBLAS_OP_C); };
    for (Index row = first; row < end && !is_plain; ++row) {
      if (row != column) x[column] -= product(element(row), x[row]);
    }
    if (reading.diagonal == CUBLAS_DIAG_NON_UNIT)
      x[column] = is_complex(line.type) ? x[column] / element(column) : x[column].real() / element(column).real();
    for (Index row = first; row < end && is_plain; ++row) {
      if (row != column) x[row] -= product(element(row), x[column]);
    }
  }
}

inline void apply_triangle(const Context& context, const Stored& a, const Reading& reading, const Vector& x,
                           bool solves) {
  if (a.all.is_empty()) return;
  submit(context.handle.stream, cost_of(a), [=](LibraryDevice& device) {
    a.use(device, &LibraryDevice::read, reading.diagonal);
    update(device, x.footprint());
    std::vector<Complex> values = x.load();
    solves ? substitute(a, reading, values) : static_cast<void>(values = times_vector(a, reading, values));
    for (Index at = 0; at < x.columns; ++at) x.set(0, at, values[at]);
  });
}

template <bool kSolves>
void banded_triangle(const Context& context, Part part, Operation operation, Diagonal diagonal, Index n, Index k,
                     const void* a, Index lda, void* x, Index step) {
  check_parameters({{1, is_legal(part)},
                    {2, is_legal(operation)},
                    {3, is_legal(diagonal)},
                    {4, n >= 0},
                    {5, k >= 0},
                    {7, lda > k},
                    {9, step != 0}});
  apply_triangle(context, Stored::triangle(Band, context.type, a, part, n, lda, k),
                 {.operation = operation, .diagonal = diagonal}, {context.type, x, n, step}, kSolves);
}

template <bool kSolves>
void packed_triangle(const Context& context, Part part, Operation operation, Diagonal diagonal, Index n, const void* a,
                     void* x, Index step) {
  check_parameters(
      {{1, is_legal(part)}, {2, is_legal(operation)}, {3, is_legal(diagonal)}, {4, n >= 0}, {7, step != 0}});
  apply_triangle(context, Stored::triangle(Packed, context.type, a, part, n, n),
                 {.operation = operation, .diagonal = diagonal}, {context.type, x, n, step}, kSolves);
}

/// A += alpha x x', or with a y, alpha x y' and its transpose.
inline void add_outer_product(const Context& context, const Stored& a, bool is_hermitian, const void* factor,
                              const Vector& x, const std::optional<Vector>& y = {}) {
  if (a.all.is_empty()) return;
  submit(context.handle.stream, cost_of(a),
         [=, scalar = Factor(context, factor, is_hermitian && !y)](LibraryDevice& device) {
           const Complex alpha = scalar(device);
           if (alpha == 0.) return;
           device.read(x.footprint());
           if (y) device.read(y->footprint());
           a.use(device, &LibraryDevice::read);
           a.use(device, &LibraryDevice::write);
           const std::vector<Complex> left = x.load(), right = y ? y->load() : left;
           const auto term = [&](Index row, Index column) {
             return product(product(alpha, left[row]), conjugated(right[column], is_hermitian));
           };
           a.for_each([&](Index row, Index column, const Block& line) {
             const Complex sum =
                 line.get(row, 0) + term(row, column) + (y ? conjugated(term(column, row), is_hermitian) : 0);
             line.set(row, 0, is_hermitian && row == column ? sum.real() : sum);
           });
         });
}

template <bool kIsHermitian>
void syr(const Context& context, Part part, Index n, const void* alpha, const void* x, Index step, void* a, Index lda) {
  check_parameters({{1, is_legal(part)}, {2, n >= 0}, {5, step != 0}, {7, holds(lda, n)}});
  add_outer_product(context, Stored::triangle(Full, context.type, a, part, n, lda), kIsHermitian, alpha,
                    {context.type, x, n, step});
}

template <bool kIsHermitian>
void syr2(const Context& context, Part part, Index n, const void* alpha, const void* x, Index x_step, const void* y,
          Index y_step, void* a, Index lda) {
  check_parameters({{1, is_legal(part)}, {2, n >= 0}, {5, x_step != 0}, {7, y_step != 0}, {9, holds(lda, n)}});
  add_outer_product(context, Stored::triangle(Full, context.type, a, part, n, lda), kIsHermitian, alpha,
                    {context.type, x, n, x_step}, Vector(context.type, y, n, y_step));
}

inline void hpr(const Context& context, Part part, Index n, const void* alpha, const void* x, Index step, void* a) {
  check_parameters({{1, is_legal(part)}, {2, n >= 0}, {5, step != 0}});
  add_outer_product(context, Stored::triangle(Packed, context.type, a, part, n, n), true, alpha,
                    {context.type, x, n, step});
}

inline void hpr2(const Context& context, Part part, Index n, const void* alpha, const void* x, Index x_step,
                 const void* y, Index y_step, void* a) {
  check_parameters({{1, is_legal(part)}, {2, n >= 0}, {5, x_step != 0}, {7, y_step != 0}});
  add_outer_product(context, Stored::triangle(Packed, context.type, a, part, n, n), true, alpha,
                    {context.type, x, n, x_step}, Vector(context.type, y, n, y_step));
}

inline void copy_triangle(const Context& context, const Stored& from, const Stored& to) {
  submit(context.handle.stream, cost_of(from), [=](LibraryDevice& device) {
    from.use(device, &LibraryDevice::read);
    to.use(device, &LibraryDevice::write);
    for (Index column = 0; column < from.all.columns; ++column) {
      const Index first = from.first_row(column);
      std::memmove(to.column_at(column).at(first, 0), from.column_at(column).at(first, 0),
                   (from.end_row(column) - first) * size_of(from.all.type));
    }
  });
}

inline void tpttr(const Context& context, Part part, Index n, const void* packed, void* a, Index lda) {
  check_parameters({{1, is_legal(part)}, {2, n >= 0}, {5, holds(lda, n)}});
  copy_triangle(context, Stored::triangle(Packed, context.type, packed, part, n, n),
                Stored::triangle(Full, context.type, a, part, n, lda));
}

inline void trttp(const Context& context, Part part, Index n, const void* a, Index lda, void* packed) {
  check_parameters({{1, is_legal(part)}, {2, n >= 0}, {4, holds(lda, n)}});
  copy_triangle(context, Stored::triangle(Full, context.type, a, part, n, lda),
                Stored::triangle(Packed, context.type, packed, part, n, n));
}

}  // namespace lockstep::libs::blas::structured
