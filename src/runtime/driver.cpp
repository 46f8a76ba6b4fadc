#include "runtime/driver.h"

#include <dlfcn.h>
#include <driver_types.h>

#include <cstring>
#include <filesystem>
#include <string_view>

#include "support/error.h"

namespace lockstep::runtime {
namespace {

/// By its full path, as the system's search could find the vendor's. Worked out as the runtime is loaded, before
/// the program can change its working folder.
const char* const driver_path = [] {  // NOLINT(bugprone-throwing-static-initialization)
  Dl_info self;
  dladdr(static_cast<const void*>(&driver_path), &self);
  return strdup((std::filesystem::canonical(self.dli_fname).parent_path() / "libcuda.so.1").c_str());
}();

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

Driver open_driver() {
  void* const library = dlopen(driver_path, RTLD_LAZY);
  if (library && is_of_this_release(library)) {
    return {library, reinterpret_cast<decltype(&cuInit)>(dlsym(library, "cuInit"))(0)};
  }
  const char* const cause = library ? "it is not of this release of Lockstep" : dlerror();
  Error(Blame::User, fmt::format("cannot use the driver {}: {}", driver_path, cause)).print();
  return {};
}

}  // namespace

void* driver_symbol(const char* name) {
  static const Driver driver = open_driver();
  require_success(driver.status);
  void* const symbol = dlsym(driver.library, name);
  require(symbol != nullptr, cudaErrorCallRequiresNewerDriver);
  return symbol;
}

const driver::Extensions& extensions() {
  const void* table = nullptr;
  require_success(DRIVER(cuGetExportTable)(&table, &driver::kExtensionsId));
  return *static_cast<const driver::Extensions*>(table);
}

uint64_t current_context() {
  unsigned long long id = 0;
  if (DRIVER(cuCtxGetId)(nullptr, &id) == CUDA_SUCCESS) return id;
  CUcontext primary;
  require_success(DRIVER(cuDevicePrimaryCtxRetain)(&primary, 0));
  require_success(DRIVER(cuCtxSetCurrent)(primary));
  require_success(DRIVER(cuCtxGetId)(primary, &id));
  return id;
}

}  // namespace lockstep::runtime
