// The calls that clang writes into a program: registration, and the two halves of `<<<...>>>`.
#include <array>
#include <cstring>

#include "base/config.h"
#include "cuda/coverage/coverage_files.h"
#include "cuda/runtime/entry.h"
#include "cuda/runtime/registry.h"

using namespace lockstep;
using namespace lockstep::runtime;

namespace {

struct FatBinaryWrapper {
  int magic, version;
  const char* ptx;
};

struct Configuration {
  uint3 grid, block;
  size_t shared_bytes;
  cudaStream_t stream;
};

/// A stack, because working out a launch's arguments may launch other kernels.
thread_local std::array<Configuration, 64> configurations;
thread_local size_t pending_configurations = 0;

}  // namespace

LOCKSTEP_API Image* __cudaRegisterFatBinary(const FatBinaryWrapper* wrapper) {
  // A file whose kernels never run is never loaded, and must still be listed.
  if (coverage::is_wanted()) coverage::leave_maps(wrapper->ptx);
  // What -G adds for a debugger follows the usual code.
  const char* debuggable = config::is_on("LOCKSTEP_DEBUGGER") ? std::strchr(wrapper->ptx, '\0') + 1 : "";
  return &registry().add_image(*debuggable ? debuggable : wrapper->ptx);
}

LOCKSTEP_API void __cudaRegisterFatBinaryEnd(Image* image) {
  call([&] {
    registry().initialize_managed_variables(*image);
    registry().load_for_debugger(*image);
  });
}

/// See abi::kRegisterLinkedSymbol.
LOCKSTEP_API void __cudaRegisterLinkedBinary(void (*register_contents)(Image*), const FatBinaryWrapper* wrapper, void*,
                                             void*) {
  Image* const image = __cudaRegisterFatBinary(wrapper);
  register_contents(image);
  __cudaRegisterFatBinaryEnd(image);
}

LOCKSTEP_API void __cudaUnregisterFatBinary(Image* image) { registry().remove(*image); }

LOCKSTEP_API int __cudaRegisterFunction(Image* image, const void* stub, const char* /*host_name*/, const char* name,
                                        int, void*, void*, void*, void*, void*) {
  registry().add_kernel(*image, stub, name);
  return 0;
}

LOCKSTEP_API void __cudaRegisterVar(Image* image, void* shadow, const char* /*host_name*/, const char* name, int,
                                    size_t, int, int) {
  registry().add_variable(*image, shadow, name);
}

LOCKSTEP_API void __cudaRegisterTexture(Image* image, const void* shadow, const char* /*host_name*/, const char* name,
                                        int /*type*/, int reads_normalized, int) {
  registry().add_reference(*image, shadow, name, reads_normalized != 0);
}

LOCKSTEP_API void __cudaRegisterSurface(Image* image, const void* shadow, const char* /*host_name*/, const char* name,
                                        int /*type*/, int) {
  registry().add_reference(*image, shadow, name, false);
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  return call([&] {
    require(pending_configurations < configurations.size(), cudaErrorInvalidConfiguration);
    configurations[pending_configurations++] = {grid, block, shared_bytes, resolve(stream)};
  });
}

LOCKSTEP_API cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                                    cudaStream_t* stream) {
  // Without a configuration the launch that follows has no threads, and is refused.
  const Configuration configuration =
      pending_configurations == 0 ? Configuration{} : configurations[--pending_configurations];
  *grid = configuration.grid;
  *block = configuration.block;
  *shared_bytes = configuration.shared_bytes;
  *stream = configuration.stream;
  return cudaSuccess;
}
