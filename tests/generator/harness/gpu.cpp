// Runs a case through the CUDA driver, which is loaded only when it is asked for.
#include <dlfcn.h>

#include "base/error.h"
#include "generator/harness/parties.h"
#include "generator/kernels/test_case.h"

namespace lockstep::generator {
namespace {

using Handle = void*;
using DeviceAddress = uint64_t;

void* driver_function(const char* name) {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  void* function = library == nullptr ? nullptr : dlsym(library, name);
  if (function == nullptr) fail(Blame::User, "cannot load {} from the GPU's driver, libcuda.so.1", name);
  return function;
}

/// The arguments must have exactly the types that the driver API documents.
template <class... Arguments>
void call(const char* name, Arguments... arguments) {
  const int result = reinterpret_cast<int (*)(Arguments...)>(driver_function(name))(arguments...);
  if (result != 0) fail(Blame::User, "{} returned CUDA error {}", name, result);
}

/// A context does not survive `fork`, so each process makes its own at its first run.
Handle create_context() {
  int device = 0;
  Handle context = nullptr;
  call("cuInit", 0U);
  call("cuDeviceGet", &device, 0);
  call("cuDevicePrimaryCtxRetain", &context, device);
  return context;
}

DeviceAddress upload(const std::string& bytes) {
  DeviceAddress address = 0;
  call("cuMemAlloc_v2", &address, bytes.size());
  call("cuMemcpyHtoD_v2", address, bytes.data(), bytes.size());
  return address;
}

}  // namespace

// An error leaves the context unusable and ends the process, so nothing is freed on that path.
Outcome run_on_gpu(const std::string& ptx) {
  static const Handle context = create_context();
  call("cuCtxSetCurrent", context);

  Setup setup = parse_setup(ptx);
  Handle module = nullptr;
  Handle kernel = nullptr;
  call("cuModuleLoadData", &module, ptx.c_str());
  call("cuModuleGetFunction", &kernel, module, kKernelName);

  std::string bytes = initial_output(setup);
  DeviceAddress input = upload(initial_input(setup));
  DeviceAddress output = upload(bytes);
  void* parameters[] = {&input, &output, setup.numbers.data()};
  call("cuLaunchKernel", kernel, setup.grid.x, setup.grid.y, setup.grid.z, setup.block.x, setup.block.y, setup.block.z,
       setup.dynamic_shared_bytes, Handle{}, &parameters[0], Handle{});
  call("cuCtxSynchronize");
  call("cuMemcpyDtoH_v2", bytes.data(), output, bytes.size());

  call("cuMemFree_v2", input);
  call("cuMemFree_v2", output);
  call("cuModuleUnload", module);
  return {Ending::Finished, bytes};
}

}  // namespace lockstep::generator
