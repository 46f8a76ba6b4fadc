#include "cuda/libs/blas/product.h"

#include <algorithm>
#include <memory>
#include <numbers>
#include <numeric>

#include "abi/rounding.h"
#include "base/config.h"
#include "cuda/libs/blas/elements.h"
#include "cuda/libs/blas/matrix_vector.h"
#include "cuda/runtime/for_libraries.h"

namespace lockstep::libs::blas {
namespace {

using Activation = Epilogue::Activation;
using Sum = Epilogue::Sum;

/// A cut through a result falls on a multiple of this, to keep OpenBLAS's kernels full.
constexpr Index kCutUnit = 32;

constexpr Index kLongSum = 1024, kStripColumns = 512;

/// Where a result is too small to fill it, a GPU splits a long sum into stretches of about this length.
constexpr Index kSplitSum = 256;

/// A tensor core adds so many products of halves to a sum before it rounds that.
constexpr Index kHalfStep = 16;

/// Part of one matrix of a batch, as it is stored.
struct View {
  std::byte* data;
  cudaDataType type;
  Index rows, columns, stride;

  Region region() const { return matrix_region(data, bytes_of(type), rows, columns, stride); }
};

/// Rows and columns, once the operation has been applied.
struct Window {
  Index top, rows, left, columns;
};

struct Tile {
  Index rows, columns;
};

/// Cuts a result into at most that many tiles, of the shape that takes the least time.
Tile choose_tile(Index m, Index n, Index most, bool keeps_rows_whole) {
  // Packing an element of an operand takes about as long as this many multiply-adds.
  constexpr Index kPackingCost = 32;
  const auto cut = [](Index length, Index parts) {
    return std::min<Index>(length, abi::round_up(abi::divide_up(length, parts), kCutUnit));
  };
  const auto time = [](Tile tile) { return tile.rows * tile.columns + kPackingCost * (tile.rows + tile.columns); };
  Tile best = {cut(m, most), n};
  for (Index across = 2; across <= most && !keeps_rows_whole; ++across) {
    const Tile tile = {cut(m, most / across), cut(n, across)};
    if (time(tile) <= time(best)) best = tile;
  }
  return best;
}

View view_of(const Operand& operand, Index item, Window window) {
  if (operand.operation != CUBLAS_OP_N) window = {window.left, window.columns, window.top, window.rows};
  const void* const start =
      abi::backing(operand.is_indirect ? static_cast<const void* const*>(operand.data)[item] : operand.data);
  const Index offset = item * operand.batch_stride + window.left * operand.stride + window.top;
  return {static_cast<std::byte*>(const_cast<void*>(start)) + offset * static_cast<Index>(bytes_of(operand.type)),
          operand.type, window.rows, window.columns, operand.stride};
}

void copy(const View& to, const View& from) {
  if (to.data == from.data) return;
  with_element(to.type, [&]<class To>(To) {
    with_element(from.type, [&]<class From>(From) {
      // One side is always of a type that OpenBLAS works in.
      if constexpr (kIsNative<To> || kIsNative<From>) {
        for (Index column = 0; column < to.columns; ++column) {
          const From* const source = reinterpret_cast<const From*>(from.data) + column * from.stride;
          std::transform(source, source + to.rows, reinterpret_cast<To*>(to.data) + column * to.stride,
                         [](From value) { return convert<To>(value); });
        }
      }
    });
  });
}

/// The view itself if its elements are of this type and stay as they are, and otherwise room for them.
template <class T>
struct Working : View {
  Working(const View& original, bool loads, bool rounds_to_tf32 = false) : View(original) {
    if (type == kTypeOf<T> && !rounds_to_tf32) return;
    room = std::make_unique_for_overwrite<T[]>(rows * columns);
    data = reinterpret_cast<std::byte*>(room.get());
    type = kTypeOf<T>;
    stride = std::max<Index>(rows, 1);
    if (loads) copy(*this, original);
    if (rounds_to_tf32) {
      for (auto& part : parts_of(std::span(room.get(), rows * columns))) part = rounded_to_tf32(part);
    }
  }

  T& operator()(Index row, Index column) const { return reinterpret_cast<T*>(data)[column * stride + row]; }

