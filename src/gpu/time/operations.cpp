#include "gpu/time/operations.h"

#include <algorithm>
#include <array>

#include "gpu/time/speeds.h"

namespace lockstep::gpu {
namespace {

/// For a GPU with that ratio to an H100's speed, and the same fixed cost.
double scaled(const Curve& seconds, double size, double ratio) {
  return seconds.at(0) + (seconds.at(size) - seconds.at(0)) / ratio;
}

}  // namespace

double copy_seconds(const Model& model, Memory to, Memory from, uint64_t bytes) {
  static const Curve &pinned_in = *new Curve("pinned_in"), &pinned_out = *new Curve("pinned_out"),
                     &pageable_in = *new Curve("pageable_in"), &pageable_out = *new Curve("pageable_out"),
                     &on_device = *new Curve("device_copy");
  const Ratios& ratios = speeds(model).ratios;
  if (to == Memory::Device && from == Memory::Device) return scaled(on_device, bytes, ratios.dram);
  const double on_bus = scaled(to == Memory::Device ? pinned_in : pinned_out, bytes, ratios.bus);
  // Pageable memory goes through a buffer, at the host's own pace.
  if (to == Memory::Device) return from == Memory::Pinned ? on_bus : std::max(on_bus, pageable_in.at(bytes));
  return to == Memory::Pinned && from == Memory::Device ? on_bus : std::max(on_bus, pageable_out.at(bytes));
}

double fill_seconds(const Model& model, uint64_t bytes) {
  static const Curve& fill = *new Curve("fill");
  return scaled(fill, bytes, speeds(model).ratios.dram);
}

double library_seconds(const Model& model, const LibraryWork& work) {
  static const auto& products = *new std::array{Curve("gemm_float", 3), Curve("gemm_double", 3), Curve("gemm_tf32", 3),
                                                Curve("gemm_half", 3), Curve("gemm_byte", 3)};
  static const Curve &axpy = *new Curve("axpy"), &fft = *new Curve("fft"), &random = *new Curve("random");
  const Ratios& ratios = speeds(model).ratios;
  // Each curve is by the elements of its microbenchmark, which had so many bytes of operands and results.
  switch (work.routine) {
    case Routine::Transform: return scaled(fft, work.bytes / (4 * sizeof(float)), ratios.dram);
    case Routine::Random: return scaled(random, work.bytes / sizeof(float), ratios.dram);
    case Routine::Vector: return scaled(axpy, work.bytes / (3 * sizeof(float)), ratios.dram);
    case Routine::Product: break;
  }
  const double ratio = work.arithmetic == Arithmetic::Float    ? ratios.floats
                       : work.arithmetic == Arithmetic::Double ? ratios.doubles
                                                               : ratios.tensors;
  return std::max(scaled(products[static_cast<size_t>(work.arithmetic)], work.operations / 2, ratio),
                  library_seconds(model, {.bytes = work.bytes, .routine = Routine::Vector}));
}

}  // namespace lockstep::gpu
