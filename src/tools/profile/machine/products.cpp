#include "tools/profile/machine/products.h"

#include <algorithm>
#include <cstdio>
#include <string>

#include "gpu/time/measurements.h"

namespace lockstep::profile {
namespace {

using enum gpu::Operation;

constexpr unsigned kGroupWarps = 4, kCounted = 1024;

double measured(std::string_view name) { return gpu::Measurements(gpu::h100())(name); }

struct Shape {
  unsigned m = 0, n = 0, k = 0;
};

Shape shape_of(const ptx::Instruction& product) {
  Shape shape;
  const std::string text(product.opcode);
  for (size_t at = text.find(".m"); at != std::string::npos && shape.k == 0; at = text.find(".m", at + 1)) {
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel has compiled.
    std::sscanf(&text[at], ".m%un%uk%u", &shape.m, &shape.n, &shape.k);
  }
  return shape;
}

/// A's rows are 32 bytes long in each type, and all types take the same time for those. Its operands may take longer to
/// come from shared memory.
Selection select_group_product(const ptx::Function& function, const ptx::Instruction& product) {
  constexpr unsigned kRowBytes = 32, kHalves = kRowBytes / 2, kBytesPerCycle = 128;
  const auto [m, n, k] = shape_of(product);
  const bool is_a_shared = function.operands_in(product.operands)[1].kind != ptx::OperandKind::Vector;
  const unsigned bytes = ((is_a_shared ? m : 0) + (product.has(".sp") ? 2 * n : n)) * kRowBytes;
  const double cycles = std::max(1.0 * bytes / kBytesPerCycle, measured("group_narrow_registers.cycles"));
  return {TensorGroup,
          std::max<float>(1.F * m / kGroupWarps * n * kHalves / kCounted, cycles / measured("group_half.interval"))};
}

}  // namespace

bool is_product(const ptx::Instruction& instruction) {
  return instruction.name() == "mma" || instruction.has("mma.mma");
}

unsigned multiply_adds(const ptx::Instruction& product) {
  const auto [m, n, k] = shape_of(product);
  // Each eight lanes have a product of their own.
  if (product.has(".m8n8k4") && product.has(".f16")) return 4 * m * n * k;
  return m * n * k / (product.name() == "wgmma" ? kGroupWarps : 1) / (product.has(".sp") ? 2 : 1);
}

Selection select_product(const ptx::Function& function, const ptx::Instruction& product) {
  if (product.name() == "wgmma") return select_group_product(function, product);
  // A sparse product falls short of twice the speed.
  const double slowness =
      product.has(".sp") ? 2 * measured("tensor_sparse_half.interval") / measured("tensor_half.interval") : 1;
  const auto has = [&](std::string_view type, std::string_view other) {
    return product.has(type) || product.has(other);
  };
  return {product.has(".f64")     ? TensorDouble
          : product.has(".tf32")  ? TensorTf32
          : has(".e4m3", ".e5m2") ? TensorFp8
          : has(".s8", ".u8")     ? TensorByte
          : has(".s4", ".u4")     ? TensorNibble
          : product.has(".b1")    ? TensorBit
                                  : TensorHalf,
          static_cast<float>(slowness * multiply_adds(product) / kCounted)};
}

}  // namespace lockstep::profile
