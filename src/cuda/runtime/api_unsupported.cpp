// Defines each function that lockstep/unsupported_api.h lists.
#include "cuda/runtime/entry.h"

#define LOCKSTEP_UNSUPPORTED(name, ...) \
  LOCKSTEP_API cudaError_t name(__VA_ARGS__) { return lockstep::runtime::unsupported(#name); }
#include <lockstep/unsupported_api.h>
