// Inverses, QR factors and least squares of batches of matrices.
#pragma once

#include "cuda/libs/blas/structured/context.h"

namespace lockstep::libs::blas::structured {

enum class Use : uint8_t { Read, Write, Update };

/// The matrices of that shape at the addresses in an array.
inline std::vector<Block> blocks_in(LibraryDevice& device, const Block& shape, Index batch, Use use) {
  std::vector<Block> blocks;
  for (const void* const address : read_batch(device, static_cast<void* const*>(shape.data), batch)) {
    const Region region = blocks.emplace_back(shape.of(address)).region();
    use == Use::Read ? device.read(region) : update(device, region, use == Use::Update);
  }
  return blocks;
}

inline void matinv_batched(const Context& context, Index n, const void* a, Index lda, const void* inverses, Index ldc,
                           int* infos, Index batch) {
  constexpr Index kLargest = 32;
  check_parameters({{-1, n >= 0 && n <= kLargest}, {-3, holds(lda, n)}, {-5, holds(ldc, n)}, {-7, batch >= 0}});
  if (n == 0 || batch == 0) return;
  submit(context.handle.stream, 2.0 * batch * n * n * n, [=, type = context.type](LibraryDevice& device) {
    const std::vector inputs = blocks_in(device, {type, a, n, n, lda}, batch, Use::Read),
                      outputs = blocks_in(device, {type, inverses, n, n, ldc}, batch, Use::Write);
    device.write(vector_region(infos, batch, 1));
    device.for_each(batch, [&](size_t item) {
      const Scratch factors = scratch_for(type, n * n);
      std::array<int, kLargest> pivots{};
      lapack(Lapack::lacpy, type, {'A', n, n, inputs[item].data, lda, factors.data(), n});
      infos[item] = lapack(Lapack::getrf, type, {n, n, factors.data(), n, pivots.data()});
      outputs[item].fill(0);
      for (Index row = 0; row < n; ++row) outputs[item].set(row, row, 1);
      lapack(Lapack::getrs, type, {'N', n, n, factors.data(), n, pivots.data(), outputs[item].data, ldc});
    });
  });
}

/// The host's `info` is told of an illegal parameter.
inline void check_into(int* info, std::initializer_list<Parameter> parameters) {
  int& answer = pointee(abi::visible(info)) = 0;
  for (const auto [number, passes] : parameters) {
    if (!passes) answer = -number;
    valid(passes);
  }
}

inline void geqrf_batched(const Context& context, Index m, Index n, const void* a, Index lda, const void* tau,
                          int* info, Index batch) {
  check_into(info, {{1, m >= 0}, {2, n >= 0}, {4, holds(lda, m)}, {7, batch >= 0}});
  if (m == 0 || n == 0 || batch == 0) return;
  submit(context.handle.stream, 2.0 * batch * m * n * n, [=, type = context.type](LibraryDevice& device) {
    const std::vector matrices = blocks_in(device, {type, a, m, n, lda}, batch, Use::Update),
                      scales = blocks_in(device, {type, tau, std::min(m, n), 1, m}, batch, Use::Write);
    device.for_each(batch, [&](size_t item) { factor_qr(matrices[item], scales[item].at(0, 0)); });
  });
}

inline void gels_batched(const Context& context, Operation operation, Index m, Index n, Index sides, const void* a,
                         Index lda, const void* c, Index ldc, int* info, int* infos, Index batch) {
  demand(operation == CUBLAS_OP_N, CUBLAS_STATUS_NOT_SUPPORTED);
  check_into(info,
             {{1, m >= 0}, {2, n >= 0}, {3, sides >= 0}, {5, holds(lda, m)}, {7, holds(ldc, m)}, {10, batch >= 0}});
  if (m == 0 || n == 0 || sides == 0 || batch == 0) return;
  demand(m >= n, CUBLAS_STATUS_NOT_SUPPORTED);
  submit(context.handle.stream, 2.0 * batch * m * n * (n + sides), [=, type = context.type](LibraryDevice& device) {
    const std::vector matrices = blocks_in(device, {type, a, m, n, lda}, batch, Use::Update),
                      solutions = blocks_in(device, {type, c, m, sides, ldc}, batch, Use::Update);
    if (infos) device.write(vector_region(infos, batch, 1));
    device.for_each(batch, [&](size_t item) {
      const Block& factors = matrices[item];
      const Complex one = constant(type, 1);
      Scratch tau = scratch_for(type, n);
      factor_qr(factors, tau.data());
      apply_reflections(CUBLAS_SIDE_LEFT, is_complex(type) ? CUBLAS_OP_C : CUBLAS_OP_T, factors, tau.data(),
                        solutions[item]);
      lapack(Lapack::trsm, type, {'L', 'U', 'N', 'N', n, sides, &one, factors.data, lda, solutions[item].data, ldc});
      int row = 0;
      while (row < n && factors.get(row, row) != 0.) ++row;
      if (infos) infos[item] = row == n ? 0 : row + 1;
    });
  });
}

}  // namespace lockstep::libs::blas::structured
