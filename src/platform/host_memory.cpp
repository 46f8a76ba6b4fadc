#include "platform/host_memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "platform/control_groups.h"

namespace lockstep {
namespace {

/// The addresses that libraries, stacks and running blocks take.
constexpr uint64_t kOwnAddresses = uint64_t{1} << 30;

}  // namespace

std::optional<uint64_t> address_space_limit() noexcept {
  static const rlim_t bytes = [] {
    rlimit limit{};
    return getrlimit(RLIMIT_AS, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
  }();
  return bytes == RLIM_INFINITY ? std::nullopt : std::optional<uint64_t>(bytes);
}

uint64_t spare_host_memory() {
  uint64_t bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  bytes = std::min(bytes, ControlGroups::of_this_process().memory_limit().value_or(bytes));
  if (const auto limit = address_space_limit()) bytes = std::min(bytes, *limit - std::min(*limit / 2, kOwnAddresses));
  // The rest is for the program's host side and for the system.
  return bytes / 8 * 7;
}

}  // namespace lockstep
