#include <fmt/core.h>

#include <array>
#include <cstring>
#include <map>

#include "base/error.h"
#include "base/files.h"
#include "cli/stand_ins/stand_ins.h"
#include "toolchain/nvcc/words.h"

namespace lockstep::cli {
namespace {

struct Element {
  const char* type;
  size_t bytes;
};

Element element_named(const std::string& name) {
  static const std::map<std::string, Element> elements = {
      {"char", {"char", 1}}, {"short", {"short", 2}}, {"int", {"int", 4}}, {"longlong", {"long long", 8}}};
  const auto found = elements.find(name);
  if (found == elements.end()) fail(Blame::User, "'--type' takes char, short, int or longlong, not '{}'", name);
  return found->second;
}

std::string bytes_listed(const std::string& list) {
  std::string bytes;
  for (const std::string& item : toolchain::split_list(list)) {
    char* end = nullptr;
    const unsigned long value = std::strtoul(item.c_str(), &end, 0);
    if (item.empty() || *end != '\0' || value > UINT8_MAX) fail(Blame::User, "'--padd' takes bytes, not '{}'", item);
    bytes += static_cast<char>(value);
  }
  return bytes;
}

}  // namespace

void bin2c(const Arguments& arguments) {
  using Value = const std::string&;
  StandIn self = {"bin2c", "[FLAGS] FILE", "prints a file as an array in C"};
  std::string name = "imageBytes", padding, attributes;
  Element element = element_named("char");
  bool is_static = false, is_const = false, has_length = false;
  const auto flags = std::to_array<VendorFlag>({
      {"--name -n", VendorFlag::WithValue, [&](Value text) { name = text; }},
      {"--type -t", VendorFlag::WithValue, [&](Value text) { element = element_named(text); }},
      {"--padd -p", VendorFlag::WithValue, [&](Value text) { padding += bytes_listed(text); }},
      {"--alignment -a", VendorFlag::WithValue,
       [&](Value bytes) { attributes += fmt::format(" __attribute__((aligned({})))", bytes); }},
      {"--section -s", VendorFlag::WithValue,
       [&](Value text) { attributes += fmt::format(" __attribute__((section(\"{}\")))", text); }},
      {"--const -c", VendorFlag::Alone, [&](Value) { is_const = true; }},
      {"--static -st", VendorFlag::Alone, [&](Value) { is_static = true; }},
      {"--length -l", VendorFlag::Alone, [&](Value) { has_length = true; }},
      {"--stdint -stdint", VendorFlag::Alone},
  });
  const std::string file = self.take_file(arguments, flags);
  const std::string bytes = read_file(file) + padding;
  fmt::print("#ifdef __cplusplus\nextern \"C\" {{\n#endif\n\n{}{}unsigned {} {}[]{} = {{", is_static ? "static " : "",
             is_const ? "const " : "", element.type, name, attributes);
  size_t count = 0;
  for (size_t start = 0; start < bytes.size(); start += element.bytes, ++count) {
    constexpr size_t kBytesPerLine = 16;
    uint64_t value = 0;
    std::memcpy(&value, &bytes[start], std::min(element.bytes, bytes.size() - start));
    fmt::print("{}0x{:0{}x},", start % kBytesPerLine == 0 ? "\n" : "", value, 2 * element.bytes);
  }
  fmt::print("\n}};\n\n{}#ifdef __cplusplus\n}}\n#endif\n",
             has_length ? fmt::format("unsigned int {}Length = {};\n\n", name, count) : "");
}

}  // namespace lockstep::cli
