#pragma once

#include <cuda.h>

#include <memory>
#include <vector>

#include "cuda/driver/memory/address_space.h"

namespace lockstep::driver {

class Context;

/// What a graph's allocation node allocates. It has one address for all launches, and memory there for as long as a
/// graph names it or it is allocated.
class GraphMemory : public std::enable_shared_from_this<GraphMemory> {
 public:
  /// Refuses if there is no room. Other devices than the context's may use it if `access` says so.
  static std::shared_ptr<GraphMemory> reserve(Context& context, uint64_t bytes,
                                              std::vector<CUmemAccessDesc> access = {});

  GraphMemory(Context& context, Block block, uint64_t bytes, std::vector<CUmemAccessDesc> access)
      : bytes(bytes), access(std::move(access)), context_(context), block_(std::move(block)) {}
  GraphMemory(const GraphMemory&) = delete;
  GraphMemory& operator=(const GraphMemory&) = delete;
  ~GraphMemory();

  uintptr_t start() const { return reinterpret_cast<uintptr_t>(block_.get()); }
  CUdevice ordinal() const;

  /// A launch has allocated it, and nothing has freed it since.
  bool is_allocated() const;
  void allocate();
  /// Refuses unless it is allocated.
  void free();

  const uint64_t bytes;
  const std::vector<CUmemAccessDesc> access;

 private:
  void count_as_allocated(bool is_allocated);

  Context& context_;
  const Block block_;
  bool is_counted_ = false;
};

// The accounts that a GPU would keep of the memory for one device's graphs.

/// A launch will need so much beside what is allocated now.
void make_room_for_graph(CUdevice ordinal, uint64_t bytes);
void trim_graph_memory(CUdevice ordinal);
uint64_t graph_memory_attribute(CUdevice ordinal, CUgraphMem_attribute attribute);
/// Refuses all but a high-water mark.
void reset_graph_memory_attribute(CUdevice ordinal, CUgraphMem_attribute attribute);

}  // namespace lockstep::driver
