#include "tools/profile/timing.h"

#include <algorithm>
#include <numeric>

#include "abi/rounding.h"
#include "compiler/ptx/stack_use.h"
#include "gpu/time/what_if.h"
#include "tools/profile/code_survey.h"

namespace lockstep::profile {
namespace {

using abi::kWarpSize;
using gpu::Change;
using records::WasteKind;

// The model is asked about this many of a kernel's shapes and of their lines, the costliest of each.
constexpr size_t kShapesAsked = 32, kLinesAsked = 32;
/// A smaller share of a launch's time is not worth tracing to lines.
constexpr double kSmallestSaving = 0.002;
/// Block sizes whose times are this close are as good as each other.
constexpr double kTie = 1.03;
constexpr uint32_t kUsualBlock = 256;
/// Shorter loops are more likely steps that depend on each other, as in a reduction, than work for other blocks.
constexpr uint64_t kFewestTripsToShare = 16;

constexpr auto kCures = std::to_array<std::pair<WasteKind, Change>>({
    {WasteKind::Uncoalesced, Change::Coalesce},
    {WasteKind::BankConflicts, Change::AvoidBankConflicts},
    {WasteKind::ContendedAtomics, Change::CombineAtomics},
    {WasteKind::IdleLanes, Change::Converge},
    {WasteKind::StrayDoubles, Change::UseFloats},
    {WasteKind::LocalArray, Change::KeepInRegisters},
});

/// The launches of one shape.
struct Group {
  std::vector<const LaunchRecord*> launches;
  double seconds = 0;

  /// Half of the time is spent in launches that take no longer.
  const LaunchRecord& typical() {
    std::ranges::sort(launches, {}, [](const LaunchRecord* each) { return each->estimate.seconds; });
    double sum = 0;
    for (const LaunchRecord* launch : launches) {
      if ((sum += launch->estimate.seconds) >= seconds / 2) return *launch;
    }
    return *launches.back();
  }
};

/// In the order of their first launches.
std::vector<Group> group_by_shape(std::span<const LaunchRecord* const> launches) {
  std::vector<Group> groups;
  std::map<std::tuple<abi::Dim3, abi::Dim3, abi::Dim3, uint32_t>, size_t> numbers;
  for (const LaunchRecord* launch : launches) {
    const auto [entry, is_new] = numbers.try_emplace(
        {launch->grid, launch->block, launch->cluster, launch->dynamic_shared_bytes}, groups.size());
    Group& group = is_new ? groups.emplace_back() : groups[entry->second];
    group.launches.push_back(launch);
    group.seconds += launch->estimate.seconds;
  }
  return groups;
}

/// A block of that many threads for a kernel that had another. Rows stay as long, unless they were too short to
/// coalesce.
abi::Dim3 reshaped(const abi::Dim3& block, uint32_t threads) {
  constexpr uint32_t kShortestRow = 16;
  if (block.y == 1 && block.z == 1) return {threads};
  const uint32_t row = block.x >= kShortestRow && threads % block.x == 0 ? block.x : kShortestRow;
  return {row, threads / row};
}

/// Asks the model about changes to one launch. Each answer is a share of the launch's time.
class WhatIf {
 public:
  WhatIf(const gpu::Model& model, const LaunchRecord& launch) : model_(model), launch_(launch), work_(launch.work) {}

  /// The saving of the change everywhere, shared among the lines as that of each alone is.
  std::map<uint32_t, double> savings_by_line(Change change) const {
    const gpu::Estimate after = gpu::estimate(model_, gpu::changed(work_, change));
    const double whole = 1 - after.seconds / launch_.estimate.seconds;
    if (whole < kSmallestSaving) return {};
    const std::vector<double>& shares = launch_.estimate.line_shares;
    std::vector<size_t> order(shares.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater(), [&](size_t index) { return shares[index]; });
    std::map<uint32_t, double> savings;
    double sum = 0;
    for (const size_t index : std::span(order).first(std::min(order.size(), kLinesAsked))) {
      const uint32_t line = work_.lines[index].line;
      const double alone = 1 - time_of(gpu::changed(work_, change, line));
      if (alone > 0) sum += alone, savings[line] += alone;
    }
    for (auto& [line, saving] : savings) saving *= whole / sum;
    return savings;
  }

  /// Of equally fast sizes, the launch's own, or else the nearest to the usual one.
  std::pair<abi::Dim3, double> fastest_block(uint32_t max_threads) const {
    std::pair best = {launch_.block, 1.0};
    for (const uint32_t threads : {kUsualBlock, 128U, 512U, 64U, 1024U, kWarpSize}) {
      if (threads > max_threads || threads == launch_.block.volume()) continue;
      gpu::LaunchWork other = gpu::with_block_size(work_, threads);
      // Dynamic shared memory is taken to grow with the block.
      const uint64_t dynamic = abi::divide_up(uint64_t{launch_.dynamic_shared_bytes} * threads, launch_.block.volume());
      other.shared_bytes = launch_.kernel->static_shared_bytes + dynamic;
      if (dynamic > std::max(launch_.dynamic_shared_bytes, model_.shared_bytes_per_block)) continue;
      if (const double time = time_of(other); time * kTie < best.second)
        best = {reshaped(launch_.block, threads), time};
    }
    return best;
  }

