#include "launch/fault_report.h"

#include <fmt/core.h>

#include <cstring>

#include "compiler/jit/code.h"
#include "platform/addresses.h"
#include "platform/kernel_memory.h"

namespace lockstep::launch {
namespace {

using abi::Space;
using abi::Violation;

/// How far a likely index leads from a pointer.
constexpr uint64_t kNear = uint64_t{1} << 32;

struct Account {
  std::string what;
  std::string why = {};
};

/// The argument that an address was most likely made from.
struct Origin {
  size_t number;
  uint64_t value;
};

std::optional<Origin> origin_of(uint64_t address, const ptx::KernelInterface& kernel, const Request& request) {
  std::optional<Origin> nearest;
  for (size_t index = 0; index < kernel.parameters.size(); ++index) {
    const auto [start, size] = kernel.parameters[index];
    uint64_t value = 0;
    for (size_t offset = abi::round_up(start, sizeof value); offset + sizeof value <= start + size;
         offset += sizeof value) {
      std::memcpy(&value, &request.arguments[offset], sizeof value);
      // Any small argument would be near a small address.
      const bool may_be_pointer = value >= kNear || is_mapped({value, 1});
      if (may_be_pointer && address - value < (nearest ? address - nearest->value : kNear))
        nearest = {index + 1, value};
    }
  }
  return nearest;
}

/// Several addresses fold into the one that faulted. This gives the likeliest, if any is likely.
std::optional<uint64_t> unfold(uint64_t folded, const ptx::KernelInterface& kernel, const Request& request) {
  if (is_kernel_memory(abi::visible(folded))) return abi::visible(folded);
  const uint64_t low = folded & ~abi::kSetBit;
  for (const uint64_t quarter : kHostQuarters) {
    if (is_mapped({low | quarter, 1}) || origin_of(low | quarter, kernel, request)) return low | quarter;
  }
  return low < 16 * kNear ? std::optional(low) : std::nullopt;
}

Account illegal_access(const RawFault& fault, const ptx::KernelInterface& kernel, const Request& request) {
  // The CPU does not report an address that no process could map, and a trap has none.
  if (!fault.address) return {"illegal memory access"};
  const bool is_folded = fault.instruction != 0 && request.translation == abi::Translation::Fold;
  const auto address = is_folded ? unfold(*fault.address, kernel, request) : abi::visible(*fault.address);
  if (!address) return {"illegal memory access"};
  Account account = {fmt::format("illegal memory access to {:#x}", *address)};
  if (!request.reach) return account;
  const std::optional<Origin> origin = origin_of(*address, kernel, request);
  const std::string of_argument = origin ? request.reach->describe(origin->value) : "";
  if (!of_argument.empty()) {
    account.why =
        fmt::format("argument {} holds {:#x}, which points to {}", origin->number, origin->value, of_argument);
  } else if (const std::string of_address = request.reach->describe(*address); !of_address.empty()) {
    account.why = "that address points to " + of_address;
    if (!origin && is_mapped({*address, 1}))
      account.why += ". A copied object still holds the host's pointers, and the host's virtual functions";
  }
  return account;
}

std::string_view name_of(Space space) {
  switch (space) {
    case Space::Shared: return "shared memory";
    case Space::Local: return "local memory";
    case Space::Constant: return "constant memory";
    case Space::Global: return "global memory";
    default: return "memory";
  }
}

std::string shared_cause(int32_t offset, const ptx::KernelInterface& kernel, const Request& request) {
  std::string has =
      fmt::format("that is byte {} of the block's {} static and {} dynamic bytes", int64_t{offset} - abi::kSharedStart,
                  kernel.static_shared_bytes, request.dynamic_shared_bytes);
  if (offset < 0 || !kernel.has_dynamic_shared) return has;
  return has + "; an `extern __shared__` array has as many bytes as the third parameter in <<<grid, block, bytes>>>";
}

Account in_cluster(std::string_view verb, uint32_t address, const ptx::KernelInterface& kernel,
                   const Request& request) {
  const uint32_t rank = address >> abi::kSharedOffsetBits, offset = address - (rank << abi::kSharedOffsetBits);
  const std::string what = fmt::format("illegal {} of the shared memory of the block of rank {}", verb, rank);
  if (!request.cluster) {
    return {what,
            "the launch has no clusters; give the kernel __cluster_dims__, or launch it with "
            "cudaLaunchAttributeClusterDimension"};
  }
  if (rank >= request.cluster->volume())
    return {what, fmt::format("the cluster has only {}", request.cluster->volume())};
  if (offset >= abi::shared_limit(kernel.dynamic_shared_offset, request.dynamic_shared_bytes))
    return {what, shared_cause(offset, kernel, request)};
  return {what,
          "that block has exited; let all blocks call cluster.sync() after their last use of one another's memory"};
}

Account violation(const RawFault& fault, const ptx::KernelInterface& kernel, const Request& request) {
  const Violation& access = *fault.violation;
  const auto detail = static_cast<int32_t>(*fault.address);
  const std::string_view verb = access.writes ? "write" : "read";
  if (access.kind == Violation::Kind::Misaligned) {
    return {"misaligned address",
            fmt::format("this {} of {} needs a multiple of {} bytes, and is {} past one; a cast to a wider type does "
                        "not align a pointer",
                        verb, name_of(access.space), uint32_t{access.bytes}, detail)};
  }
  if (access.kind == Violation::Kind::InCluster) return in_cluster(verb, detail, kernel, request);
  if (access.space == Space::Shared && request.cluster && !abi::is_near_shared(detail)) {
    return {
        fmt::format("illegal {} outside shared memory", verb),
        "the address names another block of the cluster, which only .shared::cluster or a generic pointer can reach"};
  }
  return {fmt::format("illegal {} outside {}", verb, name_of(access.space)),
          access.space == Space::Shared
              ? shared_cause(detail, kernel, request)
              : fmt::format("an index into a local array leads to byte {} of the thread's local variables", detail)};
}

Account account_of(const RawFault& fault, const ptx::KernelInterface& kernel, const Request& request) {
  if (fault.cause) return {fault.cause, fault.advice};
  if (fault.violation) return violation(fault, kernel, request);
  switch (fault.kind) {
    case abi::FaultKind::IllegalAddress: return illegal_access(fault, kernel, request);
    case abi::FaultKind::MisalignedAddress: return {"misaligned address"};
    case abi::FaultKind::IllegalInstruction: return {"illegal instruction"};
    case abi::FaultKind::InvalidCallTarget: return {"call through an invalid function pointer"};
    case abi::FaultKind::HostCallTarget:
      return {"call through a pointer that is no device function's",
              "host code cannot take the address of a device function; copy it from a __device__ variable"};
    case abi::FaultKind::StackOverflow: return {"stack overflow (see cudaLimitStackSize)"};
    case abi::FaultKind::Assert: return {"failed assertion"};
    case abi::FaultKind::Trap:
      return {"trap",
              "apart from __trap(), likely causes are a write through a pointer that was never set, and grid.sync() "
              "without cudaLaunchCooperativeKernel"};
    case abi::FaultKind::Deadlock: break;
  }
  return {
      fmt::format("deadlock: all threads of a {} wait for what cannot happen", request.cluster ? "cluster" : "block")};
}

}  // namespace

Fault report_fault(const RawFault& fault, const Kernel& kernel, const jit::Code& code, const Request& request) {
  if (!fault.text.empty()) return {fault.kind, fault.text};
  std::string line = code.source_line(fault.instruction);
  if (line.empty() && fault.kind != abi::FaultKind::Deadlock) line = code.source_line(fault.last_call);
  const auto [what, why] = account_of(fault, kernel.interface(), request);
  return {fault.kind,
          fmt::format("lockstep: error: {} in kernel {}{}\n{}", what, kernel.readable_name(),
                      line.empty() ? "" : " at " + line, why.empty() ? "" : "lockstep: note: " + why + "\n")};
}

}  // namespace lockstep::launch
