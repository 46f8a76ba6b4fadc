#include <gtest/gtest.h>

#include <vector>

#include "base/disk_cache.h"
#include "base/error.h"
#include "base/files.h"
#include "platform/control_groups.h"
#include "platform/cores.h"
#include "platform/self.h"
#include "support/scoped_variable.h"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

class DiskCacheTest : public testing::Test {
 protected:
  std::vector<fs::path> entries() const {
    std::vector<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
      if (entry.is_regular_file()) files.push_back(entry.path());
    }
    return files;
  }

  TemporaryFolder folder;
  ScopedVariable location{"LOCKSTEP_CACHE_DIR", folder.path() / "new" / "cache"};
  ScopedVariable enabled{"LOCKSTEP_CACHE", std::nullopt};
};

TEST(Digest, DependsOnBoundaries) {
  EXPECT_EQ(digest({"ab", "c"}), digest({"ab", "c"}));
  EXPECT_NE(digest({"ab", "c"}), digest({"a", "bc"}));
  EXPECT_NE(digest({""}), digest({"", ""}));
}

TEST(BuildId, IsFound) { EXPECT_EQ(build_id().size(), 32U); }

TEST_F(DiskCacheTest, ReturnsWhatWasStored) {
  const std::string bytes("a\0b", 3);
  DiskCache("part").store("../key", bytes);
  DiskCache("part").store("empty", "");
  EXPECT_EQ(DiskCache("part").load("../key"), bytes);
  EXPECT_EQ(DiskCache("part").load("empty"), "");
  EXPECT_EQ(DiskCache("part").load("other"), std::nullopt);
  EXPECT_EQ(DiskCache("other").load("../key"), std::nullopt);
}

TEST_F(DiskCacheTest, DamageIsAMiss) {
  const DiskCache cache("part");
  cache.store("key", "value");
  const fs::path entry = entries().at(0);
  const std::string whole = read_file(entry);
  for (const std::string& damaged : {std::string(), whole.substr(0, whole.size() - 1), "V" + whole.substr(1)}) {
    write_file(entry, damaged);
    EXPECT_EQ(cache.load("key"), std::nullopt);
  }
}

TEST_F(DiskCacheTest, IsPrivate) {
  const DiskCache cache("part");
  cache.store("key", "value");
  EXPECT_EQ(fs::status(folder.path() / "new" / "cache").permissions(), fs::perms::owner_all);
  fs::permissions(entries().at(0), fs::perms::others_write, fs::perm_options::add);
  EXPECT_EQ(cache.load("key"), std::nullopt);
}

TEST_F(DiskCacheTest, StaysWithinItsCapacity) {
  constexpr uintmax_t kCapacity = 64'000;
  const DiskCache cache("part", kCapacity);
  for (int i = 0; i < 200; ++i) cache.store(std::to_string(i), std::string(1000, 'x'));
  uintmax_t total = 0;
  for (const fs::path& entry : entries()) total += fs::file_size(entry);
  EXPECT_LE(total, kCapacity);
  EXPECT_GT(total, kCapacity / 2);
}

TEST_F(DiskCacheTest, CanBeTurnedOff) {
  const ScopedVariable off("LOCKSTEP_CACHE", "off");
  DiskCache("part").store("key", "value");
  EXPECT_TRUE(entries().empty());
}

TEST_F(DiskCacheTest, NowhereToWriteIsAMiss) {
  write_file(folder.path() / "new", "a file, where a folder should be");
  DiskCache("part").store("key", "value");
  EXPECT_EQ(DiskCache("part").load("key"), std::nullopt);

  const ScopedVariable unchosen("LOCKSTEP_CACHE_DIR", std::nullopt);
  const ScopedVariable no_xdg("XDG_CACHE_HOME", std::nullopt);
  const ScopedVariable no_home("HOME", std::nullopt);
  DiskCache("part").store("key", "value");
  EXPECT_EQ(DiskCache("part").load("key"), std::nullopt);
}

TEST(WorkerCount, FollowsTheVariable) {
  const ScopedVariable threads("LOCKSTEP_THREADS", "7");
  EXPECT_EQ(worker_count(), 7U);
}

TEST(WorkerCount, RefusesBadValues) {
  for (const char* value : {"0", "-1", "2x", "many", "99999999999"}) {
    const ScopedVariable threads("LOCKSTEP_THREADS", value);
    EXPECT_THROW(worker_count(), Error) << value;
  }
}

TEST(ControlGroups, TakesTheTightestLimitsOfNestedGroups) {
  const TemporaryFolder mount;
  const ControlGroups groups("0::/outer/inner\n", mount.path());
  const fs::path outer = mount.path() / "outer", inner = outer / "inner";
  fs::create_directories(inner);
  write_file(inner / "cpu.max", "max 100000\n");
  write_file(inner / "memory.max", "max\n");
  EXPECT_EQ(groups.core_quota(), std::nullopt);
  EXPECT_EQ(groups.memory_limit(), std::nullopt);
  write_file(outer / "cpu.max", "250000 100000\n");
  write_file(mount.path() / "cpu.max", "800000 100000\n");
  write_file(outer / "memory.max", "6442450944\n");
  write_file(mount.path() / "memory.max", "8589934592\n");
  EXPECT_EQ(groups.core_quota(), 3U);
  EXPECT_EQ(groups.memory_limit(), uint64_t{6} << 30);
  write_file(inner / "memory.max", "1073741824\n");
  EXPECT_EQ(groups.memory_limit(), uint64_t{1} << 30);
}

TEST(ControlGroups, ReadsVersionOneGroups) {
  const TemporaryFolder mount;
  const ControlGroups groups("6:cpuset:/other\n5:memory:/job/step\n4:cpu,cpuacct:/hidden\n0::/\n", mount.path());
  for (const char* group : {"cpu,cpuacct", "memory/job/step", "memory/other"})
    fs::create_directories(mount.path() / group);
  write_file(mount.path() / "cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  write_file(mount.path() / "cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  write_file(mount.path() / "memory/job/step/memory.limit_in_bytes", "9223372036854771712\n");
  write_file(mount.path() / "memory/job/memory.limit_in_bytes", "2147483648\n");
  write_file(mount.path() / "memory/other/memory.limit_in_bytes", "4096\n");
  EXPECT_EQ(groups.core_quota(), 1U);
  EXPECT_EQ(groups.memory_limit(), uint64_t{2} << 30);
}

}  // namespace
}  // namespace lockstep
