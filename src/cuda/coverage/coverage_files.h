// What a program that was built for coverage leaves for the `lockstep` command. See abi/coverage.h.
#pragma once

#include <string_view>

namespace lockstep::coverage {

/// Whether the command has asked for it, without which the others must not be called.
bool is_wanted();

/// Leaves each map that the text has.
void leave_maps(std::string_view ptx);

void leave_counts(std::string_view name, std::string_view bytes);

}  // namespace lockstep::coverage
