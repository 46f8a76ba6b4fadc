#include "cuda/libs/nccl/reductions.h"

#include <array>
#include <cmath>

namespace lockstep::libs::nccl {
namespace {

/// What a type's sums and products are computed in.
template <class T>
using Wide = std::conditional_t<std::is_integral_v<T>, uint64_t, std::conditional_t<std::is_class_v<T>, float, T>>;

template <class Function>
void with_elements(ncclDataType_t type, std::span<std::byte> bytes, const Function& function) {
  const auto as = [&]<class T>(T) {
    function(std::span(reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)));
  };
  // NOLINTBEGIN(bugprone-branch-clone): the branches differ in type.
  switch (type) {
    case ncclInt8: return as(int8_t());
    case ncclUint8: return as(uint8_t());
    case ncclInt32: return as(int32_t());
    case ncclUint32: return as(uint32_t());
    case ncclInt64: return as(int64_t());
    case ncclUint64: return as(uint64_t());
    case ncclFloat16: return as(__half());
    case ncclBfloat16: return as(__nv_bfloat16());
    case ncclFloat32: return as(float());
    default: return as(double());
  }
  // NOLINTEND(bugprone-branch-clone)
}

template <class T>
T combined(ncclRedOp_t reduction, T a, T b) {
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): the bytes are numbers.
  const auto x = static_cast<Wide<T>>(a), y = static_cast<Wide<T>>(b);
  if (reduction != ncclMax && reduction != ncclMin) return static_cast<T>(reduction == ncclProd ? x * y : x + y);
  if constexpr (std::is_integral_v<T>) {
    return (a < b) == (reduction == ncclMax) ? b : a;
  } else {
    return static_cast<T>(reduction == ncclMax ? std::fmax(x, y) : std::fmin(x, y));
  }
}

}  // namespace

size_t width_of(ncclDataType_t type) { return std::array{1, 1, 4, 4, 8, 8, 2, 4, 8, 2, 1, 1}[type]; }

void combine(ncclDataType_t type, ncclRedOp_t reduction, std::span<std::byte> totals, const std::byte* terms) {
  with_elements(type, totals, [&]<class T>(std::span<T> all) {
    for (const auto* term = reinterpret_cast<const T*>(terms); T& total : all)
      total = combined(reduction, total, *term++);
  });
}

void scale(ncclDataType_t type, std::span<std::byte> terms, const void* factor) {
  with_elements(type, terms, [&]<class T>(std::span<T> all) {
    for (T& term : all) term = combined(ncclProd, term, *static_cast<const T*>(factor));
  });
}

void divide_for_average(ncclDataType_t type, std::span<std::byte> values, int ranks, bool are_totals) {
  with_elements(type, values, [&]<class T>(std::span<T> all) {
    if (std::is_integral_v<T> != are_totals) return;
    if constexpr (std::is_integral_v<T>) {
      for (T& total : all) total = static_cast<T>(total / ranks);
    } else {
      const auto share = static_cast<T>(Wide<T>(1) / ranks);
      scale(type, values, &share);
    }
  });
}

}  // namespace lockstep::libs::nccl
