#include "gpu/occupancy.h"

#include <gtest/gtest.h>

#include <fstream>
#include <string>

namespace lockstep::gpu {
namespace {

uint32_t blocks(const BlockNeeds& block) { return occupancy(h100(), block).blocks(); }

TEST(Occupancy, GivesEveryAnswerRecordedOnAnH100) {
  std::ifstream table(OCCUPANCY_TSV);
  std::string heading;
  std::getline(table, heading);
  int rows = 0;
  for (uint32_t registers, fixed, dynamic, threads, expected;
       table >> registers >> fixed >> dynamic >> threads >> expected; ++rows) {
    EXPECT_EQ(blocks({threads, registers, fixed + dynamic}), expected) << "row " << rows + 1;
  }
  EXPECT_EQ(rows, 1500);
}

TEST(Occupancy, BarriersAreAResource) {
  EXPECT_EQ(blocks({.threads = 32, .barriers = 2}), 32);
  EXPECT_EQ(blocks({.threads = 32, .barriers = 3}), 21);
  EXPECT_EQ(blocks({.threads = 32, .barriers = 16}), 4);
}

TEST(Occupancy, ABlockThatCannotFitGivesZero) {
  EXPECT_EQ(blocks({.threads = 1025}), 0);
  EXPECT_EQ(blocks({.threads = 1024, .registers_per_thread = 65}), 0);
  EXPECT_EQ(blocks({.shared_bytes = UINT64_MAX}), 0);
}

}  // namespace
}  // namespace lockstep::gpu
