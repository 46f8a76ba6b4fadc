// The kernels and variables that the program's object files register as they are loaded.
#pragma once

#include <cuda.h>

#include <atomic>
#include <cstdint>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "abi/build_facts.h"

namespace lockstep::runtime {

struct Variable {
  CUdeviceptr address = 0;
  size_t size = 0;
};

/// One object file's PTX. It is loaded into a context when that first needs it.
struct Image {
  struct Loaded {
    CUmodule module = nullptr;
    CUresult status = CUDA_SUCCESS;
    /// Its place among the images that were linked into the module.
    size_t index = 0;
  };

  const char* ptx;
  abi::BuildFacts build;
  /// The executable or shared library that relocatable code is part of, and is linked within.
  const void* binary;
  std::map<uint64_t, Loaded> by_context;
  /// The host's memory for each `__managed__` variable.
  std::vector<std::pair<const char*, void*>> managed;
};

class Registry {
 public:
  Image& add_image(const char* ptx);
  void add_kernel(Image& image, const void* stub, const char* name);
  void add_variable(Image& image, void* shadow, const char* name);
  /// A texture or surface reference.
  void add_reference(Image& image, const void* shadow, const char* name, bool reads_normalized);

  /// Once all of the image's symbols are known.
  void initialize_managed_variables(Image& image);

  /// Under a debugger, so that breakpoints find its kernels before they run.
  void load_for_debugger(const Image& image);

  /// Its modules stay loaded, as this is mostly called at exit, when their kernels may still be running.
  void remove(const Image& image);

  /// Both are in the current context, and refuse a host address that was not registered.
  CUfunction kernel(const void* stub);
  Variable variable(const void* shadow);
  bool is_variable(const void* shadow);
  bool is_kernel(const void* stub);
  /// What `kernel` gave that function for. Any other is given back, and may stand for itself.
  const void* stub_of(CUfunction function);

  /// An attribute outlives the context in which it was set: the kernel has it in each later one on that device.
  void remember_attribute(const void* stub, CUfunction_attribute attribute, int value);

  /// For a kernel that is known to be registered. See abi::BuildFacts::architecture.
  std::optional<int> architecture_of(const void* stub);

  struct Reference {
    /// Of size 0 if no kernel uses it.
    Variable variable;
    bool reads_normalized;
  };
  Reference reference(const void* shadow);

 private:
  struct Symbol {
    Image* image;
    const char* name;
    /// A kernel's handle in the context that last asked for it.
    uint64_t context = 0;
    CUfunction function = nullptr;
    bool reads_normalized = false;
    /// By device and attribute.
    std::map<std::pair<int, CUfunction_attribute>, int> attributes = {};
  };

  Image::Loaded& load(Image& image, uint64_t context);
  Variable find_variable(const Symbol& symbol, uint64_t context);

  /// Several files may each have their own copy of a template's instance.
  using Symbols = std::unordered_multimap<const void*, Symbol>;

  std::mutex mutex_;
  std::list<Image> images_;
  std::atomic<uint64_t> removals_ = 0;
  Symbols kernels_, variables_, references_;
  /// By each function that has been looked up.
  std::unordered_map<const void*, const void*> stubs_;
};

Registry& registry();

}  // namespace lockstep::runtime
