#include "gpu/requests.h"

#include <gtest/gtest.h>

#include <array>
#include <fstream>
#include <sstream>

namespace lockstep::gpu {
namespace {

TEST(Requests, WavefrontsEqualThoseOfAnH100) {
  std::ifstream table(LANE_PATTERNS_TSV);
  std::string line;
  std::getline(table, line);
  int rows = 0;
  for (; std::getline(table, line); ++rows) {
    std::istringstream fields(line);
    unsigned bytes = 0, as_load = 0, as_store = 0;
    fields >> bytes >> as_load >> as_store;
    std::array<uint64_t, abi::kWarpSize> addresses{};
    uint32_t lanes = 0;
    std::string element;
    for (unsigned lane = 0; fields >> element; ++lane) {
      if (element == ".") continue;
      addresses[lane] = std::stoull(element) * bytes;
      lanes |= 1U << lane;
    }
    EXPECT_EQ(wavefronts({addresses, lanes, bytes}, /*is_load=*/true).actual, as_load) << line;
    EXPECT_EQ(wavefronts({addresses, lanes, bytes}, /*is_load=*/false).actual, as_store) << line;
  }
  EXPECT_EQ(rows, 418);
}

TEST(Requests, SectorsDoNotDependOnTheOrderOfLanes) {
  std::array<uint64_t, abi::kWarpSize> addresses{};
  for (unsigned lane = 0; lane < abi::kWarpSize; ++lane) addresses[lane] = 4 + 4 * (lane * 7 % 32);
  const Cost cost = sectors({addresses, ~0U, 4});
  EXPECT_EQ(cost.actual, 5U);
  EXPECT_EQ(cost.ideal, 4U);
}

}  // namespace
}  // namespace lockstep::gpu
