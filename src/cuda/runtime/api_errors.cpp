#include <algorithm>
#include <utility>

#include "cuda/runtime/entry.h"

using namespace lockstep::runtime;

namespace {

struct Description {
  int code;
  const char *name, *text;
};

constexpr Description kDescriptions[] = {
    {cudaSuccess, "cudaSuccess", "no error"},
#define LOCKSTEP_RUNTIME_ERROR(number, name, text) {number, "cudaError" #name, text},
#define LOCKSTEP_ERROR(number, name, driver_name, text) {number, "cudaError" #name, text},
#include <lockstep/api_errors.h>
};

Description describe(cudaError_t error) {
  constexpr const char* kUnknown = "unrecognized error code";
  const auto* const found = std::ranges::find(kDescriptions, error, &Description::code);
  return found == std::end(kDescriptions) ? Description{error, kUnknown, kUnknown} : *found;
}

/// A failure to start is never cleared.
cudaError_t unless_start_failed(cudaError_t error) {
  const int status = driver_status();
  return status == cudaSuccess ? error : static_cast<cudaError_t>(status);
}

}  // namespace

void lockstep::runtime::note_failure(cudaError_t error) {
  last_error = error;
  if (call_depth == 0) code_of<cudaError_t>([&] { extensions().refused(error, describe(error).name); });
}

cudaError_t cudaGetLastError() { return unless_start_failed(std::exchange(last_error, cudaSuccess)); }
cudaError_t cudaPeekAtLastError() { return unless_start_failed(last_error); }
const char* cudaGetErrorName(cudaError_t error) { return describe(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return describe(error).text; }
