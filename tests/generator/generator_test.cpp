#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "generator/harness/recording.h"
#include "generator/kernels/generate.h"
#include "generator/kernels/shrink.h"

namespace lockstep::generator {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr uint64_t kSeeds = 300;

bool contains(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }
size_t count_lines(const std::string& ptx) { return std::ranges::count(ptx, '\n'); }

TEST(Generator, ASeedAlwaysGivesTheSameKernel) {
  std::string all;
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    const std::string ptx = print(generate(seed));
    ASSERT_EQ(ptx, print(generate(seed))) << "seed " << seed;
    all += ptx;
  }
  // A change to the generator changes this hash, and calls for a new recorded.tsv.
  EXPECT_EQ(make_record(all, "").ptx_hash, 0x8c6f8b2066aeff5bU);
}

TEST(Generator, SeedsGiveDifferentKernels) {
  std::set<std::string> bodies;
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    const std::string ptx = print(generate(seed));
    bodies.insert(ptx.substr(ptx.find(".version")));
  }
  EXPECT_EQ(bodies.size(), kSeeds);
}

TEST(Generator, UsesEachKindOfInstruction) {
  std::string all;
  for (uint64_t seed = 0; seed < kSeeds; ++seed) all += print(generate(seed));
  for (const char* part :
       {"bar.sync", "bar.red",    "bar.warp.sync", "shfl.sync",       "vote.sync", "match.any",      "redux.sync",
        "brx.idx",  "bra FIRST",  "bra BREAK",     "bra NEXT",        "exit;",     ".callprototype", "%depth, 1",
        "ld.local", "cvta.local", "ld.shared",     ".extern .shared", "atom.",     "ld.global.v4",   "fma.rn"}) {
    EXPECT_TRUE(contains(all, part)) << part;
  }
}

TEST(TestCase, DescribesItsOwnSetup) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const Kernel kernel = generate(seed);
    EXPECT_TRUE(parse_setup(print(kernel)) == kernel.setup) << "seed " << seed;
  }
}

TEST(TestCase, NamesABadLine) {
  EXPECT_THAT([] { parse_setup("// grid: 1 1 1\n"); }, ThrowsMessage<Error>(HasSubstr("no '// block:' line")));
  EXPECT_THAT([] { parse_setup("// grid: 1 x\n"); }, ThrowsMessage<Error>(HasSubstr("'// grid:' line is malformed")));
}

TEST(Recording, ReadsWhatItWrites) {
  const Recording recording = {{3, make_record("a", "b")}, {12, make_record("c", "d")}};
  EXPECT_TRUE(parse_recording(format_recording(recording)) == recording);
  EXPECT_THAT([] { parse_recording("7\tabc\n"); }, ThrowsMessage<Error>(HasSubstr("7\tabc")));
}

TEST(Shrinker, KeepsWhatFailsAndLittleElse) {
  const StillFails has_shuffle = [](const std::string& ptx) { return contains(ptx, "shfl.sync"); };
  size_t lines_before = 0;
  size_t lines_after = 0;
  for (uint64_t seed = 0; seed < 60; ++seed) {
    const Kernel kernel = generate(seed);
    if (!has_shuffle(print(kernel))) continue;
    const Kernel shrunk = shrink(kernel, has_shuffle);
    EXPECT_TRUE(has_shuffle(print(shrunk))) << "seed " << seed;
    EXPECT_EQ(shrunk.setup.grid.volume(), 1U) << "seed " << seed;
    lines_before += count_lines(print(kernel));
    lines_after += count_lines(print(shrunk));
  }
  EXPECT_LT(2 * lines_after, lines_before);
}

}  // namespace
}  // namespace lockstep::generator
