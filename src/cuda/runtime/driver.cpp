#include "cuda/runtime/driver.h"

#include <dlfcn.h>
#include <driver_types.h>

#include <atomic>
#include <string_view>

#include "base/error.h"
#include "cuda/backend/backend.h"

namespace lockstep::runtime {
namespace {

std::atomic<bool> has_started = false;

bool is_of_this_release(void* library) {
  const auto get_table = reinterpret_cast<decltype(&cuGetExportTable)>(dlsym(library, "cuGetExportTable"));
  const void* table = nullptr;
  return get_table && get_table(&table, &driver::kExtensionsId) == CUDA_SUCCESS &&
         static_cast<const driver::Extensions*>(table)->release == std::string_view(LOCKSTEP_API_BUILD);
}

int start_driver() {
  void* const library = open_driver();
  if (!library) return cudaErrorNoDevice;
  try {
    if (runs_on_gpu()) check_backend();
    if (!runs_on_gpu() && !is_of_this_release(library))
      fail(Blame::User, "the driver beside the runtime library is of another release of Lockstep");
  } catch (const Error& error) {
    error.print();
    return runs_on_gpu() ? cudaErrorNoDevice : cudaErrorInsufficientDriver;
  }
  return reinterpret_cast<decltype(&cuInit)>(dlsym(library, "cuInit"))(0);
}

}  // namespace

int driver_status() {
  static const int status = [] {
    const int result = start_driver();
    has_started = true;
    return result;
  }();
  return status;
}

const driver::Extensions* extensions_if_started() {
  if (!has_started) return nullptr;
  static const driver::Extensions* const table = [] {
    const driver::Extensions* found = nullptr;
    code_of<cudaError_t>([&] { found = &extensions(); });
    return found;
  }();
  return table;
}

void* driver_symbol(const char* name) {
  require_success(driver_status());
  void* const symbol = driver_function(name);
  require(symbol != nullptr, cudaErrorCallRequiresNewerDriver);
  return symbol;
}

const driver::Extensions& extensions() {
  require(!runs_on_gpu(), cudaErrorNotSupported);
  const void* table = nullptr;
  require_success(DRIVER(cuGetExportTable)(&table, &driver::kExtensionsId));
  return *static_cast<const driver::Extensions*>(table);
}

int current_device() {
  unsigned long long id = 0;
  const CUresult status = DRIVER(cuCtxGetId)(nullptr, &id);
  if (status == CUDA_ERROR_INVALID_CONTEXT || status == CUDA_ERROR_CONTEXT_IS_DESTROYED) return chosen_device;
  CUdevice device = 0;
  require_success(DRIVER(cuCtxGetDevice)(&device));
  return device;
}

int device_count() {
  static const int count = [] {
    int found = 0;
    require_success(DRIVER(cuDeviceGetCount)(&found));
    return found;
  }();
  return count;
}

CUcontext primary_context(int device) {
  CUcontext primary;
  const CUresult status = DRIVER(cuDevicePrimaryCtxRetain)(&primary, device);
  const bool has_faulted = status >= CUDA_ERROR_ILLEGAL_ADDRESS && status <= CUDA_ERROR_LAUNCH_FAILED;
  require(!has_faulted, cudaErrorDevicesUnavailable);
  require_success(status);
  return primary;
}

ContextScope::ContextScope(CUcontext context) { require_success(DRIVER(cuCtxPushCurrent)(context)); }

ContextScope::~ContextScope() {
  code_of<CUresult>([] {
    CUcontext popped = nullptr;
    return DRIVER(cuCtxPopCurrent)(&popped);
  });
}

uint64_t current_context() {
  unsigned long long id = 0;
  if (DRIVER(cuCtxGetId)(nullptr, &id) == CUDA_SUCCESS) return id;
  CUcontext stale = nullptr;
  require_success(DRIVER(cuCtxGetCurrent)(&stale));
  CUcontext primary = primary_context(chosen_device);
  require(stale == nullptr || stale == primary, cudaErrorDeviceUninitialized);
  require_success(DRIVER(cuCtxSetCurrent)(primary));
  require_success(DRIVER(cuCtxGetId)(primary, &id));
  return id;
}

}  // namespace lockstep::runtime
