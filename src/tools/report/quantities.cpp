#include "tools/report/quantities.h"

#include <fmt/format.h>

#include <vector>

namespace lockstep::report {
namespace {

/// With three digits, this would be written as 1e+03.
constexpr double kNextUnit = 999.5;

}  // namespace

std::string abbreviated(double number) {
  const char* suffix = " kMGTPE";
  for (; number >= kNextUnit && suffix[1]; ++suffix) number /= 1000;
  return *suffix == ' ' ? fmt::format("{:.3g}", number) : fmt::format("{:.3g}{}", number, *suffix);
}

std::string duration(double seconds) {
  double number = seconds * 1e6;
  for (const char* unit : {"us", "ms"}) {
    if (number < kNextUnit) return fmt::format("{:.{}f} {}", number, (number < 9.995) + (number < 99.95), unit);
    number /= 1000;
  }
  return fmt::format("{:.2f} s", number);
}

std::string shape_of(const abi::Dim3& shape) {
  std::vector<uint32_t> extents = {shape.x, shape.y, shape.z};
  while (extents.size() > 1 && extents.back() == 1) extents.pop_back();
  return fmt::format("{}", fmt::join(extents, "x"));
}

std::string counted(uint64_t count, std::string_view noun, std::string_view ending) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : ending);
}

}  // namespace lockstep::report
