#include "launch/services/reach.h"

#include "abi/memory.h"
#include "launch/faults.h"

namespace lockstep::launch {
namespace {

/// No two allocations of a device share one.
constexpr uintptr_t kGranuleBytes = 512;

thread_local ReachCheck* current = nullptr;

}  // namespace

ReachCheck::ReachCheck(const WhyUnreachable& why_unreachable, std::span<const std::byte> arguments, size_t local_bytes)
    : why_unreachable_(why_unreachable), arguments_(arguments), local_bytes_(local_bytes) {
  current = this;
}

ReachCheck::~ReachCheck() { current = nullptr; }

void ReachCheck::require(uintptr_t address) {
  ReachCheck& self = *current;
  const uintptr_t granule = address / kGranuleBytes;
  uintptr_t& known = self.reachable_[granule % self.reachable_.size()];
  if (known == granule) return;
  FaultGuard& guard = FaultGuard::current();
  const auto within = [&](const std::byte* start, size_t bytes) {
    return address - reinterpret_cast<uintptr_t>(start) < bytes;
  };
  // A generic address may also be the block's own.
  if (within(guard.block->shared, abi::kSharedWindow) || within(guard.block->local, self.local_bytes_) ||
      within(self.arguments_.data(), self.arguments_.size())) {
    return;
  }
  if (self.why_unreachable_(address)) {
    guard.fault.address = address;
    guard.raise(abi::FaultKind::IllegalAddress);
  }
  known = granule;
}

}  // namespace lockstep::launch
