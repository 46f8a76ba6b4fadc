#include "launch/services/accesses.h"

#include "abi/cluster.h"
#include "launch/faults.h"
#include "platform/addresses.h"
#include "platform/kernel_memory.h"

namespace lockstep::launch {
namespace {

using abi::Space;
using abi::Violation;

[[gnu::tls_model("initial-exec")]] thread_local Accesses* current = nullptr;

abi::FaultKind kind_of(Violation violation, uint32_t detail, const abi::BlockContext& block) {
  if (violation.kind == Violation::Kind::Misaligned) return abi::FaultKind::MisalignedAddress;
  // An H100 gives the error of a trap for whatever is wrong at the other block's end.
  constexpr uint32_t kAddressableBlocks = 32;
  if (violation.kind == Violation::Kind::InCluster && block.cluster &&
      detail >> abi::kSharedOffsetBits < kAddressableBlocks)
    return abi::FaultKind::Trap;
  const bool names_another_block = violation.space == Space::Shared && detail >> abi::kSharedOffsetBits != 0;
  return names_another_block ? abi::FaultKind::IllegalInstruction : abi::FaultKind::IllegalAddress;
}

[[noreturn]] void raise(Violation violation, uint32_t detail) {
  FaultGuard& guard = FaultGuard::current();
  if (violation.kind == Violation::Kind::InCluster) {
    violation.space = Space::Shared;
    const uint32_t offset = detail - (guard.block->shared - guard.block->cluster_window);
    if (abi::is_near_shared(static_cast<int32_t>(offset))) violation.kind = Violation::Kind::Outside, detail = offset;
  }
  guard.fault.violation = violation;
  guard.fault.address = detail;
  guard.raise(kind_of(violation, detail, *guard.block));
}

/// For an access of that many bytes at a distance from the start of the cluster's window.
void require_in_cluster(const abi::BlockContext& block, uint64_t distance, uint32_t bytes, uint32_t limit,
                        Violation access) {
  const unsigned shift = block.cluster ? block.cluster->rank_shift : 32;
  const uint64_t rank = distance >> shift, offset = distance - (rank << shift);
  const bool is_there = rank < (block.cluster ? block.cluster->blocks() : 1) &&
                        ((access.writes && !access.is_atomic) || (block.present_blocks >> rank & 1) != 0);
  access.kind = Violation::Kind::InCluster;
  if (!is_there || offset >= limit) raise(access, distance);
  if (bytes > limit - offset) raise(access, distance - offset + limit);
}

}  // namespace

Accesses::Accesses(abi::Translation translation, const Reach* reach, uint32_t shared_limit,
                   uint32_t local_bytes_per_thread)
    : translation_(translation), reach_(reach), shared_limit_(shared_limit), local_bytes_(local_bytes_per_thread) {
  current = this;
}

Accesses::~Accesses() { current = nullptr; }

abi::Range Accesses::range_at(uint64_t address) {
  for (const abi::Range& range : known_) {
    if (range.contains(address)) return range;
  }
  const abi::Range range = reach_->range_at(address);
  if (range.size != 0) return known_[answers_++ % known_.size()] = range;
  FaultGuard& guard = FaultGuard::current();
  guard.fault.address = address;
  guard.raise(abi::FaultKind::IllegalAddress);
}

uint64_t Accesses::translate(uint64_t address) {
  switch (current->translation_) {
    case abi::Translation::Fold: return fold_any(address);
    case abi::Translation::Ask: current->range_at(address); return abi::backing(address);
    case abi::Translation::None: break;
  }
  return address & abi::kAddressMask;
}

std::byte* Accesses::shared(uint64_t address, uint32_t bytes, bool writes) {
  const abi::BlockContext& block = *FaultGuard::current().block;
  const uint64_t distance = address - reinterpret_cast<uintptr_t>(block.cluster_window);
  if (bytes != 0) require_in_cluster(block, distance, bytes, current->shared_limit_, {{}, Space::Shared, 1, writes});
  return reinterpret_cast<std::byte*>(address);
}

const std::byte* Accesses::shared_rows(std::span<const uint32_t> offsets, uint32_t bytes) {
  const uint32_t limit = current->shared_limit_;
  uint32_t faults = 0;
  for (const uint32_t offset : offsets) faults |= (offset & (bytes - 1)) | (offset >= limit);
  for (const uint32_t offset : offsets.first(faults ? offsets.size() : 0)) {
    if (offset % bytes != 0) raise({Violation::Kind::Misaligned, Space::Shared, bytes, false}, offset % bytes);
    if (offset >= limit) raise({Violation::Kind::Outside, Space::Shared, bytes, false}, offset);
  }
  return FaultGuard::current().block->shared;
}

bool Accesses::is_shared_or_local(uint64_t address) {
  const abi::BlockContext& block = *FaultGuard::current().block;
  const auto [x, y, z] = block.block_size;
  return address - reinterpret_cast<uintptr_t>(block.shared) < current->shared_limit_ ||
         address - reinterpret_cast<uintptr_t>(block.local) < uint64_t{current->local_bytes_} * x * y * z;
}

void Accesses::violate(Violation violation, uint32_t detail) {
  FaultGuard::current().note_call(__builtin_return_address(0));
  raise(violation, detail);
}

abi::Range Accesses::reach(uint64_t address) {
  FaultGuard::current().note_call(__builtin_return_address(0));
  return current->range_at(address);
}

std::byte* Accesses::locate(const abi::Thread* thread, uint64_t address, Violation access) {
  FaultGuard::current().note_call(__builtin_return_address(0));
  std::byte* const shared = thread->block->shared;
  const uint64_t from_shared = address - reinterpret_cast<uintptr_t>(shared);
  if (access.space == Space::Generic && abi::is_near_shared(from_shared)) {
    access.space = Space::Shared;
    address = from_shared;
  }
  // It is not known here what ptxas could see.
  if (access.space == Space::Constant) access.bytes = std::min<uint32_t>(access.bytes, abi::kConstantWord);
  if (const uint32_t excess = address % access.bytes; excess != 0) raise(access, excess);

  // Only in its zone is nothing else so near.
  if (const uint64_t distance = address - reinterpret_cast<uintptr_t>(thread->block->cluster_window);
      access.space == Space::Generic && abi::is_near_window(distance) && (thread->block->cluster || has_zones())) {
    require_in_cluster(*thread->block, distance, 1, current->shared_limit_, access);
    return reinterpret_cast<std::byte*>(address);
  }

  access.kind = Violation::Kind::Outside;
  const auto offset = static_cast<uint32_t>(address);
  if (access.space == Space::Shared) {
    if (offset >= current->shared_limit_) raise(access, offset);
    return shared + offset;
  }
  if (access.space == Space::Local) {
    const uint32_t below = abi::slack_below_locals(current->local_bytes_);
    if (offset + below >= below + current->local_bytes_ + abi::kAboveStack) raise(access, offset);
    return thread->local + static_cast<int32_t>(offset);
  }
  return find<std::byte>(address);
}

}  // namespace lockstep::launch
