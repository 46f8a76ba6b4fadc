#pragma once

#include "abi/memory.h"
#include "tools/check/screen/attempt.h"
#include "tools/check/screen/screened_access.h"

namespace lockstep::check {

/// Screens the accesses to a block's shared memory.
///
/// Between two barriers most of it is only read, or only updated by atomics. So an access may take a lease on a stretch
/// that has seen nothing else since the barrier. That counts as used by all threads, and what is defined of it becomes
/// the access's window. If something clashes with a lease, its taker learns to take less, and in the end nothing.
class SharedScreen {
 public:
  SharedScreen(Attempt& attempt, const abi::BlockContext& context, const abi::Event& event, const Moment& now);

  bool contains(uintptr_t address) const { return address - start_ < abi::kSpacedSharedWindow; }

  /// For an aligned run. False gives up.
  bool add(ScreenedAccess& access, const Run& run);

  /// At each barrier, and before each block.
  void end_leases() {
    for (abi::Range* window : open_windows_) window->size = 0;
    open_windows_.clear();
  }

 private:
  struct Lease {
    abi::Range bytes;
    /// The stretch of those that was last found to be.
    abi::Range defined;
    Deed deed;
    const Site* site;
    unsigned halvings;
  };

  struct Array {
    abi::Range bytes;
    /// Empty until it is used.
    std::vector<Line> lines;
    unsigned shift = 0;

    /// The interval that the rest is about.
    uint64_t interval = 0;
    std::vector<Lease> leases;
    /// The runs that might have had a lease, since one was last sought.
    size_t unleased = 0;
  };

  bool prepare(Array& array, const Run& run);
  Line& line_at(Array& array, uint64_t line) const;
  template <class UnitsOf>
  abi::Range bytes_around(Array& array, const Run& run, abi::Range limits, const UnitsOf& units_of) const;
  bool take_lease(Array& array, const ScreenedAccess& access, const Run& run) const;
  bool break_lease(const Lease& lease);
  bool use_lease(Array& array, Lease& lease, ScreenedAccess& access, const Run& run);
  static bool is_defined(const Array& array, const Run& run);
  bool compare_and_store(Array& array, const ScreenedAccess& access, const Run& run);
  bool add_to_lines(Array& array, const ScreenedAccess& access, Deed deed, const Run& run);

  Attempt& attempt_;
  const abi::Event& event_;
  const Moment& now_;
  const uintptr_t start_;
  std::vector<Array> arrays_;
  std::vector<abi::Range*> open_windows_;
};

}  // namespace lockstep::check
