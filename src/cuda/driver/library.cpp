#include "cuda/driver/library.h"

#include "cuda/driver/device.h"
#include "cuda/driver/ptx_checks.h"
#include "platform/stacks.h"

namespace lockstep::driver {
namespace {

/// Sets a kernel's handle apart from a function's, which spares each launch a search.
constexpr uint64_t kKernelBit = uint64_t{1} << 62;

template <class Parse>
void parse_or_refuse(const std::string& image, const Parse& parse) {
  try {
    check_image(image);
    with_ample_stack(parse);
  } catch (const Error& error) {
    refuse(report(error));
  }
}

Function& function_of(CUmodule module, const std::string& name) {
  return *device().functions.find(device().modules.find(module)->function(name));
}

}  // namespace

const std::map<std::string, CUkernel, std::less<>>& Library::kernels() {
  const std::scoped_lock lock(mutex_);
  if (kernels_) return *kernels_;
  parse_or_refuse(image_, [&] {
    const ptx::Program program(image_);
    kernels_.emplace();
    for (const ptx::KernelInterface& kernel : program.kernels()) {
      (*kernels_)[kernel.name] =
          device().library_kernels.add(reinterpret_cast<CUkernel>(unique_id() | kKernelBit),
                                       std::make_shared<LibraryKernel>(LibraryKernel{*this, kernel.name}), this);
    }
  });
  return *kernels_;
}

CUmodule Library::module_in(Context& context) {
  const std::scoped_lock lock(mutex_);
  CUmodule& handle = modules_[&context];
  if (device().modules.contains(handle)) return handle;
  parse_or_refuse(image_, [&] {
    const auto module = std::make_shared<Module>(context, image_);
    module->is_librarys = true;
    handle = device().modules.add(module->handle, module, &context);
  });
  for (const auto& [key, value] : attributes_) {
    const auto& [ordinal, kernel, attribute] = key;
    if (ordinal == context.ordinal) function_of(handle, kernel).set_attribute(attribute, value);
  }
  return handle;
}

void Library::unload() {
  const std::scoped_lock lock(mutex_);
  device().library_kernels.remove_all_of(this);
  for (const auto& [context, module] : modules_) {
    if (!device().modules.contains(module)) continue;
    context->timeline.drain();
    device().modules.remove(module);
  }
}

void Library::set_attribute(const std::string& kernel, CUdevice ordinal, CUfunction_attribute attribute, int value) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [context, module] : modules_) {
    if (context->ordinal == ordinal && device().modules.contains(module))
      function_of(module, kernel).set_attribute(attribute, value);
  }
  attributes_[{ordinal, kernel, attribute}] = value;
}

CUfunction LibraryKernel::function_in(Context& context) const {
  return device().modules.find(library.module_in(context))->function(name);
}

std::shared_ptr<Function> find_function(CUfunction handle, Context& context) {
  if (reinterpret_cast<uint64_t>(handle) & kKernelBit)
    handle = device().library_kernels.find(reinterpret_cast<CUkernel>(handle))->function_in(context);
  return device().functions.find(handle);
}

}  // namespace lockstep::driver
