#pragma once

#include <memory>

#include "abi/screen.h"

namespace lockstep::check {

class LaunchChecker;

/// Null if the launch is better left to the checker, whose reports of a later race with it name its threads too.
std::unique_ptr<abi::LaunchScreen> make_launch_screen(LaunchChecker& launch);

}  // namespace lockstep::check
