#include "support/cores.h"

#include <sched.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <sstream>
#include <string>
#include <thread>

#include "support/error.h"
#include "support/files.h"
#include "support/ranks.h"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr unsigned kMaxWorkers = 4096;

/// Version 2 of control groups keeps "QUOTA PERIOD" in one file, and version 1 in two. No limit is "max" or -1.
std::optional<unsigned> quota_of(const fs::path& group) {
  std::string text;
  for (const char* name : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
    text += try_read_file(group / name).value_or("") + ' ';
  }
  long long quota = 0;
  long long period = 0;
  std::istringstream(text) >> quota >> period;
  if (quota <= 0 || period <= 0) return std::nullopt;
  return (quota + period - 1) / period;
}

unsigned available_cores() {
  cpu_set_t allowed;
  const unsigned cores =
      sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : std::thread::hardware_concurrency();
  const std::string membership = try_read_file("/proc/self/cgroup").value_or("");
  const unsigned on_host = std::max(cores, std::thread::hardware_concurrency());
  const unsigned for_all_ranks = std::min(on_host, core_quota(membership, "/sys/fs/cgroup").value_or(on_host));
  return std::clamp(for_all_ranks / ranks_on_this_host(), 1U, cores);
}

}  // namespace

std::optional<unsigned> core_quota(std::string_view membership, const fs::path& mount) {
  std::optional<unsigned> tightest;
  std::istringstream lines{std::string(membership)};
  std::string hierarchy;
  std::string controllers;
  std::string group;
  while (std::getline(lines, hierarchy, ':') && std::getline(lines, controllers, ':') && std::getline(lines, group)) {
    if (!controllers.empty() && (',' + controllers + ',').find(",cpu,") == std::string::npos) continue;
    for (fs::path level = fs::path(group).relative_path();; level = level.parent_path()) {
      if (const auto quota = quota_of(mount / controllers / level))
        tightest = std::min(*quota, tightest.value_or(*quota));
      if (level.empty()) break;
    }
  }
  return tightest;
}

unsigned worker_count() {
  const char* setting = std::getenv("LOCKSTEP_THREADS");
  if (setting == nullptr || *setting == 0) return available_cores();
  const std::string_view text = setting;
  unsigned count = 0;
  const char* end = std::from_chars(text.begin(), text.end(), count).ptr;
  if (end != text.end() || count == 0 || count > kMaxWorkers) {
    fail(Blame::User, "LOCKSTEP_THREADS is '{}', but must be a number from 1 to {}", text, kMaxWorkers);
  }
  return count;
}

}  // namespace lockstep
