#include "cuda/driver/streams/graph_memory.h"

#include <algorithm>

#include "abi/rounding.h"
#include "base/immortal.h"
#include "cuda/driver/device.h"

namespace lockstep::driver {
namespace {

/// A GPU counts all that it has reserved as used, until that is trimmed.
struct Account {
  uint64_t allocated = 0, reserved = 0, most_used = 0, most_reserved = 0;
};

template <class Body>
auto with_account(CUdevice ordinal, const Body& body) {
  static auto& [mutex, accounts] = immortal<std::pair<std::mutex, std::map<CUdevice, Account>>>();
  const std::scoped_lock lock(mutex);
  return body(accounts[ordinal]);
}

}  // namespace

std::shared_ptr<GraphMemory> GraphMemory::reserve(Context& context, uint64_t bytes,
                                                  std::vector<CUmemAccessDesc> access) {
  const uint32_t readers = with_access(1U << context.ordinal, context.ordinal, access);
  Block block = device().memory.allocate(bytes, AddressSpace::Use::Pool);
  require(block != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
  auto memory = std::make_shared<GraphMemory>(context, std::move(block), bytes, std::move(access));
  device().allocations.add(
      {.start = memory->start(), .size = bytes, .context = &context, .graph_memory = memory, .readers = readers},
      nullptr);
  return memory;
}

GraphMemory::~GraphMemory() {
  count_as_allocated(false);
  device().allocations.remove(start(), {MemoryKind::Device});
}

CUdevice GraphMemory::ordinal() const { return context_.ordinal; }

bool GraphMemory::is_allocated() const { return device().graph_allocations.contains(block_.get()); }

void GraphMemory::allocate() {
  device().graph_allocations.add(block_.get(), shared_from_this(), &context_);
  count_as_allocated(true);
}

void GraphMemory::free() {
  const std::shared_ptr<GraphMemory> self = device().graph_allocations.remove(block_.get());
  count_as_allocated(false);
}

void GraphMemory::count_as_allocated(bool is_allocated) {
  with_account(ordinal(), [&](Account& account) {
    if (std::exchange(is_counted_, is_allocated) != is_allocated) account.allocated += is_allocated ? bytes : -bytes;
  });
}

void make_room_for_graph(CUdevice ordinal, uint64_t bytes) {
  with_account(ordinal, [&](Account& account) {
    account.reserved = std::max(account.reserved, abi::round_up(account.allocated + bytes, Pool::kChunk));
    account.most_used = std::max(account.most_used, account.reserved);
    account.most_reserved = std::max(account.most_reserved, account.reserved);
  });
}

void trim_graph_memory(CUdevice ordinal) {
  with_account(ordinal, [](Account& account) { account.reserved = abi::round_up(account.allocated, Pool::kChunk); });
}

uint64_t graph_memory_attribute(CUdevice ordinal, CUgraphMem_attribute attribute) {
  return with_account(ordinal, [&](const Account& account) {
    switch (attribute) {
      case CU_GRAPH_MEM_ATTR_USED_MEM_CURRENT:
      case CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT: return account.reserved;
      case CU_GRAPH_MEM_ATTR_USED_MEM_HIGH: return account.most_used;
      case CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH: return account.most_reserved;
    }
    refuse(CUDA_ERROR_INVALID_VALUE);
  });
}

void reset_graph_memory_attribute(CUdevice ordinal, CUgraphMem_attribute attribute) {
  require(attribute == CU_GRAPH_MEM_ATTR_USED_MEM_HIGH || attribute == CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH);
  with_account(ordinal, [&](Account& account) {
    (attribute == CU_GRAPH_MEM_ATTR_USED_MEM_HIGH ? account.most_used : account.most_reserved) = account.reserved;
  });
}

}  // namespace lockstep::driver
