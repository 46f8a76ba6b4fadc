#pragma once

#include <string_view>

namespace lockstep::observe {

/// Replaces this process's file in the folder that kFolderVariable names. A crash leaves the last one whole.
void spool(std::string_view json);

}  // namespace lockstep::observe
