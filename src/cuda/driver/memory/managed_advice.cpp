#include "cuda/driver/memory/managed_advice.h"

#include <algorithm>
#include <bit>

#include "base/refusal.h"
#include "platform/kernel_memory.h"

namespace lockstep::driver {
namespace {

constexpr int kHostBit = 63;

bool operator==(const CUmemLocation& a, const CUmemLocation& b) { return a.type == b.type && a.id == b.id; }

CUmemLocation as_reported(const CUmemLocation& location) {
  if (location.type == CU_MEM_LOCATION_TYPE_HOST) return {location.type, CU_DEVICE_CPU};
  if (location.type == CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT) return {CU_MEM_LOCATION_TYPE_HOST_NUMA, 0};
  return location;
}

int id_of(const CUmemLocation& location) {
  return location.type == CU_MEM_LOCATION_TYPE_INVALID ? CU_DEVICE_INVALID : location.id;
}

int device_of(const CUmemLocation& location) {
  return location.type == CU_MEM_LOCATION_TYPE_HOST_NUMA ? CU_DEVICE_CPU : id_of(location);
}

}  // namespace

template <class Change>
void ManagedAdvice::change(abi::Range bytes, const Change& change) {
  const abi::Range pages = pages_of(bytes);
  const std::scoped_lock lock(mutex_);
  const auto split = [&](uintptr_t address) {
    return runs_.try_emplace(address, std::prev(runs_.upper_bound(address))->second).first;
  };
  const auto end = split(pages.end());
  for (auto run = split(pages.start); run != end; ++run) change(run->second);
}

void ManagedAdvice::advise(abi::Range bytes, CUmem_advise advice, const CUmemLocation& location) {
  const auto bit = [&] {
    return uint64_t{1} << (location.type == CU_MEM_LOCATION_TYPE_DEVICE ? location.id : kHostBit);
  };
  change(bytes, [&](Advice& run) {
    switch (advice) {
      case CU_MEM_ADVISE_SET_READ_MOSTLY: run.is_read_mostly = true; break;
      case CU_MEM_ADVISE_UNSET_READ_MOSTLY: run.is_read_mostly = false; break;
      case CU_MEM_ADVISE_SET_PREFERRED_LOCATION: run.preferred = as_reported(location); break;
      case CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION: run.preferred = {}; break;
      case CU_MEM_ADVISE_SET_ACCESSED_BY: run.users |= bit(); break;
      case CU_MEM_ADVISE_UNSET_ACCESSED_BY: run.users &= ~bit(); break;
    }
  });
}

void ManagedAdvice::prefetch(abi::Range bytes, const CUmemLocation& location) {
  change(bytes, [&](Advice& run) { run.prefetched = as_reported(location); });
}

void ManagedAdvice::get(abi::Range bytes, CUmem_range_attribute attribute, std::span<int> values) {
  require(values.size() == 1 || (attribute == CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY && !values.empty()));
  const std::scoped_lock lock(mutex_);
  auto run = std::prev(runs_.upper_bound(bytes.start));
  Advice all = run->second;
  for (; run != runs_.end() && run->first < bytes.end(); ++run) {
    all.is_read_mostly &= run->second.is_read_mostly;
    all.users &= run->second.users;
    if (run->second.preferred != all.preferred) all.preferred = {};
    if (run->second.prefetched != all.prefetched) all.prefetched = {};
  }
  int& first = values.front();
  switch (attribute) {
    case CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY: first = all.is_read_mostly; return;
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION: first = device_of(all.preferred); return;
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE: first = all.preferred.type; return;
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID: first = id_of(all.preferred); return;
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION: first = device_of(all.prefetched); return;
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE: first = all.prefetched.type; return;
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID: first = id_of(all.prefetched); return;
    case CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY:
      for (int& value : values) {
        const int bit = std::countr_zero(all.users);
        value = all.users == 0 ? CU_DEVICE_INVALID : bit == kHostBit ? CU_DEVICE_CPU : bit;
        all.users &= all.users - 1;
      }
      return;
  }
  refuse(CUDA_ERROR_INVALID_VALUE);
}

}  // namespace lockstep::driver
