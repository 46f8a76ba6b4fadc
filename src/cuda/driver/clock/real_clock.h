// What events read unless LOCKSTEP_CLOCK asks for a GPU's time.
#pragma once

#include <chrono>

namespace lockstep::driver {

/// Real time, less that which went to compiling.
std::chrono::steady_clock::time_point event_time();

/// Tells a user at a terminal, once, that these are not a GPU's times.
void note_real_event_time();

}  // namespace lockstep::driver
