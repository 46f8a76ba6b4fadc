#include "platform/cores.h"

#include <sched.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <string_view>
#include <thread>

#include "base/error.h"
#include "platform/control_groups.h"
#include "platform/ranks.h"

namespace lockstep {
namespace {

constexpr unsigned kMaxWorkers = 4096;

unsigned available_cores() {
  cpu_set_t allowed;
  const unsigned cores =
      sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : std::thread::hardware_concurrency();
  const unsigned on_host = std::max(cores, std::thread::hardware_concurrency());
  const unsigned for_all_ranks =
      std::min<uint64_t>(on_host, ControlGroups::of_this_process().core_quota().value_or(on_host));
  return std::clamp(for_all_ranks / ranks_on_this_host(), 1U, cores);
}

}  // namespace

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
