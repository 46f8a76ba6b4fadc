// Defines each function that lockstep/unsupported_api.h lists.
#include <driver_types.h>

namespace {
cudaError_t refuse_call(const char* name);
}

#define LOCKSTEP_UNSUPPORTED(name, ...) \
  LOCKSTEP_API cudaError_t name(__VA_ARGS__) { return refuse_call(#name); }

#include "cuda/runtime/entry.h"

namespace {
cudaError_t refuse_call(const char* name) { return lockstep::runtime::unsupported(name); }
}  // namespace
