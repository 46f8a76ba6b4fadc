#pragma once

#include <string_view>

namespace lockstep {

/// Names a missing feature on stderr, the first time only.
void report_unsupported(std::string_view feature);

}  // namespace lockstep
