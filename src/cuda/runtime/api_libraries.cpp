// Libraries and their kernels.
#include "cuda/runtime/entry.h"

using namespace lockstep;
using namespace lockstep::runtime;

cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* image, cudaJitOption* options, void** values,
                                unsigned int count, cudaLibraryOption* library_options, void** library_values,
                                unsigned int library_count) {
  return call([&] {
    return DRIVER(cuLibraryLoadData)(library, image, same_layout<CUjit_option>(options), values, count,
                                     same_layout<CUlibraryOption>(library_options), library_values, library_count);
  });
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* path, cudaJitOption* options, void** values,
                                    unsigned int count, cudaLibraryOption* library_options, void** library_values,
                                    unsigned int library_count) {
  return call([&] {
    return DRIVER(cuLibraryLoadFromFile)(library, path, same_layout<CUjit_option>(options), values, count,
                                         same_layout<CUlibraryOption>(library_options), library_values, library_count);
  });
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
  return call([&] { return DRIVER(cuLibraryUnload)(library); });
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name) {
  return call([&] { return DRIVER(cuLibraryGetKernel)(kernel, library, name); });
}

cudaError_t cudaLibraryGetKernelCount(unsigned int* count, cudaLibrary_t library) {
  return call([&] { return DRIVER(cuLibraryGetKernelCount)(count, library); });
}

cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t* kernels, unsigned int count, cudaLibrary_t library) {
  return call([&] { return DRIVER(cuLibraryEnumerateKernels)(kernels, count, library); });
}

cudaError_t cudaLibraryGetGlobal(void** address, size_t* bytes, cudaLibrary_t library, const char* name) {
  return in_context(
      [&] { return DRIVER(cuLibraryGetGlobal)(same_layout<CUdeviceptr>(address), bytes, library, name); });
}

cudaError_t cudaLibraryGetManaged(void** address, size_t* bytes, cudaLibrary_t library, const char* name) {
  return in_context(
      [&] { return DRIVER(cuLibraryGetManaged)(same_layout<CUdeviceptr>(address), bytes, library, name); });
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute, int value, int device) {
  return call([&] {
    return DRIVER(cuKernelSetAttribute)(static_cast<CUfunction_attribute>(attribute), value, kernel, device);
  });
}
