#include "launch/services/bulk_copies.h"

#include "abi/bulk_reduction.h"
#include "abi/tensor_tile.h"
#include "launch/faults.h"
#include "launch/services/accesses.h"

namespace lockstep::launch {
namespace {

using abi::BulkCopy;
using abi::kBulkUnit;

void raise_if(const std::optional<abi::CopyFault>& fault) {
  if (!fault) return;
  FaultGuard& guard = FaultGuard::current();
  guard.fault.cause = fault->what;
  guard.fault.advice = fault->advice;
  guard.raise(fault->kind);
}

/// Finds global memory, asking once for each page.
class Pages {
 public:
  std::byte* at(uint64_t address) {
    if (address / kPageBytes != page_) {
      page_ = address / kPageBytes;
      distance_ = reinterpret_cast<uintptr_t>(Accesses::find<std::byte>(address)) - address;
    }
    return reinterpret_cast<std::byte*>(address + distance_);
  }

 private:
  static constexpr uint64_t kPageBytes = 4096;

  uint64_t page_ = UINT64_MAX, distance_ = 0;
};

std::byte* find_all(uint64_t address, uint32_t bytes, bool is_shared, bool writes) {
  if (is_shared) return Accesses::shared(address, bytes, writes);
  Accesses::find<std::byte>(address + bytes - 1);
  return Accesses::find<std::byte>(address);
}

}  // namespace

void bulk_copy(uint64_t to, uint64_t from, uint32_t bytes, BulkCopy how) {
  raise_if(abi::fault_of_bulk_copy(to, from));
  bytes -= bytes % kBulkUnit;
  if (bytes == 0 || how.route == BulkCopy::Prefetch) return;
  std::byte* const target = find_all(to, bytes, how.route != BulkCopy::Store, /*writes=*/true);
  const std::byte* const source = find_all(from, bytes, how.route != BulkCopy::Load, /*writes=*/false);
  if (how.reduction == abi::BulkReduction::None) return (void)std::memmove(target, source, bytes);
  for (uint32_t done = 0; done < bytes; done += kBulkUnit)
    abi::put_unit(how.reduction, static_cast<abi::TensorElement>(how.element), target + done, source + done);
}

uint64_t tensor_copy(uint64_t map, uint64_t start, const abi::TensorCopy& copy) {
  raise_if(abi::fault_of_map(map, Accesses::is_shared_or_local(map)));
  const abi::TensorTile tile(*Accesses::find<const abi::TensorMap>(map), start, copy);
  raise_if(tile.fault());
  if (copy.how.route == BulkCopy::Prefetch) return 0;
  const bool loads = copy.how.route == BulkCopy::Load;
  Accesses::shared(start, std::min<uint64_t>(tile.span(), UINT32_MAX), loads);
  Pages pages;
  tile.for_each_unit([&](const abi::TensorTile::Unit& unit) {
    auto* const in_tile = reinterpret_cast<std::byte*>(unit.in_tile);
    if (!loads) {
      if (unit.bytes != 0) abi::put_unit(copy.how.reduction, tile.element(), pages.at(unit.in_tensor), in_tile);
      return;
    }
    // A GPU reaches for the tensor's start to fill a unit.
    if (unit.bytes == 0) (void)*reinterpret_cast<const volatile char*>(pages.at(tile.tensor()));
    tile.load(in_tile, unit.bytes != 0 ? pages.at(unit.in_tensor) : nullptr, unit.bytes);
  });
  return tile.bytes();
}

}  // namespace lockstep::launch
