// A file's name is bytes, and JSON and URIs hold only text.
#pragma once

#include <string>
#include <string_view>

namespace lockstep {

/// As in the path of a URI.
std::string percent_encoded(std::string_view bytes);
std::string percent_decoded(std::string_view text);

}  // namespace lockstep
