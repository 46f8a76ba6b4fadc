#include <dlfcn.h>

#include "cuda/backend/backend.h"
#include "platform/forwarding.h"

namespace {

constexpr int kNoDevice = 100, kNotSupported = 801;

const void* find(const char* name) {
  void* const driver = lockstep::open_driver();
  if (const void* const function = driver ? dlsym(driver, name) : nullptr) return function;
  return reinterpret_cast<const void*>(driver ? +[] { return kNotSupported; } : +[] { return kNoDevice; });
}

}  // namespace

#define FORWARD(name) LOCKSTEP_FORWARD(name, find(#name))  // NOLINT(bugprone-throwing-static-initialization)
#include "functions.inc"
