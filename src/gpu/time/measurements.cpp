#include "gpu/time/measurements.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <initializer_list>

#include "base/error.h"

namespace lockstep::gpu {
namespace {

using Entries = std::span<const Measurements::Entry>;

constexpr std::initializer_list<Measurements::Entry> kH100 = {
#include "gpu/time/h100.inc"
};
constexpr std::initializer_list<Measurements::Entry> kH200 = {
#include "gpu/time/h200.inc"
};

}  // namespace

Measurements::Measurements(const Model& model)
    : gpu(model.measured ? model : h100()), own_(&gpu == &h100() ? Entries(kH100) : Entries(kH200)) {}

std::optional<double> Measurements::find(std::string_view name) const {
  for (const Entries entries : {own_, Entries(kH200)}) {
    if (const auto found = std::ranges::find(entries, name, &Entry::name); found != entries.end()) return found->value;
  }
  return std::nullopt;
}

double Measurements::operator()(std::string_view name) const {
  if (const std::optional<double> value = find(name)) return *value;
  fail(Blame::Bug, "no microbenchmark measured '{}'", name);
}

Curve Measurements::curve(std::string_view name, int power) const {
  for (const Entries entries : {own_, Entries(kH200)}) {
    Curve curve;
    for (const Entry& each : entries) {
      const size_t dot = each.name.rfind('.');
      uint64_t size = 0;
      if (each.name.substr(0, dot) != name) continue;
      std::from_chars(&each.name[dot + 1], each.name.data() + each.name.size(), size);
      double raised = 1;
      for (int factor = 0; factor < power; ++factor) raised *= size;
      curve.points.emplace_back(raised, each.value);
    }
    if (!curve.points.empty()) return curve;
  }
  fail(Blame::Bug, "no microbenchmark measured '{}'", name);
}

double Curve::at(double size) const {
  const auto above = std::ranges::find_if(points, [&](const auto& point) { return point.first >= size; });
  if (above == points.begin()) return above->second;
  const auto [low_size, low] = *std::prev(above);
  if (above == points.end()) return low * size / low_size;
  return low + (above->second - low) * (size - low_size) / (above->first - low_size);
}

}  // namespace lockstep::gpu
