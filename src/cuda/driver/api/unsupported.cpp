// Defines each function that lockstep/driver_unsupported.h lists.
#include <lockstep/driver_api_types.h>

namespace {
CUresult refuse_call(const char* name);
}

#define LOCKSTEP_DRIVER_UNSUPPORTED(name, ...) \
  LOCKSTEP_API CUresult name(__VA_ARGS__) { return refuse_call(#name); }

#include "cuda/driver/api/entry.h"

namespace {
CUresult refuse_call(const char* name) { return lockstep::driver::unsupported(name); }
}  // namespace
