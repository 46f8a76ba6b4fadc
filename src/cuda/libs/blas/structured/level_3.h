// Products with a Hermitian or a triangular matrix, and those whose result is a triangle.
#pragma once

#include "abi/rounding.h"
#include "cuda/libs/blas/structured/context.h"

namespace lockstep::libs::blas::structured {

/// So many columns, or rows, go to a core at a time.
inline constexpr Index kPanel = 128;

/// Rows of op(A).
inline Block rows_of(const Block& a, Operation operation, Index first, Index count) {
  return operation == CUBLAS_OP_N ? a.part(first, 0, count, a.columns) : a.part(0, first, a.rows, count);
}

struct RankUpdate {
  bool is_hermitian, adds_transpose, has_real_alpha = false;
};

/// A triangle of C = alpha op(A) op(B)' + beta C.
inline void update_rank(const Context& context, RankUpdate form, Part part, Operation operation, Index n, Index k,
                        const void* factor, const void* left, Index lda, const void* right, Index ldb,
                        const void* c_factor, void* result, Index ldc) {
  check_parameters({{1, is_legal(part)},
                    {2, is_legal(operation)},
                    {3, n >= 0},
                    {4, k >= 0},
                    {7, holds(lda, n, k, operation)},
                    {9, holds(ldb, n, k, operation)},
                    {form.has_real_alpha ? 10 : 12, holds(ldc, n)}});
  check_sizes({n, k, lda, ldb});
  if (n == 0) return;
  const cudaDataType type = context.type;
  const bool is_plain = operation == CUBLAS_OP_N;
  const Block a = {type, left, is_plain ? n : k, is_plain ? k : n, lda}, b = {type, right, a.rows, a.columns, ldb};
  const Stored c = Stored::triangle(Stored::Layout::Full, type, result, part, n, ldc);
  submit(context.handle.stream, 1.0 * n * n * (k + 8),
         [=, a_scalar = Factor(context, factor, form.has_real_alpha),
          c_scalar = Factor(context, c_factor, form.is_hermitian)](LibraryDevice& device) {
           const Complex alpha = a_scalar(device), beta = c_scalar(device), one = constant(type, 1), zero;
           if ((alpha == 0. || k == 0) && beta == 1.) return;
           device.read(a.region());
           device.read(b.region());
           if (beta != 0.) c.use(device, &LibraryDevice::read);
           c.use(device, &LibraryDevice::write);
           const char transposed = form.is_hermitian ? 'C' : 'T';
           device.for_each(abi::divide_up(n, kPanel), [&](Index panel) {
             const Index first = panel * kPanel, width = std::min(kPanel, n - first), top = c.first_row(first),
                         height = c.end_row(first + width - 1) - top;
             const Scratch room = scratch_for(type, 2 * height * width);
             const Block sums = {type, room.data(), height, width, height}, mirrored = sums.moved(height * width);
             const auto multiply_panel = [&](const Block& x, const Block& y, const Block& into) {
               lapack(Lapack::gemm, type,
                      {is_plain ? 'N' : transposed, is_plain ? transposed : 'N', height, width, k, &one,
                       rows_of(x, operation, top, height).data, x.stride, rows_of(y, operation, first, width).data,
                       y.stride, &zero, into.data, height});
             };
             multiply_panel(a, b, sums);
             if (form.adds_transpose) multiply_panel(b, a, mirrored);
             for (Index column = first; column < first + width; ++column) {
               for (Index row = c.first_row(column); row < c.end_row(column); ++row) {
                 Complex sum = product(alpha, sums.get(row - top, column - first));
                 if (form.adds_transpose)
                   sum += product(conjugated(alpha, form.is_hermitian), mirrored.get(row - top, column - first));
                 blend(sum, beta, c.all, row, column);
               }
               if (form.is_hermitian) c.all.set(column, column, c.all.get(column, column).real());
             }
           });
         });
}

void syr2k(const Context& context, auto... rest) { update_rank(context, {false, true}, rest...); }
void syrkx(const Context& context, auto... rest) { update_rank(context, {false, false}, rest...); }
void her2k(const Context& context, auto... rest) { update_rank(context, {true, true}, rest...); }
void herkx(const Context& context, auto... rest) { update_rank(context, {true, false}, rest...); }

inline void herk(const Context& context, Part part, Operation operation, Index n, Index k, const void* alpha,
                 const void* a, Index lda, const void* beta, void* c, Index ldc) {
  update_rank(context, {true, false, true}, part, operation, n, k, alpha, a, lda, a, lda, beta, c, ldc);
}

/// C = alpha A B + beta C, or with B A. `apply` multiplies a panel of B by A, into a packed block.
inline void multiply_sided(const Context& context, Side side, const Stored& a, Diagonal diagonal, const Block& b,
                           const Block& c, const Factor& a_scalar, const std::optional<Factor>& c_scalar,
                           const std::function<void(const Block&, const Block&)>& apply) {
  check_sizes({b.rows, b.columns, a.all.stride, b.stride});
  submit(context.handle.stream, 1.0 * b.rows * b.columns * (a.all.rows + 8), [=](LibraryDevice& device) {
    const Complex alpha = a_scalar(device), beta = c_scalar ? (*c_scalar)(device) : 0;
    if (alpha == 0. && beta == 1.) return;
    a.use(device, &LibraryDevice::read, diagonal);
    device.read(b.region());
    update(device, c.region(), beta != 0.);
    const Operation across = side == CUBLAS_SIDE_LEFT ? CUBLAS_OP_T : CUBLAS_OP_N;
    const Index length = side == CUBLAS_SIDE_LEFT ? b.columns : b.rows;
    device.for_each(abi::divide_up(length, kPanel), [&](Index panel) {
      const Index first = panel * kPanel, count = std::min(kPanel, length - first);
      const Block result = rows_of(c, across, first, count);
      const Scratch room = scratch_for(c.type, result.rows * result.columns);
      const Block sums = {c.type, room.data(), result.rows, result.columns, result.rows};
      apply(rows_of(b, across, first, count), sums);
      for (Index column = 0; column < sums.columns; ++column) {
        for (Index row = 0; row < sums.rows; ++row)
          blend(product(alpha, sums.get(row, column)), beta, result, row, column);
      }
    });
  });
}

inline void hemm(const Context& context, Side side, Part part, Index m, Index n, const void* alpha, const void* a,
                 Index lda, const void* b, Index ldb, const void* beta, void* c, Index ldc) {
  const cudaDataType type = context.type;
  const Index order = side == CUBLAS_SIDE_LEFT ? m : n;
  check_parameters({{1, is_legal(side)},
                    {2, is_legal(part)},
                    {3, m >= 0},
                    {4, n >= 0},
                    {7, holds(lda, order)},
                    {9, holds(ldb, m)},
                    {12, holds(ldc, m)}});
  if (m == 0 || n == 0) return;
  multiply_sided(
      context, side, Stored::triangle(Stored::Layout::Full, type, a, part, order, lda), CUBLAS_DIAG_NON_UNIT,
      {type, b, m, n, ldb}, {type, c, m, n, ldc}, {context, alpha}, Factor(context, beta),
      [=, one = constant(type, 1)](const Block& panel, const Block& sums) {
        lapack(Lapack::symm, type,
               {side, part, sums.rows, sums.columns, &one, a, lda, panel.data, ldb, &one, sums.data, sums.stride});
      });
}

inline void trmm(const Context& context, Side side, Part part, Operation operation, Diagonal diagonal, Index m, Index n,
                 const void* alpha, const void* a, Index lda, const void* b, Index ldb, void* c, Index ldc) {
  const cudaDataType type = context.type;
  const Index order = side == CUBLAS_SIDE_LEFT ? m : n;
  check_parameters({{1, is_legal(side)},
                    {2, is_legal(part)},
                    {3, is_legal(operation)},
                    {4, is_legal(diagonal)},
                    {5, m >= 0},
                    {6, n >= 0},
                    {9, holds(lda, order)},
                    {11, holds(ldb, m)},
                    {13, holds(ldc, m)}});
  if (m == 0 || n == 0) return;
  multiply_sided(
      context, side, Stored::triangle(Stored::Layout::Full, type, a, part, order, lda), diagonal, {type, b, m, n, ldb},
      {type, c, m, n, ldc}, {context, alpha}, std::nullopt,
      [=, one = constant(type, 1)](const Block& panel, const Block& sums) {
        lapack(Lapack::lacpy, type, {'A', sums.rows, sums.columns, panel.data, ldb, sums.data, sums.stride});
        lapack(Lapack::trmm, type,
               {side, part, operation, diagonal, sums.rows, sums.columns, &one, a, lda, sums.data, sums.stride});
      });
}

}  // namespace lockstep::libs::blas::structured
