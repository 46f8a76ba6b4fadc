#include "gpu/time/operations.h"

#include <algorithm>
#include <array>

#include "gpu/time/overheads.h"
#include "gpu/time/speeds.h"

namespace lockstep::gpu {
namespace {

/// For a GPU with that ratio to the measured one's speed, and the same fixed cost.
double scaled(const Curve& seconds, double size, double ratio) {
  return seconds.at(0) + (seconds.at(size) - seconds.at(0)) / ratio;
}

}  // namespace

double copy_seconds(const Model& model, Memory to, Memory from, uint64_t bytes) {
  const Speeds& own = speeds(model);
  if (to == Memory::Device && from == Memory::Device) return scaled(own.device_copy, bytes, own.ratios.dram);
  const double on_bus = scaled(to == Memory::Device ? own.pinned_in : own.pinned_out, bytes, own.ratios.bus);
  // Pageable memory goes through a buffer, at the host's own pace.
  if (to == Memory::Device) return from == Memory::Pinned ? on_bus : std::max(on_bus, own.pageable_in.at(bytes));
  // The host waits for such a copy, so its measurement also holds what the time line counts by itself.
  const double around = overheads().queue_call + overheads().start + overheads().wake;
  return to == Memory::Pinned && from == Memory::Device ? on_bus
                                                        : std::max(on_bus, own.pageable_out.at(bytes) - around);
}

double fill_seconds(const Model& model, uint64_t bytes) {
  const Speeds& own = speeds(model);
  return scaled(own.fill, bytes, own.ratios.dram);
}

double library_seconds(const Model& model, const LibraryWork& work) {
  static constexpr std::array kProducts = {"gemm_float", "gemm_double", "gemm_tf32", "gemm_half", "gemm_byte"};
  const Measurements& measured = speeds(model).measured;
  const Ratios& ratios = speeds(model).ratios;
  // Each curve is by the elements of its microbenchmark, which had so many bytes of operands and results.
  switch (work.routine) {
    case Routine::Transform: return scaled(measured.curve("fft"), work.bytes / (4 * sizeof(float)), ratios.dram);
    case Routine::Random: return scaled(measured.curve("random"), work.bytes / sizeof(float), ratios.dram);
    case Routine::Vector: return scaled(measured.curve("axpy"), work.bytes / (3 * sizeof(float)), ratios.dram);
    case Routine::Product: break;
  }
  const double ratio = work.arithmetic == Arithmetic::Float    ? ratios.floats
                       : work.arithmetic == Arithmetic::Double ? ratios.doubles
                                                               : ratios.tensors;
  const Curve product = measured.curve(kProducts[static_cast<size_t>(work.arithmetic)], 3);
  return std::max(scaled(product, work.operations / 2, ratio),
                  library_seconds(model, {.bytes = work.bytes, .routine = Routine::Vector}));
}

}  // namespace lockstep::gpu
