// Libraries and their kernels.
#include "cuda/driver/api/entry.h"
#include "cuda/driver/images.h"
#include "cuda/driver/library.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

void load(CUlibrary* handle, const std::string& image, CUjit_option* options, void** values, unsigned count) {
  require(handle != nullptr);
  const JitLogs logs(count, options, values);
  auto library = std::make_shared<Library>(image + register_limit_fact(count, options, values));
  *handle = device().libraries.add(library->handle(), library, nullptr);
}

/// What is asked of a kernel on a device is the same in any context.
template <class Body>
CUresult on_device(CUkernel kernel, CUdevice ordinal, const Body& body) {
  return initialized([&] {
    device(ordinal);
    Context* const current = Context::current();
    if (!current) device().retain_primary(ordinal);
    const std::shared_ptr<void> release(nullptr, [&](void*) {
      if (!current) device().release_primary(ordinal);
    });
    body(*find_function(reinterpret_cast<CUfunction>(kernel), current ? *current : device().primary_context(ordinal)));
  });
}

}  // namespace

CUresult cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option* options, void** values,
                           unsigned int count, CUlibraryOption*, void**, unsigned int) {
  return initialized([&] { load(library, &pointee(static_cast<const char*>(image)), options, values, count); });
}

CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* path, CUjit_option* options, void** values,
                               unsigned int count, CUlibraryOption*, void**, unsigned int) {
  return initialized([&] { load(library, read_image(&pointee(path)).c_str(), options, values, count); });
}

CUresult cuLibraryUnload(CUlibrary library) {
  return initialized([&] { device().libraries.remove(library)->unload(); });
}

CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name) {
  return initialized([&] {
    require(kernel != nullptr && name != nullptr);
    const auto& kernels = device().libraries.find(library)->kernels();
    const auto found = kernels.find(name);
    require(found != kernels.end(), CUDA_ERROR_NOT_FOUND);
    *kernel = found->second;
  });
}

CUresult cuLibraryGetKernelCount(unsigned int* count, CUlibrary library) {
  return initialized([&] { pointee(count) = device().libraries.find(library)->kernels().size(); });
}

CUresult cuLibraryEnumerateKernels(CUkernel* kernels, unsigned int count, CUlibrary library) {
  return initialized([&] {
    require(kernels != nullptr);
    unsigned written = 0;
    for (const auto& [name, kernel] : device().libraries.find(library)->kernels()) {
      if (written < count) kernels[written++] = kernel;
    }
  });
}

CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library) {
  return in_context([&](Context& context) { pointee(module) = device().libraries.find(library)->module_in(context); });
}

CUresult cuLibraryGetGlobal(CUdeviceptr* address, size_t* bytes, CUlibrary library, const char* name) {
  return in_context([&](Context& context) {
    return cuModuleGetGlobal(address, bytes, device().libraries.find(library)->module_in(context), name);
  });
}

CUresult cuLibraryGetManaged(CUdeviceptr* address, size_t* bytes, CUlibrary library, const char* name) {
  return in_context([&](Context& context) {
    CUmodule module = device().libraries.find(library)->module_in(context);
    const ptx::DataVariable* variable = device().modules.find(module)->program().find_variable(&pointee(name));
    require(variable && variable->cell_offset, CUDA_ERROR_NOT_FOUND);
    return cuModuleGetGlobal(address, bytes, module, name);
  });
}

CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel) {
  return in_context([&](Context& context) {
    pointee(function) = find_function(reinterpret_cast<CUfunction>(kernel), context)->handle;
  });
}

CUresult cuKernelGetLibrary(CUlibrary* library, CUkernel kernel) {
  return initialized([&] { pointee(library) = device().library_kernels.find(kernel)->library.handle(); });
}

CUresult cuKernelGetName(const char** name, CUkernel kernel) {
  return initialized([&] {
    // The runtime's cudaGetKernel gives a function.
    auto* const function = reinterpret_cast<CUfunction>(kernel);
    if (device().functions.contains(function)) return require_success(cuFuncGetName(name, function));
    pointee(name) = device().library_kernels.find(kernel)->name.c_str();
  });
}

CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t* offset, size_t* size) {
  return on_device(kernel, 0, [&](const Function& function) { function.describe_parameter(index, offset, size); });
}

CUresult cuKernelGetAttribute(int* value, CUfunction_attribute attribute, CUkernel kernel, CUdevice ordinal) {
  return on_device(kernel, ordinal, [&](const Function& function) { pointee(value) = function.attribute(attribute); });
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice ordinal) {
  return on_device(kernel, ordinal, [&](Function& function) {
    function.set_attribute(attribute, value);
    if (!device().library_kernels.contains(kernel)) return;
    device().library_kernels.find(kernel)->library.set_attribute(function.interface().name, ordinal, attribute, value);
  });
}

CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache config, CUdevice ordinal) {
  return on_device(kernel, ordinal, [&](Function& function) {
    require(config <= CU_FUNC_CACHE_PREFER_EQUAL);
    function.set_cache_preference(config);
  });
}
