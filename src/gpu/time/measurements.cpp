#include "gpu/time/measurements.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <initializer_list>

#include "base/error.h"

namespace lockstep::gpu {
namespace {

struct Measurement {
  std::string_view name;
  double value;
};

constexpr std::initializer_list<Measurement> kH100 = {
#include "gpu/time/h100.inc"
};

}  // namespace

double measured(std::string_view name) {
  const auto* const found = std::ranges::find(kH100, name, &Measurement::name);
  if (found == kH100.end()) fail(Blame::Bug, "no microbenchmark measured '{}'", name);
  return found->value;
}

Curve::Curve(std::string_view name, int power) {
  for (const Measurement& each : kH100) {
    const size_t dot = each.name.rfind('.');
    uint64_t size = 0;
    if (each.name.substr(0, dot) != name) continue;
    std::from_chars(&each.name[dot + 1], each.name.data() + each.name.size(), size);
    double raised = 1;
    for (int factor = 0; factor < power; ++factor) raised *= size;
    points_.emplace_back(raised, each.value);
  }
  if (points_.empty()) fail(Blame::Bug, "no microbenchmark measured '{}'", name);
}

double Curve::at(double size) const {
  const auto above = std::ranges::find_if(points_, [&](const auto& point) { return point.first >= size; });
  if (above == points_.begin()) return above->second;
  const auto [low_size, low] = *std::prev(above);
  if (above == points_.end()) return low * size / low_size;
  return low + (above->second - low) * (size - low_size) / (above->first - low_size);
}

}  // namespace lockstep::gpu
