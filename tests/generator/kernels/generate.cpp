#include "generator/kernels/generate.h"

#include "generator/kernels/statements.h"

namespace lockstep::generator {
namespace {

constexpr uint32_t kMaxGridThreads = 6144;

Features random_features(Random& random) {
  Features features = random.pick_weighted<Features>({{40, {}},
                                                      {27, {.barriers = true}},
                                                      {18, {.warp_operations = true}},
                                                      {15, {.barriers = true, .warp_operations = true}}});
  features.slots = random.percent(features.barriers ? 75 : features.warp_operations ? 35 : 0);
  features.locals = random.percent(25);
  features.calls = random.percent(15);
  features.atomics = random.percent(20);
  features.gotos = random.percent(25);
  features.exits = random.percent(35);
  features.floats = random.percent(12);
  return features;
}

abi::Dim3 random_block(Random& random, bool prefer_whole_warps) {
  if (random.percent(prefer_whole_warps ? 70 : 45)) {
    return random.pick<abi::Dim3>({{32},
                                   {64},
                                   {96},
                                   {128},
                                   {256},
                                   {1024},
                                   {8, 8},
                                   {16, 16},
                                   {32, 8},
                                   {16, 4},
                                   {4, 4, 4},
                                   {2, 32},
                                   {64, 2},
                                   {24, 4}});
  }
  if (random.percent(20)) return {random.between(1, 40), random.between(1, 5), random.between(1, 2)};
  return random.pick<abi::Dim3>(
      {{1}, {2}, {4}, {7}, {8}, {16}, {31}, {33}, {48}, {100}, {4, 3}, {4, 4}, {1, 9}, {10, 10}, {5, 7, 2}, {16, 3}});
}

abi::Dim3 random_grid(Random& random, uint32_t block_threads) {
  abi::Dim3 grid = {random.between(1, random.pick({2, 6, 6, 40})), random.pick({1U, 1U, 1U, 2U, 3U}),
                    random.pick({1U, 1U, 1U, 1U, 1U, 2U})};
  grid.x = std::min(grid.x, kMaxGridThreads / (block_threads * grid.y * grid.z));
  return grid;
}

/// Chooses where the slots lie, and returns their declaration.
std::string place_slots(Plan& plan) {
  Random& random = plan.random;
  plan.slots = {.base = "%slots",
                .space = random.pick({".shared", ".shared", ".shared", ".shared", "", ".global"}),
                .stride = random.pick({4U, 4U, 8U, 16U})};
  if (plan.slots.space == ".global") return "";
  plan.slots.narrow = plan.slots.space == ".shared" && random.percent(50);
  const uint32_t bytes = plan.block_threads() * plan.slots.stride;
  if (random.percent(75)) return fmt::format(".shared .align 16 .b8 slots[{}];\n", bytes);
  plan.setup.dynamic_shared_bytes = bytes;
  return ".extern .shared .align 16 .b8 slots[];\n";
}

}  // namespace

Kernel generate(uint64_t seed) {
  Plan plan = {.random = Random(Random(seed).next())};
  Random& random = plan.random;
  plan.features = random_features(random);
  plan.setup.block = random_block(random, plan.features.warp_operations);
  plan.setup.grid = random_grid(random, plan.block_threads());
  plan.setup.input_seed = seed;
  plan.setup.exact_loads = random.percent(15);
  plan.statements_left = random.between(3, 10);

  Kernel kernel;
  if (plan.features.slots) kernel.declarations = place_slots(plan);
  kernel.entry = entry_function(plan);
  kernel.setup = plan.setup;
  return kernel;
}

}  // namespace lockstep::generator
