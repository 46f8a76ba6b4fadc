#pragma once

#include <string>

#include "report/json.h"
#include "report/terminal.h"

namespace lockstep::report {

/// A profile as one HTML file that needs no other.
std::string make_page(const Json& profile, Sources& sources);

}  // namespace lockstep::report
