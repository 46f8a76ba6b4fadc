#include "gpu/time/engine.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace lockstep::gpu {
namespace {

/// As many as the kernels that a GPU runs at once.
constexpr int kParts = 128;
/// Older bookings are forgotten.
constexpr size_t kMostSteps = 4096;

}  // namespace

Engine::Slot Engine::book(Time ready, Time duration, double share) {
  if (duration <= Time::zero()) return {ready, ready};
  const int wanted = std::clamp<int>(std::ceil(share * kParts), 1, kParts);
  auto step = taken_.upper_bound(ready);
  step = taken_.try_emplace(step, ready, step == taken_.begin() ? 0 : std::prev(step)->second);
  std::optional<Time> start;
  for (Time work = duration * wanted; work > Time::zero();) {
    auto next = std::next(step);
    if (const int got = std::min(wanted, kParts - step->second); got != 0) {
      if (!start) start = step->first;
      const Time end = step->first + (work + Time(got - 1)) / got;
      if (next == taken_.end() || end < next->first) next = taken_.emplace_hint(next, end, step->second);
      work -= (next->first - step->first) * got;
      step->second += got;
    }
    if (step != taken_.begin() && std::prev(step)->second == step->second) taken_.erase(step);
    step = next;
  }
  const Slot slot = {start.value_or(ready), step->first};
  while (taken_.size() > kMostSteps) taken_.erase(taken_.begin());
  return slot;
}

}  // namespace lockstep::gpu
