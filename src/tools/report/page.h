#pragma once

#include <string>

#include "tools/records/findings.h"
#include "tools/records/profile.h"
#include "tools/report/terminal.h"

namespace lockstep::report {

/// Each is one HTML file that needs no other.
std::string make_page(const records::CheckReport& report, Sources& sources);
std::string make_page(const records::ProfileReport& profile, Sources& sources);

}  // namespace lockstep::report
