// Tridiagonal systems, by Gaussian elimination.
#include <utility>

#include "cuda/libs/sparse/rows.h"

using namespace lockstep;
using namespace lockstep::libs;
using namespace lockstep::libs::sparse;

namespace {

template <class T>
struct Equation {
  /// The coefficients from the diagonal on. An exchange of rows fills the third.
  T first, second, third, side;
};

struct Systems {
  template <class T>
  void solve(Index item, std::vector<Equation<T>>& equations) const {
    const auto coefficient = [&](const void* diagonal, Index row) {
      return static_cast<const T*>(diagonal)[item * matrix_distance + row * step];
    };
    const auto x = [&](Index row) -> T& { return static_cast<T*>(sides)[item * side_distance + row * step]; };
    equations[0] = {coefficient(on, 0), m > 1 ? coefficient(above, 0) : T(), T(), x(0)};
    for (Index row = 1; row < m; ++row) {
      Equation<T>& pivot = equations[row - 1];
      Equation<T> next = {coefficient(below, row), coefficient(on, row), row + 1 < m ? coefficient(above, row) : T(),
                          x(row)};
      if (pivots && std::norm(next.first) > std::norm(pivot.first)) std::swap(pivot, next);
      const T multiple = next.first / pivot.first;
      equations[row] = {next.second - multiple * pivot.second, next.third - multiple * pivot.third, T(),
                        next.side - multiple * pivot.side};
    }
    T following{}, beyond{};
    for (Index row = m - 1; row >= 0; --row) {
      const auto& [first, second, third, side] = equations[row];
      beyond = std::exchange(following, x(row) = (side - second * following - third * beyond) / first);
      if (overwrites) static_cast<T*>(const_cast<void*>(above))[item * matrix_distance + row * step] = second / first;
    }
  }

  void submit(const Handle& handle, const void* buffer) const {
    valid(buffer != nullptr, "the buffer is null");
    if (m == 0 || count == 0) return;
    enqueue(handle, 32.0 * m * count, buffer, [*this](const Run& run) {
      const auto region = [&](const void* data, Index distance, Index first = 0, Index skipped = 0) -> Region {
        const size_t bytes = size_of(type);
        const void* const start = static_cast<const std::byte*>(data) + first * step * bytes;
        if (step != 1 || distance == 0) return {start, (m - skipped) * step * bytes};
        return matrix_region(start, bytes, m - skipped, count, distance);
      };
      run.device.read(region(below, matrix_distance, 1, 1));
      run.device.read(region(on, matrix_distance));
      run.device.read(region(above, matrix_distance, 0, 1));
      if (overwrites) run.device.write(region(above, matrix_distance));
      update(run.device, region(sides, side_distance));
      with_number(type, [&]<class T>(T) {
        for_bands(run, count, [&](Index first, Index end) {
          std::vector<Equation<T>> equations(m);
          for (Index item = first; item < end; ++item) solve(item, equations);
        });
      });
    });
  }

  cudaDataType type;
  Index m, count;
  const void *below, *on, *above;
  void* sides;
  /// In elements: from one system to the next, and from one row to the next.
  Index matrix_distance, side_distance, step = 1;
  bool pivots = false;
  /// Thomas's algorithm on a GPU leaves its multipliers above the diagonal.
  bool overwrites = false;
};

void check_order(Index m) { valid(m >= 3, "a system needs at least 3 rows"); }

template <bool kPivots>
void solve_sides(cudaDataType type, Handle* handle, Index m, Index n, const void* below, const void* on,
                 const void* above, void* b, Index stride, void* buffer) {
  created(handle);
  check_order(m);
  check_sizes({n});
  valid(stride >= m, "the leading dimension is too small");
  Systems{type, m, n, below, on, above, b, 0, stride, 1, kPivots}.submit(*handle, buffer);
}

void solve_strided(cudaDataType type, Handle* handle, Index m, const void* below, const void* on, const void* above,
                   void* x, Index batch, Index stride, void* buffer) {
  created(handle);
  check_order(m);
  valid(batch > 0 && stride >= m, "the batch is empty, or its items overlap");
  Systems{type, m, batch, below, on, above, x, stride, stride}.submit(*handle, buffer);
}

/// The algorithms are Thomas's, LU with pivots, and QR.
void solve_interleaved(cudaDataType type, Handle* handle, int algorithm, Index m, void* below, void* on, void* above,
                       void* x, Index batch, void* buffer) {
  created(handle);
  among(algorithm, 2);
  check_sizes({m, batch});
  Systems{type, m, batch, below, on, above, x, 1, 1, batch, algorithm != 0, algorithm == 0}.submit(*handle, buffer);
}

constexpr auto kGetBufferSize = [](Handle* handle, auto... rest) {
  created(handle);
  given(std::get<sizeof...(rest) - 1>(std::tuple(rest...))) = kBufferBytes;
};

}  // namespace

#define SYSTEMS(name, body, type)                       \
  LOCKSTEP_EXPORT(name##_bufferSizeExt, kGetBufferSize) \
  LOCKSTEP_EXPORT_TYPED(name, body, type)

#define ALL_SYSTEMS(P, type)                                    \
  SYSTEMS(cusparse##P##gtsv2, solve_sides<true>, type)          \
  SYSTEMS(cusparse##P##gtsv2_nopivot, solve_sides<false>, type) \
  SYSTEMS(cusparse##P##gtsv2StridedBatch, solve_strided, type)  \
  SYSTEMS(cusparse##P##gtsvInterleavedBatch, solve_interleaved, type)

LOCKSTEP_FOR_EACH_NUMBER(ALL_SYSTEMS)
