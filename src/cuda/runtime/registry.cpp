#include "cuda/runtime/registry.h"

#include <driver_types.h>

#include <algorithm>
#include <cstring>

#include "abi/marks.h"
#include "base/config.h"
#include "base/immortal.h"
#include "compiler/ptx/build_facts.h"
#include "compiler/ptx/linker.h"
#include "cuda/backend/backend.h"
#include "cuda/runtime/driver.h"
#include "cuda/runtime/modules.h"
#include "platform/dynamic_loader.h"

namespace lockstep::runtime {
namespace {

/// Tries first the name that linking gives a symbol where two files have one of the same name.
template <class Find>
CUresult look_up(const Image::Loaded& loaded, const char* name, const Find& find) {
  const CUresult result = find(loaded.module, ptx::linked_name(name, loaded.index).c_str());
  return result == CUDA_ERROR_NOT_FOUND ? find(loaded.module, name) : result;
}

/// A cudaKernel_t may stand wherever a kernel's address does.
CUfunction library_kernel(const void* handle) {
  require(handle != nullptr, cudaErrorInvalidDeviceFunction);
  CUfunction function;
  const CUresult result = DRIVER(cuKernelGetFunction)(&function, static_cast<CUkernel>(const_cast<void*>(handle)));
  require(result == CUDA_SUCCESS, cudaErrorInvalidResourceHandle);
  return function;
}

}  // namespace

Registry& registry() { return immortal<Registry>(); }

Image& Registry::add_image(const char* ptx) {
  const abi::BuildFacts build = ptx::read_build_facts({ptx, strnlen(ptx, ptx::kMaxBuildFactsEnd)});
  const void* const holder = build.relocatable ? find_loaded(ptx).base : nullptr;
  const std::scoped_lock lock(mutex_);
  return images_.emplace_back(ptx, build, holder);
}

void Registry::add_kernel(Image& image, const void* stub, const char* name) {
  const std::scoped_lock lock(mutex_);
  kernels_.emplace(stub, Symbol{&image, name});
}

void Registry::add_variable(Image& image, void* shadow, const char* name) {
  const std::scoped_lock lock(mutex_);
  variables_.emplace(shadow, Symbol{&image, name});
  if (std::string_view(name).find(abi::kManagedTag) != std::string_view::npos) image.managed.emplace_back(name, shadow);
}

void Registry::add_reference(Image& image, const void* shadow, const char* name, bool reads_normalized) {
  const std::scoped_lock lock(mutex_);
  references_.emplace(shadow, Symbol{.image = &image, .name = name, .reads_normalized = reads_normalized});
}

// From a module of its own, as the files that this one will be linked with may not have been registered yet.
void Registry::initialize_managed_variables(Image& image) {
  if (image.managed.empty()) return;
  current_context();
  CUmodule module;
  require_success(load_module(module, std::span(&image.ptx, 1)));
  for (const auto& [name, home] : image.managed) {
    Variable variable;
    if (DRIVER(cuModuleGetGlobal)(&variable.address, &variable.size, module, name) != CUDA_SUCCESS) continue;
    require_success(DRIVER(cuMemcpyDtoH)(home, variable.address, variable.size));
    // Copies and libraries must know it as managed memory before any kernel has run.
    require_success(extensions().move_managed_variable(module, name, home));
  }
  // It stays loaded, since those values may point into it.
}

void Registry::load_for_debugger(const Image& image) {
  // Relocatable code may need files that have not been registered yet.
  if (!config::is_on("LOCKSTEP_DEBUGGER") || image.build.relocatable) return;
  std::vector<const void*> stubs;
  std::unique_lock lock(mutex_);
  for (const auto& [stub, symbol] : kernels_) {
    if (symbol.image == &image) stubs.push_back(stub);
  }
  lock.unlock();
  for (const void* stub : stubs) require_success(DRIVER(cuFuncLoad)(kernel(stub)));
}

Image::Loaded& Registry::load(Image& image, uint64_t context) {
  // Other failures would only repeat themselves, and their message.
  const auto is_pending = [&](const Image& each) {
    const auto found = each.by_context.find(context);
    return found == each.by_context.end() || found->second.status == CUDA_ERROR_OUT_OF_MEMORY;
  };
  if (is_pending(image)) {
    // Most programs that ask for relocatable code never call across files, and need no link.
    const auto can_link = [&](const Image& each) {
      return each.build.relocatable && each.binary == image.binary && is_pending(each);
    };
    const bool links = can_link(image) && std::ranges::any_of(images_, [&](const Image& each) {
                         return each.build.imports && can_link(each);
                       });
    std::vector<Image*> group;
    for (Image& each : images_) {
      if (&each == &image || (links && can_link(each))) group.push_back(&each);
    }
    Image::Loaded loaded;
    std::vector<const char*> texts(group.size());
    std::ranges::transform(group, texts.begin(), &Image::ptx);
    loaded.status = load_module(loaded.module, texts);
    for (Image* each : group) {
      each->by_context[context] = loaded;
      for (const auto& [name, home] : each->managed) {
        if (loaded.status != CUDA_SUCCESS) break;
        look_up(loaded, name, [&](CUmodule module, const char* known) {
          return extensions().move_managed_variable(module, known, home);
        });
      }
      ++loaded.index;
    }
  }
  Image::Loaded& loaded = image.by_context[context];
  require_success(loaded.status);
  return loaded;
}

void Registry::remove(const Image& image) {
  const std::scoped_lock lock(mutex_);
  ++removals_;
  for (Symbols* symbols : {&kernels_, &variables_, &references_}) {
    std::erase_if(*symbols, [&](const auto& entry) { return entry.second.image == &image; });
  }
  images_.remove_if([&](const Image& other) { return &other == &image; });
}

CUfunction Registry::kernel(const void* stub) {
  const uint64_t context = current_context();
  // Most launches repeat the thread's last one, and then need no lock.
  static thread_local struct {
    const void* stub;
    uint64_t context, removals;
    CUfunction function;
  } last;
  if (last.stub == stub && last.context == context && last.removals == removals_) return last.function;
  const std::scoped_lock lock(mutex_);
  auto found = kernels_.find(stub);
  if (found == kernels_.end() && stubs_.contains(stub)) found = kernels_.find(stubs_[stub]);
  if (found == kernels_.end()) return library_kernel(stub);
  Symbol& symbol = found->second;
  if (symbol.context != context) {
    CUfunction function;
    const CUresult result = look_up(load(*symbol.image, context), symbol.name, [&](CUmodule module, const char* name) {
      return DRIVER(cuModuleGetFunction)(&function, module, name);
    });
    require(result != CUDA_ERROR_NOT_FOUND, cudaErrorInvalidDeviceFunction);
    require_success(result);
    for (const auto& [key, value] : symbol.attributes) {
      if (key.first == current_device()) require_success(DRIVER(cuFuncSetAttribute)(function, key.second, value));
    }
    symbol.context = context;
    symbol.function = function;
    stubs_[function] = found->first;
  }
  last = {stub, context, removals_, symbol.function};
  return symbol.function;
}

bool Registry::is_kernel(const void* stub) {
  const std::scoped_lock lock(mutex_);
  return kernels_.contains(stub);
}

const void* Registry::stub_of(CUfunction function) {
  const std::scoped_lock lock(mutex_);
  const auto found = stubs_.find(function);
  return found == stubs_.end() ? function : found->second;
}

void Registry::remember_attribute(const void* stub, CUfunction_attribute attribute, int value) {
  const std::scoped_lock lock(mutex_);
  if (kernels_.contains(stub)) kernels_.find(stub)->second.attributes[{current_device(), attribute}] = value;
}

std::optional<int> Registry::architecture_of(const void* stub) {
  const std::scoped_lock lock(mutex_);
  if (!kernels_.contains(stub)) return std::nullopt;
  const abi::BuildFacts& build = kernels_.find(stub)->second.image->build;
  return build.is_own() ? std::optional<int>(build.architecture) : std::nullopt;
}

Variable Registry::find_variable(const Symbol& symbol, uint64_t context) {
  Variable variable;
  const CUresult result = look_up(load(*symbol.image, context), symbol.name, [&](CUmodule module, const char* name) {
    return DRIVER(cuModuleGetGlobal)(&variable.address, &variable.size, module, name);
  });
  if (result != CUDA_ERROR_NOT_FOUND) require_success(result);
  return variable;
}

bool Registry::is_variable(const void* shadow) {
  const std::scoped_lock lock(mutex_);
  return variables_.contains(shadow);
}

Variable Registry::variable(const void* shadow) {
  const uint64_t context = current_context();
  const std::scoped_lock lock(mutex_);
  const auto found = variables_.find(shadow);
  require(found != variables_.end(), cudaErrorInvalidSymbol);
  const Variable variable = find_variable(found->second, context);
  require(variable.address != 0, cudaErrorInvalidSymbol);
  return variable;
}

Registry::Reference Registry::reference(const void* shadow) {
  // NVIDIA's driver has no variable for one, so it would stay unbound and every fetch would give 0.
  if (runs_on_gpu()) refuse_unsupported("on a GPU, texture and surface references");
  const uint64_t context = current_context();
  const std::scoped_lock lock(mutex_);
  const auto found = references_.find(shadow);
  require(found != references_.end(), cudaErrorInvalidTexture);
  return {find_variable(found->second, context), found->second.reads_normalized};
}

}  // namespace lockstep::runtime