  std::unique_ptr<T[]> room;
};

/// In the form with tanh, which cuBLASLt documents.
double gelu(double x, bool gradient) {
  constexpr double kCubic = 0.044715, kScale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  const double step = 1 / (1 + std::exp(-2 * kScale * (x + kCubic * x * x * x)));
  return gradient ? step + 2 * x * step * (1 - step) * kScale * (1 + 3 * kCubic * x * x) : x * step;
}

/// An H100 takes TF32 for all three fast modes, but not for a product of vectors, nor for a batch of short or
/// misaligned ones.
bool uses_tf32(const Product& product) {
  const bool is_forbidden = config::text("NVIDIA_TF32_OVERRIDE") == "0";
  const auto [m, n, k] = std::tuple(product.m, product.n, product.k);
  return (product.a.type == CUDA_R_32F || product.a.type == CUDA_C_32F) &&
         product.compute >= CUBLAS_COMPUTE_32F_FAST_16F && !is_forbidden && std::min({m, n, k}) > 1 &&
         (product.batch == 1 || (k >= 32 && m % 4 == 0));
}

abi::Arithmetic arithmetic_of(const Product& product) {
  using enum abi::Arithmetic;
  switch (product.a.type) {
    case CUDA_R_32F:
    case CUDA_C_32F: return uses_tf32(product) ? TensorTf32 : Float;
    case CUDA_R_64F:
    case CUDA_C_64F: return Double;
    case CUDA_R_16F:
    case CUDA_R_16BF: return TensorHalf;
    default: return TensorInt8;
  }
}

template <class T>
class Computation {
 public:
  Computation(const Product& product, LibraryDevice& device)
      : product_(product),
        epilogue_(product.epilogue),
        device_(device),
        alpha_(product.k == 0 ? T() : scalar(product.alpha)),
        beta_(scalar(product.beta)) {}

  void run() {
    const auto [m, n, batch] = std::tuple(product_.m, product_.n, product_.batch);
    if (!product_.is_unchecked) declare();
    // Each part packs its rows of A and columns of B, so there are no more than it takes to keep the threads busy.
    const Index threads = device_.threads();
    const Index wanted = batch >= 4 * threads ? 1 : threads / std::gcd(batch, threads);
    const Tile tile = choose_tile(m, n, wanted, /*keeps_rows_whole=*/epilogue_.sum == Sum::OfD);
    const Index down = abi::divide_up(m, tile.rows), parts = down * abi::divide_up(n, tile.columns);
    device_.for_each(batch * parts, [&](size_t task) {
      const Index top = task % parts % down * tile.rows, left = task % parts / down * tile.columns;
      compute(task / parts, {top, std::min(tile.rows, m - top), left, std::min(tile.columns, n - left)});
    });
  }

 private:
  T scalar(const Scalar& value) const {
    return with_element(product_.scale_type, [&]<class Given>(Given) {
      return convert<T>(*static_cast<const Given*>(value.read(device_)));
    });
  }

  void declare() const {
    const auto [m, n, k] = std::tuple(product_.m, product_.n, product_.k);
    const auto use = [&](const Operand& operand, Index rows, Index columns, bool writes) {
      if (operand.is_indirect) device_.read({operand.data, sizeof(void*) * product_.batch});
      for (Index item = 0; item < (operand.is_indirect || operand.batch_stride != 0 ? product_.batch : 1); ++item) {
        const Region region = view_of(operand, item, {0, rows, 0, columns}).region();
        writes ? device_.write(region) : device_.read(region);
      }
    };
    use(product_.a, m, k, false);
    use(product_.b, k, n, false);
    if (!is_zero(beta_)) use(product_.c, m, n, false);
    use(product_.d, m, n, true);
    if (epilogue_.bias.data) use(epilogue_.bias, epilogue_.sum == Sum::OfB ? n : m, 1, !epilogue_.adds_bias);
    if (epilogue_.auxiliary.data) use(epilogue_.auxiliary, m, n, epilogue_.activation == Activation::Gelu);
  }

  void compute(Index item, const Window& window) const {
    const Working<T> a(view_of(product_.a, item, {window.top, window.rows, 0, product_.k}), true, uses_tf32(product_));
    const Working<T> b(view_of(product_.b, item, {0, product_.k, window.left, window.columns}), true,
                       uses_tf32(product_));
    const View result = view_of(product_.d, item, window);
    const Working<T> d(result, false);
    if (!is_zero(beta_)) copy(d, view_of(product_.c, item, window));
    multiply(a, b, d);
    if constexpr (!kIsComplex<T>) {
      finish(item, window, d);
      if (epilogue_.sum == Sum::OfD) sum_lines(item, d, true, window.top);
      if (epilogue_.sum == Sum::OfA && window.left == 0)
        sum_lines(item, a, product_.a.operation == CUBLAS_OP_N, window.top);
      if (epilogue_.sum == Sum::OfB && window.top == 0)
        sum_lines(item, b, product_.b.operation != CUBLAS_OP_N, window.left);
    }
    copy(result, d);
  }

