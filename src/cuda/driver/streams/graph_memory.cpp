#include "cuda/driver/streams/graph_memory.h"

#include "cuda/driver/device.h"

namespace lockstep::driver {

std::shared_ptr<GraphMemory> GraphMemory::reserve(Context& context, uint64_t bytes) {
  Block block = device().memory.allocate(bytes, AddressSpace::Use::Pool);
  require(block != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
  auto memory = std::make_shared<GraphMemory>(context, std::move(block));
  device().allocations.add({.start = memory->start(), .size = bytes, .context = &context, .graph_memory = memory},
                           nullptr);
  return memory;
}

GraphMemory::~GraphMemory() { device().allocations.remove(start(), {MemoryKind::Device}); }

bool GraphMemory::is_allocated() const { return device().graph_allocations.contains(block_.get()); }

void GraphMemory::allocate() { device().graph_allocations.add(block_.get(), shared_from_this(), &context_); }

void GraphMemory::free() { device().graph_allocations.remove(block_.get()); }

}  // namespace lockstep::driver
