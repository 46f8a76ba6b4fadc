// Libraries: modules that belong to no context, and are loaded into each that uses them.
#pragma once

#include <cuda.h>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "cuda/driver/module.h"

namespace lockstep::driver {

class Library {
 public:
  explicit Library(std::string image) : image_(std::move(image)) {}
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;

  CUlibrary handle() { return reinterpret_cast<CUlibrary>(this); }

  /// By their names. As on a GPU, bad PTX is noticed here and not before.
  const std::map<std::string, CUkernel, std::less<>>& kernels();
  CUmodule module_in(Context& context);
  /// Waits for each context that has it.
  void unload();

  /// In each context of the device, now and later.
  void set_attribute(const std::string& kernel, CUdevice ordinal, CUfunction_attribute attribute, int value);

 private:
  const std::string image_;
  std::mutex mutex_;
  std::optional<std::map<std::string, CUkernel, std::less<>>> kernels_;
  /// A handle goes stale when its context ends.
  std::map<Context*, CUmodule> modules_;
  std::map<std::tuple<CUdevice, std::string, CUfunction_attribute>, int> attributes_;
};

struct LibraryKernel {
  Library& library;
  std::string name;

  CUfunction function_in(Context& context) const;
};

/// Wherever a function is wanted, a library's kernel may stand for its function in that context.
std::shared_ptr<Function> find_function(CUfunction handle, Context& context);

}  // namespace lockstep::driver
