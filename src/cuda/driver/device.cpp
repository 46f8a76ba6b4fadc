#include "cuda/driver/device.h"

#include <pthread.h>

#include <algorithm>
#include <cstdlib>

#include "base/config.h"
#include "cuda/driver/streams/abandoned_work.h"
#include "cuda/driver/visible_devices.h"
#include "launch/services/device_heap.h"
#include "launch/services/device_printf.h"
#include "platform/cores.h"
#include "platform/host_memory.h"
#include "platform/ranks.h"

namespace lockstep::driver {
namespace {

bool asks_for_blocking_launches() {
  const auto& setting = config::text_if_set("CUDA_LAUNCH_BLOCKING");
  return setting && std::strtol(setting->c_str(), nullptr, 10) == 1;
}

abi::TensorSums choose_tensor_sums(const gpu::Model& model) {
  using enum abi::TensorSums;
  constexpr std::array<std::string_view, 2> kChoices = {"exact", "fast"};
  if (config::one_of("LOCKSTEP_TENSOR", kChoices) == 1) return Plain;
  return model.compute_major >= 9 ? Hopper : model.compute_major == 8 && model.compute_minor == 9 ? Ada : Ampere;
}

jit::Settings choose_settings(const gpu::Model& model) {
  jit::Settings settings = jit::Settings::from_environment();
  settings.device = {.multiprocessors = model.multiprocessors,
                     .warps_per_multiprocessor = model.threads_per_multiprocessor / abi::kWarpSize,
                     .blocks_per_multiprocessor = model.blocks_per_multiprocessor,
                     .clock_kilohertz = model.attribute("ClockRate"),
                     .tensor_sums = choose_tensor_sums(model)};
  if (observer()) {
    // Only in gdb does it watch the single schedule.
    const bool is_in_gdb = settings.observation == abi::Observation::Debug;
    settings.observation = observer()->observation();
    if (!is_in_gdb && settings.schedule == abi::Schedule::Single) settings.schedule = abi::Schedule::Dynamic;
  }
  return settings;
}

DeviceMemory device_memory_for(abi::Observation observation) {
  // A checker reports the host's accesses itself, and lets the program go on.
  if (observation == abi::Observation::Check || may_call_mpi_directly()) return DeviceMemory::Open;
  return observation == abi::Observation::Debug ? DeviceMemory::Traceable : DeviceMemory::Hidden;
}

}  // namespace

Device& device(CUdevice ordinal) {
  require(ordinal >= 0 && ordinal < device().count, CUDA_ERROR_INVALID_DEVICE);
  return device();
}

void forget_at_exit(uintptr_t start) {
  Device* const device = the_device;
  if (device && device->is_shut_down && observer())
    code_of<CUresult>([&] {
      device->drain();
      device->allocations.remove(start, {MemoryKind::Device, MemoryKind::Managed, MemoryKind::Pinned});
    });
}

Device::Device()
    : numbers(visible_devices()),
      launches_block(asks_for_blocking_launches()),
      settings(choose_settings(model)),
      memory(std::min(model.memory_bytes, spare_host_memory()), observer() ? observer()->address_range() : nullptr),
      // MPI reads device memory for the host.
      hides_device_memory_(!observer() && has_zones() && !mpi_rank() && !may_call_mpi_directly()),
      primary_users_(count) {
  set_device_memory(device_memory_for(settings.observation));
  for (CUdevice ordinal = 0; ordinal < count; ++ordinal) {
    primaries_.emplace_back(ordinal, faults_.emplace_back(CUDA_SUCCESS));
    current_pools.emplace_back(default_pools.emplace_back(pools.add(std::make_shared<Pool>(ordinal, 0), this)));
  }
}

CUresult Device::initialize() {
  static const CUresult result = code_of<CUresult>([] {
    try {
      // A bad LOCKSTEP_THREADS is reported now, and not from inside a launch.
      worker_count();
      start_observer();
      the_device = new Device;
      explain_host_faults();
      pthread_atfork(nullptr, nullptr, [] { the_device = nullptr; });
      std::atexit([] {
        if (Device* const device = the_device) device->shut_down();
      });
      return CUDA_SUCCESS;
    } catch (const Error& error) {
      error.print();
      return CUDA_ERROR_NOT_INITIALIZED;
    }
  });
  if (result != CUDA_SUCCESS) return result;
  if (!the_device) return CUDA_ERROR_NOT_INITIALIZED;
  return device().is_shut_down ? CUDA_ERROR_DEINITIALIZED : CUDA_SUCCESS;
}

Context& Device::create_context(CUdevice ordinal, unsigned flags) {
  const std::scoped_lock lock(contexts_mutex_);
  Context& context = created_.emplace_back(ordinal, faults_[ordinal]);
  context.flags = flags;
  activate(context);
  return context;
}

void Device::destroy_context(Context& context) {
  const std::scoped_lock lock(contexts_mutex_);
  require(&context != &primaries_[context.ordinal] && context.id() != 0, CUDA_ERROR_INVALID_CONTEXT);
  deactivate(context);
}

void Device::retain_primary(CUdevice ordinal) {
  const std::scoped_lock lock(contexts_mutex_);
  if (primaries_[ordinal].id() == 0) activate(primaries_[ordinal]);
  ++primary_users_[ordinal];
}

void Device::release_primary(CUdevice ordinal) {
  const std::scoped_lock lock(contexts_mutex_);
  require(primary_users_[ordinal] != 0, CUDA_ERROR_INVALID_CONTEXT);
  if (--primary_users_[ordinal] == 0 && primaries_[ordinal].id() != 0) deactivate(primaries_[ordinal]);
}

void Device::reset_primary(CUdevice ordinal) {
  const std::scoped_lock lock(contexts_mutex_);
  if (primaries_[ordinal].id() != 0) deactivate(primaries_[ordinal]);
  primaries_[ordinal].flags = 0;
}

void Device::activate(Context& context) {
  // Nothing brings a device back after a fault.
  require_success(context.timeline.error);
  // All contexts share one device heap and one printf buffer.
  if (active_contexts_++ == 0) {
    launch::resize_device_heap(model.limits.heap_bytes);
    launch::set_device_output_limit(model.limits.printf_bytes);
  }
  context.activate();
}

void Device::deactivate(Context& context) {
  context.destroy();
  if (--active_contexts_ == 0) launch::reset_device_heap();
}

void Device::drain() {
  const std::scoped_lock lock(contexts_mutex_);
  for (Context& context : primaries_) context.timeline.drain();
  for (Context& context : created_) context.timeline.drain();
}

void Device::while_idle(const std::function<void()>& action) {
  const auto is_idle = [](Context& context) { return context.timeline.is_idle(); };
  for (;; drain()) {
    const std::scoped_lock contexts_lock(contexts_mutex_);
    const std::scoped_lock queues_lock(Queue::mutex());
    if (std::ranges::all_of(primaries_, is_idle) && std::ranges::all_of(created_, is_idle)) return action();
  }
}

void Device::shut_down() {
  is_shut_down = true;
  report_unseen_errors();
  AbandonedWork abandoned;
  // Another thread may be waiting for a context's work, which exit must not.
  if (const std::unique_lock lock(contexts_mutex_, std::try_to_lock); lock) {
    for (Context& context : primaries_) abandoned.add(context.timeline);
    for (Context& context : created_) abandoned.add(context.timeline);
  }
  abandoned.report();
}

void Device::destroy_graphs() {
  executable_graphs.clear();
  graphs.clear();
}

void Device::release_all_of(Context& context) {
  executable_graphs.remove_all_of(&context);
  graphs.remove_all_of(&context);
  graph_allocations.remove_all_of(&context);
  events.remove_all_of(&context);
  streams.remove_all_of(&context);
  modules.remove_all_of(&context);
  links.remove_all_of(&context);
  textures.remove_all_of(&context);
  mipmapped_arrays.remove_all_of(&context);
  arrays.remove_all_of(&context);
  allocations.remove_all_of(&context);
}

}  // namespace lockstep::driver
