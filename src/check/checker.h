#pragma once

#include <memory>

#include "observe/device_observer.h"

namespace lockstep::check {

/// The observer behind `lockstep check`. docs/check.md says what it finds, and how.
std::unique_ptr<observe::DeviceObserver> make_checker();

}  // namespace lockstep::check
