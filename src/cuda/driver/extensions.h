// What Lockstep's driver offers beyond CUDA's API, through cuGetExportTable. No other driver has this table.
#pragma once

#include <cuda.h>

#include "abi/library_call.h"
#include "abi/marks.h"

namespace lockstep::driver {

inline constexpr CUuuid kExtensionsId{{'L', 'o', 'c', 'k', 's', 't', 'e', 'p', ' ', 'd', 'r', 'i', 'v', 'e', 'r', 1}};

struct Extensions {
  /// The release of Lockstep. The members after this one are private to a release.
  const char* release;
  /// Gives a module's managed variable the host's memory at `home`. Its value is not copied.
  CUresult (*move_managed_variable)(CUmodule module, const char* name, void* home);
  /// For a checker: see DeviceObserver's functions of these names.
  void (*refused)(int code, const char* name);
  void (*host_access)(const void* address, size_t size, unsigned how, const void* code);
  void (*host_sync)(abi::HostSync what, const void* object);
  /// See cuda/driver/unseen_errors.h. A reason comes before `refused`.
  void (*explain)(const char* reason);
  void (*dropped)(int code, const char* call, const char* name, const char* meaning);
  void (*seen)();
  /// See cuda/runtime/for_libraries.h.
  CUresult (*submit)(CUstream stream, abi::LibraryCall* call, const abi::Region* spoiled);
  CUresult (*stand_in)(CUstream stream, const std::function<void(bool is_watched)>& work);
  CUresult (*wait_for_device)();
  void (*library_refused)(const char* function, int status);
};

}  // namespace lockstep::driver
