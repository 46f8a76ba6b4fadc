#pragma once

#include <array>
#include <optional>
#include <vector>

#include "tools/check/async/ledger.h"
#include "tools/check/memory/objects.h"

namespace lockstep::check {

/// A shared array of one block. Between two barriers most are only read, or only written with each word once. Nothing
/// can race then, so such accesses go into a log, which reaches the words' histories only if the pattern breaks.
class SharedArray {
 public:
  SharedArray(const AllocationSite& allocation_site, uintptr_t start, uint64_t size);

  void start_block();
  void pass_barrier();

  /// For a plain access of one defined word by each of the event's lanes. False, with nothing done, if it needs more.
  bool try_load(abi::Event& event, Record record);
  bool try_store(const abi::Event& event, Record record);

  /// Brings the histories up to date, which all further accesses until the next barrier then use.
  void stop_logging(Epoch last_barrier) {
    if (phase_ != Phase::Mixed) replay(last_barrier);
  }

  Ledger& ledger() { return ledger_ ? *ledger_ : ledger_.emplace(object.size); }

  Object object;
  /// For each word, a stamp if it is defined and a further read by that block or warp would add nothing to its history.
  std::vector<uint32_t> settled;

 private:
  enum class Phase { Untouched, Reading, Writing, Mixed };

  struct Entry {
    /// For the warp's first lane.
    Record record;
    uint32_t lanes;
    std::array<uint16_t, abi::kWarpSize> words;
  };

  /// Fills in the next entry of the log, if there is room and all addresses are the array's words.
  Entry* begin_entry(const abi::Event& event, Record record, Phase phase);
  void replay(Epoch last_barrier);

  std::optional<Ledger> ledger_;
  Phase phase_ = Phase::Untouched;
  std::vector<Entry> log_;
  size_t logged_ = 0;
  /// For each word, the last interval between barriers in which the log wrote it.
  std::vector<uint32_t> written_in_;
  uint32_t interval_ = 1;
};

}  // namespace lockstep::check
