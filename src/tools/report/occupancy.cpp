#include "tools/report/occupancy.h"

#include <fmt/format.h>

#include "abi/rounding.h"
#include "tools/records/json.h"
#include "tools/report/quantities.h"

namespace lockstep::report {
namespace {

using abi::kWarpSize;

records::Cover cover(const gpu::Model& model, const abi::Dim3& block, const abi::Dim3& problem,
                     uint32_t blocks_per_sm) {
  const abi::Dim3 grid(abi::divide_up(problem.x, block.x), abi::divide_up(problem.y, block.y),
                       abi::divide_up(problem.z, block.z));
  const uint64_t threads = grid.volume() * block.volume(), resident = uint64_t{blocks_per_sm} * model.multiprocessors;
  return {.size = problem,
          .grid = grid,
          .grid_fits = grid.x <= model.max_grid.x && grid.y <= model.max_grid.y && grid.z <= model.max_grid.z,
          .blocks = grid.volume(),
          .threads = threads,
          .idle_threads = threads - problem.volume(),
          .waves = resident == 0 ? 0.0 : static_cast<double>(grid.volume()) / resident};
}

}  // namespace

records::Occupancy answer_occupancy(const gpu::Model& model, const OccupancyQuestion& question) {
  const auto room_for = [&](uint32_t threads) {
    return gpu::occupancy(model,
                          {threads, question.registers, question.static_shared_bytes + question.dynamic_shared_bytes});
  };
  const uint32_t threads = question.block.volume(), max_warps = model.threads_per_multiprocessor / kWarpSize;
  const gpu::Occupancy room = room_for(threads);
  const uint32_t warps = room.blocks() * abi::divide_up(threads, kWarpSize);
  const auto limits = std::to_array<std::pair<const char*, uint32_t>>({{"warps", room.by_warps},
                                                                       {"blocks", room.by_block_slots},
                                                                       {"registers", room.by_registers},
                                                                       {"shared memory", room.by_shared}});
  records::Occupancy answer = {
      .gpu = std::string(model.key),
      .gpu_data = data_of(model),
      .block = question.block,
      .registers = question.registers,
      .registers_are_assumed = question.registers_are_assumed,
      .blocks_per_sm = room.blocks(),
      .warps_per_sm = warps,
      .max_warps_per_sm = max_warps,
      .occupancy = static_cast<double>(warps) / max_warps,
      .limited_by = std::ranges::min(limits, {}, &std::pair<const char*, uint32_t>::second).first};
  for (const auto& [name, blocks] : limits) {
    if (blocks != UINT32_MAX) answer.blocks_allowed_by.emplace_back(name, blocks);
  }
  uint32_t most_threads = room.blocks() * threads + 1;
  for (uint32_t size = kWarpSize; size <= model.max_threads_per_block; size += kWarpSize) {
    const uint32_t resident = room_for(size).blocks() * size;
    answer.occupancy_by_block_size.emplace_back(size, static_cast<double>(resident) / model.threads_per_multiprocessor);
    if (resident > most_threads) answer.better_block_sizes.clear();
    if (resident >= most_threads) answer.better_block_sizes.push_back(size);
    most_threads = std::max(most_threads, resident);
  }
  if (question.problem) answer.problem = cover(model, question.block, *question.problem, room.blocks());
  return answer;
}

void print_occupancy(const gpu::Model& model, const OccupancyQuestion& question, bool as_json) {
  const records::Occupancy answer = answer_occupancy(model, question);
  if (as_json) return fmt::print("{}\n", records::to_text(answer));
  const uint64_t threads = question.block.volume();
  fmt::print("GPU:            {}, {}\n", model.key, model.measured ? "as measured" : "from its documentation");
  fmt::print("Block:          {} threads, {} registers each{}, {} bytes of shared memory\n", shape_of(answer.block),
             question.registers,
             question.registers_are_assumed ? " (assumed; `nvcc -Xptxas -v` gives the real figure)" : "",
             question.static_shared_bytes + question.dynamic_shared_bytes);
  fmt::print("blocks_per_sm:  {}{}\n", answer.blocks_per_sm,
             answer.blocks_per_sm == 0 ? ", so the launch would fail" : "");
  fmt::print("Occupancy:      {:.0f}%, {} of {} warps\n", 100 * answer.occupancy, answer.warps_per_sm,
             answer.max_warps_per_sm);
  std::vector<std::string> allowed;
  for (const auto& [name, blocks] : answer.blocks_allowed_by) allowed.push_back(fmt::format("{} {}", name, blocks));
  fmt::print("Limited by:     {} (blocks allowed by {})\n", answer.limited_by, fmt::join(allowed, ", "));
  if (threads % kWarpSize != 0)
    fmt::print("Unused lanes:   {} in each block's last warp\n", kWarpSize - threads % kWarpSize);
  const std::vector<uint32_t>& better = answer.better_block_sizes;
  fmt::print("Better sizes:   {}\n",
             better.empty() ? "none keeps more threads resident" : fmt::format("{}", fmt::join(better, ", ")));
  if (!answer.problem) return;
  const records::Cover& problem = *answer.problem;
  fmt::print("Grid for {}: {} blocks, {} threads, {} idle{}\n", shape_of(problem.size), shape_of(problem.grid),
             problem.threads, problem.idle_threads, problem.grid_fits ? "" : "; that is more than one launch may have");
}

}  // namespace lockstep::report
