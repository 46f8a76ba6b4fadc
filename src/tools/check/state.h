#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

#include "abi/memory.h"
#include "tools/check/advice/race_cures.h"
#include "tools/check/findings.h"
#include "tools/check/memory/bitmaps.h"
#include "tools/check/memory/objects.h"
#include "tools/check/memory/undefined.h"
#include "tools/check/order/releases.h"

namespace lockstep::check {

/// Which launches go through the screen first.
enum class Screening { Auto, Always, Never };

/// All that the parts of the checker share. One block, transfer or host access at a time holds the lock.
struct State {
  std::mutex mutex;
  SparseRange addresses{abi::kSpacedRange << abi::kSpacedRangeBits, uint64_t{1} << abi::kSpacedRangeBits};
  callers::HostStacks stacks;
  Order order;
  Releases releases{order};
  Objects objects;
  Origins origins;
  Bitmaps bitmaps;
  Findings findings;
  RaceCures race_cures;
  /// The stack of each place in a host task.
  std::vector<StackId> host_places;
  /// Nothing from before this epoch can race any more.
  Epoch settled = 0;
  bool reports_same_values = false;
  Screening screening = Screening::Auto;
  /// Where a screen saves the pages that it may have to put back. Keeping it spares each launch the page faults.
  std::vector<std::unique_ptr<std::byte[]>> undo_rooms;

  /// Rises whenever something happens that could end a wait.
  uint64_t progress = 0;
  std::atomic<int> waiting_hosts = 0;
  unsigned running_kernels = 0;
};

}  // namespace lockstep::check
