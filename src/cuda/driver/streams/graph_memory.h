#pragma once

#include <memory>

#include "cuda/driver/memory/address_space.h"

namespace lockstep::driver {

class Context;

/// What a graph's allocation node allocates. It has one address for all launches, and memory there for as long as a
/// graph names it or it is allocated.
class GraphMemory : public std::enable_shared_from_this<GraphMemory> {
 public:
  /// Refuses if there is no room.
  static std::shared_ptr<GraphMemory> reserve(Context& context, uint64_t bytes);

  GraphMemory(Context& context, Block block) : context_(context), block_(std::move(block)) {}
  GraphMemory(const GraphMemory&) = delete;
  GraphMemory& operator=(const GraphMemory&) = delete;
  ~GraphMemory();

  uintptr_t start() const { return reinterpret_cast<uintptr_t>(block_.get()); }

  /// A launch has allocated it, and nothing has freed it since.
  bool is_allocated() const;
  void allocate();
  /// Refuses unless it is allocated.
  void free();

 private:
  Context& context_;
  const Block block_;
};

}  // namespace lockstep::driver
