// Modules, and launching their kernels.
#include <algorithm>
#include <ranges>
#include <string>

#include "base/config.h"
#include "compiler/jit/compile_time.h"
#include "compiler/ptx/build_facts.h"
#include "cuda/driver/api/entry.h"
#include "cuda/driver/api/extended_launch.h"
#include "cuda/driver/cluster_rules.h"
#include "cuda/driver/images.h"
#include "cuda/driver/ptx_checks.h"
#include "gpu/clusters.h"
#include "launch/services/device_printf.h"
#include "platform/stacks.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

CUmodule load(Context& context, std::string image, const JitLogs& logs = {}) {
  // The runtime loads its modules when they are first used, which on a GPU waits only sometimes.
  if (!ptx::read_build_facts(image).is_own()) context.timeline.drain();
  launch::flush_device_output();
  const jit::Activity compiling(jit::Activity::Compiling);
  try {
    check_image(image);
    std::shared_ptr<Module> module;
    with_ample_stack([&] { module = std::make_shared<Module>(context, std::move(image)); });
    return device().modules.add(module->handle, module, &context);
  } catch (const Error& error) {
    logs.write_error(error.what());
    refuse(report(error));
  }
}

KernelRun prepare(const Stream& stream, CUfunction handle, const LaunchCall& call) {
  std::shared_ptr<Function> owner = find_function(handle, Context::from(stream.timeline.context));
  Function& function = *owner;
  require(&stream.timeline == &function.context().timeline, CUDA_ERROR_INVALID_HANDLE);
  KernelRun run = Function::prepare(std::move(owner), call);
  run.loads = function.note_use();
  return run;
}

CUresult launch_kernel(CUfunction function, const LaunchCall& call, CUstream handle) {
  return on_stream(handle, [&](Stream& stream) {
    try {
      stream.submit(prepare(stream, function, call));
    } catch (const Refusal&) {
      stream.invalidate_capture();
      throw;
    }
    finish_launch(stream);
  });
}

template <class Body>
CUresult with_function(CUfunction function, const Body& body) {
  return in_context([&](Context& context) {
    const std::shared_ptr<Function> found = find_function(function, context);
    found->note_use();
    body(*found);
  });
}

/// The launch's clusters, and how many of its blocks a multiprocessor has room for.
std::pair<std::optional<abi::Dim3>, uint32_t> room_for(const Function& function, const CUlaunchConfig* config) {
  const LaunchCall call = ExtendedLaunch(pointee(config)).call;
  require(call.grid.volume() != 0 && call.block.volume() != 0);
  const bool fits = call.block.volume() <= device().model.max_threads_per_block;
  return {function.clusters().choose_any(call.cluster, call.grid),
          fits ? function.blocks_per_multiprocessor(call.block.volume(), call.dynamic_shared_bytes) : 0};
}

}  // namespace

CUresult cuModuleLoad(CUmodule* module, const char* path) {
  return in_context([&](Context& context) {
    require(module != nullptr && path != nullptr);
    *module = load(context, read_image(path));
  });
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  return cuModuleLoadDataEx(module, image, 0, nullptr, nullptr);
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned int count, CUjit_option* options,
                            void** values) {
  return in_context([&](Context& context) {
    require(module != nullptr && image != nullptr);
    const JitLogs logs(count, options, values);
    *module = load(context, static_cast<const char*>(image) + register_limit_fact(count, options, values), logs);
  });
}

CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image) { return cuModuleLoadData(module, image); }

CUresult cuModuleUnload(CUmodule module) {
  return initialized([&] {
    forbid_unsafe_call();
    require(!device().modules.find(module)->is_librarys, CUDA_ERROR_NOT_PERMITTED);
    device().modules.find(module)->context().timeline.drain();
    device().modules.remove(module);
  });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  return in_context([&](Context&) { pointee(function) = device().modules.find(module)->function(&pointee(name)); });
}

CUresult cuModuleGetFunctionCount(unsigned int* count, CUmodule module) {
  return initialized([&] { pointee(count) = device().modules.find(module)->program().kernels().size(); });
}

