// Python's interpreter as the program that a command runs.
#pragma once

#include <string>
#include <string_view>

#include "base/config.h"

namespace lockstep::cli {

/// That of the environment in which the wheel is installed, or else the one in PATH.
std::string python_interpreter();

/// An interpreter, or a command that is known to be Python's.
bool is_python(std::string_view command);

/// Has each Python that is started with this environment import `lockstep` first.
void reach_python(config::Overrides& environment);

/// Has its timers read the GPU's clock.
void give_python_the_clock(config::Overrides& environment);

}  // namespace lockstep::cli
