#include "runtime/registry.h"

#include <driver_types.h>

#include "runtime/driver.h"
#include "support/immortal.h"

namespace lockstep::runtime {
namespace {

CUmodule module_of(Image& image, uint64_t context) {
  const auto [entry, is_new] = image.by_context.try_emplace(context);
  Image::Loaded& loaded = entry->second;
  // Other failures would only repeat themselves, and their message.
  if (is_new || loaded.status == CUDA_ERROR_OUT_OF_MEMORY) {
    loaded.status = DRIVER(cuModuleLoadData)(&loaded.module, image.ptx);
  }
  require_success(loaded.status);
  return loaded.module;
}

}  // namespace

Registry& registry() { return immortal<Registry>(); }

Image& Registry::add_image(const char* ptx) {
  const std::scoped_lock lock(mutex_);
  return images_.emplace_back(ptx);
}

void Registry::add_kernel(Image& image, const void* stub, const char* name) {
  const std::scoped_lock lock(mutex_);
  kernels_.emplace(stub, Symbol{&image, name});
}

void Registry::add_variable(Image& image, const void* shadow, const char* name) {
  const std::scoped_lock lock(mutex_);
  variables_.emplace(shadow, Symbol{&image, name});
}

void Registry::remove(const Image& image) {
  const std::scoped_lock lock(mutex_);
  for (Symbols* symbols : {&kernels_, &variables_}) {
    std::erase_if(*symbols, [&](const auto& entry) { return entry.second.image == &image; });
  }
  images_.remove_if([&](const Image& other) { return &other == &image; });
}

CUfunction Registry::kernel(const void* stub) {
  const uint64_t context = current_context();
  const std::scoped_lock lock(mutex_);
  const auto found = kernels_.find(stub);
  require(found != kernels_.end(), cudaErrorInvalidDeviceFunction);
  Symbol& symbol = found->second;
  if (symbol.context != context) {
    CUfunction function;
    const CUresult result = DRIVER(cuModuleGetFunction)(&function, module_of(*symbol.image, context), symbol.name);
    require(result != CUDA_ERROR_NOT_FOUND, cudaErrorInvalidDeviceFunction);
    require_success(result);
    symbol.context = context;
    symbol.function = function;
  }
  return symbol.function;
}

Variable Registry::variable(const void* shadow) {
  const uint64_t context = current_context();
  const std::scoped_lock lock(mutex_);
  const auto found = variables_.find(shadow);
  require(found != variables_.end(), cudaErrorInvalidSymbol);
  const Symbol& symbol = found->second;
  Variable variable;
  const CUresult result =
      DRIVER(cuModuleGetGlobal)(&variable.address, &variable.size, module_of(*symbol.image, context), symbol.name);
  require(result != CUDA_ERROR_NOT_FOUND, cudaErrorInvalidSymbol);
  require_success(result);
  return variable;
}

}  // namespace lockstep::runtime
