// Defines each function that lockstep/driver_unsupported.h lists.
#include "cuda/driver/api/entry.h"

#define LOCKSTEP_DRIVER_UNSUPPORTED(name, ...) \
  LOCKSTEP_API CUresult name(__VA_ARGS__) { return lockstep::driver::unsupported(#name); }
#include <lockstep/driver_unsupported.h>
