#include "driver/observation.h"

#include <unistd.h>

#include <cstdlib>

#include "check/checker.h"
#include "driver/device.h"
#include "observe/variables.h"

namespace lockstep::driver {
namespace {

/// This runs after the program's static destructors, which may still free memory.
[[gnu::destructor]] void finish_observing() {
  if (!observer()) return;
  code_of<CUresult>([] {
    device().drain();
    observer()->finish();
  });
}

}  // namespace

void start_observer() {
  const char* const tool = std::getenv(observe::kToolVariable);
  if (!tool) return;
  if (std::string_view(tool) != "check") fail(Blame::User, "{} cannot be '{}'", observe::kToolVariable, tool);
  observer() = check::make_checker().release();
}

}  // namespace lockstep::driver
