#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "generator/harness/campaign.h"
#include "generator/harness/comparison.h"
#include "generator/kernels/generate.h"
#include "generator/kernels/scope.h"
#include "generator/kernels/shrink.h"

namespace lockstep::generator {
namespace {

using Status = ChildProcess::Reply::Status;

/// It has one block, of several threads.
constexpr uint64_t kPlantedSeed = 4;

std::string misbehave_on_request(const std::string& request) {
  if (request == "crash") raise(SIGKILL);
  if (request == "hang") pause();
  return request + "!";
}

TEST(ChildProcess, AnswersAgainAfterACrashOrAHang) {
  ChildProcess process(misbehave_on_request);
  process.send("crash");
  EXPECT_EQ(process.receive().status, Status::Crashed);
  process.send("hang");
  EXPECT_EQ(process.receive(std::chrono::milliseconds(1)).status, Status::TimedOut);
  const std::string large(1 << 22, 'x');
  process.send(large);
  EXPECT_TRUE(process.receive().text == large + "!");
}

/// A seed's kernel that starts with one more statement.
Kernel with_planted(uint64_t seed, const std::string& text) {
  Kernel kernel = generate(seed);
  std::vector<Node>& statements = kernel.entry.children.back().children.front().children;
  statements.insert(statements.begin(), statement(text));
  return kernel;
}

TEST(Comparison, FindsAndShrinksAPlantedDisagreement) {
  // A race: all lanes of a vector load before any stores, while single threads take turns.
  const Kernel kernel =
      with_planted(kPlantedSeed, "ld.global.u32 $r0, [%out]; add.s32 $r0, $r0, 1; st.global.u32 [%out], $r0");
  Comparison comparison(std::chrono::seconds(120));
  const Verdict verdict = comparison.check(print(kernel), {{abi::Schedule::Dynamic, host_isas().front()}});
  ASSERT_TRUE(verdict.failure);
  EXPECT_THAT(verdict.failure->description, testing::HasSubstr("offset 0 holds"));

  const std::string shrunk =
      print(shrink(kernel, [&](const std::string& ptx) { return comparison.reproduces(*verdict.failure, ptx); }));
  const std::string only_planted = shrunk.substr(shrunk.find("ld.param"));
  EXPECT_THAT(only_planted, testing::HasSubstr("st.global.u32 [%out]"));
  EXPECT_EQ(std::ranges::count(only_planted, ';'), 6) << shrunk;
}

TEST(Comparison, NoticesAWriteOutsideTheOutput) {
  Kernel kernel = with_planted(kPlantedSeed, "st.global.u32 [%out+-4], 1");
  kernel.setup.exact_loads = false;
  const Verdict verdict = Comparison(std::chrono::seconds(120)).check(print(kernel), {});
  ASSERT_TRUE(verdict.failure);
  EXPECT_EQ(verdict.failure->ending, Ending::StrayWrite);
}

TEST(Campaign, FailsOnAnOutputThatIsNotTheRecordedOne) {
  Campaign campaign = {.lineup = {.schedules = {}}, .seeds = {1, 2}, .jobs = 2};
  campaign.expected[2] = make_record(print(generate(2)), "another output");
  const Summary summary = run_campaign(campaign);
  EXPECT_EQ(summary.kernels, 2U);
  EXPECT_EQ(summary.failures, 1U);
}

}  // namespace
}  // namespace lockstep::generator
