#include "driver/observation.h"

#include <cstdlib>

#include "check/checker.h"
#include "driver/device.h"
#include "observe/variables.h"
#include "profile/profiler.h"

namespace lockstep::driver {
namespace {

/// This runs after the program's static destructors, which may still free memory.
[[gnu::destructor]] void finish_observing() {
  if (!observer()) return;
  code_of<CUresult>([] {
    device().drain();
    device().destroy_graphs();
    observer()->finish();
  });
}

}  // namespace

void start_observer() {
  const char* const tool = std::getenv(observe::kToolVariable);
  if (!tool) return;
  const std::string_view name = tool;
  if (name != "check" && name != "profile") fail(Blame::User, "{} cannot be '{}'", observe::kToolVariable, name);
  observer() = (name == "check" ? check::make_checker() : profile::make_profiler()).release();
}

}  // namespace lockstep::driver
