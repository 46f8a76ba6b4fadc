#pragma once

#include <memory>

#include "observe/device_observer.h"

namespace lockstep::profile {

/// The observer behind `lockstep profile`. docs/profile.md says what it counts.
std::unique_ptr<observe::DeviceObserver> make_profiler();

}  // namespace lockstep::profile
