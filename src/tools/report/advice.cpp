#include "tools/report/advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "gpu/time/operations.h"
#include "gpu/time/speeds.h"
#include "tools/report/line_advice.h"
#include "tools/report/quantities.h"

namespace lockstep::report {
namespace {

using records::Alternative;
using records::Copies;
using records::Direction;
using records::Kernel;
using records::Shape;
using records::Waste;
using records::WasteKind;

// A change matters if it saves these shares of its kernel's time, less the fixed cost of its launches, and of all the
// kernels'.
constexpr double kOfKernel = 0.05, kOfAllKernels = 0.001;
/// The model knows less of a shape that did not run, so that must promise more.
constexpr double kOfShape = 0.2;

double each_launch(const Shape& shape, double seconds) { return seconds / shape.launches; }

/// The lines with one cause have one cure, unless that depends on each line's pattern. So the costliest speaks for all.
void gather_causes(std::vector<Waste>& wastes, double worthwhile) {
  const auto cause = [](const Waste& waste) {
    return waste.kind == WasteKind::DivergentReduction ? WasteKind::IdleLanes : waste.kind;
  };
  std::ranges::sort(wastes, std::greater(), [](const Waste& waste) {
    return std::pair(waste.kind == WasteKind::DivergentReduction, waste.seconds);
  });
  std::map<WasteKind, Waste*> leaders;
  std::map<WasteKind, std::set<uint32_t>> other_lines;
  for (Waste& waste : wastes) {
    const auto [entry, is_first] = leaders.try_emplace(cause(waste), &waste);
    Waste& leader = *entry->second;
    const bool has_pattern = waste.kind == WasteKind::Uncoalesced || waste.kind == WasteKind::BankConflicts;
    if (is_first || waste.seconds == 0 || (has_pattern && waste.seconds >= worthwhile)) continue;
    if (waste.place.file == leader.place.file && waste.place.line != leader.place.line &&
        waste.seconds >= kOfKernel * leader.seconds) {
      other_lines[entry->first].insert(waste.place.line);
    }
    leader.seconds += std::exchange(waste.seconds, 0);
  }
  for (const auto& [kind, lines] : other_lines)
    leaders[kind]->advice += fmt::format(" See also line{} {}.", lines.size() == 1 ? "" : "s", fmt::join(lines, ", "));
  for (Waste& waste : wastes) waste.matters = waste.seconds >= worthwhile && waste.seconds > 0;
}

Waste describe_larger_grid(const Kernel& kernel, const Shape& shape, const Alternative& other,
                           const gpu::Model& model) {
  return {
      .kind = WasteKind::TooFewBlocks,
      .problem =
          fmt::format("{} of {} for {} multiprocessors, and each thread loops", counted(shape.grid.volume(), "block"),
                      counted(shape.block.volume(), "thread"), model.multiprocessors),
      .advice = fmt::format("A block runs on one multiprocessor. Share the loop's work among about {} blocks of {}{}.",
                            other.blocks, shape_of(other.block),
                            kernel.reads_block_index ? ""
                                                     : ": start at blockIdx.x * blockDim.x + threadIdx.x, and step by "
                                                       "gridDim.x * blockDim.x")};
}

Waste describe_block_size(const Shape& shape, const Alternative& other, const gpu::Model& model) {
  const uint64_t blocks = shape.grid.volume(), threads = shape.block.volume();
  const bool are_few = blocks < model.multiprocessors && other.blocks > blocks;
  std::string problem =
      fmt::format("blocks of {} take {}", shape_of(shape.block), duration(each_launch(shape, shape.seconds)));
  if (are_few)
    problem = fmt::format("{} of {} for {} multiprocessors", counted(blocks, "block"), shape_of(shape.block),
                          model.multiprocessors);
  if (threads < abi::kWarpSize) problem += fmt::format(", and use {} of a warp's 32 lanes", threads);
  return {
      .kind = are_few ? WasteKind::TooFewBlocks : WasteKind::BlockSize,
      .problem = problem,
      .advice = fmt::format(
          "{} of {} would take {}.{}", counted(other.blocks, "block"), shape_of(other.block),
          duration(each_launch(shape, other.seconds)),
          shape.block_is_fixed && threads < abi::kWarpSize ? " Index by blockIdx.x * blockDim.x + threadIdx.x." : "")};
}

/// Another block size is the smaller edit, so it is advised unless more blocks would save far more.
std::optional<Waste> judge_shape(const Kernel& kernel, const Shape& shape, const gpu::Model& model) {
  const auto saving = [&](const std::optional<Alternative>& other) {
    return other ? shape.seconds - other->seconds : 0;
  };
  const bool needs_grid = saving(shape.larger_grid) > 2 * saving(shape.fastest_block);
  const std::optional<Alternative>& other = needs_grid ? shape.larger_grid : shape.fastest_block;
  if (!other || saving(other) < kOfShape * shape.seconds) return std::nullopt;
  Waste waste =
      needs_grid ? describe_larger_grid(kernel, shape, *other, model) : describe_block_size(shape, *other, model);
  waste.kernel = kernel.kernel;
  waste.place = shape.launched_at;
  waste.seconds = saving(other);
  waste.ratio = shape.seconds / other->seconds;
  return waste;
}

/// Shapes that differ only in their grids, as the steps of a factorisation do, get one piece of advice.
std::vector<Waste> judge_shapes(const Kernel& kernel, const gpu::Model& model, double worthwhile) {
  std::map<std::tuple<WasteKind, uint32_t, std::string>, std::vector<Waste>> alike;
  for (const Shape& shape : kernel.shapes) {
    if (auto waste = judge_shape(kernel, shape, model))
      alike[{waste->kind, waste->place.line, shape_of(shape.block)}].push_back(std::move(*waste));
  }
  std::vector<Waste> found;
  for (const auto& [key, wastes] : alike) {
    Waste& leader = found.emplace_back(std::ranges::max(wastes, {}, &Waste::seconds));
    leader.seconds = 0;
    for (const Waste& waste : wastes) leader.seconds += waste.seconds;
    leader.matters = leader.seconds >= worthwhile;
  }
  return found;
}

/// What the copies between the host and the device would save, if they take longer than the work that they serve.
std::optional<Waste> judge_copies(const records::Profile& profile, const gpu::Model& model, double kernel_seconds) {
  /// Any program fetches a result or two.
  constexpr double kSmallestSaving = 20e-6;
  constexpr uint64_t kManyCalls = 4;
  double work = kernel_seconds;
  std::set<uint32_t> copying_streams;
  for (const records::Span& span : profile.timeline) {
    if (span.kind == records::SpanKind::Library) work += span.seconds;
    if (span.kind == records::SpanKind::CopyIn || span.kind == records::SpanKind::CopyOut)
      copying_streams.insert(span.stream);
  }
  // Several streams take the pieces of a pipeline, which are neither repeats nor left waiting for each other.
  const bool is_pipelined = copying_streams.size() > 1;
  double seconds = 0, inward = 0, by_pinning = 0, by_merging = 0;
  uint64_t bytes = 0;
  const Copies* costliest = nullptr;
  for (const Copies& copies : profile.copies) {
    const bool is_inward = copies.direction == Direction::HostToDevice;
    if (!is_inward && copies.direction != Direction::DeviceToHost) continue;
    seconds += copies.seconds;
    bytes += copies.bytes;
    if (is_inward) inward += copies.seconds;
    if (!costliest || copies.seconds > costliest->seconds) costliest = &copies;
    if (copies.count >= kManyCalls && !is_pipelined) by_merging += copies.seconds - copies.seconds / copies.count;
    const double pinned =
        gpu::copy_seconds(model, is_inward ? gpu::Memory::Device : gpu::Memory::Pinned,
                          is_inward ? gpu::Memory::Pinned : gpu::Memory::Device, copies.bytes / copies.count);
    by_pinning += std::max(0.0, copies.seconds - copies.count * pinned);
  }
  if (!costliest || work == 0 || seconds <= work) return std::nullopt;
  const double by_overlapping = is_pipelined ? 0 : seconds + work - std::max({inward, seconds - inward, work});
  const auto cures = std::to_array<std::pair<double, const char*>>({
      {by_merging,
       "They are made in a loop. Keep the data on the device between launches, and copy it once, in one piece."},
      {by_pinning,
       "The host's memory is pageable. Allocate it with cudaMallocHost, and keep data on the device for as many "
       "kernels as can use it."},
      {by_overlapping,
       "Cut the data into pieces and give them to several streams with cudaMemcpyAsync, so that copies in, kernels and "
       "copies out overlap."},
  });
  // Overlap needs pinned memory, so that comes first.
  const bool is_pageable = by_pinning >= kOfShape * seconds;
  const auto [saving, advice] =
      std::ranges::max(std::span(cures).first(is_pageable ? 2 : 3), {}, &std::pair<double, const char*>::first);
  return Waste{.place = costliest->place,
               .kind = WasteKind::Copies,
               .seconds = saving,
               .waste = static_cast<double>(bytes),
               .ratio = seconds / work,
               .matters = saving >= std::max(kSmallestSaving, kOfShape * (seconds + work)),
               .problem = fmt::format("moving {}B to and from the host takes {}, and the kernels only {}",
                                      abbreviated(bytes), duration(seconds), duration(work)),
               .advice = advice};
}

}  // namespace

void compare_shapes(Kernel& kernel) {
  // The same work asks for the same bytes, give or take what sampling and each block's own results add.
  constexpr double kSameBytes = 0.02;
  /// Against a shape that ran, one that did not must be this much faster.
  constexpr double kUntried = 1.1;
  /// More are the steps of an algorithm, not a search for the best.
  constexpr size_t kMostShapesTried = 64;
  if (kernel.shapes.size() > kMostShapesTried) return;
  const std::vector<Shape> tried = kernel.shapes;
  for (Shape& shape : kernel.shapes) {
    const double bytes = each_launch(shape, shape.bytes);
    const Shape* fastest = nullptr;
    size_t rivals = 0;
    for (const Shape& other : tried) {
      if (bytes == 0 || std::abs(each_launch(other, other.bytes) - bytes) > kSameBytes * bytes) continue;
      rivals += other.block != shape.block;
      if (!fastest || each_launch(other, other.seconds) < each_launch(*fastest, fastest->seconds)) fastest = &other;
    }
    if (!fastest || rivals == 0) continue;
    Alternative best = {fastest->grid.volume(), fastest->block, fastest->seconds};
    if (fastest->fastest_block && fastest->fastest_block->seconds * kUntried < best.seconds)
      best = *fastest->fastest_block;
    best.seconds = each_launch(*fastest, best.seconds) * shape.launches;
    shape.fastest_block = best;
  }
}

std::vector<Waste> find_waste(const records::Profile& profile, const gpu::Model& model) {
  double all_kernels = 0;
  for (const Kernel& kernel : profile.kernels) all_kernels += kernel.seconds;
  std::vector<Waste> found;
  for (const Kernel& kernel : profile.kernels) {
    std::vector<Waste> lines = judge_lines(kernel);
    const double own = kernel.seconds - kernel.launches * gpu::speeds(model).launch;
    gather_causes(lines, std::max(kOfKernel * own, kOfAllKernels * all_kernels));
    std::ranges::move(lines, std::back_inserter(found));
    std::ranges::move(judge_shapes(kernel, model, kOfAllKernels * all_kernels), std::back_inserter(found));
  }
  if (auto copies = judge_copies(profile, model, all_kernels)) found.push_back(std::move(*copies));
  std::ranges::sort(found, std::greater(), [](const Waste& waste) { return std::pair(waste.seconds, waste.waste); });
  return found;
}

}  // namespace lockstep::report
