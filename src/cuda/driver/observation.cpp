#include "cuda/driver/observation.h"

#include <dlfcn.h>

#include "base/config.h"
#include "cuda/driver/clock/gpu_clock.h"
#include "cuda/driver/coverage.h"
#include "cuda/driver/device.h"
#include "platform/self.h"

namespace lockstep::driver {
namespace {

constexpr auto kClockNames = std::to_array<std::string_view>({"real", "gpu"});

/// This runs after the program's static destructors, which may still free memory.
[[gnu::destructor]] void finish_observing() {
  if (observer() && !config::text("LOCKSTEP_OBSERVE").empty()) {
    const HostCallScope scope;
    code_of<CUresult>([] {
      device().drain();
      device().destroy_graphs();
      observer()->finish();
    });
  }
  save_coverage();
}

}  // namespace

std::shared_ptr<std::byte> observe_opaque(std::shared_ptr<std::byte> block, uint64_t size, bool is_array) {
  if (!observer()) return block;
  const auto start = reinterpret_cast<uintptr_t>(block.get());
  observer()->allocated_opaque(start, size, is_array);
  return {block.get(), [block, start, size](std::byte*) { observer()->freed(start, size); }};
}

void start_observer() {
  const bool shows_gpu_time = config::one_of("LOCKSTEP_CLOCK", kClockNames) == 1;
  std::string_view tool = config::text("LOCKSTEP_OBSERVE");
  // The profiler has the model of time.
  if (tool.empty() && shows_gpu_time && !config::is_on("LOCKSTEP_DEBUGGER")) tool = "profile";
  if (tool.empty()) return;
  const std::filesystem::path file = own_folder() / fmt::format("libcuda-{}.so", tool);
  void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const make = library ? dlsym(library, "__cudaLockstepMakeObserver") : nullptr;
  if (!make) fail(Blame::User, "LOCKSTEP_OBSERVE cannot be '{}': {}", tool, dlerror());
  observer() = reinterpret_cast<decltype(&__cudaLockstepMakeObserver)>(make)();
  if (observer()->keeps_time()) gpu_clock() = new GpuClock(shows_gpu_time);
}

}  // namespace lockstep::driver