  void multiply(const Working<T>& a, const Working<T>& b, const Working<T>& d) const {
    const auto [m, n, k] = std::tuple(product_.m, product_.n, product_.k);
    const auto product = [&](Index left, Index columns, Index first, Index count, T alpha, T beta, T* result,
                             Index stride) {
      const Operation op_a = product_.a.operation, op_b = product_.b.operation;
      call(FOR_T(gemm), op_a, op_b, d.rows, columns, count, alpha, op_a == CUBLAS_OP_N ? &a(0, first) : &a(first, 0),
           a.stride, op_b == CUBLAS_OP_N ? &b(first, left) : &b(left, first), b.stride, beta, result, stride);
    };
    if constexpr (std::is_same_v<T, float>) {
      if (product_.scale_type == CUDA_R_16F) return multiply_halves(product, d);
    } else if constexpr (std::is_same_v<T, double>) {
      if (product_.scale_type == CUDA_R_32I) return multiply_integers(product, d);
    }
    const Index stretch = k > kLongSum && (m * n <= 64 * 64 || m == 1 || n == 1) ? kSplitSum : 8 * kLongSum;
    // OpenBLAS takes shortcuts at an alpha of 0 and a complex beta of 1. It also adds each few hundred terms to C, and
    // so rounds at C's size many times, where a GPU does once.
    if (!kIsComplex<T> && !is_zero(alpha_) && k <= (is_zero(beta_) ? stretch : kLongSum)) {
      // Given a beta of 0, OpenBLAS's kernels for different CPUs disagree on the sign of a zero.
      if (is_zero(beta_)) {
        for (Index column = 0; column < d.columns; ++column) std::fill_n(&d(0, column), d.rows, T());
      }
      return product(0, d.columns, 0, k, alpha_, is_zero(beta_) ? kOne<T> : beta_, &d(0, 0), d.stride);
    }
    by_strips(d, kStripColumns, [&](Index left, Index columns, std::span<T> sums) {
      sum_in_stretches(sums, k, stretch, [&](Index first, Index count) {
        product(left, columns, first, count, kOne<T>, T(), sums.data(), d.rows);
      });
      return alpha_;
    });
  }

  /// Every sum is kept as a half.
  void multiply_halves(const auto& product, const Working<T>& d) const {
    constexpr Index kCachedSums = 1 << 16;
    const Index k = product_.k, stretch = product_.m * product_.n <= kSplitSum * kSplitSum ? kSplitSum : k;
    by_strips(d, std::max(kCachedSums / d.rows, kCutUnit), [&](Index left, Index columns, std::span<T> sums) {
      std::ranges::fill(sums, 0);
      for (Index start = 0; start < k; start += stretch) {
        std::vector<T> part(sums.size());
        for (Index first = start; first < std::min(start + stretch, k); first += kHalfStep) {
          product(left, columns, first, std::min(kHalfStep, k - first), 1, 1, part.data(), d.rows);
          std::ranges::transform(part, part.begin(), rounded_to_half);
        }
        std::ranges::transform(sums, part, sums.begin(), [](T sum, T more) { return rounded_to_half(sum + more); });
      }
      for (T& sum : sums) sum = rounded_to_half(alpha_ * sum);
      return kOne<T>;
    });
  }

  /// The scaling wraps round, and would not be exact in a double.
  void multiply_integers(const auto& product, const Working<T>& d) const {
    const auto word = [](T value) { return static_cast<uint32_t>(static_cast<int64_t>(value)); };
    std::vector<T> sums(d.rows * d.columns);
    product(0, d.columns, 0, product_.k, 1, 1, sums.data(), d.rows);
    for (Index column = 0; column < d.columns; ++column) {
      for (Index row = 0; row < d.rows; ++row) {
        const uint32_t old = is_zero(beta_) ? 0 : word(beta_) * word(d(row, column));
        d(row, column) = static_cast<int32_t>(word(alpha_) * word(sums[column * d.rows + row]) + old);
      }
    }
  }

  /// Blends into D the sums that `compute` makes for each strip of its columns, times the factor that it returns.
  void by_strips(const Working<T>& d, Index width, const auto& compute) const {
    const auto sums = std::make_unique_for_overwrite<T[]>(d.rows * std::min(width, d.columns));
    for (Index left = 0; left < d.columns; left += width) {
      const Index columns = std::min(width, d.columns - left);
      const T alpha = compute(left, columns, std::span(sums.get(), d.rows * columns)), beta = beta_;
      for (Index column = 0; column < columns; ++column) {
        T* const result = &d(0, left + column);
        for (Index row = 0, rows = d.rows; row < rows; ++row)
          blend(alpha, sums[column * rows + row], beta, result[row]);
      }
    }
  }

