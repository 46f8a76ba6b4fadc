#include "cuda/driver/cluster_rules.h"

#include <algorithm>

#include "abi/cluster.h"
#include "cuda/driver/device.h"

namespace lockstep::driver {
namespace {

constexpr uint32_t kPortableBlocks = 8;
constexpr abi::Dim3 kNone = {0, 0, 0};

std::string text_of(const abi::Dim3& size) { return fmt::format("{}x{}x{}", size.x, size.y, size.z); }

template <class... Args>
[[noreturn]] void refuse_size(fmt::format_string<Args...> reason, Args&&... args) {
  explain_refusal(fmt::format(reason, std::forward<Args>(args)...));
  refuse(CUDA_ERROR_INVALID_CLUSTER_SIZE);
}

}  // namespace

ClusterRules::ClusterRules(const ptx::ClusterBounds& bounds) : bounds_(bounds) {
  for (unsigned axis = 0; axis < required_.size(); ++axis) required_[axis] = bounds.required.value_or(kNone)[axis];
}

abi::Dim3 ClusterRules::required() const { return {required_[0], required_[1], required_[2]}; }

int ClusterRules::attribute(CUfunction_attribute which) const {
  switch (which) {
    case CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET: return bounds_.is_explicit;
    case CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED: return allows_large_;
    case CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE: return policy_;
    default: return required_.at(which - CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH);
  }
}

void ClusterRules::set_attribute(CUfunction_attribute which, int value) {
  require(which != CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET);
  if (which == CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED) {
    allows_large_ = value;
  } else if (which == CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE) {
    require(value >= 0 && value <= CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING);
    policy_ = value;
  } else {
    require(value >= 0);
    require_because(!bounds_.required || value == attribute(which), "the kernel's __cluster_dims__ has fixed that");
    require_because(bounds_.max_blocks == 0 || static_cast<uint32_t>(value) <= bounds_.max_blocks,
                    "the kernel's __launch_bounds__ allow {} blocks in a cluster", bounds_.max_blocks);
    required_.at(which - CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH) = value;
  }
}

uint32_t ClusterRules::most_blocks() const {
  if (!device().model.attribute("ClusterLaunch")) return 1;
  return allows_large_ ? abi::kMaxClusterBlocks : kPortableBlocks;
}

std::optional<abi::Dim3> ClusterRules::choose(const abi::Dim3& asked, const abi::Dim3& grid) const {
  const std::optional<abi::Dim3> size = choose_any(asked, grid);
  if (size && size->volume() > abi::kMaxClusterBlocks)
    refuse_size("the cluster is {}, and the limit is {} blocks", text_of(*size), abi::kMaxClusterBlocks);
  return size;
}

std::optional<abi::Dim3> ClusterRules::choose_any(const abi::Dim3& asked, const abi::Dim3& grid) const {
  const abi::Dim3 own = required(), size = asked == kNone ? own : asked;
  if (size == kNone) {
    if (!bounds_.is_explicit) return std::nullopt;
    refuse_size("the kernel needs clusters, and neither it nor the launch gives their size");
  }
  const uint32_t most = most_blocks();
  if (std::min({size.x, size.y, size.z}) == 0)
    refuse_size("the cluster is {}, and each side must be at least 1", text_of(size));
  if (most != abi::kMaxClusterBlocks && (std::max({size.x, size.y, size.z}) > most || size.volume() > most)) {
    if (most == 1) refuse_size("the {} has no clusters", device().model.name);
    refuse_size(
        "the cluster is {}, and the limit is {} blocks; cudaFuncAttributeNonPortableClusterSizeAllowed raises it to {}",
        text_of(size), most, abi::kMaxClusterBlocks);
  }
  if (own.volume() != 0 && own != size)
    refuse_size("the cluster is {}, and the kernel requires {}", text_of(size), text_of(own));
  if (bounds_.max_blocks != 0 && size.volume() > bounds_.max_blocks)
    refuse_size("the cluster is {}, and the kernel's __launch_bounds__ allow {} blocks", text_of(size),
                bounds_.max_blocks);
  if (grid.x % size.x != 0 || grid.y % size.y != 0 || grid.z % size.z != 0)
    refuse_size("the grid is {} blocks, which is not a multiple of the cluster's {}", text_of(grid), text_of(size));
  return size;
}

}  // namespace lockstep::driver
