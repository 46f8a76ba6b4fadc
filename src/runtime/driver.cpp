#include "runtime/driver.h"

#include <dlfcn.h>
#include <driver_types.h>

#include <string_view>

#include "support/backend.h"
#include "support/error.h"

namespace lockstep::runtime {
namespace {

bool is_of_this_release(void* library) {
  const auto get_table = reinterpret_cast<decltype(&cuGetExportTable)>(dlsym(library, "cuGetExportTable"));
  const void* table = nullptr;
  return get_table && get_table(&table, &driver::kExtensionsId) == CUDA_SUCCESS &&
         static_cast<const driver::Extensions*>(table)->release == std::string_view(LOCKSTEP_API_BUILD);
}

struct Driver {
  void* library = nullptr;
  int status = cudaErrorInsufficientDriver;
};

Driver start_driver() {
  void* const library = open_driver();
  if (!library) return {.status = cudaErrorNoDevice};
  try {
    if (runs_on_gpu()) check_backend();
    if (!runs_on_gpu() && !is_of_this_release(library))
      fail(Blame::User, "the driver beside the runtime library is of another release of Lockstep");
  } catch (const Error& error) {
    error.print();
    return {.status = runs_on_gpu() ? cudaErrorNoDevice : cudaErrorInsufficientDriver};
  }
  return {library, reinterpret_cast<decltype(&cuInit)>(dlsym(library, "cuInit"))(0)};
}

}  // namespace

void* driver_symbol(const char* name) {
  static const Driver driver = start_driver();
  require_success(driver.status);
  void* const symbol = dlsym(driver.library, name);
  require(symbol != nullptr, cudaErrorCallRequiresNewerDriver);
  return symbol;
}

const driver::Extensions& extensions() {
  require(!runs_on_gpu(), cudaErrorNotSupported);
  const void* table = nullptr;
  require_success(DRIVER(cuGetExportTable)(&table, &driver::kExtensionsId));
  return *static_cast<const driver::Extensions*>(table);
}

CUcontext primary_context(int device) {
  CUcontext primary;
  require_success(DRIVER(cuDevicePrimaryCtxRetain)(&primary, device));
  return primary;
}

void synchronize(CUcontext context) {
  require_success(DRIVER(cuCtxPushCurrent)(context));
  const CUresult status = DRIVER(cuCtxSynchronize)();
  DRIVER(cuCtxPopCurrent)(&context);
  require_success(status);
}

uint64_t current_context() {
  unsigned long long id = 0;
  if (DRIVER(cuCtxGetId)(nullptr, &id) == CUDA_SUCCESS) return id;
  CUcontext primary = primary_context(chosen_device);
  require_success(DRIVER(cuCtxSetCurrent)(primary));
  require_success(DRIVER(cuCtxGetId)(primary, &id));
  return id;
}

}  // namespace lockstep::runtime
