#pragma once

#include <cuda.h>

#include <atomic>
#include <deque>
#include <mutex>

#include "compiler/settings/settings.h"
#include "cuda/driver/context.h"
#include "cuda/driver/handles.h"
#include "cuda/driver/library.h"
#include "cuda/driver/memory/address_space.h"
#include "cuda/driver/memory/allocations.h"
#include "cuda/driver/memory/pool.h"
#include "cuda/driver/memory/shared_memory.h"
#include "cuda/driver/memory/texture.h"
#include "cuda/driver/memory/transfers.h"
#include "cuda/driver/memory/virtual_memory.h"
#include "cuda/driver/module.h"
#include "cuda/driver/observation.h"
#include "cuda/driver/streams/executable_graph.h"
#include "cuda/driver/streams/stream.h"
#include "gpu/model.h"

namespace lockstep::driver {

/// The devices, which are alike and share the host's memory, and all that the program has made on them. Never
/// destroyed, so exit waits for nothing.
class Device {
 public:
  /// Only the first call does anything; later ones give its result.
  static CUresult initialize();

  /// The last thing that the driver does at exit, if it is observed: memory that only graphs keep is no leak.
  void destroy_graphs();

  Context& create_context(CUdevice ordinal, unsigned flags);
  void destroy_context(Context& context);

  /// The context that the runtime API uses. It is active from when it is retained until its last release, or a reset.
  Context& primary_context(CUdevice ordinal) { return primaries_[ordinal]; }
  void retain_primary(CUdevice ordinal);
  void release_primary(CUdevice ordinal);
  void reset_primary(CUdevice ordinal);

  void release_all_of(Context& context);

  /// Nothing that the device writes can be seen without a call that waits for it.
  bool hides_all_memory() const { return hides_device_memory_ && !allocations.any_host_accessible(); }

  /// Waits for the work of all contexts.
  void drain();
  /// Does so until none has any, and then runs the action, during which no more can be submitted.
  void while_idle(const std::function<void()>& action);

  const gpu::Model& model = gpu::chosen_model();
  /// The machine's number for each ordinal.
  const std::vector<int> numbers;
  const int count = static_cast<int>(numbers.size());
  /// CUDA_LAUNCH_BLOCKING.
  const bool launches_block;
  /// Exit has come as far as the handlers that were registered before cuInit.
  std::atomic<bool> is_shut_down = false;
  const jit::Settings settings;
  AddressSpace memory;
  Allocations allocations;
  VirtualMemory virtual_memory;
  Imports imports;

  Handles<CUstream, Stream> streams;
  Handles<CUevent, Event> events;
  Handles<CUmodule, Module> modules;
  Handles<CUfunction, Function> functions;
  Handles<CUlibrary, Library> libraries;
  Handles<CUkernel, LibraryKernel> library_kernels;
  Handles<CUlinkState, Link> links;
  Handles<CUarray, Array> arrays;
  Handles<CUmipmappedArray, MipmappedArray> mipmapped_arrays;
  Handles<CUtexObject, Texture, CUDA_ERROR_INVALID_VALUE> textures;
  Handles<CUmemoryPool, Pool, CUDA_ERROR_INVALID_VALUE> pools;
  /// Those that the program owns.
  Handles<CUgraph, Graph, CUDA_ERROR_INVALID_VALUE> graphs;
  Handles<CUgraphExec, ExecutableGraph, CUDA_ERROR_INVALID_VALUE> executable_graphs;
  /// What launches of graphs have left allocated, by its address.
  Handles<std::byte*, GraphMemory, CUDA_ERROR_INVALID_VALUE> graph_allocations;

  /// By ordinal.
  std::vector<CUmemoryPool> default_pools;
  std::deque<std::atomic<CUmemoryPool>> current_pools;

 private:
  Device();

  void shut_down();

  // These need the lock.
  void activate(Context& context);
  void deactivate(Context& context);

  const bool hides_device_memory_;
  std::deque<StickyError> faults_;

  std::mutex contexts_mutex_;
  std::deque<Context> primaries_;
  std::vector<unsigned> primary_users_;
  std::deque<Context> created_;
  unsigned active_contexts_ = 0;
};

inline std::atomic<Device*> the_device = nullptr;

/// Refuses until cuInit has succeeded, and in the child of a fork, which has none of the device's threads.
inline Device& device() {
  Device* const device = the_device;
  require(device != nullptr, CUDA_ERROR_NOT_INITIALIZED);
  return *device;
}

/// Also refuses a number that no device has.
Device& device(CUdevice ordinal);

/// For a free that will be refused because it comes after the driver has shut down. A checker is told of it all the
/// same, since the program did not forget it.
void forget_at_exit(uintptr_t start);

}  // namespace lockstep::driver