  void finish(Index item, const Window& window, const Working<T>& d) const {
    const auto change = [&](const auto& function) {
      for (Index column = 0; column < d.columns; ++column) {
        for (Index row = 0; row < d.rows; ++row) d(row, column) = function(d(row, column), row, column);
      }
    };
    if (epilogue_.adds_bias) {
      const Working<T> bias(view_of(epilogue_.bias, item, {window.top, window.rows, 0, 1}), true);
      change([&](T value, Index row, Index) { return value + bias(row, 0); });
    }
    switch (epilogue_.activation) {
      case Activation::None: return;
      case Activation::Relu: return change([](T value, Index, Index) { return std::max<T>(value, 0); });
      case Activation::Gelu:
        if (epilogue_.auxiliary.data) copy(view_of(epilogue_.auxiliary, item, window), d);
        return change([](T value, Index, Index) { return gelu(value, false); });
      case Activation::GeluGradient: break;
    }
    const Working<T> input(view_of(epilogue_.auxiliary, item, window), true);
    change([&](T value, Index row, Index column) { return value * gelu(input(row, column), true); });
  }

  /// Writes the sum of each row, or of each column, to the bias from that element on.
  void sum_lines(Index item, const Working<T>& matrix, bool of_rows, Index first) const {
    const View target = view_of(epilogue_.bias, item, {first, of_rows ? matrix.rows : matrix.columns, 0, 1});
    const Working<T> sums(target, false);
    const std::vector<T> ones(of_rows ? matrix.columns : matrix.rows, 1);
    std::fill_n(&sums(0, 0), sums.rows, 0);
    add_product(std::span(&sums(0, 0), sums.rows), of_rows ? CUBLAS_OP_N : CUBLAS_OP_T, ones.size(), &matrix(0, 0),
                matrix.stride, ones.data());
    copy(target, sums);
  }

  const Product& product_;
  const Epilogue& epilogue_;
  LibraryDevice& device_;
  const T alpha_, beta_;
};

}  // namespace

bool Product::is_known(const Scalar& scalar, float number) const {
  return with_element(scale_type, [&]<class T>(T) {
    if constexpr (kIsNative<T>) {
      return scalar.is_known<Number<T>>(number);
    } else {
      return scalar.is_known(convert<T>(number));
    }
  });
}

void Product::check() const {
  check_sizes({batch});
  for (const auto& [operand, rows, columns] : {std::tuple(a, m, k), {b, k, n}, {c, m, n}, {d, m, n}})
    Matrix<const char>(nullptr, rows, columns, operand.stride, operand.operation);
  if (scale_type != CUDA_R_32I) return;
  // Bytes are loaded four at a time.
  Index bits = a.stride | b.stride | reinterpret_cast<Index>(a.data) | reinterpret_cast<Index>(b.data);
  if (a.operation != CUBLAS_OP_N && b.operation != CUBLAS_OP_N) bits |= m | n | k | d.stride;
  demand(bits % 4 == 0, CUBLAS_STATUS_NOT_SUPPORTED);
}

void Product::submit(cudaStream_t stream) const {
  check();
  if (m == 0 || n == 0 || batch == 0) return;
  const auto run = [product = *this](LibraryDevice& device) {
    switch (product.scale_type) {
      // A double holds any sum of products of bytes exactly.
      case CUDA_R_32I:
      case CUDA_R_64F: return Computation<double>(product, device).run();
      case CUDA_C_32F: return Computation<cuComplex>(product, device).run();
      case CUDA_C_64F: return Computation<cuDoubleComplex>(product, device).run();
      default: return Computation<float>(product, device).run();
    }
  };
  const bool is_complex = scale_type == CUDA_C_32F || scale_type == CUDA_C_64F;
  abi::LibraryCall call = {current_function, 0.25 * batch * m * n * (k + 4), run,
                           (is_complex ? 4.0 : 1.0) * batch * m * n * k, arithmetic_of(*this)};
  require_success(__cudaLockstepSubmit(stream, &call));
}

cudaDataType scale_type_for(cublasComputeType_t compute, cudaDataType a, cudaDataType b, cudaDataType c) {
  const auto allow = [&](bool condition, cudaDataType scale) {
    demand(condition && a == b, CUBLAS_STATUS_NOT_SUPPORTED);
    return scale;
  };
  const bool is_short = a == CUDA_R_16F || a == CUDA_R_16BF;
  switch (compute) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC: return allow(a == CUDA_R_16F && c == a, a);
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC: return allow(a == CUDA_R_8I && c == CUDA_R_32I, c);
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC: return allow((a == CUDA_R_64F || a == CUDA_C_64F) && c == a, a);
    case CUBLAS_COMPUTE_32F_EMULATED_16BFX9:
    case CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT: refuse_unsupported("cuBLAS's emulated compute types");
    default:
      demand(compute >= CUBLAS_COMPUTE_32F && compute <= CUBLAS_COMPUTE_32F_FAST_TF32, CUBLAS_STATUS_NOT_SUPPORTED);
  }
  if (a == CUDA_C_32F) return allow(c == a, a);
  return allow(c == CUDA_R_32F ? is_short || a == c || a == CUDA_R_8I : is_short && c == a, CUDA_R_32F);
}

}  // namespace lockstep::libs::blas