  /// If the launch leaves multiprocessors idle, and its threads loop over work that more of them could share.
  std::optional<records::Alternative> larger_grid() const {
    const uint64_t blocks = launch_.grid.volume(), threads = launch_.block.volume();
    if (blocks >= model_.multiprocessors && launch_.estimate.bound != gpu::Bound::TooFewBlocks) return std::nullopt;
    uint64_t busiest = 0;
    for (const auto& [line, counters] : launch_.lines) {
      busiest = std::max({busiest, counters[gpu::kBranches], counters.of(AccessKind::GlobalLoad)[gpu::kRequests],
                          counters.of(AccessKind::GlobalStore)[gpu::kRequests]});
    }
    const uint64_t trips = busiest / (blocks * abi::divide_up(threads, kWarpSize));
    const uint64_t room =
        uint64_t{model_.multiprocessors} *
        (threads < kWarpSize ? model_.threads_per_multiprocessor / threads : gpu::resident_blocks(model_, work_));
    if (trips < kFewestTripsToShare || room <= blocks) return std::nullopt;
    gpu::LaunchWork other = gpu::with_blocks(work_, std::min(blocks * trips, room));
    if (threads < kWarpSize) other = gpu::with_block_size(std::move(other), kUsualBlock);
    return records::Alternative{other.grid.volume(), other.block, time_of(other)};
  }

 private:
  double time_of(const gpu::LaunchWork& work) const {
    return gpu::estimate(model_, work).seconds / launch_.estimate.seconds;
  }

  const gpu::Model& model_;
  const LaunchRecord& launch_;
  const gpu::LaunchWork& work_;
};

records::Shape describe(Records& run, Group& group) {
  const LaunchRecord& first = *group.launches.front();
  records::Shape shape = {.grid = first.grid,
                          .block = first.block,
                          .dynamic_shared_bytes = first.dynamic_shared_bytes,
                          .launched_at = place_of(run.stacks.locate(first.stack)),
                          .launches = group.launches.size(),
                          .seconds = group.seconds,
                          .bound = group.typical().estimate.bound};
  for (const LaunchRecord* launch : group.launches) {
    for (const AccessKind kind : {AccessKind::GlobalLoad, AccessKind::GlobalStore, AccessKind::Atomic})
      shape.bytes += launch->counters.of(kind)[gpu::kBytes];
  }
  return shape;
}

}  // namespace

std::map<uint32_t, double> seconds_by_line(std::span<const LaunchRecord* const> launches) {
  std::map<uint32_t, double> seconds;
  for (const LaunchRecord* launch : launches) {
    for (size_t index = 0; const double share : launch->estimate.line_shares)
      seconds[launch->work.lines[index++].line] += share * launch->estimate.seconds;
  }
  return seconds;
}

void describe_timing(Records& run, const KernelRecord& kernel, std::span<const LaunchRecord* const> launches,
                     records::Kernel& described) {
  const gpu::Model& model = gpu::chosen_model();
  const CodeSurvey code(*kernel.program, kernel.interface);
  std::vector<Group> groups = group_by_shape(launches);
  for (Group& group : groups) {
    described.shapes.push_back(describe(run, group));
    described.shapes.back().block_is_fixed = code.fixes_block_size(described.shapes.back().block);
    described.seconds += group.seconds;
  }
  described.reads_block_index = code.reads_block_index();
  described.local_bytes = ptx::static_stack(*kernel.program, kernel.interface).bytes;

  std::vector<size_t> order(groups.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](size_t index) { return groups[index].seconds; });
  order.resize(std::min(order.size(), kShapesAsked));
  std::map<std::pair<uint32_t, WasteKind>, double> savings;
  double seconds_asked = 0;
  for (const size_t index : order) {
    records::Shape& shape = described.shapes[index];
    if (shape.seconds == 0) continue;
    seconds_asked += shape.seconds;
    const WhatIf what_if(model, groups[index].typical());
    const bool is_part_of_warp = shape.block.volume() < kWarpSize;
    for (const auto& [kind, change] : kCures) {
      if (kind == WasteKind::StrayDoubles && !code.has_stray_doubles()) continue;
      // The cure for those lanes is another block size.
      if (kind == WasteKind::IdleLanes && is_part_of_warp) continue;
      for (const auto& [line, share] : what_if.savings_by_line(change)) savings[{line, kind}] += share * shape.seconds;
    }
    if (!shape.block_is_fixed || is_part_of_warp) {
      const auto [block, time] =
          what_if.fastest_block(kernel.interface.max_threads.value_or(model.max_threads_per_block));
      const uint64_t blocks = abi::divide_up(shape.grid.volume() * shape.block.volume(), block.volume());
      shape.fastest_block = {blocks, block, time * shape.seconds};
    }
    if ((shape.larger_grid = what_if.larger_grid())) shape.larger_grid->seconds *= shape.seconds;
  }
  // The other shapes are taken to gain as much.
  for (const auto& [cause, seconds] : savings) {
    described.savings.push_back(
        {place_of(kernel.lines.location(cause.first)), cause.second, seconds * described.seconds / seconds_asked});
  }
}

}  // namespace lockstep::profile
