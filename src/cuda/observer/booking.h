#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "platform/moment.h"

namespace lockstep::observe {

class Submission;

/// A submission's place on the GPU's time line.
struct Booking {
  int device = 0;
  /// 0 is the legacy default stream.
  uint64_t stream = 0;
  bool is_graph = false;
  /// It is a copy whose source the call has set aside, in memory that is as good as pinned.
  bool is_staged = false;
  /// When the launch, copy, fill or call that the observer is told of can start. An observer that keeps time moves it
  /// to when that ends.
  Moment time;

  // The driver's own.
  /// Until it starts.
  std::vector<std::shared_ptr<const Submission>> after;
  std::optional<Moment> end;
  /// How much was submitted before it, apart from events and waits.
  uint64_t works_before = 0;
};

}  // namespace lockstep::observe
