// What each warp of one block did, in its own order.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "abi/zones.h"
#include "gpu/time/speeds.h"
#include "tools/profile/machine/machine_code.h"

namespace lockstep::abi {
struct Event;
}

namespace lockstep::profile {

/// The allocation that holds an address, or else an empty range.
using FindBuffer = std::function<abi::Range(uint64_t address)>;

class BlockTrace {
 public:
  /// What a request touches of one line.
  struct Piece {
    /// Its address over gpu::kLineBytes.
    uint64_t line;
    uint32_t words;
    /// Of an atomic: for each of the line's sectors, the most lanes that share an address.
    std::array<uint8_t, 4> turns;
  };
  /// The start of a stretch, a request, or the end of a wait for the warp's own bulk copies.
  struct Entry {
    enum class Kind : uint8_t { Stretch, Shared, Constant, Load, Store, Atomic, RemoteShared, Landing };

    /// Of the stretch or of the step.
    uint32_t index;
    Kind kind;
    /// Of constant memory, the addresses. Of another block's shared memory, the sectors.
    uint8_t passes = 0, ideal_passes = 0;
    /// The warp's next ones.
    uint8_t pieces = 0;
    uint8_t ideal_sectors = 0;
    /// In `buffers`.
    uint16_t buffer = 0;
    /// Of a bulk copy and its landing: the number of the word that holds their barrier.
    uint16_t barrier = 0;
  };
  struct Warp {
    std::vector<Entry> entries;
    std::vector<Piece> pieces;
    /// For each stretch.
    std::vector<uint32_t> visits;
    bool skips = false;
    /// Those that its copies have yet to land on.
    std::vector<uint16_t> barriers;
  };
  struct Buffer {
    abi::Range range;
    /// It is no allocation, and may overlap some.
    bool is_stray = false;
    /// Of the addresses touched.
    uint64_t lowest = UINT64_MAX, highest = 0;
  };

  /// Only a warp's first `depth` visits to each stretch are kept, and the others are counted.
  BlockTrace(const MachineCode& code, const gpu::Speeds& speeds, uint32_t warps, uint32_t depth,
             const FindBuffer& find);

  /// The block's shared memory, its cluster's, and its local memory are as generic addresses have them.
  void restart(abi::Range shared, abi::Range cluster, abi::Range local);
  void observe(const abi::Event& event);

  const uint32_t depth;
  std::vector<Warp> warps;
  std::vector<Buffer> buffers;
  /// For each stretch, over all visits.
  std::vector<uint64_t> lanes;
  /// The most kept atomics on one float in shared memory.
  uint32_t most_on_a_shared_float() const;

 private:
  uint16_t buffer_of(uint64_t address);
  void note_barrier(const abi::Event& event);
  void add_shared(const abi::Event& event, uint32_t index);
  void add_global(const abi::Event& event, uint32_t index, uint16_t buffer);

  const MachineCode& code_;
  const gpu::Speeds& speeds_;
  const FindBuffer& find_;
  abi::Range shared_, cluster_, local_;
  /// By word.
  std::vector<uint32_t> shared_float_atomics_;
};

}  // namespace lockstep::profile
