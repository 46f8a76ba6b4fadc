#include "cuda/driver/clock/real_clock.h"

#include <unistd.h>

#include <cstdio>
#include <mutex>

#include "base/config.h"
#include "compiler/jit/compile_time.h"
#include "cuda/driver/device.h"

namespace lockstep::driver {

std::chrono::steady_clock::time_point event_time() { return jit::now_less_compiling(); }

void note_real_event_time() {
  static std::once_flag once;
  std::call_once(once, [] {
    const bool could_choose =
        device().settings.observation == abi::Observation::None && config::text("LOCKSTEP_CLOCK").empty();
    if (!could_choose || !isatty(STDERR_FILENO)) return;
    std::fputs(
        "lockstep: note: these events timed the CPU. For an estimate of a GPU's times, use `lockstep run --clock gpu` "
        "or "
        "set LOCKSTEP_CLOCK=gpu\n",
        stderr);
  });
}

}  // namespace lockstep::driver
