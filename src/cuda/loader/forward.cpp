#include <array>
#include <cstdint>
#include <string>

#include "base/refusal.h"
#include "cuda/backend/backend.h"
#include "platform/forwarding.h"

namespace {

constexpr int kNoDevice = 100, kNotSupported = 801;

const void* find(const char* name) {
  if (const void* const function = lockstep::driver_function(name)) return function;
  return reinterpret_cast<const void*>(lockstep::open_driver() ? +[] { return kNotSupported; }
                                                               : +[] { return kNoDevice; });
}

/// The vendor's driver has it, or else the CPU's has what stands in.
const void* find_or(const char* name, const void* stand_in) {
  const void* const function = lockstep::runs_on_gpu() ? lockstep::driver_function(name) : nullptr;
  return function ? function : stand_in;
}

int refuse_narrow(const char* name) {
  return lockstep::code_of<int>([&] { lockstep::refuse_unsupported(std::string(name) + " without _v2"); });
}

/// CUDA_KERNEL_NODE_PARAMS, in its first revision and in its second.
using FirstKernelNode = std::array<uint64_t, 7>;
struct KernelNode {
  FirstKernelNode first;
  void *kernel = nullptr, *context = nullptr;
};

/// Calls a function whose last parameter is that, with the first revision in its place.
template <class... Before>
int with_whole_node(const char* name, bool is_result, FirstKernelNode* node, Before... before) {
  KernelNode whole = {node && !is_result ? *node : FirstKernelNode()};
  const auto function = reinterpret_cast<int (*)(Before..., KernelNode*)>(const_cast<void*>(find(name)));
  const int status = function(before..., node ? &whole : nullptr);
  if (is_result && status == 0) *node = whole.first;
  return status;
}

int add_kernel_node(void* node, void* graph, void* dependencies, size_t count, FirstKernelNode* parameters) {
  return with_whole_node("cuGraphAddKernelNode_v2", false, parameters, node, graph, dependencies, count);
}

int get_kernel_node(void* node, FirstKernelNode* parameters) {
  return with_whole_node("cuGraphKernelNodeGetParams_v2", true, parameters, node);
}

int set_kernel_node(void* node, FirstKernelNode* parameters) {
  return with_whole_node("cuGraphKernelNodeSetParams_v2", false, parameters, node);
}

int update_kernel_node(void* executable, void* node, FirstKernelNode* parameters) {
  return with_whole_node("cuGraphExecKernelNodeSetParams_v2", false, parameters, executable, node);
}

/// The parameters after these are for a log of errors, which stays empty.
int instantiate(void* executable, void* graph) {
  using Function = int (*)(void*, void*, unsigned long long);
  return reinterpret_cast<Function>(const_cast<void*>(find("cuGraphInstantiateWithFlags")))(executable, graph, 0);
}

}  // namespace

#define FORWARD(name) LOCKSTEP_FORWARD(name, find(#name))  // NOLINT(bugprone-throwing-static-initialization)
#include "functions.inc"

// Programs that load the driver themselves also look up the first revisions, which its header no longer names.
// NOLINTBEGIN(bugprone-throwing-static-initialization)
#define SAME_PARAMETERS(name) LOCKSTEP_FORWARD(name, find_or(#name, find(#name "_v2")))
#define NARROW(name)                                          \
  static int refuse_##name() { return refuse_narrow(#name); } \
  LOCKSTEP_FORWARD(name, find_or(#name, reinterpret_cast<const void*>(refuse_##name)))
#define ADAPTED(name, adapter) LOCKSTEP_FORWARD(name, find_or(#name, reinterpret_cast<const void*>(adapter)))
#include "cuda/loader/first_revisions.inc"
// NOLINTEND(bugprone-throwing-static-initialization)
