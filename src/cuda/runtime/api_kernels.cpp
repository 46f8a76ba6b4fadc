// Launching kernels, and their attributes.
#include <span>

#include "cuda/backend/backend.h"
#include "cuda/runtime/entry.h"
#include "cuda/runtime/registry.h"

using namespace lockstep;
using namespace lockstep::runtime;

namespace {

/// Later ones are not CUDA 13.0's.
constexpr unsigned kLastLaunchAttribute = 17;

/// The runtime's kernels belong to a device, and run in whichever of its contexts has the stream.
template <class Launch>
CUresult in_context_of(CUstream stream, const Launch& launch) {
  const int device = current_device();
  CUcontext context = nullptr;
  require_success(DRIVER(cuStreamGetCtx)(stream, &context));
  const ContextScope scope(context);
  return current_device() == device ? launch() : CUDA_ERROR_INVALID_HANDLE;
}

CUlaunchConfig for_driver(const cudaLaunchConfig_t* config) {
  const auto& [grid, block, shared_bytes, stream, attributes, count] = pointee(config);
  require(attributes != nullptr || count == 0);
  for (const auto& [id, value] : std::span(attributes, count))
    require(static_cast<unsigned>(id) <= kLastLaunchAttribute);
  return {grid.x,
          grid.y,
          grid.z,
          block.x,
          block.y,
          block.z,
          static_cast<unsigned>(shared_bytes),
          resolve(stream),
          same_layout<CUlaunchAttribute>(attributes),
          count};
}

cudaFuncAttributes attributes_of(CUfunction function) {
  const auto get = [&](CUfunction_attribute attribute) {
    int value;
    require_success(DRIVER(cuFuncGetAttribute)(&value, attribute, function));
    return value;
  };
  return {
      .sharedSizeBytes = static_cast<size_t>(get(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)),
      .constSizeBytes = static_cast<size_t>(get(CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES)),
      .localSizeBytes = static_cast<size_t>(get(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)),
      .maxThreadsPerBlock = get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
      .numRegs = get(CU_FUNC_ATTRIBUTE_NUM_REGS),
      .ptxVersion = get(CU_FUNC_ATTRIBUTE_PTX_VERSION),
      .binaryVersion = get(CU_FUNC_ATTRIBUTE_BINARY_VERSION),
      .cacheModeCA = get(CU_FUNC_ATTRIBUTE_CACHE_MODE_CA),
      .maxDynamicSharedSizeBytes = get(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES),
      .preferredShmemCarveout = get(CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT),
      .clusterDimMustBeSet = get(CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET),
      .requiredClusterWidth = get(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH),
      .requiredClusterHeight = get(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT),
      .requiredClusterDepth = get(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH),
      .clusterSchedulingPolicyPreference = get(CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE),
      .nonPortableClusterSizeAllowed = get(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED),
  };
}

template <class Start>
cudaError_t launch_kernel(const void* kernel, CUstream stream, const Start& start) {
  return call([&] {
    const auto launch = [&] { return start(registry().kernel(kernel)); };
    const CUresult status = launch();
    return status == CUDA_ERROR_INVALID_HANDLE ? in_context_of(stream, launch) : status;
  });
}

}  // namespace

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t stream) {
  return launch_kernel(kernel, resolve(stream), [&](CUfunction function) {
    return DRIVER(cuLaunchKernel)(function, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                  static_cast<unsigned>(shared_bytes), resolve(stream), arguments, nullptr);
  });
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return launch_kernel(kernel, resolve(stream), [&](CUfunction function) {
    return DRIVER(cuLaunchCooperativeKernel)(function, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                             static_cast<unsigned>(shared_bytes), resolve(stream), arguments);
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** arguments) {
  return call([&] {
    const CUlaunchConfig described = for_driver(config);
    return launch_kernel(kernel, described.hStream, [&](CUfunction function) {
      return DRIVER(cuLaunchKernelEx)(&described, function, arguments, nullptr);
    });
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return call([&] {
    pointee(attributes) = attributes_of(registry().kernel(kernel));
    if (runs_on_gpu()) attributes->ptxVersion = registry().architecture_of(kernel).value_or(attributes->ptxVersion);
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return call([&] {
    const auto which = static_cast<CUfunction_attribute>(attribute);
    require_success(DRIVER(cuFuncSetAttribute)(registry().kernel(kernel), which, value));
    registry().remember_attribute(kernel, which, value);
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache config) {
  return call(
      [&] { return DRIVER(cuFuncSetCacheConfig)(registry().kernel(kernel), static_cast<CUfunc_cache>(config)); });
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* function, const void* kernel) {
  return call([&] { pointee(function) = registry().kernel(kernel); });
}

// The function stands for its kernel, and leads the runtime back to that in any context.
cudaError_t cudaGetKernel(cudaKernel_t* handle, const void* kernel) {
  return call([&] {
    require(registry().is_kernel(kernel), cudaErrorInvalidDeviceFunction);
    pointee(handle) = reinterpret_cast<cudaKernel_t>(registry().kernel(kernel));
  });
}

cudaError_t cudaFuncGetName(const char** name, const void* kernel) {
  return call([&] { return DRIVER(cuFuncGetName)(name, registry().kernel(kernel)); });
}

cudaError_t cudaFuncGetParamInfo(const void* kernel, size_t index, size_t* offset, size_t* size) {
  return call([&] { return DRIVER(cuFuncGetParamInfo)(registry().kernel(kernel), index, offset, size); });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, const void* kernel, int blocks, int threads) {
  return call([&] {
    return DRIVER(cuOccupancyAvailableDynamicSMemPerBlock)(bytes, registry().kernel(kernel), blocks, threads);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads,
                                                          size_t shared_bytes) {
  return call([&] {
    return DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor)(blocks, registry().kernel(kernel), threads,
                                                               shared_bytes);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int threads,
                                                                   size_t shared_bytes, unsigned int flags) {
  return call([&] {
    require(flags <= cudaOccupancyDisableCachingOverride);
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared_bytes);
  });
}

cudaError_t cudaOccupancyMaxActiveClusters(int* count, const void* kernel, const cudaLaunchConfig_t* config) {
  return call([&] {
    const CUlaunchConfig described = for_driver(config);
    return DRIVER(cuOccupancyMaxActiveClusters)(count, registry().kernel(kernel), &described);
  });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* size, const void* kernel, const cudaLaunchConfig_t* config) {
  return call([&] {
    const CUlaunchConfig described = for_driver(config);
    return DRIVER(cuOccupancyMaxPotentialClusterSize)(size, registry().kernel(kernel), &described);
  });
}
