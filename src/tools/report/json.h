#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <vector>

namespace lockstep::report {

using Json = nlohmann::ordered_json;

/// What each observed process has left in the folder, in the order in which they started. Each "file" is
/// percent-encoded there, and comes back as the bytes of the name.
std::vector<Json> read_spool(const std::filesystem::path& folder);

/// Bytes that are not UTF-8 are replaced.
std::string to_text(const Json& json, int indent = -1);

}  // namespace lockstep::report
