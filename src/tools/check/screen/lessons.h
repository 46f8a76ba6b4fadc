#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

namespace lockstep::check {

struct Site;

/// Which of its cheap assumptions a screen has found not to hold for a kernel. Each lesson only makes it more precise,
/// so its verdict on a launch does not depend on what it had learnt before.
struct Lessons {
  /// For each shared array that has been used, the base 2 logarithm of its unit's bytes.
  std::map<size_t, unsigned> shared_shifts;
  /// How often the part of a shared array that the site takes on lease has been halved.
  std::map<const Site*, unsigned> lease_halvings;
  /// These read global memory that the launch also writes.
  std::set<const Site*> named_readers;

  struct Modes {
    /// The order of its blocks may leave a trace, so they run on one core.
    bool is_serial = false;
    /// Several threads store to one place, so each value is compared with what is there.
    bool compares_shared = false, compares_global = false;
  };
  Modes modes;
};

}  // namespace lockstep::check
