#include "gpu/identity.h"

#include <fmt/core.h>

#include <regex>

namespace lockstep::gpu {

std::string uuid_text(int number) {
  std::string text = "GPU";
  size_t index = 0;
  for (const char byte : uuid_of(number)) {
    const bool begins_group = index == 0 || (index >= 4 && index <= 10 && index % 2 == 0);
    text += fmt::format("{}{:02x}", begins_group ? "-" : "", static_cast<unsigned char>(byte));
    ++index;
  }
  return text;
}

std::optional<int> number_at_bus_id(std::string_view id) {
  static const std::regex form(
      R"((?:([[:xdigit:]]{1,8}):)?([[:xdigit:]]{1,2}):([[:xdigit:]]{1,2})(?:\.([[:xdigit:]]))?)");
  std::match_results<std::string_view::const_iterator> parts;
  if (!std::regex_match(id.begin(), id.end(), parts, form)) return std::nullopt;
  const auto part = [&](size_t index) { return parts[index].matched ? std::stol(parts[index], nullptr, 16) : 0; };
  return part(1) == 0 && part(3) == 0 && part(4) == 0 ? part(2) : -1;
}

}  // namespace lockstep::gpu
