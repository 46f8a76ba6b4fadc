#include "cuda/driver/coverage.h"

#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <vector>

#include "abi/coverage.h"
#include "abi/zones.h"
#include "cuda/coverage/coverage_files.h"
#include "cuda/driver/module.h"

namespace lockstep::driver {
namespace {

struct Counted {
  std::mutex mutex;
  /// A child of fork has a copy of the counters, which must not be added twice.
  pid_t process = getpid();
  std::vector<std::shared_ptr<const LoadedProgram>> programs;
};

/// It outlives static destructors.
Counted& counted() {
  static Counted& counted = *new Counted;
  return counted;
}

bool is_counters(const ptx::DataVariable& variable) { return variable.name.starts_with(abi::kCountersPrefix); }

}  // namespace

void keep_coverage(const std::shared_ptr<const LoadedProgram>& loaded) {
  if (!coverage::is_wanted() || std::ranges::none_of(loaded->program->variables(), is_counters)) return;
  coverage::leave_maps(loaded->program->text());
  const std::scoped_lock lock(counted().mutex);
  counted().programs.push_back(loaded);
}

void save_coverage() {
  if (!coverage::is_wanted() || counted().process != getpid()) return;
  const std::scoped_lock lock(counted().mutex);
  for (const auto& loaded : counted().programs) {
    const auto* const data = reinterpret_cast<const char*>(abi::backing(loaded->data));
    for (const ptx::DataVariable& variable : loaded->program->variables()) {
      if (is_counters(variable)) coverage::leave_counts(variable.name, {data + variable.offset, variable.size});
    }
  }
}

}  // namespace lockstep::driver
