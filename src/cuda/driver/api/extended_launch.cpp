#include "cuda/driver/api/extended_launch.h"

#include "cuda/driver/api/entry.h"
#include "cuda/driver/api/graph_entry.h"

namespace lockstep::driver {
namespace {

bool records_event(CUlaunchAttributeID id) {
  return id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT || id == CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT;
}

bool is_multiple(const abi::Dim3& whole, const abi::Dim3& part) {
  return part.volume() != 0 && whole.x % part.x == 0 && whole.y % part.y == 0 && whole.z % part.z == 0;
}

}  // namespace

ExtendedLaunch::ExtendedLaunch(const CUlaunchConfig& config)
    : call{{config.gridDimX, config.gridDimY, config.gridDimZ},
           {config.blockDimX, config.blockDimY, config.blockDimZ},
           config.sharedMemBytes},
      stream_(config.hStream) {
  require(config.attrs != nullptr || config.numAttrs == 0);
  attributes_ = {config.attrs, config.numAttrs};
  abi::Dim3 preferred = call.cluster;
  for (const auto& [id, padding, value] : attributes_) {
    const auto& [x, y, z] = value.clusterDim;
    if (id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) call.cooperative = value.cooperative != 0;
    if (id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) call.cluster = {x, y, z};
    if (id == CU_LAUNCH_ATTRIBUTE_PREFERRED_CLUSTER_DIMENSION) preferred = {x, y, z};
    if (id == CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE) {
      require(x <= CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING);
      policy = value.clusterSchedulingPolicyPreference;
    }
    if (!records_event(id)) continue;
    require_supported(!device().events.find(value.programmaticEvent.event)->timed,
                      "the event needs cudaEventDisableTiming");
    require(value.programmaticEvent.flags == 0, CUDA_ERROR_ILLEGAL_STATE);
  }
  // Only later GPUs act on it.
  if (preferred != LaunchCall().cluster && call.cluster.volume() != 0)
    require(is_multiple(preferred, call.cluster), CUDA_ERROR_INVALID_CLUSTER_SIZE);
}

void ExtendedLaunch::finish() const {
  for (const auto& [id, padding, value] : attributes_) {
    if (id != CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE || !any_capture()) continue;
    CUstreamCaptureStatus status{};
    const CUgraphNode* last = nullptr;
    require_success(cuStreamGetCaptureInfo(stream_, &status, nullptr, nullptr, &last, nullptr, nullptr));
    if (status == CU_STREAM_CAPTURE_STATUS_ACTIVE) require_success(cuGraphKernelNodeSetAttribute(*last, id, &value));
  }
  for (const auto& [id, padding, value] : attributes_) {
    if (records_event(id)) require_success(cuEventRecord(value.programmaticEvent.event, stream_));
  }
}

}  // namespace lockstep::driver
