// The driver as a library: its start, its version, its errors and its extensions.
#include <algorithm>
#include <cstring>

#include "cuda/driver/api/entry.h"
#include "cuda/driver/extensions.h"
#include "cuda/driver/streams/capture.h"
#include "cuda/driver/streams/spoiled_inputs.h"

using namespace lockstep;
using namespace lockstep::driver;

namespace {

struct ErrorText {
  int code;
  const char *name, *description;
};

constexpr ErrorText kErrors[] = {
    {CUDA_SUCCESS, "CUDA_SUCCESS", "no error"},
#define LOCKSTEP_ERROR(number, runtime_name, name, text) {number, "CUDA_ERROR_" #name, text},
#define LOCKSTEP_RUNTIME_ERROR(number, runtime_name, text)
#include <lockstep/api_errors.h>
};

CUresult describe(CUresult code, const char* ErrorText::* part, const char** text) {
  return code_of<CUresult>([&] {
    const auto* const error = std::ranges::find(kErrors, code, &ErrorText::code);
    pointee(text) = error == std::end(kErrors) ? nullptr : error->*part;
    require(*text != nullptr);
  });
}

CUresult move_managed_variable(CUmodule module, const char* name, void* home) {
  return in_context(
      [&](Context&) { device().modules.find(module)->move_managed_variable(name, static_cast<std::byte*>(home)); });
}

void report_refusal(int code, const char* name) {
  note_refusal(code);
  if (observer()) observer()->refused(code, name, /*by_driver=*/false);
}

void report_host_access(const void* address, size_t size, unsigned how, const void* code) {
  if (observer()) {
    observer()->host_access(reinterpret_cast<uintptr_t>(address), size, how, reinterpret_cast<uintptr_t>(code));
  }
}

void report_host_sync(abi::HostSync what, const void* object) {
  if (observer()) observer()->host_sync(what, reinterpret_cast<uintptr_t>(object));
}

CUresult submit_library_call(CUstream handle, abi::LibraryCall* call, const abi::Region* spoiled) {
  return on_stream(handle, [&](Stream& stream) {
    if (spoiled) watch_spoiled_input(*call, *spoiled);
    stream.submit(std::move(*call));
    finish_launch(stream);
  });
}

CUresult stand_in(CUstream handle, const std::function<void(bool is_watched)>& work) {
  return on_stream(handle, [&](Stream& stream) {
    stream.wait_unseen();
    work(observer() != nullptr);
  });
}

CUresult wait_for_device() {
  return in_context([](Context& context) {
    forbid_unsafe_call();
    context.synchronize();
  });
}

void report_library_refusal(const char* function, int status) {
  if (observer()) observer()->library_refused(function, status);
}

}  // namespace

CUresult cuInit(unsigned int flags) { return flags == 0 ? Device::initialize() : CUDA_ERROR_INVALID_VALUE; }

CUresult cuDriverGetVersion(int* version) {
  return code_of<CUresult>([&] { pointee(version) = CUDA_VERSION; });
}

CUresult cuGetErrorName(CUresult error, const char** name) { return describe(error, &ErrorText::name, name); }
CUresult cuGetErrorString(CUresult error, const char** text) { return describe(error, &ErrorText::description, text); }

CUresult cuGetExportTable(const void** table, const CUuuid* id) {
  static constexpr Extensions kExtensions{.release = LOCKSTEP_API_BUILD,
                                          .move_managed_variable = move_managed_variable,
                                          .refused = report_refusal,
                                          .host_access = report_host_access,
                                          .host_sync = report_host_sync,
                                          .explain = [](const char* reason) { explain_refusal(reason); },
                                          .dropped = note_dropped,
                                          .seen = note_seen,
                                          .submit = submit_library_call,
                                          .stand_in = stand_in,
                                          .wait_for_device = wait_for_device,
                                          .library_refused = report_library_refusal};
  return code_of<CUresult>([&] {
    if (std::memcmp(&pointee(id), &kExtensionsId, sizeof(CUuuid)) != 0) {
      refuse_unsupported("NVIDIA's private driver interfaces, which its own libraries need");
    }
    pointee(table) = &kExtensions;
  });
}
