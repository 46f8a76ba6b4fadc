// The executable or library that the calling code is part of.
#pragma once

#include <filesystem>
#include <string_view>

namespace lockstep {

/// The running program's file, whatever it is called.
inline constexpr const char* kOwnExecutable = "/proc/self/exe";

/// The folder of the library, as it was when that was loaded.
const std::filesystem::path& own_folder();

/// Identifies the build, for use in cache keys.
std::string_view build_id();

}  // namespace lockstep
