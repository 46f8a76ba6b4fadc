// Finding the driver's functions by name.
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <string>

#include "cuda/driver/api/entry.h"
#include "platform/dynamic_loader.h"

using namespace lockstep;

namespace {

struct EntryPoint {
  std::string_view name;
  /// The symbol of the first revision is the name, and the others add _v2, _v3 and so on.
  std::array<int, 4> versions;
  /// The second revision can stand in for the first.
  bool same_parameters = false;
};

constexpr bool kSameParameters = true;
constexpr EntryPoint kEntryPoints[] = {
#include "cuda/driver/api/entry_point_table.inc"
};

constexpr int kFirstPerThreadVersion = 7000;
/// Addresses had 32 bits until then.
constexpr int kFirstWideVersion = 3020;

void* find_symbol(const std::string& symbol) {
  static void* const library = [] {
    const std::filesystem::path self = find_loaded(&kEntryPoints).file;
    // A program that links with the driver knows its functions by their addresses there.
    void* const linked = open_if_loaded(self.parent_path() / "libcuda.so.1");
    return linked ? linked : open_if_loaded(self);
  }();
  return dlsym(library, symbol.c_str());
}

struct Found {
  CUdriverProcAddressQueryResult status = CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  void* function = nullptr;
};

/// A revision that Lockstep lacks is not found, as another would take other parameters.
Found find_entry_point(std::string_view name, int version, bool per_thread) {
  const auto* const entry = std::ranges::find(kEntryPoints, name, &EntryPoint::name);
  if (entry == std::end(kEntryPoints)) return {};
  const auto revision =
      std::ranges::count_if(entry->versions, [&](int since) { return since != 0 && since <= version; });
  if (revision == 0) return {.status = CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT};
  if (revision == 1 && entry->versions[1] == kFirstWideVersion) return {};
  const std::string symbol = revision > 1 || entry->same_parameters
                                 ? fmt::format("{}_v{}", name, std::max<int>(revision, 2))
                                 : std::string(name);
  for (const char* suffix : {"_ptds", "_ptsz"}) {
    void* const function = per_thread ? find_symbol(symbol + suffix) : nullptr;
    if (!function) continue;
    if (version < kFirstPerThreadVersion) return {.status = CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT};
    return {CU_GET_PROC_ADDRESS_SUCCESS, function};
  }
  void* const function = find_symbol(symbol);
  return function ? Found{CU_GET_PROC_ADDRESS_SUCCESS, function} : Found{};
}

}  // namespace

CUresult cuGetProcAddress(const char* symbol, void** function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult* status) {
  return code_of<CUresult>([&] {
    require(symbol != nullptr && function != nullptr && version <= CUDA_VERSION);
    require(flags <= (CU_GET_PROC_ADDRESS_LEGACY_STREAM | CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM));
    const Found found = find_entry_point(symbol, version, (flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) != 0);
    *function = found.function;
    if (status) *status = found.status;
  });
}

// The first revision, which programs built with CUDA 11 call.
#undef cuGetProcAddress
LOCKSTEP_API CUresult cuGetProcAddress(const char* symbol, void** function, int version, cuuint64_t flags) {
  const CUresult result = cuGetProcAddress_v2(symbol, function, version, flags, nullptr);
  return result == CUDA_SUCCESS && !*function ? CUDA_ERROR_NOT_FOUND : result;
}
