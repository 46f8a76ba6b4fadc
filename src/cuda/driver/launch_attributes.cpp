#include "cuda/driver/launch_attributes.h"

#include <algorithm>

#include "cuda/driver/device.h"

namespace lockstep::driver {
namespace {

/// It asks that kernels may change the node.
constexpr auto kDeviceUpdatable = static_cast<CUlaunchAttributeID>(13);

bool has(LaunchAttributes::Owner owner, CUlaunchAttributeID id) {
  switch (id) {
    case CU_LAUNCH_ATTRIBUTE_PRIORITY:
    case CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW:
    case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP:
    case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN: return true;
    case CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY: return owner == LaunchAttributes::Owner::Stream;
    case CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
    case CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: return owner == LaunchAttributes::Owner::Node;
    default: return id == kDeviceUpdatable && owner == LaunchAttributes::Owner::Node;
  }
}

}  // namespace

CUlaunchAttributeValue LaunchAttributes::get(Owner owner, CUlaunchAttributeID id) const {
  require(has(owner, id));
  if (const auto found = values_.find(id); found != values_.end()) return found->second;
  CUlaunchAttributeValue value{};
  // An H100's stream starts with none of the named policies.
  if (id == CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY) value.priority = -1;
  if (id == CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP) value.memSyncDomainMap = {.default_ = 0, .remote = 1};
  return value;
}

void LaunchAttributes::set(Owner owner, CUlaunchAttributeID id, const CUlaunchAttributeValue& value) {
  require(has(owner, id));
  if (id == kDeviceUpdatable && value.priority != 0) refuse_unsupported("changing a graph from a kernel");
  CUlaunchAttributeValue& kept = values_[id] = value;
  if (id == CU_LAUNCH_ATTRIBUTE_PRIORITY)
    kept.priority = std::clamp(value.priority, device().model.greatest_stream_priority, 0);
}

}  // namespace lockstep::driver