CUresult cuModuleEnumerateFunctions(CUfunction* functions, unsigned int count, CUmodule module) {
  return initialized([&] {
    require(functions != nullptr);
    const std::shared_ptr<Module> found = device().modules.find(module);
    for (const ptx::KernelInterface& kernel : found->program().kernels() | std::views::take(count))
      *functions++ = found->function(kernel.name);
  });
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode) {
  return initialized([&] {
    pointee(mode) = config::text("CUDA_MODULE_LOADING") == "EAGER" ? CU_MODULE_EAGER_LOADING : CU_MODULE_LAZY_LOADING;
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* bytes, CUmodule module, const char* name) {
  return in_context([&](Context&) {
    require(address != nullptr || bytes != nullptr);
    const std::span<std::byte> variable = device().modules.find(module)->variable(&pointee(name));
    if (address) *address = reinterpret_cast<CUdeviceptr>(variable.data());
    if (bytes) *bytes = variable.size();
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned int grid_x, unsigned int grid_y, unsigned int grid_z,
                        unsigned int block_x, unsigned int block_y, unsigned int block_z, unsigned int shared_bytes,
                        CUstream handle, void** parameters, void** extra) {
  return launch_kernel(
      function, {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, parameters, extra}, handle);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned int grid_x, unsigned int grid_y, unsigned int grid_z,
                                   unsigned int block_x, unsigned int block_y, unsigned int block_z,
                                   unsigned int shared_bytes, CUstream handle, void** parameters) {
  return launch_kernel(
      function,
      {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, parameters, nullptr, /*cooperative=*/true},
      handle);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** parameters, void** extra) {
  return initialized([&] {
    ExtendedLaunch launch(pointee(config));
    launch.call.parameters = parameters;
    launch.call.extra = extra;
    require_success(launch_kernel(function, launch.call, config->hStream));
    launch.finish();
  });
}

CUresult cuFuncLoad(CUfunction handle) {
  return with_function(handle, [](Function& function) { function.load(); });
}

// What cuModuleGetFunction gives has been loaded.
CUresult cuFuncIsLoaded(CUfunctionLoadingState* state, CUfunction function) {
  return with_function(function, [&](Function&) { pointee(state) = CU_FUNCTION_LOADING_STATE_LOADED; });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction handle) {
  return with_function(handle, [&](Function& function) { pointee(value) = function.attribute(attribute); });
}

CUresult cuFuncGetParamInfo(CUfunction handle, size_t index, size_t* offset, size_t* size) {
  return with_function(handle, [&](Function& function) { function.describe_parameter(index, offset, size); });
}

CUresult cuFuncGetName(const char** name, CUfunction handle) {
  return with_function(handle, [&](Function& function) { pointee(name) = function.interface().name.c_str(); });
}

CUresult cuFuncGetModule(CUmodule* module, CUfunction handle) {
  return with_function(handle, [&](Function& function) { pointee(module) = function.module(); });
}

CUresult cuFuncSetAttribute(CUfunction handle, CUfunction_attribute attribute, int value) {
  return with_function(handle, [&](Function& function) { function.set_attribute(attribute, value); });
}

CUresult cuFuncSetCacheConfig(CUfunction handle, CUfunc_cache config) {
  return with_function(handle, [&](Function& function) {
    require(config <= CU_FUNC_CACHE_PREFER_EQUAL);
    function.set_cache_preference(config);
  });
}

CUresult cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig config) {
  return with_function(function, [&](Function&) { return require_success(cuCtxSetSharedMemConfig(config)); });
}

CUresult cuOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, CUfunction function, int blocks, int threads) {
  return with_function(function,
                       [&](Function& found) { pointee(bytes) = found.available_shared_bytes(blocks, threads); });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction handle, int threads, size_t shared_bytes) {
  return with_function(handle, [&](Function& function) {
    require(threads > 0);
    pointee(blocks) = function.blocks_per_multiprocessor(threads, shared_bytes);
  });
}

CUresult cuOccupancyMaxActiveClusters(int* count, CUfunction handle, const CUlaunchConfig* config) {
  return with_function(handle, [&](Function& function) {
    const auto [cluster, room] = room_for(function, config);
    const int own = function.attribute(CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE);
    const int asked = ExtendedLaunch(*config).policy;
    const bool balances = (asked != 0 ? asked : own) == CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING;
    pointee(count) = cluster ? gpu::resident_clusters(device().model, cluster->volume(), room, balances) : 0;
  });
}

CUresult cuOccupancyMaxPotentialClusterSize(int* size, CUfunction handle, const CUlaunchConfig* config) {
  return with_function(handle, [&](Function& function) {
    pointee(size) = room_for(function, config).second == 0 ? 0 : function.clusters().most_blocks();
  });
}

CUresult cuOccupancyMaxPotentialBlockSize(int* min_grid, int* best_threads, CUfunction handle,
                                          CUoccupancyB2DSize shared_bytes_for, size_t shared_bytes, int thread_limit) {
  return with_function(handle, [&](Function& function) {
    require(thread_limit >= 0);
    const int most = std::min<uint32_t>(function.likely_threads(), thread_limit == 0 ? UINT32_MAX : thread_limit);
    pointee(min_grid) = pointee(best_threads) = 0;
    int most_resident = 0;
    for (int threads = most; threads > 0; threads = (threads - 1) / abi::kWarpSize * abi::kWarpSize) {
      const int blocks =
          function.blocks_per_multiprocessor(threads, shared_bytes_for ? shared_bytes_for(threads) : shared_bytes);
      if (blocks * threads <= most_resident) continue;
      most_resident = blocks * threads;
      *best_threads = threads;
      *min_grid = blocks * device().model.multiprocessors;
    }
  });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, CUfunction handle, int threads,
                                                              size_t shared_bytes, unsigned int flags) {
  return initialized([&] {
    require(flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
    return cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, handle, threads, shared_bytes);
  });
}

CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int* min_grid, int* best_threads, CUfunction handle,
                                                   CUoccupancyB2DSize shared_bytes_for, size_t shared_bytes,
                                                   int thread_limit, unsigned int flags) {
  return initialized([&] {
    require(flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
    return cuOccupancyMaxPotentialBlockSize(min_grid, best_threads, handle, shared_bytes_for, shared_bytes,
                                            thread_limit);
  });
}
