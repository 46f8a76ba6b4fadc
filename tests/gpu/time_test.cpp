#include <gtest/gtest.h>

#include <cmath>

#include "gpu/time/engine.h"
#include "gpu/time/estimate.h"
#include "gpu/time/l2_contents.h"
#include "gpu/time/operations.h"
#include "gpu/time/what_if.h"

namespace lockstep::gpu {
namespace {

using namespace std::chrono_literals;

constexpr double kMiB = 1 << 20;

/// Each warp does so many of one instruction, and waits for none.
LaunchWork arithmetic(Operation operation, uint32_t blocks, double each) {
  const double count = blocks * 8 * each;
  return {.grid = {blocks}, .block = {256}, .phases = {{8}}, .lines = {{1, {{0, {{operation, count, count}}}}}}};
}

/// Each warp reads eight whole lines at once.
LaunchWork reading(double bytes, uint64_t buffer = 2) {
  const double lines = bytes / kLineBytes;
  const Demand demand = {.instructions = {{Operation::Global, lines, lines}},
                         .global = {lines, lines},
                         .traffic = {{.reads = {lines, 4 * lines}, .waits = lines / 8}}};
  return {.grid = {static_cast<uint32_t>(lines / 64)},
          .block = {256},
          .phases = {{8}},
          .lines = {{1, {demand}}},
          .buffers = {{.id = buffer, .bytes = bytes, .read = {bytes, lines}}}};
}

TEST(Time, AFullGpuComesCloseToItsDataSheet) {
  for (const std::string_view key : {"t4", "v100", "a100", "rtx3090", "rtx4090", "h100", "h200"}) {
    const Model& model = model_named(key);
    const Estimate floats = estimate(model, arithmetic(Operation::Float, 100'000, 1e4));
    EXPECT_NEAR(2 * 256e9 / floats.seconds / model.peak_flops(), 0.95, 0.05) << key;
    const Estimate memory = estimate(model, reading(4096 * kMiB));
    EXPECT_NEAR(4096 * kMiB / memory.seconds / model.peak_bytes_per_second(), 0.9, 0.1) << key;
    EXPECT_EQ(memory.bound, Bound::Dram) << key;
  }
}

TEST(Time, TheBoundIsNamed) {
  EXPECT_EQ(estimate(h100(), arithmetic(Operation::Float, 1, 1)).bound, Bound::Launch);
  EXPECT_EQ(estimate(h100(), arithmetic(Operation::Float, 4, 1e5)).bound, Bound::TooFewBlocks);
  EXPECT_EQ(estimate(h100(), arithmetic(Operation::Float, 1 << 20, 1)).bound, Bound::BlockStarts);
  EXPECT_EQ(estimate(h100(), arithmetic(Operation::Double, 10'000, 1e3)).bound, Bound::DoubleUnit);
  LaunchWork work = reading(16 * kMiB);
  work.buffers[0].cached = 1;
  EXPECT_EQ(estimate(h100(), work).bound, Bound::L2);
  work.buffers[0].on_host = true;
  EXPECT_EQ(estimate(h100(), work).bound, Bound::Bus);
}

TEST(Time, OneBlockMoreThanTheMultiprocessorsTakesTwiceAsLong) {
  const auto seconds = [](uint32_t blocks) {
    return estimate(h100(), arithmetic(Operation::Float, blocks, 1e6)).seconds;
  };
  EXPECT_NEAR(seconds(132) / seconds(1), 1, 0.01);
  EXPECT_NEAR(seconds(133) / seconds(132), 2, 0.05);
}

TEST(Time, ABlockThatDoesNotFitTakesForever) {
  LaunchWork work = arithmetic(Operation::Float, 1, 1);
  work.shared_bytes = 1 << 20;
  EXPECT_TRUE(std::isinf(estimate(h100(), work).seconds));
}

TEST(Time, LinesShareItAndAChangeSavesOnlyAtItsLine) {
  LaunchWork work = arithmetic(Operation::Double, 10'000, 3e3);
  work.lines.push_back({2, arithmetic(Operation::Double, 10'000, 1e3).lines[0].demands});
  const Estimate before = estimate(h100(), work);
  EXPECT_NEAR(before.line_shares[0], 0.75, 1e-9);
  EXPECT_NEAR(before.line_shares[1], 0.25, 1e-9);
  const auto after = [&](std::optional<uint32_t> line) {
    return estimate(h100(), changed(work, Change::UseFloats, line)).seconds / before.seconds;
  };
  EXPECT_NEAR(after({}), 0.5, 0.03);
  EXPECT_LT(after({}), after(1));
  EXPECT_LT(after(1), after(2));
}

TEST(Time, L2KeepsWhatFitsUntilOthersPushItOut) {
  L2Contents l2(h100());
  const auto run = [&](double bytes, uint64_t buffer) {
    LaunchWork work = reading(bytes, buffer);
    l2.run(work);
    return work;
  };
  EXPECT_EQ(run(16 * kMiB, 2).buffers[0].cached, 0);
  EXPECT_EQ(run(16 * kMiB, 2).buffers[0].cached, 1);
  run(100 * kMiB, 3);
  EXPECT_EQ(run(100 * kMiB, 3).buffers[0].cached, 0);
  EXPECT_EQ(run(16 * kMiB, 2).evicted_bytes, 0);
  l2.touch(3, 100 * kMiB, /*writes=*/true);
  EXPECT_EQ(run(16 * kMiB, 2).evicted_bytes, 16 * kMiB);
}

TEST(Time, WorkGetsWhatEarlierBookingsLeaveOfAnEngine) {
  Engine engine;
  EXPECT_EQ(engine.book(0us, 10us, 0.5).end, 10us);
  EXPECT_EQ(engine.book(0us, 10us, 0.5).end, 10us);
  const Engine::Slot last = engine.book(5us, 10us);
  EXPECT_EQ(last.start, 10us);
  EXPECT_EQ(last.end, 20us);
}

TEST(Time, PinnedCopiesAreFasterAndFollowTheBus) {
  const auto seconds = [](std::string_view key, Memory from) {
    return copy_seconds(model_named(key), Memory::Device, from, 256 * kMiB);
  };
  EXPECT_GT(seconds("h100", Memory::Pageable), 2 * seconds("h100", Memory::Pinned));
  EXPECT_NEAR(seconds("a100", Memory::Pinned) / seconds("h100", Memory::Pinned), 2, 0.01);
}

}  // namespace
}  // namespace lockstep::gpu
