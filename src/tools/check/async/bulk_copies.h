#pragma once

#include <unordered_map>

#include "abi/tensor_tile.h"
#include "tools/check/async/tiles.h"

namespace lockstep::check {

/// Checks and carries out bulk copies.
class BulkCopies : AsyncPart {
 public:
  BulkCopies(const AsyncPart& part, Tiles& tiles) : AsyncPart(part), tiles_(tiles) {}

  void clear() { acquired_.clear(); }

  /// For the lane's part in the events of those names.
  abi::BulkCopy::Route copy(Site& site, unsigned lane, Operation& operation);
  abi::BulkCopy::Route copy_tensor(Site& site, unsigned lane, Operation& operation);
  void acquire_map(unsigned lane) { acquired_[event_.address[lane]] = state_.order.now(); }

 private:
  /// Either side of a copy.
  struct End {
    Site& site;
    Operation& operation;
    bool writes;
    /// What to say if it leaves its object.
    const char* cause;
    Object* object = nullptr;
    SharedArray* array = nullptr;
  };

  /// Finds the object, or reports why there is none.
  bool open(End& end, uintptr_t address);
  /// False, after a report, if the bytes are not in the object. A write may say where its own come from.
  bool use(const End& end, uintptr_t address, uint32_t bytes, bool reduces = false, uintptr_t from = 0);
  /// What of those bytes is undefined becomes so in the unit at `to`. The rest of it is defined, unless it is reduced.
  void pass_on_states(const End& target, uintptr_t to, const End& source, uintptr_t from, uint32_t bytes, bool reduces);
  std::optional<abi::TensorMap> read_map(Site& site, Operation& operation, uintptr_t address);
  bool report(const Operation& operation, const std::optional<abi::CopyFault>& fault);

  Tiles& tiles_;
  /// When a thread of the block last acquired each map.
  std::unordered_map<uintptr_t, Epoch> acquired_;
};

}  // namespace lockstep::check
