#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace lockstep {

/// How many threads run blocks: LOCKSTEP_THREADS, else what the affinity mask and the container's quota allow.
/// Throws an Error if the variable is not a positive number.
unsigned worker_count();

/// The tightest CPU quota, in whole cores, of a process's control groups and their parents.
/// `membership` is the text of /proc/self/cgroup, and `mount` is where the groups are.
std::optional<unsigned> core_quota(std::string_view membership, const std::filesystem::path& mount);

}  // namespace lockstep
