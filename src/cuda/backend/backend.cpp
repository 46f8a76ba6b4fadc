#include "cuda/backend/backend.h"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "base/config.h"
#include "base/error.h"
#include "platform/dynamic_loader.h"
#include "platform/self.h"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCpuDriver = "libcuda-cpu.so";
constexpr auto kBackends = std::to_array<std::string_view>({"cpu", "gpu", "auto"});
constexpr const char* kRecorder = "libcuda-compare.so";

std::string_view chosen_backend() { return kBackends[config::one_of("LOCKSTEP_BACKEND", kBackends).value_or(0)]; }

/// Null if the program is to run on the CPU. The driver is started only if it must be, as a program may first want to
/// fork, or to set CUDA_VISIBLE_DEVICES.
void* choose_vendor_driver(std::string_view choice = chosen_backend(), bool must_start = false) {
  if (choice == "cpu") return nullptr;
  void* const driver = open_vendor_library({"libcuda.so.1"});
  const auto initialize = driver ? reinterpret_cast<int (*)(unsigned)>(dlsym(driver, "cuInit")) : nullptr;
  const int status = !initialize ? -1 : must_start || choice == "auto" ? initialize(0) : 0;
  if (status == 0) return driver;
  // Or code that asks the loader for the driver by name would get this one.
  if (driver) dlclose(driver);
  if (choice == "auto") return nullptr;
  if (!initialize) fail(Blame::User, "the backend is gpu, but NVIDIA's driver (libcuda.so.1) is not installed");
  fail(Blame::User, "the backend is gpu, but NVIDIA's driver finds no GPU that it can use (error {})", status);
}

/// Null unless a recording has been asked for.
decltype(&__cudaLockstepFindHook) open_recorder() {
  if (config::text("LOCKSTEP_RECORD").empty()) return nullptr;
  void* const library = dlopen((own_folder() / kRecorder).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (void* const find_hook = library ? dlsym(library, "__cudaLockstepFindHook") : nullptr)
    return reinterpret_cast<decltype(&__cudaLockstepFindHook)>(find_hook);
  // A recording that silently lacks this process would be worse.
  Error(Blame::User, fmt::format("cannot load Lockstep's recorder: {}", dlerror())).print();
  std::_Exit(EXIT_FAILURE);
}

}  // namespace

void* open_vendor_library(std::initializer_list<std::string_view> names) {
  // The loader cannot be left to look, as it would find Lockstep's library of the same name first.
  const std::vector<fs::path> folders = library_folders();
  for (const std::string_view name : names) {
    for (const fs::path& folder : folders) {
      std::error_code absent;
      const fs::path file = fs::canonical(folder / name, absent);
      if (absent || file.parent_path() == own_folder() || fs::exists(file.parent_path() / kCpuDriver, absent)) continue;
      // Its calls of its own functions must not reach ours.
      if (void* const library = open_self_contained(file)) return library;
    }
  }
  return nullptr;
}

void check_backend(std::string_view name) {
  if (name.empty()) name = chosen_backend();
  if (std::ranges::count(kBackends, name) == 0)
    fail(Blame::User, "the backend is '{}', but must be cpu, gpu or auto", name);
  choose_vendor_driver(name, /*must_start=*/true);
}

bool runs_on_gpu() {
  static const bool answer = [] {
    try {
      return choose_vendor_driver() != nullptr;
    } catch (const Error&) {
      // open_driver() reports it.
      return false;
    }
  }();
  return answer;
}

void* open_driver() {
  static void* const driver = []() -> void* {
    try {
      if (void* const vendors = choose_vendor_driver()) return vendors;
      if (void* const ours = dlopen((own_folder() / kCpuDriver).c_str(), RTLD_LAZY)) return ours;
      fail(Blame::User, "cannot load Lockstep's driver: {}", dlerror());
    } catch (const Error& error) {
      error.print();
      return nullptr;
    }
  }();
  return driver;
}

void* driver_function(const char* symbol) {
  void* const driver = open_driver();
  if (!driver) return nullptr;
  static const auto find_hook = open_recorder();
  void* const hook = find_hook ? find_hook(driver, symbol) : nullptr;
  return hook ? hook : dlsym(driver, symbol);
}

}  // namespace lockstep
