#include "launch/services/accesses.h"

#include "launch/faults.h"
#include "platform/addresses.h"

namespace lockstep::launch {
namespace {

using abi::Space;
using abi::Violation;

[[gnu::tls_model("initial-exec")]] thread_local Accesses* current = nullptr;

[[noreturn]] void raise(Violation violation, uint32_t detail) {
  FaultGuard& guard = FaultGuard::current();
  guard.fault.violation = violation;
  guard.fault.address = detail;
  if (violation.kind == Violation::Kind::Misaligned) guard.raise(abi::FaultKind::MisalignedAddress);
  const bool names_another_block = violation.space == Space::Shared && detail >> abi::kSharedOffsetBits != 0;
  guard.raise(names_another_block ? abi::FaultKind::IllegalInstruction : abi::FaultKind::IllegalAddress);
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
  const uint64_t offset = address - reinterpret_cast<uintptr_t>(FaultGuard::current().block->shared);
  const uint32_t limit = current->shared_limit_;
  if (offset > limit || bytes > limit - offset)
    raise({Violation::Kind::Outside, Space::Shared, 1, writes}, std::max<uint32_t>(offset, limit));
  return reinterpret_cast<std::byte*>(address);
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
