// Code that nvcc takes and clang refuses, and that only clang's own error can locate.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace lockstep::toolchain {

/// The text that clang is to read in place of some files'.
using Rewritten = std::map<std::filesystem::path, std::string>;

/// Rewrites the places that clang's messages object to, where that keeps their meaning and their lines. Returns whether
/// there were any.
bool apply_fixups(std::string_view messages, Rewritten& files);

/// What to change, for the errors that cannot be fixed.
std::string hints_for(std::string_view messages);

/// Whether clang objects that a kernel launches another, or calls the runtime API.
bool needs_device_runtime(std::string_view messages);

}  // namespace lockstep::toolchain
