#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "abi/cluster.h"
#include "tools/check/memory/shared_array.h"
#include "tools/check/order/block_clocks.h"
#include "tools/check/state.h"

namespace lockstep::check {

class BlockObjects;

/// The shared memory of a cluster's blocks, each of which must be running for as long as the others use its memory.
class ClusterMemory {
 public:
  ClusterMemory(State& state, const abi::Cluster& cluster) : state_(state), cluster_(cluster) {}

  /// In the order of their ranks.
  void add_block(BlockObjects& objects, BlockClocks& order) { blocks_.push_back({&objects, &order}); }
  void start();

  /// As BlockObjects::shared_array_at, for any block.
  SharedArray* array_at(uintptr_t address) const;

  /// For each access by that thread of that block to such an array.
  void note_access(uint32_t rank, uint32_t thread, const Site& site, abi::EventType type, uintptr_t address);

  void note_exit(uint32_t rank);

  ClusterClocks clocks;

 private:
  struct Use {
    const Site* site;
    uint32_t rank, thread;
    uintptr_t address;
    abi::EventType type;
    Epoch epoch;
    /// The first phase of the cluster's barrier that comes after it.
    uint64_t phase;
  };

  struct Block {
    BlockObjects* objects;
    BlockClocks* order;
    bool has_exited = false;
    /// Each other thread's latest plain use of its memory, and its latest atomic or volatile one.
    std::map<std::tuple<uint32_t, uint32_t, bool>, Use> uses;
    /// When its own threads last read such signals.
    std::unordered_map<uintptr_t, Epoch> polls;
  };

  enum class Moment { BeforeStart, AfterExit };
  void report(const Use& use, Moment moment) const;

  State& state_;
  const abi::Cluster& cluster_;
  std::vector<Block> blocks_;
};

}  // namespace lockstep::check
