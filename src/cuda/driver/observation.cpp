#include "cuda/driver/observation.h"

#include <dlfcn.h>

#include "base/config.h"
#include "cuda/driver/coverage.h"
#include "cuda/driver/device.h"
#include "platform/self.h"

namespace lockstep::driver {
namespace {

/// This runs after the program's static destructors, which may still free memory.
[[gnu::destructor]] void finish_observing() {
  if (observer()) {
    code_of<CUresult>([] {
      device().drain();
      device().destroy_graphs();
      observer()->finish();
    });
  }
  save_coverage();
}

}  // namespace

void start_observer() {
  const std::string_view tool = config::text("LOCKSTEP_OBSERVE");
  if (tool.empty()) return;
  const std::filesystem::path file = own_folder() / fmt::format("libcuda-{}.so", tool);
  void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const make = library ? dlsym(library, "__cudaLockstepMakeObserver") : nullptr;
  if (!make) fail(Blame::User, "LOCKSTEP_OBSERVE cannot be '{}': {}", tool, dlerror());
  observer() = reinterpret_cast<decltype(&__cudaLockstepMakeObserver)>(make)();
}

}  // namespace lockstep::driver
