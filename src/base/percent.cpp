#include "base/percent.h"

#include <fmt/core.h>

#include <charconv>

namespace lockstep {

std::string percent_encoded(std::string_view bytes) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/-._~";
  std::string text;
  for (const char each : bytes) {
    kPlain.find(each) != std::string_view::npos ? text += each
                                                : text += fmt::format("%{:02X}", static_cast<unsigned char>(each));
  }
  return text;
}

std::string percent_decoded(std::string_view text) {
  std::string bytes;
  for (size_t index = 0; index < text.size(); ++index) {
    auto byte = static_cast<unsigned char>(text[index]);
    if (byte == '%' && index + 2 < text.size()) {
      std::from_chars(text.data() + index + 1, text.data() + index + 3, byte, 16);
      index += 2;
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

}  // namespace lockstep
