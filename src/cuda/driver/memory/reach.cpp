#include "cuda/driver/memory/reach.h"

#include <fmt/core.h>

#include <bit>

#include "base/error.h"
#include "cuda/callers/host_stacks.h"
#include "cuda/driver/device.h"
#include "cuda/driver/streams/copy_and_fill.h"
#include "launch/faults.h"
#include "launch/services/device_heap.h"
#include "platform/stacks.h"

namespace lockstep::driver {
namespace {

/// Below this, an address that is not mapped is a null pointer plus an index.
constexpr uint64_t kNullReach = uint64_t{1} << 32;

bool is_foreign(const Allocation& allocation, uint32_t devices) {
  if (allocation.kind == MemoryKind::Mapped) return (allocation.readers & devices) == 0;
  return !allocation.host_accessible() && ((allocation.readers | 1U << allocation.context->ordinal) & devices) == 0;
}

std::string name_of(const Allocation& allocation) {
  const char* const kind = allocation.is_managed() ? "managed" : allocation.on_host() ? "pinned" : "device";
  if (allocation.kind == MemoryKind::ModuleData) return "the __device__ and __constant__ variables";
  return fmt::format("{} bytes of {} memory", allocation.size, kind);
}

/// For an address in no allocation.
std::string describe_stray(uintptr_t address) {
  const Allocations& allocations = device().allocations;
  if (const auto freed = allocations.find_freed(address)) return name_of(*freed) + ", which had been freed";
  const auto before = allocations.find_last_before(address);
  if (!before || address - before->start >= kNullReach) return "";
  return fmt::format("byte {} of {}", address - before->start, name_of(*before));
}

void explain_host_fault(uintptr_t address, uintptr_t instruction) {
  static std::atomic<bool> has_spoken = false;
  if (the_device && observer()) observer()->host_faulted(address, instruction);
  if (!the_device || !(is_copying || is_kernel_memory(abi::visible(address))) || has_spoken.exchange(true)) return;
  callers::HostStacks stacks;
  const callers::HostStacks::Id stack = stacks.capture_interrupted(instruction);
  with_ample_stack([&] {
    const std::string place = callers::at_line(stacks.locate(stack));
    const std::string stray = device().allocations.find(address) ? "" : describe_stray(address);
    if (is_copying) {
      Error(Blame::User,
            fmt::format("the copy{} faults at {:#x}; its host buffer is too small, read-only or not allocated", place,
                        address))
          .print();
    } else if (abi::kDeviceZone.contains(address)) {
      Error(Blame::User, fmt::format("host code uses a pointer to device memory{}", place)).print();
      std::fputs(
          "lockstep: note: only kernels and CUDA's functions can use it; copy it with cudaMemcpy, allocate it "
          "with cudaMallocManaged, or free it with cudaFree\n",
          stderr);
    } else if (!stray.empty()) {
      Error(Blame::User, fmt::format("host code{} uses {}", place, stray)).print();
    }
  });
}

}  // namespace

bool ContextReach::has_all_devices() const { return std::countr_one(devices.load()) >= device().count; }

launch::Reach::Needs ContextReach::needs() const {
  const Device& all = device();
  const bool unpadded = all.allocations.any_unpadded();
  if (all.settings.observation == abi::Observation::Check) return {abi::Translation::None, unpadded};
  const bool zones_decide = !unpadded && has_zones() && has_all_devices();
  return {zones_decide ? abi::Translation::Fold : abi::Translation::Ask, unpadded || all.allocations.any_mapped()};
}

abi::Range ContextReach::range_at(uintptr_t address) const {
  const abi::Range ours = kernel_memory_at(address);
  if (ours.size != 0 && (has_all_devices() || abi::kBlockZone.contains(address))) return ours;
  const Allocations& allocations = device().allocations;
  if (ours.size != 0) {
    const std::optional<Allocation> found = allocations.find(address);
    if (found) return is_foreign(*found, devices) ? abi::Range() : abi::Range{found->start, found->size};
    return pages_of({address, 1});
  }
  // A GPU is given whole pages of the host's memory.
  const abi::Range page = pages_of({address, 1});
  const std::optional<Allocation> found = allocations.find_last_before(page.end());
  if (!found || found->start + found->size <= page.start) return {};
  if (found->kind == MemoryKind::Registered) return pages_of({found->start, found->size});
  // The host's own variables lie beside managed ones.
  const std::optional<Allocation> variable = allocations.find(address);
  return variable ? abi::Range{variable->start, variable->size} : abi::Range();
}

std::string ContextReach::describe(uintptr_t address) const {
  const std::optional<Allocation> found = device().allocations.find(address);
  if (device().virtual_memory.mapping_at(address) && (!found || found->is_read_only || is_foreign(*found, devices)))
    return "mapped memory for which cuMemSetAccess has not given that right";
  if (found)
    return is_foreign(*found, devices) ? "another device's memory; call cudaDeviceEnablePeerAccess, or copy it" : "";
  if (is_kernel_memory(address)) return launch::is_in_device_heap(address) ? "" : describe_stray(address);
  if (is_mapped({address, 1}))
    return "pageable host memory; a GPU can only reach what comes from cudaMalloc, cudaMallocManaged or cudaMallocHost";
  return address < kNullReach ? "nothing, like a null pointer plus an index; see that the pointer was allocated" : "";
}

void explain_host_faults() { launch::FaultGuard::watch_host(explain_host_fault); }

}  // namespace lockstep::driver
